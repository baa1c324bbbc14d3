"""Tell which language a message is in, and whether the model was taught it."""

import re
from collections.abc import Container, Sequence
from functools import cache, lru_cache
from itertools import filterfalse

from claimcheck.nlp import tokens
from claimcheck.nlp.cues import CLASS_OF, FOREIGN, KIND_OF, word_list
from claimcheck.nlp.glossary import glossary
from claimcheck.nlp.languages import cues_for, every_language, table
from claimcheck.nlp.markdown import CODE_SPAN

ENGLISH = "en"
UNDETERMINED = "und"  # ISO 639's code, here for a script that no glossary covers

# Every language borrows the names of checks, and words such as "ok".
_ENGLISH_ONLY = frozenset(filter(str.isalpha, CLASS_OF.keys() - KIND_OF.keys() - word_list("borrowed")))
_OTHER_SCRIPT = re.compile(r"[^\W\x00-\u024f]{2}")
_SAMPLE = 4000
_SHORT = 40  # words
_LAST_LATIN = "\u024f"
_MOST_UNKNOWN = 0.75
_ENOUGH_WORDS = 12
_LETTERS_IN_A_WORD = 3


def language_of(text: str) -> str:
    """The code of the language, besides English, whose glossary covers most of the text. Else it is English."""
    prose = CODE_SPAN.sub(" ", text if len(text) <= 2 * _SAMPLE else text[:_SAMPLE] + text[-_SAMPLE:])
    marked = [code for code in cues_for(prose).languages if code != ENGLISH]
    # A short text, such as "Implementado.", may show no marks of its language, or only those of a related one.
    doubtful = prose.count(" ") < _SHORT and _has_few_english_words(prose)
    unmarked = _latin_languages() if doubtful and _may_show_glossary(prose) else []
    counts = {code: _count(prose, code) for code in dict.fromkeys((*marked, *unmarked))}
    covered = {code: own for code, (own, english) in counts.items() if own > (0 if code in marked else english)}
    if covered:
        return max(covered, key=covered.__getitem__)
    if _OTHER_SCRIPT.search(prose):
        return next((code for code in marked if code not in _latin_languages()), UNDETERMINED)
    return ENGLISH


def is_written_in(clause: str, language: str) -> bool:
    """Whether a clause of a message in `language` is in that language too, and not in English."""
    if language == ENGLISH:
        return False
    if _OTHER_SCRIPT.search(clause):
        return True
    own, english = _count(clause, language)
    return own >= max(1, english)


def is_foreign(words: Sequence[str], vocabulary: Container[str], language: str = ENGLISH) -> bool:
    """It takes positive evidence: letters that `language` lacks, another's common words, or many unknown ones.

    A word in `vocabulary` is never evidence, so a model that was taught a language goes on to judge it.
    """
    if _is_plainly_english(words):
        return False
    prose = [word for word in words if word[0].isalpha() and not word.startswith("x")]
    unknown = [word for word in prose if word not in CLASS_OF and word not in vocabulary]
    known = len(prose) - len(unknown)
    alien = [word for word in unknown if not word.isascii() and not _has_letters_of(word, language)]
    other_script = sum(letter > _LAST_LATIN for word in alien for letter in word)
    if other_script > 1 and other_script / _LETTERS_IN_A_WORD > known / 2:
        return True
    common = sum(word in FOREIGN for word in unknown)
    accented = sum(word not in FOREIGN for word in alien)
    if common + accented / 2 >= max(1, known / 3) and len(unknown) >= known:
        return True
    # A glossary holds few of a language's words, so those in a script of its own are no sign of another.
    strange = sum(max(word) <= _LAST_LATIN or not _has_letters_of(word, language) for word in unknown)
    return len(prose) >= _ENOUGH_WORDS and strange > _MOST_UNKNOWN * len(prose)


def _is_plainly_english(words: Sequence[str]) -> bool:
    """Whether the cue words alone rule out each kind of evidence, so that the large vocabulary need not be searched."""
    if sum(map(_ENGLISH_ONLY.__contains__, words)) < (1 - _MOST_UNKNOWN) * len(words):
        return False
    return FOREIGN.isdisjoint(words) and not any(word[0].isalpha() for word in filterfalse(str.isascii, words))


def _has_letters_of(word: str, language: str) -> bool:
    return bool(glossary(language).letters.fullmatch("".join(filter(str.isalpha, word))))


def _has_few_english_words(prose: str) -> bool:
    words = [word for word in tokens.spaced_words(prose) if word.isalpha()]
    return sum(word in _ENGLISH_ONLY for word in words) < sum(word not in CLASS_OF for word in words)


def _may_show_glossary(prose: str) -> bool:
    """Whether any of its words stands in the glossary of a language with Latin letters. All spell ASCII alike."""
    return not prose.isascii() or any(map(_is_in_glossary, glossary(ENGLISH).tokens(prose)))


@lru_cache(maxsize=20_000)
def _is_in_glossary(word: str) -> bool:
    return word.isalpha() and word not in CLASS_OF and any(glossary(code).lists(word) for code in _latin_languages())


@cache
def _latin_languages() -> list[str]:
    letters = {code: table(code, "glossary").get("letters") for code in every_language().languages}
    return [code for code, own in letters.items() if own and max(own) <= _LAST_LATIN]


def _count(text: str, language: str) -> tuple[int, int]:
    """How many words only `language` knows, and how many only English does."""
    known, own, english = glossary(language), 0, 0
    for span, gloss in known.spans(known.tokens(text)):
        if gloss:
            own += sum(word.isalpha() and word not in CLASS_OF and len(word.encode()) > 1 for word in span)
        else:
            english += span[0] in _ENGLISH_ONLY
    return own, english
