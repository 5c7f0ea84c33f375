"""The newest commit of every repository, readable on this machine."""

from __future__ import annotations

import hashlib
import os
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from hookshield.errors import ShieldError
from hookshield.files import locked, write_atomically
from hookshield.fleet import urls
from hookshield.fleet.registry import Repo
from hookshield.fleet.remote import (
    DEFAULT_JOBS,
    DEFAULT_TIMEOUT,
    Network,
    Progress,
    RemoteError,
    cache_path,
    in_parallel,
)
from hookshield.git import Git

_TIP = "refs/mirror/tip"
_FETCHED = "fetched"


class Mirror(NamedTuple):
    """A repository to read and never to write. It can be sent to another process.

    `error` says why it could not be brought up to date; `commit` is then the last one seen, if
    any. With neither, the repository is empty.
    """

    repo: Repo
    path: str
    commit: str | None
    error: str = ""

    @property
    def git(self) -> Git:
        return Git(os.path.dirname(self.path), env={"GIT_DIR": self.path})


def fetch_mirrors(
    repos: Sequence[Repo],
    *,
    jobs: int = DEFAULT_JOBS,
    timeout: float = DEFAULT_TIMEOUT,
    max_age: float = 0,
    depth: int = 1,
    progress: Progress | None = None,
) -> list[Mirror]:
    """One mirror for each repository, in order, with at least its last `depth` commits.

    A folder on this machine is read where it is. Any other is fetched into the cache, unless
    that was done in the last `max_age` seconds.
    """
    network = Network(timeout)

    def mirror(repo: Repo) -> Mirror:
        try:
            if folder := urls.local_path(repo.url):
                return _in_place(repo, folder)
            return _cached(repo, network, max_age, depth)
        except ShieldError as error:
            return Mirror(repo, "", None, urls.redact(error.message))
        except OSError as error:
            return Mirror(repo, "", None, f"{error.filename}: {error.strerror}")

    return in_parallel(repos, mirror, jobs, progress)


def _in_place(repo: Repo, folder: str) -> Mirror:
    candidates = (os.path.join(folder, ".git"), folder, f"{folder}.git")
    path = next((each for each in candidates if os.path.exists(each)), folder)
    if not os.path.isfile(path) and not os.path.isfile(os.path.join(path, "HEAD")):
        raise RemoteError(f"{folder} is not a git repository")
    git = Mirror(repo, path, None).git
    commit = git.find_commit(_source(repo))
    if not commit and (repo.branch or git.text("for-each-ref", "--count=1", "refs/heads")):
        raise RemoteError(_no_branch(repo))
    return Mirror(repo, path, commit)


def _cached(repo: Repo, network: Network, max_age: float, depth: int) -> Mirror:
    identity = repr((urls.address_of(urls.redact(repo.url)), repo.branch, depth))
    path = cache_path("mirrors", hashlib.sha256(identity.encode()).hexdigest()[:24])
    stamp = os.path.join(path, _FETCHED)
    with locked(f"{path}.lock", wait=network.timeout) as held:
        if not held:
            raise RemoteError("another process is still fetching it")
        commit = _intact_tip(path) if os.path.exists(stamp) else None
        if commit and time.time() - os.path.getmtime(stamp) < max_age:
            return Mirror(repo, path, commit)
        try:
            if commit:
                _update(repo, network, path, depth)
            elif not _create(repo, network, path, depth):
                return Mirror(repo, path, None)
        except RemoteError as error:
            return Mirror(repo, path, commit, error.message)
        write_atomically(stamp, "")
        return Mirror(repo, path, _intact_tip(path))


def _intact_tip(path: str) -> str | None:
    done = Git(path, env={"GIT_DIR": path}).attempt("rev-parse", _TIP, f"{_TIP}^{{tree}}")
    return None if done.returncode else done.stdout.split()[0].decode()


def _create(repo: Repo, network: Network, path: str, depth: int) -> bool:
    """False if the repository is empty. A clone learns the hash format, as `init` cannot."""
    shutil.rmtree(path, ignore_errors=True)
    outside = network.git(os.path.dirname(path))
    options = ["--bare", "--quiet", "--template=", "--no-tags", "--origin=origin"]
    options += [f"--depth={depth}", *([f"--branch={repo.branch}"] if repo.branch else [])]
    network.run(outside, repo.url, "clone", *options, "--", repo.url, path)
    git = network.git(path, bare=True)
    git.run("config", "--remove-section", "remote.origin")  # The URL may hold a credential.
    if commit := git.find_commit("HEAD"):
        git.run("update-ref", _TIP, commit)
    elif network.run(outside, repo.url, "ls-remote", "--heads", "--", repo.url):
        raise RemoteError(_no_branch(repo))
    return bool(commit)


def _update(repo: Repo, network: Network, path: str, depth: int) -> None:
    # Only a run that was killed can have left these, since this one holds the mirror's lock.
    for name in ("shallow.lock", f"{_TIP}.lock"):
        with suppress(FileNotFoundError):
            os.unlink(os.path.join(path, name))
    options = ("--quiet", "--no-tags", "--no-write-fetch-head", f"--depth={depth}")
    refspec = f"+{_source(repo)}:{_TIP}"
    git = network.git(path, bare=True)
    network.run(git, repo.url, "fetch", *options, "--", repo.url, refspec)


def _source(repo: Repo) -> str:
    return f"refs/heads/{repo.branch}" if repo.branch else "HEAD"


def _no_branch(repo: Repo) -> str:
    if repo.branch:
        return f"it has no branch '{repo.branch}'"
    return "its default branch does not exist; name another with `branch:`"
