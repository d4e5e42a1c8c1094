"""What a user keeps out of version control stays out of containers and the site."""

import os
import shutil
import signal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.plan.changes import affected_ports
from harness.suite.loader import load_suite
from harness.suite.loose_suite import loose_suite
from harness.suite.problems import read_input
from harness.workflows.scaffold.suites import own_files
from tests.repositories import ROOT_AWK, one_case, vectors
from tests.support import conform, git, run_on_host, start, wait_for, write

SECRET = "hunter2"


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(folder))
    for name in ("XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture(params=["works", "is missing", "distrusts the owner"])
def then_git(request, monkeypatch):
    """Call it once the repository is made."""
    settings = {
        "works": {},
        "is missing": {"PATH": "/nonexistent"},
        "distrusts the owner": {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"},
    }
    return lambda: [monkeypatch.setenv(*pair) for pair in settings[request.param].items()]


def project(root, files=None, **keys):
    vectors(root, **{"sources": ["a.awk", "src"], **keys})
    return write(root, {"src/lib.awk": "", "src/.env": SECRET, **(files or {})})


def commit(root):
    git(root, "init")
    git(root, "add", ".")
    git(root, "commit", "-m", "Start")
    return root


def copied(root):
    suite = load_suite(root)
    assert not suite.broken
    return {file.path for file in suite.ports["a"].programs["p"].files} - {"a.awk", "src/lib.awk"}


def published(root):
    run_on_host(root)
    done = conform("report", root / "results.json", "--suite", root, "--html", root / "site")
    assert done.status < 2, done.err
    files = (path for path in (root / "site").rglob("*") if path.is_file())
    return "".join(path.read_text() for path in files)


@pytest.mark.parametrize("rules", ["suite/src/.gitignore", "suite/.gitignore", ".gitignore"])
def test_an_unpacked_archive_obeys_its_rules(tmp_path, rules):
    root = project(write(tmp_path, {rules: ".env\n.gitignore\n"}) / "suite")
    assert copied(root) == set()
    assert SECRET not in published(root)


@pytest.mark.parametrize("rules", [".gitignore", ".git/info/exclude", "~/.config/git/ignore"])
def test_rules_negations_and_tracked_files_count(tmp_path, home, then_git, rules):
    root = project(tmp_path, dict.fromkeys(["src/a.log", "src/ok.log", "src/out/x"], ""))
    git(write(root, {"src/forced.log": "", "src/out/forced": ""}), "init")
    git(root, "add", "src/forced.log", "src/out/forced")
    write(root, {os.path.expanduser(rules): ".env\n*.log\n!ok.log\nout/\n!x\n"})  # noqa: PTH111
    then_git()
    assert copied(root) == {"src/ok.log", "src/forced.log", "src/out/forced"}


@pytest.mark.parametrize("place", [".gitconfig", "included"])
def test_the_excludes_file_is_found_through_gits_settings(tmp_path, home, then_git, place):
    files = {".gitconfig": f'[includeIf "gitdir:{tmp_path}/"]\npath = ~/included\n', "mine": ".env"}
    write(home, files | {place: "[core]\nexcludesFile = ~/mine\n"})
    git(project(tmp_path), "init")
    then_git()
    assert copied(tmp_path) == set()


def test_a_worktree_obeys_the_rules_of_its_repository(tmp_path, then_git):
    main = project(tmp_path / "main")
    git(main, "init")
    commit(write(main, {".git/info/exclude": ".env"}))
    git(main, "worktree", "add", tmp_path / "other")
    write(tmp_path, {"other/src/.env": SECRET})
    then_git()
    assert copied(tmp_path / "other") == set()


@pytest.mark.parametrize("is_submodule", [False, True])
def test_a_repository_inside_has_rules_of_its_own(tmp_path, then_git, is_submodule):
    git(project(tmp_path, {".gitignore": "*.awk", "src/.gitignore": ".*"}), "init")
    commit(tmp_path / "src")
    if is_submodule:
        git(tmp_path, "submodule", "add", "./src", "src")
        git(tmp_path, "submodule", "absorbgitdirs")
    write(tmp_path, {"src/new.awk": ""})
    then_git()
    assert copied(tmp_path) == {"src/new.awk"}


def test_a_suite_in_an_ignored_folder_obeys_the_other_rules(tmp_path):
    git(write(tmp_path, {".gitignore": "scratch/\n.env\n"}), "init")
    root = project(tmp_path / "scratch/suite", {".gitignore": "*.o", "src/a.o": "", "src/b.c": ""})
    assert copied(root) == {"src/b.c"}


@pytest.mark.parametrize(
    "damage", [{".git": "gitdir: /nonexistent"}, {".git/index": "?"}, {".git/config": "["}]
)
def test_a_repository_that_cannot_be_read_is_refused(tmp_path, damage):
    done = run_on_host(project(tmp_path, {".gitignore": ".env", **damage}))
    assert done.status == 2
    assert "cannot tell what git ignores" in done.out + done.err


@pytest.mark.parametrize("source", ["src", "src/*", "src/**/*", "src/*/*"])
def test_a_link_into_an_ignored_folder_stays_behind(tmp_path, source):
    files = {".gitignore": ".env\n/keys/", "keys/deep/key": SECRET, "src/sub/ok": ""}
    git(project(tmp_path, files, sources=[source]), "init")
    (tmp_path / "src/key").symlink_to("../keys/deep/key")
    (tmp_path / "src/deep").symlink_to("../keys/deep")
    assert copied(tmp_path) == {"src/sub/ok"}


def test_a_glob_never_enters_an_ignored_folder(tmp_path, monkeypatch):
    git(
        project(tmp_path, {".gitignore": "huge/", "huge/x/y.awk": ""}, sources=["**/*.awk"]), "init"
    )
    listed = []
    for name in ("scandir", "listdir"):
        real = getattr(os, name)
        monkeypatch.setattr(os, name, lambda p, real=real: listed.append(str(p)) or real(p))
    assert copied(tmp_path) == set()
    assert str(tmp_path / "src") in listed
    assert str(tmp_path / "huge") not in listed


def test_images_get_no_ignored_file(tmp_path):
    files = {".gitignore": ".env", "Dockerfile": "FROM scratch\nCOPY . /app\n"}
    needs = {"files": ["src"], "run": "true"}
    project(tmp_path, files, dockerfile="Dockerfile", dependencies=needs)
    layer = load_suite(tmp_path).ports["a"].toolchain
    for recipe in (layer, layer.parent):
        names = {file.path.rpartition("/")[2] for file in recipe.files}
        assert names & {"lib.awk", ".env"} == {"lib.awk"}


def test_a_folder_of_data_lacks_ignored_files(tmp_path):
    files = {".gitignore": ".env", "deck/.env": SECRET, "deck/in": ""}
    one_case(tmp_path, {"data": "deck", "status": 0}, "true", files)
    in_suite = load_suite(tmp_path).problems["p"].cases["c"].input
    for folder in (in_suite, read_input(tmp_path / "deck", None)):
        assert [file.path for file in folder.files] == ["in"]


def test_loose_files_bring_no_ignored_neighbour(tmp_path):
    write(tmp_path, dict.fromkeys(["a.py", "b.py", "lib.py", "keys.py"], ""))
    git(write(tmp_path, {".gitignore": "keys.py\na.py"}), "init")
    suite = loose_suite([str(tmp_path / "a.py"), str(tmp_path / "b.py")])
    files = suite.ports[str(tmp_path / "a.py")].programs["diff"].files
    assert {file.path for file in files} == {"a.py", "lib.py"}


@pytest.mark.parametrize("source", ["src/.env", "src"])
def test_an_ignored_source_that_is_named_is_run_but_not_published(tmp_path, source):
    project(
        tmp_path, {".gitignore": source}, sources=["a.awk", source], build="cat src/.env; false"
    )
    git(tmp_path, "init")
    assert "src/.env" in copied(tmp_path)
    site = published(tmp_path)
    assert SECRET in (tmp_path / "results.json").read_text()
    assert SECRET not in site
    assert "sprintf" in site


@pytest.mark.parametrize("ignored", ["in.txt", "out.txt", "made/f", "nothing"])
def test_a_case_with_an_ignored_file_is_not_published(tmp_path, ignored):
    files = dict.fromkeys(["in.txt", "out.txt", "made/f"], SECRET) | {".gitignore": ignored}
    case = {"data": "in.txt", "output": "out.txt", "files": "made"}
    git(one_case(tmp_path, case, "cat {data} >&2; echo wrong", files), "init")
    assert (SECRET in published(tmp_path)) == (ignored == "nothing")


def test_ignored_vectors_and_prose_are_not_published(tmp_path):
    vectors(tmp_path, table="x,root\n4,2\n7654321,1234567\n")
    git(write(tmp_path, {".gitignore": "t.csv\n*.md", "expected/p/README.md": SECRET}), "init")
    site = published(tmp_path)
    assert "git ignores a file of this case" in site
    assert not [text for text in ("7654321", "1234567", SECRET) if text in site]


def test_init_passes_over_ignored_code(tmp_path):
    write(tmp_path, {".gitignore": "old/\nkeys.py", "old/a.c": "", "keys.py": "", "a.py": ""})
    assert list(map(str, own_files(tmp_path))) == ["a.py"]


def test_a_change_to_the_rules_reaches_the_ports(tmp_path):
    commit(project(tmp_path, {".gitignore": ".env"}))
    write(tmp_path, {"src/.env": "changed"})
    assert affected_ports(load_suite(tmp_path), "HEAD")[0] == []
    write(tmp_path, {".gitignore": ".env\n*.h"})
    assert affected_ports(load_suite(tmp_path), "HEAD")[0] == ["a"]


def test_watch_sees_a_folder_that_is_moved_out_of_a_glob(tmp_path):
    root = vectors(tmp_path / "suite", sources=["**/*.awk"], run="awk -f lib/b.awk")
    write(root, {"lib/b.awk": ROOT_AWK})
    log = tmp_path / "log"
    with log.open("w") as out:
        process = start("run", "--suite", root, "--runtime", "host", "--watch", stdout=out)
    try:
        wait_for(lambda: "Watching" in log.read_text())
        shutil.move(root / "lib", tmp_path / "away")
        wait_for(lambda: "1 failed" in log.read_text())
    finally:
        process.send_signal(signal.SIGINT)
        process.wait()


def test_watch_passes_over_ignored_files_unless_they_are_named(toy):
    from harness.cli.watch import Changes

    log, data = toy / "implementations/good/toy/a.log", next((toy / "data/toy").iterdir())
    write(toy, {".gitignore": "*.log\n*.txt", log: ""})
    changes = Changes(toy, ())
    assert not changes.matter([log])
    assert changes.matter([data])
    assert changes.matter([toy / ".gitignore"])


NAMES = [f"src/{top}{name}" for top in ("", "a/", "a/b/", "b/") for name in ("x", "y.o")]
PATTERNS = [
    "x",
    "*.o",
    "a",
    "a/",
    "b/",
    "/a",
    "a/*",
    "a/**",
    "**/b",
    "a/**/x",
    "[",
    "\\",
    "[[:lower:]]",
    "x ",
    "[xy]*",
    "*/",
    "x/",
]
RULES = st.lists(st.tuples(st.sampled_from(["", "!"]), st.sampled_from(PATTERNS)).map("".join))


@settings(max_examples=40)
@given(outer=RULES, inner=RULES, forced=st.sampled_from(NAMES))
def test_the_answer_is_gits_own(tmp_path_factory, outer, inner, forced):
    rules = {"src/.gitignore": "\n".join(outer), "src/a/.gitignore": "\n".join(inner)}
    root = project(tmp_path_factory.mktemp("suite"), dict.fromkeys(NAMES, "") | rules)
    git(root, "init")
    git(root, "add", "--force", forced)
    kept = git(root, "ls-files", "--cached", "--others", "--exclude-standard").split()
    assert copied(root) & {*NAMES} == {*kept} & {*NAMES}
