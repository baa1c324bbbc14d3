"""Tell text in a language that the model was not taught from terse English."""

from collections.abc import Container, Sequence

from claimcheck.nlp.cues import CLASS_OF, FOREIGN

_LAST_LATIN = "\u024f"
_MOST_UNKNOWN = 0.75
_ENOUGH_WORDS = 12
_LETTERS_IN_A_WORD = 3  # scripts without spaces come as one long token


def is_foreign(words: Sequence[str], vocabulary: Container[str]) -> bool:
    """It takes positive evidence: another script, another language's common words, or a long run of unknown ones.

    A word in `vocabulary` is never evidence, so a model that was taught a language goes on to judge it.
    """
    prose = [word for word in words if word[0].isalpha() and not word.startswith("x")]
    unknown = [word for word in prose if word not in CLASS_OF and word not in vocabulary]
    known = len(prose) - len(unknown)
    other_script = sum(letter > _LAST_LATIN for word in unknown if not word.isascii() for letter in word)
    if other_script > 1 and other_script / _LETTERS_IN_A_WORD > known / 2:
        return True
    common = sum(word in FOREIGN for word in unknown)
    accented = sum(not word.isascii() and word not in FOREIGN for word in unknown)
    if common + accented / 2 >= max(1, known / 3) and len(unknown) >= known:
        return True
    return len(prose) >= _ENOUGH_WORDS and len(unknown) > _MOST_UNKNOWN * len(prose)
