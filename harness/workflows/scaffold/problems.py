"""Writes the problems of a conform.yaml for the test vectors that a repository holds."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from glob import escape
from pathlib import Path, PurePath
from textwrap import indent

from harness.suite.document import Document
from harness.suite.loader import SUITE_FILE
from harness.suite.problems import ProblemEntry, load_problem
from harness.support.errors import ConformError
from harness.support.ignored import LeftOut
from harness.support.text import clip, count, listing
from harness.workflows.scaffold.guesses import guess
from harness.workflows.scaffold.pairs import pairs_among
from harness.workflows.scaffold.samples import SUFFIXES, TABLES, Sample, sample_of

MAX_PROBLEMS = 12
_WORD = re.compile(r"[A-Za-z0-9]+")
_FOR_TESTS = re.compile(
    r"(?i)test|vector|fixture|golden|conformance|(?<![a-z])(spec|case|kat)s?(?![a-z])"
)


@dataclass(frozen=True)
class Draft:
    name: str
    comments: list[str]
    columns: dict[str, dict[str, str]]
    cases: dict[str, dict[str, object]]

    def as_yaml(self) -> str:
        lines = [_comment(text) for text in self.comments]
        lines += [f"{key}: {_flow(types)}" for key, types in self.columns.items()]
        lines += ["cases:", *(f"  {_flow(name)}: {_flow(c)}" for name, c in self.cases.items())]
        return "".join(f"{line}\n" for line in lines)


def problems_for(folder: Path, files: Sequence[PurePath]) -> str:
    """Returns what goes under `problems:`, or nothing if no vectors can be read."""
    pairs = pairs_among([path for path in files if _FOR_TESTS.search(str(path))])
    comment = "A guess: each file is an input, and the one beside it is what a program must print."
    drafts = [Draft(each.name, [comment], {}, _named(each.cases)) for each in pairs]
    paired = {path for each in pairs for path in each.files}
    drafts += _of_vectors(folder, [path for path in files if path not in paired], files)
    texts, names = [], list[str]()
    for draft in drafts[:MAX_PROBLEMS]:
        names.append(name := _free_name(draft.name, names))
        text = f"{_flow(name)}:\n{indent(draft.as_yaml(), '  ')}"
        if fault := _fault(folder.resolve(), name, draft):
            text = f"{_comment(f'Not in use until this is fixed: {fault}')}\n{indent(text, '# ')}"
        texts.append(text)
    if rest := [draft.name for draft in drafts[MAX_PROBLEMS:]]:
        texts.append(_comment(f"Left out, {count(len(rest), 'other')}: {listing(rest, 6)}") + "\n")
    return indent("".join(texts), "  ")


def _of_vectors(
    folder: Path, candidates: Sequence[PurePath], files: Sequence[PurePath]
) -> Iterator[Draft]:
    """Files with the same inputs and outputs are one problem."""
    groups: dict[object, dict[PurePath, Sample]] = {}
    for path in (path for path in candidates if path.suffix in SUFFIXES):
        is_table = path.suffix in TABLES
        if not (sample := sample_of(folder / path)) or not (own := guess(sample, is_table)):
            continue
        # Any list of objects has a last field, so a setting or a catalogue needs a second sign.
        signs = (own.names_its_answer, bool(_FOR_TESTS.search(str(path))), len(sample.rows) > 1)
        if sum(signs) >= 2:
            shape = frozenset(own.inputs), frozenset(own.outputs), sample.path, is_table
            groups.setdefault(shape, {})[path] = sample
    for samples in groups.values():
        (first, sample), *_ = samples.items()
        is_table = first.suffix in TABLES
        whole = replace(sample, rows=[row for each in samples.values() for row in each.rows])
        if not (found := guess(whole, is_table)):
            continue
        comments = ["A guess: check which fields are inputs, and which are outputs."]
        comments += [f"Not used: {listing(found.unused, 8)}."] if found.unused else []
        siblings = {p for p in files if (p.parent, p.suffix) == (first.parent, first.suffix)}
        cases: dict[str, dict[str, object]] = {}
        if len(samples) > 2 and siblings == samples.keys():
            pattern = PurePath(escape(str(first.parent)), f"*{first.suffix}").as_posix()
            cases["all"] = {"vectors": pattern, **found.keys}
        else:
            # A filter that finds nothing in a file is an error, so each file has its own.
            for path, each in samples.items():
                keys = (guess(each, is_table) or found).keys
                cases[str(path.with_suffix(""))] = {"vectors": path.as_posix(), **keys}
        columns = {"inputs": found.inputs, "outputs": found.outputs}
        yield Draft(_shared_name(list(samples)), comments, columns, _named(cases))


def _shared_name(paths: Sequence[PurePath]) -> str:
    """Returns the words that all the files' names share, or else those of their folder."""
    first, *others = (_WORD.findall(path.stem) for path in paths)
    shared = [word for word in first if all(word in each for each in others)]
    for words in (shared, _WORD.findall(paths[0].parent.name)):
        if telling := [word for word in words if not _FOR_TESTS.match(word)]:
            return "-".join(telling)
    return "vectors"


def _fault(root: Path, name: str, draft: Draft) -> str:
    """Reads the problem and its rows as a run would, and returns what stops that."""
    try:
        entry = ProblemEntry(
            name, Document.parse(root / SUITE_FILE, draft.as_yaml()), root, root, root
        )
        for case in load_problem(entry, True, LeftOut(root)).cases.values():
            list(case.parts)
    except ConformError as error:
        return re.sub(rf"^\S*{SUITE_FILE}:\d+: ", "", error.message)
    return ""


def _named(cases: Mapping[str, dict[str, object]]) -> dict[str, dict[str, object]]:
    """Names each case by the last part of its path."""
    named: dict[str, dict[str, object]] = {}
    for path, keys in cases.items():
        named[_free_name(PurePath(path).name, named)] = keys
    return named


def _free_name(wish: str, taken: Collection[str]) -> str:
    base = name = "-".join(_WORD.findall(wish.lower()))[:50] or "vectors"
    number = 1
    while name in taken:
        number += 1
        name = f"{base}-{number}"
    return name


def _comment(text: str) -> str:
    return "# " + clip("".join(c if c.isprintable() else " " for c in text), 300)


def _flow(value: object) -> str:
    """Returns a value as YAML on one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(k)}: {_flow(v)}" for k, v in value.items()) + "}"
    if isinstance(value, str) and re.fullmatch(r"(?!(null|true|false)$)[^\W\d][\w./*-]*", value):
        return value
    return json.dumps(value, ensure_ascii=isinstance(value, str) and not value.isprintable())
