"""Reads array files in a child process, so that a crash or a hang is only an unreadable file.

One child serves the whole run, and is replaced if it dies. The two exchange JSON and plain bytes,
each behind its length, and never a pickle.
"""

import atexit
import faulthandler
import json
import os
import subprocess
import sys
import threading
import warnings
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from typing import IO, Any

from harness.formats.arrays.variables import Variable
from harness.model import UnreadableError
from harness.support.errors import MissingLibraryError

MAX_SECONDS = 30
MAX_MEMORY = 4 * 2**30

_one_at_a_time = threading.Lock()


def variables_in(content: bytes, reader: str) -> list[tuple[Variable, bytes]]:
    """Returns each variable, with the bytes of its numbers if they are many."""
    with _one_at_a_time:
        if _child().poll() is not None:  # it was ended while idle, and this file is not to blame
            stop()
        try:
            found, ending = _ask(_child(), content, reader)
        except (EOFError, BrokenPipeError):
            stop()
            raise UnreadableError(
                f"its library crashed on it, or took more than {MAX_SECONDS} seconds"
            ) from None
        except BaseException:  # such as Ctrl-C, which leaves half an answer in the pipe
            stop()
            raise
    if "missing" in ending:
        raise MissingLibraryError(
            f"comparing these array files needs a library that is absent: {ending['missing']}",
            "Add the `arrays` extra to this installation: `pip install 'conform-harness[arrays]'`.",
        )
    if "unreadable" in ending:
        raise UnreadableError(ending["unreadable"])
    return found


@atexit.register
def stop() -> None:
    """Ends the child, if there is one."""
    if _child.cache_info().currsize:
        with suppress(BrokenPipeError), _child() as child:
            child.kill()
        _child.cache_clear()


@cache
def _child() -> subprocess.Popen[bytes]:
    environment = {
        "PYTHONPATH": os.pathsep.join(sys.path),
        "OPENBLAS_NUM_THREADS": "1",  # each thread reserves memory that counts against the limit
        "HDF5_PLUGIN_PRELOAD": "::",  # a file cannot have a plugin loaded
    }
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | environment,
    )


def _ask(
    child: subprocess.Popen[bytes], content: bytes, reader: str
) -> tuple[list[tuple[Variable, bytes]], dict[str, str]]:
    assert child.stdin and child.stdout
    _send(child.stdin, {"reader": reader, "seconds": MAX_SECONDS}, content)
    found: list[tuple[Variable, bytes]] = []
    while True:
        message, numbers = _receive(child.stdout)
        if "name" not in message:
            return found, message
        found.append((Variable(**message), numbers))


def _send(pipe: IO[bytes], message: dict[str, Any], data: bytes | memoryview = b"") -> None:
    for part in (json.dumps(message).encode(), data):
        pipe.write(len(part).to_bytes(8))
        pipe.write(part)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> tuple[dict[str, Any], bytes]:
    def exactly(size: int) -> bytes:
        if len(data := pipe.read(size)) < size:
            raise EOFError
        return data

    message, data = (exactly(int.from_bytes(exactly(8))) for _ in range(2))
    return json.loads(message), data


def serve() -> None:
    """This is the child. It ends when its input does."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not get among the answers
    _limit_memory()
    while True:
        request, content = _receive(sys.stdin.buffer)
        # Unlike a signal handler, this also ends a loop inside a C library.
        faulthandler.dump_traceback_later(request["seconds"], exit=True)
        ending = _read(content, request["reader"], answers)
        faulthandler.cancel_dump_traceback_later()
        del content
        _send(answers, ending)


def _limit_memory() -> None:
    with suppress(ImportError, ValueError):  # the system has no such limit, or a lower one
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))


def _read(content: bytes, reader: str, answers: IO[bytes]) -> dict[str, str]:
    """Sends each variable, and returns the message that ends them."""
    try:
        from harness.formats.arrays.contents import Contents

        read = import_module(f"harness.formats.arrays.{reader}").read
    except ImportError as error:
        return {"missing": error.name or str(error)}
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", UserWarning)  # a library warns of what it skips
            read(content, Contents(partial(_send, answers)))
    except MemoryError:
        return {"unreadable": f"reading it takes more than {MAX_MEMORY // 2**30} GiB of memory"}
    except RecursionError:
        return {"unreadable": "it is nested too deeply"}
    except UnreadableError as error:
        return {"unreadable": str(error)}
    except Exception as error:  # on a damaged file, these libraries raise errors of every kind
        return {"unreadable": f"it is damaged or cut off ({error})"}
    return {}
