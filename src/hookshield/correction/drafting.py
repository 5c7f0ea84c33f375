"""`shield draft`: from evidence to a tried shield in the queue."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from hookshield import documents
from hookshield.active import load_policy
from hookshield.approval.records import digest
from hookshield.correction import (
    definitions,
    editing,
    incidents,
    memory,
    narrowing,
    proposals,
    submitting,
)
from hookshield.correction import evidence as gathering
from hookshield.correction.analysis import NEW_CLASS, Gap, Scene, close_gap, coverage, find_gap
from hookshield.correction.candidates import Field, find_candidates
from hookshield.correction.drafts import (
    Cause,
    Draft,
    Fix,
    Incident,
    Packet,
    check_id,
    signature,
)
from hookshield.correction.homes import Home, is_member, open_home
from hookshield.correction.synthesis.records import Candidate, Evidence, NoSoundRule
from hookshield.correction.trial import Ground, Progress, is_rampant, try_shield
from hookshield.engine.loading import make_shield
from hookshield.engine.policy import Policy
from hookshield.engine.secrets import mask
from hookshield.engine.shield import Shield
from hookshield.errors import ShieldError, did_you_mean
from hookshield.files import write_atomically
from hookshield.workspace import Workspace


class Order(NamedTuple):
    """What is asked for, besides the evidence. An empty `id` or text is for the drafter to fill."""

    id: str = ""
    level: str = ""
    message: str = ""
    fix: str = ""
    why: str = ""
    description: str = ""
    link: str = ""
    causes: Sequence[str] = ()
    reasons: Sequence[str] = ()
    sources: Sequence[str] = ()  # where it was learnt, a line each
    aliases: Sequence[str] = ()  # texts by which `Memory.knows` finds it again
    pick: int = 0  # a candidate, counted from 1
    fresh: bool = False  # take no notice of a shield or draft that is about the same mistake
    model: Mapping[str, Any] | None = None
    queue: bool = True
    local: bool = False
    output: str = ""
    escaped: bool = True  # the ledger counts the fixed sites as escapes


class Outcome(NamedTuple):
    """With no `draft`, the `causes` say why nothing is needed. `place` is a path or a link."""

    draft: Draft | None
    causes: Sequence[Cause]
    place: str = ""
    remark: str = ""


class _Known(NamedTuple):
    """What the queue's home holds. A member reads it from a checkout that is gone afterwards."""

    here: Policy
    at_home: Policy
    texts: dict[str, str]
    queued: Draft | None
    seen: memory.Memory


def make_draft(
    workspace: Workspace | None,
    evidence: Evidence,
    fixes: Sequence[Fix],
    order: Order,
    ground: Callable[[], Ground],
    progress: Progress | None = None,
) -> Outcome:
    """Nothing is written until the draft is whole. `ground` is asked for only if it is needed."""
    if order.id:
        check_id(order.id)
        if workspace and is_member(workspace) and Home(workspace).draft(order.id):
            order = order._replace(local=True)
    ground = cache(ground)
    known = _look_around(workspace, order)
    named = None if order.fresh else known.at_home.get(order.id) or known.here.get(order.id)
    if named and named.origin == "local":
        order = order._replace(local=True)
    earlier = known.queued
    only_good = evidence.good and not (gathering.shows_a_mistake(evidence) or order.description)
    if only_good and (draft := _narrowed(evidence, named, known, order)):
        trial = try_shield(draft.shield, ground(), progress=progress)
        return _deliver(workspace, draft.amended({"trial": trial}), order)
    if earlier:
        evidence = gathering.joined(_evidence_of(earlier), evidence)
    if named and not evidence.language and named.languages:
        evidence = evidence._replace(language=named.languages[0])
    field, failure = _search(evidence, order, earlier, ground)
    best = field.candidates[0] if field else None
    evidence = field.evidence if field and not evidence.language else evidence
    scene = Scene(evidence, best.sites if best else (), known.here)
    covering = coverage(scene, known.here, known.at_home, workspace, fixes)
    causes = [*(each.cause for each in covering), *_stated_causes(order)]
    incident = incidents.extended(_told(order, earlier), fixes, best.sites if best else ())
    escapes = fixes if order.escaped else ()
    standing = [each for each in covering if _speaks_for(each.shield, order)]
    if workspace and standing and order.queue and not earlier:
        shield, _, remedy = standing[0]
        packet = Packet(incident=incident, causes=causes)
        sent = proposals.submit_proposal(workspace, shield, remedy, packet, order.local, ground)
        incidents.record_escapes(workspace, shield.id, scene.of(shield), escapes)
        return Outcome(sent.draft, causes, sent.place, sent.remark)
    if not (field and best):
        raise failure
    gap = _gap(scene, best, named, known, order)
    if gap or not covering:
        causes.insert(0, gap.cause if gap else NEW_CLASS)
    if gap:
        draft = _update(gap.shield, gap.definition, known, order)
        order = order._replace(local=order.local or gap.shield.origin == "local")
    else:
        draft = _new(best, evidence, known, order, incident)
    if not (order.id or order.fresh) and (twin := known.seen.queued_as(draft.signature)):
        remark = f"The same rule is in the queue already, as {twin}. `--id {twin}` adds to it."
        return Outcome(None, causes, remark=remark)
    sites = scene.of(draft.shield)
    fixed = {finding.fingerprint for found in sites.values() for finding in found}
    draft = draft.amended(_packet(field, draft, known, order, incident, causes))
    draft = draft.amended({"trial": try_shield(draft.shield, ground(), fixed, progress)})
    outcome = _deliver(workspace, draft, order)
    if workspace and order.queue:
        incidents.record_escapes(workspace, draft.id, sites, escapes)
    return outcome


def _deliver(workspace: Workspace | None, draft: Draft, order: Order) -> Outcome:
    causes = draft.packet.get("causes", [])
    if order.output:
        write_atomically(order.output, draft.text)
    if not (workspace and order.queue):
        return Outcome(draft, causes)
    sent = submitting.submit(workspace, draft, order.local)
    return Outcome(sent.draft, causes, sent.place)


def _told(order: Order, earlier: Draft | None) -> Incident:
    before = earlier.packet.get("incident", Incident()) if earlier else Incident()
    return before | incidents.told(order.description, order.link, order.sources)


def _stated_causes(order: Order) -> list[Cause]:
    return [Cause(kind="other", shield="", text=mask(text)) for text in order.causes]


def _narrowed(
    evidence: Evidence, named: Shield | None, known: _Known, order: Order
) -> Draft | None:
    """For good examples alone. None if the rule is the synthesiser's, to be made again."""
    earlier, good = known.queued, [mask(text) for text in evidence.good]
    if not (shield := earlier.shield if earlier else named):
        ids = [*known.seen.ids, *known.at_home.ids]
        raise ShieldError(
            f"there is no draft or shield '{order.id}'" if order.id else "--good needs an --id",
            did_you_mean(order.id, ids) if order.id else "name the draft or shield that it is for",
        )
    language = evidence.language or next(iter(shield.languages), "")
    if earlier and "evidence" in earlier.packet:
        language = evidence.language or earlier.packet["evidence"]["language"]
        unedited = earlier.packet.get("signature") == earlier.signature
        proposer_is_here = order.model or earlier.packet.get("proposer") != "model"
        inherited = (
            named
            and named.detector(language)
            and any(narrowing.matches_in(named, code, language) for code in good)
        )
        if unedited and proposer_is_here and not inherited:
            return None
    definition = narrowing.narrowed(shield, good, language)
    if earlier:
        text = editing.with_definition(earlier.text, definition | _asked(order))
        if stored := earlier.packet.get("evidence"):
            earlier = earlier.amended({"evidence": stored | {"good": [*stored["good"], *good]}})
        return earlier._replace(text=text)
    if signature(definition) == signature(shield.definition):
        raise ShieldError(f"{shield.id} does not fire on that code", "there is nothing to change")
    cause = Cause(kind="wide", shield=shield.id, text=f"{shield.id} fires on code that is right.")
    packet = Packet(incident=_told(order, None), causes=[cause, *_stated_causes(order)])
    return _update(shield, definition, known, order).amended(packet)


def _look_around(workspace: Workspace | None, order: Order) -> _Known:
    if not workspace:
        here = load_policy(None)
        return _Known(here, here, {}, None, memory.Memory())
    with open_home(workspace, order.id, local=order.local or not order.queue) as home:
        at_home = home.in_force()
        here = load_policy(workspace) if home.proposal else at_home
        own = Home(workspace).shields() | home.shields()
        texts = {name: editing.written(shield) for name, shield in own.items()}
        queued = home.draft(order.id) if order.id and order.queue and not order.fresh else None
        if queued and queued.kind != "shield":
            raise ShieldError(
                f"a {queued.kind} proposal for {order.id} is in the queue",
                hint="decide it first with `shield review`, or use another --id",
            )
        return _Known(here, at_home, texts, queued and queued._replace(path=""), memory.of(home))


def _evidence_of(draft: Draft) -> Evidence:
    """A shield that was put in the queue by hand has only its examples to go on."""
    if stored := draft.packet.get("evidence"):
        return gathering.from_stored(stored)
    shield = draft.shield
    if shield.kind != "rule":
        raise ShieldError(f"{draft.id} has no syntax rule to draft again", "edit its file")
    examples = shield.definition["examples"]
    bad, good = (
        tuple(e for e in examples.get(k, ()) if isinstance(e, str)) for k in ("bad", "good")
    )
    return Evidence(shield.languages[0], bad=bad, good=good)


def _search(
    evidence: Evidence, order: Order, earlier: Draft | None, ground: Callable[[], Ground]
) -> tuple[Field | None, ShieldError]:
    """A failure is kept for later: a shield may cover what no rule can be made for."""
    told = order.description or order.message
    if earlier:
        told = told or earlier.packet.get("incident", {}).get("description", "")
    try:
        field = find_candidates(gathering.masked(evidence), mask(told), order.model, earlier)
    except NoSoundRule as error:
        return None, error
    if order.pick > len(field.candidates):
        raise ShieldError(f"--pick {order.pick}: the last candidate is {len(field.candidates)}")
    return field.picking(order.pick or _not_rampant(field, ground)), ShieldError("")


def _not_rampant(field: Field, ground: Callable[[], Ground]) -> int:
    """One example cannot show that a rule which fires all over the repository is right.

    Another rule for the same mistake is then the better guess, if it fires less.
    """
    best, language = field.candidates[0], field.evidence.language
    alike = [n for n, each in enumerate(field.candidates) if each.sites == best.sites]
    if len(best.sites) != 1 or len(alike) == 1:
        return 1
    for number in alike:
        wording = {"id": "draft", "class": "B"}
        definition = definitions.new_definition(field.candidates[number], language, wording)
        if not is_rampant(make_shield(definition), ground()):
            return number + 1
    return 1


def _speaks_for(shield: Shield, order: Order) -> bool:
    """Whoever names an id of their own wants a shield of their own, not the library's."""
    return not order.fresh and (shield.origin != "built-in" or order.id in ("", shield.id))


def _gap(
    scene: Scene, best: Candidate, named: Shield | None, known: _Known, order: Order
) -> Gap | None:
    if named and order.queue:
        if gap := close_gap(scene, best, named):
            return gap
        raise ShieldError(
            f"{named.id} cannot take these examples in and keep passing its own",
            hint="edit it by hand, or draft under another --id",
        )
    if order.fresh or known.queued or (order.id and not order.queue):
        return None
    shields = {shield.id: shield for shield in (*known.here.shields(), *known.at_home.shields())}
    return find_gap(scene, best, [s for s in shields.values() if _speaks_for(s, order)])


def _asked(order: Order) -> dict[str, str]:
    given = {"class": order.level, "message": order.message, "fix": order.fix, "why": order.why}
    return {key: mask(text) for key, text in given.items() if text.strip()}


def _update(shield: Shield, definition: dict[str, Any], known: _Known, order: Order) -> Draft:
    name = shield.id
    was = known.texts.get(name) or documents.dump(shield.definition)
    kept = _kept(known.queued) if known.queued else {}
    text = editing.with_definition(was, definition | kept | _asked(order))
    packet = Packet(was=was, base=digest(was) if name in known.texts else "")
    if "rewrite" in shield.definition and "rewrite" not in definition:
        packet["notes"] = ["Its rewrite is dropped, since it does not fit the new form."]
    return Draft(name, text, packet)


def _new(
    best: Candidate, evidence: Evidence, known: _Known, order: Order, incident: Incident
) -> Draft:
    taken = {*known.here.ids, *known.at_home.ids, *known.seen.ids}
    name = order.id or memory.free_id(best.id, taken)
    kept = _kept(known.queued) if known.queued else {}
    wording = {"id": name, "class": "B", "why": incidents.story(incident)} | kept | _asked(order)
    definition = definitions.new_definition(best, evidence.language, wording)
    scope = {key: kept[key] for key in kept if key not in ("class", "message", "fix", "why")}
    examples = {"examples": definition.pop("examples")}
    was = known.texts.get(name) if order.queue else None
    packet = Packet(was=was, base=digest(was)) if was else Packet()
    return Draft(name, documents.dump(definition | scope | examples), packet)


def _kept(earlier: Draft) -> dict[str, Any]:
    """What a person chose outlives drafting again; wording that was made up for a rule does not."""
    keys = ("class", "message", "fix", "why", "agents", "files", "ignores", "tests", "tags")
    definition, made_up = earlier.shield.definition, earlier.packet.get("suggested", ())
    return {k: definition[k] for k in keys if k in definition and definition[k] not in made_up}


def _packet(
    field: Field, draft: Draft, known: _Known, order: Order, incident: Incident, causes: list[Cause]
) -> Packet:
    best, *others = field.candidates
    before = known.queued.packet if known.queued else Packet()
    notes = [*draft.packet.get("notes", ()), *field.notes]
    if refusal := known.seen.rejection(signature(best.detector)):
        notes.append(f"The same rule was {refusal}.")
    if (twin := known.seen.queued_as(draft.signature)) not in ("", draft.id):
        notes.append(f"The same rule is in the queue as {twin}.")
    rejected = [f"{each.description}: {each.reason}" for each in field.rejected]
    if before.get("words", best.description) != best.description:
        rejected.insert(0, f"{before['words']}: replaced when examples were added")
    stated = [cause for cause in before.get("causes", ()) if cause["kind"] == "other"]
    return Packet(
        kind="shield",
        signature=draft.signature,
        found=signature(best.detector),
        aliases=sorted({*before.get("aliases", ()), *map(signature, order.aliases)}),
        words=best.description,
        suggested=[best.message, best.fix],
        proposer=field.proposer(best),
        incident=incident,
        causes=[*causes, *(cause for cause in stated if cause not in causes)],
        reasons=[mask(text) for text in order.reasons or before.get("reasons", ())],
        notes=notes,
        alternatives=[each.description for each in others],
        rejected_candidates=list(
            dict.fromkeys([*rejected, *before.get("rejected_candidates", ())])
        ),
        evidence=gathering.to_stored(field.evidence),
    ) | submitting.identity_of(before)
