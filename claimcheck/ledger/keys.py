"""A name for a rule that lasts from one session to the next, as its id does not, and the user's drops."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256

from claimcheck.ledger.records import Control, Requirement
from claimcheck.masking import mask


def is_file_rule(requirement: Requirement) -> bool:
    return requirement.origin == "file"


def rule_key(requirement: Requirement) -> str:
    """It survives a move within the file or between the rules files of one folder, but no change of wording."""
    return key_of(requirement.text, requirement.folder)


@lru_cache(maxsize=4096)
def key_of(text: str, folder: str) -> str:
    return masked_key(mask(text), folder)


def masked_key(masked: str, folder: str) -> str:
    words = " ".join(masked.split())
    return sha256(f"{folder}\0{words}".encode(errors="replace")).hexdigest()[:16]


def choices(controls: Iterable[Control], found: list[Requirement], names: Collection[str]) -> dict[str, str]:
    """The latest control with one of these names for each requirement, by today's id."""
    return {each: control.name for control in controls if control.name in names for each in _ids(control, found)}


def _ids(control: Control, found: list[Requirement]) -> list[str]:
    """An upgrade or a retrained model may number and cut a prompt's clauses anew, so a control follows its words."""
    if not control.words:
        return [control.argument]
    words = mask(control.words).rstrip(".")
    said = [each for each in found if each.line == control.line and each.origin in ("prompt", "plan")]
    texts = {each.id: mask(each.text).rstrip(".") for each in said or found if said or each.id == control.argument}
    same = [each for each, text in texts.items() if text == words]
    if control.argument in same:
        return [control.argument]
    return same or [each for each, text in texts.items() if text in words or words in text]


def less_dropped(found: list[Requirement], controls: Iterable[Control], keys: Collection[str]) -> list[Requirement]:
    """Withdraw those that the user dropped: by id in this session, or by key for the whole project."""
    chosen = choices(controls, found, ("drop", "keep"))
    if not chosen and not keys:
        return found
    return [
        replace(each, state="withdrawn", demands=(), bans=())
        if each.active and (chosen.get(each.id) == "drop" or (is_file_rule(each) and rule_key(each) in keys))
        else each
        for each in found
    ]
