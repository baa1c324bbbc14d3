"""The requirements as they stand, kept so that going back costs no more than what it takes back."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from claimcheck.ledger.records import Requirement
from claimcheck.nlp.requests.records import Statement

RECENT = 60  # requests and rules that a revision can reach by its words, so that its cost does not grow


class Entry(NamedTuple):
    """`prompt` numbers the prompt that last asked for it, and `retired_by` the one that retired it."""

    requirement: Requirement
    statement: Statement
    prompt: int = 0
    retired_by: int = 0

    @property
    def id(self) -> str:
        return self.requirement.id


class Entries:
    def __init__(self) -> None:
        self.by_id: dict[str, Entry] = {}
        self._requests: dict[str, None] = {}
        self._rules: dict[str, None] = {}
        self._recent: list[str] | None = None  # kept until one is added or taken back
        self._history: list[tuple[str, Entry | None]] = []  # each change, with the entry as it was before
        # These only narrow a search, so they may keep what was since changed or taken back.
        self._places: dict[str, int] = {}
        self._names_at: defaultdict[int, set[str]] = defaultdict(set)  # by step
        self._steps_asked: defaultdict[int, set[int]] = defaultdict(set)  # by turn
        self._lasting_steps: set[int] = set()
        self._last_turn = 0

    @property
    def version(self) -> int:
        return len(self._history)

    def put(self, entry: Entry) -> Entry:
        self._history.append((entry.id, self.by_id.get(entry.id)))
        new = entry.requirement
        if entry.id not in self.by_id and new.origin != "file":
            self._recent = None
            if new.bans or new.lasts or new.sort == "prohibition":
                self._rules[entry.id] = None
            elif new.origin == "prompt":
                self._requests[entry.id] = None
        self._index(new)
        self.by_id[entry.id] = entry
        return entry

    def amend(self, name: str, **changes: Any) -> None:
        """Change fields of one requirement."""
        entry = self.by_id[name]
        self.put(entry._replace(requirement=replace(entry.requirement, **changes)))

    def get(self, names: Iterable[str]) -> list[Entry]:
        return [self.by_id[name] for name in names if name in self.by_id]

    def recent(self) -> list[Entry]:
        """The latest requests and the latest rules of the conversation, oldest first."""
        if self._recent is None:
            names = (*islice(reversed(self._requests), RECENT), *islice(reversed(self._rules), 4 * RECENT))
            self._recent = sorted(names, key=lambda name: int(name[1:]))
        return self.get(self._recent)

    def since(self, turn: int) -> list[Entry]:
        """In order, all of each plan and file, and of each prompt with anything that may be due from `turn` on."""
        steps = self._lasting_steps.union(*(self._steps_asked[each] for each in range(turn, self._last_turn + 1)))
        return self.get(sorted({name for step in steps for name in self._names_at[step]}, key=self._places.__getitem__))

    def go_back(self, version: int) -> None:
        self._recent = None
        while len(self._history) > version:
            name, before = self._history.pop()
            if before:
                self.by_id[name] = before
            else:
                del self.by_id[name]
                self._requests.pop(name, None)
                self._rules.pop(name, None)

    def _index(self, new: Requirement) -> None:
        if new.id not in self.by_id:
            self._places[new.id] = self.version
        self._names_at[new.step].add(new.id)
        self._steps_asked[new.turn].add(new.step)
        self._last_turn = max(self._last_turn, new.turn)
        if new.is_checked_in_every_task or new.origin != "prompt":  # a later prompt may ask for a whole list
            self._lasting_steps.add(new.step)
