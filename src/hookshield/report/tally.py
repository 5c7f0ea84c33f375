"""One pass over events, which follows each violation from first sight to its end."""

from __future__ import annotations

import sys
from collections import Counter, defaultdict

from hookshield.engine.unchecked import UNCHECKED
from hookshield.ledger.reading import Event, Ledger, events_in

DAY = 86_400
LATER_FIX = "later fix"
# How far a change had come. A check at one stage sees all that passed through the earlier ones.
RANKS = {"write": 1, "shell": 1, "turn": 2, "commit": 3, "push": 4, "ci": 5, LATER_FIX: 6}
_COMMIT, _PUSH, _CI = RANKS["commit"], RANKS["push"], RANKS["ci"]
_LAST_SECOND = 32_503_680_000  # the year 3000


class Violation:
    """A shield, a path and a hash of the match, in one repository, however often it was met."""

    __slots__ = ("fixed_at", "level", "met_at", "ranks", "reason", "repo", "shield", "stage")

    def __init__(self, repo: str, shield: str, stage: str, at: float) -> None:
        self.repo, self.shield, self.stage, self.met_at = repo, shield, stage, at
        self.level = self.reason = ""
        self.ranks = 0  # a bit for each rank at which it was met
        self.fixed_at = 0.0

    @property
    def escaped(self) -> bool:
        return self.stage == "ci" or self.ranks >> RANKS[LATER_FIX] > 0

    @property
    def rank_that_shows_fix(self) -> int:
        """The lowest at which a check would meet it again. Once let through, it is old there."""
        reached = self.ranks.bit_length() - 1
        return reached if self.level == "A" or reached >= _CI else max(reached + 1, _COMMIT)

    @property
    def outcome(self) -> str:
        """waived, fixed, bypassed, ignored or open. Only Class A can be bypassed."""
        if self.reason:
            return "waived"
        if self.fixed_at:
            return "fixed"
        furthest, stages = self.ranks.bit_length() - 1, self.ranks.bit_count()
        if self.level == "A":
            return "bypassed" if (self.ranks >> _COMMIT).bit_count() > 1 else "open"
        went_on = furthest >= _PUSH or (furthest == _COMMIT and stages > 1)
        return "ignored" if self.level == "B" and went_on else "open"


class Tally:
    def __init__(self, since: float = 0) -> None:
        self.since = since
        self.events = self.unreadable = 0
        self.violations: dict[str, Violation] = {}
        self.latency: defaultdict[str, Counter[int]] = defaultdict(Counter)
        self.commits_by_day: Counter[int] = Counter()
        self.tiers: Counter[str] = Counter()
        self.hits: defaultdict[str, list[tuple[float, int]]] = defaultdict(list)
        # What this clone has met and not yet been seen to fix: by the rank that would show a fix,
        # then by path. A check so looks only at those that it settles.
        self._open: list[dict[str, list[Violation]]] = []

    def add(self, ledger: Ledger) -> None:
        self._open = [{} for _ in RANKS]
        for segment in ledger.segments:
            for event in events_in(segment):
                try:
                    assert event
                    self._take(event, ledger.repo)
                    self.events += 1
                except (AssertionError, AttributeError, LookupError, TypeError, ValueError):
                    self.unreadable += 1

    def _take(self, event: Event, repo: str) -> None:
        kind, at = event["event"], event["t"]
        if not 0 < at < _LAST_SECOND:
            raise ValueError(at)
        if kind == "check":
            if at >= self.since:
                self._check(event, repo, at)
        elif kind in ("route", "verify") and at >= self.since:
            self.tiers[sys.intern(event["tier"])] += 1
        elif kind == "escape" and at >= self.since:
            entry = [event["shield"], event.get("path", ""), event.get("hash", ""), ""]
            fixed_at = min(float(event.get("incident_at") or at), at)
            self._meet(entry, repo, LATER_FIX, fixed_at).fixed_at = fixed_at
        elif kind == "hits":
            self.hits[event["shield"]].append((at, int(event["count"])))

    def _check(self, event: Event, repo: str, at: float) -> None:
        stage = event["stage"]
        rank = RANKS[stage]
        if "ms" in event:
            self.latency[stage][int(event["ms"])] += 1
        if rank == _COMMIT:
            self.commits_by_day[int(at // DAY)] += 1
        for waiting in self._open[1 : rank + 1]:
            # A finding about a command or a push has no path, and waits under its stage.
            for path in (*event["paths"], stage) if waiting else ():
                for violation in waiting.pop(path, ()):
                    if not violation.fixed_at and violation.rank_that_shows_fix <= rank:
                        violation.fixed_at = at
        for entry in event.get("found", ()):
            if entry[0] != UNCHECKED.id:
                violation = self._meet(entry, repo, stage, at)
                violation.fixed_at = 0.0
                waiting = self._open[violation.rank_that_shows_fix]
                waiting.setdefault(entry[1] or stage, []).append(violation)

    def _meet(self, entry: list[str], repo: str, stage: str, at: float) -> Violation:
        key = "\0".join((repo, *entry[:3]))
        violation = self.violations.get(key)
        if violation is None:
            violation = Violation(repo, sys.intern(entry[0]), sys.intern(stage), at)
            self.violations[key] = violation
        elif at < violation.met_at:
            violation.met_at, violation.stage = at, sys.intern(stage)
        violation.ranks |= 1 << RANKS[stage]
        violation.level = sys.intern(entry[3]) or violation.level
        if entry[4:]:
            violation.reason = sys.intern(entry[4])
        return violation
