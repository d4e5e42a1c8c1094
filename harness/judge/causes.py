"""Causes that need no catalogue. Each is claimed only if it explains every difference."""

from collections.abc import Sequence

from harness.judge.printing import printing_faults, wrong_columns
from harness.model import Finding, Printed


def causes(runs: Sequence[Printed]) -> list[Finding]:
    columns = wrong_columns(runs)
    return printing_faults(columns) if columns else []
