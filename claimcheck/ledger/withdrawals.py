"""Revisions that take a requirement away."""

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
_HOPELESS = 0.95
_REASON = re.compile(r" (?:because|since|as (?:it|we|i|they)|so that|cause|cuz|it'll)\b.*")
_PREDICATE = re.compile(r" (?:is|are|has been|have been|got|can go|isn'?t|aren'?t|doesn'?t)\b.*")
_REFUSES = re.compile(r"(?:(?:i|we) )?(?:don'?t|do not|no|not|without|won'?t)\b")
_BARE_DISMISSAL = re.compile(
    r"(?:scratch|scrap|forget|never ?mind|ignore|disregard|cancel) "
    r"(?:(?:all (?:of )?)?that|my (?:last|previous) (?:message|request))(?=,)"
)
_MAKES = frozenset({"", "add", "include", "do", "make", "write", "create", "build", "put", "use", "show"})


def withdraw(remark: Remark, message: Message) -> bool:
    """ "Forget the chart." A plain removal, as in "remove the chart", counts only if the chart was asked for."""
    about, odds = remark.gist, remark.clause.odds
    if (about.wordy and not v.DISMISSES.match(about.body)) or _urges(about.text) or v.FILTERS.match(about.body):
        return False
    if v.SOMEDAY.search(about.text):
        return True  # a musing, which neither revises nor asks
    removes = bool(v.REMOVES.match(about.body))
    learned = remark.clause.act == "withdraw" and not (about.verb and about.verb not in v.META)
    explicit = (learned and not removes) or (bool(v.DISMISSES.search(about.text)) and not _is_talk(remark))
    if stopped := re.match(r"(?:stop|quit) \w+ing (.+)", about.body):
        return _stop_habit(topic_of(conjuncts(_REASON.sub("", stopped[1]))[0]), remark, message)
    refuses = bool(re.match(r"(?:don'?t|do not) do\b", about.body))
    if not (explicit or removes or refuses or (odds["withdraw"] > _POSSIBLE and not remark.asks)):
        return False
    if (numbered := message.numbered(about.text)) is not None and (numbered or learned):
        for entry in filter(lambda entry: entry.active and remark.reaches(entry), map(message.latest, numbered)):
            message.withdraw(entry, remark.clause.text)
        return True
    subject = _REASON.sub("", without_numbers(about.body))
    if bare := _BARE_DISMISSAL.match(subject):
        subject = bare[0] if not _names_something(subject[bare.end() :], message) else subject
    sweeps = v.LAST_MESSAGE.search(about.text) or v.ALL_SO_FAR.search(about.text)
    if sweeps and not topic_of(v.LAST_MESSAGE.sub("", subject).replace("so far", "")):
        return (explicit or removes) and _withdraw_unnamed(remark, message)
    hits = [_withdraw_named(part, remark, message, explicit=explicit) for part in conjuncts(subject)]
    if any(hits):
        return True
    if topic_of(subject) or not (explicit or removes or learned):
        return explicit and (odds["withdraw"] > max(odds[sort] for sort in SORTS) or about.verb == "scrap")
    if _names_something(remark.antecedent, message) or (_follows_directly(message) and _singles_out(remark, message)):
        return explicit or learned  # the prompt is weighed as a whole
    return (explicit or learned) and _withdraw_unnamed(remark, message)


def _names_something(words: str, message: Message) -> bool:
    earlier = [e for e in message.entries.find(topic_of(words)) if e.active and e.message < message.number]
    return bool(earlier or message.numbered(words))


def _singles_out(remark: Remark, message: Message) -> bool:
    """In "the cache is a mess, ditch it", one thing is meant and not the whole of the last prompt."""
    several = message.previous is not None and len(message.previous.added) > 1
    return several and remark.antecedent.lstrip().startswith("the ")


def _stop_habit(topic: frozenset[str], remark: Remark, message: Message) -> bool:
    """For example, "stop running the linter" ends the rule or check that asked for it."""
    pool = [e for e in message.entries.find(topic) if e.active and e.requirement.sort in ("standing", "check")]
    habits = [entry for entry in pool if topic <= entry.gist.topic]
    for entry in habits:
        message.withdraw(entry, remark.clause.text)
    return bool(habits)


def _urges(text: str) -> bool:
    return bool(re.search(r"\b(?:don'?t|do not|never) (?:forget|skip|drop|remove|ignore)|(?<!n't) do need", text))


def _is_talk(remark: Remark) -> bool:
    odds = remark.clause.odds
    asks_about = remark.gist.text.endswith("?") and not remark.asks
    narrates = bool(re.search(r"\b(?:was|were)\b", remark.gist.text)) and remark.clause.act == "other"
    return asks_about or narrates or max(odds["other"] + odds["fact"], odds["deliverable"]) > _HOPELESS


def keeps_only(remark: Remark, message: Message) -> bool:
    """For example, "only do the first two" withdraws the rest of the list."""
    text = remark.gist.text
    if not re.search(r"\b(?:only|just) (?:do|keep|need|want)\b", text) or topic_of(without_numbers(text)):
        return False
    kept = message.numbered(text) or []
    for entry in message.listed if kept else ():
        if entry not in kept and entry.active and entry.is_work:
            message.withdraw(entry, remark.clause.text)
    return bool(kept)


def _withdraw_named(words: str, remark: Remark, message: Message, *, explicit: bool) -> bool:
    words = _PREDICATE.sub("", words) if topic_of(_PREDICATE.sub("", words)) and not remark.gist.verb else words
    topic = message.entries.respell(topic_of(words) or named_by(words) - named_by(remark.gist.verb))
    keys = [*topic, *(f"verb {word}" for word in v.ACTIONS if stem(word) in topic)]
    pool = [e for e in message.entries.find(keys) if e.active and not _just_said(e, remark, message, explicit)]
    pool = [e for e in pool if remark.reaches(e) and (not e.gist.wordy or topic <= e.gist.topic)]
    pool = [
        e
        for e in pool
        if not e.opens_task
        or 2 * len(topic & e.gist.subject) > len(e.gist.subject)
        or (topic & heart(e) and remark.clause.odds["withdraw"] > _LIKELY)
    ]
    if re.search(r"\b(?:limit|cap)\b", words) and remark.clause.act == "limit":
        pool = [e for e in pool if not e.is_ban]
    if explicit:
        pool = [e for e in pool if 2 * len(topic & named_by(e.gist.text)) >= min(len(topic), len(e.gist.topic))]
    else:
        pool = [e for e in pool if _is_asked_for(topic, e, remark)]
    found = _likeliest(best(topic, pool, lambda entry: named_by(entry.gist.text)), topic, remark)
    plural = re.search(r"\b(?:both|all|those|these|\w+[^s\W]s)\b", words) or not re.search(r"\b(?:that|this)\b", words)
    if len(found) > 1 and not (plural and all(topic <= heart(entry) for entry in found)):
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
    if entry.is_ban or entry.gist.verb in v.REMOVAL_VERBS | v.INSPECTING_VERBS or entry.requirement.source == "plan":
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
    """For example, "scratch that" is about the sentence before it, or else about the previous prompt."""
    text = remark.gist.text
    own = [e for e in message.entries.find(f"sort {sort}" for sort in SORTS) if e.active]
    said = [entry for entry in message.added if entry.active]
    earlier = [entry for entry in message.previous.added if entry.active] if message.previous else []
    if remark.preface and not said and any(entry.finished for entry in earlier) and not v.LAST_MESSAGE.search(text):
        return True  # "that" is something in the finished work
    if message.revised or (said and len(topic_of(remark.preface)) > 2):
        return True  # it is about what this prompt has just revised, or has just told of
    if v.ALL_SO_FAR.search(text):
        targets = [e for e in message.entries.by_id.values() if e.active and not e.from_file]
    elif v.VAGUE.search(text):
        message.doubt(remark, own)
        return True
    elif v.NAMES_RULE.search(text) or v.NAMES_LIMIT.search(text):
        sorts = ("limit",) if v.NAMES_LIMIT.search(text) else ("prohibition", "standing")
        targets = [e for e in own if e.requirement.sort in sorts]
        targets = targets if v.SEVERAL.search(text) else _only_one(targets, remark, message)
    elif (
        v.LAST_MESSAGE.search(text) and not said and (len(earlier) < 3 or "all" in text or not topic_of(remark.preface))
    ):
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
    """For example, "don't add the chart" withdraws an earlier "add a chart"."""
    about = ban.gist
    if not _REFUSES.match(about.body) or v.LASTING.search(about.text):
        return
    topic = message.entries.respell(topic_of(about.body.partition(", ")[0])) or named_by(about.verb)
    if not about.verb and not about.body.startswith(("no ", "without ")):
        return
    for entry in message.entries.find([*topic, f"verb {about.verb}"]):
        same_deed = (
            about.verb == entry.gist.verb
            or (not about.verb and entry.gist.verb not in v.UPKEEP_VERBS)
            or (about.verb in _MAKES and entry.gist.verb in _MAKES)
        )
        is_it = topic and topic <= named_by(entry.gist.text) and (topic & heart(entry) or not about.topic)
        earlier = entry.active and entry.is_work and entry.message < message.number
        if earlier and same_deed and is_it and about.paths <= entry.gist.paths:
            message.withdraw(entry, ban.requirement.text, rest=without_addition(entry, topic))
