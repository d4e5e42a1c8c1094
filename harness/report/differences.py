"""What `conform diff` prints."""

from harness.model.agreement import Agreement, Pattern, Split, unsteady_sentence
from harness.model.results import Results, how_many_differ
from harness.report.columns import summary_lines
from harness.report.counts import extent, forgiven_sentence
from harness.report.failures import distinct_failures, side_by_side
from harness.report.tables import show_failures
from harness.report.terminal import Terminal
from harness.support.text import count, digits_text, listing, shown_value

SHOWN_PATTERNS = 8
SHOWN_GROUPS = 6
SHOWN_SUMMARIES = 3


def show_agreement(terminal: Terminal, found: Agreement, results: Results, seconds: float) -> None:
    _show_patterns(terminal, found, has_several_cases=len(results.cases) > 1)
    _show_columns(terminal, results)
    _show_causes(terminal, found)
    show_failures(terminal, found.failures)
    if found.explanations or found.unsteady or found.failures:
        terminal.line()
    _show_digits(terminal, found)
    for sentence in found.left_out:
        terminal.line((f"Left out: {sentence}.", "yellow"))
    if sentence := forgiven_sentence(found.forgiven, not found.status):
        terminal.line((sentence, "yellow"))
    for gap in found.gaps:
        terminal.line((gap, "red"))
    style = "bold red" if found.status else "bold green"
    terminal.line((_summary(found), style), (f" ({seconds:.1f} s)", "dim"))


def _show_patterns(terminal: Terminal, found: Agreement, has_several_cases: bool) -> None:
    """Shows the first, and then the commonest. A program that failed is shown with its log."""
    failed = {result.port for result in found.failures}
    patterns = [each for each in found.patterns if not _is_only_a_failure(each.first, failed)]
    commonest = sorted(patterns[1:], key=lambda pattern: -pattern.count)
    for pattern in patterns[:1] + commonest[: SHOWN_PATTERNS - 1]:
        terminal.line(("✗ ", "bold red"), (_headline(pattern, found), "bold"))
        _show_split(terminal, pattern.first, has_several_cases)
        terminal.line()
    if (more := len(patterns) - SHOWN_PATTERNS) > 0:
        terminal.line(f"They differ in {count(more, 'more way')}, which --json lists.\n")


def _show_columns(terminal: Terminal, results: Results) -> None:
    """A pattern shows one place, so where there are more, they are summed up."""
    many = [each for each in results.results if each.different > 1 and summary_lines(each)]
    for result, _, others in distinct_failures(many)[:SHOWN_SUMMARIES]:
        case = f" on {result.problem}/{result.case}" if len(results.cases) > 1 else ""
        ports = listing([result.port, *others], 3)
        terminal.line((f"  {ports}{case}, against {result.expected_from}:", "bold"))
        for line in summary_lines(result):
            terminal.line(f"    {line}")
        terminal.line()


def _is_only_a_failure(split: Split, failed: set[str]) -> bool:
    return split.where == "exit status" and sum(not failed >= set(g) for g in split.groups) < 2


def _headline(pattern: Pattern, found: Agreement) -> str:
    largest, *others = pattern.first.groups
    share = how_many_differ(pattern.count, found.units).rpartition(" ")[0]
    if not others:
        return f"on {share}, no program gives an answer"
    odd = [port for group in others for port in group]
    rest = f"the other {len(largest)}" if len(largest) > 2 else " and ".join(largest)
    verb = "differs" if len(odd) == 1 else "differ"
    apart = ", and from each other" if len(others) > 1 else ""
    return f"on {share}, {listing(odd, 6)} {verb} from {rest}{apart}"


def _show_split(terminal: Terminal, split: Split, names_its_case: bool) -> None:
    inputs = ", ".join(shown_value(cell, 40) for cell in split.inputs.values())
    case = f" of {split.case.removeprefix('diff/')}" if names_its_case and not inputs else ""
    terminal.line(f"  first at {split.where}{f' ({inputs})' if inputs else ''}{case}:")
    names = [listing(group, 3) for group in split.groups[:SHOWN_GROUPS]]
    for line in side_by_side(names, split.answers, split.before):
        terminal.line(f"    {line}")


def _show_causes(terminal: Terminal, found: Agreement) -> None:
    for port, changes in found.unsteady.items():
        terminal.sentence(f"→ {unsteady_sentence(port, changes)}", "cyan")
    causes: dict[str, list[str]] = {}
    for port, sentences in found.explanations.items():
        ids = "".join(f" ({each})" for each in found.diagnosis.get(port, ()))
        causes.setdefault(f"{ids}: {'; '.join(sentences)}", []).append(port)
    for cause, ports in causes.items():
        terminal.sentence(f"→ {listing(ports, 4)}{cause}", "cyan")


def _show_digits(terminal: Terminal, found: Agreement) -> None:
    measured = {port: digits for port, digits in found.digits.items() if digits is not None}
    if len(found.digits) > 2 and measured and not found.status:
        best_first = sorted(measured.items(), key=lambda item: -item[1])
        each = (f"{port} {digits:g}" for port, digits in best_first)
        terminal.sentence(f"digits of agreement: {', '.join(each)}", "dim")


def _summary(found: Agreement) -> str:
    if failed := len({result.port for result in found.failures}):
        return f"No agreement: {count(failed, 'program')} failed"
    if found.different:
        return how_many_differ(found.different, found.units)
    if found.gaps:
        return "Not all was compared"
    least = min((digits for digits in found.digits.values() if digits is not None), default=None)
    digits = "" if least is None else f", to {digits_text(least)}"
    refused = f"; {count(found.refused, 'input')} refused by all" if found.refused else ""
    compared = extent(found.units) or "their status"
    return f"{len(found.digits)} programs agree on {compared}{digits}{refused}"
