"""What is left of a requirement when one part of it is revised: the user's words, less that part."""

import re

from claimcheck.ledger.entries import Entry
from claimcheck.ledger.topics import stem, topic_of

_RUN_UP = re.compile(
    r"(?:\b(?:to|for|on|in|at|by|of|with|using|from|into|as|under|below|within|over|up|a|an|the|no|more|less|than"
    r"|most|least|about|around|budget|maximum|max|total|is|be|and|every|all|each|entire|whole|across) ){0,8}$"
)
_ADDITION = re.compile(r",? (?:and|with|plus|including|as well as) |, ")
_PHRASE = re.compile(r" (?:to|for|on|in|at|by|of|with|using|from|into|under|across) ")
_CLOSING = " .,;:!?"


def without_value(entry: Entry, start: int, end: int) -> str:
    """ "Plan a week in Oslo for under $900" less its amount is "Plan a week in Oslo". "" if it cannot be cut."""
    text, lower = entry.requirement.text, entry.gist.text
    run_up = _RUN_UP.search(lower, 0, start)
    cut = run_up.start() if run_up else start
    if len(topic_of(lower[end:])) > 1 or _PHRASE.search(lower, end):
        left = f"{text[:start].rstrip() if cut == start or lower[end : end + 1] != ',' else text[:cut].rstrip()} … "
        return left + text[end:].lstrip(_CLOSING)
    return text[:cut].rstrip(_CLOSING) if cut < start else ""


def without_addition(entry: Entry, topic: frozenset[str]) -> str:
    """For example, "add a chart and a table" less the table is "Add a chart". "" if `topic` names the heart of it."""
    text, lower = entry.requirement.text, entry.gist.text
    joints = list(_ADDITION.finditer(lower, len(lower) - len(entry.gist.body)))
    starts, ends = [0, *(joint.end() for joint in joints)], [*(joint.start() for joint in joints), len(lower)]
    hit = [at for at, span in enumerate(zip(starts, ends, strict=True)) if topic & topic_of(lower[slice(*span)])]
    if len(hit) != 1 or not joints:
        return ""
    at = hit[0]
    if at == len(joints):
        rest = text[: ends[at - 1]]
    elif at:
        rest = f"{text[: ends[at - 1]]} …{text[ends[at] :].removeprefix(',')}"
    elif "with" in joints[0][0] or "including" in joints[0][0] or not entry.gist.verb:
        return ""
    else:
        rest = f"{text[: _kept_opening(entry, topic, ends[0])]} … {text[starts[1] :]}"
    still_named = not topic.isdisjoint(re.findall(r"(?<=\w\.)[a-z]+", rest))  # "the JSON" is also out.json
    return rest if topic_of(rest.lower()) - {stem(entry.gist.verb)} and not still_named else ""


def _kept_opening(entry: Entry, topic: frozenset[str], end: int) -> int:
    """Where the words that govern the first of several objects end: after the verb, or after "a page with"."""
    lower = entry.gist.text
    verb_end = lower.index(entry.gist.verb) + len(entry.gist.verb)
    phrases = [m.end() - 1 for m in _PHRASE.finditer(lower, verb_end, end) if not topic & topic_of(lower[: m.start()])]
    return max(phrases, default=verb_end)


def heart(entry: Entry) -> frozenset[str]:
    """The topic of the verb and its object, without the phrases that say where, or what of."""
    return topic_of(re.split(r" (?:to|for|on|in|at|of|from|into|under|when|while|so) ", entry.gist.body)[0])
