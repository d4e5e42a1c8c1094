"""The `conform` command, and the one place where errors become messages and exit statuses."""

import gc
import importlib
import io
import os
import signal
import sys
from types import FrameType
from typing import NoReturn

import click

import harness
from harness.errors import ConformError, Exit, UsageError
from harness.text import suggest

# Each command's module is imported when it is needed, which keeps start-up short.
COMMANDS = {
    "run": "run",
    "list": "suite",
    "fuzz": "oracle",
    "expect": "oracle",
    "audit": "oracle",
    "init": "suite",
    "new": "suite",
    "shell": "engine",
    "matrix": "ci",
    "report": "ci",
    "gate": "ci",
    "push": "engine",
    "clean": "engine",
    "schema": "suite",
    "completion": "suite",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:
                return None
            raise UsageError(f"there is no command '{cmd_name}'", suggest(cmd_name, COMMANDS))
        module = importlib.import_module(f"harness.cli.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(harness.__version__, message="conform %(version)s")
def conform() -> None:
    """Check that an algorithm gives the same numbers in every language it was ported to."""


class Interrupted(BaseException):
    """Unwinds the run, so that every `finally` cleans up. SIGTERM would skip them."""


def _interrupt(number: int, _: FrameType | None) -> NoReturn:
    for again in (signal.SIGINT, signal.SIGTERM):
        signal.signal(again, signal.SIG_IGN)  # the clean-up is short, and must finish
    raise Interrupted(Exit.INTERRUPTED if number == signal.SIGINT else Exit.TERMINATED)


def complain(error: ConformError) -> None:
    print(f"error: {error.told}", file=sys.stderr)


def call(arguments: list[str] | None = None) -> int:
    try:
        return int(conform.main(arguments, "conform", standalone_mode=False) or 0)
    except ConformError as error:
        complain(error)
        return error.exit
    except click.ClickException as error:
        error.show()
        return Exit.WRONG_CALL
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        complain(ConformError(message, "Check the path, its permissions and the free disk space."))
        return Exit.COULD_NOT_RUN
    except Interrupted as interruption:
        print("interrupted", file=sys.stderr)
        return int(interruption.args[0])


def main() -> NoReturn:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    gc.set_threshold(100_000)  # by default, a tenth of a short run goes on looking for cycles
    status = call()
    gc.freeze()
    if status > Exit.WRONG_CALL:
        # Workers may still be blocked on the engine, holding locks that a normal exit waits for.
        sys.stdout.flush()
        os._exit(status)
    sys.exit(status)
