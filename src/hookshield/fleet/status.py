"""Asking every remote which release it holds, and whether anything there runs it."""

from __future__ import annotations

from collections.abc import Sequence

from hookshield.fleet import enforcement
from hookshield.fleet.clones import Clone, Heads
from hookshield.fleet.forge import Request, forge_for
from hookshield.fleet.registry import Repo
from hookshield.fleet.release import Release
from hookshield.fleet.remote import Network, Progress, RemoteError
from hookshield.fleet.survey import (
    BEHIND,
    CURRENT,
    MODIFIED,
    PENDING,
    REQUEST_BRANCH,
    Holding,
    Standing,
    each_remote,
    files_for,
)


def fleet_status(
    release: Release | None,
    repos: Sequence[Repo],
    network: Network,
    jobs: int,
    progress: Progress | None = None,
) -> list[Standing]:
    def ask(repo: Repo, clone: Clone) -> Standing:
        heads = clone.heads()
        held = Holding.at(clone, clone.fetch(heads))
        standing = _compare(release, repo, clone, held)
        if release and standing.state == BEHIND and repo.mode == "pr":
            standing = _with_request(standing, release, repo, clone, heads, network)
        return standing._replace(enforced=enforcement.is_enforced(clone, held.commit))

    return each_remote(repos, ask, network, jobs, progress)


def _compare(release: Release | None, repo: Repo, clone: Clone, held: Holding) -> Standing:
    if release and held.is_exactly(files_for(release, repo)):
        return Standing(repo.name, CURRENT, release.number)
    if not held.entries:
        return Standing(repo.name, BEHIND, detail=held.obstacle)
    number = held.number(clone)
    if fault := held.fault(clone):
        return Standing(repo.name, MODIFIED, number, fault)
    if not release or (number or 0) > release.number:
        return Standing(repo.name, MODIFIED, number, "the policy repository has no such release")
    if number != release.number:
        return Standing(repo.name, BEHIND, number)
    own = held.release(clone)
    if held.is_exactly(release.for_member(own.tags, own.branch).files()):
        return Standing(repo.name, BEHIND, number, "its entry in registry.yaml has changed")
    return Standing(repo.name, MODIFIED, number, f"its files are not those of release {number}")


def _with_request(
    standing: Standing, release: Release, repo: Repo, clone: Clone, heads: Heads, network: Network
) -> Standing:
    if REQUEST_BRANCH not in heads.tips:
        return standing
    proposed = Holding.at(clone, clone.fetch(heads, REQUEST_BRANCH))
    if not proposed.is_exactly(files_for(release, repo)):
        return standing
    request = Request(REQUEST_BRANCH, heads.branch, "", "")
    try:
        link = forge_for(repo.url, repo.forge, network).find(request)
    except RemoteError as error:
        return standing._replace(detail=f"cannot ask for its pull request: {error.message}")
    if link is None:
        return standing._replace(detail=f"{REQUEST_BRANCH} has no open pull request")
    return standing._replace(state=PENDING, detail=link)
