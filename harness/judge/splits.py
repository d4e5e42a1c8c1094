"""Puts the differences of several ports on one case side by side, place by place."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal

from harness.compare.values import as_decimal
from harness.model import Difference, Result
from harness.model.agreement import Split
from harness.model.differences import NOTHING
from harness.model.numbers import EXACT


def splits(results: Sequence[Result]) -> Iterator[Split]:
    """The results are of ports that were all held to one answer."""
    places: dict[tuple[str, int], dict[str, Difference]] = {}
    for result in results:
        seen = Counter[str]()  # a missing line and a wrong one may have the same number
        for difference in result.differences:
            places.setdefault((difference.where, seen[difference.where]), {})[result.port] = (
                difference
            )
            seen[difference.where] += 1
    # Of a port that failed in another way, or differs too often, it is not known where it agrees.
    listed_in_full = [
        result.port
        for result in results
        if result.compared and result.different == len(result.differences)
    ]
    for by_port in places.values():
        first = next(iter(by_port.values()))
        agreeing = [port for port in listed_in_full if port not in by_port]
        groups = [(agreeing, first.expected)] if agreeing else []
        groups += [(ports, each.actual) for ports, each in _alike(by_port)]
        groups.sort(key=lambda group: -len(group[0]))
        yield Split(
            first.where,
            [ports for ports, _ in groups],
            [NOTHING if answer is None else answer for _, answer in groups],
            f"{results[0].problem}/{results[0].case}",
            first.inputs,
            list(first.before),
        )


def _alike(by_port: dict[str, Difference]) -> list[tuple[list[str], Difference]]:
    groups: list[tuple[list[str], Difference]] = []
    for port, difference in by_port.items():
        ports = next((ports for ports, first in groups if _are_alike(first, difference)), None)
        if ports is None:
            groups.append((ports := [], difference))
        ports.append(port)
    return groups


def _are_alike(one: Difference, other: Difference) -> bool:
    """Two wrong numbers are one answer if they are as close as a right one would have to be."""
    if one.actual == other.actual:
        return True
    first, second = (Decimal(as_decimal(each.actual or "") or "nan") for each in (one, other))
    if one.allowed is None or not (first.is_finite() and second.is_finite()):
        return False
    return EXACT.subtract(first, second).copy_abs() <= Decimal(one.allowed)
