"""What a rule is shown: one claim, demand or ban, linked to the facts about it."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from claimcheck.evidence.queries.window import Window
from claimcheck.ledger.records import Requirement
from claimcheck.nlp.report import Report
from claimcheck.outcomes import Match

_MOST_IN_A_REQUEST = 12


@dataclass(frozen=True, kw_only=True)
class Link(ABC):
    """`report` is the task's final message, and `asked` are the requirements that bear on the task.

    `requirement` is the one that a demand or ban is part of, and `prompt_sizes` counts the requirements that each
    prompt made, by its step.
    """

    window: Window
    report: Report
    asked: Sequence[Requirement] = ()
    prompt_sizes: Counter[int]
    requirement: Requirement | None = None

    @property
    def asked_in(self) -> Literal["request", "list", "document"]:
        """A plan or a rules file is a list of steps. A prompt with very many requirements is mostly a paste."""
        own = self.requirement
        if own and own.origin in ("plan", "file"):
            return "list"
        is_long = own and own.origin == "prompt" and self.prompt_sizes[own.step] > _MOST_IN_A_REQUEST
        return "document" if is_long else "request"

    @property
    def kinds(self) -> tuple[str, ...]:
        """The kinds of check or deed that a disclosure would have to be about."""
        return ()

    def was_asked_for(self, name: str) -> bool:
        """Whether a name from the record stands in a request for a check."""
        checks = (
            each
            for each in self.asked
            if each.sort == "check" or any(d.kind or d.action == "run" for d in each.demands)
        )
        return any(name.lower() in each.text.lower() for each in checks)

    @abstractmethod
    def support(self) -> Match:
        """What backs it, if no rule speaks against it."""
