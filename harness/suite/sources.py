"""Finds a project's main and the sources that it needs, by the patterns of toolchain.yaml."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import PurePosixPath

from harness.model.spec import StockSpec
from harness.support.files import File, matches_glob

_MAIN_NAMES = ("main", "__main__", "index")
_NOT_BUILT = (".*/", "test/", "tests/", "testdata/", "doc/", "docs/", "node_modules/")
_SELDOM_MAIN = ("example/", "examples/", "scripts/", "tools/", "vendor/")
_MAX_SCANNED = 2**22  # a longer source is generated data


class Sources:
    """The files of one project, as one language sees them."""

    def __init__(self, stock: StockSpec, files: Sequence[File]) -> None:
        self._stock, self._captured = stock, cache(self._capture)
        suffixes = {*map(str.lower, stock.suffixes), *stock.linked}
        self._texts = {
            file.path: self._without_comments(file)
            for file in files
            if _suffix(file.path) in suffixes or _suffix(file.path) in stock.included
        }
        self._by_name = _index((path, _spellings(path)) for path in self._texts)
        aside = (*_NOT_BUILT, *stock.aside)
        own = [path for path in self._texts if not _matches(path, aside)]
        included = {other for path in own for other in self._included_by(path)}
        self._units = [path for path in own if _suffix(path) in suffixes and path not in included]
        self._users = _index((path, self._captured(stock.uses, path)) for path in own)
        self._programs = set(self._showing(stock.main[0])) if stock.main else set()
        self._parts = [path for path in self._units if path not in self._programs]
        self._definers = _index((p, self._captured(stock.defines, p)) for p in self._parts)
        self._extenders = _index((p, self._captured(stock.extends, p)) for p in self._parts)

    def mains(self) -> list[str]:
        """Returns the files that may be the main program, by the surest sign that any shows."""
        own = [path for path in self._units if _suffix(path) not in self._stock.linked]
        named = [path for path in own if PurePosixPath(path).stem.lower() in _MAIN_NAMES]
        if not self._stock.main:
            return named or own
        showing = [set(self._showing(sign)) for sign in self._stock.main]
        showing[0] |= {path for path in named if path in showing[-1]}
        found = next(filter(None, showing), set())
        return [path for path in own if path in found]

    def linked(self, main: str, is_whole: bool) -> tuple[list[str], list[str]]:
        """Returns the sources to build with the main, and the spare ones, each in order."""
        included = self._with_includes(main)
        parts = [path for path in self._parts if path not in included]
        wanted = [path for path in parts if is_whole and not is_seldom_main(path)]
        needed = self._in_order([main, *wanted], main)
        needed.remove(main)
        taken = {main, *needed}
        spare = self._in_order([path for path in parts if path not in taken], main)
        return needed, [path for path in spare if path not in taken]

    def _in_order(self, starts: list[str], main: str) -> list[str]:
        """Returns these and all that they need, each after what it needs, as far as that can be."""
        own = self._captured(self._stock.defines, main)
        done: list[str] = []
        seen: set[str] = set()
        pending = [(path, False) for path in reversed(starts)]
        while pending:
            path, is_ready = pending.pop()
            if is_ready:
                done.append(path)
            elif path not in seen:
                seen.add(path)
                pending += [(path, True), *((other, False) for other in self._needs(path, own))]
        return done

    def _needs(self, path: str, defined: set[str]) -> list[str]:
        """Where two sources define a name it takes both, so that the build fails and names them."""
        stock, found = self._stock, set[str]()
        defined = defined | self._captured(stock.defines, path)
        for text in self._with_includes(path) if stock.uses else ():
            for name in self._captured(stock.uses, text):
                found.update(self._extenders.get(name, ()))
                found.update(() if name in defined else self._definers.get(name, ()))
        return sorted(found)

    def _with_includes(self, path: str) -> set[str]:
        found, pending = {path}, [path]
        while pending:
            new = set(self._included_by(pending.pop())) - found
            found |= new
            pending += new
        return found

    def _included_by(self, path: str) -> Iterator[str]:
        for names in self._captured(self._stock.includes, path):
            for name in names.split(","):
                others = self._by_name.get(PurePosixPath(name.strip()).name.lower(), [])
                # COPY PAY means PAY.cpy where there is one, and not the program PAY.cbl.
                headers = [other for other in others if _suffix(other) in self._stock.included]
                yield from (other for other in headers or others if other != path)

    def _showing(self, sign: str) -> Iterator[str]:
        for path in self._units:
            if re.search(sign, self._texts[path], re.MULTILINE):
                names = self._captured(sign, path)
                if all(user == path for name in names for user in self._users.get(name, ())):
                    yield path

    def _capture(self, pattern: str | None, path: str) -> set[str]:
        if not pattern or path not in self._texts:
            return set()
        compiled = re.compile(pattern, re.MULTILINE)
        matches = compiled.finditer(self._texts[path])
        names = {name for match in matches for name in match.groups() if name}
        return set(map(str.lower, names)) if compiled.flags & re.IGNORECASE else names

    def _without_comments(self, file: File) -> str:
        text = file.content[:_MAX_SCANNED].decode("utf-8-sig", "replace").replace("\r\n", "\n")
        comments = self._stock.comments
        return re.sub(comments, "", text, flags=re.MULTILINE) if comments else text


def is_seldom_main(path: str) -> bool:
    """Whether it lies where a project keeps programs other than its own."""
    return _matches(path, _SELDOM_MAIN)


def _matches(path: str, globs: Iterable[str]) -> bool:
    return any(matches_glob(path, glob) for glob in globs)


def _suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def _spellings(path: str) -> set[str]:
    file = PurePosixPath(path.lower())
    return {file.name, file.stem}


def _index(names_by_path: Iterable[tuple[str, set[str]]]) -> dict[str, list[str]]:
    paths = defaultdict(list)
    for path, names in names_by_path:
        for name in names:
            paths[name].append(path)
    return dict(paths)
