"""Find the lines of a task that hold a word or a name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import count

import numpy as np
from numpy.typing import NDArray

from claimcheck.evidence.index import ADDED, REMOVED, UNCHANGED, Passage
from claimcheck.nlp.topics import Term, is_disclaimer, stems
from claimcheck.words import spaced, words_of

Row = NDArray[np.floating]

GAP, ADDED_LINE, REMOVED_LINE, CONTEXT_LINE, PATH, COMMAND, SAID = range(7)
WINDOW = 3  # lines on each side that count as one hunk
SYNONYM = 0.5
_PREFIX = 0.8
_SHORTEST_PREFIX = 4
_LINE_END = "$"
_ROLES = {ADDED: ADDED_LINE, REMOVED: REMOVED_LINE, UNCHANGED: CONTEXT_LINE}


class Lines:
    """The lines of a task's passages in one sequence, with gaps between the passages so that no hunk spans two.

    An edit's first line holds the words of its paths. `owners` and `last_message` are places in `passages`, and
    `asked` counts the sentences of the task's prompts that hold each stem.
    """

    def __init__(self) -> None:
        self.passages: list[Passage] = []
        self.asked: Counter[str] = Counter()
        self.last_message = -1
        self.roles = np.array([GAP], np.int8)
        self.owners = np.array([0], np.int32)
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)  # each new word gets the next number
        self._stems: list[str] = []  # by number
        self._by_start: defaultdict[str, list[int]] = defaultdict(list)  # the numbers of the stems that start alike
        self._words = np.empty(0, np.intp)  # the number of each word of the task, in order
        self._word_lines = np.empty(0, np.intp)  # the line that each stands in

    def extend(self, passages: Iterable[Passage]) -> None:
        roles: list[int] = []
        owners: list[int] = []
        texts: list[str] = []
        for passage in passages:
            if passage.kind == "prompt":
                for line in passage.text.split("\n"):
                    self.asked.update(set(stems(line[1:].split())))
            else:
                if passage.kind == "message":
                    self.last_message = len(self.passages)
                own_roles, own_texts = _lines_of(passage)
                roles += own_roles + [GAP] * WINDOW
                texts += own_texts + [""] * WINDOW
                owners += [len(self.passages)] * (len(own_roles) + WINDOW)
            self.passages.append(passage)
        self._add_words(texts)
        self.roles = np.concatenate([self.roles, np.array(roles, np.int8)])
        self.owners = np.concatenate([self.owners, np.array(owners, np.int32)])

    def holding(self, terms: Sequence[Term]) -> Row:
        """For each term and line, 1 if the line holds the word, less for a synonym or a clipped form, and else 0."""
        worth = np.zeros((len(terms), len(self._numbers)), np.float32)
        for row, term in zip(worth, terms, strict=True):
            for number, value in self._forms(term).items():
                row[number] = value
        (found,) = worth.any(axis=0).take(self._words).nonzero()
        words, lines = self._words[found], self._word_lines[found]
        hits = np.zeros((len(terms), len(self.roles)), np.float32)
        for row, values in zip(hits, worth.take(words, axis=1), strict=True):
            np.maximum.at(row, lines, values)
        return hits

    def _forms(self, term: Term) -> dict[int, float]:
        """The numbers of the words that count for a term, each with its worth."""
        found = {}
        for synonym in term.synonyms:
            for number in self._by_start.get(synonym[:_SHORTEST_PREFIX], ()):
                if self._stems[number] == synonym:
                    found[number] = SYNONYM
        for number in self._by_start.get(term.stem[:_SHORTEST_PREFIX], ()):
            stem = self._stems[number]
            if stem.startswith(term.stem) or term.stem.startswith(stem):
                found[number] = 1 if stem == term.stem else _PREFIX
        return found

    def _add_words(self, texts: list[str]) -> None:
        """All the lines are split at once, with a mark between them by which their words are told apart."""
        words = f" {_LINE_END} ".join(texts).split()
        numbers = np.fromiter(map(self._numbers.__getitem__, words), np.intp, len(words))
        lines = len(self.roles) + (numbers == self._numbers[_LINE_END]).cumsum()
        self._words = np.concatenate([self._words, numbers])
        self._word_lines = np.concatenate([self._word_lines, lines])
        new = stems(list(self._numbers)[len(self._stems) :])
        for number, stem in enumerate(new, len(self._stems)):
            self._by_start[stem[:_SHORTEST_PREFIX]].append(number)
        self._stems += new


def mentions(passage: Passage, name: str) -> bool:
    """Whether an identifier is in a passage or its paths, however its words are joined."""
    joined = _joined(name)
    return joined in passage.text.encode().translate(None, b" ") or joined in b" ".join(map(_joined, passage.paths))


@lru_cache(maxsize=1024)
def _joined(name: str) -> bytes:
    """Spaces are deleted from bytes several times as fast as from a string."""
    return "".join(words_of(name)).encode()


def _lines_of(passage: Passage) -> tuple[list[int], list[str]]:
    """The roles and the words of a passage's lines."""
    lines = passage.text.splitlines()
    if passage.kind == "edit":
        roles = [PATH, *[_ROLES[line[0]] for line in lines]]
        return roles, [spaced(" ".join(passage.paths)), *[line[1:] for line in lines]]
    if passage.kind == "message":
        lines = [line for line in lines if not is_disclaimer(line)]
    return [SAID if passage.kind == "message" else COMMAND] * len(lines), [line[1:] for line in lines]
