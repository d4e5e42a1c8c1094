"""Groups ports by their answers to each row of a batch."""

from collections.abc import Mapping

import polars as pl

from harness.judge.grouping import Grouping
from harness.model import Case, Difference, Outcome, Pattern, Problem, Target
from harness.model.comparison import MAX_DIFFERENCES
from harness.model.results import least_digits
from harness.model.rows import (
    LINE,
    PRINTED,
    REFUSED,
    UNREADABLE,
    column,
    compare,
    evidence,
    read_answers,
    rows_of,
    shown_answer,
    with_answers,
)
from harness.support.text import shown_value

_INDEX = "the index"


def group_rows(
    problem: Problem, batch: Case, outcomes: Mapping[Target, Outcome]
) -> tuple[Grouping, pl.DataFrame]:
    """Also gives the rows with the largest group's answers. A crash agrees with nothing."""
    rows, ports = rows_of(batch), [target.name for target in outcomes]
    answers = [
        read_answers(outcome, problem, target.spec.separator)
        for target, outcome in outcomes.items()
    ]
    # A port with no answer to a row leads no other, and is never taken for the majority.
    answered = [
        frame[REFUSED] | (frame[PRINTED].is_not_null() & frame[UNREADABLE].is_null())
        for frame in answers
    ]
    leaders = _leaders(problem, answers, answered)
    found = Grouping(compared=len(rows), values=len(rows) * len(problem.outputs))
    winner = pl.zeros(len(rows), pl.Int32, eager=True)
    odd = leaders.with_row_index(_INDEX).filter(pl.any_horizontal(pl.exclude(_INDEX) != 0))
    shapes = {}
    for *shape, indices in (
        odd.group_by(leaders.columns, maintain_order=True).agg(_INDEX).iter_rows()
    ):
        members: dict[int, list[int]] = {}
        for port, leader in enumerate(shape):
            members.setdefault(leader if leader >= 0 else -1 - port, []).append(port)
        groups = [
            members[leader]
            for leader in sorted(members, key=lambda at: (at < 0, -len(members[at])))
        ]
        winner.scatter(indices, groups[0][0])
        shapes[tuple(shape)] = groups, indices[0], len(indices)

    def difference(index: int, groups: list[list[int]]) -> Difference:
        row, faults = (
            rows.row(index, named=True),
            [outcome.row_faults for outcome in outcomes.values()],
        )
        said = [
            _said(problem, answers[g[0]].row(index, named=True), faults[g[0]].get(index))
            for g in groups
        ]
        names = [[ports[port] for port in group] for group in groups]
        inputs = {name: row[name] for name in problem.inputs}
        return Difference(
            f"{batch.input.path.name}:{row[LINE]}",
            names,
            said,
            f"{problem.name}/{batch.name}",
            inputs,
        )

    for groups, first, number in shapes.values():
        example = difference(first, groups)
        found.patterns.setdefault(
            tuple(map(tuple, example.groups)), Pattern(example)
        ).count += number
    for index, *shape in odd.head(MAX_DIFFERENCES).iter_rows():
        found.differences.append(difference(index, shapes[tuple(shape)][0]))
    majority = with_answers(problem, rows, _chosen(problem, answers, winner))
    _measure(problem, batch, found, majority, dict(zip(ports, answers, strict=True)), winner)
    unanswered = (
        ~pl.DataFrame({str(n): own for n, own in enumerate(answered)})
        .select(pl.any_horizontal(pl.all()))
        .to_series()
    )
    return found, majority.with_columns((majority[REFUSED] | unanswered).alias(REFUSED))


def _leaders(
    problem: Problem, answers: list[pl.DataFrame], answered: list[pl.Series]
) -> pl.DataFrame:
    """For each port and row: the first port with the same answer, or -1 if it has none."""
    outputs, leaders = list(problem.outputs.values()), list[pl.Series]()
    for port, own in enumerate(answers):
        leader = pl.select(pl.when(pl.lit(answered[port])).then(port).otherwise(-1)).to_series()
        for other in range(port):
            if len(at := ((leader == port) & (leaders[other] == other)).arg_true()):
                whole = len(at) == len(own)
                agree, _ = compare(
                    outputs,
                    answers[other] if whole else answers[other][at],
                    own if whole else own[at],
                )
                leader.scatter(at.filter(agree), other)
        leaders.append(leader.alias(str(port)))
    return pl.DataFrame(leaders)


def _chosen(problem: Problem, answers: list[pl.DataFrame], winner: pl.Series) -> pl.DataFrame:
    names = [REFUSED, *map(column, problem.outputs)]
    chosen = answers[0].select(names)
    for port in winner.filter(winner != 0).unique():
        chosen = pl.DataFrame(
            [answers[port][name].zip_with(winner == port, chosen[name]) for name in names]
        )
    return chosen


def _measure(
    problem: Problem,
    batch: Case,
    found: Grouping,
    majority: pl.DataFrame,
    answers: Mapping[str, pl.DataFrame],
    winner: pl.Series,
) -> None:
    """A port that leads agrees with the group as well as the closest of the others does."""
    for index, (port, own) in enumerate(answers.items()):
        agree, digits = compare(list(problem.outputs.values()), majority, own)
        found.digits[port] = least_digits(digits.filter(winner != index).drop_nulls().bottom_k(1))
        found.evidence[port] = evidence(problem, batch, majority, own, agree)
    closest = max((digits for digits in found.digits.values() if digits is not None), default=None)
    for index, port in enumerate(answers):
        if (winner == index).all():
            found.digits[port] = closest


def _said(problem: Problem, row: Mapping[str, object], fault: Outcome | None) -> str:
    if fault or row[PRINTED] is None:
        return f"(it {fault.how_it_ended})" if fault else "(not run)"
    if row[REFUSED] or row[UNREADABLE]:
        return "(refused)" if row[REFUSED] else f"{row[PRINTED]!r} ({row[UNREADABLE]})"
    return ", ".join(
        f"{name} {shown_value(value)}" for name, value in shown_answer(problem, row).items()
    )
