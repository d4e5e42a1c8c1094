"""Decides whose fault it is that an image could not be had: the port's, or the machine's."""

import re

from harness.model import Outcome, Recipe, Stage
from harness.runtime.docker.client import Engine
from harness.runtime.docker.engine import engine_failed
from harness.runtime.docker.limits import out_of_memory
from harness.runtime.docker.registry import is_absent, is_denied
from harness.runtime.docker.transfer import Transfer
from harness.runtime.interface import lacks_package
from harness.suite.recipes import copied_paths
from harness.support.errors import EngineError
from harness.support.text import clip

_OTHER_ARCHITECTURE = re.compile(r"no matching manifest|no match for platform|no image found in")
_KILLED = re.compile(r"Killed signal terminated|[Cc]annot allocate memory")
_NO_PACKAGE = re.compile(r"Unable to locate package (\S+)|Package '(\S+)' has no installation")
_NOT_SENT = (
    "A build is given no file that git or .dockerignore ignores. "
    "If it needs one, stop ignoring that file, or make it in a RUN step."
)


def not_run(reason: str) -> Outcome:
    return Outcome(code=127, detail=reason, stage=Stage.TOOLCHAIN)


def failed_pull(name: str, pulled: Transfer, engine: Engine) -> Outcome:
    """Only a name that the registry does not know is the port's fault."""
    _check_disk(pulled)
    if _OTHER_ARCHITECTURE.search(pulled.log):
        return not_run(f"{name} has no image for {engine.architecture}")
    if not is_absent(pulled):
        hint = "No port is to blame. Check the network and `docker login`, then run again."
        if is_denied(pulled):
            hint = "If the image is private, run `docker login`. If it is not, check its name."
        raise EngineError(f"cannot pull {name}: {clip(pulled.log, 400)}", hint)
    return Outcome(
        code=1, stderr=pulled.log.encode(), detail="could not be pulled", stage=Stage.IMAGE
    )


def failed_build(subject: str, recipe: Recipe, built: Transfer, engine: Engine) -> Outcome:
    _check_disk(built)
    said = "\n".join(built.last_words())
    if fault := built.network_fault():
        raise EngineError(
            f"the network failed while the image of {subject} was built: {clip(fault, 400)}",
            "No port is to blame, unless that address is wrong. Check the network, and run again.",
        )
    if built.status == 137 or _KILLED.search(said):  # a build has no limit but the engine's size
        raise out_of_memory(engine, f"the build of the image of {subject}")
    if re.search(r"(?i)exec.*/sh\b.*exec format error|exec user process.*exec format error", said):
        return not_run(f"its Dockerfile starts from an image that is not for {engine.architecture}")
    if re.search(r"network \S+ not found", said) and built.status is None:
        raise engine_failed("it has no network for builds")
    log = built.log
    # A recipe with a parent is one that we wrote, and has every file that it copies.
    if recipe.parent is None and any(copied_paths(recipe)):
        log = f"{log.rstrip()}\n{_NOT_SENT}"
    unknown = _NO_PACKAGE.search(said)
    detail = lacks_package(unknown[1] or unknown[2]) if unknown else "could not be built"
    return Outcome(code=1, stderr=log.encode(), detail=detail, stage=Stage.IMAGE)


def _check_disk(transfer: Transfer) -> None:
    if re.search(r"(?i)no space left on device|don't have enough free space", transfer.log):
        raise engine_failed("its disk is full")
