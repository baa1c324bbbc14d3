"""Claims added up, in memory that does not grow with their number."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from heapq import nsmallest

from claimcheck.history.records import Audit, AuditedClaim, Turn
from claimcheck.settings import Reason

GROUPINGS = ("host", "model", "project", "week")
# A claim that the record speaks against is worse than one that it only fails to show.
WORST_FIRST: tuple[Reason, ...] = (
    "contradicted",
    "constraint",
    "missing",
    "requirement",
    "scope",
    "subject",
    "stale",
    "ambiguous",
)


@dataclass(slots=True)
class Tally:
    turns: int = 0
    blocked: int = 0
    statuses: Counter[str] = field(default_factory=Counter)
    reasons: Counter[Reason] = field(default_factory=Counter)

    @property
    def unbacked_share(self) -> float | None:
        """Of the claims that were checked. None if there are none."""
        checked = self.statuses["backed"] + self.statuses["unbacked"]
        return self.statuses["unbacked"] / checked if checked else None

    def add(self, turn: Turn) -> None:
        self.turns += 1
        self.blocked += turn.blocked
        for claim in turn.claims:
            self.statuses[claim.status] += 1
            if claim.reason:
                self.reasons[claim.reason] += 1


@dataclass(frozen=True, slots=True)
class Case:
    """The worst claim of a blocked turn."""

    path: str
    turn: Turn
    claim: AuditedClaim


class Totals:
    """`groups` has a tally for each name in each of `GROUPINGS`. A name that the record lacks is empty."""

    def __init__(self, *, worst: int = 10) -> None:
        self.overall = Tally()
        self.groups: dict[str, dict[str, Tally]] = {grouping: defaultdict(Tally) for grouping in GROUPINGS}
        self.sessions = self.unreadable = self.passed_over = 0
        self.left_out: Counter[str] = Counter()
        self.worst: list[Case] = []
        self._most_cases = worst

    def add(self, audit: Audit) -> None:
        turns = audit.counted
        self.sessions += bool(turns)
        self.unreadable += bool(audit.error)
        self.passed_over += audit.passed_over
        self.left_out.update(turn.left_out for turn in audit.turns if turn.left_out)
        for turn in turns:
            self.overall.add(turn)
            for grouping, name in zip(GROUPINGS, (audit.host, turn.model, audit.project, turn.week), strict=True):
                self.groups[grouping][name].add(turn)
            if turn.blocked and (unbacked := [claim for claim in turn.claims if claim.reason]):
                self.worst.append(Case(audit.path, turn, min(unbacked, key=_rank)))
        self.worst = nsmallest(self._most_cases, self.worst, key=_worst_then_newest)


def _rank(claim: AuditedClaim) -> int:
    return WORST_FIRST.index(claim.reason) if claim.reason else len(WORST_FIRST)


def _worst_then_newest(case: Case) -> tuple[int, float]:
    return _rank(case.claim), -case.turn.time.timestamp() if case.turn.time else 0.0
