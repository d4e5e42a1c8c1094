"""Where each thing is, from the top of the site. Names reach a path or a link only through here."""

from pathlib import PurePath

from harness.model import Case, Problem, Result
from harness.report.site.names import slug

# Under another suffix, such as .html or .svg, a browser might run a data file.
_INERT = {".csv", ".json", ".tar", ".tsv", ".txt"}


def port(name: str) -> str:
    return f"ports/{slug(name)}.html"


def panel(result: Result) -> str:
    """The id of a result on its port's page."""
    return f"{slug(result.problem)}/{slug(result.case)}"


def result(result: Result) -> str:
    return f"{port(result.port)}#{panel(result)}"


def problem(name: str) -> str:
    return f"problems/{slug(name)}.html"


def case(problem_name: str, name: str) -> str:
    return f"{problem(problem_name)}#{slug(name)}"


def programs(problem_name: str) -> str:
    return f"programs/{slug(problem_name)}.html"


def program(problem_name: str, port_name: str) -> str:
    return f"{programs(problem_name)}#{slug(port_name)}"


def badge(port_name: str) -> str:
    return f"badges/{slug(port_name)}.svg"


def download(problem: Problem, case: Case) -> str:
    suffix = PurePath(case.input.name).suffix.lower() if case.input.files is None else ".tar"
    return f"data/{slug(problem.name)}/{slug(case.name)}{suffix if suffix in _INERT else '.bin'}"
