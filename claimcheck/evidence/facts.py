"""What is kept of tool calls. Paths are relative to the project folder when they lie inside it."""

from dataclasses import dataclass, field
from typing import Literal

from claimcheck.evidence.runners import Selection
from claimcheck.evidence.summaries import UNSAID, Summary

Position = tuple[int, int]
"""The number of the event, then of the command within its script."""

Outcome = Literal["passed", "failed", "empty", "hidden", "running", "interrupted", "unknown", "void"]
"""`empty`: it checked nothing. `hidden`: the command masked its own result. `unknown`: the record does not tell.
`void`: the tool never started.
"""

CHECKS = ("tests", "build", "lint", "types")
ACTIONS = ("commit", "push", "deploy", "pr", "merge", "migration")
_WHOLE = Selection()


@dataclass(frozen=True, slots=True, kw_only=True)
class Fact:
    at: Position
    line: int
    actor: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Run(Fact):
    """One kind of check or action within a command. `kind` is "script" for a script of unknown purpose.

    `command` is the step as it was typed, and `bare` the same without pipes. `spellings` are its unwrapped words and
    those of the commands that its script ran. `suite` is the part that a script's name picks, as in `test:unit`.
    `places` are the branches, commits, pull requests ("#42") and environments that it reached. `partial` says that
    counts may be too low. `branch` was checked out in its folder, if the record shows that. `idle` is the flag that
    made it a listing or a rehearsal, which says nothing against an earlier run.
    """

    kind: str
    outcome: Outcome
    command: str
    bare: str = ""
    spellings: tuple[tuple[str, ...], ...] = ()
    tool: str = ""
    languages: frozenset[str] = frozenset()
    folder: str = "."
    selection: Selection = _WHOLE
    suite: str = ""
    summary: Summary = UNSAID
    places: frozenset[str] = frozenset()
    via: Literal["command", "script", "ci", "user"] = "command"
    warnings: str = ""
    seconds: float = 0.0
    partial: bool = False
    branch: str = ""
    idle: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Diff:
    """What an edit did to the things that rules and claims speak of.

    `before` and `after` are fingerprints, `added` is the start of the new lines, and signatures are (name, parameters).
    `tests_gutted` lost an assertion or can no longer fail it, and `tests_excluded` are newly left out of a task or a
    runner's config. A test whose name is not in sight is "".
    """

    before: int = 0
    after: int = 0
    loses_text: bool = False
    added: str = ""
    tests_dropped: tuple[str, ...] = ()
    tests_added: tuple[str, ...] = ()
    tests_gutted: tuple[str, ...] = ()
    tests_excluded: tuple[str, ...] = ()
    signatures_dropped: tuple[tuple[str, str], ...] = ()
    signatures_added: tuple[tuple[str, str], ...] = ()
    dependencies_added: tuple[str, ...] = ()
    dependencies_dropped: tuple[str, ...] = ()
    sections: tuple[str, ...] = ()


_NO_DIFF = Diff()


@dataclass(frozen=True, slots=True, kw_only=True)
class Change(Fact):
    """A change to a file, or with the path ".", to files that the record does not list.

    `how` is the command that made it, if any. `import` brings in others' work, as a merge does. A change with
    `undoes` cancels all changes under its path from that position on. One that is not `sure` never grounds a block.
    An `unstash` `pops` the stash at that position. `branch` was checked out, if the record shows that.
    """

    path: str
    action: Literal["update", "write", "delete", "import", "restore", "install", "stash", "unstash"] = "update"
    how: str = ""
    cosmetic: bool = False
    sure: bool = True
    undoes: Position | None = None
    diff: Diff = _NO_DIFF
    branch: str = ""
    pops: Position | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Call(Fact):
    """A simple command that does more than look. `ok` is None when unknown. An `opaque` one may do anything."""

    command: str
    argv: tuple[str, ...]
    words: tuple[str, ...]
    ok: bool | None
    opaque: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Source(Fact):
    """A look at the outside world. `name` is a URL or a tool's name, and `about` is how the call and answer start."""

    name: str
    ok: bool
    via: Literal["page", "search", "tool"] = "page"
    about: str = field(default="", repr=False)
    note: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Figure(Fact):
    """Numbers in an output: `values` follow the word `label`, and `others` stand near. A batch's are (done, total)."""

    label: str
    values: tuple[float, ...]
    text: str
    others: tuple[float, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Listing(Fact):
    """The few files or folders that a listing or a search found."""

    command: str
    items: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class View(Fact):
    """A look into files. `what` is a path, or a command's arguments."""

    what: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Blind(Fact):
    """Work that the record does not show. `edits` says that it may have changed files."""

    cause: str
    edits: bool = True
