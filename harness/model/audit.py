"""What a problem's reference says of its cases."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from harness.model.suite import Problem
from harness.reference import Mistake, Picture


@dataclass(frozen=True)
class Audit:
    problem: Problem
    catches: Sequence[tuple[Mistake, list[str]]] = ()
    """Each mistake, with the cases that a port making it would fail."""
    faults: Sequence[str] = ()
    """Why no catch could be believed, if none could."""
    loosely_held: Sequence[tuple[str, Decimal]] = ()
    """The values that `absolute` holds less tightly than `relative`, and the share it allows."""
    pictures: Sequence[Picture] = ()

    @property
    def missed(self) -> list[Mistake]:
        return [mistake for mistake, cases in self.catches if not cases]
