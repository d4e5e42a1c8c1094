"""What a Dockerfile is given of its context, and what it asks of an engine."""

from pathlib import Path

import pytest
from docker.utils import exclude_paths
from hypothesis import given
from hypothesis import strategies as st

from harness.model import Recipe
from harness.runtime.docker import dockerfile
from harness.suite.recipes import read_recipe
from harness.support.errors import SuiteError
from harness.support.files import File
from tests.support import write

FILES = ["a.key", "a.c", "src/b.key", "src/b.c", "src/deep/c.c", "src/deep/c.key", "out/a.c"]
PATTERNS = ["*", "*.key", "**/*.key", "src", "src/", "/out", "./a.c", "*/*.c", "src/**", "?.c"]
PATTERNS += ["src/deep", "src/deep/c.c", "[ab].c", "src/*/c.key"]


def copied(root, files, path="Dockerfile"):
    write(root, files)
    recipe, _ = read_recipe(root / path, root, root, frozenset())
    return {file.path for file in recipe.files[1:]}


def recipe(text):
    return Recipe(Path("Dockerfile"), (File("Dockerfile", text.encode()),))


@pytest.fixture(scope="module")
def context(tmp_path_factory):
    files = dict.fromkeys(FILES, "") | {"Dockerfile": "COPY . /\n"}
    return write(tmp_path_factory.mktemp("context"), files)


@given(
    ignored=st.lists(st.sampled_from(PATTERNS), max_size=3),
    kept=st.lists(st.sampled_from([*FILES, "src", "src/deep", "*.key"]), max_size=2),
)
def test_dockerignore_keeps_what_the_sdk_would(context, ignored, kept):
    rules = [*ignored, *(f"!{name}" for name in kept)]
    ours = copied(context, {".dockerignore": "\r\n".join(["# a comment", *rules])})
    assert ours & set(FILES) == exclude_paths(str(context), rules) & set(FILES)


@pytest.mark.parametrize(
    ("rule", "gone", "kept"),
    [
        ("src/**.js", ["src/.js", "src/deep/.js"], ["src/a.js", "src/deep/a.js"]),
        ("**.js", ["a.js", "src/deep/a.js"], ["a.json"]),
        ("**.?s", [".js", "src/.ts"], ["a.js"]),
        ("a**z", ["az", "ab/z", "a/b/z"], ["abz"]),
        ("a**/z", ["az", "ab/c/z"], ["abz", "b/z"]),
        ("a**", ["a", "ab/c"], ["b/a"]),
        ("**/cache", ["cache/a", "src/deep/cache/a"], ["src/a"]),
        ("*.KEY", ["a.KEY"], ["b.key"]),
        ("[^a].c", ["b.c"], ["a.c"]),
        ("[!a].c", ["a.c", "!.c"], ["b.c"]),
        ("\\*.c", ["*.c"], ["a.c"]),
    ],
)
def test_dockerignore_keeps_what_docker_build_does(tmp_path, rule, gone, kept):
    files = dict.fromkeys([*gone, *kept], "") | {"Dockerfile": "COPY . /\n", ".dockerignore": rule}
    assert copied(tmp_path, files) & {*gone, *kept} == set(kept)


def test_a_rule_that_would_take_for_ever_is_refused(tmp_path):
    with pytest.raises(SuiteError, match="more than 8"):
        copied(tmp_path, {"Dockerfile": "COPY . /\n", ".dockerignore": "a**" * 40})


@pytest.mark.parametrize(
    ("step", "names"),
    [
        ('COPY "a.c" /x', {"a.c"}),
        ("ADD --chown=1 'a.c' b\\.c /x/", {"a.c", "b.c"}),
        ('COPY "a b" /x', {"a b"}),
        ('COPY ["a b", "a.c", "/x/"]', {"a b", "a.c"}),
        ("COPY [^a].c /x/", {"b.c"}),
        ("COPY ../a.c /x", {"a.c"}),
        ('RUN --mount=type=bind,source="a.c",target=/x echo it\\\'s', {"a.c"}),
        ('RUN --network=none --mount="type=cache,target=/x" true', set()),
        ('COPY "a.c /x', set()),
    ],
)
def test_sources_are_read_as_docker_reads_them(tmp_path, step, names):
    files = dict.fromkeys(["a.c", "b.c", "a b"], "")
    assert copied(tmp_path, files | {"Dockerfile": step}) == names


def test_an_exception_is_found_inside_an_ignored_folder(context):
    assert copied(context, {".dockerignore": "*\n!**/c.c"}) == {"src/deep/c.c"}


def test_an_ignored_folder_is_never_read(tmp_path):
    write(tmp_path, {"modules/a": ""})
    (tmp_path / "modules/outside").symlink_to("/")
    files = {"Dockerfile": "COPY . /\n", ".dockerignore": "*\n!src", "src/a": ""}
    assert copied(tmp_path, files) == {"src/a"}


def test_a_dockerfiles_own_ignore_file_comes_first(tmp_path):
    files = {"x.Dockerfile": "COPY a b /\n", "a": "", "b": ""}
    rules = {".dockerignore": "a", "x.Dockerfile.dockerignore": "b"}
    assert copied(tmp_path, files | rules, "x.Dockerfile") == {"a"}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("RUN echo $((1<<n)) $(( 1 << n ))", []),
        ("RUN echo 'a <<b' \"c <<d\"; cat <<<word", []),
        ("COPY --from=a --chown=1 b c", []),
        ("RUN cat <<-'END' >x\nEND", ["a heredoc"]),
        ("RUN \\\n --mount=type=cache,target=/c true", ["--mount"]),
        ("FROM --platform=$BUILDPLATFORM a", ["$BUILDPLATFORM"]),
    ],
)
def test_features(text, names):
    assert [feature.name for feature in dockerfile.features(recipe(text))] == names


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("FROM a\nRUN python3 <<END\nfrom os import path\nEND\nFROM b", ["a", "b"]),
        ("FROM a AS on-arm64\nFROM on-$TARGETARCH", ["a"]),
        ("FROM a AS s\nRUN --mount=from=b,target=/b --mount=type=bind,from=s true", ["a", "b"]),
        ("ARG BASE\nFROM $BASE", []),
        ("ARG BASE=a:1\nFROM $BASE", ["a:1"]),
        ('ARG BASE=\'a:1\' NOTE="b BASE=c"\nFROM "${BASE}"', ["a:1"]),
        ("ARG V=1\nARG V=2\nARG BASE=a:$V\nFROM $BASE\nARG V=3\nFROM b:$V", ["a:2", "b:2"]),
        ("ARG V=1\nFROM a${V:+:${V}}\nFROM ${NONE:-b}${NONE:+:1}", ["a:1", "b"]),
    ],
)
def test_parents(text, names):
    assert dockerfile.parents(recipe(text), "arm64") == names
