"""The least that a run could take: its commands in bare loops, by a clock inside each container."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from harness.model import Job, Progress, Stage
from harness.runtime.interface import Command, Options
from harness.runtime.runner import Runner
from harness.runtime.session import Session, run_command
from harness.suite.loader import load_suite
from harness.support.cache import Blob
from harness.support.files import File, pack


def floor(suite_root: Path, at_once: int, ports: Sequence[str] = ()) -> float:
    """Every container is ready before the first loop starts."""
    suite = load_suite(suite_root)
    targets = [suite.ports[name] for name in ports or suite.ports]
    with closing(Runner("docker", Options(), Progress())) as runner:
        runner.prepare(targets)
        loops = [
            _loop(
                runner.session(target),
                [job for job in suite.stored_jobs(target) if job.problem.name == problem],
            )
            for target in targets
            for problem in target.programs
        ]
        with ThreadPoolExecutor(at_once) as pool:
            outcomes = list(pool.map(lambda loop: loop[0].sandbox.execute(loop[1]), loops))
    assert all(outcome.succeeded for outcome in outcomes), outcomes
    return sum(int(outcome.stdout) for outcome in outcomes) / 1e9 / at_once


def _loop(session: Session, jobs: Sequence[Job]) -> tuple[Session, Command]:
    target, problem = session.target, jobs[0].problem.name
    session.install(problem)
    files, lines = list[File](), ["began=$(date +%s%N)"]
    for job in jobs:
        for part in job.case.parts:
            files.append(File(name := f"{len(files)}-{part.input.name}", part.input.read()))
            stdin = "/dev/null" if "{data}" in target.spec.run else f"/tmp/data/{name}"
            command = run_command(target, problem, f"/tmp/data/{name}").strip()
            lines.append(
                f"{command} <{stdin} >/dev/null 2>&1{' || true' if job.case.fails else ''}"
            )
    session.sandbox.unpack(Blob.of(pack(files, under="tmp/data/")))
    script = "\n".join([*lines, "echo $(($(date +%s%N) - began))"])
    return session, Command(script, Stage.RUN, 3600, target.spec.env)
