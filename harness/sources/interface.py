"""What every source is."""

from collections.abc import Sequence
from typing import Protocol

from harness.model import Case
from harness.support.errors import DataError


class Source(Protocol):
    def answers(self, cases: Sequence[Case]) -> list[Case | DataError]:
        """Returns each case expecting this source's answer, or else why it has none."""
