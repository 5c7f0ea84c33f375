"""`$NAME` and `$$$NAMES` in a message or a rewrite."""

from __future__ import annotations

import re

_VARIABLE = re.compile(r"\$(?:\$\$)?([A-Z_][A-Z0-9_]*)")


def variables(template: str) -> list[str]:
    return _VARIABLE.findall(template)


def fill(template: str, values: dict[str, str]) -> str:
    """A name with no value stays as it is."""
    return _VARIABLE.sub(lambda found: values.get(found[1], found[0]), template)


def without_values(template: str) -> str:
    """For showing a shield's words where there is no finding to fill them."""
    return _VARIABLE.sub("...", template)


def fill_code(template: str, values: dict[str, str]) -> str:
    """As `fill`, without the comma after a list that is empty or ends in one of its own."""

    for name, items in values.items():
        if not items:
            template = template.replace(f"$$${name}, ", "").replace(f"$$${name},", "")
        elif items.endswith(","):
            template = template.replace(f"$$${name},", f"$$${name}")
    return fill(template, values)
