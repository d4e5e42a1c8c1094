"""Draws inputs. Each depends on the seed and its own index alone, so any run can be repeated."""

import csv
import io
import random
import re
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from harness.model import Case, Input, Problem
from harness.sources.reference import reference_of
from harness.suite.tables.plain import plain_table
from harness.workflows.fuzz.nested import cell_drawer
from harness.workflows.fuzz.values import drawer

BLOCK = 10_000
NUMBER = re.compile(
    r"(?<![\w.])(?<![0-9.][eEdD][-+])[0-9]{1,30}(?:\.[0-9]{1,30})?"
    r"(?=\.?(?:[eEdD][-+]?[0-9]+)?(?![\w.]))"
)
"""A number's digits, without its sign or its exponent."""


class Drawer:
    def __init__(self, problem: Problem, seed: int) -> None:
        self.problem, self._seed = problem, seed
        cases = [case for case in problem.singles if not (case.batches or case.fails)]
        self._cases = {case.input: case for case in reversed(cases)}
        self._files = [case.input for case in cases]

    @property
    def can_draw(self) -> bool:
        return bool(self.problem.inputs or self._generates or self.problem.table or self._varied)

    def rows(self, name: str, start: int, number: int) -> Case:
        """A case of vectors. `start` is a multiple of BLOCK."""
        from harness.model.rows import batch_of  # polars is slow to import

        case = Case(name, Input.of(Path(name), "case.tsv", b""), self.problem.rules, stored=False)
        batches = []
        for first in range(start, start + number, 5 * BLOCK):
            last = min(first + 5 * BLOCK, start + number)
            cells = [
                row
                for at in range(first, last, BLOCK)
                for row in self._block(at, min(BLOCK, last - at))
            ]
            batches.append(batch_of(self.problem, case, cells, first + 1))
        return replace(case, batches=lambda: batches)

    def file(self, index: int, attempt: int) -> Case:
        rng = self._rng(f"{index}/{attempt}" if attempt else index)
        like = self._files[0] if self._files else Input.of(Path("case.csv"), "case.csv", b"")
        if self._generates:
            content, args = reference_of(self.problem).generate(rng)
        elif self.problem.table:
            content, args = self._table(rng), like.args
        else:
            like = rng.choice(self._varied)
            content = _vary(like.read().decode("latin-1"), rng).encode("latin-1")
            args = tuple(_vary(argument, rng) for argument in like.args)
        given = replace(Input.of(like.path, like.name, content), args=args)
        case = Case(f"fuzz-{index:04}", given, self.problem.rules, stored=False)
        if like not in self._cases:
            return case
        # It is compared as the case that it was drawn from is.
        model = self._cases[like]
        if case.rules.is_declared:
            return replace(case, status=model.status)
        return replace(case, rules=model.rules, status=model.status, drawn_from=model)

    def _rng(self, index: object) -> random.Random:
        return random.Random(f"{self._seed}/{self.problem.name}/{index}")

    @property
    def _generates(self) -> bool:
        is_script = isinstance(self.problem.reference, Path)
        return is_script and reference_of(self.problem).script.defines("generate")

    @cached_property
    def _varied(self) -> list[Input]:
        """The stored inputs that have numbers to vary."""
        return [
            given
            for given in self._files
            if given.files is None
            and b"\0" not in given.read()
            and any(map(_free_numbers, [given.read().decode("latin-1"), *given.args]))
        ]

    @cached_property
    def _stored_rows(self) -> list[tuple[str, ...]]:
        from harness.model.row_inputs import LINE
        from harness.model.rows import refused_rows, rows_of

        found: list[tuple[str, ...]] = []
        for first in (case.parts[0] for case in self.problem.cases.values() if case.batches):
            rows, stored = rows_of(first).table().drop(LINE), first.expected
            valid = rows.filter(~refused_rows(stored)) if stored else rows
            found += valid.gather_every(len(valid) // 1000 + 1).iter_rows()
        return found

    def _block(self, start: int, number: int) -> list[list[str]]:
        rng, stored = self._rng(f"rows-{start}"), self._stored_rows
        specs = enumerate(self.problem.inputs.values())
        drawers = [cell_drawer(spec, [row[at] for row in stored], rng) for at, spec in specs]
        rows = []
        for _ in range(number):
            row, luck = [draw() for draw in drawers], rng.random()
            if stored and luck < 0.1:  # a stored row with one cell changed
                at, near = rng.randrange(len(row)), list(rng.choice(stored))
                row = [*near[:at], row[at], *near[at + 1 :]]
            rows.append(row)
        return rows

    def _table(self, rng: random.Random) -> bytes:
        table = self.problem.table
        assert table
        stored: dict[str, list[str]] = {name: [] for name in table.columns}
        header = list(table.columns)
        for given in (given for given in self._files if given.files is None):
            header, *rows = islice(csv.reader(io.StringIO(given.read().decode())), 200)
            for row in rows:
                for name, cell in zip(header, row, strict=True):
                    # A drawn line break could make one cell read as two rows, which is refused.
                    stored[name].append(cell.replace("\n", " "))
        drawers = [drawer(table.columns[name], stored[name], rng) for name in header]
        size = min(table.max_rows, rng.randint(2, 40))
        lines = [header, *([draw() for draw in drawers] for _ in range(size))]
        csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL).writerows(lines)
        return plain_table(text.getvalue().encode(), table)


def _free_numbers(text: str) -> set[str]:
    """The others may say how much follows, or be flags."""
    numbers = NUMBER.findall(text)
    return set(numbers) - {"0", "1", str(len(numbers) - 1), str(len(text.split("\n")) - 2)}


def _vary(text: str, rng: random.Random) -> str:
    """Each number keeps its decimals and never grows wider, so that fixed columns still fit."""
    free = _free_numbers(text)

    def vary(match: re.Match[str]) -> str:
        whole, point, fraction = match[0].partition(".")
        if match[0] not in free or rng.random() < 0.25:
            return match[0]
        units = int(whole + fraction)
        low, high = (
            units // 2,
            min(units * 3 // 2 + 9 * bool(point), 10 ** len(whole + fraction) - 1),
        )
        digits = str(max(rng.randint(low, high), bool(units))).zfill(len(fraction) + 1)
        new = digits[: len(digits) - len(fraction)] + point + digits[len(digits) - len(fraction) :]
        padded = text[max(0, match.start() - 2) : match.start()] == "  "
        return (
            new.zfill(len(match[0]))
            if whole.startswith("0")
            else new.rjust(len(match[0]) if padded else 0)
        )

    return NUMBER.sub(vary, text)
