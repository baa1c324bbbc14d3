"""Revisions that put a new requirement in the place of an old one."""

from claimcheck.ledger import vocabulary as v
from claimcheck.ledger.entries import Entry
from claimcheck.ledger.message import SORTS, Message, Remark
from claimcheck.ledger.references import best, without_numbers
from claimcheck.ledger.remainders import without_value
from claimcheck.ledger.topics import Gist, gist, loose_rivals, rivals, stem, topic_of

_LIKELY = 0.4
_NOT_TALK = 0.12


def supersede(remark: Remark, message: Message) -> bool:
    """ "Make it $1,500", "use TOML instead", "change 2 to ...", "only in that file"."""
    text, odds = remark.gist.text, remark.clause.odds
    corrects = bool(v.CORRECTS.search(f"{remark.preface} {text}")) or odds["replace"] > _LIKELY
    cued = corrects or bool(v.SHIFTS.match(remark.gist.body))
    states = bool(remark.gist.values) and not text.endswith("?") and odds["other"] < 1 - _NOT_TALK and cued
    if not (remark.asks or remark.clause.act == "replace" or states):
        return False
    numbered = message.numbered(text) if cued else None
    about = gist(without_numbers(text)) if numbered else remark.gist
    if not (about.topic or about.values or v.NARROWS.search(text)):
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
        or (_restated(about, remark, message) if corrects else [])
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
    if old.requirement.sort != "deliverable":
        return ""
    spans = [(value.start, value.end) for value in rivals(new, old.gist) or loose_rivals(new, old.gist)]
    if not spans and v.NARROWS.search(new.text) and (scope := v.UNIVERSAL.search(old.gist.text)):
        spans = [(scope.start(), len(old.gist.text))]
    rest = without_value(old, *spans[0]) if spans else ""
    return rest if len(topic_of(rest.lower()) - new.topic) > 1 else ""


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
    """ "X instead of Y" replaces the requirement that asked for Y."""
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
            found = [e for e in found if _chooses(e, topic) or e.gist.verb == about.verb != ""]
    return _closest(about.topic, found)


def _chooses(entry: Entry, topic: frozenset[str]) -> bool:
    """Whether `entry` does little more than ask for `topic`."""
    picks = entry.gist.verb in ("use", "add", "include", "book", "visit", "")
    return picks and (entry.gist.verb == "use" or 2 * len(topic) >= len(entry.gist.topic - {stem(entry.gist.verb)}))


def _with_rival_value(about: Gist, remark: Remark, message: Message, *, cued: bool, corrects: bool) -> list[Entry]:
    """The entry that gives another value for the same thing."""
    if not about.values:
        return []
    pool = _active(message, [*(f"kind {value.kind}" for value in about.values), "any number"], remark)
    pool = [e for e in pool if not (about.paths and e.gist.paths and not _same_files(about, e.gist))]
    subject = message.entries.respell(about.subject)
    same_kind = [e for e in pool if rivals(about, e.gist) and (e.is_ban == (remark.sort == "prohibition") or corrects)]
    if not cued:
        return _closest(subject, [e for e in same_kind if _same_slot(about, subject, e, remark)])
    loose = [entry for entry in pool if loose_rivals(about, entry.gist)]
    hinted = subject | message.entries.respell(topic_of(remark.preface))
    if found := best(hinted, same_kind) or best(subject, loose):
        apart = all(subject - e.gist.topic and e.gist.subject - subject for e in found)
        if corrects or not apart or v.NAMES_LIMIT.search(about.text) or any(not e.is_work for e in found):
            return _closest(hinted, found)
    if subject and not v.INSTEAD.search(about.text):  # it names its own subject, so only a nameless value fits
        nameless = [e for e in same_kind if not e.gist.subject or (stem("budget") in subject and len(same_kind) == 1)]
        return nameless or (same_kind if remark.clause.act == "replace" and len(same_kind) == 1 else [])
    found = same_kind or ([] if subject else loose)
    if v.NAMES_LIMIT.search(about.text) or remark.sort == "limit":
        found = [e for e in found if e.requirement.sort == "limit"] or found
    if len(found) > 1:
        found = best(message.reply.question or frozenset(), found) or found
    latest = [entry for entry in found if message.previous and entry in message.previous.added]
    return latest if len(latest) == 1 and not v.NAMES_LIMIT.search(about.text) else found


def _same_files(new: Gist, old: Gist) -> bool:
    return bool(topic_of(" ".join(new.paths)) & topic_of(" ".join(old.paths)))


def _same_slot(about: Gist, subject: frozenset[str], old: Entry, remark: Remark) -> bool:
    """With no word of correction, the new clause must say the same thing with another value."""
    if old.is_ban or "also" in remark.preface or " too" in about.text or " as well" in about.text:
        return False
    if old.requirement.sort == "limit" == remark.sort:
        return subject == old.gist.subject
    amounts = all(value.numeric for value in rivals(about, old.gist))
    sets = about.verb in ("set", "use", "keep", "make", "schedule", "limit", "")
    return amounts and sets and bool(subject) and subject == old.gist.subject


def _narrowed(about: Gist, remark: Remark, message: Message) -> list[Entry]:
    """ "Only do the first ten" narrows the work that said "all"."""
    if not v.NARROWS.search(about.text) or remark.sort == "prohibition":
        return []
    topic = message.entries.respell(about.topic)
    work = [e for e in _active(message, [*topic, "sort deliverable", "sort check"], remark) if e.is_work]
    wide = [entry for entry in work if v.UNIVERSAL.search(entry.gist.text)]
    if found := [e for e in best(topic, wide) if e.gist.verb == about.verb or remark.clause.act != "deliverable"]:
        return found
    recent = [entry for entry in wide if message.previous and entry in message.previous.added]
    unnamed = remark.clause.act == "replace" or (remark.sort == "limit" and about.verb in ("", "do"))
    return recent if unnamed or any(entry.gist.verb == about.verb != "" for entry in recent) else []


def _restated(about: Gist, remark: Remark, message: Message) -> list[Entry]:
    """A correction that says much the same as an earlier requirement, with another choice in it."""
    said = f"{remark.preface} {about.text}"
    if v.NAMES_OLD.search(about.text) and remark.clause.act != "replace":
        return []
    bans = remark.sort == "prohibition" and remark.clause.act != "replace"
    topic = message.entries.respell(about.topic)
    pool = _active(message, [*topic, *(f"sort {sort}" for sort in SORTS)], remark)
    pool = [entry for entry in pool if entry.is_ban == bans]
    insists = bool(v.INSTEAD.search(said) or v.NAMES_RULE.search(remark.preface) or "replace" in remark.preface)
    if message.revised and not any(entry.active for entry in message.revised[-1:]) and not message.added:
        return []  # this prompt has already withdrawn what it replaces
    hinted = topic | message.entries.respell(topic_of(remark.preface))
    scored = [(_likeness(about, hinted, entry), entry) for entry in pool]
    top = max((score for score, _ in scored), default=0)
    if top >= (1 if insists else 2 if remark.clause.act == "replace" else 2.5):
        return _latest([entry for score, entry in scored if score == top], message)
    if insists and not v.NAMES_OLD.search(about.text):
        recent = [e for e in message.added or (message.previous.added if message.previous else []) if e in pool]
        return recent if len(recent) == 1 or bans else []
    return []


def _likeness(about: Gist, topic: frozenset[str], old: Entry) -> float:
    """Shared words and the same verb, and a little for the same turn of phrase, as in "sort it by"."""
    shared = len((topic & old.gist.topic) - {stem(about.verb)})
    same_verb = about.verb == old.gist.verb != ""
    same_start = about.body.split()[:2] == old.gist.body.split()[:2] and not about.body.startswith(("add", "make"))
    adds = about.verb in ("add", "fix", "include") and not shared
    return 0 if adds else shared + same_verb + same_start * 1.0


def _closest(topic: frozenset[str], found: list[Entry]) -> list[Entry]:
    return (best(topic, found) or found) if len(found) > 1 else found


def _latest(found: list[Entry], message: Message) -> list[Entry]:
    recent = [
        entry for entry in found if entry in message.added or (message.previous and entry in message.previous.added)
    ]
    return recent if len(recent) == 1 else found
