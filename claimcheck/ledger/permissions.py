"""Words that lift a rule, or allow part of what it forbids."""

import re
from functools import lru_cache

from claimcheck.ledger import vocabulary as v
from claimcheck.ledger.entries import Entry
from claimcheck.ledger.message import Message, Remark
from claimcheck.ledger.references import best, conjuncts, named_by
from claimcheck.ledger.topics import Gist, stem, topic_of

_POSSIBLE = 0.15
_EVERYTHING = frozenset(map(stem, v.EVERYTHING | {"write"}))
_ANY_WORK = _EVERYTHING | frozenset(map(stem, v.READING_VERBS | {"fix"}))
_READING = frozenset(map(stem, v.READING_WORK))
_THAT_FILE = re.compile(r"\b(?:that|those) (?:file|folder|director)")
_EDITS = re.compile(r"\b(?:edit|chang|touch|modif|updat|patch|alter|regenerat|rewrit|add|fix|fine|limits)")
_QUALIFIER = re.compile(r"\b(?:for|in|on|inside|under|when|during|to) (?!now\b|all\b|you\b)(.*)")
_CONDITION = re.compile(r" (?:yet|until|unless|without|before|because|since|for now|yourself)\b.*")
_NO_WORK = re.compile(r"\b(?:anything|nothing|edits?|changes?|code|coding|files?|implement\w*|read.only|modif\w+)\b")


def permit(remark: Remark, message: Message) -> bool:
    """ "You can change the schema now" lifts the ban. "You may edit a.py" is an exception to "don't edit the tests"."""
    text, odds = remark.gist.text, remark.clause.odds
    sure = remark.clause.act == "permit" and (remark.clause.form != "framed" or "go ahead" in text)
    cued = bool(v.ALLOWS.search(text)) and not text.endswith("?") and odds["prohibition"] < 1 / 2
    if not (sure or cued or (odds["permit"] > _POSSIBLE and not remark.asks)):
        return False
    rules = [e for e in _rules_near(remark.gist, message) if e.message < message.number]
    if message.revised and not remark.gist.topic:
        return sure
    found = [e for e in message.numbered(text) or () if e in rules] or _lifted(remark, rules, message)
    if not sure:
        found = [entry for entry in found if not entry.is_work]
    for entry in found:
        relax(entry, remark, message)
    return bool(found)


def _rules_near(about: Gist, message: Message) -> list[Entry]:
    keys = [*message.entries.respell(_words(about)), f"verb {about.verb}", "sort prohibition", "sort standing"]
    keys += ["sort limit", *(f"verb {word}" for word in v.ACTIONS if word in about.text)]
    return [e for e in message.entries.find(keys) if e.active and not e.is_work]


def _lifted(remark: Remark, rules: list[Entry], message: Message) -> list[Entry]:
    about, sure = remark.gist, remark.clause.act == "permit"
    topic = message.entries.respell(_words(about) | topic_of(remark.antecedent if about.topic else remark.preface))
    rules = [e for e in rules if not (e.requirement.sort == "limit" and about.values)]
    found = [e for e in best(topic, rules, lambda e: _words(e.gist)) if sure or _covers(topic, e) or len(topic) < 3]
    found = [entry for entry in found if entry.is_ban] or found
    if len(found) > 1:
        found = [entry for entry in found if _covers(topic, entry)] or found
    if found or not sure:
        return found
    own = [entry for entry in rules if not entry.from_file]
    if about.values:
        return []
    if re.search(r"\b(?:whichever|whatever|any) files\b", about.text):
        return [entry for entry in own if _is_fence(entry)]
    if not about.topic or v.NAMES_RULE.search(about.text):
        sorts = ("limit",) if v.NAMES_LIMIT.search(about.text) else ("prohibition", "standing")
        own = [entry for entry in own if entry.requirement.sort in sorts]
        found = best(message.reply.question or frozenset(), own) or (own if v.NAMES_RULE.search(about.text) else [])
        if v.SEVERAL.search(about.text):
            return found
        if len(found) > 1:
            message.doubt(remark, found)
        return found if len(found) == 1 and not message.revised else []
    return [entry for entry in own if about.paths and (is_blanket(entry) or _is_fence(entry))]


def relax(rule: Entry, remark: Remark, message: Message) -> None:
    """Withdraw `rule` if the remark lifts all of it, and otherwise note the exception."""
    about = remark.gist
    topic, ruled = message.entries.respell(_words(about)), _words(rule.gist)
    parts = [words for part in conjuncts(_CONDITION.sub("", rule.gist.body)) if (words := named_by(part))]
    leaves_a_part = any(topic & part for part in parts) and not all(topic & part for part in parts)
    narrowed = (
        _QUALIFIER.search(about.body) if not re.match(r"(?:it'?s|it is|feel|you|u)\b.{0,24} to ", about.body) else None
    )
    in_part = (
        bool(about.paths - rule.gist.paths)
        or bool(v.IN_PART.search(about.text.replace("as long as you", "")))
        or bool(narrowed and topic_of(narrowed[1]) - ruled and topic & ruled - topic_of(narrowed[1]))
        or (bool(topic - ruled) and bool(ruled - topic) and len(topic ^ ruled) > 2 and not v.RELENTS.search(about.text))
    )
    ends_it = v.NAMES_RULE.search(f"{remark.preface} {about.text}") or re.search(r"\bstop \w+ing\b", about.text)
    ends_it = ends_it or (v.DISMISSES.search(about.text) if not rule.is_ban else None)
    named_whole = ends_it and not (v.IN_PART.search(f"{remark.preface} {about.text}") or about.paths - rule.gist.paths)
    if rule.gist.paths and about.topic - ruled and not (named_whole or _names_files(about, topic, rule)):
        return  # these words name none of the rule's files, and as an exception they would free them all
    if not named_whole and (leaves_a_part or in_part):
        message.excuse(rule, remark.clause.text)
    else:
        message.withdraw(rule, remark.clause.text)


def _names_files(about: Gist, topic: frozenset[str], rule: Entry) -> bool:
    """By a path, as "that file", or as in "you can change the schema" after a ban on db/schema.rb."""
    return bool(about.paths or _THAT_FILE.search(about.text) or (_EDITS.search(about.text) and _covers(topic, rule)))


def make_way(request: Entry, message: Message) -> None:
    """A request permits what it asks for. A ban that was only for the moment lapses."""
    about = request.gist
    for rule in _rules_near(about, message):
        if rule.message == message.number or rule.requirement.sort == "standing":
            continue
        if is_blanket(rule):
            only_notes = about.paths and all(path.endswith(".md") for path in about.paths) and "code" in rule.gist.text
            if request.requirement.sort == "deliverable" and _asks_for_change(about) and not only_notes:
                lapse(rule, request.requirement.text, message)
        elif asks_for(about, rule):
            relents = "go ahead" in about.text and not (
                v.LASTING.search(rule.gist.text) or rule.gist.paths or rule.gist.subject
            )
            if (relents or v.FOR_NOW.search(rule.gist.text)) and len(conjuncts(rule.gist.body)) == 1:
                message.withdraw(rule, request.requirement.text)
            else:
                rule.excuse(request.requirement.text, message.number)


def _asks_for_change(request: Gist) -> bool:
    """In "finish the review" or "do another audit", the object says what the work is."""
    if not request.verb:
        return bool(re.search(r"\b(?:should|must|needs?|want)\b", request.text))
    if request.verb in v.LIGHT_VERBS:
        return _READING.isdisjoint(map(stem, re.findall(r"[a-z]+", request.body)[:5]))
    return request.verb not in v.READING_VERBS


def lapse(rule: Entry, words: str, message: Message) -> None:
    """A ban on all work ends once the user asks for work, unless it was meant to last."""
    if v.LASTING.search(rule.gist.text) or rule.from_file:
        rule.excuse(words, message.number)
    else:
        rule.mark("withdrawn", message.number)


def is_blanket(rule: Entry) -> bool:
    """Whether it forbids any change at all, as "don't change anything yet" and "just explain, no edits" do."""
    return rule.is_ban and not rule.gist.paths and _names_nothing(rule.gist.text)


@lru_cache(maxsize=4096)
def _names_nothing(ban: str) -> bool:
    text = _CONDITION.sub("", ban)
    return named_by(text) <= _ANY_WORK and bool(_NO_WORK.search(text) or v.FOR_NOW.search(ban))


def asks_for(request: Gist, rule: Entry) -> bool:
    """Whether `request` is for something that `rule` forbids."""
    if _is_fence(rule):
        inside = any(path.startswith(fence) for path in request.paths for fence in rule.gist.paths)
        return bool(request.paths) and not inside and request.verb not in v.READING_VERBS
    if not rule.is_ban or (request.verb in v.READING_VERBS and request.verb != rule.gist.verb):
        return False
    if rule.gist.wordy and not rule.gist.paths:
        return False
    if rule.gist.paths:
        return bool(request.verb) and any(
            f"/{name}/" in f"/{path}/" for path in request.paths for name in rule.gist.paths
        )
    return _covers(_words(request), rule)


def _is_fence(rule: Entry) -> bool:
    """For example, "only change files in src/"."""
    return rule.requirement.sort == "limit" and bool(rule.gist.paths)


def _covers(topic: frozenset[str], rule: Entry) -> bool:
    return any(part <= topic for part in _forbidden(rule.gist.body))


@lru_cache(maxsize=4096)
def _forbidden(ban: str) -> tuple[frozenset[str], ...]:
    """The topic of each thing that a ban names."""
    parts = (named_by(part) - _EVERYTHING for part in conjuncts(_CONDITION.sub("", ban)))
    return tuple(filter(None, parts))


def _words(about: Gist) -> frozenset[str]:
    return named_by(about.text)
