"""Explains one port's wrong answers on one problem. With no match, it claims nothing."""

from collections.abc import Sequence
from pathlib import Path

from harness.causes import constants, integers, precision, printing, tolerances
from harness.causes.catalogue import from_the_catalogue
from harness.causes.constant_output import constant_output
from harness.causes.numbers import Columns, wrong, wrong_columns
from harness.causes.rounding import rounding_rule
from harness.causes.sensitivity import sensitive_input
from harness.causes.times import whole_hours
from harness.causes.transposition import transposed
from harness.model import Finding, Job, Pair
from harness.sources.interface import Source
from harness.sources.reference import reference_of
from harness.support.errors import ConformError


def diagnose(
    job: Job, pairs: Sequence[Pair], source: Source | None, is_stored: bool
) -> list[Finding]:
    """Unless `is_stored`, the expected values are another port's, and reference.py has no say."""
    if not wrong(pairs):
        return []
    if constant := constant_output(pairs):
        return constant
    columns = wrong_columns(pairs)
    general = transposed(pairs) or whole_hours(pairs) or _of_numbers(columns, pairs, is_stored)
    try:
        if is_stored and job.case.rules.is_declared and isinstance(job.problem.reference, Path):
            known = from_the_catalogue(reference_of(job.problem), pairs)
            if any(finding.id for finding in known):
                return known + [each for each in general if each.id == "single-precision"]
            if known:  # the stored value is to be fixed, unless it merely lacks digits
                return known + [each for each in general if each.remedy]
        if columns and source and not general:
            return sensitive_input(job, columns, source)
    except ConformError as error:
        return [*general, Finding(None, f"the reference could not be asked: {error.message}")]
    return general


def _of_numbers(columns: Columns, pairs: Sequence[Pair], is_stored: bool) -> list[Finding]:
    """Where two would fit, the one that is harder to fit by chance comes first."""
    if not columns:
        return []
    return (
        integers.overflow(columns)
        or integers.held_in_doubles(columns)
        or tolerances.taken_for_counts(columns)
        or tolerances.rounding_noise(columns)
        or precision.exact_singles(columns)
        or printing.printing_faults(columns)
        or tolerances.short_expected_values(columns, pairs, is_stored)
        or tolerances.whole_turns(columns)
        or integers.negative_division(columns, pairs)
        or rounding_rule(columns)
        or constants.factor_or_offset(columns)
        or precision.straying_like_singles(columns)
    )
