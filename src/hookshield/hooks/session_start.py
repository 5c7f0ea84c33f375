"""The start of a session: the brief, and a look for a newer release of the fleet's shields."""

from __future__ import annotations

import os
import sys

from hookshield.active import load_policy
from hookshield.hooks.brief import brief
from hookshield.hooks.events import Event, Reply
from hookshield.hooks.session import Session
from hookshield.workspace import Workspace


def respond(event: Event, workspace: Workspace, session: Session) -> Reply:
    if os.path.isdir(workspace.path(".shields", "fleet")) or os.path.isdir(
        workspace.state("fleet")
    ):
        _start_sync(workspace)
    policy = load_policy(workspace)
    return Reply(advice=brief(policy), notice="\n".join(f"hookshield: {n}" for n in policy.notes))


def _start_sync(workspace: Workspace) -> None:
    """In a session of its own, so that neither we nor the client wait for the network."""
    if os.fork():
        return
    try:
        os.setsid()
        os.chdir(workspace.root)
        # Not `-m`, which would import a `hookshield` folder of the repository in place of us.
        start = "import sys; del sys.path[0]; from hookshield.__main__ import main; main()"
        os.execv(sys.executable, [sys.executable, "-c", start, "sync", "--quiet"])
    finally:
        os._exit(1)
