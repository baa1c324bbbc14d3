"""Find what a revision means: by an id or list number, a value for the same slot, or the words that name it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from claimcheck.ledger.entries import Entry
from claimcheck.nlp.requests.records import Revision, Statement
from claimcheck.nlp.requests.subjects import Value

Choice = list[Entry]  # the candidates for one target: more than one means that it is unclear which

_WORDS_FOR_ONE_SHARED = 6
_FEW, _MANY = 4, 14  # content words


@dataclass(frozen=True, slots=True, kw_only=True)
class Reach:
    """What a revision in prompt number `prompt` can refer to. `listed` has the items of the user's latest list."""

    prompt: int
    recent: Sequence[Entry]
    listed: Sequence[Entry]
    by_id: Callable[[Sequence[str]], list[Entry]]


def targets(statement: Statement, revision: Revision, reach: Reach) -> list[Choice]:
    """One choice for each thing that the statement revises."""
    wanted = revision.kind != "reinstate"
    if pointed := reach.by_id(revision.ids) or _numbered(revision.numbers, reach.listed):
        return [[entry] for entry in pointed if entry.requirement.active == wanted]
    pool = [entry for entry in reach.recent if _is_open_to(revision, entry, reach.prompt)]
    if revision.kind == "replace":
        return [found] if (found := _replaced(statement, revision, pool, reach.prompt)) else []
    pool = [
        entry for entry in pool if not statement.subject.verb or entry.statement.subject.verb != statement.subject.verb
    ]
    if revision.kind == "reinstate" and (found := _sharing_value(statement.subject.values, pool)):
        return [found[-1:]]
    named = [found for words in revision.named if (found := _named(words, pool, loosely=revision.likely))]
    if revision.reach == "all" and revision.kind == "withdraw":
        return _pointed_at(revision, pool, reach.prompt)
    if named or revision.named or not (revision.plain or revision.reach):
        return [found[-1:] if revision.kind == "reinstate" else found for found in named]
    if found := _best(revision.hint, [entry for entry in pool if entry.prompt < reach.prompt]):
        return [found]
    return _pointed_at(revision, pool, reach.prompt) if revision.plain else []


def restated(statement: Statement, reach: Reach) -> Choice:
    """With no word of revision, a new value replaces the one open requirement that has another for the same thing."""
    new = statement.subject
    if statement.adds or statement.sort == "prohibition":
        return []
    pool = [e for e in reach.recent if e.requirement.active and not e.requirement.finished and e.prompt < reach.prompt]
    rivals = _rivals(statement, [entry for entry in pool if entry.statement.sort != "prohibition"])
    if not rivals:
        return []
    cores = [entry.statement.subject.core for entry in rivals]
    same = [
        entry for entry, core in zip(rivals, cores, strict=True) if core & new.core in (core or None, new.core or None)
    ]
    if len(same) == 1:
        return same
    is_other_thing = new.core and (new.verb or statement.is_fact or any(core & new.core for core in cores))
    return rivals if len(rivals) == 1 and not is_other_thing else []


def _is_open_to(revision: Revision, entry: Entry, prompt: int) -> bool:
    """Talk about finished work mostly asks for more, so only a plain revision in the very next prompt reaches it."""
    requirement = entry.requirement
    if revision.kind == "reinstate":
        return not requirement.active and entry.retired_by < prompt
    if not requirement.active or (entry.prompt == prompt and not revision.reach):
        return False
    if requirement.finished:
        return revision.plain and revision.kind != "permit" and entry.prompt == prompt - 1
    if entry.prompt == prompt:
        return revision.plain and (revision.kind == "replace" or not revision.named)
    return requirement.is_rule if revision.kind == "permit" else revision.likely or requirement.sort != "prohibition"


def _numbered(numbers: Sequence[int], listed: Sequence[Entry]) -> list[Entry]:
    last = max((entry.statement.item for entry in listed), default=0)
    places = {number if number > 0 else last + 1 + number for number in numbers}
    return [entry for entry in listed if entry.statement.item in places]


def _replaced(statement: Statement, revision: Revision, pool: list[Entry], prompt: int) -> Choice:
    new = statement.subject
    if statement.adds and not revision.plain:
        return []
    for words in revision.named:
        if found := _named(words, pool, loosely=revision.likely):
            return found
    pool = [entry for entry in pool if (entry.statement.sort == "prohibition") == (statement.sort == "prohibition")]
    if rivals := _rivals(statement, pool):
        found = _best(new.core, rivals) or _best(revision.hint, rivals)
        if (
            found
            or revision.plain
            or (revision.likely and len(new.core) < _FEW)
            or not new.core
            or not any(entry.statement.subject.core for entry in rivals)
        ):
            return found or _latest_if_alone(rivals, prompt)
    if revision.narrows and (wide := [entry for entry in pool if entry.statement.subject.universal]):
        return _best(new.words, wide) or (wide if revision.likely and len(wide) == 1 else [])
    if not revision.likely or revision.named:
        return []
    same_verb = [entry for entry in pool if new.verb and entry.statement.subject.verb == new.verb]
    akin = [entry for entry in pool if _is_akin(new.words, entry.statement.subject.words)]
    found = _best(new.core, same_verb) or _best(new.core, akin) or _best(revision.hint, same_verb)
    return found or (same_verb if not statement.adds and (revision.reach or len(new.core) < 2) else [])


def _is_akin(one: frozenset[str], other: frozenset[str]) -> bool:
    """A long clause shares a word or two with almost anything."""
    return _WORDS_FOR_ONE_SHARED * len(one & other) >= len(one | other)


def _rivals(statement: Statement, pool: Sequence[Entry]) -> list[Entry]:
    """The entries that hold another value for one of the statement's slots. A bare number fits any amount."""
    pool = [entry for entry in pool if entry.statement.subject.values]
    values = statement.subject.values if pool else ()

    def having(fits: Callable[[Value, Value], bool]) -> list[Entry]:
        return [
            entry
            for entry in pool
            if any(
                fits(new, old)
                for old in entry.statement.subject.values
                for new in values
                if new not in entry.statement.subject.values
            )
        ]

    return having(lambda new, old: new.slot == old.slot) or having(
        lambda new, old: not (new.slot and old.slot) and all(any(map(str.isdigit, each.text)) for each in (new, old))
    )


def _sharing_value(values: Sequence[Value], pool: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in pool if not set(values).isdisjoint(entry.statement.subject.values)]


def _latest_if_alone(rivals: list[Entry], prompt: int) -> Choice:
    """What "it" is in "make it 40": the one limit, or the one thing that the user last spoke of."""
    limits = [entry for entry in rivals if entry.requirement.sort == "limit"] or rivals
    latest = [entry for entry in limits if entry.prompt >= prompt - 1]
    return latest if len(latest) == 1 else limits


def _named(words: frozenset[str], pool: Sequence[Entry], *, loosely: bool) -> Choice:
    """The entries that hold all of `words`, or `loosely`, at least half of them. A long one holds almost any."""
    needed = (len(words) + 1) // 2 if loosely else len(words)
    brief = [entry for entry in pool if len(entry.statement.subject.words) < _MANY]
    return [entry for entry in _best(words, brief) if len(words & entry.statement.subject.words) >= needed]


def _best(words: frozenset[str], pool: Sequence[Entry]) -> Choice:
    """The entries that share most words: several if they tie, and none if none shares any."""
    shared = [len(words & entry.statement.subject.words) for entry in pool]
    most = max(shared, default=0)
    return [entry for entry, count in zip(pool, shared, strict=True) if count == most > 0]


def _pointed_at(revision: Revision, pool: Sequence[Entry], prompt: int) -> list[Choice]:
    """The target of a bare "that", "my last message" or "everything"."""
    if revision.kind == "reinstate":
        last = max((entry.retired_by for entry in pool), default=0)
        return [[entry] for entry in pool if entry.retired_by == last]
    if revision.reach == "all":
        return [[entry] for entry in pool if entry.prompt < prompt and not entry.requirement.standing]
    own = [entry for entry in pool if entry.prompt == prompt][-1:]
    if own and own[0].statement.revision:  # "remove it, we don't need it" is one request
        return []
    before = [entry for entry in pool if entry.prompt == prompt - 1]
    if revision.reach == "prompt":
        return [[entry] for entry in before]
    return [own or before] if revision.reach and (own or before) else []
