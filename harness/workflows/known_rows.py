"""Checks the rows that a port's `known_failures` names. Importing this is slow."""

from collections.abc import Sequence

from harness.model import Job
from harness.model.row_inputs import Rows
from harness.model.row_keys import spans_in
from harness.model.row_names import among, entries, with_keys
from harness.model.rows import refused_rows, rows_of
from harness.support.errors import SuiteError
from harness.support.files import display_path
from harness.support.frames import pl
from harness.support.text import nearest

NAMES_TO_SUGGEST_FROM = 2000


def check_known_rows(job: Job) -> None:
    """Each entry must name a row, and together they may not name all that have an answer."""
    known, batches = list(job.known_rows), with_keys(job.case, job.case.parts)
    is_matched: dict[tuple[str, str | range], bool] = {}
    answers = answers_left = rows_left = 0
    for batch in batches:
        rows, stored = rows_of(batch), batch.expected
        own = list(entries(rows, known))
        is_left = ~among(rows, [entry for _, entry in own])
        excused = rows.keys.filter(~is_left).cast(pl.String).to_list()
        names = set(excused)
        numbers = {span.start for key in excused for span in spans_in(key) or ()}
        for key, entry in own:
            is_here = entry in names if isinstance(entry, str) else _meets(entry, numbers)
            is_matched[key, entry] = is_here or is_matched.get((key, entry), False)
        has_answer = ~refused_rows(stored) if stored else rows.lines.is_not_null()
        answers += int(has_answer.sum())
        answers_left += int((has_answer & is_left).sum())
        rows_left += int(is_left.sum())
    place = f"{display_path(job.target.file)}: known_failures of {job.target.name}"
    every, in_a_file = [rows_of(batch) for batch in batches], {key for key, _ in is_matched}
    for key in (key for key in known if key not in in_a_file):
        message = f"{place} has '{job.title}:{key}', which names no file of that case"
        raise SuiteError(message, f"Start with the file, as in {job.title}:{every[0].file}:NAME.")
    for key, entry in (pair for pair, is_found in is_matched.items() if not is_found):
        own_rows = [rows for rows in every if any(entries(rows, [key]))]
        file = own_rows[0].file or job.case.input.path.name
        message = f"{place} names {_described(entry, own_rows[0])} of {file}, which is no row"
        raise SuiteError(message, _hint(entry, own_rows))
    if not (answers_left if answers else rows_left):
        message = f"{place} names every row of {job.title} that has an answer"
        raise SuiteError(message, "A case of vectors cannot be excused whole.")


def _meets(span: range, numbers: set[int]) -> bool:
    return bool(span) and (span.start in numbers or any(number in span for number in numbers))


def _described(entry: str | range, rows: Rows) -> str:
    if isinstance(entry, str):
        return f"'{entry}'"
    return f"line {entry.start}" if rows.ids is None else str(entry.start)


def _hint(entry: str | range, every: Sequence[Rows]) -> str:
    if isinstance(entry, range):
        for rows in every:
            for index in (rows.lines.cast(pl.Int64) == entry.start).arg_true()[:1]:
                return f"The row on that line goes by the name '{rows.keys[index]}'."
    elif meant := nearest(entry, every[0].keys[:NAMES_TO_SUGGEST_FROM].cast(pl.String)):
        return f"Did you mean '{meant}'?"
    return "Remove the entry, and `conform run` prints the keys afresh."
