"""Join the words of each cue phrase, such as "no longer" or "taken care of", into one."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from claimcheck.nlp import tokens
from claimcheck.nlp.cues import CLASS_OF, KIND_OF

if TYPE_CHECKING:
    from spacy.matcher import PhraseMatcher


@dataclass(frozen=True, slots=True)
class _Phrases:
    matcher: "PhraseMatcher"
    names: dict[int, str]
    openings: frozenset[tuple[str, ...]]


def join_phrases(words: list[str]) -> list[str]:
    """Where phrases overlap, the one that ends last wins, and of those the longest."""
    phrases = _phrases()
    if phrases.openings.isdisjoint(pairwise(words)):
        return words
    from spacy.tokens import Doc

    vocabulary = tokens.english().vocab
    joined, free = list(words), len(words)
    matches = phrases.matcher(Doc(vocabulary, words=words))
    for key, start, end in sorted(matches, key=lambda match: (-match[2], match[1])):
        if end <= free:
            joined[start:end], free = [phrases.names[key]], start
    return joined


@cache
def _phrases() -> _Phrases:
    from spacy.matcher import PhraseMatcher
    from spacy.tokens import Doc

    vocabulary = tokens.english().vocab
    matcher, names, openings = PhraseMatcher(vocabulary), {}, set()
    for phrase in CLASS_OF | KIND_OF:
        if not phrase.isalnum() and len(words := tokens.words(phrase)) > 1:
            matcher.add(phrase, [Doc(vocabulary, words=words)])
            names[vocabulary.strings[phrase]] = phrase
            openings.add(tuple(words[:2]))
    return _Phrases(matcher, names, frozenset(openings))
