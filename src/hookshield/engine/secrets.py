"""Finding secrets in text, so that they can be reported and kept out of all output."""

from __future__ import annotations

import re
from collections.abc import Iterator

_TOKEN = re.compile(r"\b(?:gh[pousr]_[A-Za-z0-9]{36}|AKIA[A-Z2-7]{16})\b")


def find_tokens(text: str) -> Iterator[tuple[int, int]]:
    return (found.span() for found in _TOKEN.finditer(text))


def mask(text: str) -> str:
    """`text` with most of each secret starred out. Its length and lines stay the same."""
    return _TOKEN.sub(lambda found: found[0][:4].ljust(len(found[0]), "*"), text)
