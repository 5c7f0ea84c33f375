"""The cost of one whole process, on Linux."""

from __future__ import annotations

import ctypes
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

PR_SET_CHILD_SUBREAPER = 36


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the largest process's peak, and never under this one's


def measure(repo: Path, *command: str, stdin: str = "", allowed: tuple[int, ...] = (0,)) -> Cost:
    """What it prints goes to `output_of(repo)`."""
    # A hook answers without waiting for its worker, whose memory counts too.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    given, printed = repo / ".git/input", repo / ".git/output"
    given.write_text(stdin)
    with open(given) as source, open(printed, "w") as output, open(os.devnull, "w") as nowhere:
        started = time.perf_counter()
        child = subprocess.Popen(command, cwd=repo, stdin=source, stdout=output, stderr=nowhere)
        _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - started
    if (code := os.waitstatus_to_exitcode(status)) not in allowed:
        sys.exit(f"`{' '.join(command)}` exited {code} in {repo}")
    peak = usage.ru_maxrss
    with suppress(ChildProcessError):
        while True:
            peak = max(peak, os.wait3(0)[2].ru_maxrss)
    return Cost(seconds, peak / 1024)


def median(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def git(repo: Path, *args: str) -> None:
    person = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")
    subprocess.run(["git", "-C", repo, *person, *args], check=True)


def output_of(repo: Path) -> str:
    return (repo / ".git/output").read_text()
