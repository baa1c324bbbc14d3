"""Find the requirements that a revision speaks of."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from claimcheck.ledger import vocabulary as v
from claimcheck.ledger.entries import Entries, Entry
from claimcheck.ledger.topics import stem, topic_of

_NOUN = r"(?:item|point|bullet|step|requirement|rule|number|no\.|task)s?"
_NUMBER = rf"(?:\d\d?(?![\d%]|[.,]\d)|(?:{'|'.join(v.NUMBERS)})\b)"
_RUN = rf"#?{_NUMBER}(?:(?:, and |, | and | & | or |-| through )#?{_NUMBER}){{0,12}}"
_NAMED = re.compile(rf"(?:\b{_NOUN} #?|#|\()({_RUN})")
_BARE = re.compile(
    rf"(?:^|\b(?:drop|skip|forget|scrap|scratch|cancel|remove|cut|strike|ignore|ditch|kill|change|replace|swap|update"
    rf"|put|bring|add|restore|reinstate|mind|need|about|with|for|on|do|lose|delete|out|nvm) )((?=\d){_RUN})"
    r"(?=\W*$|[,:]| (?:to|with|back|is|are|should|can|after|for|from|any|anymore|though|too|instead|please|then"
    r"|again)\b)"
)
_ORDINAL = rf"(?:{'|'.join(v.ORDINALS)}|last|final|(?:top|bottom|middle)(?= (?:one|{_NOUN})\b)|\d(?:st|nd|rd|th))"
_PLACED = re.compile(
    rf"\b({_ORDINAL}(?:(?:, | and )(?:the )?{_ORDINAL}){{0,6}})(?: (two|three|four))?"
    rf"(?: {_NOUN}\b| ones?\b| thing\b| of th[eo]se\b| (?:is|are)(?:n't)?\b|(?<=two)|(?<=three)|(?<=four)|(?=\W*$))"
)
_LETTERED = re.compile(
    rf"(?:\b{_NOUN} \(?|^(?=. is )|\((?=.\))|^(?:drop|skip|forget) (?=.\W*$))([b-h]|a(?=\)|\W*$| is))\b"
)
_COUNTS_OFF = re.compile(
    rf"\b(?:the|that|my) {_ORDINAL} (?:one|two|three|thing|of th[eo]se|{_NOUN})\b|\b{_NOUN} {_NUMBER}"
)
_ID = re.compile(r"\b[rf]\d{1,6}\b")
_REPLY_ITEM = re.compile(r"^[ #*]{0,6}(\d\d?)[.)] (.{1,200})", re.MULTILINE)
_ACTIONS = frozenset(map(stem, v.ACTIONS))
_CONJUNCTION = re.compile(r",? (?:and|or|nor|&) |, ")


@dataclass(frozen=True, slots=True)
class Reply:
    """What the agent's last message leaves to refer to: the topic of its open question, and its numbered items."""

    question: frozenset[str] | None = None
    items: tuple[tuple[int, frozenset[str]], ...] = ()
    offers: bool = False


def read_reply(text: str) -> Reply:
    """An offer to do more is no open question: the task is over."""
    tail = text[-2000:].lower()
    asked = [line for line in tail[-600:].splitlines() if re.search(r"\?(?:\W|$)", line)]
    offers = bool(asked and v.OFFER.search(asked[-1]) and not v.UNFINISHED.search(tail[-600:]))
    items = tuple((int(number), topic_of(words)) for number, words in _REPLY_ITEM.findall(tail))
    return Reply(topic_of(" ".join(asked)) if asked and not offers else None, items, offers)


def by_number(text: str, entries: Entries, listed: Sequence[Entry], reply: Reply) -> list[Entry] | None:
    """What "R4", "items 2 and 3" or "the last bullet" names in the user's list. None if `text` has no such words."""
    ids = [name.upper() for name in _ID.findall(text)]
    if labelled := [entry for entry in listed for name in ids if re.match(rf"{name}\b", entry.requirement.text)]:
        return labelled  # the user's own labels come before ours
    if known := [entries.by_id[name] for name in ids if name in entries.by_id]:
        return known
    numbers = _numbers(text, max((entry.item for entry in listed), default=0))
    if not numbers:
        return None
    named = [entry for entry in listed if entry.item in numbers]
    theirs = [topic for number, topic in reply.items if number in numbers]
    if theirs and not (named and re.search(r"\b(?:my|requirements?)\b", text)):
        return [e for topic in theirs for e in best(topic, entries.find(topic)) if len(e.gist.topic & topic) > 1][:1]
    return named


def by_place(text: str, asked: Sequence[Entry]) -> list[Entry]:
    """What "the last two" or "step two" names among things that were asked for in prose."""
    if len(asked) < 3 or not _COUNTS_OFF.search(text):
        return []
    counted = [entry for entry in asked if entry.gist.text.startswith(tuple(v.ORDINALS))] or asked
    numbers = _numbers(text, len(counted))
    return [entry for number, entry in enumerate(counted, 1) if number in numbers]


def without_numbers(text: str) -> str:
    """`text` at the same length, less its references to items."""
    for pattern in (_ID, _NAMED, _PLACED):
        text = pattern.sub(lambda match: " " * len(match[0]), text)
    return _BARE.sub(lambda match: match[0].removesuffix(match[1]) + " " * len(match[1]), text)


def _numbers(text: str, count: int) -> set[int]:
    found: set[int] = set()
    for run in [*_NAMED.findall(text), *_BARE.findall(text)]:
        found.update(int(word) if word.isdigit() else v.NUMBERS.index(word) + 1 for word in re.findall(_NUMBER, run))
        for low, high in re.findall(r"(\d+)(?:-| through )(\d+)", run):
            found.update(range(int(low), int(high)))
    found.update(ord(letter) - ord("a") + 1 for letter in _LETTERED.findall(text))
    for run, how_many in _PLACED.findall(text) if count else ():
        for word in re.findall(rf"{_ORDINAL}|top|bottom|middle", run):
            length = v.NUMBERS.index(how_many) + 1 if how_many else 1
            place = int(word[0]) if word[0].isdigit() else v.ORDINALS.index(word) + 1 if word in v.ORDINALS else 0
            place = {"top": 1, "middle": (count + 1) // 2}.get(word, place)
            first = place or count - length + 1
            found.update(range(first, first + length))
    return found


def conjuncts(text: str) -> list[str]:
    """The parts of "a, b or c"."""
    return _CONJUNCTION.split(text)


@lru_cache(maxsize=4096)
def named_by(text: str) -> frozenset[str]:
    """The topic of `text`, with the verbs that are an action in their own right, as in "don't push"."""
    return topic_of(text) | {stem(word) for word in re.findall(r"[a-z]+", text) if stem(word) in _ACTIONS}


def best(
    topic: frozenset[str], pool: Sequence[Entry], about: Callable[[Entry], frozenset[str]] = lambda e: e.gist.topic
) -> list[Entry]:
    """The entries that share most words with `topic`: several if they tie, none if none shares any."""
    shared = [len(topic & about(entry)) for entry in pool]
    most = max(shared, default=0)
    return [entry for entry, count in zip(pool, shared, strict=True) if count == most > 0]


def closest(topic: frozenset[str], found: list[Entry]) -> list[Entry]:
    """Those of `found` that share most words with `topic`, or all of them if none shares any."""
    return best(topic, found) or found
