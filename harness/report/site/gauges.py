"""A metric's error as a share of its tolerance."""

from dataclasses import dataclass
from decimal import Context, Decimal

from harness.model import MetricResult
from harness.report.failures import error_of

_ROUGH = Context(prec=6, traps=[])


@dataclass(frozen=True)
class Gauge:
    words: str
    fill: float
    """From 0 to 1, where 1 is the whole tolerance or more."""


def gauge(metric: MetricResult) -> Gauge:
    error, allowed = error_of(metric), Decimal(metric.allowed, _ROUGH)
    if metric.actual is None:
        return Gauge("missing", 0)
    if error is None and metric.ok:
        return Gauge("exact" if metric.actual == metric.expected else "agrees", 0)
    if error is None:
        return Gauge("not finite" if metric.kind == "number" else "differs", 1)
    if not error:
        return Gauge("exact", 0)
    if metric.ok and allowed.is_finite() and error > allowed:
        return Gauge("same double", 0)
    if not allowed.is_finite() or allowed <= 0:
        return Gauge(f"off by {float(error):g}", 1)
    share = float(_ROUGH.divide(error, allowed))
    return Gauge(_spell(share), min(share, 1))


def _spell(share: float) -> str:
    if share < 0.01:
        return "< 1%"
    if share < 2:
        return f"{share:.0%}"
    if share < 10:
        return f"{share:.1f}×"
    return f"{share:,.0f}×" if share < 1e6 else "> 1,000,000×"


def compact(number: int) -> str:
    """A count in a narrow place. It is rounded down."""
    for unit, suffix in ((10**9, "G"), (10**6, "M"), (10**3, "k")):
        if number >= unit:
            tenths = number * 10 // unit
            return f"{tenths / 10:g}{suffix}" if tenths < 100 else f"{tenths // 10}{suffix}"
    return str(number)


def plus_minus(allowed: str | Decimal) -> str:
    """The largest error that conforms, to two figures."""
    amount = Context(prec=2, Emin=-999, Emax=999, traps=[]).normalize(Decimal(allowed, _ROUGH))
    if not amount.is_normal():
        return "none"
    return f"± {amount:f}" if abs(amount.adjusted()) < 10 else f"± {amount:e}"
