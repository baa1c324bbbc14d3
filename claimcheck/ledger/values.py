"""Find the requirement whose amount, date or named choice a new clause changes."""

from claimcheck.ledger import vocabulary as v
from claimcheck.ledger.entries import Entry
from claimcheck.ledger.message import Message, Remark
from claimcheck.ledger.references import best, closest
from claimcheck.ledger.topics import Gist, gist, loose_rivals, rivals, stem, topic_of

_BUDGET = frozenset({stem("budget")})


def with_rival_value(about: Gist, remark: Remark, message: Message, *, cued: bool, corrects: bool) -> list[Entry]:
    """The entries that give another value for the same thing. More than one means that it is unclear which.

    `cued` says that the clause sounds like a change ("raise it to"), and `corrects` like a change of mind ("actually").
    """
    if not about.values:
        return []
    pool = message.replaceable([*(f"kind {value.kind}" for value in about.values), "any number"], remark)
    pool = [e for e in pool if corrects or about.verb != e.gist.verb or about.verb not in v.ADDING_VERBS]
    pool = [e for e in pool if not (about.paths and e.gist.paths) or _same_files(about, e.gist)]
    subject = message.entries.respell(about.subject)
    same_kind = [e for e in pool if rivals(about, e.gist) and (e.is_ban == (remark.sort == "prohibition") or corrects)]
    loose = [e for e in pool if loose_rivals(about, e.gist) and not e.is_ban]
    if not cued:
        echoed = [entry for entry in loose if _echoes(about, entry.gist)]
        return echoed or closest(subject, [e for e in same_kind if _same_slot(about, subject, e, remark)])
    hinted = subject | message.entries.respell(topic_of(remark.preface))
    if found := best(hinted, same_kind) or best(subject, loose):
        other_things = all(e.is_work and subject - e.gist.topic and e.gist.subject - subject for e in found)
        if corrects or not other_things or v.NAMES_LIMIT.search(about.text):
            return closest(hinted, found)
    if found := _mentioned(remark.preface, [*same_kind, *loose]):
        return found
    if subject and not v.INSTEAD.search(about.text):
        return _despite_subject(about, remark, same_kind, loose, corrects=corrects)
    found = [e for e in same_kind or ([] if subject else loose) if corrects or e.gist.verb not in v.ADDING_VERBS]
    return _by_context(found, remark, message)


def _despite_subject(
    about: Gist, remark: Remark, same_kind: list[Entry], loose: list[Entry], *, corrects: bool
) -> list[Entry]:
    """The clause names a subject that no entry has, so it means a value with no subject, or the sole one."""
    nameless = [e for e in same_kind if not e.gist.subject or (about.subject >= _BUDGET and len(same_kind) == 1)]
    reports_change = remark.clause.act == "replace" or (corrects and not about.verb and not remark.asks and same_kind)
    only = same_kind or (loose if any(not value.kind for value in about.values) else [])
    return nameless or (only if reports_change and len(only) == 1 else [])


def _by_context(found: list[Entry], remark: Remark, message: Message) -> list[Entry]:
    """What "it" is in "make it 40": a limit, what the agent asked about, or what the user last spoke of."""
    names_limit = v.NAMES_LIMIT.search(remark.gist.text)
    if names_limit or remark.sort == "limit":
        found = [entry for entry in found if entry.requirement.sort == "limit"] or found
    found = closest(message.reply.question or frozenset(), found)
    latest = [entry for entry in found if message.previous and entry in message.previous.added]
    return latest if len(latest) == 1 and not names_limit else found


def _echoes(new: Gist, old: Gist) -> bool:
    """Whether `new` is the opening of `old` with another amount, as "show the last 9" is of "show the last 5 days"."""
    if not new.verb or new.verb in v.ADDING_VERBS or new.values[-1].end < len(new.text.rstrip(".!")):
        return False
    opening = new.text[new.text.index(new.verb) : new.values[-1].start]
    return opening.count(" ") > 1 and any(old.text[: value.start].endswith(opening) for value in old.values)


def _mentioned(preface: str, pool: list[Entry]) -> list[Entry]:
    """The entries whose value the user has just found fault with: "ten is too many, let's have six"."""
    named = {value.text.split()[0] for value in gist(preface).values}
    return [e for e in dict.fromkeys(pool) if named & {value.text.split()[0] for value in e.gist.values}]


def _same_files(new: Gist, old: Gist) -> bool:
    return bool(topic_of(" ".join(new.paths)) & topic_of(" ".join(old.paths)))


def is_elsewhere(new: Gist, old: Gist) -> bool:
    """Whether it gives another environment its own value: "prod gets 64" leaves "staging gets 8" in force."""
    kinds = {value.kind for value in rivals(new, old)}
    return "environment" in kinds and len(kinds) > 1


def _same_slot(about: Gist, subject: frozenset[str], old: Entry, remark: Remark) -> bool:
    """With no word of correction, the new clause must say the same thing with another value."""
    if old.is_ban or "also" in remark.preface or " too" in about.text or " as well" in about.text:
        return False
    if is_elsewhere(about, old.gist):
        return False
    if old.requirement.sort == "limit" == remark.sort:
        return subject == old.gist.subject or (bool(subject) and subject <= old.gist.subject | _BUDGET)
    if about.verb in v.ADDING_VERBS and not v.PRONOUN.search(about.body):
        return False  # these add up: "add a CSV export" leaves "add a JSON export" in force
    if about.verb == old.gist.verb and about.verb not in ("set", "use", "keep", "make", "schedule", "limit", ""):
        return subject == old.gist.subject or (subject <= old.gist.subject and bool(v.PRONOUN.search(about.body)))
    return bool(subject) and (subject == old.gist.subject or (not about.verb and subject <= old.gist.subject))
