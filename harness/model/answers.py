"""An answer is all that counts of what a program did, or of what it should do."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from harness.model.columns import Column
from harness.support.files import spool

ANY_REFUSAL = None
"""As a status: any from 1 to 125."""


@dataclass(frozen=True, slots=True, eq=False)
class Answer:
    status: int | None = 0
    columns: tuple[Column, ...] = ()
    """The values that the suite declares: a column for each metric, or each output of rows."""
    streams: Mapping[str, bytes | None] | None = None
    """Where it declares none: what was printed, and each file, with None for a removed one."""
    faults: tuple[str, ...] = ()
    """Why declared values could not be read."""
    ignored: tuple[str, ...] = ()
    """The files that were written but, as the user asked, not collected."""
    is_stored: bool = False
    """The suite itself says so, and no program or reference was asked."""
    reference: str = ""
    """The reference port, if that gave this answer."""
    log: str = ""
    """What the program printed beside its answer."""

    @property
    def is_refusal(self) -> bool:
        return self.status != 0

    def column(self, name: str) -> Column | None:
        return next((column for column in self.columns if column.name == name), None)

    def spooled(self) -> Callable[[], "Answer"]:
        """Keeps what is large on disk until the function that is returned is called."""
        columns = [column.spooled() for column in self.columns]
        streams = {
            name: None if content is None else spool(content)
            for name, content in (self.streams or {}).items()
        }
        rest = replace(self, columns=(), streams=None if self.streams is None else {})

        def load() -> Answer:
            contents = {name: read and read() for name, read in streams.items()}
            return replace(
                rest,
                columns=tuple(column() for column in columns),
                streams=None if rest.streams is None else contents,
            )

        return load
