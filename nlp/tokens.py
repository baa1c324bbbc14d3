"""spaCy's tokens, loaded at first use because the import takes a second."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

# The tokenizer is quadratic on a long run without spaces, and slow on a run of punctuation.
_LONG_RUN = re.compile(r"(?<!\S)\S{64,}")
_PUNCTUATION_RUN = re.compile(r"([^\w\s]{4})[^\w\s]+")
_PLAIN = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "\ufe0f": None} | dict.fromkeys(map(chr, range(0xD800, 0xE000)))
)
_MOST_STRINGS = 300_000


@cache
def english() -> "Language":
    import spacy

    language = spacy.blank("en")
    language.vocab.lex_attr_getters = {}  # shapes, prefixes and the like cost more than the tokens do
    return language


def tokenize(text: str) -> "Doc":
    """The tokens of `text` in lower case, with straight quotes."""
    if len(english().vocab.strings) > _MOST_STRINGS:  # a vocabulary only grows, and the service lives long
        english.cache_clear()
    short = _PUNCTUATION_RUN.sub(r"\1", _LONG_RUN.sub("xlong", text.lower()))
    return english().tokenizer(" ".join((short if short.isascii() else short.translate(_PLAIN)).split()))


def words(text: str) -> list[str]:
    """`tokenize` as strings: "Don't push." gives do, n't, push and the full stop."""
    return [token.text for token in tokenize(text)]
