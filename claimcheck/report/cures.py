"""What a user can do about a finding that is wrong: a setting, a control or a command, ready to copy."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import indent

from claimcheck.evidence.facts import CHECKS
from claimcheck.history.claims import audited_findings
from claimcheck.history.records import AuditedFinding
from claimcheck.masking import MASK
from claimcheck.outcomes import Evidence, Verdict

_CHANGED = re.compile(r"`([^`]+)` (?:changed|was deleted)")
_REQUIREMENT_ID = re.compile(r"[A-Z]\d+")


@dataclass(frozen=True, slots=True)
class Cure:
    """`text` is what to copy, and `when` says in which case, and where it goes."""

    when: str
    text: str


def cures(finding: AuditedFinding, *, blocks: bool, muted: bool = False) -> Iterator[Cure]:
    """The narrowest comes first. A suspicion `blocks` nothing."""
    rule, reason, kind = finding.rule, finding.reason, finding.kind
    if reason == "stale" and finding.evidence and (pattern := _changed_file(finding.evidence[0])):
        setting = f"never_stale = [{json.dumps(pattern, ensure_ascii=False)}]"
        yield Cure("If no check reads this file, put this at the top of .claimcheck.toml", setting)
    if reason == "missing" and kind in (*CHECKS, "commit", "push", "deploy"):
        yield Cure(
            "If a command of your own did this, name it in .claimcheck.toml", f'[commands]\n"YOUR COMMAND" = "{kind}"'
        )
    if _REQUIREMENT_ID.fullmatch(kind):
        yield Cure(f"If you did not mean {kind} as a requirement, say in that session", f"claimcheck drop {kind}")
    if blocks and not muted:
        yield Cure("Right after a block, mute it by saying to the agent", "claimcheck wrong")
    if rule and blocks:
        yield Cure("To have this rule only warn you, add to .claimcheck.toml", f'[rules]\n{rule} = "warn"')
    elif rule:
        yield Cure("To switch this rule off, add to .claimcheck.toml", f'[rules]\n{rule} = "off"')


def cure_lines(verdict: Verdict, *, muted: bool = False) -> list[str]:
    """Each cure for a verdict's findings and suspicions once, as indented text."""
    offered = dict.fromkeys(
        cure
        for findings, blocks in ((verdict.findings, True), (verdict.suspicions, False))
        for finding in audited_findings(findings, verdict)
        for cure in cures(finding, blocks=blocks, muted=muted)
    )
    return [f"  {cure.when}:\n{indent(cure.text, ' ' * 6)}" for cure in offered]


def _changed_file(evidence: Evidence) -> str:
    """A pattern for that file alone, unless its name was cut or masked, or it lies outside the project."""
    found = _CHANGED.match(evidence.text)
    if not found or found[1].endswith("…") or MASK in found[1] or found[1].startswith(("/", "~", "$", "../")):
        return ""
    return "/" + re.sub(r"[][*?\\]", r"\\\g<0>", found[1])
