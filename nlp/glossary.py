"""Gloss a clause into English cue words, so that what the model learned in one language holds in all.

The `[glossary]` of a language's file lists forms under the English words that they stand for. Its format is in
docs/languages.md.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Literal

from claimcheck.nlp import tokens
from claimcheck.nlp.languages import table

Place = Literal["words", "after_word", "after_clause"]
_PLACES: tuple[Place, ...] = ("words", "after_word", "after_clause")
_CHOICE = re.compile(r"\(([^()]*)\)|\{(\w+)\}")
_FORM_PART = re.compile(rf"[{tokens.UNSPACED}$,-]|[^{tokens.UNSPACED}$,_-]+")
_ELISION = re.compile(r"(?<=\w)['’](?!(?:s|t|m|d|ll|re|ve)\b)(?=\w)")
_PLAIN_MARKS = {"。": ".", "、": ",", "・": ",", "¿": " ", "¡": " ", "【": "(", "】": ")"}
_PAUSES = frozenset(",;:(|—")
_SHORTEST_STEM = 3


@dataclass(frozen=True, slots=True)
class Gloss:
    """What a form means. An operator that follows what it governs has a `place` other than "words"."""

    english: str
    place: Place


@dataclass(slots=True)
class _Node:
    """A tree of forms, with one token at each step."""

    gloss: Gloss | None = None
    next: dict[str, "_Node"] = field(default_factory=dict)


class Glossary:
    def __init__(self, code: str) -> None:
        about = table(code, "glossary")
        self.letters = re.compile(f"[a-z{about.get('letters', '')}]+")
        variants = {pair[0]: pair[1] for pair in about.get("variants", "").split()}
        self._spelling = str.maketrans(_PLAIN_MARKS | variants)
        self._root = _Node()
        self._parts: set[str] = set()
        for form, gloss in forms(code):
            node = self._root
            for part in _FORM_PART.findall(form):
                self._parts.add(part)
                node = node.next.get(part) or node.next.setdefault(part, _Node())
            node.gloss = gloss

    def tokens(self, text: str) -> list[str]:
        """The language's own tokens, in the spelling that its forms use."""
        plain = unicodedata.normalize("NFKC", text).lower().translate(self._spelling)
        return tokens.words(_ELISION.sub(" ", plain))

    def lists(self, word: str) -> bool:
        """Whether the token stands anywhere in any form."""
        return not self._parts.isdisjoint(_keys(word))

    def spans(self, words: Sequence[str]) -> Iterator[tuple[Sequence[str], Gloss | None]]:
        """From left to right, the longest form that starts at each place, or else one token with no gloss."""
        at = 0
        while at < len(words):
            end, gloss = _longest(self._root, words, at)
            end = max(end, at + 1)
            yield words[at:end], gloss
            at = end

    def gloss(self, words: Sequence[str]) -> list[str]:
        """English words for the forms that are listed, with each operator before what it governs. Others stay."""
        phrases: list[str] = []
        opening, in_word = 0, False
        for (word, *_), gloss in self.spans(words):
            if gloss is None:
                unspaced = tokens.is_unspaced(word) and bool(self.letters.fullmatch(word))
                phrases.append(phrases.pop() + word if unspaced and in_word else word)
                in_word = unspaced
                opening = len(phrases) if word in _PAUSES else opening
            elif gloss.english:
                in_word = False
                at = {"words": len(phrases), "after_word": max(opening, len(phrases) - 1), "after_clause": opening}
                phrases.insert(at[gloss.place], gloss.english)
                opening = len(phrases) if gloss.place == "after_clause" else opening
        return " ".join(phrases).split()


@cache
def glossary(code: str) -> Glossary:
    return Glossary(code)


def forms(code: str) -> Iterator[tuple[str, Gloss]]:
    """Every form in a language's glossary, with its choices spelt out."""
    parts = table(code, "glossary.parts")
    for place in _PLACES:
        for english, listed in table(code, f"glossary.{place}").items():
            gloss = Gloss(english, place)
            yield from ((form, gloss) for pattern in listed.split() for form in _spell_out(pattern, parts))


def _spell_out(pattern: str, parts: Mapping[str, str]) -> list[str]:
    if not (choice := _CHOICE.search(pattern)):
        return [pattern]
    options = parts[choice[2]].split() if choice[2] else choice[1].split("|")
    rests = _spell_out(pattern[choice.end() :], parts)
    return [pattern[: choice.start()] + option + rest for option in options for rest in rests]


def _longest(node: _Node, words: Sequence[str], at: int) -> tuple[int, Gloss | None]:
    """Where the longest form below `node` ends, and its gloss. A whole word beats a stem, and a long stem a short."""
    word = words[at] if at < len(words) else "."
    last = node.next.get("$") if not word[0].isalnum() else None
    gloss = last.gloss if last else node.gloss
    best = (at if gloss else 0, gloss)
    if at < len(words) and word != "$":
        for key in _keys(word):
            if (child := node.next.get(key)) and (found := _longest(child, words, at + 1))[0] > best[0]:
                best = found
    return best


@lru_cache(maxsize=20_000)
def _keys(word: str) -> tuple[str, ...]:
    sizes = range(len(word), _SHORTEST_STEM - 1, -1)
    return (word, *(f"{word[:size]}*" for size in sizes), *(f"*{word[-size:]}" for size in sizes[1:]))
