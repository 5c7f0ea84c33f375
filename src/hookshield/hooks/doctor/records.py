"""What the doctor finds."""

from __future__ import annotations

from typing import NamedTuple

LIVE = "live"
VIOLATED_SHIELD = "conflict-markers"
VIOLATION = f"{'<' * 7} HEAD\nshield\n{'=' * 7}\ndoctor\n{'>' * 7} probe\n"
SECONDS_PER_HOOK = 120


class Diagnosis(NamedTuple):
    name: str
    state: str  # live, missing, broken, untrusted or disabled
    detail: str
    mend: str = ""
    configured: bool = True  # someone set it up, so it ought to be live

    @property
    def fails(self) -> bool:
        return self.configured and self.state != LIVE


def last_words(output: str) -> str:
    """The end of what a hook printed, to follow a sentence about it."""
    words = " ".join(output.split())[-200:]
    return f": {words}" if words else ""
