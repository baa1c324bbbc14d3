"""What the matcher and the gate answer."""

import re
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal

from claimcheck.settings import Reason

ClaimStatus = Literal["backed", "unbacked", "not_checked"]
RequirementStatus = Literal["met", "open", "violated", "waiting", "deferred", "not_checked", "superseded", "withdrawn"]
NOT_CHECKABLE = "not-checkable"
"""The `rule` of the match of a requirement that no tool output could show."""
_QUOTED = re.compile(r'`[^`]*`|"[^"]*"')
_REQUIREMENT_ID = re.compile(r"[A-Z]\d+")


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    """One step of the record that a match rests on."""

    line: int
    actor: str
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Match:
    """How well the record covers a claim or requirement. `subject` and `scope` run from 0 to 1.

    An unbacked match has a `reason`. `detail` says why it fell as it did, and `rule` names the rule that spoke.
    `rerun` is the narrowest check that would settle it, if one may be suggested.
    """

    outcome: ClaimStatus
    subject: float = 0.0
    scope: float = 0.0
    evidence: tuple[Evidence, ...] = ()
    reason: Reason | None = None
    detail: str = ""
    rule: str = ""
    rerun: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Claim:
    """`kind` is a kind of result, or "completion"."""

    text: str
    kind: str
    match: Match

    @property
    def status(self) -> ClaimStatus:
        return self.match.outcome


@dataclass(frozen=True, slots=True, kw_only=True)
class Item:
    """A requirement as it stands at the end of a turn. `due` says that this turn's completion is held to it."""

    id: str
    text: str
    sort: str
    source: str
    line: int
    active: bool
    status: RequirementStatus
    match: Match
    due: bool = False
    replaced_by: str = ""

    @property
    def subject(self) -> float | None:
        return None if self.match.rule == NOT_CHECKABLE else self.match.subject

    @property
    def scope(self) -> float | None:
        return None if self.match.rule == NOT_CHECKABLE else self.match.scope

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return self.match.evidence


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """One ground for a block. `claim` is the agent's own wording, and `kind` its kind or a requirement's id.

    `rerun` is a command that would settle it. With none known, `may_check` says that some check would.
    `advice` is the work that would put it right.
    """

    reason: Reason
    detail: str
    line: int
    claim: str
    kind: str
    rule: str = ""
    rerun: str = ""
    may_check: bool = False
    advice: str = ""

    @property
    def key(self) -> str:
        """Stays the same when the agent rewords its claim, or a release its findings, over the same evidence."""
        return finding_key(self.reason, self.kind, self.detail)

    @property
    def keys(self) -> tuple[str, ...]:
        """Those by which a user may have muted it."""
        return self.key, worded_key(self.reason, self.kind, self.detail), self.place_key

    @property
    def place_key(self) -> str:
        """Stays the same when a release gives another reason to doubt the same words, from the same line."""
        return _digest(self.claim, str(self.line))


def finding_key(reason: str, kind: str, detail: str) -> str:
    """It rests on what the detail quotes from the record and from the user. A requirement's id can move."""
    return _digest(reason, "" if _REQUIREMENT_ID.fullmatch(kind) else kind, *_QUOTED.findall(detail))


def worded_key(reason: str, kind: str, detail: str) -> str:
    """The key that the first release stored, which rests on every word of the detail."""
    return _digest(reason, kind, detail)


def _digest(*parts: str) -> str:
    return sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:16]


@dataclass(frozen=True, slots=True, kw_only=True)
class Verdict:
    """`message` is what the agent is told, and is empty on an allow. `line` and `text` are the final message's.

    `unconfirmed` lists the explicit limits and checks that a completion leaves not checked. `suspicions` are the
    findings of rules at the level `watch`, which decide nothing.
    """

    decision: Literal["block", "allow"]
    message: str = ""
    claims: tuple[Claim, ...] = ()
    findings: tuple[Finding, ...] = ()
    requirements: tuple[Item, ...] = ()
    unconfirmed: tuple[Item, ...] = ()
    turn: int = 0
    line: int = 0
    text: str = ""
    time: str = ""
    model: str = ""
    suspicions: tuple[Finding, ...] = ()
