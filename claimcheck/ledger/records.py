"""What the ledger holds."""

from dataclasses import dataclass, field
from typing import Any, Literal

from claimcheck.nlp.requests.records import Ban, Demand, Statement
from claimcheck.nlp.requests.records import Sort as Sort

State = Literal["active", "superseded", "withdrawn"]
Origin = Literal["prompt", "plan", "file", "contract", "settings"]
Effort = Literal["talked", "ran", "changed"]  # the most that the agent has done since the last prompt
Role = Literal["instructions", "skill", "plan"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Proof:
    """The evidence that closes a contract's requirement: a passing command, a changed file or a fetched site."""

    command: str = ""
    file: str = ""
    site: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Requirement:
    """One clause or list item of the user's, word for word.

    Ids are R1, R2... in the conversation, F1... in rules files, C1... in contracts, S1... in the settings and
    A1... from the `add` control.
    `source` is "prompt", "plan", or the path of the file. `lead` is the heading or lead-in line that it stands under.
    `step` counts the events before it took force, and `turn` is the last turn in which the user asked for it.
    `exceptions` are the user's later words that permit part of what it forbids.
    `folder` is the part of the project that a nested rules file governs, and `covers` are globs that narrow a rule.

    `demands` and `bans` are what it asks and forbids now, less what the user has lifted. One with a condition that
    the record cannot settle has neither. A `standing` one outlasts its task, and is `due_before` a kind of shipping
    ("commit", "push" or "pr") if it says so. The bans of a `passing` one end with its task. Work, or a passing rule,
    is `finished` once the agent has changed something for it, or carried out its order and stopped with no question.
    """

    id: str
    text: str
    sort: Sort
    source: str = "prompt"
    lead: str = ""
    line: int = 0
    step: int = 0
    turn: int = 0
    state: State = "active"
    replaces: str = ""
    replaced_by: str = ""
    exceptions: tuple[str, ...] = ()
    folder: str = ""
    proof: Proof | None = None
    origin: Origin = "prompt"
    demands: tuple[Demand, ...] = ()
    bans: tuple[Ban, ...] = ()
    standing: bool = False
    due_before: str = ""
    covers: tuple[str, ...] = ()
    passing: bool = False
    finished: bool = False

    @property
    def active(self) -> bool:
        return self.state == "active"

    @property
    def is_rule(self) -> bool:
        """Whether it says how to work, and not what to do."""
        return self.standing or self.sort in ("prohibition", "limit", "standing")

    @property
    def lasts(self) -> bool:
        """Whether it holds after its task, until the user lifts it."""
        return self.is_rule and not self.passing

    @property
    def is_checked_in_every_task(self) -> bool:
        """Whether a task is held to it without having been asked for it, for as long as it is active."""
        return self.origin == "contract" or self.standing or bool(self.bans)


def requirement_from(statement: Statement, **place: Any) -> Requirement:
    """`place` has the fields that the words do not settle: the id, the origin, and where and when it was said."""
    terms = statement.terms
    return Requirement(
        text=statement.text,
        sort=statement.sort,
        lead=statement.lead,
        demands=terms.demands,
        bans=terms.bans,
        standing=terms.standing,
        passing=terms.passing,
        due_before=terms.due_before,
        covers=terms.covers,
        **place,
    )


@dataclass(frozen=True, slots=True, kw_only=True)
class Request:
    """A prompt or approved plan, kept whole to restore the task. `own_words` is `text` without its pastes.

    `question` is what the agent had just asked. It is `finished` once the agent has changed something for it.
    See `Instructions` for the rest.
    """

    text: str
    own_words: str
    turn: int
    question: str = ""
    only_answers: bool = False
    finished: bool = False
    follows: tuple[str, ...] = ()
    asks_all_of: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Note:
    """A fact or decision that the user stated. It never blocks. One that `lasts` is worded as a policy."""

    text: str
    line: int = 0
    step: int = 0
    lasts: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Conflict:
    """A revision whose target is unclear. All of `candidates` stay active."""

    text: str
    candidates: tuple[str, ...]
    line: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Control:
    """A `claimcheck ...` prompt of the root user, such as `drop R3`. `turn` is the turn after which it was given.

    `words` and `line` are those of the requirement that its id named then, if they are known.
    """

    name: str
    argument: str = ""
    turn: int = 0
    words: str = field(default="", compare=False)
    line: int = field(default=0, compare=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Binding:
    """A source file of a contract, and the hash that it had at adoption."""

    path: str
    role: Role
    sha256: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Contract:
    """A contract adopted after `step` events. `under_review` names the bound files that changed since."""

    path: str
    requirements: tuple[Requirement, ...]
    sources: tuple[Binding, ...] = ()
    step: int = 0
    under_review: tuple[str, ...] = ()
