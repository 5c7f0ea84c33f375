"""From evidence to ranked, sound candidates."""

from __future__ import annotations

from ast_grep_py import SgNode, SgRoot

from hookshield.correction.synthesis.records import (
    Assessment,
    Candidate,
    Evidence,
    NoSoundRule,
    Rule,
    Site,
    Synthesis,
)


def synthesise(evidence: Evidence) -> Synthesis:
    """The sound rules for `evidence`, best first. Raises `NoSoundRule` if there is none."""
    for pair in evidence.pairs:
        old, new = (SgRoot(text, evidence.language).root() for text in pair[:2])
        for node, fixed in reversed(_changed_path(old, new)):
            detector = {"rule": {"pattern": node.text()}}
            result = assess(evidence, detector)
            if not result.failures and node.is_named() and not node.is_leaf():
                words = f"`{node.text()}`"
                fix = f"Write `{fixed.text()}`."
                candidate = Candidate(
                    detector, None, words, "draft", f"Avoid {words}.", fix, *result[1:]
                )
                return Synthesis((candidate._replace(good=(fixed.text(), *result.good)),), ())
    raise NoSoundRule("the examples share no edit that a rule could describe")


def assess(evidence: Evidence, detector: Rule) -> Assessment:
    """Test any rule against `evidence`. A rule that does not compile is a failure, not an error."""

    def found(text: str) -> list[SgNode]:
        return SgRoot(text, evidence.language).root().find_all(detector)  # type: ignore[call-overload,no-any-return]

    failures, sites = [], []
    try:
        for pair in evidence.pairs:
            matches = found(pair.before)
            if len(matches) <= len(found(pair.after)):
                failures.append(f"the fix in {pair.name} removes no match")
            for match in matches[:1]:
                start, end = match.range().start.line + 1, match.range().end.line + 1
                sites.append(Site(pair.name, start, end, match.text(), ""))
        failures += [f"it misses `{text}`" for text in evidence.bad if not found(text)]
        failures += [f"it fires on `{text}`" for text in evidence.good if found(text)]
    except RuntimeError as error:
        failures.append(f"it does not compile: {error}")
    bad = (*(site.before for site in sites), *evidence.bad)
    return Assessment(tuple(failures), bad, evidence.good, tuple(sites))


def _changed_path(old: SgNode, new: SgNode) -> list[tuple[SgNode, SgNode]]:
    for left, right in zip(old.children(), new.children(), strict=False):
        if left.text() != right.text():
            return [(old, new), *_changed_path(left, right)]
    return [(old, new)]
