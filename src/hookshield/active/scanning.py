"""Choosing the shields for a scan of the fleet."""

from __future__ import annotations

import os
from collections.abc import Sequence

from hookshield.active import load_policy
from hookshield.engine.loading import load_shields
from hookshield.engine.shield import Shield
from hookshield.errors import ShieldError, did_you_mean
from hookshield.fleet.policy import Policy
from hookshield.fleet.scan import can_scan
from hookshield.workspace import Workspace


def shields_to_scan(
    workspace: Workspace | None, ids: Sequence[str], paths: Sequence[str]
) -> list[Shield]:
    """Those named, or else all in `paths`, or else all of the fleet's."""
    known, default = _known(workspace, ids, paths)
    for name in ids:
        if name not in known:
            raise ShieldError(f"there is no shield '{name}'", did_you_mean(name, list(known)))
        if not can_scan(known[name]):
            raise ShieldError(
                f"'{name}' judges a change, so it finds nothing in files as they stand",
                hint="`shield check --history` in a repository tries it on past commits",
            )
    chosen = [known[name] for name in dict.fromkeys(ids)] or list(filter(can_scan, default))
    if not chosen:
        raise ShieldError("there is no shield to scan with", "name one, or pass `--shield PATH`")
    return chosen


def _known(
    workspace: Workspace | None, ids: Sequence[str], paths: Sequence[str]
) -> tuple[dict[str, Shield], list[Shield]]:
    if paths:
        listed = default = load_shields(*paths)
    elif policy := Policy.at(workspace):
        folder = policy.workspace.path("shields")
        default = load_shields(folder) if os.path.isdir(folder) else []
        drafts = (os.path.join(policy.queue, f"{name}.yaml") for name in ids)
        queued = load_shields(*filter(os.path.isfile, drafts))
        listed = [*load_policy(workspace).catalogue(), *default, *queued]
    else:
        listed = load_policy(workspace).catalogue()
        default = [shield for shield in listed if shield.origin == "fleet"]
    return {shield.id: shield for shield in listed}, default
