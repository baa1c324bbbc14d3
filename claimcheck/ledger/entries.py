"""The requirements as they stand, indexed so that a revision finds its target without reading them all."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from rapidfuzz.distance import OSA

from claimcheck.ledger.records import Requirement, State
from claimcheck.ledger.topics import Gist, gist

RECENT = 24  # how far back a search looks for each word, so that its cost does not grow with the session
_MOST_EXCEPTIONS = 20
_SHORTEST_TYPO = 5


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
    _counts: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    _index: dict[str, list[Entry]] = field(default_factory=lambda: defaultdict(list))
    _spellings: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def next_id(self, letter: str) -> str:
        self._counts[letter] += 1
        return f"{letter}{self._counts[letter]}"

    def add(self, requirement: Requirement) -> Entry:
        entry = self.by_id[requirement.id] = Entry(requirement, gist(requirement.text), len(self.by_id))
        for word in entry.gist.topic:
            if word not in self._index:
                self._spellings[word[:2]].append(word)
        own = requirement.source == "prompt"
        keys = {*entry.gist.topic, f"verb {entry.gist.verb}", f"text {wording(entry.gist)}"}
        if own:
            keys |= {f"sort {requirement.sort}", *(f"kind {value.kind}" for value in entry.gist.values)}
            keys |= {"any number" for value in entry.gist.values if value.numeric}
        for key in keys:
            self._index[key].append(entry)
            if own or entry.is_ban:  # a long plan must not push the user's own words out of reach
                self._index[f"own {key}"].append(entry)
        return entry

    def find(self, keys: Iterable[str]) -> list[Entry]:
        """The recent entries under any of `keys`, oldest first.

        A key is a stem, "verb V", "text T", "sort S", "kind K" or "any number".
        """
        found = {e for key in keys for name in (key, f"own {key}") for e in self._index.get(name, ())[-RECENT:]}
        return sorted(found, key=lambda entry: entry.order)

    def respell(self, topic: frozenset[str]) -> frozenset[str]:
        """`topic` with each unknown word changed to a known one that is a typing slip or an ending away."""
        return frozenset(word if word in self._index else self._nearest(word) for word in topic)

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
