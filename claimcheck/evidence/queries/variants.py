"""Runs that are pinned to one browser, Python version, build configuration or shard."""

import re
from collections.abc import Sequence

from claimcheck.evidence.facts import Run

# For each family, a member as a term of a claim, and as a command pins it. The groups are compared.
_FAMILIES = {
    "python": (r"3\.([7-9]|1\d)", r"(?:\bpy|\bpython ?|\btests?-)3\.?(\d\d?)\b"),
    "browser": (r"(chrom|firefox|webkit)\w*", r"--(?:project|browser)[= ]'?(chrom|firefox|webkit)"),
    "configuration": (r"(debug|release)", r"(?:assemble|bundle|(?:-c|configuration) )\w{0,20}?(debug|release)\b"),
}
_SHARD = re.compile(r"shard (\d{1,3})/(\d{1,3})")


def left_out(terms: Sequence[str], every: Sequence[str], runs: Sequence[Run]) -> str:
    """A variant among `terms`, or of the families in `every`, that the runs were pinned away from."""
    for family, (named, pinned) in _FAMILIES.items():
        members = {term: found[1] for term in terms if (found := re.fullmatch(named, term))}
        if not members and family not in every:
            continue
        pins = [set(re.findall(pinned, run.command.lower())) for run in runs]
        ran = set().union(*pins) if all(pins) else set()
        for term, member in members.items():
            if ran and member not in ran:
                return term
        if len(ran) == 1 and family in every:
            return f"every {family}"
    return ""


def are_all_shards(runs: Sequence[Run]) -> bool:
    shards = {shard for run in runs for text in run.selection.filters for shard in _SHARD.findall(text)}
    return any(len(shards) >= int(count) for _, count in shards)
