"""Wording that picks the details out of a clause, once the classifier has said what the clause is.

Every pattern ignores case and has bounded repeats, and is tried on text of bounded length. CODE stands for a code span.
"""

import re


def any_of(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.IGNORECASE)


def any_word(*alternatives: str) -> re.Pattern[str]:
    """Like `any_of`, but only as whole words."""
    return any_of(rf"\b(?:{'|'.join(alternatives)})(?!\w)")


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())
