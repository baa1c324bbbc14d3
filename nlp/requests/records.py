"""What a user's words ask for and forbid, in terms that a record of tool calls can show."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:  # a hook that reads no prose imports these records too
    from claimcheck.nlp.requests.subjects import Subject

Sort = Literal["deliverable", "check", "prohibition", "limit", "standing"]
OnChanges = Literal["files", "deletion", "outside", "group", "section", "dependency", "text", "api"]
OnCalls = Literal["command", "flag", "act", "data"]
OnReplies = Literal["total", "reply", "length"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Demand:
    """One thing that is asked for outright. `text` is the file, command, site or item as the user wrote it.

    change: the file or folder `text` is to be changed. run: the command `text` is to be run.
    check: a check of `kind` is to pass, over `paths` and `names` if any, and with `whole`, over the entire project.
    ship: a commit, push, deploy, pr or merge, by `kind`, to `place` if it is named.
    site: the site `text` is to be consulted. official: first-hand sources are. item: `text` is one name of a list.
    `times` is the number of passes that are wanted.
    """

    action: Literal["change", "run", "check", "ship", "site", "official", "item"]
    text: str
    kind: str = ""
    paths: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    whole: bool = False
    place: str = ""
    times: int = 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Ban:
    """One thing that is forbidden. What `names` holds depends on `what`.

    files, deletion, outside, api: paths or globs. section: a heading. dependency: packages, or none for any.
    group: one of "tests", "skips", "new files", "deletions", "lockfile", "migrations", "code" and "all".
    text: a literal. command: a command as typed. flag: a flag. act: a kind of run, such as "push".
    total: a currency sign, with the limit in `cap`. reply: a literal, or none for a ticket's id. length: see `cap`.

    `place` is the branch or environment of an act; "start", "end" or "any" of a reply; or "existing" for a ban that
    spares new files. `spared` are the paths, globs and packages that the user has since exempted from it.
    """

    what: OnChanges | OnCalls | OnReplies
    names: tuple[str, ...] = ()
    place: str = ""
    cap: float = 0.0
    spared: tuple[str, ...] = ()


class Terms(NamedTuple):
    """All that one clause asks and forbids, and for how long.

    A `standing` clause is worded to outlast its task. The bans of a `passing` one are worded for that task alone,
    and those of one `for_now` for a short while.
    """

    demands: tuple[Demand, ...] = ()
    bans: tuple[Ban, ...] = ()
    standing: bool = False
    passing: bool = False
    for_now: bool = False
    due_before: str = ""
    covers: tuple[str, ...] = ()


class Lift(NamedTuple):
    """What a grant does to bans.

    `deeds` are in the terms of the bans that they go against. `mentions` are the words and kinds of act that the clause
    only brings up, which lift a ban for the task at hand and no longer. A `vague` one gives leave for "it" or "that",
    so it may mean any ban, and counts as a mention of each.
    """

    deeds: tuple[Ban, ...] = ()
    mentions: frozenset[str] = frozenset()
    vague: bool = False


@dataclass(frozen=True, kw_only=True)
class Grant:
    """What a clause allows outright, or asks for and so cannot be done without. A `general` one is worded to last."""

    text: str
    read: Callable[[], Lift]
    general: bool = False

    @cached_property
    def lift(self) -> Lift:
        """Most sessions have no ban, so this is read only once there is one."""
        return self.read()


@dataclass(frozen=True, slots=True, kw_only=True)
class Revision:
    """How a clause changes what was said before, and what it says of its target.

    It is `plain` if its wording can be nothing else, unlike "remove the chart" or "set it to 5", which may be new work.
    It is `likely` if it is plain, or if the model is sure of it.
    `numbers` are places in the user's list, from the end if negative. `named` holds the words for each target, and
    `hint` those of the remark just before it. `reach` is how far a bare "that" goes back. A `partial` permission
    keeps the rest of its ban, and a replacement that `narrows` takes the place of work on everything.
    """

    kind: Literal["withdraw", "replace", "permit", "reinstate"]
    plain: bool = False
    likely: bool = False
    ids: tuple[str, ...] = ()
    numbers: tuple[int, ...] = ()
    named: tuple[frozenset[str], ...] = ()
    hint: frozenset[str] = frozenset()
    reach: Literal["", "clause", "prompt", "all"] = ""
    partial: bool = False
    narrows: bool = False


class Statement(NamedTuple):
    """One clause of a prompt, plan or rules file. Mere talk has only its text, sort, subject and `reminds`.

    `sort` is what it would be as a requirement, and `asks` says that it is one even if it revises nothing. `item` is
    its number in list `series`. It `adds` if it says that it comes on top of the rest, `commands` if it is an order and
    no mere wish, `inspects` if all it asks is that the agent look and answer, and `reminds` if it asks again for
    something earlier. A step of a plan is `on_shipping` if it is about a commit, push or pull request. `wording` is
    the same for two clauses of which one repeats the other.
    """

    text: str
    sort: Sort
    subject: "Subject"
    asks: bool = True
    lead: str = ""
    line: int = 0
    item: int = 0
    series: int = 0
    terms: Terms = Terms()
    revision: Revision | None = None
    is_fact: bool = False
    adds: bool = False
    commands: bool = False
    inspects: bool = False
    reminds: bool = False
    on_shipping: bool = False
    wording: str = ""


class Reply(NamedTuple):
    """The agent's last message, as far as the next prompt leans on it.

    `question` is its closing question, with any list of choices. An `offers` reply asks only whether to do more.
    """

    question: str = ""
    offers: bool = False
    has_list: bool = False


class Instructions(NamedTuple):
    """All that one prompt says. `own_words` is its text without pastes, and `plan` the steps that it puts in force.

    It `proceeds` if it says yes or go on, and `only_answers` if it makes no sense without the `reply` before it.
    `follows` are the files that it says to obey, and `asks_all_of` those whose whole list of work it asks for.
    It is `cut` if it was too long to read to the end.
    """

    own_words: str = ""
    statements: tuple[Statement, ...] = ()
    plan: tuple[Statement, ...] = ()
    grants: tuple[Grant, ...] = ()
    reply: Reply = Reply()
    proceeds: bool = False
    only_answers: bool = False
    changes_topic: bool = False
    follows: tuple[str, ...] = ()
    asks_all_of: tuple[str, ...] = ()
    cut: bool = False
