"""Lays out the items of a copybook as slots, which cover each byte of a record exactly once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from harness.formats.records.copybook import FILLER, Item, read_copybook
from harness.formats.records.encodings import encoding_named
from harness.formats.records.storage import Storage, storage_of
from harness.model.rules import Layout

MAX_RECORD_BYTES = 1_000_000
MAX_FIELDS = 10_000
_SMALLER = "Describe a large table as one field of PIC X."


@dataclass(frozen=True)
class Slot:
    name: str
    start: int
    storage: Storage
    is_redefined: bool = False
    groups: tuple[str, ...] = ()
    """Those that it is in, from the innermost."""
    subscripts: str = ""

    @property
    def end(self) -> int:
        return self.start + self.storage.size

    @property
    def is_exact(self) -> bool:
        """What its bytes mean is not known, so no tolerance or allowance applies to them."""
        return self.is_redefined or self.storage.kind == "bytes"


@dataclass(frozen=True)
class Record:
    slots: Sequence[Slot]
    size: int
    varies: bool
    """A record may be shorter than that."""
    is_text: bool
    """It has no packed or binary field, in which any byte could be a line end."""


@lru_cache(maxsize=64)
def record_of(layout: Layout) -> Record:
    """Raises DataError, with the line of the copybook if the fault is there."""
    root = read_copybook(layout.copybook)
    placer = _Placer(encoding_named(layout.encoding).is_ebcdic)
    slots, size = placer.place(root, 0, in_table=False)
    if placer.first_varying:
        # What follows a table of varying length has no fixed place.
        name, start = placer.first_varying
        slots = [slot for slot in slots if slot.end <= start]
        slots.append(Slot(name, start, Storage("bytes", size - start)))
    varies = bool(placer.first_varying) or len(placer.record_sizes) > 1
    return Record(_named(list(_with_gaps(slots, size))), size, varies, placer.is_text)


class _Placer:
    def __init__(self, is_ibm: bool) -> None:
        self._is_ibm, self._repeats = is_ibm, 0
        self.is_text = True
        self.record_sizes: set[int] = set()
        self.first_varying: tuple[str, int] | None = None

    def place(self, item: Item, start: int, in_table: bool) -> tuple[list[Slot], int]:
        """Returns the slots of an item that starts there, and where it ends."""
        if item.occurs == 0:
            raise item.error("occurs 0 times", "Give the most that it may occur.")
        in_table = in_table or item.occurs is not None
        if item.varies and not self.first_varying:
            self.first_varying = item.name, start
        slots, end = (self._group if item.children else self._elementary)(item, start, in_table)
        step = end - start
        end = start + step * (item.occurs or 1)
        if end > MAX_RECORD_BYTES:
            raise item.error(f"makes the record longer than {MAX_RECORD_BYTES:,} bytes", _SMALLER)
        if item.varies or item.redefines or not slots:
            return [], end
        if item.occurs:
            self._repeats += len(slots) * (item.occurs - 1)
        if len(slots) > MAX_FIELDS or self._repeats >= MAX_FIELDS:
            raise item.error(f"makes more than {MAX_FIELDS:,} fields", _SMALLER)
        return list(_repeated(slots, item.occurs, step)) if item.occurs else slots, end

    def _group(self, group: Item, start: int, in_table: bool) -> tuple[list[Slot], int]:
        slots: list[Slot] = []
        latest: list[Slot] = []
        end, is_redefined = start, False
        for item in group.children:
            if not item.redefines:
                slots += _inside(group, latest, is_redefined)
                start = end
            own, own_end = self.place(item, start, in_table)
            latest, is_redefined = latest if item.redefines else own, item.redefines
            end = max(end, own_end)
            if item.level == 1:
                self.record_sizes.add(own_end)
        return slots + _inside(group, latest, is_redefined), end

    def _elementary(self, item: Item, start: int, in_table: bool) -> tuple[list[Slot], int]:
        storage = storage_of(item, self._is_ibm)
        self.is_text &= storage.kind in ("text", "zoned")
        if item.is_aligned and storage.kind in ("binary", "float"):
            if in_table:
                hint = "Compilers differ on this. Drop SYNC, and write its slack bytes as FILLER."
                raise item.error("is SYNCHRONIZED inside a table", hint)
            is_word_enough = self._is_ibm and storage.kind == "binary"
            start += -start % (min(4, storage.size) if is_word_enough else storage.size)
        slots = [] if item.name == FILLER else [Slot(item.name, start, storage)]
        return slots, start + storage.size


def _inside(group: Item, slots: list[Slot], is_redefined: bool) -> list[Slot]:
    name = (group.name,) if group.level and group.name != FILLER else ()
    return [
        replace(slot, groups=slot.groups + name, is_redefined=slot.is_redefined or is_redefined)
        for slot in slots
    ]


def _repeated(slots: list[Slot], times: int, step: int) -> Iterator[Slot]:
    for index in range(times):
        for slot in slots:
            subscripts = f"[{index + 1}]{slot.subscripts}"
            yield replace(slot, start=slot.start + index * step, subscripts=subscripts)


def _with_gaps(slots: list[Slot], size: int) -> Iterator[Slot]:
    """All that no name covers is FILLER."""
    ends = [0, *(slot.end for slot in slots)]
    for end, slot in zip(ends, [*slots, None], strict=True):
        if (start := slot.start if slot else size) > end:
            yield Slot(FILLER, end, Storage("bytes", start - end))
        if slot:
            yield slot


def _named(slots: list[Slot]) -> list[Slot]:
    """A repeated name gets its group's, and if that is not enough, the place of its bytes."""
    uses = Counter((slot.name, slot.subscripts) for slot in slots)
    names = []
    for slot in slots:
        groups = slot.groups[:1] if uses[slot.name, slot.subscripts] > 1 else ()
        names.append(" OF ".join((slot.name, *groups)) + slot.subscripts)
    taken = Counter([FILLER, *names])
    return [
        replace(slot, name=name if taken[name] == 1 else f"{name}[{slot.start + 1}-{slot.end}]")
        for slot, name in zip(slots, names, strict=True)
    ]
