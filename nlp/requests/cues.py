"""The cues by which one clause of the user's is read."""

import re
from functools import lru_cache

from claimcheck.nlp.language import ENGLISH, UNDETERMINED, language_of
from claimcheck.nlp.languages import Cues, cues_for, every_language
from claimcheck.nlp.markdown import CODE_SPAN

_ENGLISH_CUES = Cues((ENGLISH,))
_OTHER_LETTER = re.compile(r"[^\W\x00-\x7f]|[¿¡]")


@lru_cache(maxsize=8192)
def clause_language(clause: str) -> str:
    prose = CODE_SPAN.sub(" ", clause)
    has_english = _ENGLISH_CUES.has("requests.only_english", prose)
    language = ENGLISH if has_english and not _OTHER_LETTER.search(clause) else language_of(clause)
    if language != ENGLISH or has_english:
        return language
    # A glossary holds the words of a report, and a short order may have none of them.
    if not every_language().has("requests.telltale", prose):
        return ENGLISH
    return next(code for code in every_language().languages if Cues((code,)).has("requests.telltale", prose))


def cues_of(clause: str) -> Cues:
    """English alone for an English clause. Related languages are hard to tell apart in a few words, so each counts."""
    language = clause_language(clause)
    if language == ENGLISH:
        return _ENGLISH_CUES
    marked = cues_for(clause).languages
    return Cues(marked if language in marked or language == UNDETERMINED else (*marked, language))
