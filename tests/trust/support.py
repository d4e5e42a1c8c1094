"""Two programs, `old` and `new`, that do just what a test tells them to, whatever their input."""

import json
import shlex
from pathlib import PurePosixPath

from tests.repositories import repository
from tests.support import conform, run

HOST = ("--runtime", "host")


def does(stdout="", files=None, status=0, stderr=""):
    """A shell program. A file whose content is None is removed."""
    lines = [_printf(stdout), f"{_printf(stderr)} >&2"]
    for name, content in (files or {}).items():
        path, folder = shlex.quote(name), shlex.quote(str(PurePosixPath(name).parent))
        written = f"mkdir -p {folder}; {_printf(content or '')} > {path}"
        lines.append(f"rm {path}" if content is None else written)
    return "\n".join([*lines, f"exit {status}\n"])


def _printf(content):
    raw = content.encode() if isinstance(content, str) else content
    return "printf '" + "".join(f"\\{byte:03o}" for byte in raw) + "'"


def pair(root, old, new, case=None, files=None, **problem):
    """A suite of one case, `c`, in which `old` is the reference. Fuzzing varies its input."""
    ports = {
        name: {"sources": [f"{name}.sh", *(files or {}).keys() & {"stock.txt"}]}
        | {"run": f"sh {name}.sh {{data}}"}
        for name in ("old", "new")
    }
    cases = {"c": {"data": "in.txt", **(case or {})}}
    given = {"old.sh": old, "new.sh": new, "in.txt": "250\n", **(files or {})}
    return repository(root, {"reference": "old", "cases": cases} | problem, ports, given)


def printing(root, old, new, **keys):
    return pair(root, does(old), does(new), **keys)


def diff(root, *options, runtime=HOST):
    return run(root, *runtime, *options, command="diff")


def fuzz(root, *options, runtime=HOST):
    return run(root, *runtime, "--seed", 1, "--count", 2, *options, command="fuzz")


def expect(root, *options, runtime=HOST):
    return conform("expect", "--suite", root, *runtime, *options)


def verdicts(root, runtime=HOST):
    """The exit status of each command. It ends by recording the reference's answers."""
    found = {
        "run": run(root, *runtime).status,
        "diff": diff(root, runtime=runtime).status,
        "fuzz": fuzz(root, runtime=runtime).status,
    }
    recorded = expect(root, runtime=runtime)
    assert recorded.status == 0, recorded.err
    return found | {"run after expect": run(root, *runtime, "new").status}


def everywhere(status):
    return dict.fromkeys(("run", "diff", "fuzz", "run after expect"), status)


def loose_diff(root, old, new, *options):
    """Compares two shell programs as loose files, each wrapped in AWK."""
    paths = [root / "old.awk", root / "new.awk"]
    for path, program in zip(paths, (old, new), strict=True):
        path.write_text(f"BEGIN {{ exit system({json.dumps(program)}) }}\n")
    done = conform("diff", *paths, *HOST, "--json", root / "diff.json", *options)
    done.document = json.loads((root / "diff.json").read_text()) if done.status < 2 else None
    return done
