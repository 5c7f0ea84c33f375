"""The cost of one whole process, on Linux."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # at its peak, and never under this process's own


def measure(repo: Path, *command: str, stdin: str = "", allowed: tuple[int, ...] = (0,)) -> Cost:
    """What it prints goes to `output_of(repo)`."""
    given, printed = repo / ".git/input", repo / ".git/output"
    given.write_text(stdin)
    with open(given) as source, open(printed, "w") as output, open(os.devnull, "w") as nowhere:
        started = time.perf_counter()
        child = subprocess.Popen(command, cwd=repo, stdin=source, stdout=output, stderr=nowhere)
        _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - started
    if (code := os.waitstatus_to_exitcode(status)) not in allowed:
        sys.exit(f"`{' '.join(command)}` exited {code} in {repo}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def output_of(repo: Path) -> str:
    return (repo / ".git/output").read_text()
