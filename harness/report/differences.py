"""What `conform diff` prints."""

import shlex

from harness.model import Comparison, Difference, Pattern
from harness.report.tables import show_failures
from harness.report.terminal import Terminal
from harness.support.text import clip, count, digits_text, listing, shown_value

SHOWN_PATTERNS = 8


def show_comparison(terminal: Terminal, found: Comparison, tolerance: str, seconds: float) -> None:
    unit = "row" if found.rows == found.compared else "line" if not found.rows else "answer"
    for pattern in (
        found.patterns[:1]
        + sorted(found.patterns[1:], key=lambda p: -p.count)[: SHOWN_PATTERNS - 1]
    ):
        terminal.line(("✗ ", "bold red"), (_headline(pattern, found.compared, unit), "bold"))
        _show_difference(terminal, pattern.first)
        terminal.line()
    if len(found.patterns) > SHOWN_PATTERNS:
        terminal.line(
            f"They part in {count(len(found.patterns) - SHOWN_PATTERNS, 'more way')}, "
            "which --json lists.\n"
        )
    causes: dict[str, list[str]] = {}
    for port, sentences in found.explanations.items():
        ids = "".join(f" ({each})" for each in found.diagnosis.get(port, ()))
        causes.setdefault(f"{ids}: {'; '.join(sentences)}", []).append(port)
    for cause, ports in causes.items():
        terminal.sentence(f"→ {listing(ports, 4)}{cause}", "cyan")
    for port, lines in found.unsteady.items():
        terminal.sentence(
            f"→ the output of {port} changes between two of its own runs: {clip(lines[0], 60)}",
            "cyan",
        )
    if found.unsteady and not found.rows:
        pattern_text = shlex.quote(found.ignore or "REGEX")
        terminal.sentence(f"→ to leave such lines out, add --ignore {pattern_text}", "cyan")
    show_failures(terminal, found.failures)
    if found.explanations or found.unsteady or found.failures:
        terminal.line()
    _show_digits(terminal, found)
    for sentence in found.left_out:
        terminal.line((f"Left out: {sentence}.", "yellow"))
    for gap in found.gaps:
        terminal.line((gap, "red"))
    style = "bold red" if found.status else "bold green"
    terminal.line((_summary(found, unit), style), (f" ({tolerance}; {seconds:.1f} s)", "dim"))


def _headline(pattern: Pattern, compared: int, unit: str) -> str:
    largest, *others = pattern.first.groups
    odd = [port for group in others for port in group]
    rest = f"the other {len(largest)}" if len(largest) > 2 else " and ".join(largest)
    verb = "differs" if len(odd) == 1 else "differ"
    apart = ", and from each other" if len(others) > 1 else ""
    return (
        f"on {pattern.count:,} of {count(compared, unit)}, "
        f"{listing(odd, 6)} {verb} from {rest}{apart}"
    )


def _show_difference(terminal: Terminal, difference: Difference) -> None:
    inputs = ", ".join(shown_value(cell, 40) for cell in difference.inputs.values())
    case = "" if difference.case.startswith("diff/") or inputs else f" of {difference.case}"
    terminal.line(f"  first at {difference.where}{f' ({inputs})' if inputs else ''}{case}:")
    names = [listing(group, 3) for group in difference.groups[:6]]
    width = max(map(len, names))
    for line in difference.before:
        terminal.line((f"    {'':<{width}}  {clip(line, 160)}", "dim"))
    for name, answer in zip(names, difference.answers, strict=False):
        terminal.line(f"    {name:<{width}}  {clip(answer, 160)}")


def _show_digits(terminal: Terminal, found: Comparison) -> None:
    measured = {port: digits for port, digits in found.digits.items() if digits is not None}
    if len(found.digits) > 2 and measured:
        each = (
            f"{port} {digits:g}"
            for port, digits in sorted(measured.items(), key=lambda item: -item[1])
        )
        terminal.sentence(f"digits of agreement: {', '.join(each)}", "dim")


def _summary(found: Comparison, unit: str) -> str:
    least = min((digits for digits in found.digits.values() if digits is not None), default=None)
    if found.different:
        line = (
            f"{found.different:,} of {count(found.compared, unit)} "
            f"differ{'s' if found.different == 1 else ''}"
        )
        return line if least is None else f"{line}; their numbers agree to {digits_text(least)}"
    if failed := len({result.port for result in found.failures}):
        return f"No agreement: {count(failed, 'program')} failed"
    if found.gaps:
        return "Not all was compared"
    values = f"{count(found.values, 'value')} on {count(found.compared, unit)}"
    return f"{len(found.digits)} programs agree on {values}" + (
        "" if least is None else f", to {digits_text(least)}"
    )
