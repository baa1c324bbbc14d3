"""Revisions that take a requirement away, or bring one back."""

import re

from claimcheck.ledger import vocabulary as v
from claimcheck.ledger.entries import Entry
from claimcheck.ledger.message import SORTS, Message, Remark
from claimcheck.ledger.permissions import relax
from claimcheck.ledger.references import best, conjuncts, named_by, without_numbers
from claimcheck.ledger.remainders import heart, without_addition
from claimcheck.ledger.topics import stem, topic_of

_LIKELY = 0.5
_POSSIBLE = 0.15
_REASON = re.compile(r" (?:because|since|as (?:it|we|i|they)|so that|cause|cuz)\b.*")
_REFUSES = re.compile(r"(?:(?:i|we) )?(?:don'?t|do not|no|not|won'?t)\b")
_MAKES = frozenset({"", "add", "include", "do", "make", "write", "create", "build", "put", "use", "show"})


def withdraw(remark: Remark, message: Message) -> bool:
    """ "Forget the chart." A plain removal, as in "remove the chart", counts only if the chart was asked for."""
    text, odds = remark.gist.text, remark.clause.odds
    removes = bool(v.REMOVES.match(remark.gist.body))
    talk = odds["other"] + odds["fact"] > 1 - _POSSIBLE or text.endswith("?") and not remark.asks
    dismisses = bool(v.DISMISSES.search(text)) and not talk and odds["deliverable"] < 1 - _POSSIBLE
    explicit = dismisses or (remark.clause.act == "withdraw" and not removes)
    if not (explicit or removes or odds["withdraw"] > _POSSIBLE):
        return False
    if (numbered := message.numbered(text)) is not None and (numbered or remark.clause.act == "withdraw"):
        for entry in filter(lambda entry: entry.active, map(message.latest, numbered)):
            message.withdraw(entry, remark.clause.text)
        return True
    subject = _REASON.sub("", without_numbers(remark.gist.body))
    if v.LAST_MESSAGE.search(text) and not topic_of(v.LAST_MESSAGE.sub("", subject)):
        return _withdraw_unnamed(remark, message)
    hits = [_withdraw_named(part, remark, message, explicit=explicit) for part in conjuncts(subject)]
    if any(hits):
        return True
    if not topic_of(subject) and (explicit or remark.clause.act == "withdraw"):
        return _withdraw_unnamed(remark, message)
    return explicit and odds["withdraw"] > max(odds[sort] for sort in SORTS)


def _withdraw_named(words: str, remark: Remark, message: Message, *, explicit: bool) -> bool:
    topic = message.entries.respell(topic_of(words) or named_by(words) - named_by(remark.gist.verb))
    keys = [*topic, *(f"verb {word}" for word in v.ACTIONS if stem(word) in topic)]
    pool = [e for e in message.entries.find(keys) if e.active and not _just_said(e, remark, message, explicit)]
    if explicit:
        pool = [e for e in pool if 2 * len(topic & named_by(e.gist.text)) >= min(len(topic), len(e.gist.topic))]
    else:
        pool = [e for e in pool if _is_asked_for(topic, e, remark)]
    found = _likeliest(best(topic, pool, lambda entry: named_by(entry.gist.text)), topic, remark)
    if len(found) > 1 and not all(topic <= heart(entry) for entry in found):
        message.doubt(remark, found)
        return explicit
    for entry in found:
        if entry.is_ban:
            relax(entry, remark, message)
        else:
            whole = v.NAMES_ENTRY.search(remark.gist.text)
            message.withdraw(entry, remark.clause.text, rest="" if whole else without_addition(entry, topic))
    return bool(found)


def _just_said(entry: Entry, remark: Remark, message: Message, explicit: bool) -> bool:
    """Within one prompt, only a change of mind withdraws: "list the files, skip the hidden files" does not."""
    return entry.message == message.number and not (explicit and v.CORRECTS.search(remark.preface + remark.gist.text))


def _is_asked_for(topic: frozenset[str], entry: Entry, remark: Remark) -> bool:
    """Whether a removal names the very thing that `entry` asks for, and not something in the user's files."""
    if v.NAMES_ENTRY.search(remark.gist.text) or v.NAMES_LIMIT.search(remark.gist.text):
        return topic <= entry.gist.topic and not entry.from_file
    if entry.is_ban or entry.gist.verb in v.REMOVAL_VERBS or entry.requirement.source == "plan":
        return False
    sure = remark.clause.act == "withdraw"
    if sure and remark.clause.odds["withdraw"] > _LIKELY:
        return 2 * len(topic & entry.gist.topic) > len(topic) or bool(topic & heart(entry) and len(topic) < 3)
    return topic <= entry.gist.topic and (sure or bool(topic & heart(entry) or without_addition(entry, topic)))


def _likeliest(tied: list[Entry], topic: frozenset[str], remark: Remark) -> list[Entry]:
    """Of entries that match equally: a rule if a rule is named, else what was asked for, at its heart."""
    wants_rule = bool(v.NAMES_RULE.search(remark.gist.text) or re.search(r"\b(?:not|no) \w+ing\b", remark.gist.text))
    wants_limit = bool(v.NAMES_LIMIT.search(remark.gist.text))
    tied = [e for e in tied if e.requirement.sort == "limit" and wants_limit] or tied
    tied = [e for e in tied if e.is_ban == wants_rule] or tied
    return [e for e in tied if topic & heart(e)] or tied


def _withdraw_unnamed(remark: Remark, message: Message) -> bool:
    """ "Scratch that" is about the sentence before it, or else about the previous prompt."""
    text = remark.gist.text
    own = [e for e in message.entries.find(f"sort {sort}" for sort in SORTS) if e.active]
    said = [entry for entry in message.added if entry.active]
    earlier = [entry for entry in message.previous.added if entry.active] if message.previous else []
    if message.revised:
        return True  # it goes on about what this prompt has just revised
    if v.ALL_SO_FAR.search(text):
        targets = [e for e in message.entries.by_id.values() if e.active and not e.from_file]
    elif v.VAGUE.search(text):
        message.doubt(remark, own)
        return True
    elif v.NAMES_RULE.search(text) or v.NAMES_LIMIT.search(text):
        sorts = ("limit",) if v.NAMES_LIMIT.search(text) else ("prohibition", "standing")
        targets = _only_one([e for e in own if e.requirement.sort in sorts], remark, message)
    elif v.LAST_MESSAGE.search(text) and not said:
        return message.undo()
    elif not v.POINTS_BACK.search(text) and not v.LAST_MESSAGE.search(text):
        return True
    elif said or "last" in text:
        recent = said or earlier
        targets = [e for e in recent if e.sentence == recent[-1].sentence or v.LAST_MESSAGE.search(text)]
    elif len({entry.sentence for entry in earlier}) > 2 or not _follows_directly(message):
        targets = _only_one(best(message.reply.question or frozenset(), earlier) or earlier, remark, message)
        targets = targets if _follows_directly(message) else []
    else:
        return message.undo()
    for entry in targets:
        message.withdraw(entry, remark.clause.text)
    return True


def _follows_directly(message: Message) -> bool:
    return message.previous is not None and message.previous.number == message.number - 1


def _only_one(candidates: list[Entry], remark: Remark, message: Message) -> list[Entry]:
    if len(candidates) > 1:
        candidates = best(message.reply.question or frozenset(), candidates) or candidates
    if len(candidates) > 1:
        message.doubt(remark, candidates)
        return []
    return candidates


def countermand(ban: Entry, message: Message) -> None:
    """ "Don't add the chart" withdraws an earlier "add a chart"."""
    about = ban.gist
    if not _REFUSES.match(about.body) or v.LASTING.search(about.text):
        return
    topic = message.entries.respell(about.topic) or named_by(about.verb)
    for entry in message.entries.find([*topic, f"verb {about.verb}"]):
        same_deed = about.verb == entry.gist.verb or (about.verb in _MAKES and entry.gist.verb in _MAKES)
        is_it = topic and topic <= named_by(entry.gist.text) and (topic & heart(entry) or not about.topic)
        if entry.active and entry.is_work and entry.message < message.number and same_deed and is_it:
            if about.paths <= entry.gist.paths:
                message.withdraw(entry, ban.requirement.text, rest=without_addition(entry, topic))


def reinstate(remark: Remark, message: Message) -> bool:
    """ "Put item 2 back", "we need the chart after all", "go back to the first budget"."""
    text, sure = remark.gist.text, remark.clause.act == "reinstate"
    if not (sure or (v.RETURNS.search(text) and not v.DISMISSES.search(text))) or remark.clause.act == "withdraw":
        return False
    if not sure and (remark.clause.act == "permit" or text.endswith("?") and not remark.asks):
        return False
    subject = v.EARLIER.sub("", without_numbers(text))
    topic = message.entries.respell(topic_of(subject))
    numbered = message.numbered(v.ORIGINAL.sub("", text) if v.NAMES_LIMIT.search(text) else text) or []
    found = [entry for entry in numbered if _is_suspended(entry)] or _suspended(topic, remark, message, sure=sure)
    for entry in found:
        message.reinstate(entry)
    if found or (message.revised and (sure or not topic)):
        return True
    if sure and not topic and message.previous and message.previous.revised:
        return message.undo()
    return sure and not topic


def _is_suspended(entry: Entry) -> bool:
    return not entry.active or bool(entry.requirement.exceptions)


def _suspended(topic: frozenset[str], remark: Remark, message: Message, *, sure: bool) -> list[Entry]:
    """The retired entry that `topic` names, by its own words or those of what replaced it."""

    def about(entry: Entry) -> frozenset[str]:
        return entry.gist.topic | message.latest(entry).gist.subject

    text = remark.gist.text
    near = message.entries.find([*topic, *(["any number"] if v.NAMES_LIMIT.search(text) or remark.gist.values else [])])
    near += [old for e in near if (old := message.entries.by_id.get(e.requirement.replaces))]
    pool = [e for e in dict.fromkeys(near) if _is_suspended(e) and e.changed < message.number]
    if values := {value.text for value in remark.gist.values}:
        exact = [e for e in pool if values <= {value.text for value in e.gist.values}]
        return [e for e in exact if not e.active and (sure or topic & about(e))][-1:]
    if not sure:
        pool = [e for e in pool if 2 * len(topic & about(e)) > len(topic) and (not e.is_ban or not remark.asks)]
    found = best(topic, pool, about) if topic else pool if sure else []
    if not found and sure and v.EARLIER.search(text) and message.previous:
        found = [entry for entry in message.previous.revised if _is_suspended(entry)]
    if not found:
        return []
    newest = max(found, key=lambda entry: entry.changed)
    chain = [entry for entry in found if message.latest(entry) is message.latest(newest)]
    return [_first(min(chain, key=lambda entry: entry.order), message) if v.ORIGINAL.search(text) else newest]


def _first(entry: Entry, message: Message) -> Entry:
    while (older := message.entries.by_id.get(entry.requirement.replaces)) and older.order < entry.order:
        entry = older
    return entry
