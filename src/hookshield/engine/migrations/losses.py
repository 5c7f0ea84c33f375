"""What a migration's step up throws away."""

from __future__ import annotations

import re

from hookshield.engine import languages
from hookshield.engine.hits import Hit
from hookshield.engine.languages.nodes import field_text, span, unquoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ast_grep_py import SgNode

    from hookshield.engine.languages import Call
    from hookshield.engine.migrations import Migration

_NOT_CODE = r"(?s)'(?:''|[^'])*'|--[^\n]*|/\*.*?(?:\*/|\Z)"
_DOWN_STEP = (
    r"(?im)^(--|#)[\s-]*(\+goose down|\+migrate down|migrate:down|!downs|//@undo|down\s*$"
    r"|create above / drop below)"
)
# Creating a function runs nothing of its body.
_ROUTINE = r"(?is)\bcreate\s+(or\s+replace\s+)?(function|procedure)\b[^$;]*(\$\w*\$).*?\3"
_NAME = r"""(?:[\w"`\[\]]+\.)*["`\[]?([\w{}%-]+)["`\]]?"""
_NOT_A_COLUMN = (
    r"constraint|index|key|primary|foreign|unique|check|default|not|identity|expression|partition"
    r"|trigger|period|system|if|column"
)
_LOSSES = (
    ("drops the table", rf"\bdrop\s+table\s+(?:if\s+exists\s+)?{_NAME}"),
    ("drops the schema", rf"\bdrop\s+(?:schema|database)\s+(?:if\s+exists\s+)?{_NAME}"),
    (
        "empties the table",
        rf"(?:^|;|\bbegin|\bthen)\s*(?P<at>)truncate\s+(?:table\s+)?(?:only\s+)?{_NAME}",
    ),
    (
        "deletes every row of",
        rf"\bdelete\s+from\s+{_NAME}(?=(\s+where\s+(true|1\s*=\s*1))?\s*(;|\Z))",
    ),
)
_COLUMN = rf"\bdrop\s+(?:column\s+)?(?:if\s+exists\s+)?(?!(?:{_NOT_A_COLUMN})\b){_NAME}"
_SCRATCH_NAME = r"(?i)^#|(^|_)(te?mp|temporary|scratch)(_|$)"
_OPERATIONS = {
    "drop_table": "drops the table",
    "drop_column": "drops the column",
    "DeleteModel": "drops the table of",
    "RemoveField": "drops the column",
}
_EVERY_ROW = r"""(\w+)["')]*\.objects(\.using\([\w.]+\))?\.all\(\)\.delete\(\)$"""
_GOING_DOWN = r"(?i)down|revers|backward|undo|revert|rollback"


def losses(migration: Migration) -> Iterator[Hit]:
    source = migration.source
    if migration.tool == "sql":
        found = list(_in_sql(source.text, is_first=migration.number <= (1,)))
    else:
        found = list(_in_python(migration))
    for start, end, verb, name in found:
        if not re.search(_SCRATCH_NAME, name):
            loss = f"{verb} {name}"
            yield Hit.at_span(source, start, end, key=loss, values={"LOSS": loss})


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _in_sql(text: str, is_first: bool, whole: str = "") -> Iterator[tuple[int, int, str, str]]:
    """`whole` is all the code of the step, where `text` is one statement of several."""
    up = re.split(_DOWN_STEP, text)[0]
    up = re.sub(_ROUTINE, _blank, re.sub(_NOT_CODE, _blank, up))
    for verb, pattern in _LOSSES:
        for found in re.finditer(f"(?i){pattern}", up):
            start = found.start("at") if "at" in found.groupdict() else found.start()
            name = found[2] if "at" in found.groupdict() else found[1]
            before, after = (whole, whole) if whole else (up[:start], up[start:])
            clears_the_way = is_first and "exists" in found[0].lower()
            if not clears_the_way and not _is_put_back(name, before, after):
                yield start, found.end(), verb, name
    for altered in re.finditer(r"(?i)\balter\s+table\s[^;]*", up):
        for found in re.compile(f"(?i){_COLUMN}").finditer(up, *altered.span()):
            before, after = (whole, whole) if whole else (up[: found.start()], up[found.end() :])
            if not _is_put_back(found[1], before, after):
                yield *found.span(), "drops the column", found[1]


def _is_put_back(name: str, before: str, after: str) -> bool:
    """It was made in this same step, or a copy takes its name: the way to rebuild in SQLite."""
    named = rf"""(?:[\w"`]+\.)*["'`\[]?{re.escape(name)}(?![\w-])"""
    renamed_to = rf"\brename\s[^;]{{0,200}}?\bto\s+{named}|rename_table\([^,]+,\s*{named}"
    made = rf"\bcreate(\s+\w+){{0,2}}[\s_]+table(\s+if\s+not\s+exists)?[\s(]+{named}"
    return bool(
        re.search(f"(?i){made}|{renamed_to}", before)
        or re.search(rf"(?i){renamed_to}|new_(column_)?name={named}", after)
    )


def _in_python(migration: Migration) -> Iterator[tuple[int, int, str, str]]:
    source = migration.source
    ignored = list(_not_going_up(migration))
    up = source.text
    for part in ignored:
        up = up[: part.start] + " " * len(part) + up[part.stop :]
    for call in languages.calls(source):
        at = span(call.node)
        if up[at.start] == " ":
            continue
        if call.name in _OPERATIONS and (name := _subject(call)):
            if not _is_put_back(name, up[: at.start], up[at.stop :]):
                yield at.start, at.stop, _OPERATIONS[call.name], name
        elif every := re.search(_EVERY_ROW, call.node.text()):
            yield at.start, at.stop, "deletes every row of", every[1]
    for string in languages.strings(source):
        at, holder = span(string), string.parent()
        if up[at.start] == " " or (holder and holder.kind() == "expression_statement"):
            continue
        if holder and holder.kind() == "concatenated_string":
            if string.prev():
                continue
            at = span(holder)
        # Python's own quotes give way to spaces, so that offsets hold.
        quote = string.children()[0].text().lstrip("rRfFuUbB")
        code = up[at.start : at.stop]
        code = re.sub(rf"^\w*{quote}|{quote}\s*\w?{quote}|{quote}$|\\n", _blank, code)
        for start, end, verb, name in _in_sql(code, False, up):
            yield at.start + start, at.start + end, verb, name


def _not_going_up(migration: Migration) -> Iterator[range]:
    """The step down, and what Django changes only in its picture of the schema."""
    source = migration.source
    down: list[SgNode] = []
    for call in languages.calls(source):
        if call.name in ("RunSQL", "RunPython", "SeparateDatabaseAndState"):
            for place, given in enumerate(call.arguments):
                label = field_text(given, "name") if given.kind() == "keyword_argument" else ""
                if label.startswith(("reverse", "state")) or (place and not label):
                    down.append(given)
    named = {given.text().rpartition("=")[2].strip() for given in down}
    for function in languages.functions(source):
        is_alembics = migration.tool == "alembic" and re.search(_GOING_DOWN, function.name)
        if is_alembics or function.name in named:
            down.append(function.node)
    yield from map(span, down)
    for name in named:
        if name.isidentifier() and (held := source.root.find(pattern=f"{name} = $VALUE")):
            yield span(held)


def _subject(call: Call) -> str:
    by_label = {field_text(given, "name"): given.field("value") for given in call.arguments}
    positional = [given for given in call.arguments if given.kind() != "keyword_argument"]
    named = by_label.get("column_name") or by_label.get("name")
    chosen = named or (positional[-1] if positional else by_label.get("table_name"))
    return unquoted(chosen.text()) if chosen else ""
