"""Revisions that put a new requirement in the place of an old one."""

import re

from claimcheck.ledger import vocabulary as v
from claimcheck.ledger.entries import Entry
from claimcheck.ledger.message import SORTS, Message, Remark
from claimcheck.ledger.references import best, closest, without_numbers
from claimcheck.ledger.remainders import without_addition, without_value
from claimcheck.ledger.topics import Gist, gist, loose_rivals, rivals, stem, topic_of
from claimcheck.ledger.values import with_rival_value

_LIKELY = 0.4
_TALK = 0.95
_FRAME = re.compile(r".* (?:by|with|on|in|as|to|from|using|at|for) ")
_ASIDE = re.compile(r"\([^()]{0,200}\)")
_PURPOSE = re.compile(r" (?:for|to) (?:the )?(\w+)")
_BRIEF = 24  # words: a correction is short


def supersede(remark: Remark, message: Message) -> bool:
    """For example, "make it $1,500", "use TOML instead", "change 2 to ...", "only in that file"."""
    text = remark.gist.text
    corrects = _corrects(remark) or (remark.gist.body.startswith("call it ") and not message.added)
    cued = corrects or _sounds_like_change(remark)
    if not _could_replace(remark, cued=cued):
        return False
    numbered = message.numbered(text) if cued else None
    about = gist(without_numbers(text)) if numbered else remark.gist
    if not (about.topic or about.values or v.NARROWS.search(text)) or text.endswith(":"):
        if remark.clause.act == "replace" and v.NAMES_LIMIT.search(text):
            message.doubt(remark, message.replaceable(["sort limit"], remark))
        return False
    if not numbered and (cued or v.SHIFTS.search(remark.preface)) and not message.revised:
        numbered = message.numbered(remark.preface)
    if olds := [entry for entry in map(message.latest, numbered or ()) if entry.active and remark.reaches(entry)]:
        swap(olds, remark, message)
        return True
    found = (
        _named_as_old(about, remark, message)
        or _reversed(about, remark, message)
        or with_rival_value(about, remark, message, cued=cued, corrects=corrects)
        or _narrowed(about, remark, message)
        or (_restated(about, remark, message) if corrects else [])
    )
    if len(found) == 1:
        swap(found, remark, message)
    elif found:
        message.doubt(remark, found)
    return len(found) == 1


def _corrects(remark: Remark) -> bool:
    """Whether the user changes their mind, in the clause or just before it."""
    spoken = _ASIDE.sub("", f"{remark.preface} {remark.gist.text}")
    return remark.clause.odds["replace"] > _LIKELY or bool(v.CORRECTS.search(spoken))


def _sounds_like_change(remark: Remark) -> bool:
    about, preface = remark.gist, remark.preface.lstrip()
    announced = v.SHIFTS.match(preface) or v.REMOVES.match(preface) or "requirement" in preface
    counters = not about.subject and gist(preface).values  # "3pm is no good, do 5pm"
    now = about.values and re.search(r"\bnow\W*$", about.text)
    return bool(v.SHIFTS.match(about.body) or announced or counters or now) or remark.clause.act == "permit"


def _could_replace(remark: Remark, *, cued: bool) -> bool:
    """A short request can, and so can a statement of a new value. The value in "ten is too many" is the old one."""
    about = remark.gist
    if about.text.count(" ") > _BRIEF or (about.wordy and not v.INSTEAD.search(about.text)):
        return False
    if v.COMPLAINS.search(about.text) and not about.verb and len(about.values) < 2:
        return False
    states = cued and bool(about.values) and not about.text.endswith("?") and remark.clause.odds["other"] < _TALK
    states = states or (len(about.values) > 1 and ", not " in about.text)
    return remark.asks or remark.clause.act == "replace" or states or bool(v.SHIFTS.match(about.body))


def swap(olds: list[Entry], remark: Remark, message: Message) -> None:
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
    if not spans and (named := v.NAMES_OLD.search(new.text)):
        return without_addition(old, topic_of(named["after"] or named["before"] or named["first"]))
    if not spans and v.NARROWS.search(new.text) and (scope := v.UNIVERSAL.search(old.gist.text)):
        rest = without_value(old, scope.start(), len(old.gist.text)) or old.requirement.text[: scope.start()].strip()
        return rest if topic_of(rest.lower()) - new.topic else ""
    rest = without_value(old, *spans[0]) if spans else ""
    return rest if len(topic_of(rest.lower()) - new.topic) > 1 else ""


def _is_task(entry: Entry) -> bool:
    """For example, "plan a week in Oslo for under $900" is a task, even where it counts as a limit."""
    sort = entry.requirement.sort
    return sort == "deliverable" or (sort == "limit" and entry.gist.verb in v.MAKING_VERBS)


def _named_as_old(about: Gist, remark: Remark, message: Message) -> list[Entry]:
    """For example, "X instead of Y" replaces the requirement that asked for Y."""
    match = v.NAMES_OLD.search(about.text)
    if not match:
        return []
    old = gist(match["after"] or match["before"] or match["first"])
    topic, values = message.entries.respell(old.topic), {value.text.split()[0] for value in old.values}
    pool = message.replaceable([*topic, "any number"], remark)
    if values:
        found = [e for e in pool if values <= {value.text.split()[0] for value in e.gist.values}]
    else:
        found = [e for e in pool if topic and topic <= e.gist.topic and not e.is_ban]
        if remark.clause.act != "replace" or match["before"]:  # it may be an ordinary change to the user's files
            found = [
                e
                for e in found
                if _chooses(e, topic)
                or len(e.gist.topic & about.topic - topic) > 1
                or (e.gist.verb not in v.UPKEEP_VERBS and without_addition(e, topic))
            ]
    return closest(about.topic, found)


def _reversed(about: Gist, remark: Remark, message: Message) -> list[Entry]:
    """For example, "keep the banner" after "remove the banner"."""
    if about.verb not in v.KEEPING_VERBS or remark.clause.form == "negated" or not about.subject:
        return []
    pool = message.replaceable([*about.subject], remark)
    return [e for e in pool if e.gist.verb in v.REMOVAL_VERBS and e.gist.subject == about.subject and not e.is_ban]


def _chooses(entry: Entry, topic: frozenset[str]) -> bool:
    """Whether `entry` does little more than ask for `topic`."""
    return entry.gist.verb not in v.UPKEEP_VERBS and (
        entry.gist.verb == "use" or 2 * len(topic) >= len(entry.gist.topic - {stem(entry.gist.verb)})
    )


def _narrowed(about: Gist, remark: Remark, message: Message) -> list[Entry]:
    """For example, "only do the first ten" narrows the work that said "all"."""
    if not v.NARROWS.search(about.text) or remark.sort == "prohibition" or about.wordy:
        return []
    if remark.sort == "standing" and about.verb:  # "from now on run only the smoke tests"
        habits = message.replaceable(["sort standing"], remark)
        if found := [e for e in habits if e.gist.verb == about.verb and v.WHOLE.search(e.gist.text) and not e.is_ban]:
            return found
    topic = message.entries.respell(about.topic)
    work = [
        e
        for e in message.replaceable([*topic, "sort deliverable", "sort check"], remark)
        if (e.is_work or e.gist.verb == about.verb != "") and not (e.gist.wordy or e.is_ban)
    ]
    wide = [entry for entry in work if v.UNIVERSAL.search(entry.gist.text)]
    lists = (entry for entry in work if entry.gist.verb == about.verb and ", " in entry.gist.body)
    wide += [entry for entry in lists if entry not in wide and about.subject and topic < entry.gist.topic]
    if about.verb in ("narrow", "restrict"):
        wide += [entry for entry in work if entry not in wide and len(topic & entry.gist.topic) > 1]
    if found := [
        e
        for e in best(topic, wide)
        if e.gist.verb == about.verb
        or remark.clause.act != "deliverable"
        or about.verb in ("do", "limit", "narrow", "restrict")
    ]:
        return found
    recent = [entry for entry in wide if message.previous and entry in message.previous.added]
    unnamed = remark.clause.act == "replace" or (remark.sort == "limit" and about.verb in ("", "do", "limit"))
    return recent if unnamed or any(entry.gist.verb == about.verb != "" for entry in recent) else []


def _restated(about: Gist, remark: Remark, message: Message) -> list[Entry]:
    """A correction that says much the same as an earlier requirement, with another choice in it."""
    said = f"{remark.preface} {about.text}"
    if v.NAMES_OLD.search(about.text) and remark.clause.act != "replace" and not remark.preface:
        rest = gist(
            about.text.partition(", ")[2] if about.text.startswith("instead") else about.text.partition(" instead")[0]
        )
        return [e for e in message.replaceable([f"verb {rest.verb}"], remark) if _same_frame(rest, e.gist)]
    bans = remark.sort == "prohibition" and (remark.clause.act != "replace" or remark.clause.form == "negated")
    if not topic_of(without_numbers(about.text)):
        return []
    topic = message.entries.respell(about.topic)
    pool = message.replaceable([*topic, *(f"sort {sort}" for sort in SORTS)], remark)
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
    shared += 2 * (about.body.startswith(("call it ", "name it ")) and old.gist.verb in ("name", "call"))
    same_verb = about.verb == old.gist.verb != ""
    same_start = about.body.split()[:2] == old.gist.body.split()[:2] and not about.body.startswith(("add", "make"))
    adds = about.verb in ("add", "fix", "include") and not shared
    is_alike = same_verb or bool(v.INSTEAD.search(about.text))
    same_role = is_alike and bool(about.paths and old.gist.paths) and bool(v.PRONOUN.search(about.body))
    if adds or (old.gist.wordy and 3 * shared < len(old.gist.topic)):
        return 0
    return shared + same_verb + same_start + 1.5 * (same_role or _same_frame(about, old.gist))


def _latest(found: list[Entry], message: Message) -> list[Entry]:
    recent = [
        entry for entry in found if entry in message.added or (message.previous and entry in message.previous.added)
    ]
    return recent if len(recent) == 1 else found
