"""The wrapping of a model's answer, written into a file along with the code."""

from __future__ import annotations

import re

from hookshield.engine import roles
from hookshield.engine.checks import added, scan
from hookshield.engine.hits import Hit
from hookshield.engine.literals import literal_spans
from hookshield.engine.source import Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookshield.engine.checks import Parameters

_RESIDUE = (
    r"(?m)^[ \t]*(```+ ?[\w+#.:/-]*|[<-]{5,9} SEARCH|[>+]{5,9} REPLACE"
    r"|\*\*\* (?:Begin|End) Patch)[ \t]*$"
)


@scan(
    "chat-residue",
    needs=[added("```", "< search", "- search", "> replace", "+ replace", " patch")],
    parses=False,
)
def chat_residue(source: Source, parameters: Parameters) -> Iterator[Hit]:
    found = list(re.finditer(_RESIDUE, source.text))
    if not found or roles.is_fixture(source.path):
        return
    if source.too_big:
        # With no tree, only the first line is surely outside every string.
        found = [residue for residue in found if residue.start() == 0]
    else:
        # Parsed without them: in JavaScript a fence would itself open a string.
        # In YAML a block that holds only blanks is no block.
        filler = "#" if source.language == "yaml" else " "
        blanked = re.sub(_RESIDUE, lambda r: r[0].replace(r[1], filler * len(r[1])), source.text)
        literals = literal_spans(Source(source.path, blanked, source.language))
        found = [residue for residue in found if not literals.kind_at(residue.start(1))]
    for residue in found:
        yield Hit.at_span(source, *residue.span(1))
