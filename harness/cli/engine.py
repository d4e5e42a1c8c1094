"""conform shell, push and clean: the commands about containers and images."""

import os
from contextlib import closing
from pathlib import Path

import click

from harness.cli import options
from harness.errors import EngineError, UsageError
from harness.outcome import Outcome
from harness.plan.jobs import choose, choose_ports
from harness.report.terminal import Terminal
from harness.runtime.docker.cleanup import clean_engine
from harness.runtime.docker.engine import engine_faults
from harness.runtime.docker.runtime import DockerRuntime
from harness.runtime.docker.shell import furnish, interact
from harness.runtime.interface import Options
from harness.runtime.store import Store
from harness.suite.loader import load_suite
from harness.suite.models import Recipe
from harness.text import count, listing, size, tail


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
    loaded = load_suite(suite)
    (port,) = choose_ports(loaded, [name])
    own = {name: loaded.problems[name] for name in port.programs}
    chosen = choose(f"{port.name} program for", [problem] if problem else [], own)[0]
    progress = Terminal(stderr=True).lines()
    with closing(DockerRuntime(Options(), Store(), progress)) as runtime:
        return interact(runtime.api, furnish(runtime, port, chosen))


@click.command("push")
@options.ports
@options.suite
def push_command(ports: tuple[str, ...], suite: Path | None) -> None:
    """Build and push the images that CONFORM_REGISTRY lacks."""
    if not os.getenv("CONFORM_REGISTRY"):
        raise UsageError("there is nowhere to push to", "Set CONFORM_REGISTRY to HOST/PATH.")
    terminal, chosen = Terminal(), choose_ports(load_suite(suite), ports)
    with closing(DockerRuntime(Options(), Store(), terminal.lines())) as runtime, engine_faults():
        for port in (port for port in chosen if isinstance(port.toolchain, Recipe)):
            if runtime.images.published(port):
                terminal.line(f"{port.name}: already in the registry")
            elif isinstance(failure := runtime.images.ensure(port), Outcome):
                message = f"the image of {port.name} {failure.detail}\n{tail(failure.stderr, 12)}"
                raise EngineError(message, f"`conform run {port.name}` keeps the full log.")
            else:
                terminal.line(f"{port.name}: pushed {runtime.images.push(port)}")


@click.command("clean")
def clean_command() -> None:
    """Remove this tool's containers, images and cache."""
    terminal = Terminal()
    terminal.line(f"Removed the cache, which freed {size(Store().clear())}.")
    removed = clean_engine()
    what = f"{count(removed.containers, 'container')} and {count(removed.images, 'image')}"
    terminal.line(f"Removed {what}, which freed {size(removed.freed)}.")
    if removed.in_use:
        terminal.line(f"Kept because a container uses them: {listing(removed.in_use)}")
