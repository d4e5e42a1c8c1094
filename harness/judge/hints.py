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
