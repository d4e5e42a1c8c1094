"""Selects the jobs of a run. A selection that matches nothing is an error, never a pass."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

from harness.model import Case, Job, Problem, Shard, Suite, Target
from harness.suite.own_inputs import own_inputs, read_own
from harness.suite.problems import read_input
from harness.suite.vector_cases import own_vectors
from harness.support.errors import SuiteError, UsageError
from harness.support.files import digest
from harness.support.text import count, listing, suggest

Named = TypeVar("Named")


def choose(kind: str, names: Collection[str], known: Mapping[str, Named]) -> list[Named]:
    """Those named, or all if none is."""
    for name in names:
        if name not in known:
            raise UsageError(f"there is no {kind} '{name}'", suggest(name, known))
    return [item for name, item in known.items() if not names or name in names]


def stored_cases(problems: Sequence[Problem], names: Collection[str]) -> list[tuple[Problem, Case]]:
    """A case is named as `case` or as `problem/case`."""
    every = {f"{p.name}/{c.name}": (p, c) for p in problems for c in p.cases.values()}
    short = {case.name for _, case in every.values()}
    for name in names:
        if name not in every and name not in short:
            hint = suggest(name, every if "/" in name else sorted(short))
            raise UsageError(f"there is no case '{name}'", hint)
    return [
        (problem, case)
        for title, (problem, case) in every.items()
        if not names or title in names or case.name in names
    ]


def own_cases(
    problems: Sequence[Problem], data: Sequence[Path], args: Sequence[str] = ()
) -> list[tuple[Problem, Case]]:
    """The user's own inputs as cases. A file is a table of vectors, if the problem has `inputs`."""
    if len(problems) != 1:
        hint = f"Add --problem with one of: {listing(problem.name for problem in problems)}."
        what = "--data needs to know which problem the file is for"
        raise UsageError(what if data else "--args needs to know which problem it is for", hint)
    problem, cases = problems[0], []
    if args and problem.inputs:
        raise UsageError(f"{problem.name} takes rows, and no arguments", "Leave out --args.")
    read = cache(partial(read_input, table=problem.table))
    for name, own in own_inputs(data, args, lambda path: path.stem).items():
        # Its result must not pass for that of a stored case.
        title = f"{name}@data" if name in problem.cases else name
        if problem.inputs and own.data and own.data.is_file():
            cases.append(own_vectors(problem, title, own.data))
        else:
            cases.append(Case(title, read_own(own, read), problem.rules, stored=False))
    return [(problem, case) for case in cases]


@dataclass(frozen=True)
class Plan:
    jobs: list[Job]
    named: Collection[str] = ()
    """The ports that the user asked for by name."""
    broken: Mapping[str, SuiteError] = field(default_factory=dict)
    left_out: tuple[str, ...] = ()
    shard: Shard | None = None


def choose_ports(suite: Suite, names: Collection[str]) -> list[Target]:
    """For commands that cannot go on without a port that is broken."""
    for error in choose("port", names, {**suite.ports, **suite.broken}):
        if isinstance(error, SuiteError):
            raise error
    return choose("port", names, suite.ports)


def select(
    suite: Suite,
    ports: Collection[str],
    cases: Iterable[tuple[Problem, Case]],
    problems_named: Collection[str] = (),
    cases_named: Collection[str] = (),
) -> Plan:
    """Whatever was named has to get a job. What else gets none is listed as left out."""
    pairs = list(cases)
    chosen = choose("port", ports, {name: name for name in suite.port_names})
    broken = {name: suite.broken[name] for name in chosen if name in suite.broken}
    usable = [suite.ports[name] for name in chosen if name not in broken]
    jobs = [job for port in usable for pair in pairs if (job := Job(port, *pair)).is_taken]
    for job in jobs:
        if job.case.input.args and "{args}" not in job.target.spec.run:
            message = f"the port '{job.target.name}' would drop the arguments"
            raise UsageError(message, "Put {args} in its `run`, or leave it out.")
    if broken and not jobs:
        raise next(iter(broken.values()))
    hint = "`conform list` shows what each port takes."
    idle = sorted({port.name for port in usable} - {job.target.name for job in jobs})
    if idle and ports:
        raise UsageError(f"the port '{idle[0]}' takes none of the chosen cases", hint)
    if not jobs:
        hint = hint if suite.ports else "Add a port with `conform new PORT`."
        raise UsageError("no port takes any of the chosen cases", hint)
    taken = {(job.problem.name, job.case.name) for job in jobs}
    problems = {problem for problem, _ in taken}
    spellings = {name for problem, case in taken for name in (case, f"{problem}/{case}")}
    if unmet := [*(set(problems_named) - problems), *(set(cases_named) - spellings)]:
        raise UsageError(f"no chosen port takes any chosen case of '{min(unmet)}'", hint)
    left_out = [f"{listing(idle)}, for taking none of these cases"] if idle else []
    untaken = (
        f"{problem.name}/{case.name}" if problem.name in problems else problem.name
        for problem, case in pairs
        if (problem.name, case.name) not in taken
        and not any(Job(port, problem, case).is_taken for port in suite.ports.values())
    )
    if caseless := [
        name
        for name, problem in suite.problems.items()
        if not problem.cases and name not in problems and pairs and pairs[0][1].stored
    ]:
        left_out += [] if problems_named else [f"{listing(caseless)}, for having no cases"]
    if not suite.broken and (names := list(dict.fromkeys(untaken))):
        left_out.append(f"{listing(names)}, which no port takes")
    for problem in dict.fromkeys(job.problem for job in jobs if job.case.stored):
        if outputs := problem.unexpected_outputs:
            left_out.append(f"{listing(outputs)} of {problem.name}, which no case expects")
    return Plan(jobs, ports, broken, tuple(left_out))


def shard(plan: Plan, index: int, total: int) -> Plan:
    """The index-th of `total` even runs of jobs, so that a shard needs few ports' images."""
    jobs = plan.jobs
    if total > len(jobs):
        message = f"{count(len(jobs), 'job')} cannot fill {total} shards"
        raise UsageError(message, f"Use at most {len(jobs)}.")
    part = jobs[len(jobs) * (index - 1) // total : len(jobs) * index // total]
    whole = digest([job.key for job in jobs])[:16]
    return replace(plan, jobs=part, shard=Shard(whole, total, index))


def left_out_of_inputs(jobs: Iterable[Job]) -> list[str]:
    """Says what the tables and folders of these jobs hold that no program was given."""
    titles = {job.case: job.title for job in jobs}
    inputs = [part.input for case in titles for part in case.parts]
    inputs += [replace(case.input, path=case.glob.base) for case in titles if case.glob]
    filtered = {title: case.parts[0].input.filtered_rows for case, title in titles.items()}
    rows = [f"{count(number, 'row')} of {title}" for title, number in filtered.items() if number]
    skipped = {given.path: given.skipped_lines for given in inputs if given.skipped_lines}
    lines = [f"{count(lines, 'line')} of {path.name}" for path, lines in skipped.items()]
    files = dict.fromkeys(f"{each.path.name}/{name}" for each in inputs for name in each.ignored)
    kinds = {
        "by `where` and `unless`": rows,
        "comments and empty rows": lines,
        "data that git ignores": list(files),
    }
    return [f"{kind}: {listing(names, 6)}" for kind, names in kinds.items() if names]
