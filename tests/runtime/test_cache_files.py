import os

import pytest

from harness.support import cache as cache_module
from harness.support.cache import Cache
from harness.support.files import replacing


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[:-1], lambda b: b + b" ", lambda b: b.replace(b"42", b"43")],
)
def test_a_damaged_entry_is_a_miss(cache, damage):
    Cache().put_json("key", [42])
    assert Cache().get_json("key") == [42]
    path = cache / "entries/key"
    path.write_bytes(damage(path.read_bytes()))
    assert Cache().get_json("key") is None


def test_an_entry_under_another_name_is_a_miss(cache):
    Cache().put_json("key", [42])
    (cache / "entries/key").rename(cache / "entries/other")
    assert Cache().get_json("other") is None


def test_the_cache_drops_what_was_used_longest_ago(cache, monkeypatch):
    monkeypatch.setattr(cache_module, "MAX_BYTES", 250_000)
    kept = Cache()
    for age, key in enumerate("abc"):
        kept.put(key, [bytes(100_000)])
        os.utime(cache / "entries" / key, (age, age))
    kept.get("a")
    kept.trim()
    assert sorted(path.name for path in (cache / "entries").iterdir()) == ["a", "c"]


def test_a_cache_that_cannot_be_written_is_only_a_miss(cache):
    cache.write_text("a file in the way")
    Cache().put_json("key", 1)
    assert Cache().get_json("key") is None


def test_a_file_is_written_whole_or_not_at_all(tmp_path):
    (path := tmp_path / "results.json").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [
        ("results.json", "old")
    ]
