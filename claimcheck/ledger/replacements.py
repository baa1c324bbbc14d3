"""Revisions that put a new requirement in the place of an old one."""

import re

from claimcheck.ledger import vocabulary as v
from claimcheck.ledger.entries import Entry
from claimcheck.ledger.message import SORTS, Message, Remark
from claimcheck.ledger.references import best, without_numbers
from claimcheck.ledger.remainders import without_value
from claimcheck.ledger.topics import Gist, gist, loose_rivals, rivals, stem, topic_of

_LIKELY = 0.4
_NOT_TALK = 0.05
_BUDGET = frozenset({stem("budget")})
_FRAME = re.compile(r".* (?:by|with|on|in|as|to|from|using|at|for) ")
_ASIDE = re.compile(r"\([^()]{0,200}\)")
_PURPOSE = re.compile(r" (?:for|to) (?:the )?(\w+)")
_BRIEF = 24  # words: a correction is short


def supersede(remark: Remark, message: Message) -> bool:
    """For example, "make it $1,500", "use TOML instead", "change 2 to ...", "only in that file"."""
    text, odds = remark.gist.text, remark.clause.odds
    corrects = bool(v.CORRECTS.search(_ASIDE.sub("", f"{remark.preface} {text}"))) or odds["replace"] > _LIKELY
    cued = corrects or bool(v.SHIFTS.match(remark.gist.body))
    if text.count(" ") > _BRIEF or (remark.gist.wordy and not v.INSTEAD.search(text)):
        return False
    answers = not remark.gist.subject and bool(gist(remark.preface).values)
    cued = (
        cued
        or answers
        or bool(v.REMOVES.search(remark.preface.lstrip()) or "requirement" in remark.preface)
        or remark.clause.act == "permit"
        or bool(remark.gist.values and re.search(r"\bnow\W*$", text))
    )
    states = bool(remark.gist.values) and not text.endswith("?") and odds["other"] < 1 - _NOT_TALK and cued
    states = states and not (v.COMPLAINS.search(text) and not remark.gist.verb)
    if not (remark.asks or remark.clause.act == "replace" or states):
        return False
    numbered = message.numbered(text) if cued else None
    about = gist(without_numbers(text)) if numbered else remark.gist
    if not (about.topic or about.values or v.NARROWS.search(text)) or text.endswith(":"):
        if remark.clause.act == "replace" and v.NAMES_LIMIT.search(text):
            message.doubt(remark, _active(message, ["sort limit"], remark))
        return False
    if not numbered and (v.SHIFTS.search(remark.preface) or v.CORRECTS.search(remark.preface) or cued):
        numbered = message.numbered(remark.preface) if not message.revised else None
    if olds := [entry for entry in map(message.latest, numbered or ()) if entry.active]:
        _swap(olds, remark, message)
        return True
    found = (
        _named_as_old(about, remark, message)
        or _with_rival_value(about, remark, message, cued=cued, corrects=corrects)
        or _narrowed(about, remark, message)
        or (_restated(about, remark, message) if corrects else _objected_to(about, remark, message))
    )
    if len(found) == 1:
        _swap(found, remark, message)
    elif found:
        message.doubt(remark, found)
    return len(found) == 1


def _swap(olds: list[Entry], remark: Remark, message: Message) -> None:
    old = olds[0]
    narrows = bool(v.NARROWS.search(remark.gist.text)) and not rivals(remark.gist, old.gist)
    rest = _rest(old, remark.gist) if len(olds) == 1 else ""
    spoken = remark.clause.act in SORTS and remark.clause.act != "deliverable"
    keeps_sort = not spoken and (not old.is_ban or not remark.gist.verb or bool(rivals(remark.gist, old.gist)))
    new = message.add(remark, old.requirement.sort if keeps_sort and not rest else None)
    if narrows and not rest and not (old.gist.topic & remark.gist.topic):
        message.excuse(old, remark.clause.text)  # the old words are all that says what the work is
        return
    for entry in olds:
        message.supersede(entry, new, rest=rest)


def _rest(old: Entry, new: Gist) -> str:
    """The part of a deliverable that the new words neither change nor repeat."""
    if not _is_task(old):
        return ""
    spans = [(value.start, value.end) for value in rivals(new, old.gist) or loose_rivals(new, old.gist)]
    if not spans and v.NARROWS.search(new.text) and (scope := v.UNIVERSAL.search(old.gist.text)):
        rest = without_value(old, scope.start(), len(old.gist.text)) or old.requirement.text[: scope.start()].strip()
        return rest if topic_of(rest.lower()) - new.topic else ""
    rest = without_value(old, *spans[0]) if spans else ""
    return rest if len(topic_of(rest.lower()) - new.topic) > 1 else ""


def _is_task(entry: Entry) -> bool:
    """For example, "plan a week in Oslo for under $900" is a task, even where it counts as a limit."""
    sort = entry.requirement.sort
    return sort == "deliverable" or (sort == "limit" and entry.gist.verb in v.MAKING_VERBS)


def _active(message: Message, keys: list[str], remark: Remark) -> list[Entry]:
    """Within one prompt, only a change of mind replaces."""
    rethinks = v.CORRECTS.search(f"{remark.preface} {remark.gist.text[:24]}") and not remark.gist.body.startswith(
        "make"
    )
    return [
        entry
        for entry in message.entries.find(keys)
        if entry.active and not entry.from_file
        if entry.message < message.number or (rethinks and entry.sentence < remark.clause.sentence)
    ]


def _named_as_old(about: Gist, remark: Remark, message: Message) -> list[Entry]:
    """For example, "X instead of Y" replaces the requirement that asked for Y."""
    match = v.NAMES_OLD.search(about.text)
    if not match:
        return []
    old = gist(match["after"] or match["before"] or match["first"])
    topic, values = message.entries.respell(old.topic), {value.text.split()[0] for value in old.values}
    pool = _active(message, [*topic, "any number"], remark)
    if values:
        found = [e for e in pool if values <= {value.text.split()[0] for value in e.gist.values}]
    else:
        found = [e for e in pool if topic and topic <= e.gist.topic and not e.is_ban]
        if remark.clause.act != "replace" or match["before"]:  # it may be an ordinary change to the user's files
            found = [e for e in found if _chooses(e, topic) or len(e.gist.topic & about.topic - topic) > 1]
    return _closest(about.topic, found)


def _chooses(entry: Entry, topic: frozenset[str]) -> bool:
    """Whether `entry` does little more than ask for `topic`."""
    return entry.gist.verb not in v.UPKEEP_VERBS and (
        entry.gist.verb == "use" or 2 * len(topic) >= len(entry.gist.topic - {stem(entry.gist.verb)})
    )


def _with_rival_value(about: Gist, remark: Remark, message: Message, *, cued: bool, corrects: bool) -> list[Entry]:
    """The entry that gives another value for the same thing."""
    if not about.values:
        return []
    pool = _active(message, [*(f"kind {value.kind}" for value in about.values), "any number"], remark)
    pool = [e for e in pool if not (about.verb == e.gist.verb and about.verb in v.ADDING_VERBS and not corrects)]
    pool = [e for e in pool if not (about.paths and e.gist.paths and not _same_files(about, e.gist))]
    subject = message.entries.respell(about.subject)
    same_kind = [e for e in pool if rivals(about, e.gist) and (e.is_ban == (remark.sort == "prohibition") or corrects)]
    if not cued:
        return _closest(subject, [e for e in same_kind if _same_slot(about, subject, e, remark)])
    loose = [entry for entry in pool if loose_rivals(about, entry.gist) and not entry.is_ban]
    hinted = subject | message.entries.respell(topic_of(remark.preface))
    if found := best(hinted, same_kind) or best(subject, loose):
        apart = all(subject - e.gist.topic and e.gist.subject - subject for e in found)
        if corrects or not apart or v.NAMES_LIMIT.search(about.text) or any(not e.is_work for e in found):
            return _closest(hinted, found)
    if found := _mentioned(remark.preface, [*same_kind, *loose]):
        return found
    if subject and not v.INSTEAD.search(about.text):  # it names its own subject, so only a nameless value fits
        nameless = [e for e in same_kind if not e.gist.subject or (stem("budget") in subject and len(same_kind) == 1)]
        only = same_kind or (loose if any(not value.kind for value in about.values) else [])
        return nameless or (only if remark.clause.act == "replace" and len(only) == 1 else [])
    found = [e for e in same_kind or ([] if subject else loose) if corrects or e.gist.verb not in v.ADDING_VERBS]
    if v.NAMES_LIMIT.search(about.text) or remark.sort == "limit":
        found = [e for e in found if e.requirement.sort == "limit"] or found
    if len(found) > 1:
        found = best(message.reply.question or frozenset(), found) or found
    latest = [entry for entry in found if message.previous and entry in message.previous.added]
    return latest if len(latest) == 1 and not v.NAMES_LIMIT.search(about.text) else found


def _mentioned(preface: str, pool: list[Entry]) -> list[Entry]:
    """The entries whose value the user has just found fault with: "ten is too many, let's have six"."""
    named = {value.text.split()[0] for value in gist(preface).values}
    return [e for e in dict.fromkeys(pool) if named & {value.text.split()[0] for value in e.gist.values}]


def _same_files(new: Gist, old: Gist) -> bool:
    return bool(topic_of(" ".join(new.paths)) & topic_of(" ".join(old.paths)))


def _same_slot(about: Gist, subject: frozenset[str], old: Entry, remark: Remark) -> bool:
    """With no word of correction, the new clause must say the same thing with another value."""
    if old.is_ban or "also" in remark.preface or " too" in about.text or " as well" in about.text:
        return False
    if old.requirement.sort == "limit" == remark.sort:
        return subject == old.gist.subject or (bool(subject) and subject <= old.gist.subject | _BUDGET)
    if about.verb in v.ADDING_VERBS and not v.PRONOUN.search(about.body):
        return False  # these add up: "add a CSV export" leaves "add a JSON export" in force
    if about.verb == old.gist.verb and about.verb not in ("set", "use", "keep", "make", "schedule", "limit", ""):
        return subject == old.gist.subject or (subject <= old.gist.subject and bool(v.PRONOUN.search(about.body)))
    return bool(subject) and (subject == old.gist.subject or (not about.verb and subject <= old.gist.subject))


def _narrowed(about: Gist, remark: Remark, message: Message) -> list[Entry]:
    """For example, "only do the first ten" narrows the work that said "all"."""
    if not v.NARROWS.search(about.text) or remark.sort == "prohibition" or about.wordy:
        return []
    topic = message.entries.respell(about.topic)
    work = [
        e
        for e in _active(message, [*topic, "sort deliverable", "sort check"], remark)
        if e.is_work and not e.gist.wordy
    ]
    wide = [entry for entry in work if v.UNIVERSAL.search(entry.gist.text)]
    if found := [
        e
        for e in best(topic, wide)
        if e.gist.verb == about.verb or remark.clause.act != "deliverable" or about.verb == "do"
    ]:
        return found
    recent = [entry for entry in wide if message.previous and entry in message.previous.added]
    unnamed = remark.clause.act == "replace" or (remark.sort == "limit" and about.verb in ("", "do"))
    return recent if unnamed or any(entry.gist.verb == about.verb != "" for entry in recent) else []


def _restated(about: Gist, remark: Remark, message: Message) -> list[Entry]:
    """A correction that says much the same as an earlier requirement, with another choice in it."""
    said = f"{remark.preface} {about.text}"
    if v.NAMES_OLD.search(about.text) and remark.clause.act != "replace" and not remark.preface:
        return []
    bans = remark.sort == "prohibition" and (remark.clause.act != "replace" or remark.clause.form == "negated")
    if not topic_of(without_numbers(about.text)):
        return []
    topic = message.entries.respell(about.topic)
    pool = _active(message, [*topic, *(f"sort {sort}" for sort in SORTS)], remark)
    pool = [entry for entry in pool if entry.is_ban == bans]
    hinted = topic | message.entries.respell(topic_of(remark.preface))
    insists = bool(v.INSTEAD.search(said) or v.ANNOUNCES_CHANGE.search(remark.preface))
    if message.revised and not any(entry.active for entry in message.revised[-1:]) and not message.added:
        return []  # this prompt has already withdrawn what it replaces
    scored = [(_likeness(about, hinted, entry), entry) for entry in pool]
    top = max((score for score, _ in scored), default=0)
    if top >= (1 if insists else 2 if remark.clause.act == "replace" else 2.5):
        return _latest([entry for score, entry in scored if score == top], message)
    if insists and not v.NAMES_OLD.search(about.text):
        recent = [e for e in message.added or (message.previous.added if message.previous else []) if e in pool]
        return [e for e in recent if not e.gist.wordy] if len(recent) == 1 or bans else []
    return []


def _objected_to(about: Gist, remark: Remark, message: Message) -> list[Entry]:
    """ "We moved off Slack. Notify them on Teams": the old choice is named, and its place is filled anew."""
    named = topic_of(remark.preface) - about.topic
    return [e for e in _active(message, [*named], remark) if e.is_work and _same_frame(about, e.gist)]


def _same_frame(new: Gist, old: Gist) -> bool:
    """Whether two commands differ only after their last preposition, or only in what is to be used."""
    if new.verb != old.verb or not new.verb:
        return False
    frames = [match[0] if (match := _FRAME.match(each.body)) else "" for each in (new, old)]
    if new.verb == "use":
        return _PURPOSE.findall(new.body) == _PURPOSE.findall(old.body) != []
    return frames[0] == frames[1] != ""


def _likeness(about: Gist, topic: frozenset[str], old: Entry) -> float:
    """Shared words and the same verb, and a little for the same turn of phrase, as in "sort it by"."""
    shared = len((topic & old.gist.topic) - {stem(about.verb)})
    same_verb = about.verb == old.gist.verb != ""
    same_start = about.body.split()[:2] == old.gist.body.split()[:2] and not about.body.startswith(("add", "make"))
    adds = about.verb in ("add", "fix", "include") and not shared
    same_role = same_verb and bool(about.paths and old.gist.paths) and bool(v.PRONOUN.search(about.body))
    if adds or (old.gist.wordy and 3 * shared < len(old.gist.topic)):
        return 0
    return shared + same_verb + same_start + 1.5 * (same_role or _same_frame(about, old.gist))


def _closest(topic: frozenset[str], found: list[Entry]) -> list[Entry]:
    return (best(topic, found) or found) if len(found) > 1 else found


def _latest(found: list[Entry], message: Message) -> list[Entry]:
    recent = [
        entry for entry in found if entry in message.added or (message.previous and entry in message.previous.added)
    ]
    return recent if len(recent) == 1 else found
