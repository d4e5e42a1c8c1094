"""Explains a failed command whose own words hide the cause."""

import re

from harness.model import Job, Outcome, Recipe, Stage
from harness.model.scratch import SCRATCH_LIMIT
from harness.support.text import decode

_NOT_ROOT = "commands run as user 65534, who cannot enter /root; install under /opt or /usr/local"
_SANDBOX_RULES = {
    r"name resolution|could not resolve|failed to resolve|network is unreachable|getaddrinfo"
    r"|UnknownHost|ENOTFOUND|EAI_AGAIN|ENETUNREACH|dial tcp|name or service not known"
    r"|cannot assign requested address|couldn't resolve|bad hostname|can't resolve": (
        "commands have no network; fetch what they need in the Dockerfile, which has one"
    ),
    r"can't start new thread|unable to create (new )?native thread|pthread_create|can(no|')t fork"
    r"|resource temporarily unavailable|failed to (spawn|create).* thread|thread creation failed": (
        "a container holds 512 processes and threads; start fewer at once, as with a pool"
    ),
    r"read-only file system": (
        "only /tmp, with the program's folder and $HOME in it, can be written; write there"
    ),
    r"no space left on device": f"{SCRATCH_LIMIT}; write less, or raise `memory`",
    r"/root\b.*permission denied|permission denied.*/root\b": _NOT_ROOT,
}
_WITH = "add its Debian package with `--with PACKAGE`, which in a suite is `dependencies.apt`"
_OWN = "if it is your own, name a folder that holds both it and the program"
# What a compiler or an interpreter says of something that it cannot find, and the fix.
_MISSING = {
    r"No module named '([\w.]+)'": f"list it in the program's requirements.txt, or {_WITH}",
    r"Cannot find (?:module|package) '([\w@][\w@/.-]*)'": "list it in the program's package.json",
    r"no required module provides package ([\w./-]+)": "list it in the program's go.mod",
    r"(?:undeclared crate or module|can't find crate for) `(\w+)`": "list it in a Cargo.toml",
    r"fatal error: ([\w./+-]+): No such file": _WITH,
    r"Cannot open module file .(\w+)\.mod": _WITH,
    r"error: package ([\w.]+) does not exist": _WITH,
    r"Can't locate ([\w/]+\.pm) in @INC": _WITH,
    r"there is no package called .([\w.]+)": _WITH,
    r"cannot load such file -- ([\w/-]+)": _WITH,
    r"(?i)\.(?:cob|cbl|cobol|cpy):\d+: error: ([\w./-]+): No such file": (
        "put that copybook in the program's folder, or in any folder below it"
    ),
    r"libcob: error: module '([\w-]+)' not found": "put that subprogram beside the program",
    r"undefined reference to .(main)'": "name the file that has the main program",
}
_UNDER_ROOT = re.compile(r"/root\b|\$HOME|\$\{HOME\}|~/")
_CANNOT_START = (126, 127)


def hints(job: Job, outcome: Outcome, sandboxed: bool) -> list[str]:
    if outcome.succeeded or outcome.stage in (Stage.TOOLCHAIN, Stage.IMAGE):
        return []
    said = decode(outcome.stdout)[-4000:] + decode(outcome.stderr)[-4000:]
    found = []
    if script := _script_with_crlf(job):
        found.append(
            f"{script} has Windows line ends (CRLF), which sh cannot read; save it with LF"
        )
    for sign, fix in _MISSING.items():
        if missing := re.search(sign, said):
            found.append(f"{missing[1]} is missing: {fix}; {_OWN}")
    if sandboxed:
        rules = _SANDBOX_RULES.items()
        found += [rule for signs, rule in rules if re.search(signs, said, re.IGNORECASE)]
        if not found and outcome.code in _CANNOT_START and _installs_under_root(job):
            found.append(_NOT_ROOT)
    return found


def _script_with_crlf(job: Job) -> str | None:
    spec = job.target.spec
    commands = f"{spec.build} {spec.setup} {spec.run}"
    for file in job.program.files:
        executed = file.content.startswith(b"#!") and f"./{file.path}" in commands
        if b"\r\n" in file.content and (executed or file.path.endswith((".sh", ".bash"))):
            return file.path
    return None


def _installs_under_root(job: Job) -> bool:
    toolchain = job.target.toolchain
    steps = toolchain.steps() if isinstance(toolchain, Recipe) else ()
    return any(_UNDER_ROOT.search(step) for _, step in steps)
