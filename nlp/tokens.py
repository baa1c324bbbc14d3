"""spaCy's tokens, loaded at first use because the import takes a second."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.language import Language

# The tokenizer is quadratic on a long run without spaces, and slow on a run of punctuation.
_LONG_RUN = 64
_PUNCTUATION_RUN = re.compile(r"([^\w\s]{4})[^\w\s]+")
_WORDS_IN_MARKS = re.compile(r"(\(?)([a-z]{2,}(?:-[a-z]{2,})*)(\)[,.?!]|[),:;.?!]?)")
_PLAIN = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "\ufe0f": None} | dict.fromkeys(map(chr, range(0xD800, 0xE000)))
)
_MOST_STRINGS = 300_000


@cache
def english() -> "Language":
    import spacy

    language = spacy.blank("en")
    # Shapes, prefixes and the like cost more than the tokens do.
    language.vocab.lex_attr_getters = {}  # type: ignore[attr-defined]
    return language


def words(text: str) -> list[str]:
    """The tokens of `text` in lower case, with straight quotes: "Don't push." gives do, n't, push and the full stop."""
    text = text.lower() if text.isascii() else text.lower().translate(_PLAIN)
    return [word for run in text.split() for word in _split(run[:_LONG_RUN])]


@lru_cache(maxsize=50_000)
def _split(run: str) -> tuple[str, ...]:
    """spaCy cuts at spaces first, so a run between them always splits the same way. Its own cache holds few."""
    if len(run) == _LONG_RUN and run.isascii():
        return ("xlong",)
    if run not in _contractions():  # plain words, which are most, need none of spaCy's large patterns
        if run.isalpha() or run.isdigit():
            return (run,)
        if (plain := _WORDS_IN_MARKS.fullmatch(run)) and _contractions().isdisjoint(
            (*plain[2].split("-"), plain[2], plain[2] + plain[3][:1])
        ):
            return (*plain[1], *re.split("(-)", plain[2]), *plain[3])
    if len(english().vocab.strings) > _MOST_STRINGS:  # a vocabulary only grows, and the service lives long
        english.cache_clear()
    return tuple([token.text for token in english().tokenizer(_PUNCTUATION_RUN.sub(r"\1", run))])


@cache
def _contractions() -> frozenset[str]:
    from spacy.lang.en.tokenizer_exceptions import TOKENIZER_EXCEPTIONS

    return frozenset(TOKENIZER_EXCEPTIONS)
