"""`shield report` over a large ledger, beside a bare parse of the same lines.

Usage: python benchmarks/report.py [--events N] [--keep DIR]
"""

from __future__ import annotations

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from measuring import measure, output_of

SHIELDS = ["secret", "test-disabled", "swallowed-exception", "elided-code", "tls-off", "stub-left"]
STAGES = {"write": 70, "shell": 15, "turn": 5, "commit": 6, "push": 3, "ci": 1}
SECONDS_SPANNED = 180 * 86_400
EVENTS_PER_SEGMENT = 60_000
BARE_PARSE = """import glob, json
for path in glob.glob(".git/shield/ledger/*.jsonl"):
    for line in open(path): json.loads(line)
"""


def events(total: int) -> Iterator[dict[str, object]]:
    """One check in ten meets a violation that is new, which is the report's costly case."""
    dice = random.Random(0)
    start = time.time() - SECONDS_SPANNED
    for number, stage in enumerate(dice.choices(list(STAGES), list(STAGES.values()), k=total)):
        event: dict[str, object] = {"v": 1, "t": start + SECONDS_SPANNED * number // total}
        if dice.random() < 0.01:
            tier = dice.choices(["inner", "boundary", "scan", "full"], [12, 4, 3, 1])[0]
            yield event | {"event": "route", "tier": tier}
            continue
        path = f"src/module_{dice.randrange(5000)}.py"
        event |= {"event": "check", "stage": stage, "paths": [path], "ms": dice.randint(20, 90)}
        if dice.random() < 0.1:
            shield = dice.randrange(len(SHIELDS))
            level = "A" if shield % 2 else "B"
            event["found"] = [[SHIELDS[shield], path, dice.randbytes(8).hex(), level]]
        yield event


def write_ledger(repo: Path, total: int) -> None:
    subprocess.run(["git", "init", "-q", repo], check=True)
    folder = repo / ".git/shield/ledger"
    folder.mkdir(parents=True)
    stream = events(total)
    for start in range(0, total, EVENTS_PER_SEGMENT):
        with open(folder / f"events-{start:012}.jsonl", "w") as segment:
            for _, event in zip(range(EVENTS_PER_SEGMENT), stream, strict=False):
                print(json.dumps(event, separators=(",", ":")), file=segment)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--keep", metavar="DIR", help="work in this new folder, and leave it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        repo = Path(options.keep or scratch)
        write_ledger(repo, options.events)
        bare, _ = measure(repo, sys.executable, "-c", BARE_PARSE)
        seconds, megabytes = measure(repo, "shield", "report", "--format=json", "--html=r.html")
        counted = json.loads(output_of(repo))["events"]
    print(f"{counted:,} events: {seconds:.1f} s, {megabytes:.0f} MB")
    print(f"report/parse: {seconds / bare:.2f}")


if __name__ == "__main__":
    main()
