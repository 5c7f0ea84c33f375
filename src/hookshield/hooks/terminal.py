"""What a person sees of a verdict, from a git hook or from `shield check`."""

from __future__ import annotations

import os
import sys

from hookshield.engine.findings import Verdict
from hookshield.engine.render import place, printable, render_findings, summary


def say(text: str) -> None:
    print(f"shield: {text}", file=sys.stderr)


def print_verdict(
    verdict: Verdict, scope: str, *, quiet: bool = False, guard: bool = False
) -> None:
    """`quiet` prints nothing for a clean change. `guard` is for the log of GitHub Actions."""
    colour = sys.stderr.isatty() and not os.environ.get("NO_COLOR") and os.getenv("TERM") != "dumb"
    # What blocks comes last, where the eye lands.
    rows = [render_findings([*verdict.advice, *verdict.blocking], colour) + "\n"]
    rows = rows if verdict.findings else []
    rows += [
        f"waived {f.shield}{' at ' + place(f) if f.path else ''}: {printable(f.waiver)}"
        for f in verdict.waived
    ]
    rows += [f"shield: {printable(note)}" for note in verdict.notes]
    if totals := summary(verdict):
        rows.append(f"shield: {totals} in {scope}")
    elif not quiet:
        rows.append(f"shield: nothing found in {scope}")
    if rows and guard:
        # Quoted code could otherwise pass for a command to the runner.
        token = os.urandom(16).hex()
        rows = [f"::stop-commands::{token}", *rows, f"::{token}::"]
    if rows:
        print("\n".join(rows), file=sys.stderr)
