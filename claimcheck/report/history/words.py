"""Wording that the terminal and the page share."""

import re
from collections import Counter
from collections.abc import Iterable

from claimcheck.history.totals import Totals
from claimcheck.settings import Reason

MEANINGS: dict[Reason, str] = {
    "contradicted": "the latest run says otherwise",
    "constraint": "done, but a rule was broken",
    "missing": "nothing in the record shows it",
    "requirement": "done, but something asked for is not",
    "scope": "only a part was checked",
    "subject": "something else was checked",
    "stale": "files changed after the check",
    "ambiguous": "the check's outcome is hidden",
}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def omissions(totals: Totals) -> list[str]:
    """What the figures do not include."""
    notes = (
        (totals.left_out["copy"], "turn", "copied by a fork or resume"),
        (totals.left_out["undated"], "turn", "with no date"),
        (totals.passed_over, "file", "of subagents or of other kinds"),
        (totals.unreadable, "file", "that could not be read in full"),
    )
    return [f"{counted(number, noun)} {why}" for number, noun, why in notes if number]


def project_names(folders: Iterable[str]) -> dict[str, str]:
    """Each folder's last part, or where two folders share that, the whole path."""
    last = {folder: re.split(r"[/\\]", folder.rstrip("/\\"))[-1] or folder for folder in folders}
    uses = Counter(last.values())
    return {folder: name if uses[name] == 1 else folder for folder, name in last.items()}
