"""What counts of all that a program does, and which differences the user forgives."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from pathlib import Path

from harness.model.fields import NOISE, Field, FieldType, Tolerance
from harness.support.files import matches_glob

# The other streams are files, named by relative paths, so that none can have these names.
STDOUT, STDERR = "/stdout", "/stderr"
ALLOWANCES = ("spacing", "spelling", "order")


@dataclass(frozen=True)
class Layout:
    """How the records of a file are laid out."""

    path: Path = field(repr=False)
    copybook: str
    """The text of that file."""
    encoding: str | None = None
    """Of the records' text, such as cp037."""
    written: str = field(default="", repr=False)
    """The path as the user wrote it."""


@dataclass(frozen=True)
class Leniency:
    """What is forgiven on top of the suite's rules: by options, or to try out some advice."""

    format: str | None = None
    relative: Decimal | None = None
    absolute: Decimal | None = None
    allow: tuple[str, ...] = ()
    masks: tuple[str, ...] = ()
    ignored_lines: tuple[str, ...] = ()
    ignored_files: tuple[str, ...] = ()
    key: tuple[str, ...] = ()
    layouts: tuple[tuple[str, Layout], ...] = ()
    """Each glob of files, with the layout of their records."""
    fields: tuple[Field, ...] = ()
    """Each gives its type and its modulo to the field of the same name."""

    def __add__(self, more: "Leniency") -> "Leniency":
        return Leniency(
            more.format or self.format,
            self.relative if more.relative is None else more.relative,
            self.absolute if more.absolute is None else more.absolute,
            self.allow + more.allow,
            self.masks + more.masks,
            self.ignored_lines + more.ignored_lines,
            self.ignored_files + more.ignored_files,
            more.key or self.key,
            self.layouts + more.layouts,
            self.fields + more.fields,
        )

    @property
    def has_tolerance(self) -> bool:
        return self.relative is not None or self.absolute is not None

    def applied_to(self, own: Field) -> Field:
        for changed in self.fields:
            if changed.name == own.name:
                own = replace(own, type=changed.type, modulo=changed.modulo)
        if not self.has_tolerance:
            return own
        return replace(own, tolerance=own.tolerance.with_parts(self.relative, self.absolute))

    def as_options(self) -> list[str]:
        """Returns the words that ask `diff` or `fuzz` for it."""
        options = [
            ("--format", self.format),
            ("--relative", None if self.relative is None else f"{self.relative:g}"),
            ("--absolute", None if self.absolute is None else f"{self.absolute:g}"),
            ("--allow", ",".join(self.allow)),
            *(("--mask", pattern) for pattern in self.masks),
            *(("--ignore", pattern) for pattern in self.ignored_lines),
            *(("--ignore-file", glob) for glob in self.ignored_files),
            *(("--key", name) for name in self.key),
            *(("--layout", f"{glob}={layout.path}") for glob, layout in self.layouts),
            ("--encoding", next((layout.encoding for _, layout in self.layouts), None)),
        ]
        return [word for option, value in options if value for word in (option, value)]


@dataclass(frozen=True)
class FieldRule:
    is_ignored: bool = False
    tolerance: Tolerance | None = None
    modulo: Decimal | None = None


@dataclass(frozen=True)
class Rule:
    """How one stream is read and compared."""

    format: str | None = None
    """If None, the stream's name and content decide."""
    tolerance: Tolerance | None = None
    """None unless the user wrote one."""
    allow: frozenset[str] = frozenset()
    masks: tuple[str, ...] = ()
    ignored_lines: tuple[str, ...] = ()
    fields: Mapping[str, FieldRule] = field(default_factory=dict)
    key: tuple[str, ...] = ()
    """The fields by which rows or records are paired."""
    layout: Layout | None = None

    def field(self, name: str, type: FieldType) -> Field:
        """Returns how the values under that name are compared."""
        own = self.field_rule(name) or FieldRule()
        return Field(name, type, own.tolerance or self.tolerance or NOISE, own.modulo)

    def field_rule(self, name: str) -> FieldRule | None:
        """A rule for a path covers all that lies below it, and the longest path wins."""
        return next((rule for pattern, rule in self._patterns if pattern.match(name)), None)

    def ignores_field(self, name: str) -> bool:
        own = self.field_rule(name)
        return bool(own and own.is_ignored)

    def ignores_line(self, line: str) -> bool:
        return any(re.search(pattern, line.strip(" \t\r\n")) for pattern in self.ignored_lines)

    @property
    def in_force(self) -> list[str]:
        """The names under which a verdict counts what this rule forgives."""
        given = {
            "tolerance": self.tolerance,
            **{name: name in self.allow for name in ALLOWANCES},
            "mask": self.masks,
            "ignore": self.ignored_lines,
            "fields": self.fields,
            "key": self.key,
        }
        return [name for name, value in given.items() if value]

    @cached_property
    def _patterns(self) -> list[tuple[re.Pattern[str], FieldRule]]:
        paths = sorted(self.fields, key=len, reverse=True)
        return [(_path_pattern(path), self.fields[path]) for path in paths]


def _path_pattern(path: str) -> re.Pattern[str]:
    """`[]`, `[*]` and `.*` stand for any item of a list, and `*` for any part of a key."""
    any_item = r"\[[0-9]*\]"
    wildcards = {
        "[]": any_item,
        "[*]": any_item,
        ".*": rf"(?:{any_item}|\.[^.\[]*)",
        "*": r"[^.\[]*",
    }
    pieces = re.split(r"(\[\*?\]|\.\*|\*)", path.removeprefix("$").removeprefix("."))
    pattern = "".join(wildcards.get(piece) or re.escape(piece) for piece in pieces)
    return re.compile(rf"{pattern}(?:$|[.\[])")


@dataclass(frozen=True)
class Rules:
    """The rules of one case."""

    is_declared: bool = False
    """The suite declares the answers, as metrics or rows, and all else is log."""
    tolerance: Tolerance | None = None
    """The problem's, if it is written."""
    streams: Mapping[str, Rule | None] = field(default_factory=dict)
    """By STDOUT, STDERR or a glob of files. None stands for `ignore`."""
    options: Leniency = Leniency()

    def of(self, stream: str) -> Rule | None:
        """Returns the rule for a stream, or None if it is ignored."""
        if stream in (STDOUT, STDERR):
            rule = self.streams.get(stream, Rule() if stream == STDOUT else None)
        elif any(matches_glob(stream, glob) for glob in self.ignored_files):
            rule = None
        else:
            matching = (self.streams[glob] for glob in self._globs if matches_glob(stream, glob))
            rule = self.streams.get(stream) or next(matching, Rule())
        return rule and self._with_options(stream, rule)

    @cached_property
    def ignored_files(self) -> tuple[str, ...]:
        own = (glob for glob in self._globs if self.streams[glob] is None)
        return (*own, *self.options.ignored_files)

    def with_leniency(self, more: Leniency) -> "Rules":
        return replace(self, options=self.options + more)

    @property
    def _globs(self) -> list[str]:
        return [name for name in self.streams if name not in (STDOUT, STDERR)]

    def _with_options(self, stream: str, rule: Rule) -> Rule:
        options, tolerance = self.options, rule.tolerance or self.tolerance
        if options.has_tolerance:
            tolerance = (tolerance or NOISE).with_parts(options.relative, options.absolute)
        name = stream.removeprefix("/")
        layout = next((each for glob, each in options.layouts if matches_glob(name, glob)), None)
        return Rule(
            "records" if layout else options.format or rule.format,
            tolerance,
            rule.allow.union(options.allow),
            rule.masks + options.masks,
            options.ignored_lines,
            rule.fields,
            options.key or rule.key,
            layout or rule.layout,
        )
