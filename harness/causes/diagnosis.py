"""Explains one port's wrong answers on one problem. With no match, it claims nothing."""

from collections.abc import Sequence

from harness.model import Finding, Job, Pair
from harness.sources.interface import Source


def diagnose(
    job: Job, pairs: Sequence[Pair], source: Source | None, is_stored: bool
) -> list[Finding]:
    return []
