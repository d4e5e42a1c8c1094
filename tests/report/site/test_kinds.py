"""Every kind of case and value, from a real run of a suite in one conform.yaml."""

import io
import subprocess
import sys
import tarfile
from dataclasses import replace
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from harness.model import Results, RowResult, VectorResults
from harness.report.site.data import PREVIEW_BYTES, preview
from harness.report.site.limits import MAX_DOWNLOAD_BYTES
from harness.report.site.vectors import error_plot, row_table
from harness.suite.loader import load_suite
from tests.report.site.support import dead_links, render, words

SUITE = """
problems:
  half:
    inputs: {x: {type: number, min: 0, max: 9}}
    outputs: {y: {type: number, tolerance: {relative: 1e-6}}, tag: text}
    reference: py
    cases:
      table: {vectors: half.csv}
      bare: {vectors: bare.txt, columns: [x, _]}
  kinds:
    outputs: {label: text, even: boolean, angle: {type: number, modulo: 360}}
    reference: py
    cases:
      values:
        args: [a b, --c]
        metrics: {label: <b>, even: true, angle: 360.0, w: [1.0, 2.5], odd: .nan, big: .inf}
      folder: {data: tree, metrics: {even: true}}
      refused: {args: [refuse], fails: true}
      whole: {args: [], output: whole.txt}
      open: {args: [z]}
      large: {data: large.txt, metrics: {even: true}}
  unused: {inputs: {x: integer}, outputs: {y: integer}, reference: py}
ports:
  py:
    toolchain: python
    sources: [main.py, lib]
    run: python3 main.py {problem} {args}
    variants: {off: {env: {SKEW: "1"}}, twin: {env: {SKEW: "1"}}}
  tool: {name: Python, toolchain: python, problems: [unused], run: cat}
"""
PROGRAM = """
import os, sys
skew = "SKEW" in os.environ
if "refuse" in sys.argv:
    sys.exit(2)
if sys.argv[1] == "kinds":
    print("label", "<i>" if skew else "<b>")
    print("even true\\nangle 0.001\\nodd nan\\nbig inf\\nw 1.0", 2.75 if skew else 2.5)
else:
    for x in map(float, sys.stdin):
        print(x / 2 + (x / 1000 if skew and x > 2 else 0), "t")
"""
FILES = {
    "conform.yaml": SUITE,
    "main.py": PROGRAM,
    "half.csv": "# a comment\nx,y,tag\n1,0.5,t\n2,1.0,t\n4,2.0,t\n",
    "bare.txt": "1 a\n2 b\n",
    "tree/sub/leaf": "1\n",
    "large.txt": "1\n" * MAX_DOWNLOAD_BYTES,
    "whole.txt": "label <b>\neven true\nangle 0.001\nodd nan\nbig inf\nw 1.0 2.5\n",
    **{f"lib/m{number}.py": "pass\n" for number in range(70)},
}


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    root = tmp_path_factory.mktemp("kinds")
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    output = root / "results.json"
    run = ["run", "--suite", root, "--runtime", "host", "--json", output]
    subprocess.run([sys.executable, "-m", "harness", *run], cwd=Path(__file__).parents[2])
    return load_suite(root), TypeAdapter(Results).validate_json(output.read_bytes())


@pytest.fixture(scope="module")
def site(checked):
    return render(*checked)


def test_every_link_leads_somewhere(site):
    assert not dead_links(site)


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("index", "Left out: unused"),
        ("index", "Not in these results: tool."),
        ("index", "py@off, py@twin half/table 1 of 3 rows failed"),
        ("index", "1 py@off , py@twin 4 2 py 4"),
        ("ports/py", "label <b> <b> none exact"),
        ("ports/py", "even true true none exact"),
        ("ports/py", "angle 360.0 0.001 ± 0.036, modulo 360 3%"),
        ("ports/py", "odd NaN NaN none exact"),
        ("ports/py", "big Infinity Infinity none exact"),
        ("ports/py", "must refuse this input, and did"),
        ("ports/py", "All that the program did is as expected"),
        ("ports/py", "table ✓ conforms every digit"),
        ("ports/py", "Its worst number agrees to 5.5 digits"),
        ("ports/py@off", "label <b> <i> none differs"),
        ("ports/py@off", "value 2 is 2.75, expected 2.5"),
        ("ports/py@off", "rows 3 passed 2 failed 1"),
        ("ports/py@off", "5 worst 4 2.0 2.004 t t"),
        ("ports/py@off", "half/table:5: WHY"),
        ("problems/half", "x number 0 to 9"),
        ("problems/half", "y number 1e-6 relative tag text none"),
        ("problems/half", "Vectors 3 rows x y tag 1 0.5 t"),
        ("problems/half", "Vectors 2 rows x _ 1 a"),
        ("problems/kinds", "Arguments 'a b' --c"),
        ("problems/kinds", "w 1.0 2.5 1e-4 relative"),
        ("problems/kinds", "sub/leaf 2 B"),
        ("problems/kinds", "Expected output 6 lines label <b>"),
        ("problems/kinds", "None are stored: the port py gives them"),
        ("problems/kinds", "large.txt is 4 MB; downloads stop at 2 MB"),
        ("problems/unused", "stores no case"),
        ("programs/unused", "has no source files"),
        ("programs/half", "And 11 other files"),
    ],
)
def test_a_page_says(site, page, text):
    assert text in words(site[f"{page}.html"])


def test_every_stored_case_is_recognised(site):
    assert "not in the suite" not in words(site["ports/py@off.html"])


def test_only_the_wrong_output_of_a_row_is_marked(site):
    assert b"<strong>2.004</strong>" in site["ports/py@off.html"]
    assert b"<strong>t</strong>" not in site["ports/py@off.html"]


def test_variants_share_a_tab(site):
    assert site["programs/half.html"].count(b'data-tab="py"') == 3


def test_downloads_are_of_data_that_is_there_and_small(site):
    assert [name for name in site if name.startswith("data/kinds")] == ["data/kinds/folder.tar"]
    with tarfile.open(fileobj=io.BytesIO(site["data/kinds/folder.tar"])) as archive:
        assert "sub/leaf" in archive.getnames()


def test_a_preview_reads_only_the_start_of_vectors(checked, tmp_path):
    problem = checked[0].problems["half"]
    path = tmp_path / "long.csv"
    path.write_bytes(b"x,y\n" + b"1,2\n" * PREVIEW_BYTES + b"\0")
    case = problem.cases["table"]
    given = replace(case.input, path=path, size=path.stat().st_size, read=pytest.fail)
    assert (
        preview(problem, replace(case, input=given, batches=pytest.fail)).extent == "first 8 rows"
    )


def test_the_plot_marks_the_tolerance_and_the_rows_short_of_it(checked):
    vectors = VectorResults(1001, 1, by_digits={5: 1, 6: 1000})
    plot = error_plot(vectors, checked[0].problems["half"])
    assert plot.marks == [6]
    assert [bar.digits for bar in plot.bars if bar.failing] == [5]


def test_the_simplest_and_the_worst_rows_come_first():
    first, worst, simplest = (RowResult(line, {}, {}, {}) for line in (1, 2, 3))
    table = row_table(VectorResults(9, 2, (first, worst), worst=worst, simplest=simplest), 1)
    assert table.rows == [("simplest", simplest), ("worst", worst), ("", first)]
