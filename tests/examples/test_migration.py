"""examples/loan and examples/heat, played through as docs/tutorial-migration.md tells it."""

import json
import shutil

import pytest
import yaml

from tests.support import ROOT, edit

DIFF = ("diff", "LOAN.cob", "Loan.java", "--data", "loans.csv", "--layout", "POSTED=POSTING.cpy")
FUZZ = ("fuzz", "java", "--seed", "1", "--count", "5")


@pytest.fixture
def loan(tmp_path, monkeypatch, base):
    folder = shutil.copytree(ROOT / "examples/loan", tmp_path / "loan")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def conform(installed):
    return installed


def fix(loan):
    edit(loan / "Loan.java", "HALF_EVEN", "HALF_UP")


def retire_cobol(loan):
    suite = yaml.load((loan / "conform.yaml").read_text(), yaml.BaseLoader)
    del suite["ports"]["cobol"]
    del suite["problems"]["loan"]["reference"]
    (loan / "conform.yaml").write_text(yaml.safe_dump(suite, sort_keys=False))
    (loan / "LOAN.cob").unlink()


def test_diff_finds_the_first_month_and_the_cause_with_no_suite(conform, loan):
    (loan / "conform.yaml").unlink()
    done = conform(*DIFF, "--json", "diff.json")
    assert done.status == 1, done.out + done.err
    found = json.loads((loan / "diff.json").read_text())
    # A month's interest on 2764.00 at 4.5% a year is 10.365, the schedule's first tie.
    assert found["differences"][0]["where"] == "line 12"
    assert "POSTED record 12, POST-INTEREST" in [each["where"] for each in found["differences"]]
    assert found["diagnosis"] == {"Loan.java": ["rounding-rule"]}
    assert "rounding-rule" in done.out

    fix(loan)
    assert conform(*DIFF).status == 0


def test_the_cause_is_found_beside_a_file_that_has_no_layout(conform, loan):
    done = conform(*DIFF[:-2])
    assert done.status == 1
    assert "POSTED: offset 281" in done.out
    assert "rounding-rule" in done.out


def test_fuzz_finds_the_fault_and_agrees_once_it_is_fixed(conform, loan):
    faulty = conform(*FUZZ)
    assert faulty.status == 1
    assert "mismatch" in faulty.out

    fix(loan)
    fixed = conform(*FUZZ)
    assert fixed.status == 0, fixed.out + fixed.err


def test_the_recorded_answers_outlive_the_cobol(conform, loan):
    assert conform("expect").status == 0
    retire_cobol(loan)
    faulty = conform("run", "java")
    assert faulty.status == 1
    assert "line 12" in faulty.out

    fix(loan)
    fixed = conform("run", "java")
    assert fixed.status == 0, fixed.out + fixed.err


def test_the_folders_of_a_model_and_its_port_need_no_glue(conform, tmp_path, monkeypatch):
    heat = shutil.copytree(ROOT / "examples/heat", tmp_path / "heat")
    monkeypatch.chdir(heat)
    call = ("fortran", "python", "--data", "deck")
    faulty = conform("diff", *call, "--markdown", "review.md")
    assert faulty.status == 1, faulty.out + faulty.err
    for text in (faulty.out, (heat / "review.md").read_text()):
        assert "summary.csv row 1, mean" in text
        assert "119, 50" in text
    assert conform("init", *call).status == 0
    assert conform("run").status == 1

    edit(heat / "python/conduction.py", "/ rod.points\n", "/ (rod.points - 1)\n")
    fixed = conform("diff", *call)
    assert (fixed.status, "to every digit" in fixed.out) == (0, True), fixed.out + fixed.err
    assert conform("run").status == 0
