"""What kind of change each clause asks for."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum

from hookshield.router.rules import Rules
from hookshield.router.tasks.clauses import Clause, Cue, grammar, phrases
from hookshield.router.tasks.mentions import Mentions, is_file_name

_PRONOUNS = {"it", "its", "them", "they", "their", "this", "both"}
_AFTERTHOUGHTS = {"and", "with", "including", "plus"}


class Intent(IntEnum):
    """From what callers cannot notice to what they cannot miss."""

    PROSE = 0  # Documentation and tests.
    INTERNAL = 1
    ADDITION = 2
    UNSTATED = 3
    CONTRACT = 4


def read_intents(clauses: Sequence[Mentions], rules: Rules, promised: bool) -> list[Intent]:
    """`promised`: the task says that callers will notice nothing."""
    own = [_intent(each, rules, promised) for each in clauses]
    stated = [(each, i) for each, i in zip(clauses, own, strict=True) if i != Intent.UNSTATED]
    in_general = max((i for each, i in stated if not each.names_code), default=Intent.UNSTATED)
    overall = max((intent for _, intent in stated), default=Intent.UNSTATED)
    intents, subject = list(own), None
    for position, each in enumerate(clauses):
        if each.names_code:
            subject = position
            # A line of a Scope list, or "Money is confusing", takes its verb from the rest.
            if own[position] == Intent.UNSTATED:
                borrowed = overall if len(each.clause.tokens) <= 2 else in_general
                if borrowed == Intent.CONTRACT or len(each.clause.tokens) <= 2:
                    intents[position] = borrowed
        elif subject is not None and own[position] == Intent.CONTRACT and _refers_back(each.clause):
            intents[subject] = Intent.CONTRACT
    return intents


def _refers_back(clause: Clause) -> bool:
    return any(token.lower in _PRONOUNS for token in clause.tokens) or clause.says("contract")


def _intent(mentions: Mentions, rules: Rules, promised: bool) -> Intent:
    clause = mentions.clause
    if _is_about_prose(mentions, rules):
        return Intent.PROSE
    internal = clause.cues(phrases("internal"))
    inside = frozenset(p for cue in internal for p in range(cue.first, cue.last + 1))
    contract = clause.cues(phrases("contract"), inside)
    if breaking := clause.cues(phrases("breaking")):
        # "Remove the logging from fetch" removes nothing that a caller uses.
        named = min([*mentions.symbols, *mentions.places], default=len(clause.tokens))
        spares = any(breaking[0].first < cue.first < named - 1 for cue in internal)
        return Intent.INTERNAL if spares and not contract else Intent.CONTRACT
    if clause.says("compatible"):
        return Intent.ADDITION
    if promised:
        return Intent.INTERNAL
    if contract:
        return Intent.CONTRACT
    if internal:
        return Intent.INTERNAL
    return Intent.ADDITION if clause.says("adding") else Intent.UNSTATED


def _is_about_prose(mentions: Mentions, rules: Rules) -> bool:
    """Whether documentation or a test is the thing to change, and any code only its subject."""
    clause = mentions.clause
    if clause.cues(phrases("explaining"))[:1] == [Cue(0, 0)]:
        return True
    files = {p: [place.path for place in places] for p, places in mentions.places.items()}
    files |= {p: [text] for p, text in mentions.unknown.items() if is_file_name(text)}
    light = [p for p, paths in files.items() if all(map(rules.is_light, paths))]
    code = min([*mentions.symbols, *(set(files) - set(light))], default=len(clause.tokens))
    notes = [c.first for c in clause.cues(phrases("annotation")) if _is_head(clause, c)]
    nouns = [c.first for c in clause.cues(phrases("prose")) if _is_head(clause, c)]
    first = min([*light, *notes, *nouns], default=None)
    if first is None:
        return False
    lead_in = [clause.word(first - step) for step in (1, 2)]
    if first > 2 and set(lead_in) & _AFTERTHOUGHTS:
        return False
    if first < code:
        misspelt = clause.word(first) in ("typo", "spelling") and not light
        return not (misspelt and mentions.symbols and clause.says("contract"))
    between = Clause(clause.tokens[:first])
    if between.says("breaking") or between.says("contract"):
        return False
    return first in notes or not any(t.lower in grammar("modals") for t in between.tokens)


def _is_head(clause: Clause, cue: Cue) -> bool:
    """`test` is what is meant in "a test for fetch", and not in "test tokens"."""
    after = clause.word(cue.last + 1)
    closed = any(after in grammar(name) for name in ("prepositions", "modals", "determiners"))
    certain = clause.word(cue.last).startswith(("readme", "doc", "changelog", "typo", "tests"))
    is_document = clause.word(cue.last) in ("document", "documents")
    return closed or (certain and not is_document) or not after.isalpha() or after.endswith("ing")
