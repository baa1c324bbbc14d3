"""The fold that takes in prompts, plans and rules files, one after another."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from claimcheck.ledger import vocabulary as v
from claimcheck.ledger.documents import among_requests
from claimcheck.ledger.entries import RECENT, Entries, Entry
from claimcheck.ledger.inference import infer
from claimcheck.ledger.message import Message, Remark
from claimcheck.ledger.permissions import asks_for, is_blanket, lapse, make_way, permit
from claimcheck.ledger.records import Conflict, Note, Requirement
from claimcheck.ledger.references import Reply, best, named_by
from claimcheck.ledger.reinstatements import reinstate
from claimcheck.ledger.replacements import supersede
from claimcheck.ledger.topics import gist, topic_of
from claimcheck.ledger.withdrawals import countermand, keeps_only, withdraw
from claimcheck.nlp.requests.read import Clause

_PREFACE = 100
_LONGEST_REVISION = 160
_NOTED = 0.5
_HOLLOW = frozenset(topic_of("following below run these files rules ground few couple follow here's constraints"))
_LARGEST_TASK = 200


@dataclass(frozen=True, slots=True, kw_only=True)
class Said:
    """A prompt that has been read, with the steps of any plan that it puts in force."""

    step: int
    turn: int
    line: int = 0
    clauses: Sequence[Clause] = ()
    plan: Sequence[Clause] = ()
    reply: Reply = Reply()  # noqa: RUF009
    worked: bool = False  # the agent has worked since the last prompt, and not only talked
    joins: bool = False  # it came in the middle of a turn, so it is part of the task under way


@dataclass(frozen=True, slots=True, kw_only=True)
class Filed:
    """A rules file that has been read."""

    step: int
    source: str
    rules: Sequence[Requirement]


class Conversation:
    def __init__(self) -> None:
        self.entries = Entries()
        self.notes: list[tuple[str, Note]] = []  # each with its words in lower case
        self.conflicts: list[Conflict] = []
        self.asked: int | None = None  # the step of the last prompt
        self._count = 0
        self._previous: Message | None = None
        self._listed: list[Entry] = []
        self._task: list[Entry] = []
        self._files: dict[str, list[Entry]] = {}
        self._grants: list[Remark] = []
        self._marks: list[tuple[int, int]] = []  # for each thing heard, its step and the trail's length before it

    def rewind(self, step: int) -> None:
        """Forget all that was heard from `step` on."""
        trail = self.entries.trail
        while self._marks and self._marks[-1][0] >= step:
            length = self._marks.pop()[1]
            while len(trail) > length:
                trail.pop()()

    def take(self, heard: Said | Filed) -> None:
        # The fields are saved as they are, so each must be replaced and never changed in place, or else be trailed.
        self._marks.append((heard.step, len(self.entries.trail)))
        self.entries.trail.append(partial(vars(self).update, dict(vars(self))))
        if isinstance(heard, Filed):
            self._take_file(heard)
        else:
            self._take_prompt(heard)

    def excused(self, rule: Requirement) -> Requirement:
        """A file's rule with the user's recent requests and permissions that go against it as exceptions."""
        if rule.sort not in ("prohibition", "standing"):
            return rule
        entry = Entry(rule, gist(rule.text), order=0)
        for grant in self._grants:
            if grant.clause.act == "withdraw":
                applies = not entry.is_ban and bool(grant.gist.topic) and grant.gist.topic <= entry.gist.topic
            else:
                applies = asks_for(grant.gist, entry)
            if applies:
                entry.excuse(grant.clause.text, 0)
        return entry.requirement

    def _take_prompt(self, said: Said) -> None:
        self._count, self.asked = self._count + 1, said.step
        message = Message(
            entries=self.entries,
            number=self._count,
            step=said.step,
            turn=said.turn,
            line=said.line,
            reply=said.reply,
            listed=self._listed,
            previous=self._previous,
        )
        if said.worked and not said.joins:
            self._finish(waiting=said.reply.question is not None)
        preface = ""
        remarks: list[Remark] = []
        for clause, listed in zip(said.clauses, among_requests(said.clauses), strict=True):
            remark = Remark(clause, gist(clause.text), preface, listed, remarks[-1].clause.text if preface else "")
            added = len(message.added)
            self._take_clause(remark, message)
            remarks.append(remark)
            firm = len(message.added) > added and (
                remark.gist.verb or remark.sort != "deliverable" or clause.item or clause.act == "replace"
            )
            preface = "" if firm or len(clause.text) > _PREFACE else f"{preface} {remark.gist.text}"[-_PREFACE:]
        if len(message.added) > 1 and not message.previous:
            first, second = message.added[:2]
            first.opens_task = first.is_work and not first.item and first.gist.verb != second.gist.verb
        infer(remarks, message)
        for clause in said.plan:
            message.add(Remark(clause, gist(clause.text)), source="plan")
        if said.plan or any(clause.proceeds for clause in said.clauses):
            self._start_work(said, message)
        self._follow_task(said, message)
        self._remember(message)

    def _finish(self, *, waiting: bool) -> None:
        """The agent has worked on what was asked. If it waits for an answer, the latest requests are still open."""
        for entry in self.entries.find(("sort deliverable", "sort check")):
            entry.finished = not (waiting and entry.message == self._count - 1)

    def _take_clause(self, remark: Remark, message: Message) -> None:
        clause = remark.clause
        if clause.act in ("permit", "withdraw") or (remark.asks and remark.sort == "deliverable"):
            self._grants = [*self._grants[1 - RECENT :], remark]
        may_revise = len(clause.text) <= _LONGEST_REVISION and not (
            v.ADDS_TO.match(remark.gist.text) or remark.only_quotes
        )
        taken = may_revise and any(revise(remark, message) for revise in (reinstate, permit, _supersede_or_withdraw))
        if taken and (message.revised or message.conflicts or not _is_still_an_order(remark)):
            return
        if _is_requirement(remark):
            entry = message.add(remark)
            if entry.is_work:
                make_way(entry, message)
            elif entry.is_ban:
                countermand(entry, message)
        elif clause.odds["fact"] + clause.odds["permit"] > _NOTED and remark.gist.topic:
            self.notes.append((remark.gist.text, Note(text=clause.text, line=message.line, step=message.step)))
            self.entries.trail.append(self.notes.pop)

    def _start_work(self, said: Said, message: Message) -> None:
        words = said.clauses[0].text if said.clauses else "The plan is approved."
        for rule in self.entries.find(["sort prohibition"]):
            if rule.active and rule.message < message.number and is_blanket(rule):
                lapse(rule, words, message)

    def _follow_task(self, said: Said, message: Message) -> None:
        """Keep the task's requirements due while the user goes on with it, and not once they turn to another."""
        again = self._asked_again(said, message)
        fresh = [*message.added, *(entry.rest for entry in message.revised if entry.rest), *message.revised, *again]
        if _goes_on(said, message, self._task):
            self._task = list(dict.fromkeys([*self._task, *fresh]))[-_LARGEST_TASK:]
            due = self._task
        else:
            due = fresh
            self._task = fresh if any(entry.is_work for entry in fresh) or _changes_topic(said) else self._task + fresh
        for entry in due:
            if entry.active and not entry.from_file and entry.requirement.turn != message.turn:
                entry.requirement = replace(entry.requirement, turn=message.turn)

    def _asked_again(self, said: Said, message: Message) -> list[Entry]:
        """Earlier work that a clause such as "finish the docs part" points to."""
        found = []
        for clause in said.clauses[:RECENT]:
            if v.AGAIN.search(text := clause.text.lower()) and clause.act not in ("withdraw", "prohibition"):
                topic = topic_of(v.AGAIN.sub("", text))
                pool = [e for e in self.entries.find(topic) if e.active and e.is_work and e.message < message.number]
                found += [entry for entry in best(topic, pool) if 2 * len(topic & entry.gist.topic) > len(topic)][-1:]
        return found

    def _remember(self, message: Message) -> None:
        if message.conflicts:
            self.conflicts = [*self.conflicts, *message.conflicts]
        if message.added or message.revised:
            message.previous, self._previous = None, message
        series = [entry.series for entry in message.added if entry.series]
        if len(series) > 1:
            longest = max(dict.fromkeys(series[-_LARGEST_TASK:]), key=series[-_LARGEST_TASK:].count)
            self._listed = [entry for entry in message.added if entry.series == longest][:_LARGEST_TASK]

    def _take_file(self, filed: Filed) -> None:
        before = {(e.requirement.text, e.requirement.sort): e for e in self._files.get(filed.source, ())}
        now = []
        for rule in filed.rules:
            if entry := before.pop((rule.text, rule.sort), None):
                entry.requirement = replace(entry.requirement, line=rule.line, lead=rule.lead)
            else:
                entry = self.entries.add(self.excused(replace(rule, id=self.entries.next_id("F"), step=filed.step)))
            now.append(entry)
        for entry in before.values():
            entry.mark("withdrawn", self._count)
        self._files = {**self._files, filed.source: now}


def _supersede_or_withdraw(remark: Remark, message: Message) -> bool:
    """For example, "cut it to 300 words" gives a new value, where "cut the preface" takes something away."""
    gives_value = bool(remark.gist.values) and re.search(r" (?:to|instead)\b", remark.gist.text)
    if keeps_only(remark, message):
        return True
    rewords = v.SHIFTS.match(remark.gist.body) and re.search(r"\d (?:to|with)\b.{4}", remark.gist.text)
    contrasts = bool(remark.gist.values) and ", not " in remark.gist.text
    if remark.clause.act == "replace" or rewords or contrasts or (gives_value and remark.clause.act != "withdraw"):
        return supersede(remark, message) or withdraw(remark, message)
    return withdraw(remark, message) or supersede(remark, message)


def _is_still_an_order(remark: Remark) -> bool:
    """For example, "ignore hidden files" sounds like a revision, and is a requirement if it finds nothing to revise."""
    plain = (
        remark.clause.is_order
        or v.FILTERS.match(remark.gist.body)
        or (remark.among_requests and remark.clause.form == "command")
    )
    return bool(plain) and bool(remark.gist.topic) and not v.DISMISSES.match(remark.gist.body)


def _is_requirement(remark: Remark) -> bool:
    about = remark.gist
    if v.REPORTS.search(about.text) and not about.verb:
        return False
    if remark.is_listed_file or (_is_still_an_order(remark) and not about.text.endswith(":")):
        return True
    if about.text.endswith(":") and (not about.topic - _HOLLOW or v.ANNOUNCES_CHANGE.search(about.text[-16:])):
        return False  # a lead-in: its items are the requirements
    if remark.clause.form == "statement" and v.COMPLAINS.search(about.text):
        return False
    if remark.clause.act in ("replace", "reinstate", "withdraw"):  # it found nothing to revise
        sets_value = about.values and about.subject and remark.clause.form in ("fragment", "modal")
        chooses = v.INSTEAD.search(about.text) and (about.topic or about.verb)
        insists = remark.clause.act == "replace" and bool(sets_value or chooses)
        speaks_of_rules = remark.clause.act != "replace" and re.search(r"\b(?:requirement|rule)s?\b", about.text)
        return (
            insists or (bool(about.topic or about.values) and (remark.asks or bool(about.verb)))
        ) and not speaks_of_rules
    return (
        remark.asks
        and remark.clause.act != "permit"
        and not v.SMALL_TALK.match(about.text)
        and bool(about.verb or about.values or named_by(about.text) or remark.sort == "prohibition")
    )


def _changes_topic(said: Said) -> bool:
    return any(v.NEW_TOPIC.search(f"{clause.lead} {clause.text[:60]}".lower()) for clause in said.clauses[:3])


def _goes_on(said: Said, message: Message, task: Sequence[Entry]) -> bool:
    if said.joins:
        return True
    if _changes_topic(said) or not said.clauses or said.plan:
        return False
    if any(entry in task for entry in message.revised):
        return True
    if any(clause.proceeds for clause in said.clauses[:2]):
        return not said.reply.offers
    question, first = said.reply.question, said.clauses[0]
    if question is None or first.text.endswith("?"):
        return False
    work = [entry for entry in message.added if entry.is_work]
    return not work or work[0].sentence > 1 or first.answers or bool(question & work[0].gist.topic)
