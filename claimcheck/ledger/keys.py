"""A name for a rule that lasts from one session to the next, as its id does not."""

from hashlib import sha256

from claimcheck.ledger.records import Requirement
from claimcheck.masking import mask


def is_file_rule(requirement: Requirement) -> bool:
    return requirement.id.startswith("F")


def rule_key(requirement: Requirement) -> str:
    """It survives a move within the file or between the rules files of one folder, but no change of wording."""
    words = " ".join(mask(requirement.text).split())
    return sha256(f"{requirement.folder}\0{words}".encode(errors="replace")).hexdigest()[:16]
