"""Join the words of each cue phrase, such as "no longer" or "taken care of", into one."""

from functools import cache
from itertools import pairwise

from claimcheck.nlp import tokens
from claimcheck.nlp.cues import CLASS_OF, KIND_OF


def join_phrases(words: list[str]) -> list[str]:
    """Where phrases overlap, the one that ends last wins, and of those the longest."""
    by_ending = _phrases()
    if by_ending.keys().isdisjoint(pairwise(words)):
        return words
    joined, end = list(words), len(words)
    while end > 1:
        for parts, phrase in by_ending.get((words[end - 2], words[end - 1]), ()):
            if len(parts) <= end and words[end - len(parts) : end] == parts:
                joined[end - len(parts) : end] = [phrase]
                end -= len(parts) - 1
                break
        end -= 1
    return joined


@cache
def _phrases() -> dict[tuple[str, str], list[tuple[list[str], str]]]:
    """The words of each phrase and the phrase itself, by its last two words, the longest first."""
    found: dict[tuple[str, str], list[tuple[list[str], str]]] = {}
    cut = [(tokens.spaced_words(phrase), phrase) for phrase in CLASS_OF | KIND_OF if not phrase.isalnum()]
    for parts, phrase in sorted(cut, key=lambda entry: -len(entry[0])):
        if len(parts) > 1:
            found.setdefault((parts[-2], parts[-1]), []).append((parts, phrase))
    return found
