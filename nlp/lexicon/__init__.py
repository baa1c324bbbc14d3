"""Wording that picks the details out of a clause, once the classifier has said what the clause is.

Every pattern ignores case and has bounded repeats, and is tried on text of bounded length. CODE stands for a code span.
"""

import re

_CLASS_OR_APOSTROPHE = re.compile(r"(?<!\\)\[[^\]]*\]|'")


def any_of(*alternatives: str) -> re.Pattern[str]:
    """An apostrophe in a pattern matches the curly one too."""
    return re.compile(_CLASS_OR_APOSTROPHE.sub(_with_curly, "|".join(alternatives)), re.IGNORECASE)


def _with_curly(found: re.Match[str]) -> str:
    return "['’]" if found[0] == "'" else found[0].replace("'", "'’")


def any_word(*alternatives: str) -> re.Pattern[str]:
    """Like `any_of`, but only as whole words."""
    return any_of(rf"\b(?:{'|'.join(alternatives)})(?!\w)")


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())
