import itertools
import json

import pytest


class Claude:
    """Sends `shield hook` what Claude Code would, and gives back the answer."""

    def __init__(self, repo):
        self.repo = repo
        self.calls = itertools.count()
        self.fields = {"session_id": "one", "prompt_id": "first", "cwd": str(repo.path)}

    def send(self, payload):
        stdin = payload if isinstance(payload, str) else json.dumps(payload)
        return Answer(json.loads(self.repo.shield("hook", stdin=stdin).stdout or "{}"))

    def event(self, name, **fields):
        return self.send(self.fields | {"hook_event_name": name} | fields)

    def tool(self, name, arguments, event="PreToolUse", **fields):
        fields = {"tool_use_id": f"call-{next(self.calls)}", **fields}
        return self.event(event, tool_name=name, tool_input=arguments, **fields)

    def write(self, path, content, **fields):
        arguments = {"file_path": str(self.repo.path / path), "content": content}
        return self.tool("Write", arguments, **fields)

    def edit(self, path, old, new, **fields):
        arguments = {"file_path": path, "old_string": old, "new_string": new}
        return self.tool("Edit", arguments, **fields)

    def shell(self, command="true"):
        return self.tool("Bash", {"command": command})

    def stop(self, again=False):
        return self.event("Stop", stop_hook_active=again)


class Answer(dict):
    @property
    def refusal(self):
        specific = self.get("hookSpecificOutput", {})
        return specific.get("permissionDecisionReason") or self.get("reason", "")

    @property
    def advice(self):
        return self.get("hookSpecificOutput", {}).get("additionalContext", "")

    @property
    def notice(self):
        return self.get("systemMessage", "")


@pytest.fixture
def claude(repo):
    return Claude(repo)
