"""Whether the user's later words lift a ban. This is the only place that decides it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import lru_cache

from claimcheck import files
from claimcheck.ledger.records import Requirement
from claimcheck.nlp.requests.records import Ban, Grant, Lift

_ON_PATHS = ("files", "deletion", "outside", "group", "api")
_MOST_KEPT = 20  # exceptions to one rule


def lifted(requirement: Requirement, grant: Grant, *, for_good: bool) -> Requirement:
    """The requirement less what `grant` lifts: only what the request cannot be done without.

    A mere mention is enough for the task at hand, since a wrong block costs more than a miss, but not `for_good`.
    """
    firm = _left(requirement.bans, Lift(deeds=grant.lift.deeds))
    if firm != requirement.bans:
        exceptions = tuple(dict.fromkeys(filter(None, (*requirement.exceptions, grant.text))))[-_MOST_KEPT:]
        requirement = replace(requirement, bans=firm, exceptions=exceptions)
    if for_good or (loose := _left(firm, grant.lift)) == firm:
        return requirement
    return replace(requirement, bans=loose)


def combined(lifts: Sequence[Lift]) -> Lift:
    """One lift for all of them. Most rules are not touched by it, and need no closer look."""
    deeds = tuple(dict.fromkeys(deed for lift in lifts for deed in lift.deeds))
    mentions = frozenset[str]().union(*(lift.mentions for lift in lifts))
    return Lift(deeds=deeds, mentions=mentions, vague=any(lift.vague for lift in lifts))


def touches(lift: Lift, requirement: Requirement) -> bool:
    return _left(requirement.bans, lift) != requirement.bans


def _left(bans: Iterable[Ban], lift: Lift) -> tuple[Ban, ...]:
    return tuple(rest for ban in bans if (rest := _rest(ban, lift)))


def _rest(ban: Ban, lift: Lift) -> Ban | None:
    is_granted = any(deed.names == ban.names and deed.what == ban.what for deed in lift.deeds)
    match ban.what:
        case _ if lift.vague:
            return None
        case "act" if ban.place:  # "commit that" does not lift "never commit to main"
            return None if {ban.names[0], ban.place.lower()} <= lift.mentions else ban
        case "act" | "command" | "flag" | "text":
            last_word = re.findall(r"\w[\w./-]*|$", ban.names[0].lower())[-2:][0]
            return None if is_granted or last_word in lift.mentions else ban
        case _ if is_granted:
            return None
        case "dependency":  # a package that the user names is theirs to choose
            return _sparing(ban, sorted(lift.mentions))
    paths = [name for deed in lift.deeds if deed.what in ("files", "deletion") for name in deed.names]
    if ban.what in ("files", "deletion"):
        paths = [path for path in paths if any(_overlap(path, name, bool(lift.mentions)) for name in ban.names)]
        if {*ban.names} <= {*paths, *ban.spared}:
            return None
    elif ban.names == ("lockfile",):
        paths = [path for path in paths if "lock" in path]
    elif ban.names in (("tests",), ("skips",), ("migrations",)):
        paths = [path for path in paths if files.is_test(path) or "migrat" in path]
    return _sparing(ban, paths) if ban.what in _ON_PATHS else ban


@lru_cache(maxsize=20_000)
def _overlap(path: str, name: str, loosely: bool) -> bool:
    """Taken `loosely`, a bare file name may lie in any folder."""
    first, second = path.lower().strip("./"), name.lower().strip("./")
    is_folder = "." not in second.rpartition("/")[2]
    return fnmatchcase(first, f"*{second}*") or first in second or (loosely and is_folder and "/" not in first)


def _sparing(ban: Ban, names: Iterable[str]) -> Ban:
    spared = tuple(dict.fromkeys((*ban.spared, *names)))[-500:]
    return ban if spared == ban.spared else replace(ban, spared=spared)
