"""The report's numbers, in the shape of its JSON."""

from __future__ import annotations

import datetime
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import Any

from hookshield.report.tally import DAY, LATER_FIX, RANKS, Tally

Row = dict[str, Any]
SMALL_SAMPLE = 20
_OUTCOMES = ("fixed", "ignored", "waived", "bypassed", "open")
_MONDAY = 4  # the days from 1970-01-01 to the next one
_TIERS = ("inner", "boundary", "scan", "full")


def figures(tally: Tally) -> Row:
    # By (week, repository, shield, stage, outcome, escaped): far fewer than the violations.
    groups: Counter[tuple[int, str, str, str, str, bool | None]] = Counter()
    corrected: Counter[int] = Counter()
    for violation in tally.violations.values():
        # A shadow shield told nobody, so what it saw was neither caught nor missed.
        escaped = violation.escaped or (None if violation.level == "shadow" else False)
        stage = LATER_FIX if escaped and violation.stage != "ci" else violation.stage
        week, outcome = int(violation.met_at // DAY - _MONDAY) // 7, violation.outcome
        groups[week, violation.repo, violation.shield, stage, outcome, escaped] += 1
        if escaped is False and outcome == "fixed":
            corrected[round(violation.fixed_at - violation.met_at)] += 1
    total: Counter[str] = Counter()
    weeks: defaultdict[int, Counter[str]] = defaultdict(Counter)
    repos: defaultdict[str, Counter[str]] = defaultdict(Counter)
    shields: defaultdict[str, Counter[str]] = defaultdict(Counter)
    stages: Counter[str] = Counter()
    for (week, repo, shield, stage, outcome, escaped), number in groups.items():
        if stage != LATER_FIX:
            shields[shield].update({"fired": number, outcome: number})
        if escaped is not None:
            stages[stage] += number
            for counts in (total, weeks[week], repos[repo], shields[shield]):
                counts["escaped" if escaped else "caught"] += number
    return {
        **_share(total),
        "shields": [
            {"id": name, **{key: counts[key] for key in ("fired", *_OUTCOMES, "escaped")}}
            for name, counts in _largest_first(shields, "fired", "escaped")
        ],
        "weeks": [{"week": _monday(week), **_share(weeks[week])} for week in sorted(weeks)],
        "repos": [{"name": n, **_share(c)} for n, c in _largest_first(repos, "caught", "escaped")],
        "stages": [{"stage": stage, "count": stages[stage]} for stage in RANKS if stages[stage]],
        "self_correction_seconds": spread(corrected),
        "latency_ms": [
            {"stage": s, **spread(tally.latency[s])} for s in RANKS if s in tally.latency
        ],
        "tiers": [{"tier": t, "count": tally.tiers[t]} for t in _TIERS if tally.tiers[t]],
        "events": tally.events,
    }


def _share(counts: Counter[str]) -> Row:
    met = counts["caught"] + counts["escaped"]
    return {
        "caught": counts["caught"],
        "escaped": counts["escaped"],
        "caught_share": round(counts["caught"] / met, 4) if met else None,
        "small_sample": met < SMALL_SAMPLE,
    }


def _largest_first(rows: dict[str, Counter[str]], *keys: str) -> Iterable[tuple[str, Counter[str]]]:
    return sorted(rows.items(), key=lambda row: (-sum(row[1][key] for key in keys), row[0]))


def _monday(week: int) -> str:
    return (datetime.date(1970, 1, 1) + datetime.timedelta(days=week * 7 + _MONDAY)).isoformat()


def spread(counts: Counter[int]) -> Row:
    """The median and 95th percentile, by nearest rank, of values given with their frequency."""
    values = sorted(counts)
    running = list(accumulate(counts[value] for value in values))
    size = running[-1] if running else 0
    median, high = (values[bisect_left(running, size * q)] if size else None for q in (0.5, 0.95))
    return {"count": size, "median": median, "p95": high, "small_sample": size < SMALL_SAMPLE}
