"""Explains each port's mismatches on a problem: by their form, or else by a cause."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from harness.causes.diagnosis import diagnose
from harness.judge.advice import explanation, form_findings
from harness.judge.verdict import Failure, Verdict
from harness.model import Finding, Job, Leniency, Pair, Problem, Result, Status, Target
from harness.sources.interface import Source

Find = Callable[[Job, Sequence[Pair], Sequence[Failure]], list[Finding]]
"""Takes one job that failed, with all the evidence and failures of its port on its problem."""


def explained(verdicts: Mapping[Job, Verdict], find: Find, as_options: bool) -> dict[Job, Result]:
    results = {job: verdict.result for job, verdict in verdicts.items()}
    groups: dict[tuple[Target, Problem], list[Job]] = {}
    for job in verdicts:
        if not job.known_failure:
            groups.setdefault((job.target, job.problem), []).append(job)
    for jobs in groups.values():
        wrong = [job for job in jobs if _has_wrong_values(verdicts[job])]
        if not wrong:
            continue
        evidence = [pair for job in jobs for pair in verdicts[job].evidence]
        failures = [failure for job in jobs for failure in verdicts[job].failures]
        found = explanation(find(wrong[0], evidence, failures), failures, as_options)
        for job in wrong:
            results[job] = replace(
                results[job],
                diagnosis=found.causes,
                explanations=results[job].explanations + found.sentences,
                advice=found.advice,
            )
    return results


def form_or_causes(
    job: Job,
    evidence: Sequence[Pair],
    failures: Sequence[Failure],
    source: Source | None,
    is_stored: bool,
) -> list[Finding]:
    """`is_stored` says that the expected values are the suite's or its reference's."""
    of_form = form_findings(failures)
    if any(finding.remedy for finding in of_form):
        return of_form
    if of_form:  # values differ too, and their cause is sought with the form set aside
        any_form = Leniency(allow=("spacing", "spelling"))
        evidence = [pair for failure in failures for pair in failure.under(any_form).evidence]
    return of_form + diagnose(job, evidence, source, is_stored)


def _has_wrong_values(verdict: Verdict) -> bool:
    is_mismatch = verdict.result.status is Status.MISMATCH
    return is_mismatch and not all(pair.agrees for pair in verdict.evidence)
