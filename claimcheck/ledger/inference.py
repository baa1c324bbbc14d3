"""A revision told across a short prompt: "HR already has a glossary, so you can cross that off".

One clause may name the target while another says what becomes of it, so the prompt is weighed as a whole: the learned
odds say whether it revises, and one score says what.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from claimcheck.ledger import vocabulary as v
from claimcheck.ledger.entries import Entry
from claimcheck.ledger.fields import fields_of
from claimcheck.ledger.message import SORTS, Message, Remark
from claimcheck.ledger.permissions import relax
from claimcheck.ledger.references import conjuncts, named_by, without_numbers
from claimcheck.ledger.remainders import without_addition
from claimcheck.ledger.replacements import swap
from claimcheck.ledger.topics import Gist, akin, loose_rivals, rivals, stem, topic_of
from claimcheck.ledger.values import is_elsewhere
from claimcheck.nlp.requests.features import Act
from claimcheck.nlp.sentences import hide_enclosed

_MOST_CLAUSES = 5
_MOST_WORDS = 40
_LIKELY = 0.3
_SURE = 0.6
_TALK = 0.85
_UNITS = topic_of(" ".join(v.UNITS.values()))
_QUALIFIER = re.compile(r"(?:\b(?:don'?t|do not)\b|\bremoved\b)[^,]{0,60}? (?:in|on|at|from|until) ([^,]*)")
_FRAME = re.compile(r"\w+ (?:\w+ ){0,2}?(from|with|in|on|at|to|for|by|as) ")


def infer(remarks: Sequence[Remark], message: Message) -> None:
    """Revise the one requirement that the prompt is about, if no single clause has revised any."""
    words = sum(remark.gist.text.count(" ") + 1 for remark in remarks)
    told = [remark for remark in remarks if not _is_beside_the_point(remark)]
    if not told or len(remarks) > _MOST_CLAUSES or words > _MOST_WORDS:
        return
    if not message.revised:
        _revise(told, message)
    for choice, adoption in pairwise(told):  # "TOML won the vote, so use that instead"
        if (
            (message.revised or (adoption.asks and not choice.asks))
            and v.POINTS_TO_CHOICE.search(adoption.gist.body)
            and choice.gist.topic
            and _ends(choice) < 1
            and all(entry.requirement.text != choice.clause.text for entry in message.added)
        ):
            message.add(choice, "deliverable")


def _revise(told: Sequence[Remark], message: Message) -> None:
    ending, change = max(map(_ends, told)), max(map(_changes, told))
    found = _targets(told, message) or _by_elimination(told, message, ending) or _just_replaced(message, change)
    if len(found) > 1 and not (ending > _SURE and any(_names_each(remark, found, message) for remark in told)):
        if max(ending, change) > _SURE and not message.conflicts:
            message.doubt(max(told, key=lambda remark: max(_ends(remark), _changes(remark))), found)
        return
    for entry in found:
        if successor := _successor(told, entry, change=change, ending=ending):
            swap([entry], successor, message)
        elif ending > _LIKELY:
            _end(entry, told, message)
        elif narrowing := [
            r for r in told if v.NARROWS.search(hide_enclosed(r.gist.text)) and _shared(r, entry) and not r.asks
        ]:
            message.add(narrowing[-1], "limit" if entry.is_work else entry.requirement.sort)


def _is_beside_the_point(remark: Remark) -> bool:
    """A question, a quotation, a reminder or a plain addition revises nothing, whatever it mentions."""
    text = remark.gist.text
    quotes = hide_enclosed(text).count("_") > len(text) / 3 and "`" not in text
    if remark.only_quotes:
        return True
    return ((text.endswith("?") or quotes) and not remark.asks) or bool(v.UPHOLDS.search(text) or v.SOMEDAY.match(text))


def _odds(remark: Remark, *acts: Act) -> float:
    return sum(remark.clause.odds[act] for act in acts)


def _ends(remark: Remark) -> float:
    """How likely it is that the clause takes something away. "Remove it" needs no odds, as it names nothing new."""
    about = remark.gist
    refuses = v.REMOVES.match(about.body) or (remark.clause.form == "negated" and not v.LASTING.search(about.text))
    if v.FILTERS.match(about.body):
        return 0
    if v.DISMISSES.search(about.text) or (refuses and v.ANAPHOR.search(about.body) and len(about.subject) < 2):
        return 1
    cued = v.UNWANTED.search(about.text) or (v.ALLOWS.search(about.text) and v.RELENTS.search(about.text))
    orders = remark.clause.act == "deliverable" and remark.clause.form == "command" and not refuses
    return max(0 if orders else _odds(remark, "withdraw", "permit"), _SURE + 0.1 if cued else 0)


def _changes(remark: Remark) -> float:
    about = remark.gist
    shifts = about.values and (v.SHIFTS.match(about.body) or (not about.verb and v.STATES_CHOICE.search(about.text)))
    return 1 if v.INSTEAD.search(about.text) or v.EXCHANGES.match(about.body) or shifts else _odds(remark, "replace")


def _shared(remark: Remark, entry: Entry) -> set[str]:
    """The words of `entry` that the clause repeats. A verb that goes with anything does not count."""
    said = named_by(without_numbers(remark.gist.text))
    idle = {stem(entry.gist.verb)} if entry.gist.verb in v.IDLE_VERBS else set()
    return {word for word in named_by(entry.gist.text) - idle if any(akin(word, other) for other in said)}


def _score(told: Sequence[Remark], entry: Entry) -> float:
    """A point for each shared word and for a rival value, and less for a related word.

    One word in common with the task itself says little, as any talk of its parts may have one.
    """
    shared = len({word for remark in told for word in _shared(remark, entry)})
    rival = max(_rivalry(remark, entry) for remark in told)
    said = frozenset().union(*(remark.gist.topic for remark in told)) - entry.gist.topic
    kinds = {stem(value.kind) for value in entry.gist.values}
    related = 0.75 * bool(fields_of(said) & fields_of(entry.gist.topic | kinds))
    shared = shared or any(_refills(remark.gist, entry.gist) for remark in told)
    return shared + related + rival - (1.25 if entry.opens_task and not rival else 0) - entry.gist.wordy


def _rivalry(remark: Remark, entry: Entry) -> float:
    """A value of the same kind counts fully. A bare number counts half, unless it is said of something else."""
    if rivals(remark.gist, entry.gist):
        return 1
    fits = not entry.is_ban and (not remark.gist.subject or _shared(remark, entry))
    return 0.5 if fits and loose_rivals(remark.gist, entry.gist) else 0


def _targets(told: Sequence[Remark], message: Message) -> list[Entry]:
    for remark in told:
        if numbered := [e for e in map(message.latest, message.numbered(remark.gist.text) or ()) if e.active]:
            return [entry for entry in numbered if not entry.finished and entry.message < message.number]
    scores = {entry: _score(told, entry) for entry in _open(message)}
    top = max(scores.values(), default=0)
    return [entry for entry, score in scores.items() if score == top > 0]


def _open(message: Message) -> list[Entry]:
    found = message.entries.find(f"sort {sort}" for sort in SORTS)
    return [entry for entry in found if entry.active and not entry.finished and entry.message < message.number]


def _by_elimination(told: Sequence[Remark], message: Message, ending: float) -> list[Entry]:
    """The user lifts a rule in other words than they set it, and has set only one."""
    text = " ".join(remark.gist.text for remark in told)
    if ending < _LIKELY or any(remark.gist.paths for remark in told):
        return []
    rules = [entry for entry in _open(message) if not entry.is_work]
    bans = [e for e in rules if e.is_ban] or [e for e in rules if e.requirement.sort == "standing"]
    if v.NAMES_RULE.search(text):
        return bans or rules
    if v.NAMES_LIMIT.search(text):
        return [entry for entry in rules if entry.requirement.sort == "limit"]
    permits = max(_odds(remark, "permit") for remark in told) > _SURE and v.RELENTS.search(text)
    return bans if permits and any(remark.gist.topic for remark in told) else []


def _just_replaced(message: Message, change: float) -> list[Entry]:
    """A change of mind that names nothing is about the last change of mind: "no wait, Tuesday"."""
    if change < _SURE or not message.previous or message.previous.number < message.number - 1:
        return []
    return [entry for entry in message.previous.added if entry.requirement.replaces and entry in _open(message)]


def _names_each(remark: Remark, found: Sequence[Entry], message: Message) -> bool:
    """Whether the clause lists all of `found`, where it could have been torn between them."""
    named = [frozenset(_shared(remark, entry)) for entry in found]
    apart = all(named) and len(set(named)) == len(found) and len(conjuncts(remark.gist.text)) > 1
    return apart or bool(message.numbered(remark.gist.text))


def _successor(told: Sequence[Remark], entry: Entry, *, change: float, ending: float) -> Remark | None:
    """The clause that says what is wanted in the place of `entry`, if one does."""
    old = entry.gist
    offers = [r for r in told if _ends(r) < _SURE and (r.gist.topic - old.topic or r.gist.values or r.gist.verb)]
    offers = [r for r in offers if r.gist.verb or not v.COMPLAINS.search(r.gist.text)]
    offers = [r for r in offers if r.clause.form != "negated" and (not _adds(r.gist) or _changes(r) > _SURE)]
    valued = [r for r in offers if _rivalry(r, entry) and (_odds(r, "other") < _TALK or _shared(r, entry) - _UNITS)]
    same_thing = v.PRONOUN.search(old.body) and any(v.PRONOUN.search(r.gist.body) and r.gist.verb for r in valued)
    if valued and (
        change > _LIKELY or same_thing or any(_shared(r, entry) and not _is_another(r, entry) for r in valued)
    ):
        return valued[-1]
    if entry.is_ban and old.verb not in ("leave", "stay"):
        return None
    if refills := [r for r in offers if _refills(r.gist, old) and (len(told) > 1 or change > _LIKELY)]:
        return refills[-1]
    named = [r for r in offers if _shared(r, entry) and r.gist.topic - old.topic]
    if named and ending < _LIKELY and any(not r.asks and v.CORRECTS.search(r.gist.text) for r in named):
        return named[-1]
    sure = change > max(_LIKELY, ending) or (change > _SURE and any(_changes(r) > _SURE for r in offers))
    return max(offers, key=_changes) if offers and sure else None


def _adds(about: Gist) -> bool:
    """ "Write a parser" asks for one more thing, and "write it in Go" does not."""
    return about.verb in v.ADDING_VERBS and not about.body.startswith(f"{about.verb} it in ")


def _refills(new: Gist, old: Gist) -> bool:
    """Whether `new` repeats the verb and preposition of `old` with another object: "start from Bath"."""
    frame = _FRAME.match(old.body)
    if not frame or not old.verb or old.verb in v.IDLE_VERBS or old.subject <= new.topic:
        return False
    return bool(re.search(rf"\b{re.escape(stem(old.verb))}\w* (?:(?:it|them) )?{frame[1]} ", new.text))


def _is_another(remark: Remark, entry: Entry) -> bool:
    """Whether it asks for a like amount of something else: "keep the bus under $9" beside "keep the taxi under $30"."""
    if is_elsewhere(remark.gist, entry.gist):
        return True
    orders = remark.asks and (bool(remark.gist.verb) or not re.search(r"^(?:we|i) |, | we ", remark.gist.text))
    return orders and bool(remark.gist.subject - entry.gist.topic and entry.gist.subject - remark.gist.topic)


def _end(entry: Entry, told: Sequence[Remark], message: Message) -> None:
    closing = max(told, key=_ends)
    about, act = closing.gist, closing.clause.act
    reasons = [r for r in told if r is closing or not (r.asks and (r.gist.verb or v.NARROWS.search(r.gist.text)))]
    if _score(reasons, entry) <= 0 < _score(told, entry) and not any(message.numbered(r.gist.text) for r in told):
        return  # only a new request mentions it
    if entry.is_ban:
        if act in ("withdraw", "permit") or (act != "prohibition" and (not about.verb or v.ALLOWS.search(about.text))):
            relax(entry, closing, message)
    elif _is_about(closing, entry):
        topic = frozenset(word for remark in told for word in _shared(remark, entry))
        message.withdraw(entry, closing.clause.text, rest=without_addition(entry, topic))
    for added in message.added:
        if message.revised and added.requirement.text == closing.clause.text and added.is_work:
            added.mark("withdrawn", message.number)  # it was a revision, and asks for no work


def _is_about(closing: Remark, entry: Entry) -> bool:
    """Whether the clause ends all of `entry`, and neither something else nor one use of it ("not on that day")."""
    about = closing.gist
    foreign = about.topic - entry.gist.topic
    if closing.clause.act == "permit" and not (entry.is_work and v.DISMISSES.search(about.text)):
        return not (foreign and entry.is_work)
    qualifier = _QUALIFIER.search(about.text)
    if qualifier and topic_of(qualifier[1]) & foreign and not v.DISMISSES.match(about.body):
        return False
    return not foreign or bool(v.ANAPHOR.search(about.text)) or _score([closing], entry) > 0
