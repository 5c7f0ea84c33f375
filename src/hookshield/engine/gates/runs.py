"""The commands that a file runs, and whether a failure of each would be noticed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from hookshield.engine.gates.scripts import Script, scripts_in
from hookshield.engine.gates.tools import Tool, tool_of
from hookshield.engine.gates.values import Unreadable
from hookshield.engine.shell.syntax import split_commands
from hookshield.engine.source import Source, TooBig
from hookshield.errors import ShieldError

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_NEVER_FAILS = (
    r"(?i)(?:^| )(--exit-zero|--(?:issues-)?exit-code[= ]0|--ignore-run-fail|--?no-fail|--soft-fail"
    r"|-D(?:maven\.test\.failure\.ignore|testFailureIgnore)(?:=true)?|--fail-never)(?= |$)"
)
_IDLE = r"(?:(?:/usr)?/bin/)?true|:|(?:exit|return) 0|(?:echo|printf)(?: .*)?"
_TO_A_FILE = r">\s*(?![&>\s]|/dev/)"
_GROUPS = ("redirected_statement", "subshell", "compound_statement")
_MOST_COMMANDS = 2000
_LIVE = ("", True)


class Run(NamedTuple):
    tool: Tool
    text: str
    script: Script
    muted: str = ""  # what keeps it from failing
    is_sure: bool = True  # that it was muted on purpose

    @property
    def is_live(self) -> bool:
        return not (self.muted or self.script.disabled)

    @property
    def is_idle(self) -> bool:
        return _is_idle(self.text)


def runs_in(source: Source | None) -> list[Run]:
    """Raises `Unreadable`."""
    return source.derive(_read) if source else []


def _read(source: Source) -> list[Run]:
    try:
        return [run for script in scripts_in(source) for run in _runs(script)]
    except (TooBig, ShieldError, RecursionError) as error:
        raise Unreadable from error


def _runs(script: Script) -> Iterator[Run]:
    commands = Source("", script.text, "bash").root.find_all(kind="command")
    if len(commands) > _MOST_COMMANDS:
        raise Unreadable
    stops, dropped, gone = script.stops, "", ""
    for node in commands:
        text = " ".join(node.text().replace("\\\n", " ").split())
        words = next((c.words for c in split_commands(node.text())[-1:]), [])
        if switch := re.match(r"set ([-+])(?:\w*e|o errexit)", text):
            stops = switch[1] == "-"
            dropped = "" if stops else "`set +e`"
        tool = tool_of(words)
        inner = re.search(r"(?:^|[ /])(?:ba)?sh -\w*c ", text) and words[-1]
        if not (tool.is_check or inner):
            yield Run(tool, text, script)
        else:
            muted, is_sure = _fate(node, script, stops, dropped)
            if flag := re.search(_NEVER_FAILS, " ".join(words)):
                muted, is_sure = f"`{flag[1]}`", True
            if reason := gone or script.ignored:
                muted, is_sure = reason, True
            if inner:
                yield from _runs(script._replace(text=inner, stops=False, ignored=muted * is_sure))
            else:
                # A SARIF report is judged by whatever it is uploaded to.
                yield Run(tool, text, script, muted, is_sure and "sarif" not in text.lower())
        if text in ("exit", "exit 0") and (parent := node.parent()) and parent.kind() == "program":
            gone = f"an `{text}` before it"


def _parts(node: SgNode) -> list[SgNode]:
    return [part for part in node.children() if part.is_named() and part.kind() != "comment"]


def _starts_with(outer: SgNode, inner: SgNode) -> bool:
    return outer.range().start.index == inner.range().start.index


def _is_idle(text: str) -> bool:
    is_idle = re.fullmatch(_IDLE, text, re.DOTALL)
    return bool(is_idle) and not re.search(r"\$[?(]|`|::set-output|##vso", text)


def _does_nothing(node: SgNode) -> bool:
    """It succeeds, and keeps no note of the failure that it follows."""
    if node.kind() == "command":
        return _is_idle(node.text())
    if node.kind() == "file_redirect":
        return not re.search(_TO_A_FILE, node.text())
    return node.kind() in (*_GROUPS, "list", "else_clause") and all(
        map(_does_nothing, _parts(node))
    )


def _fate(node: SgNode, script: Script, stops: bool, dropped: str) -> tuple[str, bool]:
    """Follow the exit status outwards, to whatever discards it."""
    while parent := node.parent():
        kind, parts = parent.kind(), _parts(parent)
        is_last = _starts_with(parts[-1], node)
        if kind == "list":
            if not is_last and any(child.kind() == "||" for child in parent.children()):
                if _does_nothing(parts[-1]):
                    word = parts[-1].text().strip("({ \n").split()[0]
                    return f"`|| {'exit 0' if word == 'exit' else word}`", True
                if not tool_of(parts[-1].text().split()).is_check:
                    break
        elif kind == "pipeline":
            if not is_last and not re.search("pipefail|PIPESTATUS", script.text):
                shown = re.match(r"(?:tee|cat|tail|head|true)\b", parts[-1].text())
                if shown and not script.has_pipefail:
                    outer = _fate(parent, script, stops, dropped)
                    return outer if outer[0] else (f"`| {shown[0]}` without `pipefail`", False)
        elif kind == "if_statement" and _starts_with(parts[0], node):
            return (
                ("an `if` that only prints", True) if all(map(_does_nothing, parts[1:])) else _LIVE
            )
        elif kind in ("program", "subshell", "compound_statement") and not is_last:
            if found := _overridden(node, parts, stops, dropped):
                return found
            if not stops or kind == "program":
                break
        elif kind not in (*_GROUPS, "negated_command", "program"):
            break
        node = parent
    return _LIVE


def _overridden(
    node: SgNode, parts: list[SgNode], stops: bool, dropped: str
) -> tuple[str, bool] | None:
    """What a later statement does to the status of this one."""
    place = node.range()
    later = [part for part in parts if part.range().start.index > place.start.index]
    if any(re.search(r"\$\?|PIPESTATUS", part.text()) for part in later[:2]):
        return None
    following = later[0]
    is_bare = following.text() in ("true", ":", "exit 0")
    if is_bare and (not stops or following.range().start.line == place.end.line):
        return f"`; {following.text()}`", True
    if stops:
        return None
    if dropped:
        return dropped, True
    if all(map(_does_nothing, later)):
        return f"the `{later[-1].text().split()[0]}` after it", later[-1].text() == "exit 0"
    return "the lack of `set -e`", False
