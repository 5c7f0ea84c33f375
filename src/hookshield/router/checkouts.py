"""Somewhere that holds exactly one commit, for commands to run in."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from hookshield.git import Git, neutral_environment

NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}")
_PYTHON_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")


def is_clean_at(git: Git, commit: str, *, untracked: bool = True) -> bool:
    """Whether the work tree is that commit and, with `untracked`, holds no other file."""
    if git.find_commit("HEAD") != commit:
        return False
    # Git does not look at files marked assume-unchanged or skip-worktree.
    if any(not row.startswith("H ") for row in git.names("ls-files", "-v", "-z")):
        return False
    others = f"--untracked-files={'normal' if untracked else 'no'}"
    status = ("status", "--porcelain", "--ignore-submodules=none", others)
    return not git.run("--no-optional-locks", *status, "--", ":(top,exclude).shields/plans")


@contextmanager
def scratch_worktree(git: Git, commit: str) -> Iterator[str]:
    """Outside the repository, since tools look for their settings in the folders above."""
    with tempfile.TemporaryDirectory(prefix="shield-", ignore_cleanup_errors=True) as parent:
        folder = os.path.join(parent, os.path.basename(git.cwd))
        whole = ("-c", "core.sparseCheckout=false")
        git.run(*NO_HOOKS, *whole, "worktree", "add", "--quiet", "--detach", folder, commit)
        try:
            yield folder
        finally:
            git.attempt("worktree", "remove", "--force", folder)


def environment_for(checkouts: Iterable[str]) -> dict[str, str]:
    """An environment where Python imports from these folders, ahead of any installed copy."""
    environment = neutral_environment()
    roots = [root for folder in checkouts for root in _import_roots(folder)]
    if roots:
        inherited = environment.get("PYTHONPATH")
        environment["PYTHONPATH"] = os.pathsep.join([*roots, *filter(None, [inherited])])
    return environment


def _import_roots(folder: str) -> list[str]:
    if not any(os.path.exists(os.path.join(folder, name)) for name in _PYTHON_MANIFESTS):
        return []
    source = os.path.join(folder, "src")
    is_layout = os.path.isdir(source) and not os.path.exists(os.path.join(source, "__init__.py"))
    return [source if is_layout else folder]
