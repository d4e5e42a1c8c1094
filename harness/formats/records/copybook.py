"""Reads the text of a copybook into a tree of items. A fault is a DataError with its line."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from harness.support.errors import DataError

FILLER = "FILLER"
USAGES = {
    "DISPLAY": "DISPLAY",
    **dict.fromkeys(("COMP", "COMP-4", "BINARY"), "COMP"),
    **dict.fromkeys(("COMP-1", "FLOAT-SHORT"), "COMP-1"),
    **dict.fromkeys(("COMP-2", "FLOAT-LONG"), "COMP-2"),
    **dict.fromkeys(("COMP-3", "PACKED-DECIMAL"), "COMP-3"),
    **dict.fromkeys(("NATIONAL", "DISPLAY-1"), "NATIONAL"),
    **{name: name for name in ("COMP-5", "COMP-6", "COMP-X", "INDEX", "POINTER")},
    **{name: name for name in ("BINARY-CHAR", "BINARY-SHORT", "BINARY-LONG", "BINARY-DOUBLE")},
}
"""Each spelling of a usage, with its usual one."""
_WITHOUT_STORAGE = ("66", "78", "88", "FD", "SD")
_WITHOUT_EFFECT = {
    *("USAGE", "IS", "SIGN", "CHARACTER", "SIGNED", "TIMES", "GLOBAL", "EXTERNAL"),
    *("JUST", "JUSTIFIED", "LEFT", "RIGHT", "WHEN", "ZERO", "ZEROS", "ZEROES"),
}
_BEFORE_OPERANDS = ("VALUE", "VALUES", "ASCENDING", "DESCENDING", "INDEXED", "DEPENDING")
_CLAUSES = {
    *("PIC", "PICTURE", "REDEFINES", "OCCURS", "LEADING", "TRAILING", "SEPARATE", "BLANK"),
    *("SYNC", "SYNCHRONIZED", "UNSIGNED", "USAGE", "SIGN", *_BEFORE_OPERANDS, *USAGES),
}
_TOKEN = re.compile(r"""\*>.*|(?:"[^"]*"?|'[^']*'?|[.,;](?=\S)|[^\s"'.,;])+|\.""")
_NOT_CODE = re.compile(r"\s*(?:\*|>>|\$SET|(?:EJECT|SKIP[123])\.?\s*$)", re.IGNORECASE)
_is_name = re.compile(r"(?=.*[^\W\d])[\w:#@$()-]{1,63}").fullmatch
_is_count = re.compile(r"[0-9]{1,18}").fullmatch


@dataclass
class Item:
    line: int
    level: int
    name: str = FILLER
    picture: str = ""
    usage: str = ""
    sign: str = ""
    """LEADING or TRAILING, if it is written."""
    is_sign_separate: bool = False
    is_unsigned: bool = False
    is_blank_when_zero: bool = False
    is_aligned: bool = False
    occurs: int | None = None
    """At most, if it varies."""
    varies: bool = False
    redefines: bool = False
    children: list["Item"] = field(default_factory=list)

    def error(self, message: str, hint: str) -> DataError:
        return DataError(f"{self.name} {message}", hint, self.line)


def read_copybook(text: str) -> Item:
    """Returns a group that holds all the items, whether they are in fixed or in free form."""
    lines = text.replace("\x1a", "").split("\n")
    faults = []
    for form in (_fixed_form, _free_form):
        try:
            return _tree(_entries(form(lines)))
        except DataError as fault:
            faults.append(fault)
    raise max(faults, key=lambda fault: fault.line or 0)  # the form that was read furthest


def _free_form(lines: list[str]) -> list[tuple[int, str]]:
    return list(enumerate(lines, 1))


def _fixed_form(lines: list[str]) -> list[tuple[int, str]]:
    """Column 7 marks a comment or a continuation, and the code is in columns 8 to 72."""
    code: list[tuple[int, list[str]]] = []
    for number, line in enumerate((each.rstrip().expandtabs() for each in lines), 1):
        mark, text = line[6:7], line[7:72].strip()
        if mark == "-" and code:
            # A literal goes on after a quote, which does not end it.
            code[-1][1].append(text[1:] if text.startswith(("'", '"')) else text)
        elif mark == " " and text:
            code.append((number, [text]))
        elif mark not in " */Dd$" and not _NOT_CODE.match(line):
            raise DataError("this is not in fixed form", "Start the code in column 8.", number - 1)
    return [(number, "".join(pieces)) for number, pieces in code]


def _entries(lines: list[tuple[int, str]]) -> Iterator[tuple[int, deque[str]]]:
    """Yields the words up to each period, with the line on which they start."""
    start, words = 0, deque[str]()
    for number, line in lines:
        for token in [] if _NOT_CODE.match(line) else _TOKEN.findall(line):
            if token == "." and words:
                yield start, words
                words = deque()
            elif token != "." and not token.startswith("*>"):
                start = start if words else number
                words.append(token)
    if words:
        raise DataError("the last entry has no period", "End it with one.", start)


def _tree(entries: Iterator[tuple[int, deque[str]]]) -> Item:
    root = Item(1, 0, "the record")
    open_items = [root]
    for line, words in entries:
        if words[0].upper() in _WITHOUT_STORAGE:
            _refuse_lost_period(line, words)
            continue
        item = _item(line, words)
        while open_items[-1].level >= item.level:
            open_items.pop()
        group = open_items[-1]
        if group.picture:
            raise item.error(f"is inside {group.name}, which has a PICTURE", "Check its level.")
        if item.redefines and not group.children:
            item.redefines = False  # what it redefines is outside the copybook
        elif item.level == 1 and group.children:
            item.redefines = True  # the records of a file share one area
        item.usage = item.usage or group.usage
        if not item.sign:
            item.sign, item.is_sign_separate = group.sign, group.is_sign_separate
        group.children.append(item)
        open_items.append(item)
    if not root.children:
        raise DataError("it describes no field", "Name the copybook of the file's record.", 1)
    return root


def _refuse_lost_period(line: int, words: deque[str]) -> None:
    """An entry that is passed over must not take the next one with it."""
    if any(word.upper() in ("PIC", "PICTURE") for word in words):
        raise DataError("this entry runs into the next", "End it with a period.", line)


def _item(line: int, words: deque[str]) -> Item:
    level = words.popleft()
    if level.upper() == "COPY":
        raise DataError("it copies another copybook", "Put that one's text in its place.", line)
    if not (_is_count(level) and (1 <= int(level) <= 49 or level == "77")):
        hint = "A layout holds data entries alone, such as `05 AMOUNT PIC S9(7)V99 COMP-3.`"
        raise DataError(f"'{level[:40]}' is no level number", hint, line)
    item = Item(line, 1 if level == "77" else int(level))
    if words and _keyword(words[0]) not in _CLAUSES:
        name = words.popleft()
        if not _is_name(name):
            raise DataError(f"'{name[:40]}' is no name", "Use letters, digits and hyphens.", line)
        item.name = FILLER if name.upper() == FILLER else name
    while words:
        _read_clause(item, words)
    return item


def _read_clause(item: Item, words: deque[str]) -> None:
    match word := _keyword(words.popleft()):
        case "PIC" | "PICTURE" if not item.picture:
            item.picture = _operand(item, word, words).upper()
        case "REDEFINES":
            _operand(item, word, words)
            item.redefines = True
        case "OCCURS":
            item.occurs = _count(item, words)
            if words and words[0].upper() == "TO":
                words.popleft()
                item.occurs = _count(item, words)
        case "LEADING" | "TRAILING":
            item.sign = word
        case "SEPARATE":
            item.is_sign_separate = True
        case "UNSIGNED":
            item.is_unsigned = True
        case "BLANK":
            item.is_blank_when_zero = True
        case "SYNC" | "SYNCHRONIZED":
            item.is_aligned = True
        case _ if word in USAGES:
            item.usage = USAGES[word]
        case _ if word in _BEFORE_OPERANDS:
            item.varies |= word == "DEPENDING"
            while words and _keyword(words[0]) not in _CLAUSES:
                words.popleft()
        case _ if word not in _WITHOUT_EFFECT:
            hint = "Check its spelling, and that the entry ends with a period."
            raise item.error(f"has '{word[:40]}' where a clause should be", hint)


def _keyword(word: str) -> str:
    return word.upper().replace("COMPUTATIONAL", "COMP")


def _operand(item: Item, clause: str, words: deque[str]) -> str:
    if words and words[0].upper() == "IS":
        words.popleft()
    if not words:
        raise item.error(f"has nothing after {clause}", "Complete the clause.")
    return words.popleft()


def _count(item: Item, words: deque[str]) -> int:
    if not _is_count(word := _operand(item, "OCCURS", words)):
        raise item.error(f"occurs '{word[:40]}' times", "Write the count as a number.")
    return int(word)
