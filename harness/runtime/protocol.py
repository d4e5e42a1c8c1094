"""How the rows of a batch reach a port: as cells between tabs, or as JSON Lines."""

from harness.formats import json_rows
from harness.model import Input, Job
from harness.model.row_lines import ESCAPED, each_row
from harness.support.errors import SuiteError


def as_sent(job: Job) -> Input:
    """Returns the job's input as its program gets it."""
    given = job.case.input
    if given.rows and job.speaks_json:
        lines = (json_rows.as_line(job.problem.inputs, cells) for cells in each_row(given))
        return Input.of(given.path, "case.jsonl", "".join(lines).encode(), given.rows)
    if given.rows and (separator := job.target.spec.separator):
        content = given.read().replace(b"\t", separator.encode())
        return Input.of(given.path, given.name, content, given.rows)
    return given


def refusal_line(job: Job) -> str:
    return json_rows.REFUSAL_LINE if job.speaks_json else job.problem.refusal_line


def protocol_key(job: Job) -> list[tuple[str, str]] | None:
    """Stands for what shapes the lines beyond the batch's cells and the port's separator."""
    if not (job.case.input.rows and job.speaks_json):
        return None
    return [(name, spec.type) for name, spec in job.problem.inputs.items()]


def refuse_unfit(job: Job) -> None:
    """Raises an error if the port's protocol cannot carry these rows, or their answers."""
    if not job.case.rows:
        return
    if not job.speaks_json:
        _refuse_breaks(job)
    elif json_rows.ERROR in job.problem.outputs:
        raise SuiteError(
            f"{job.problem.name} has an output '{json_rows.ERROR}', which in the JSON that "
            f"{job.target.name} prints refuses a row",
            "Rename the output. `from` says where the vectors hold it.",
        )


def _refuse_breaks(job: Job) -> None:
    from harness.model.columns import as_series  # polars is slow to import
    from harness.model.rows import REFUSAL, rows_of

    rows, texts = rows_of(job.case), {}
    if job.case.input.name == ESCAPED:
        texts = rows.table().select(list(job.problem.inputs)).to_dict()
    if any(field.type == "text" for field in job.problem.outputs.values()):
        expected = job.case.expected
        columns = expected.columns if expected and expected.is_stored else ()
        texts |= {each.name: as_series(each.values) for each in columns}
    for name, cells in texts.items():
        for index in (cells.str.contains("[\t\n]") & (cells != REFUSAL)).arg_true()[:1]:
            raise SuiteError(
                f"'{name}' of {rows.place(index)} holds a tab or a line break, but the rows of "
                f"{job.target.name} are lines with tabs between their cells",
                "Give the port `protocol: jsonl`, and have it read and print a JSON object a line.",
            )
