"""Numbers as people read them, for both the terminal and the page."""

from __future__ import annotations

from hookshield.report.figures import Row

_UNITS = ((86_400, "days"), (3_600, "h"), (60, "min"))


def percent(share: float | None) -> str:
    """Never 100% unless it is all."""
    if share is None:
        return "-"
    return f"{min(share, 0.99):.0%}" if share < 1 else "100%"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    size, unit = next(((size, unit) for size, unit in _UNITS if seconds >= 2 * size), (1, "s"))
    return f"{seconds / size:,.0f} {unit}"


def mark(row: Row) -> str:
    return "*" if row["small_sample"] else ""


def time_left(days: int) -> str:
    return "ran out" if days < 0 else "today" if days == 0 else f"in {days} day{'s' * (days > 1)}"
