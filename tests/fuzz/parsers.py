"""Fuzzes one parser with atheris. Any exception but a ConformError is a finding.

    pip install . atheris
    python -m tests.fuzz.parsers {numbers,output,table,yaml} -max_total_time=180

Other arguments go to libFuzzer. A finding is saved as crash-*; name that file to run it again.
"""

import sys
import tempfile
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["harness"]):
    from harness.model.numbers import likely_cause, read_number, within
    from harness.model.spec import PortSpec, ProblemSpec, TableSpec
    from harness.suite.document import Document
    from harness.suite.tables import reader  # noqa: F401 (plain_table would import it too late)
    from harness.suite.tables.plain import plain_table
    from harness.support.errors import ConformError
    from tests.support import read_named

ROOT = Path(__file__).parents[2]
TABLES = [
    TableSpec(columns={"a": {"type": "number"}}),
    TableSpec(columns={"a": {"type": "text"}}),
    TableSpec(columns={"a": {"type": "integer", "min": "-9"}, "b": {"words": ["0", "x"]}}),
    TableSpec(columns={"a": {"type": "number", "decimals": 2}, "b": {}}, max_rows=4),
]


def fuzz_numbers(content):
    text = content.decode(errors="replace")
    if (number := read_number(text)) is None:
        likely_cause(text)
    else:
        within(number, "1.5", Decimal("1e-4"))


def fuzz_output(content):
    reading = read_named(content.decode(errors="replace"), ["a", "b(", "log_loss"])
    assert len(reading.values) + len(reading.faults) == 3


def fuzz_table(content):
    for table in TABLES:
        with suppress(ConformError):
            plain_table(content, table)


def fuzz_yaml(content):
    for model in (PortSpec, ProblemSpec):
        with suppress(ConformError):
            Document.parse(Path("a.yaml"), content.decode(errors="replace")).validate(model)


# Coverage cannot see into a regular expression or libyaml, so the seeds show the way in.
SEEDS = {
    fuzz_numbers: ["-1.5e-07", "2.500000-120", "¯1.0D+03", "nan(ind)", "-∞", "np.float64(1.5)"],
    fuzz_output: ["a 1.5\nb( 2\r\nlog_loss nan\n", '[1] "a 1.5"\n{"b(": 2}\nlogloss: 3\n'],
    fuzz_table: [
        'Title\n\na,b,c\n1.5e3,x,"p,\nq"\n"1,000",0\n',
        "# a b\n1 0\n# end\n",
        '"a";"b"\n"1";1,5;"x"\n',
        "   a  b  c d\n0  1  x    2\n",
        'a\n1\n""\n',
        "i,a,b\n#1,nan,\n,,\n# 2,3,x\nTotal,1,x\n",
    ],
    fuzz_yaml: [
        (ROOT / "harness/workflows/scaffold/suite/expected/spread/expected.yaml").read_text(),
        'run: &r "a\\x41\\u0041"\nbuild: *r\ntimeout: 1e1s\nmemory: 1.5g\ncases: [a/b]\n'
        "known_failures: {a/b: !t%41 c}\nversion: |\n  v\nmin_version: 1.2\n",
        "tolerance: &t {relative: 1%}\ntable: {max_rows: 3, columns: {a: {words: [x]}}}\n"
        "cases: {a: {data: a, published: true, metrics: {x: {value: 1.0, tolerance: {<<: *t}}}}}",
    ],
}

if __name__ == "__main__":
    target = {target.__name__: target for target in SEEDS}[f"fuzz_{sys.argv.pop(1)}"]
    with tempfile.TemporaryDirectory() as corpus:
        for index, seed in enumerate(SEEDS[target]):
            Path(corpus, str(index)).write_text(seed, encoding="utf-8")
        replay = any(not argument.startswith("-") for argument in sys.argv[1:])
        atheris.Setup([*sys.argv, "-timeout=10", *([] if replay else [corpus])], target)
        atheris.Fuzz()
