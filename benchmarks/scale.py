"""How a check's time and memory grow, with the default shields.

Usage: python benchmarks/scale.py
"""

from __future__ import annotations

import json
import sysconfig
import tempfile
from collections.abc import Iterable
from pathlib import Path

from measuring import git, measure, median, output_of

STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))
SAMPLE = (STANDARD_LIBRARY / "textwrap.py").read_text(encoding="utf-8")
CHECK = ("shield", "check", "--staged")


def staged(repo: Path, files: Iterable[tuple[str, str]]) -> Path:
    repo.mkdir()
    git(repo, "init", "-q")
    git(repo, "commit", "-q", "--allow-empty", "-m", "Start")
    measure(repo, *CHECK)  # builds the index
    for name, text in files:
        (repo / name).write_text(text, encoding="utf-8")
    git(repo, "add", "-A")
    return repo


def agent_events(repo: Path) -> None:
    git(repo, "commit", "-qm", "Add")
    edit = {"file_path": "a.py", "old_string": "import re\n", "new_string": "import os, re\n"}
    tools = {"Edit": edit, "Bash": {"command": "git add -A && git commit -m 'Wrap text'"}}
    event = {"hook_event_name": "PreToolUse", "session_id": "benchmark", "cwd": str(repo)}
    payloads = [json.dumps(event | {"tool_name": t, "tool_input": i}) for t, i in tools.items()]
    rounds = [[measure(repo, "shield", "hook", stdin=text) for text in payloads] for _ in range(41)]
    write, shell = map(median, zip(*rounds, strict=True))
    refused = measure(repo, "shield", "hook", stdin=payloads[0].replace("os, re", "(os"))
    if "syntax-error" not in output_of(repo):
        raise SystemExit("the hook let a broken write through")
    print(f"a write: {write.megabytes:.0f} MB, and {refused.megabytes:.0f} MB if refused")
    print(f"shell/write: {shell.seconds / write.seconds:.2f}")


def many_files(folder: Path) -> None:
    seconds = []
    for size in (200, 2000):
        files = ((f"m{n}.py", f"{SAMPLE}number = {n}\n") for n in range(size))
        repo = staged(folder / str(size), files)
        seconds.append(median(measure(repo, *CHECK) for _ in range(3)).seconds)
    print(f"2,000 files/200 files: {seconds[1] / seconds[0]:.1f} ({seconds[1]:.1f} s)")


def huge_file(folder: Path) -> None:
    repo = staged(folder / "huge", [("huge.py", SAMPLE * (60_000_000 // len(SAMPLE)))])
    cost = measure(repo, *CHECK, allowed=(0, 1))
    print(f"a 60 MB file: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        agent_events(staged(Path(scratch, "agent"), [("a.py", SAMPLE)]))
        many_files(Path(scratch))
        huge_file(Path(scratch))
