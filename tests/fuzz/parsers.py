"""Fuzzes one parser with atheris. Any exception but a ConformError is a finding.

    pip install . atheris
    python -m tests.fuzz.parsers {copybook,numbers,output,records,table,yaml} -max_total_time=180

Other arguments go to libFuzzer. A finding is saved as crash-*; name that file to run it again.
"""

import sys
import tempfile
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["harness"]):
    from harness.formats import records
    from harness.formats.records.slots import record_of
    from harness.model import Rule, UnreadableError
    from harness.model.cases_spec import ProblemSpec
    from harness.model.numbers import likely_cause, read_number, within
    from harness.model.rules import Layout
    from harness.model.spec import PortSpec, TableSpec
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
COPYBOOKS = [
    "01 R. 05 A PIC S9V9. 05 B PIC S9 LEADING SEPARATE. 05 C PIC XX.",
    "01 R. 05 A PIC S9(3) COMP-3. 05 B PIC S9 COMP-5. 05 C COMP-1. 05 D COMP-2. 05 PIC X.",
    "01 R. 05 N PIC 9. 05 T PIC XX OCCURS 0 TO 3 DEPENDING ON N.",
]


def fuzz_copybook(content):
    for encoding in (None, "cp037"):
        with suppress(ConformError):
            layout = Layout(Path(), content.decode(errors="replace"), encoding)
            record = record_of(layout)
            ends = [0, *(slot.end for slot in record.slots)]
            assert ends == [*(slot.start for slot in record.slots), record.size]
            assert len({slot.name for slot in record.slots}) == len(record.slots)
            records.read(b"1" * record.size, Rule(layout=layout))


def fuzz_records(content):
    """The first two bytes choose a change, which must show in what is read."""
    if len(content) < 3:
        return
    original, changed = content[2:], bytearray(content[2:])
    changed[content[0] % len(changed)] ^= content[1] or 1
    for copybook in COPYBOOKS:
        for encoding in (None, "cp037"):
            rule = Rule(layout=Layout(Path(), copybook, encoding))
            with suppress(UnreadableError):
                one, other = (
                    [(column.shape, list(column.values)) for column in records.read(each, rule)]
                    for each in (original, bytes(changed))
                )
                assert one != other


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
    fuzz_copybook: [
        *COPYBOOKS,
        "000100* c\n000200 01 R.\n000300  05 A PIC X(9) VALUE 'a\n000400-  'b'.\n       88 B.",
        "01 R. 05 G OCCURS 2 COMP. 10 A PIC SVPP9. 05 B REDEFINES G PIC -Z9.9CR. *> c\n"
        "05 A PIC 9(9) COMP-X SYNC. 01 S. 05 N PIC N(2). 05 U BINARY-LONG UNSIGNED. 05 P POINTER.",
    ],
    fuzz_records: ["ab1r+1ab12-2  ", "ab1r+1a \r\n12\n", "ab\0\3\0\0001ab", "ab" + "1" * 16],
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
