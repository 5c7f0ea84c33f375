"""What an agent is told as its session starts, so that it writes correctly the first time."""

from __future__ import annotations

import re

from hookshield.engine.policy import Policy
from hookshield.engine.shield import Shield

MAX_CHARACTERS = 1990
_LONGEST_LINE = 170
_INTRODUCTION = (
    "hookshield checks what you write and run here. Class A shields refuse; Class B advise. "
    "Mend the cause of a finding. Never skip hooks, edit .shields/ or hook settings, or waive "
    "Class A: ask the person. You may run `shield check`, `shield explain ID` and `shield draft`."
)
_METAVARIABLE = re.compile(r"\$+[A-Z_][A-Z0-9_]*")


def brief(policy: Policy) -> str:
    """A team's own rules come first and in words: no model has met them before."""
    active = [shield for shield in policy.shields() if shield.level_for(agent=True) in ("A", "B")]
    active.sort(key=lambda shield: shield.level_for(agent=True))
    own = [shield for shield in active if shield.origin != "built-in" or shield.pack == "policy"]
    usual = [shield for shield in active if shield.origin == "built-in" and shield.pack != "policy"]
    blocking, advising = (_named(usual, level) for level in "AB")

    rest = "{} more: run `shield list`."
    room = MAX_CHARACTERS - len(f"{_INTRODUCTION}\n{blocking}\n{rest.format(len(active))}")
    lines = [_INTRODUCTION]
    described = [(1, _described(shield)) for shield in own]
    # The newest lessons, after the first few rules, so that neither crowds out the other.
    described[5:5] = [(0, _shortened(f"- Lesson: {lesson}")) for lesson in policy.lessons[:3]]
    advised = sum(shield.level_for(agent=True) == "B" for shield in usual)
    left_out = 0
    for count, line in [*described, (advised, advising)]:
        if len(line) < room:
            lines.append(line)
            room -= len(line) + 1
        else:
            left_out += count
    lines.insert(len(lines) - (lines[-1] == advising), blocking)
    lines.append(rest.format(left_out) if left_out else "")
    return "\n".join(filter(None, lines))[:MAX_CHARACTERS]


def _named(shields: list[Shield], level: str) -> str:
    ids = [shield.id for shield in shields if shield.level_for(agent=True) == level]
    return f"Class {level}: {', '.join(ids)}." if ids else ""


def _described(shield: Shield) -> str:
    words = _METAVARIABLE.sub("...", f"{shield.message} {shield.fix}")
    return _shortened(f"- {shield.id} ({shield.level_for(agent=True)}): {words}")


def _shortened(line: str) -> str:
    line = " ".join(line.split())
    return line if len(line) <= _LONGEST_LINE else f"{line[: _LONGEST_LINE - 3]}..."
