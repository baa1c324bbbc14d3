"""What a clause is about: its content words, and the values that a later clause could change."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

from claimcheck.nlp.languages import Cues
from claimcheck.nlp.requests.clauses import lower_in_place
from claimcheck.nlp.requests.cues import cues_of
from claimcheck.nlp.requests.features import opening
from claimcheck.nlp.requests.words import VERBS
from claimcheck.nlp.sentences import hide_enclosed
from claimcheck.nlp.tokens import UNSPACED

_WORD = re.compile(rf"(?P<unspaced>[{UNSPACED}]+)|[^\W{UNSPACED}]+(?:['.][^\W{UNSPACED}]+)*")
_FOLDERS = re.compile(r"[\w.-]{1,60}/(?=\w)")
_ENDING = re.compile(r"\.[a-z]{1,5}$")
_NUMBER = re.compile(rf"(?<![a-z\d./#_-])v?(\d(?:[\d,.:x]{{0,20}}\d)?k?)[ -]?([{UNSPACED}]|[^\W\d]{{1,20}})?")
_STEM = 6  # letters: a longer word is known by its start, which also forgives most typing slips


@dataclass(frozen=True, slots=True)
class Value:
    """An amount, date or named choice. `slot` is its unit or kind, and "" for a bare number."""

    slot: str
    text: str


class Subject:
    """What a clause is about. Each part is read at its first use, as most are needed only to place a revision."""

    def __init__(self, clause: str) -> None:
        self._text, self._cues = lower_in_place(clause), cues_of(clause)

    @cached_property
    def words(self) -> frozenset[str]:
        """The stems of its content words."""
        return stems(self._text, self._cues)

    @cached_property
    def core(self) -> frozenset[str]:
        """`words` less the verb and the values: what the values are of."""
        return stems(self._values_and_rest[1], self._cues) - stems(self.verb, self._cues)

    @cached_property
    def parts(self) -> tuple[frozenset[str], ...]:
        """The words of each thing that it lists."""
        text, cues = self._text, self._cues
        return tuple(part for start, end in _spans(text, cues) if (part := stems(text[start:end], cues)))

    @cached_property
    def verb(self) -> str:
        first = self._cues.remove("requests.before_verb", opening(self._text)[2]).split()[:1]
        return next((word for word in first if word in VERBS), "")

    @property
    def values(self) -> tuple[Value, ...]:
        return self._values_and_rest[0]

    @cached_property
    def universal(self) -> bool:
        """Whether it says "all" or "every"."""
        return self._cues.has("requests.universal", self._text)

    @cached_property
    def _values_and_rest(self) -> tuple[tuple[Value, ...], str]:
        return _values(self._text, self._cues)


@lru_cache(maxsize=4096)
def subject_of(clause: str) -> Subject:
    return Subject(clause)


def stems(text: str, cues: Cues) -> frozenset[str]:
    """A file counts by its bare name. In a script without spaces, each pair of characters counts as a word."""
    runs = text.split() if len(cues.languages) == 1 else [text]  # only in English is each empty word a single one
    return frozenset([stem for run in runs for stem in _stems_in(run, cues.languages)])


@lru_cache(maxsize=20_000)
def _stems_in(run: str, languages: tuple[str, ...]) -> tuple[str, ...]:
    found: list[str] = []
    for word in _WORD.finditer(Cues(languages).remove("requests.empty_words", _FOLDERS.sub("", run))):
        if word["unspaced"]:
            found += map("".join, pairwise(word[0]))
        elif len(word[0]) > 1 and not word[0][0].isdigit():
            found.append(_stem(_ENDING.sub("", word[0]), languages))
    return tuple(found)


@lru_cache(maxsize=20_000)
def _stem(word: str, languages: tuple[str, ...]) -> str:
    cues = Cues(languages)
    word = next(iter(cues.which("requests.synonyms", word)), word)
    root = cues.remove("requests.word_ending", word).strip()
    return (root[:-1] if root[-2:-1] == root[-1:] else root)[:_STEM] if word.isalpha() else word


def _values(text: str, cues: Cues) -> tuple[tuple[Value, ...], str]:
    """The values, and the text without them."""
    found: list[Value] = []
    for spelt in cues.which("requests.numbers", text):
        for hit in reversed(cues.find_all(f"requests.numbers.{spelt}", text)):
            text = f"{text[: hit.start()]}{spelt}{text[hit.end() :]}"
    for slot in cues.which("requests.slots", text):
        found += (Value(slot, hit[0].replace(",", "")) for hit in cues.find_all(f"requests.slots.{slot}", text))
        text = cues.remove(f"requests.slots.{slot}", text)
    for number, unit in _NUMBER.findall(text):
        slot = unit if len(unit) == 1 else "".join(stems(unit, cues))
        found.append(Value(slot, number.replace(",", "")))
    return tuple(found), _NUMBER.sub(" ", text)


def without_value(clause: str, slots: frozenset[str]) -> str:
    """The clause up to a closing phrase that gives a value, such as "for under $700", or "" if it has none."""
    tail = cues_of(clause).search("requests.value_phrase", clause)
    is_value = tail and not slots.isdisjoint(value.slot for value in subject_of(tail[0]).values)
    return clause[: tail.start()] if tail and is_value else ""


def without_parts(clause: str, words: frozenset[str]) -> str:
    """The things that a clause lists, less those that `words` name, or "" if that leaves all or none of them."""
    cues = cues_of(clause)
    parts = [clause[start:end] for start, end in _spans(clause, cues)]
    kept = [part for part in parts if words.isdisjoint(stems(lower_in_place(part), cues))]
    if len(kept) == len(parts) or not stems(lower_in_place(" ".join(kept)), cues):
        return ""
    return " … ".join(kept) if kept[0] is parts[0] else "… " + " … ".join(kept)


def _spans(text: str, cues: Cues) -> list[tuple[int, int]]:
    joints = [at for joint in cues.find_all("requests.or", hide_enclosed(text)) for at in joint.span()]
    return list(zip([0, *joints[1::2]], [*joints[::2], len(text)], strict=True))
