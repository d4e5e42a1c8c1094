"""Explains a failure by a slip in the port's own settings."""

import re

from harness.model import Job, Outcome
from harness.support.text import decode, nearest

_BLANKS = ("data", "args", "problem")


def slips(job: Job, outcome: Outcome, sandboxed: bool) -> list[str]:
    spec, found = job.target.spec, []
    for word in re.findall(r"(?<!\$)\{(\w+)\}", f"{spec.build} {spec.setup} {spec.run}"):
        if word not in _BLANKS and (meant := nearest(word, _BLANKS, cutoff=0.75)):
            found.append(f"{{{word}}} stands for nothing; did you mean {{{meant}}}?")
    if "{data}" in spec.run and outcome.succeeded and not decode(outcome.stdout).strip():
        found.append(
            "with {data} in `run`, standard input is empty; remove it if the program reads that"
        )
    if re.search(
        "no such file|cannot (open|find)|can't open|not found",
        decode(outcome.stderr),
        re.IGNORECASE,
    ):
        if not job.program.files:
            found.append("the port has no `sources`, so none of your files are there; list them")
        if (
            outcome.code == 127
            and sandboxed
            and not (spec.toolchain or spec.image or spec.dockerfile)
            and job.target.file.name != "port.yaml"
        ):
            found.append("if its image lacks a program, name a `toolchain` or its `dependencies`")
    return found
