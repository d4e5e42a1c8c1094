"""A prompt in a port's container, with its program and data in place."""

import shlex
from contextlib import closing
from dataclasses import replace

from harness.model import Case, Input, Job, Problem, Progress, Stage, Target
from harness.runtime.docker.sandbox import DockerSandbox
from harness.runtime.docker.shell import interact
from harness.runtime.interface import CannotRunError, Options
from harness.runtime.protocol import as_sent
from harness.runtime.runner import Runner
from harness.runtime.session import run_command
from harness.support.build_log import first_errors
from harness.support.cache import Blob
from harness.support.errors import EngineError
from harness.support.files import File, pack
from harness.support.text import decode


def open_shell(target: Target, problem: Problem, progress: Progress) -> int:
    with closing(Runner("docker", Options(), progress)) as runner:
        runner.prepare([target])
        session = runner.session(target)
        sandbox = session.sandbox
        assert isinstance(sandbox, DockerSandbox)
        try:
            session.install(problem.name)
        except CannotRunError as error:
            failure = error.outcome
            said = first_errors(decode(failure.stderr), 12)
            message = f"The {failure.stage} failed. {failure.detail}\n{said}"
            if failure.stage is Stage.IMAGE or not sandbox.container:
                hint = f"`conform run {target.name}` keeps the full log."
                raise EngineError(message.strip(), hint) from None
            progress.notice(message)  # a reason for a shell, not against one
        jobs = {case: Job(target, problem, case.parts[0]) for case in problem.singles}
        inputs = {_file_name(case, job): as_sent(job) for case, job in jobs.items()}
        files = [file for name, given in inputs.items() for file in _files(name, given)]
        sandbox.unpack(Blob.of(pack(files, under="tmp/data/")))
        name, first = next(iter(inputs.items()), ("FILE", None))
        example = run_command(target, problem.name, f"/tmp/data/{name}", first)
        if "{data}" not in target.spec.run:
            example += f" < {shlex.quote(f'/tmp/data/{name}')}"
        progress.notice(f"This is a copy, after `build` and `setup`. Try: {example}")
        assert sandbox.container
        return interact(sandbox.container, target.spec.env)


def _file_name(case: Case, job: Job) -> str:
    if case.file_name:
        return f"{case.whole_name}/{case.file_name}"
    suffix = "jsonl" if job.speaks_json else "tsv"
    return f"{case.name}.{suffix}" if case.batches else case.input.path.name


def _files(name: str, given: Input) -> list[File]:
    """Of a table of vectors, the first batch as the program gets it."""
    if given.files is not None:
        return [replace(file, path=f"{name}/{file.path}") for file in given.files]
    return [File(name, given.read())]
