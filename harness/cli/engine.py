"""conform shell, push and clean: the commands about containers and images."""

import os
from pathlib import Path

import click

from harness.cli import options
from harness.model import Outcome, Recipe
from harness.plan.jobs import choose, choose_ports
from harness.report.terminal import Terminal
from harness.runtime.docker.cleanup import clean_engine
from harness.runtime.docker.engine import connect, engine_faults
from harness.runtime.docker.images import Images
from harness.suite.loader import load_suite
from harness.support.cache import Cache
from harness.support.errors import EngineError, NoEngineError, UsageError
from harness.support.text import count, decode, listing, size, tail


@click.command("shell")
@click.argument("name", metavar="PORT", shell_complete=options.complete_port)
@click.option(
    "--problem",
    metavar="NAME",
    shell_complete=options.complete_problem,
    help="Whose program and data. By default the port's first.",
)
@options.suite
def shell_command(name: str, problem: str | None, suite: Path | None) -> int:
    """Open a prompt in a port's container."""
    from harness.workflows.shell import open_shell  # Windows has no termios, but has --help

    loaded = load_suite(suite)
    (port,) = choose_ports(loaded, [name])
    own = {name: loaded.problems[name] for name in port.programs}
    chosen = choose(f"{port.name} program for", [problem] if problem else [], own)[0]
    return open_shell(port, chosen, Terminal(stderr=True).lines())


@click.command("push")
@options.ports
@options.suite
def push_command(ports: tuple[str, ...], suite: Path | None) -> None:
    """Build and push the images that CONFORM_REGISTRY lacks."""
    if not os.getenv("CONFORM_REGISTRY"):
        raise UsageError("there is nowhere to push to", "Set CONFORM_REGISTRY to HOST/PATH.")
    terminal, chosen = Terminal(), choose_ports(load_suite(suite), ports)
    with connect() as api, engine_faults():
        images = Images(api, terminal.lines())
        for port in (port for port in chosen if isinstance(port.toolchain, Recipe)):
            if images.published(port):
                terminal.line(f"{port.name}: already in the registry")
            elif isinstance(failure := images.ensure(port.toolchain, port.name), Outcome):
                message = (
                    f"the image of {port.name} {failure.detail}\n{tail(decode(failure.stderr), 12)}"
                )
                raise EngineError(message, f"`conform run {port.name}` keeps the full log.")
            else:
                terminal.line(f"{port.name}: pushed {images.push(port)}")


@click.command("clean")
def clean_command() -> None:
    """Remove this tool's containers, images and cache."""
    terminal = Terminal()
    terminal.line(f"Removed the cache, which freed {size(Cache().clear())}.")
    try:
        removed = clean_engine()
    except NoEngineError:
        terminal.line("There is no engine here, so there are no images to remove.")
        return
    what = f"{count(removed.containers, 'container')} and {count(removed.images, 'image')}"
    freed = f", which freed {size(removed.freed)}" if removed.freed else ""
    terminal.line(f"Removed {what}{freed}.")
    if removed.in_use:
        terminal.line(f"Kept because a container uses them: {listing(removed.in_use)}")
