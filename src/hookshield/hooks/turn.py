"""What an agent changed in one turn, by whatever means, and nothing that others did."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import partial

from hookshield.engine.change import Change, FileChange
from hookshield.engine.snapshots import Disk, Overlay, Snapshot, Stored
from hookshield.engine.source import Source
from hookshield.errors import ShieldError
from hookshield.files import read_text
from hookshield.git import Delta, Git
from hookshield.hooks.baseline import Baseline, log_entries, signature, status
from hookshield.workspace import Workspace

Versions = dict[str, Source | None]

_STATUS_SECONDS = 30
_NEWEST_STASHES = 3


def turn_change(workspace: Workspace, baseline: Baseline) -> tuple[Change, list[str]]:
    """The change, and the changed files that it lacks because the baseline has no copy."""
    if "failure" in baseline:
        raise ShieldError(
            f"the work tree could not be read as the turn began: {baseline['failure']}"
        )
    git = Git(workspace.root)
    start = baseline["head"] or git.empty_tree
    head, dirty = status(workspace, _STATUS_SECONDS)
    committed = git.diff_trees(start, head) if head and head != start else []
    uncommitted = baseline["uncommitted"]
    uncopied = {path: about for path, about in uncommitted.items() if isinstance(about, tuple)}
    paths = {*dirty, *uncommitted, *_paths_of(committed)} - {*uncopied}

    copies = [Source(path, data) for path, data in uncommitted.items() if isinstance(data, bytes)]
    before = Overlay(Stored(git, partial(git.tree, start)), copies, uncommitted)
    after = Disk(workspace.root)
    old, new = _versions(before, paths), _versions(after, paths)
    paths = {path for path in paths if not _same(old[path], new[path])}

    # A file as others left it is not the agent's work. One that it went on to edit is judged like
    # a merge: a finding must be new against every version.
    theirs = [
        _versions(Stored(git, partial(git.tree, commit)), paths & _paths_of(deltas))
        for commit, since in (_others_commits(git, workspace, baseline, head) if paths else ())
        if (deltas := git.diff_trees(since or start, commit))
    ]
    paths -= {path for some in theirs for path in some if _same(some[path], new[path])}

    def change_from(versions: Versions) -> Change:
        pairs = [(versions[path], new[path]) for path in sorted(paths)]
        files = [FileChange(*pair) for pair in _with_renames(pairs, committed)]
        return Change(files, "turn", agent=True, root=workspace.root, before=before, after=after)

    change = change_from(old)
    change.other_parents = [change_from(old | some) for some in theirs if paths & {*some}]
    now = {path: signature(workspace.path(path)) for path in uncopied}
    return change, [path for path, about in uncopied.items() if now[path] not in (about, None)]


def _paths_of(deltas: list[Delta]) -> set[str]:
    return {path for delta in deltas for path in (delta.old_path, delta.path)}


def _versions(snapshot: Snapshot, paths: Iterable[str]) -> Versions:
    absent: Versions = dict.fromkeys(paths)
    return absent | {source.path: source for source in snapshot.sources(absent)}


def _same(one: Source | None, other: Source | None) -> bool:
    if not (one and other):
        return one is other
    # On disk a file may have other line ends than git holds. Fresh copies keep nothing in memory.
    first, second = (side.fresh().data.replace(b"\r\n", b"\n") for side in (one, other))
    return first == second


def _with_renames(
    pairs: list[tuple[Source | None, Source | None]], committed: list[Delta]
) -> list[tuple[Source | None, Source | None]]:
    """Joins a deleted file to the new one that git, or its content, shows it became."""
    gone = {old.path: old for old, new in pairs if old and not new}
    by_git = {delta.path: delta.old_path for delta in committed}
    by_content = {hash(old.data): path for path, old in gone.items()}
    joined = []
    for old, new in pairs:
        if new and not old and gone:
            old = gone.pop(by_content.get(hash(new.data)) or by_git.get(new.path, ""), None)
        if new:
            joined.append((old, new))
    return [*joined, *((old, None) for old in gone.values())]


def _others_commits(
    git: Git, workspace: Workspace, baseline: Baseline, head: str
) -> list[tuple[str, str]]:
    """Commits that the agent only took in, each with its parent if that is all it brought."""
    commits: list[str] = []
    if head and head != baseline["head"]:
        not_start = [f"^{baseline['head']}"] if baseline["head"] else []
        rows = git.text("rev-list", "--parents", head, *not_start, "--").splitlines()
        parents = {row.split()[0]: row.split()[1:] for row in rows}
        own = _own_commits(git, workspace, baseline, head) & {*parents}
        reached = {head, *(parent for commit in own for parent in parents[commit])}
        commits += sorted(reached - own - {baseline["head"]})
    for name in ("MERGE_HEAD", "REBASE_HEAD"):
        if os.path.isfile(path := os.path.join(workspace.git_dir, name)):
            commits += read_text(path).split()
    stashes = [each for each in baseline["stashes"][-_NEWEST_STASHES:] if git.find_commit(each)]
    # A stash keeps untracked files in its third parent.
    untracked = filter(None, (git.find_commit(f"{stash}^3") for stash in stashes))
    return [
        *((commit, "") for commit in commits),
        *((stash, f"{stash}^") for stash in stashes),
        *((commit, git.empty_tree) for commit in untracked),
    ]


def _own_commits(git: Git, workspace: Workspace, baseline: Baseline, head: str) -> set[str]:
    """The reflog knows them even once they are pushed, and whoever is named as their author."""
    entries = log_entries(workspace.git_dir, "HEAD", baseline["reflog_size"])
    if entries is None:
        return set(git.text("rev-list", head, "--not", "--remotes", "--").split())
    return {commit for commit, reason in entries if _made_a_commit(reason)}


def _made_a_commit(reason: str) -> bool:
    if reason.startswith("commit"):
        return True
    only_moved = reason.startswith(("checkout:", "reset:")) or reason.lower().endswith(
        ": fast-forward"
    )
    return not only_moved and not any(
        f"({step}): " in reason for step in ("start", "finish", "abort")
    )
