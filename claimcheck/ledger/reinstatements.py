"""Revisions that bring a retired requirement back."""

import re

from claimcheck.ledger import vocabulary as v
from claimcheck.ledger.entries import Entry
from claimcheck.ledger.message import Message, Remark
from claimcheck.ledger.references import best, without_numbers
from claimcheck.ledger.topics import topic_of


def reinstate(remark: Remark, message: Message) -> bool:
    """For example, "put item 2 back", "we need the chart after all", "go back to the first budget"."""
    text, sure = (
        remark.gist.text,
        remark.clause.act == "reinstate" or remark.gist.body.startswith(("reviv", "reinstat")),
    )
    if not (
        sure or (v.RETURNS.search(text) and not v.DISMISSES.search(text) and not v.REMOVES.match(remark.gist.body))
    ):
        return False
    if remark.gist.wordy:
        return False
    if not sure and (remark.clause.act in ("permit", "withdraw") or (text.endswith("?") and not remark.asks)):
        return False
    topic = message.entries.respell(topic_of(v.EARLIER.sub("", without_numbers(text))))
    if re.search(r"\b(?:how|as|the way) it was\b", text) and not topic and not message.revised:
        return bool(message.previous and message.previous.revised) and message.undo()
    if (
        sure
        and re.search(r"\b(?:take (?:that|it) back|(?:undo|revert) (?:that|it))(?:[,.!]|$)", text)
        and not message.revised
    ):
        return message.undo()
    hinted = message.entries.respell(topic_of(remark.antecedent))
    if any(map(_is_suspended, message.entries.find(hinted))):
        topic = hinted
    numbered = message.numbered(v.ORIGINAL.sub("", text) if v.NAMES_LIMIT.search(text) else text) or []
    found = [entry for entry in numbered if _is_suspended(entry)] or _suspended(topic, remark, message, sure=sure)
    for entry in found:
        message.reinstate(entry)
    if found or (message.revised and (sure or not topic)):
        return True
    if sure and not topic and message.previous and message.previous.revised:
        return message.undo()
    return sure and not (topic and remark.asks)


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
