"""The options that give programs their inputs and packages, which `diff` and `init` share."""

import click
from pydantic import TypeAdapter, ValidationError

from harness.cli.options import DATA
from harness.model.spec_values import Package


def _packages(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    for name in given:
        try:
            TypeAdapter(Package).validate_python(name)
        except ValidationError:
            raise click.BadParameter("name one Debian package, such as python3-numpy") from None
    return tuple(dict.fromkeys(given))


data = click.option(
    "--data", type=DATA, multiple=True, help="A file or folder of input. Each is a case."
)
args = click.option(
    "--args",
    multiple=True,
    metavar="WORDS",
    help="Arguments, in which {data} is the path of the data. Each is a case, with each --data.",
)
packages = click.option(
    "--with",
    "packages",
    multiple=True,
    callback=_packages,
    metavar="PACKAGE",
    help="A Debian package that the programs need. May be repeated.",
)
