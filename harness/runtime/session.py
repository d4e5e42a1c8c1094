"""Installs, builds, sets up and runs one target, in any sandbox."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

from harness.model import OUTPUT_LIMIT, Input, Job, Outcome, Progress, Stage, Target
from harness.model.fetching import fetch_command
from harness.model.scratch import SCRATCH_LIMIT
from harness.runtime.builds import Builds, fill
from harness.runtime.collection import Baseline, collect
from harness.runtime.interface import CannotCollectError, CannotRunError, Command, Options, Sandbox
from harness.runtime.laying_out import first_clash, is_laid_out, is_there, laid_out
from harness.runtime.protocol import as_sent, refusal_line
from harness.runtime.rows import RowRunner
from harness.support.cache import Blob, Cache
from harness.support.files import File, pack
from harness.support.text import clip, decode, shown_value, size, tail

OUTPUT_FOR_A_ROW = 256
WHOLE_OUTPUT_LIMIT = 64 * 2**20  # where all that a program does is compared
_TOOLS = "cat, chmod, find, readlink, sha256sum and stat"
_CARGO_PROGRESS = re.compile(r"^ +(Compiling|Finished|Locking|Adding) .*\n", re.MULTILINE)


def run_command(target: Target, problem: str, data: str, given: Input | None = None) -> str:
    """Where neither a `program` nor its case has `args`, the argument is the path of the data."""
    spec, args = target.spec, given.arguments(data) if given else ()
    if spec.program and spec.args is None and given and given.has_data and not given.rows:
        args = args or (data,)
    return fill(spec.run, problem, shlex.quote(data), args)


class Session:
    """Runs cases one after another, each as if it were the first."""

    def __init__(
        self, sandbox: Sandbox, builds: Builds, cache: Cache, options: Options, progress: Progress
    ) -> None:
        self.sandbox, self._builds, self.target = sandbox, builds, builds.target
        self._cache, self._options, self._progress = cache, options, progress
        self._pristine: tuple[str, bytes] | None = None
        """What is installed, and how the sandbox looks until a case leaves a trace."""
        self._is_tidy = True
        """No case has left a trace yet."""
        self._baselines: dict[tuple[str, str], Baseline] = {}
        """By what is installed and the name of the input."""

    def run_all(self, jobs: Sequence[Job]) -> Iterator[Outcome]:
        """Jobs of one problem. A program that leaves no trace runs them back to back."""
        done = 0
        while done < len(jobs):
            outcomes = self._back_to_back(jobs[done:]) or [self.run(jobs[done])]
            done += len(outcomes)
            yield from outcomes

    def _back_to_back(self, jobs: Sequence[Job]) -> list[Outcome]:
        """The sandbox is checked once, at the end. If it has changed, none of this counts.

        So these outcomes have no files. All are held in memory at once, so each has the lower
        limit on output, and a program that prints more is run again by itself.
        """
        problem, name = jobs[0].problem.name, jobs[0].case.input.name

        def is_plain(job: Job) -> bool:
            return job.case.input.name == name and not (job.case.input.rows or is_laid_out(job))

        cases = [job.case for job in takewhile(is_plain, jobs)]
        is_installed = self._pristine and self._pristine[0] == self._builds.installation(problem)
        if len(cases) < 2 or not (self._pristine and is_installed and self._is_tidy):
            return []
        runs = [(case.input, self._case_command(problem, case.input)) for case in cases]
        collects = any(case.ignored_files is not None for case in cases)
        outcomes = self.sandbox.execute_all(runs, self._pristine[1], check_inputs=collects)
        if outcomes is None:
            self._is_tidy, self._pristine = False, None
        return outcomes or []

    def run(self, job: Job) -> Outcome:
        problem, given = job.problem.name, job.case.input
        try:
            if job.case.ignored_files is not None or is_laid_out(job):
                return self._run_among_files(job)
            if not given.rows:
                return self._run(problem, given)
            if job.key in self._builds.given_up:
                return Outcome(stdout=b"\n" * given.rows, rows_not_run=given.rows)
            run = partial(self._run, problem)
            rows = RowRunner(run, refusal_line(job), self._options.max_faults)
            outcome = rows.outcome(as_sent(job))
            if outcome.rows_not_run:
                self._builds.given_up.add(job.key)
            return outcome
        except CannotRunError as failure:
            return self._given_up(problem, failure)

    def warm_up(self, problem: str) -> None:
        """Does what `run` would do first, as far as that needs no input."""
        try:
            self._archive(problem)
            self.sandbox.clear()
        except CannotRunError as failure:
            self._given_up(problem, failure)

    def _given_up(self, problem: str, failure: CannotRunError) -> Outcome:
        installation = self._builds.installation(problem)
        return self._builds.failures.setdefault(installation, failure.outcome)

    def _run(self, problem: str, given: Input, share_of_time: float = 1) -> Outcome:
        self._stage(problem, given)
        command = self._case_command(problem, given)
        if given.rows:
            limit = OUTPUT_LIMIT + OUTPUT_FOR_A_ROW * given.rows + 4 * given.size
            seconds = max(command.seconds * share_of_time, min(command.seconds, 1))
            command = replace(command, output_limit=limit, lines=given.rows, seconds=seconds)
        return self.sandbox.execute(command)

    def _run_among_files(self, job: Job) -> Outcome:
        """Lays the data out, if it is to be, and collects the files, if they count."""
        problem, given, ignore = job.problem.name, job.case.input, job.case.ignored_files
        self._stage(problem, given)
        try:
            program = self._baseline(problem, given)
        except CannotCollectError as error:
            detail = f"cannot show which files a program writes, which takes {_TOOLS}: {error}"
            return Outcome(code=127, detail=detail, stage=Stage.IMAGE)
        data = laid_out(job)
        if clash := first_clash(data, program):
            return _no_room_for(clash)
        self._lay_out([file for file in data if not is_there(file, program)])
        command = self._case_command(problem, given)
        if ignore is None:
            return self.sandbox.execute(command)
        outcome = self.sandbox.execute(replace(command, output_limit=WHOLE_OUTPUT_LIMIT))
        if outcome.succeeded or outcome.refused:
            before = program.with_input(given, data)
            outcome = collect(outcome, self.sandbox.files, before, ignore, self.target.litter())
        if outcome.files or outcome.ignored or not (outcome.succeeded or outcome.refused):
            self._pristine = None  # this spares the next case a search for traces
        return outcome

    def _lay_out(self, data: Sequence[File]) -> None:
        if data:
            self._pristine = None  # so the next case starts from the program alone
            self.sandbox.unpack(Blob.of(pack(data, under="tmp/work/")))

    def _baseline(self, problem: str, given: Input) -> Baseline:
        key = self._builds.installation(problem), given.name
        if key not in self._baselines:
            self._baselines[key] = Baseline.of_program(self.sandbox.files, given)
        return self._baselines[key]

    def _case_command(self, problem: str, given: Input) -> Command:
        data = f"{self.sandbox.tmp}/{given.name}"
        text = run_command(self.target, problem, data, given)
        command = self._command(text, Stage.RUN)
        is_piped = "{data}" not in self.target.spec.run and given.files is None
        return replace(command, stdin=data) if is_piped else command

    def close(self) -> None:
        self.sandbox.close()

    def install(self, problem: str) -> None:
        """Always from an archive, so that a reused build is no different from a new one."""
        self._pristine = None
        archive = self._archive(problem)
        self.sandbox.clear()
        self.sandbox.unpack(archive)
        if setup := self.target.spec.setup:
            self._baselines.clear()  # an archive is the same each time, but a set-up may not be
            command = self._command(fill(setup, problem), Stage.SETUP)
            _require(self.sandbox.execute(command), Stage.SETUP)

    def _archive(self, problem: str) -> Blob:
        installation = self._builds.installation(problem)
        with self._builds.locks[installation]:
            if failure := self._builds.failures.get(installation):
                raise CannotRunError(failure)
            self._check_toolchain()
            archive = self._builds.archives.get(installation) or self._build(problem)
            self._builds.archives[installation] = archive
        return archive

    def _stage(self, problem: str, given: Input) -> None:
        installation = self._builds.installation(problem)
        if self._pristine and self._pristine == (installation, self.sandbox.deliver(given)):
            return
        self.install(problem)
        if (traces := self.sandbox.deliver(given)) is None:
            detail = f"left no room for the case's file of {size(given.size)}; {SCRATCH_LIMIT}"
            raise CannotRunError(Outcome(code=1, detail=detail, stage=Stage.BUILD))
        # What a case does to a server's memory cannot be seen, so each case gets a new server.
        if not (self.target.spec.setup and self.sandbox.has_daemons()):
            self._pristine = installation, traces

    def _check_toolchain(self) -> None:
        if self._builds.version is not None:
            return
        self.sandbox.clear()
        command = self.target.spec.version
        asked = self.sandbox.execute(self._command(command, Stage.TOOLCHAIN)) if command else None
        self.sandbox.check_toolchain(asked)
        self._builds.version = asked.first_line() if asked and asked.succeeded else ""
        if asked and not asked.succeeded:
            said = tail(decode(asked.stderr), 1) or asked.detail or f"status {asked.code}"
            self._progress.notice(f"{self.target.name}: `version` failed: {said}")
        elif key := self._builds.version_key():
            self._cache.put_json(key, self._builds.version)

    def _build(self, problem: str) -> Blob:
        spec = self.target.spec
        fetch = spec.dependencies and spec.dependencies.run
        key = (spec.build or fetch) and self._builds.archive_key(problem)
        if key and (stored := self._cache.get(key)):
            return stored
        sources = Blob.of(pack(self.target.programs[problem].files, under="tmp/work/"))
        if not (spec.build or fetch):
            return sources
        self.sandbox.clear()
        if fetch:
            self.sandbox.unpack(Blob.of(pack(self.target.dependency_files, under="tmp/work/")))
            _require(
                self.sandbox.fetch_dependencies(
                    self._command(fetch_command(fetch, self.target.dependency_files), Stage.BUILD)
                ),
                Stage.BUILD,
            )
        self.sandbox.unpack(sources)
        if spec.build:
            self._compile(fill(spec.build, problem), problem)
        archive = self.sandbox.save()
        if key := self._builds.archive_key(problem):
            self._cache.put(key, archive)
        return archive

    def _compile(self, command: str, problem: str) -> None:
        name = self.target.name
        self._progress.activity(
            name, f"compiling {problem}" if len(self.target.programs) > 1 else "compiling"
        )
        built = self.sandbox.execute(self._command(command, Stage.BUILD))
        self._progress.activity(name, None)
        _require(built, Stage.BUILD)
        if warnings := _CARGO_PROGRESS.sub("", decode(built.stderr)).strip():
            quoted = "\n  │ ".join(clip(line, 400) for line in warnings.split("\n")[:8])
            self._progress.notice(f"{name}: the build succeeded, but said:\n  │ {quoted}")

    def _command(self, text: str, stage: Stage) -> Command:
        # make builds afresh, whatever was left among the sources; but once is enough.
        afresh = stage is Stage.BUILD or not self.target.spec.build
        env = ({"MAKEFLAGS": "-B"} if afresh else {}) | self.target.spec.env
        return Command(text, stage, self._options.time_limit(self.target, stage), env)


def _no_room_for(path: str) -> Outcome:
    """Either file could be the one that was meant, so the case fails, and no other."""
    detail = (
        f"cannot lay out the data's {shown_value(path, 200)}, which would replace a file of the "
        "program's own; remove or rename one of the two"
    )
    return Outcome(code=1, detail=detail, stage=Stage.SETUP)


def _require(outcome: Outcome, stage: Stage) -> None:
    if not outcome.succeeded:
        raise CannotRunError(replace(outcome, stage=stage))
