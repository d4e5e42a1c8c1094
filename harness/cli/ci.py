"""conform matrix, report and gate: planning a run's parts, and putting them together again."""

import json
from pathlib import Path

import click

from harness.cli import options
from harness.cli.outputs import Outputs
from harness.model import Results
from harness.model.fingerprints import fingerprint
from harness.plan.changes import affected_ports
from harness.report.markdown import markdown
from harness.report.site.folder import own_files, publish
from harness.report.tables import show_results
from harness.report.terminal import Terminal
from harness.suite.loader import load_suite
from harness.support.errors import Exit, UsageError
from harness.support.text import count
from harness.workflows.audit import audit_with_pictures
from harness.workflows.gate import objections
from harness.workflows.merge import merge, require_same_suite

MAX_JOBS = 256


@click.command("matrix")
@click.option(
    "--changed-since",
    "since",
    metavar="REF",
    help="Only the ports that the change since this commit can affect.",
)
@options.suite
def matrix_command(since: str | None, suite: Path | None) -> None:
    """Print the ports as a GitHub Actions matrix."""
    loaded = load_suite(suite)
    names = loaded.port_names
    if since:
        names, why = affected_ports(loaded, since)
        Terminal(stderr=True).line(why)
    if len(names) > MAX_JOBS:
        message = f"{len(names)} ports are more than a matrix holds, which is {MAX_JOBS}"
        raise UsageError(message, "Split the run with `conform run --shard I/N` instead.")
    print(json.dumps({"include": [{"port": name} for name in names]}))


@click.command("report")
@click.argument(
    "paths",
    nargs=-1,
    required=True,
    metavar="FILE...",
    type=click.Path(exists=True, path_type=Path),
)
@click.option(
    "--html",
    "site",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write a static site.",
)
@options.markdown_file
@options.json_file
@options.junit_file
@options.suite
def report_command(
    paths: tuple[Path, ...],
    site: Path | None,
    markdown_file: Path | None,
    json_file: Path | None,
    junit_file: Path | None,
    suite: Path | None,
) -> Exit:
    """Merge JSON results and show them.

    A folder stands for every .json file in it.
    """
    files = _json_files(paths)
    outputs = Outputs(json_file, junit_file, markdown_file)
    outputs.claim(files, suite)
    if not files or not (results := merge(files)).results:
        raise UsageError(
            "there are no results to report", "Write some with `conform run --json FILE`."
        )
    if site:
        _write_site(suite, results, site)
    outputs.write(results)
    show_results(terminal := outputs.terminal, results)
    if site:
        terminal.line(f"The site is at {(site / 'index.html').resolve().as_uri()}")
    return results.exit()


def _write_site(root: Path | None, results: Results, folder: Path) -> None:
    try:
        from harness.report.site.pages import render, render_review
    except ModuleNotFoundError as error:
        hint = "Add the `site` extra to this installation: `pip install 'conform-harness[site]'`."
        raise UsageError(f"--html needs the package '{error.name}'", hint) from None
    if results.stands_alone:
        publish(render_review(results), folder)
        return
    suite = load_suite(root, need_metrics=results.seed is None)
    require_same_suite(suite, results)
    own_files(folder)  # refuse a stranger's folder now: an audit takes a while
    publish(render(suite, results, map(audit_with_pictures, suite.problems.values())), folder)


@click.command("gate")
@click.argument("paths", nargs=-1, metavar="[FILE]...", type=click.Path(path_type=Path))
@click.option("--matrix", required=True, metavar="JSON", help="What `conform matrix` printed.")
@click.option("--needs", required=True, metavar="JSON", help="The workflow's toJSON(needs).")
@options.output_file("--markdown", "Write the verdict and a Markdown summary.")
@options.suite
def gate_command(
    paths: tuple[Path, ...], matrix: str, needs: str, markdown_file: Path | None, suite: Path | None
) -> Exit:
    """Judge a whole matrix, as the required check.

    Fails unless every job succeeded and every planned port conforms.
    """
    outputs = Outputs(markdown=markdown_file)
    outputs.claim(files := _json_files(paths), suite)
    try:
        planned = [str(job["port"]) for job in json.loads(matrix)["include"]] if matrix else []
        jobs = {name: str(job["result"]) for name, job in json.loads(needs).items()}
    except (ValueError, LookupError, TypeError, AttributeError):
        hint = "Pass what `conform matrix` printed, and the workflow's toJSON(needs)."
        raise UsageError("--matrix or --needs is not the JSON it should be", hint) from None
    loaded = load_suite(suite)
    results = merge(files) if files else Results(suite=fingerprint(loaded), results=())
    if results.is_diff:
        hint = "It holds no port to the suite's values. Give the results of `conform run`."
        raise UsageError("these results are from `conform diff`", hint)
    require_same_suite(loaded, results)
    reasons = [] if matrix else ["no matrix was planned"]
    reasons += objections(loaded, planned, jobs, results)
    lines = [f"Red: {reason}." for reason in reasons]
    lines = lines or [
        f"Green: all jobs succeeded, and {count(len(planned), 'port')} needed checking."
    ]
    if markdown_file:
        table = markdown(results) if results.results else ""
        outputs.put("--markdown", ("".join(f"{line}\n\n" for line in lines) + table).encode())
    outputs.terminal.line("\n".join(lines))
    return Exit.DOES_NOT_CONFORM if reasons else Exit.CONFORMS


def _json_files(paths: tuple[Path, ...]) -> list[Path]:
    """At any depth, since GitHub unpacks a lone artifact without its folder."""
    found = (sorted(path.rglob("*.json")) if path.is_dir() else [path] for path in paths)
    return [file for files in found for file in files if file.exists()]
