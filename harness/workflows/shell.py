"""A prompt in a port's container, with its program and data in place."""

from contextlib import closing

from harness.model import Problem, Progress, Stage, Target
from harness.runtime.cache import Blob
from harness.runtime.docker.sandbox import DockerSandbox
from harness.runtime.docker.shell import interact
from harness.runtime.interface import CannotRunError, Options
from harness.runtime.runner import Runner
from harness.runtime.session import run_command
from harness.support.errors import EngineError
from harness.support.files import File, pack
from harness.support.text import tail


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
            message = f"The {failure.stage} failed. {failure.detail}\n{tail(failure.stderr, 12)}"
            if failure.stage is Stage.IMAGE or not sandbox.container:
                hint = f"`conform run {target.name}` keeps the full log."
                raise EngineError(message.strip(), hint) from None
            progress.notice(message)  # a reason for a shell, not against one
        data = {case.input.path.name: case.input.read() for case in problem.cases.values()}
        sandbox.unpack(Blob.of(pack((File(*item) for item in data.items()), under="tmp/data/")))
        example = run_command(target, f"/tmp/data/{next(iter(data))}")
        progress.notice(f"This is a copy, after `build` and `setup`. Try: {example}")
        assert sandbox.container
        return interact(sandbox.container)
