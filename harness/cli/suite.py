"""conform list, new, init, schema and completion: getting to know a suite, and adding to one."""

import shlex
from pathlib import Path

import click
from click.shell_completion import get_completion_class

from harness.cli import options
from harness.cli.process import complain
from harness.model.spec import NAME
from harness.plan.jobs import choose, choose_ports
from harness.report.tables import show_suite
from harness.report.terminal import Terminal
from harness.suite.loader import PORTS, find_root, load_problems, load_suite
from harness.support.errors import UsageError
from harness.support.files import display_path
from harness.workflows import scaffold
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
        hint = "Use letters, digits and - _ . +, such as `zig` or `fsharp`."
        raise UsageError(f"'{name}' cannot be the name of a port", hint)
    root = find_root(suite)
    known = load_problems(root, need_metrics=False)
    chosen = choose("problem", problems or list(known)[:1], known)
    folder, first = root / PORTS / name, chosen[0]
    existing = (
        choose_ports(load_suite(root), [name])[0] if (folder / "port.yaml").exists() else None
    )
    written = scaffold.new_port(folder, [problem.name for problem in chosen], existing)
    target = name + (f" --suite {shlex.quote(str(suite))}" if suite else "")
    steps = [
        "Put the toolchain in the Dockerfile, and its commands in port.yaml.",
        f"Read the method in {display_path(first.readme)}.",
        f"Write your program in {display_path(folder / first.name)}, in place of what is there.",
        f"Run `conform run {target} --watch`, and edit until it passes.",
        f"Run `conform fuzz {target}`, and write notes.md.",
    ]
    _guide(written, steps[1:] if existing else steps)


@click.command("init")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def init_command(folder: Path) -> None:
    """Write a small working suite to start from."""
    written = scaffold.new_suite(folder)
    steps = [
        f"Run `cd {shlex.quote(str(folder))} && conform run`, then try `conform fuzz`.",
        "Put your own problem in place of `spread` under expected/, data/ and implementations/.",
    ]
    steps.append("Commit all of it, and GitHub Actions will run the suite.")
    _guide(written, steps)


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
