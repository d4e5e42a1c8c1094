import json

import pytest

from tests.support import DOUBLE, add_port, conform, edit, run_on_host


def save(toy, name, *arguments):
    run_on_host(toy, *arguments)
    return (toy / "results.json").rename(toy / name)


def test_shards_merge_into_the_whole(toy):
    add_port(toy, "other", DOUBLE)
    parts = [save(toy, f"{n}.json", "--shard", f"{n}/4") for n in (4, 2, 1, 3)]
    assert conform("report", *parts, "--json", toy / "merged.json").status == 0
    merged = json.loads((toy / "merged.json").read_text())["results"]
    whole = run_on_host(toy).results
    assert [r | {"seconds": 0} for r in merged] == [r | {"seconds": 0} for r in whole]


def test_a_file_with_only_the_contracts_keys_opens(tmp_path):
    metric = {"name": "m", "expected": "1.0", "actual": "2.0", "ok": False}
    result = {"port": "c", "problem": "p", "case": "a", "status": "mismatch", "metrics": [metric]}
    (tmp_path / "r.json").write_text(json.dumps({"format": 1, "results": [result]}))
    done = conform("report", tmp_path / "r.json")
    assert done.status == 1
    assert "c p/a: mismatch" in done.out


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda text: text[:200], "cut short"),
        (lambda text: "", "cut short"),
        (lambda text: "<xml/>", "not JSON"),
        (lambda text: "[]", "not a results file"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "unknown format 2"),
        (lambda text: text.replace('"pass"', '"fine"'), "damaged at results.0.status"),
        (lambda text: text.replace('"pass"', '"crash"'), "an earlier file says pass"),
    ],
)
def test_merging_refuses_a_bad_file_with_the_reason(toy, damage, reason):
    good = save(toy, "good.json")
    (toy / "bad.json").write_text(damage(good.read_text()))
    done = conform("report", good, toy / "bad.json")
    assert done.status == 2
    assert reason in done.err
    assert "bad.json" in done.err


def test_results_of_different_suites_are_refused(toy):
    before = save(toy, "before.json")
    edit(toy / "expected/toy/expected.yaml", "200", "201")
    assert "different suites" in conform("report", before, save(toy, "after.json")).err
    assert (
        "different suite" in conform("report", before, "--suite", toy, "--html", toy / "site").err
    )
