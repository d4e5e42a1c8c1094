"""conform list, new, init, schema and completion: getting to know a suite, and adding to one."""

import shlex
from pathlib import Path

import click
from click.core import ParameterSource
from click.shell_completion import get_completion_class

from harness.cli import inputs, options
from harness.cli.leniency import Forgiving, leniency_options
from harness.cli.process import complain
from harness.model.spec_values import NAME
from harness.plan.jobs import choose, choose_ports
from harness.report.tables import show_suite
from harness.report.terminal import Terminal
from harness.suite.loader import SUITE_FILE, load_suite
from harness.suite.loose_suite import loose_suite
from harness.support.errors import UsageError
from harness.support.files import display_path
from harness.support.text import listing
from harness.workflows.scaffold.from_diff import write_suite
from harness.workflows.scaffold.ports import add_port, new_port
from harness.workflows.scaffold.suites import new_suite
from harness.workflows.schemas import SCHEMAS, schema_text


@click.command("list")
@options.suite
def list_command(suite: Path | None) -> None:
    """Show the problems, cases and ports."""
    show_suite(Terminal(), loaded := load_suite(suite))
    if errors := list(loaded.broken.values()):
        for error in errors[:-1]:
            complain(error)
        raise errors[-1]


@click.command("new")
@click.argument("name", metavar="PORT")
@click.option(
    "--problem",
    "problems",
    multiple=True,
    metavar="NAME",
    shell_complete=options.complete_problem,
    help="The problem to start on. By default the first.",
)
@options.suite
def new_command(name: str, problems: tuple[str, ...], suite: Path | None) -> None:
    """Write the skeleton of a port."""
    if not NAME.fullmatch(name):
        hint = "Use letters, digits and - _ . +, such as `racket` or `c-fast`."
        raise UsageError(f"'{name}' cannot be the name of a port", hint)
    loaded = load_suite(suite, need_metrics=False)
    chosen = choose("problem", problems or list(loaded.problems)[:1], loaded.problems)
    target = name + (f" --suite {shlex.quote(str(suite))}" if suite else "")
    steps = [
        f"Run `conform run {target} --watch`, and edit until it passes.",
        f"Run `conform fuzz {target}`.",
    ]
    if (loaded.root / SUITE_FILE).exists():
        written = add_port(loaded, name)
        _guide(
            written,
            [
                f"Write the adapter in {display_path(written[0])}, "
                "and add what it calls to `sources`.",
                *steps,
            ],
        )
        return
    existing = choose_ports(loaded, [name])[0] if name in loaded.port_names else None
    written = new_port(loaded, name, [problem.name for problem in chosen], existing)
    steps[:0] = [
        f"Read the method in {display_path(chosen[0].readme)}.",
        f"Write your program in {display_path(written[-1].parent)}, "
        "in place of what is there, and its notes.md.",
    ]
    if written[0].name == "Dockerfile":
        steps.insert(0, "Put the toolchain in the Dockerfile, and its commands in port.yaml.")
    _guide(written, steps)


@click.command("init")
@click.argument("names", nargs=-1, metavar="[DIR | OLD NEW...]", type=click.Path())
@inputs.data
@inputs.args
@inputs.packages
@leniency_options
@options.runtime
@options.jobs
@options.timeout
@options.json_file
def init_command(
    names: tuple[str, ...],
    data: tuple[Path, ...],
    args: tuple[str, ...],
    packages: tuple[str, ...],
    forgiving: Forgiving,
    runtime: str,
    workers: int,
    timeout: float | None,
    json_file: Path | None,
) -> None:
    """Start a suite: around the code in a folder, or else a small working one.

    With two programs or more, and the options of `diff`, write that call as a conform.yaml.
    """
    context = click.get_current_context()
    given = {
        name
        for name in context.params.keys() - {"names"}
        if context.get_parameter_source(name) is not ParameterSource.DEFAULT
    }
    if len(names) < 2:
        if given:
            hint = "Name the programs, as in `conform init old.f90 new.py --data deck`."
            flags = (each.opts[-1] for each in context.command.params if each.name in given)
            raise UsageError(f"options such as {next(flags)} need two programs to compare", hint)
        _start_in(Path(*names))
        return
    loose = forgiving.suite(loose_suite(names, data, args, packages))
    written = write_suite(loose, names, packages, forgiving.leniency, timeout)
    command = ["conform", "run"]
    command += ["--runtime", runtime] if "runtime" in given else []
    command += ["--jobs", str(workers)] if "workers" in given else []
    command += ["--json", str(json_file)] if json_file else []
    steps = [
        f"Run `{shlex.join(command)}`.",
        "To retire the first program, record its answers with `conform expect`.",
    ]
    if forgiving.status is not None:
        steps.insert(
            0, "A suite demands a case's `status`: remove it where the programs end with 0."
        )
    if forgiving.leniency.ignored_lines:
        lost = (
            "--ignore has no key in conform.yaml, so those lines now count. "
            "If every program prints them, add a `mask` under `compare`."
        )
        steps.insert(0, lost)
    _guide([written], steps)


def _start_in(folder: Path) -> None:
    if folder.is_file():
        hint = "Name a folder, or two programs to compare."
        raise UsageError(f"{display_path(folder)} is a file", hint)
    written, languages, has_vectors = new_suite(folder)
    enter = f"cd {shlex.quote(str(folder))} && " if folder != Path() else ""
    steps = [
        f"Run `{enter}conform run`, then try `conform fuzz`.",
        "Put your own problem in place of `spread` under expected/, data/ and implementations/.",
    ]
    if languages:
        own = "put your own inputs, outputs and test vectors in place of `example`"
        steps = [
            f"In conform.yaml, {'check what was guessed of your vectors' if has_vectors else own}.",
            f"For each of {listing(languages)}, "
            "write an adapter that reads a row and prints a row.",
            f"Run `{enter}conform run`.",
        ]
    _guide(written, [*steps, "Commit all of it, and GitHub Actions will run the suite."])


def _guide(written: list[Path], steps: list[str]) -> None:
    terminal = Terminal()
    for path in written:
        terminal.line(("wrote ", "dim"), display_path(path))
    terminal.line(("\nNext:", "bold"))
    for number, step in enumerate(steps, 1):
        terminal.line(f"  {number}. {step}")


@click.command("schema")
@click.argument("name", type=click.Choice(list(SCHEMAS)))
def schema_command(name: str) -> None:
    """Print the JSON Schema of a kind of file."""
    print(schema_text(name), end="")


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion_command(context: click.Context, shell: str) -> None:
    """Print a shell's completion script.

    For bash or zsh, add to its start-up file: eval "$(conform completion bash)"
    """
    completion = get_completion_class(shell)
    assert completion
    print(completion(context.find_root().command, {}, "conform", "_CONFORM_COMPLETE").source())
