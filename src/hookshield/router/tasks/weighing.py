"""What a task in words shows about its scope and its risk."""

from __future__ import annotations

from collections.abc import Sequence

from hookshield.router.decision import Evidence
from hookshield.router.doubts import weigh_doubts, weigh_unreachable
from hookshield.router.index.records import Impact, Symbol
from hookshield.router.rules import Surface
from hookshield.router.tasks.atlas import Atlas, Place
from hookshield.router.tasks.clauses import Clause, grammar, phrases, split_clauses
from hookshield.router.tasks.intents import Intent, read_intents
from hookshield.router.tasks.mentions import (
    Mentions,
    find_mentions,
    is_file_name,
    resemblances,
    telling_words,
)
from hookshield.router.tasks.reading import Task
from hookshield.router.words import listed, stems

_ENOUGH_WORDS = 3
_SYMBOLS_TRACED = 200
_WHAT_CHANGES = "What exactly is to change? Name the files or the functions."


def weigh_task(task: Task, atlas: Atlas, evidence: Evidence) -> None:
    clauses = split_clauses(task.text)
    wanted = [find_mentions(clause, atlas) for clause in clauses if not clause.forbids]
    promised = bool(phrases("promise").find(stems(f"{task.text} no {task.non_scope}".lower())))
    reading = _Reading(atlas, evidence)
    for mentions, intent in zip(wanted, read_intents(wanted, atlas.rules, promised), strict=True):
        reading.weigh(mentions, intent, alone=not any(each.names_code for each in wanted))
    for label in task.labels:
        for surface in atlas.rules.surfaces:
            if surface.has_label(label):
                evidence.touches(surface, f"The label '{label}' marks it as {surface.about}.")
    reading.conclude([each.clause for each in wanted])


class _Reading:
    """Weighs clause after clause, and remembers how well the task was understood."""

    def __init__(self, atlas: Atlas, evidence: Evidence) -> None:
        self.atlas = atlas
        self.evidence = evidence
        self.located = False  # Something says where the change is.
        self.resembles = False  # Its words at least occur in names here.
        self.missing: list[str] = []
        self.at_stake: list[str] = []
        self.files: set[Place] = set()
        self.intents: set[Intent] = set()

    def weigh(self, mentions: Mentions, intent: Intent, alone: bool) -> None:
        """`alone`: no clause of the task names any code."""
        self.intents.add(intent)
        self._weigh_repos(mentions)
        self._weigh_unknown(mentions, intent)
        self.located |= mentions.names_code or intent == Intent.PROSE
        for places in mentions.places.values():
            # A file that comes with a definition only says where that is.
            self._weigh_places(places, min(intent, Intent.INTERNAL) if mentions.symbols else intent)
        if intent == Intent.PROSE:
            return
        self._weigh_risk_words(mentions)
        for position, symbols in mentions.symbols.items():
            if (effect := self._effect(mentions, position, intent)) is not None:
                for symbol in symbols[:_SYMBOLS_TRACED]:
                    self._weigh_symbol(symbol, effect, mentions.clause)
        if alone:
            self._weigh_resemblances(mentions.clause, intent)

    def _weigh_repos(self, mentions: Mentions) -> None:
        clause = mentions.clause
        for position, repo in mentions.repos.items():
            is_example = {clause.word(position - 1), clause.word(position - 2)} & {"like", "by"}
            if repo != self.atlas.home and not is_example:
                self.evidence.note(f"The task reaches into {repo}.", cross=True)
        if cues := clause.cues(phrases("everywhere")):
            self.evidence.note(f"The task says '{clause.quote(cues[0])}'.", cross=True)
        for name in mentions.unknown_repos.values():
            reason = f"The task names {name}, which is not a repository that the router knows."
            self.evidence.note(reason, cross=True)
            self.evidence.doubt("repo", 0.4, reason, f"Where is {name}, and who depends on it?")

    def _weigh_unknown(self, mentions: Mentions, intent: Intent) -> None:
        clause = mentions.clause
        for position, name in mentions.unknown.items():
            is_new = clause.says("adding") or clause.word(position - 1) in ("to", "into", "as")
            if intent != Intent.PROSE:
                self._weigh_surfaces(self.atlas.home, name, name if is_file_name(name) else "")
            if is_new:
                self.located |= is_file_name(name)
            elif mentions.names_code:
                continue
            elif len(self.missing) < _SYMBOLS_TRACED and (places := self.atlas.containing(name)):
                self.located = True
                self._weigh_places(places, intent if len(places) == 1 else Intent.PROSE)
            elif intent != Intent.PROSE:
                self.missing.append(name)

    def _weigh_places(self, places: list[Place], intent: Intent) -> None:
        repo = places[0].repo
        if repo != self.atlas.home:
            self.evidence.note(f"{places[0].path} is in {repo}.", cross=True)
        if intent == Intent.PROSE:
            return
        self.files.update(places)
        self._weigh_shared_surfaces(repo, [place.path for place in places])
        symbols = [
            s for place in places[:_SYMBOLS_TRACED] for s in self.atlas.index.symbols(*place)
        ]
        is_schema = all(self._is_contract(place) for place in places)
        if intent == Intent.CONTRACT or is_schema:
            for symbol in [each for each in symbols if "." not in each.name][:_SYMBOLS_TRACED]:
                if self.atlas.users(symbol):
                    self._breaks(symbol)

    def _is_contract(self, place: Place) -> bool:
        surfaces = self.atlas.rules.surfaces_at(place.path, place.repo)
        return any(surface.name == "contracts" for surface in surfaces)

    def _weigh_shared_surfaces(self, repo: str, paths: list[str]) -> None:
        """The surfaces that all these files are on. A folder is not risky for one file in it."""
        rules = self.atlas.rules
        paths = [path for path in paths if not rules.is_docs(path)]
        for surface in rules.surfaces_at(paths[0], repo) if paths else ():
            if all(surface in rules.surfaces_at(path, repo) for path in paths):
                self._touches(surface, listed(paths, 2))

    def _weigh_surfaces(self, repo: str, name: str, path: str) -> None:
        rules = self.atlas.rules
        by_path = rules.surfaces_at(path, repo) if path else []
        for surface in rules.surfaces:
            if surface in by_path:
                self._touches(surface, name if name == path else f"{name} in {path}")
            elif name != path and surface.names.find(stems(name)):
                self._touches(surface, name)

    def _weigh_risk_words(self, mentions: Mentions) -> None:
        clause = mentions.clause
        for surface in self.atlas.rules.surfaces:
            if cues := clause.cues(surface.words, frozenset(mentions.repos)):
                self._touches(surface, f"it says '{clause.quote(cues[0])}'")
                users = self.atlas.index.consumers(self.atlas.home)
                if surface.name == "contracts" and users:
                    self.evidence.note(f"This repository is used by {listed(users)}.", cross=True)

    def _touches(self, surface: Surface, what: str) -> None:
        self.located = True
        self.evidence.touches(surface, f"The task touches {surface.about}: {what}.")

    def _effect(self, mentions: Mentions, position: int, intent: Intent) -> Intent | None:
        """What the clause does to one definition that it names. None: it is only used."""
        clause, symbol = mentions.clause, mentions.symbols[position][0]
        lead_in = [clause.word(position - step) for step in (1, 2, 3)]
        lead_in = [word for word in lead_in if word not in grammar("determiners")][:2]
        others = [found[0] for p, found in mentions.symbols.items() if p != position]
        if lead_in[:1] and lead_in[0] in grammar("using") - {"by"}:
            return None
        if lead_in[1:] and lead_in[0] in ("to", "of") and lead_in[1] in grammar("using"):
            return None
        if symbol.repo != self.atlas.home and symbol.repo not in mentions.repos.values():
            repos = [found[0].repo for found in mentions.places.values()]
            at_home = self.atlas.home in repos + [each.repo for each in others]
            if at_home and not (
                intent == Intent.CONTRACT and position == min(mentions.symbols) <= 2
            ):
                return None
        # In "remove _jitter from fetch", fetch is only where the change is made.
        earlier = [found[0] for p, found in mentions.symbols.items() if p < position]
        if (
            lead_in[:1]
            and lead_in[0] in grammar("inside")
            and any("." not in s.name for s in earlier)
        ):
            return min(intent, Intent.INTERNAL)
        return intent

    def _weigh_symbol(self, symbol: Symbol, intent: Intent, clause: Clause) -> None:
        self.files.add(Place(symbol.repo, symbol.path))
        self._weigh_surfaces(symbol.repo, symbol.name, symbol.path)
        users = self.atlas.users(symbol)
        if symbol.repo != self.atlas.home:
            self.evidence.note(f"{symbol.name} is defined in {symbol.repo}.", cross=True)
        is_type = symbol.kind in ("class", "attribute")
        reshapes = intent == Intent.UNSTATED or (
            intent == Intent.ADDITION and "method" not in clause.text
        )
        if intent == Intent.CONTRACT and symbol.public:
            self.at_stake.append(symbol.name)
        if not users:
            where = f"{symbol.name} is in {symbol.path}"
            self.evidence.note(f"{where}, and no other repository is known to use it.")
        elif intent == Intent.CONTRACT or (is_type and reshapes):
            self._breaks(symbol)
        else:
            reason = f"{symbol.name} is used by {listed(users)}, and the task keeps its signature."
            self.evidence.note(reason, cross=True)

    def _breaks(self, symbol: Symbol) -> None:
        what = "a shared type" if symbol.kind == "class" else "a public contract"
        reason = (
            f"The task changes {symbol.name}, {what} used by {listed(self.atlas.users(symbol))}."
        )
        self.evidence.note(reason, cross=True, high=True)
        # Only a diff can show which of these lines really break.
        self.evidence.impacts += [
            Impact(*use, "signature changed", False, "may have to follow")
            for use in self.atlas.index.usages(symbol)
            if use.repo != symbol.repo
        ]

    def _weigh_resemblances(self, clause: Clause, intent: Intent) -> None:
        spelt, files = resemblances(clause, self.atlas)
        self.resembles |= bool(spelt or files)
        for symbol in spelt[:_SYMBOLS_TRACED]:
            if len(stems(symbol.name)) > 1 or (
                intent == Intent.CONTRACT and self.atlas.users(symbol)
            ):
                self._weigh_symbol(symbol, intent, clause)
        for paths in files:
            if not any(path.endswith(".sql") for path in paths) or "column" in clause.text:
                self._weigh_shared_surfaces(self.atlas.home, paths)

    def conclude(self, clauses: Sequence[Clause]) -> None:
        evidence, atlas = self.evidence, self.atlas
        if self.intents == {Intent.PROSE}:
            evidence.note("The task changes only documentation or tests.")
        elif not evidence.high:
            evidence.note("The task names no high-risk surface.")
        if self.missing:
            names = listed(self.missing)
            reason = f"The router cannot find {names} in any repository."
            evidence.doubt("missing", 0.8 if self.located else 0.45, reason, f"Where is {names}?")
        elif not self.located:
            self._weigh_vagueness(clauses)
        if self.intents - {Intent.PROSE}:
            doubts = [
                doubt
                for repo in {atlas.home, *(place.repo for place in self.files)}
                for doubt in atlas.index.repository(repo).doubts
                if doubt.kind == "no manifest" or Place(repo, doubt.path) in self.files
            ]
            weigh_doubts(doubts, atlas.survey, evidence)
        weigh_unreachable(atlas.survey, evidence, self.at_stake)
        evidence.doubt("words", 0.9, "", _WHAT_CHANGES)

    def _weigh_vagueness(self, clauses: Sequence[Clause]) -> None:
        doubt = self.evidence.doubt
        words = {word for clause in clauses for word in telling_words(clause)}
        leans = [c.quote(cue) for c in clauses for cue in c.cues(phrases("elsewhere"))]
        shared = self.atlas.index.consumers(self.atlas.home)
        if leans:
            reason = f"The task leans on what it does not hold ('{leans[0]}')."
            doubt("vague", 0.3, reason, _WHAT_CHANGES)
        elif not self.resembles and len(words) < _ENOUGH_WORDS:
            doubt("vague", 0.3, "The task does not say what is to change.", _WHAT_CHANGES)
        elif shared and Intent.CONTRACT in self.intents and not self.evidence.high:
            reason = f"The task may change something that {listed(shared)} use, but names nothing."
            doubt("vague", 0.55, reason, _WHAT_CHANGES)
        else:
            reason = "The task names no file or definition."
            doubt("vague", 0.9 if self.resembles else 0.8, reason, _WHAT_CHANGES)
