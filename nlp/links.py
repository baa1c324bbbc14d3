"""A shallow parse: how the name of a check is tied to an outcome in its clause, if it is.

In "the build tests and lint pass", `tests` and `lint` are subjects of a good outcome and `build` is a modifier.
"""

from collections.abc import Iterable

from claimcheck.nlp.cues import ROLE_OF, RUN_NOUNS
from claimcheck.nlp.reading import Reading

_VERBS = frozenset({"SHIPPED", "BUILT", "BUILDS"})
_NOUNS = frozenset({"CHECK", "CMD", "TESTNAME", "SHIP", "SHIPPING"})
_CONTENT = frozenset({"W", "S", "ING", "ED", "CODE", "IN", "WORK", "SOURCE", "ATTRIBUTE", "WITH", "LEFT", "ACT"})
_TRANSPARENT = _NOUNS | {",", "AND", "OR", "THE", "MY", "NUM", "ALL", "IS", "WAS", "HAVE", "BE", "DO", "NOW", "STILL"}
_TRANSPARENT |= {"LY", "-", "/", ":", "|", "—", "–", "→", "NEG", "NO", "NOLONGER", "NOTONLY", "EARLIER", "HASH"}
_OPPOSITES = {"good": "bad", "bad": "good"}
_REACH = 24
_MOST_BETWEEN = 4


def link(reading: Reading, at: int) -> str:
    """The part that word `at` plays, such as `subject good`, `may verb` or `modifier`."""
    name, scope = reading.classes[at], reading.scopes[at]
    if name in _VERBS:
        return f"{scope} verb{' of yours' if 'YOU' in reading.classes[max(0, at - 3) : at] else ''}"
    if name not in _NOUNS:
        return "hint"
    if _modifies(reading, at):
        return "modifier"
    after = _outcome(reading, range(at + 1, min(at + _REACH, len(reading.classes))), "(", ")")
    if after.startswith(("good", "bad")):
        return f"subject {after}"
    before = _outcome(reading, range(at - 1, max(at - _REACH, -1), -1), ")", "(")
    return f"object {before}" if before else f"subject {after}" if after else "loose"


def _modifies(reading: Reading, at: int) -> bool:
    if at + 1 == len(reading.words) or reading.classes[at] == "CMD" or reading.words[at + 1] in RUN_NOUNS:
        return False
    following = reading.classes[at + 1]
    if following in _NOUNS:
        return reading.kinds[at + 1] not in (reading.kinds[at], "checks") and following != "CMD"
    return following in ("W", "S", "WORK", "SOURCE", "WORDING")


def _outcome(reading: Reading, places: Iterable[int], opening: str, closing: str) -> str:
    """The first outcome along `places`, past other checks, asides and a few ordinary words."""
    between, aside = 0, False
    for at in places:
        name = reading.classes[at]
        if name in (opening, closing):
            aside = name == opening
        elif role := ROLE_OF.get(name) if name not in _NOUNS else None:
            scope = reading.scopes[at]
            if aside and role not in _OPPOSITES:
                continue
            role = _OPPOSITES.get(role, "left") if scope.endswith("-") else role
            return f"{scope.rstrip('-')}{role}{' far' if between > 1 else ''}"
        elif not aside and name not in _TRANSPARENT:
            between += reading.words[at] not in RUN_NOUNS
            if name not in _CONTENT or between > _MOST_BETWEEN:
                break
    return ""
