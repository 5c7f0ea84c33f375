"""`$NAME` and `$$$NAMES` in a message or a rewrite."""

from __future__ import annotations

import re

_VARIABLE = re.compile(r"\$(?:\$\$)?([A-Z_][A-Z0-9_]*)")


def variables(template: str) -> list[str]:
    return _VARIABLE.findall(template)


def fill(template: str, values: dict[str, str]) -> str:
    """A name with no value stays as it is."""
    return _VARIABLE.sub(lambda found: values.get(found[1], found[0]), template)
