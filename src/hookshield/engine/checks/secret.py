"""Provider tokens."""

from __future__ import annotations

from hookshield.engine.checks import added, scan
from hookshield.engine.hits import Hit
from hookshield.engine.secrets import find_tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookshield.engine.checks import Parameters
    from hookshield.engine.source import Source


@scan("secret", needs=[added("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "akia")])
def secret(source: Source, parameters: Parameters) -> Iterator[Hit]:
    for start, end in find_tokens(source.text):
        yield Hit.at_span(source, start, end, secret=True)
