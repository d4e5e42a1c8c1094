import os
from pathlib import Path

import pytest

from harness.report.site.folder import MARKER, publish
from harness.support.errors import SuiteError, UsageError
from tests.report.site.support import write_site

OLD = {"index.html": b"old", "gone/page.html": b"old", "kept/page.html": b"old"}
NEW = {"index.html": b"new", "kept/page.html": b"new", "fresh/page.html": b"new"}


def contents(folder: Path) -> dict[str, bytes | None]:
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }


def test_an_empty_folder_is_used(tmp_path):
    publish(NEW, tmp_path)
    assert (tmp_path / "index.html").read_bytes() == b"new"


@pytest.mark.parametrize("name", ["index.html", ".hidden", MARKER])
def test_a_strangers_folder_is_refused(suite, results, folder, name):
    folder.mkdir(parents=True)
    (folder / name).write_text("mine")
    with pytest.raises(UsageError, match="is not a site") as refusal:
        write_site(suite, results, folder)
    assert refusal.value.hint
    assert contents(folder) == {name: b"mine"}


def test_a_file_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UsageError, match="is not a folder"):
        publish(NEW, tmp_path / "file")


def test_old_pages_go_and_added_files_stay(folder):
    publish(OLD, folder)
    (folder / "CNAME").write_text("mine")
    (folder / "kept/mine.txt").write_text("mine")
    publish(NEW, folder)
    found = contents(folder)
    assert found.pop(MARKER)
    assert found == NEW | {"CNAME": b"mine", "kept/mine.txt": b"mine", "kept": None, "fresh": None}


@pytest.mark.parametrize("name", ["fresh/page.html", "fresh"])
def test_an_added_file_is_not_overwritten(folder, name):
    publish(OLD, folder)
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text("mine")
    before = contents(folder)
    with pytest.raises(UsageError, match="in the way"):
        publish(NEW, folder)
    assert contents(folder) == before


def test_an_edited_marker_reaches_nothing_outside(folder):
    publish(OLD, folder)
    outside = folder.parent / "precious"
    outside.write_text("mine")
    (folder / "link").symlink_to(folder.parent)
    with (folder / MARKER).open("a") as marker:
        marker.write(f"../precious\n{outside}\nlink/precious\n")
    publish(NEW, folder)
    assert outside.read_text() == "mine"


def test_a_link_to_the_folder_is_followed(folder, tmp_path):
    publish(OLD, folder)
    (tmp_path / "link").symlink_to(folder)
    publish(NEW, tmp_path / "link")
    assert (folder / "index.html").read_bytes() == b"new"


@pytest.mark.parametrize("step", range(8))
def test_an_interruption_at_any_step_leaves_the_old_site(folder, monkeypatch, step):
    publish(OLD, folder)
    before, steps, replace = contents(folder), iter(range(99)), os.replace

    def falter(source, target):
        if next(steps) == step:
            raise KeyboardInterrupt
        replace(source, target)

    monkeypatch.setattr(os, "replace", falter)
    with pytest.raises(KeyboardInterrupt):
        publish(NEW, folder)
    assert contents(folder) == before


def test_a_broken_reference_leaves_the_old_site(suite, results, folder):
    publish(OLD, folder)
    before = contents(folder)
    with suite.problems["mean"].reference.open("a") as reference:
        reference.write("def pictures(data): raise KeyError")
    with pytest.raises(SuiteError):
        write_site(suite, results, folder)
    assert contents(folder) == before
