"""The requirements as they stand, indexed so that a revision finds its target without reading them all."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial

from rapidfuzz.distance import OSA

from claimcheck.ledger.records import Requirement, State
from claimcheck.ledger.topics import Gist, gist

RECENT = 24  # how far back a search looks for each word, so that its cost does not grow with the session
_MOST_EXCEPTIONS = 20
_SHORTEST_TYPO = 5

Trail = list[Callable[[], object]]
"""For each change so far, the call that undoes it. A rewind then costs only as much as it takes back."""


@dataclass(slots=True, eq=False)
class Entry:
    """`message` numbers the prompt that last asked for it, and `changed` the one that last retired or relaxed it.

    `rest` is the entry that holds what was left of it when a part was revised. It is `finished` once the agent has
    worked on it and stopped with no question. It `opens_task` if it is the first of several things in one prompt.
    """

    requirement: Requirement
    gist: Gist
    order: int
    message: int = 0
    sentence: int = 0
    item: int = 0
    series: int = 0
    changed: int = -1
    rest: "Entry | None" = None
    finished: bool = False
    opens_task: bool = False
    trail: Trail | None = None

    def __setattr__(self, name: str, value: object) -> None:
        trail = getattr(self, "trail", None)
        if trail is not None and (old := getattr(self, name)) is not value:
            trail.append(partial(object.__setattr__, self, name, old))
        object.__setattr__(self, name, value)

    @property
    def active(self) -> bool:
        return self.requirement.active

    @property
    def is_work(self) -> bool:
        return self.requirement.sort in ("deliverable", "check")

    @property
    def is_ban(self) -> bool:
        return self.requirement.sort == "prohibition"

    @property
    def from_file(self) -> bool:
        return self.requirement.id.startswith("F")

    def mark(self, state: State, message: int, *, by: str = "") -> None:
        self.requirement = replace(self.requirement, state=state, replaced_by=by)
        self.changed = message

    def excuse(self, words: str, message: int) -> None:
        kept = [text for text in self.requirement.exceptions if text != words][-_MOST_EXCEPTIONS:]
        self.requirement = replace(self.requirement, exceptions=(*kept, words))
        self.changed = message


@dataclass(slots=True)
class Entries:
    by_id: dict[str, Entry] = field(default_factory=dict)
    trail: Trail = field(default_factory=list)
    _counts: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    _index: dict[str, list[Entry]] = field(default_factory=lambda: defaultdict(list))
    _spellings: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def next_id(self, letter: str) -> str:
        self.trail.append(partial(self._counts.update, {letter: self._counts[letter]}))
        self._counts[letter] += 1
        return f"{letter}{self._counts[letter]}"

    def add(self, requirement: Requirement) -> Entry:
        entry = Entry(requirement, gist(requirement.text), len(self.by_id), trail=self.trail)
        self.by_id[requirement.id] = entry
        new_words = sorted(word for word in entry.gist.topic if not self._index.get(word))
        for word in new_words:
            self._spellings[word[:2]].append(word)
        own = requirement.source == "prompt"
        keys = {*entry.gist.topic, f"verb {entry.gist.verb}", f"text {wording(entry.gist)}"}
        if own:
            keys |= {f"sort {requirement.sort}", *(f"kind {value.kind}" for value in entry.gist.values)}
            keys |= {"any number" for value in entry.gist.values if value.numeric}
        if own or entry.is_ban:  # a long plan must not push the user's own words out of reach
            keys |= {f"own {key}" for key in keys}
        lists = [self._index[key] for key in keys]
        for entries in lists:
            entries.append(entry)
        self.trail.append(partial(self._drop_last, [*lists, *(self._spellings[word[:2]] for word in new_words)]))
        return entry

    def _drop_last(self, lists: Iterable[list[Entry] | list[str]]) -> None:
        self.by_id.popitem()
        for each in lists:
            each.pop()

    def find(self, keys: Iterable[str]) -> list[Entry]:
        """The recent entries under any of `keys`, oldest first.

        A key is a stem, "verb V", "text T", "sort S", "kind K" or "any number".
        """
        found = {e for key in keys for name in (key, f"own {key}") for e in self._index.get(name, ())[-RECENT:]}
        return sorted(found, key=lambda entry: entry.order)

    def respell(self, topic: frozenset[str]) -> frozenset[str]:
        """`topic` with each unknown word changed to a known one that is a typing slip or an ending away."""
        return frozenset(word if self._index.get(word) else self._nearest(word) for word in topic)

    def _nearest(self, word: str) -> str:
        if len(word) < _SHORTEST_TYPO or not word.isalpha():
            return word
        for known in reversed(self._spellings.get(word[:2], [])[-200:]):
            related = known.startswith(word) or word.startswith(known) or OSA.distance(word, known, score_cutoff=1) < 2
            if related and len(known) >= _SHORTEST_TYPO and known.isalpha():
                return known
        return word


def wording(about: Gist) -> str:
    """What two clauses share when one repeats the other."""
    return about.body.strip(" .!?:").removesuffix(" again").removesuffix(" please").strip(" ,")
