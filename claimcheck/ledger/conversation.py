"""How one prompt changes the ledger: what it adds, retires and lifts, and whether its task is a new one."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from claimcheck.ledger.entries import Entries, Entry
from claimcheck.ledger.lifting import lifted
from claimcheck.ledger.records import Conflict, Effort, Note, Origin, State, requirement_from
from claimcheck.ledger.targets import Choice, Reach, restated, targets
from claimcheck.nlp.requests.bans import ANY_CHANGE
from claimcheck.nlp.requests.records import Ban, Grant, Instructions, Revision, Statement, Terms
from claimcheck.nlp.requests.subjects import subject_of, without_parts, without_value

_LARGEST_TASK = 300
_SHORT_WHILE, _LONG_WHILE = 2, 8  # prompts
_TERSE = 4  # content words
_MOST_GRANTS = 60
_MOST_CANDIDATES = 8


class Progress(NamedTuple):
    """Where a conversation stands between two prompts. `task`, `unfinished` and `listed` hold ids.

    `grants` are those of the current task, each with its step, and `permissions` those that outlast it.
    """

    prompts: int = 0
    requirements: int = 0
    last_work: int = -1
    task: tuple[str, ...] = ()
    unfinished: tuple[str, ...] = ()
    listed: tuple[str, ...] = ()
    grants: tuple[tuple[int, Grant], ...] = ()
    permissions: tuple[Grant, ...] = ()


class Hearing:
    """Takes in one prompt. Afterwards `progress`, `notes` and `conflicts` hold what came of it."""

    def __init__(self, entries: Entries, progress: Progress, *, step: int, turn: int, line: int) -> None:
        self.progress = progress._replace(prompts=progress.prompts + 1)
        self.notes: list[Note] = []
        self.conflicts: list[Conflict] = []
        self._entries = entries
        self._step, self._turn, self._line = step, turn, line
        self._asked: list[str] = []
        self._revised: list[str] = []
        self._is_lost = False  # a plain revision found no target

    def take(self, said: Instructions, *, joins: bool, effort: Effort, acts: Collection[str]) -> None:
        """It `joins` a turn that is under way, or else starts one. `acts` are what the agent has just shipped."""
        waits = bool(said.reply.question) and not said.reply.offers
        if not joins:
            self._finish(effort, waits=waits, has_shipped=bool(acts))
            self._lapse(acts)
        self._lift(said.grants)
        for statement in said.statements:
            self._take(statement, has_own_list=not said.reply.has_list)
        for statement in said.plan:
            self._add(statement, "plan")
        self._follow_task(said, goes_on=joins or self._goes_on(said, waits=waits))

    def _finish(self, effort: Effort, *, waits: bool, has_shipped: bool) -> None:
        """A wish stays open while it is only discussed. Commands carry out an order, and an answer a look.

        One with no subject of its own, such as "fix it", means nothing outside its prompt. What a plan says of
        shipping stays open after the code is written.
        """
        for entry in self._entries.get(self.progress.unfinished):
            if entry.statement.on_shipping and not has_shipped and entry.prompt + _LONG_WHILE > self.progress.prompts:
                continue
            statement, age = entry.statement, self.progress.prompts - entry.prompt
            if effort == "changed" or statement.inspects or _is_over(statement, age, ran=effort == "ran", waits=waits):
                self._entries.amend(entry.id, finished=True)
        left = (entry.id for entry in self._entries.get(self.progress.unfinished) if not entry.requirement.finished)
        last_work = self._step if effort == "changed" else self.progress.last_work
        self.progress = self.progress._replace(unfinished=tuple(left), last_work=last_work)

    def _lapse(self, acts: Collection[str]) -> None:
        """A ban for now, or on what has since been done, may be over. It stays in the ledger, but cannot block."""
        for entry in self._entries.recent():
            rule = entry.requirement
            if rule.bans and not rule.standing:
                is_old = entry.statement.terms.for_now and entry.prompt + _SHORT_WHILE < self.progress.prompts
                left = tuple(ban for ban in rule.bans if not is_old and (ban.what != "act" or ban.names[0] not in acts))
                if left != rule.bans:
                    self._entries.amend(entry.id, bans=left)

    def _lift(self, grants: Sequence[Grant]) -> None:
        """A request ends a ban for good, unless that is a standing rule, which only a permission ends."""
        is_permitted = any(grant.general for grant in grants)
        for entry in self._entries.recent():
            rule = entry.requirement
            if not (rule.bans and rule.active):
                continue
            for grant in grants:
                if (grant.general or not rule.standing) and grant.lift.deeds:
                    rule = lifted(rule, grant, for_good=True)
            if rule != entry.requirement:
                self._entries.put(entry._replace(requirement=rule))
                self._revised.append(entry.id)
                if (
                    not rule.bans
                    and rule.is_rule
                    and (is_permitted or all(map(_is_for_the_moment, entry.requirement.bans)))
                ):
                    self._retire(entry.id, "withdrawn")

    def _take(self, statement: Statement, *, has_own_list: bool) -> None:
        revision = statement.revision
        choices: list[Choice] = []
        if revision or statement.asks:
            listed = self._entries.get(self.progress.listed if has_own_list else ())
            reach = Reach(
                prompt=self.progress.prompts, recent=self._entries.recent(), listed=listed, by_id=self._entries.get
            )
            choices = targets(statement, revision, reach) if revision else []
            if not choices and (found := restated(statement, reach)):
                revision, choices = Revision(kind="replace"), [found]
        if revision and choices:
            self._revise(statement, revision, choices)
        elif revision and revision.numbers and not statement.subject.words:
            return  # it speaks of the agent's list
        elif revision and revision.likely and revision.kind != "replace" and not statement.terms.demands:
            self._is_lost |= revision.kind == "withdraw"
            if statement.asks and statement.subject.core and revision.kind != "permit" and not self._revised:
                self._add(statement)
        elif statement.asks or (revision and revision.likely and statement.subject.words):
            self._is_lost |= bool(revision and revision.likely)
            self._add(statement)
        elif statement.is_fact and statement.subject.words:
            self.notes.append(
                Note(text=statement.text, line=self._line, step=self._step, lasts=not statement.terms.passing)
            )

    def _revise(self, statement: Statement, revision: Revision, choices: Sequence[Choice]) -> None:
        new = self._add(statement) if revision.kind == "replace" else None
        for choice in choices:
            old = self._entries.by_id[choice[0].id]
            if not old.requirement.active and revision.kind != "reinstate":
                continue  # an earlier part of the same clause has retired it
            if len(choice) > 1:
                self._doubt(statement, choice[-_MOST_CANDIDATES:])
            elif new:
                self._supersede(old, new, revision.named)
            elif revision.kind == "reinstate":
                self._reinstate(old)
            elif old.id in self._revised and revision.kind == "permit":
                continue  # its bans have been lifted one by one
            elif old.requirement.is_rule and _leaves_a_part(statement, revision, old):
                exceptions = (*old.requirement.exceptions, statement.text)
                self._entries.amend(old.id, exceptions=exceptions, demands=(), bans=())
            else:
                self._retire(old.id, "withdrawn")
                words = (
                    frozenset[str]() if revision.ids or revision.numbers else statement.subject.words or revision.hint
                )
                self._keep(old, without_parts(old.requirement.text, words))
            self._revised += (entry.id for entry in choice)

    def _add(self, statement: Statement, origin: Origin = "prompt") -> Entry:
        """One that repeats an earlier one keeps its id. It needs new evidence, and loses its exceptions."""
        pool = self._entries.recent() if origin == "prompt" else self._entries.get(self.progress.task)
        same = (e.id for e in pool if _repeats(statement, e.statement) and e.requirement.active)
        if not (name := next(same, "")):
            self.progress = self.progress._replace(requirements=self.progress.requirements + 1)
            name = f"R{self.progress.requirements}"
        requirement = requirement_from(
            statement, id=name, origin=origin, source=origin, line=self._line, step=self._step, turn=self._turn
        )
        self._asked.append(name)
        return self._entries.put(Entry(requirement=requirement, statement=statement, prompt=self.progress.prompts))

    def _retire(self, name: str, state: State, *, by: str = "") -> None:
        self._entries.amend(name, state=state, replaced_by=by, demands=(), bans=())
        self._entries.put(self._entries.by_id[name]._replace(retired_by=self.progress.prompts))

    def _supersede(self, old: Entry, new: Entry, named: Sequence[frozenset[str]]) -> None:
        """The new one takes the place and the sort of the old. Of "plan a trip for under $700", the trip stays."""
        if old.id == new.id:
            return
        self._retire(old.id, "superseded", by=new.id)
        if new.statement.subject.values and not new.requirement.demands and old.requirement.is_rule:
            self._entries.amend(new.id, sort=old.requirement.sort)
        self._entries.amend(new.id, replaces=old.id)
        rest = without_value(old.requirement.text, frozenset(value.slot for value in new.statement.subject.values))
        is_own_work = len(subject_of(rest).words - new.statement.subject.words) > 1
        self._keep(old, rest if is_own_work else without_parts(old.requirement.text, frozenset().union(*named)))

    def _keep(self, old: Entry, rest: str) -> None:
        """What is left of a requirement when a part is revised stays as one of its own."""
        if rest:
            demands = tuple(demand for demand in old.requirement.demands if demand.text in rest)
            statement = Statement(
                text=rest, sort="deliverable", terms=Terms(demands=demands), subject=subject_of(rest), wording=rest
            )
            kept = self._add(statement)
            self._entries.amend(kept.id, replaces=old.id, line=old.requirement.line, step=old.requirement.step)

    def _reinstate(self, entry: Entry) -> None:
        """Put it back in force from now on, in place of whatever took its place."""
        later, seen = entry, {entry.id}
        while later.requirement.replaced_by not in ("", *seen):
            later = self._entries.by_id[later.requirement.replaced_by]
            seen.add(later.id)
        if later is not entry and later.requirement.active:
            self._retire(later.id, "superseded", by=entry.id)
        terms = entry.statement.terms
        self._entries.amend(
            entry.id, state="active", replaced_by="", exceptions=(), demands=terms.demands, bans=terms.bans
        )
        self._entries.amend(entry.id, step=self._step if entry.requirement.is_rule else entry.requirement.step)
        self._asked.append(entry.id)

    def _doubt(self, statement: Statement, candidates: Choice) -> None:
        """All of them stay, and none can block."""
        self.conflicts.append(
            Conflict(text=statement.text, candidates=tuple(e.id for e in candidates), line=self._line)
        )
        for entry in candidates:
            self._entries.amend(entry.id, demands=(), bans=())

    def _goes_on(self, said: Instructions, *, waits: bool) -> bool:
        if said.changes_topic or said.plan:
            return False
        words = frozenset().union(*(each.subject.words for each in said.statements if each.reminds))
        if words and any(words & entry.statement.subject.words for entry in self._entries.get(self.progress.task)):
            return True
        if not set(self._revised).isdisjoint(self.progress.task):
            return True
        return not said.reply.offers if said.proceeds else waits

    def _follow_task(self, said: Instructions, *, goes_on: bool) -> None:
        """Keep the task's requirements due while the user goes on with it, and not once they turn to another."""
        progress, asked = self.progress, self._entries.get(dict.fromkeys(self._asked))
        banned = {name for entry in asked for ban in entry.requirement.bans for name in ban.names}
        doubted = frozenset[str]().union(*(w for each in said.statements if each.revision for w in each.revision.named))
        for entry in self._entries.get(progress.task):
            old = entry.requirement
            if not old.active or old.id in self._asked:
                continue
            if goes_on:  # a revision that was not understood may have meant any of them
                demands = tuple(
                    d for d in old.demands if d.text not in banned and doubted.isdisjoint(subject_of(d.text).words)
                )
                demands = () if self._is_lost and not self._revised else demands
                self._entries.amend(old.id, turn=self._turn, demands=old.demands if old.standing else demands)
            elif old.bans and old.passing:
                self._entries.amend(old.id, bans=())
        series = [entry.statement.series for entry in asked if entry.statement.series]
        longest = max(dict.fromkeys(series), key=series.count, default=0) if len(series) > 1 else 0
        work = (entry.id for entry in asked if not entry.requirement.lasts)
        permitted = (grant for grant in said.grants if grant.general and grant.lift.deeds)
        self.progress = progress._replace(
            task=tuple(dict.fromkeys((*progress.task * goes_on, *self._asked)))[-_LARGEST_TASK:],
            unfinished=(*progress.unfinished, *work)[-_LARGEST_TASK:],
            listed=tuple(e.id for e in asked if e.statement.series == longest) if longest else progress.listed,
            grants=(*progress.grants * goes_on, *((self._step, grant) for grant in said.grants))[-_MOST_GRANTS:],
            permissions=(*progress.permissions, *permitted)[-_MOST_GRANTS:],
        )


def _is_over(statement: Statement, age: int, *, ran: bool, waits: bool) -> bool:
    """Whether a request is over after `age` prompts, though the agent has changed nothing for it."""
    size = len(statement.subject.words)
    if ran and ((statement.commands and (size <= _TERSE or not waits)) or age > 2 * _LONG_WHILE):
        return True
    return size == 0 or (size == 1 and not (statement.commands or statement.subject.values))


def _is_for_the_moment(ban: Ban) -> bool:
    """A ban on shipping, or on any change at all, waits only for the user's word."""
    return ban.what == "act" or ban in ANY_CHANGE


def _repeats(new: Statement, old: Statement) -> bool:
    return new.wording == old.wording and new.lead == old.lead and new.sort == old.sort


def _leaves_a_part(statement: Statement, revision: Revision, old: Entry) -> bool:
    """Whether the words name only one of the things that the requirement lists, or allow only some of a ban."""
    if revision.ids or revision.numbers or not revision.named:
        return False
    parts, words = old.statement.subject.parts, statement.subject.words
    named, own = frozenset[str]().union(*revision.named), old.statement.subject.words
    is_narrower = revision.kind == "permit" and (revision.partial or bool(len(named - own) > 1 and own - named))
    return is_narrower or (len(parts) > 1 and any(words.isdisjoint(part) for part in parts))
