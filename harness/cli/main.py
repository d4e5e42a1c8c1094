"""The `conform` command, and the one place where errors become messages and exit statuses."""

import gc
import importlib
import os
import sys
import traceback
from contextlib import suppress
from typing import NoReturn

import click

import harness
from harness.cli.process import (
    Interrupted,
    complain,
    harden_output,
    stop_unwinding,
    unwind_on_signals,
)
from harness.support.cache import Cache
from harness.support.errors import ConformError, EngineError, Exit, UsageError
from harness.support.files import remove_spooled
from harness.support.text import printable, suggest

# Each command's module is imported when it is needed, which keeps start-up short.
COMMANDS = {
    "run": "run",
    "diff": "diff",
    "list": "suite",
    "fuzz": "fuzz",
    "expect": "reference",
    "audit": "reference",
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
ON_WINDOWS = sys.platform == "win32"
NEED_POSIX = ("run", "diff", "fuzz", "expect", "audit", "shell", "push", "clean")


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
@click.pass_context
def conform(context: click.Context) -> None:
    """Check that an algorithm gives the same numbers in every language it was ported to."""
    if ON_WINDOWS and (name := context.invoked_subcommand) in NEED_POSIX:
        raise EngineError(f"on Windows, use `conform {name}` inside WSL (`wsl --install`)")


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
        stop_unwinding()
        print("interrupted", file=sys.stderr)
        return interruption.status
    except Exception as error:  # Python's own status would be 1, which blames a port
        log = Cache().keep_log("conform", printable(traceback.format_exc()))
        hint = "No port is to blame. Please report this" + (f", with {log}." if log else ".")
        complain(ConformError(f"conform itself failed: {type(error).__name__}: {error}", hint))
        return Exit.COULD_NOT_RUN


def main() -> NoReturn:
    unwind_on_signals()
    harden_output()
    gc.set_threshold(100_000)  # by default, a tenth of a short run goes on looking for cycles
    status = call()
    gc.freeze()
    if status > Exit.DOES_NOT_CONFORM:
        # Workers may still be blocked on the engine, holding locks that a normal exit waits for.
        with suppress(OSError):
            sys.stdout.flush()
        remove_spooled()
        os._exit(status)
    sys.exit(status)
