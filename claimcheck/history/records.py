"""What an audit keeps of a session. All its text but `Audit.path` is already masked, printable and on one line."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from claimcheck.outcomes import ClaimStatus, Evidence
from claimcheck.settings import Reason

StepKind = Literal["prompt", "requirement", "edit", "check", "evidence", "note"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Step:
    """One row of a timeline. `status` is a check's outcome or a requirement's status."""

    kind: StepKind
    text: str
    line: int = 0
    actor: str = ""
    status: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class AuditedClaim:
    text: str
    kind: str
    status: ClaimStatus
    reason: Reason | None = None
    detail: str = ""
    evidence: tuple[Evidence, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Turn:
    """`line` is the final message's and `time` is in UTC. A copy of the turn has the same `fingerprint`, if any.

    `left_out` says why the turn is not counted. It is kept because later claims may rest on its `steps`.
    """

    number: int
    line: int
    blocked: bool
    time: datetime | None = None
    model: str = ""
    claims: tuple[AuditedClaim, ...] = ()
    steps: tuple[Step, ...] = ()
    fingerprint: bytes = b""
    left_out: Literal["", "copy", "date", "undated"] = ""

    @property
    def day(self) -> str:
        return self.time.date().isoformat() if self.time else ""

    @property
    def week(self) -> str:
        """The date of the week's Monday."""
        return (self.time.date() - timedelta(self.time.weekday())).isoformat() if self.time else ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Audit:
    """One file. With an `error`, `turns` are those that were judged before it.

    `inherited` counts the turns that it takes from other files. `passed_over` says that it was found in a folder
    and is no session: another kind of file, or a subagent's.
    """

    path: str
    host: str = ""
    session_id: str = ""
    project: str = ""
    title: str = ""
    turns: tuple[Turn, ...] = ()
    error: str = ""
    inherited: int = 0
    passed_over: bool = False

    @property
    def counted(self) -> list[Turn]:
        return [turn for turn in self.turns if not turn.left_out]
