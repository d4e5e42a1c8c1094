"""Which data a program finds in its working folder, under the data's own names."""

import hashlib
import stat
from collections.abc import Sequence
from pathlib import PurePosixPath

from harness.model import Job
from harness.runtime.collection import Baseline
from harness.support.files import File


def is_laid_out(job: Job) -> bool:
    is_folder = job.case.input.files is not None
    return "{data}" not in job.target.spec.run if is_folder else own_name(job) is not None


def own_name(job: Job) -> str | None:
    """A single file is laid out only for a program that takes arguments, which may name it."""
    run, case = job.target.spec.run, job.case
    if "{data}" in run or "{args}" not in run or case.rules.is_declared:
        return None
    origin = (case.drawn_from or case).input
    return origin.path.name if origin.has_data and origin.files is None else None


def laid_out(job: Job) -> tuple[File, ...]:
    """Returns the files, by their paths from the working folder."""
    if name := own_name(job):
        return (File(name, job.case.input.read()),)
    return job.case.input.files or () if is_laid_out(job) else ()


def first_clash(data: Sequence[File], program: Baseline) -> str | None:
    """Names a file of the data that has no room, as the program has something else there."""
    own = set(map(PurePosixPath, program.entries))
    own_folders = {folder for path in own for folder in path.parents}
    for file in data:
        path = PurePosixPath("work", file.path)
        is_taken = path in own or (path in own_folders and not file.is_folder)
        if (is_taken and not is_there(file, program)) or not own.isdisjoint(path.parents):
            return file.path
    return None


def is_there(file: File, program: Baseline) -> bool:
    """Whether the program came with that very file."""
    path = f"work/{file.path}"
    entry = program.entries.get(path)
    if entry is None or entry.kind != stat.S_IFREG:
        return False
    return program.checksums[path] == hashlib.sha256(file.content).hexdigest()
