"""What the matcher and the gate answer."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Literal

from claimcheck.settings import Reason

ClaimStatus = Literal["backed", "unbacked", "not_checked"]
RequirementStatus = Literal["met", "open", "violated", "waiting", "deferred", "not_checked", "superseded", "withdrawn"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    """One step of the record that a match rests on."""

    line: int
    actor: str
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Match:
    """How well the record covers a claim or requirement. `subject` and `scope` run from 0 to 1.

    An unbacked match has a `reason`. `detail` says why it fell as it did, and `rule` names the test that decided.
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


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """One ground for a block. `claim` is the agent's own wording, and `kind` its kind or a requirement's id.

    `rerun` is a command that would settle it. With none known, `may_check` says that some check would.
    """

    reason: Reason
    detail: str
    line: int
    claim: str
    kind: str
    rule: str = ""
    rerun: str = ""
    may_check: bool = False

    @property
    def key(self) -> str:
        """Stays the same when the agent rewords its claim over the same evidence."""
        return sha256(f"{self.reason}\0{self.kind}\0{self.detail}".encode(errors="replace")).hexdigest()[:16]


@dataclass(frozen=True, slots=True, kw_only=True)
class Verdict:
    """`message` is what the agent is told, and is empty on an allow. `line` and `text` are the final message's.

    `unconfirmed` lists the explicit limits and checks that a completion leaves not checked.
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
