"""A layout in a suite and as an option."""

import re

import pytest

from harness.suite.loader import load_suite
from harness.suite.usage import Usage
from tests.support import conform, edit, write

COPYBOOK = "01 R.\n05 ID PIC 9.\n05 SUMS.\n10 AMOUNT PIC S9V99.\n10 STAMP PIC X OCCURS 2.\n"
SUITE = """problems:
  post:
    reference: old
    compare:
      POSTED: RULE
    cases: {one: {args: [a]}}
ports:
  old: {toolchain: python, sources: [old.py], run: "python3 old.py {args}"}
  new: {toolchain: python, sources: [new.py], run: "python3 new.py {args}"}
"""
HOST = ("--runtime", "host")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    def program(content):
        return f"open('POSTED', 'w').write('{content}')"

    files = {"copy/R.cpy": COPYBOOK, "bad.cpy": "01 R.\n05 A PIC Q.\n"}
    write(tmp_path, files | {"old.py": program("1150aa2250aa"), "new.py": program("225{bb1150bb")})
    monkeypatch.chdir(tmp_path)
    return tmp_path


def with_rule(folder, rule):
    write(folder, {"conform.yaml": SUITE.replace("RULE", rule)})


def test_the_options_name_the_field(folder):
    done = conform("diff", "old.py", "new.py", *HOST, "--layout=POST*=copy/R.cpy", "--key=ID")
    assert done.status == 1
    assert "POSTED record 2 (ID 1), STAMP[1]" in done.out


def test_the_advised_rule_is_whole_and_makes_the_run_green(folder):
    fields = "{STAMP: ignore, ID: {tolerance: {absolute: 0.1}}}"
    rule = f"{{layout: copy/R.cpy, encoding: latin-1, key: ID, fields: {fields}}}"
    with_rule(folder, rule)
    done = conform("run", "new", *HOST)
    assert done.status == 1
    advised = re.search(r"`POSTED: (.*?)`", done.out)[1]
    assert all(word in advised for word in ("spelling", "latin-1", "absolute: 0.1"))
    edit(folder / "conform.yaml", rule, advised)
    assert conform("run", "new", *HOST).status == 0


def test_a_change_of_the_copybook_bears_on_every_port(folder):
    with_rule(folder, "{layout: copy/R.cpy}")
    usage = Usage(load_suite(folder))
    assert usage.includes(folder / "copy/R.cpy")
    assert usage.ports(folder / "copy/R.cpy") is None
    assert usage.ports(folder / "bad.cpy") == set()


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("{layout: copy/S.cpy}", "Did you mean 'R.cpy'?"),
        ("{layout: copy}", "there is no file copy"),
        ("{layout: ../R.cpy}", "is outside"),
        ("{layout: bad.cpy}", "bad.cpy:2: A has the PICTURE Q"),
        ("{layout: copy/R.cpy, encoding: ebcdic}", "cp037"),
        ("{layout: copy/R.cpy, encoding: utf-16}", "cannot be read in"),
        ("{layout: copy/R.cpy, encoding: hex}", "no encoding"),
        ("{layout: copy/R.cpy, key: id}", "Did you mean 'ID'?"),
        ("{layout: copy/R.cpy, fields: {SUMS: ignore}}", "AMOUNT, STAMP[1], STAMP[2]"),
        ("{layout: copy/R.cpy, format: text}", "a layout is for records"),
        ("{format: records}", "needs a 'layout'"),
        ("{encoding: cp037}", "needs a 'layout'"),
    ],
)
def test_a_wrong_rule_is_refused_at_its_line(folder, rule, words):
    with_rule(folder, rule)
    done = conform("run", *HOST)
    assert done.status == 2
    assert "conform.yaml:5: " in done.err
    assert words in done.err
    assert "hint: " in done.err


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--layout copy/R.cpy", "is not GLOB=COPYBOOK"),
        ("--layout POSTED=none.cpy", "there is no file"),
        ("--layout POSTED=bad.cpy", "bad.cpy:2: "),
        ("--layout POSTED=copy/R.cpy --encoding nope", "no encoding 'nope'"),
        ("--layout POSTED=copy/R.cpy --key AMONT", "Did you mean 'AMOUNT'?"),
        ("--encoding cp037", "needs --layout"),
    ],
)
def test_a_wrong_option_is_refused(folder, options, words):
    done = conform("diff", "old.py", "new.py", *HOST, *options.split())
    assert done.status == 2
    assert words in done.err
