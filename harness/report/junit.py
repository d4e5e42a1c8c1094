"""JUnit XML: a test suite for each port, and a test for each case."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from harness.model import Result, Results, Status
from harness.report import failures
from harness.support.text import printable


def junit_xml(results: Results) -> bytes:
    root = Element("testsuites", _totals(results.results), name="conform")
    for port, group in results.by_port().items():
        suite = SubElement(root, "testsuite", _totals(tuple(group)), name=printable(port))
        for result in group:
            names = {"classname": f"{port}.{result.problem}", "name": result.case}
            case = SubElement(suite, "testcase", {k: printable(v) for k, v in names.items()})
            case.set("time", f"{result.seconds:.4f}")
            if result.status is not Status.PASS:
                kind = "failure" if result.status.failed else "skipped"
                why = SubElement(case, kind, message=printable(result.message))
                if result.status.failed:
                    why.set("type", result.status)
                    why.text = failures.as_text(failures.Failure(result))
    if objections := results.objections():
        number = str(len(objections))
        root.attrib |= {"errors": number, "tests": str(len(results.results) + len(objections))}
        suite = SubElement(root, "testsuite", name="conform", tests=number, errors=number)
        for objection in map(printable, objections):
            case = SubElement(suite, "testcase", classname="conform", name=objection.split("\n")[0])
            SubElement(case, "error", message=objection)
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _totals(results: tuple[Result, ...]) -> dict[str, str]:
    failed = sum(result.status.failed for result in results)
    passed = sum(result.status is Status.PASS for result in results)
    return {
        "tests": str(len(results)),
        "failures": str(failed),
        "errors": "0",
        "skipped": str(len(results) - failed - passed),
        "time": f"{sum(result.seconds for result in results):.4f}",
    }
