"""One prompt on its way into the ledger, and the changes that its clauses can make."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import get_args

from claimcheck.ledger.entries import Entries, Entry, wording
from claimcheck.ledger.records import Conflict, Requirement, Sort
from claimcheck.ledger.references import Reply, by_number, by_place
from claimcheck.ledger.topics import Gist, gist, rivals
from claimcheck.ledger.vocabulary import (
    CORRECTS,
    DISMISSES,
    HABITUAL,
    INSPECTING_VERBS,
    INSTEAD,
    NAMES_ENTRY,
    NAMES_OLD,
    PRONOUN,
    REFRAINING_VERBS,
)
from claimcheck.nlp.lexicon.bans import THAT_FILE
from claimcheck.nlp.requests.clauses import is_clause
from claimcheck.nlp.requests.read import Clause
from claimcheck.nlp.sentences import hide_enclosed

SORTS: tuple[Sort, ...] = get_args(Sort)
_MOST_CANDIDATES = 8
_PLAIN = 0.6
_HABIT = 0.8
# The odds that a clause needs, by its form: to lose an order costs more than to keep a remark.
_NEEDED = {
    "description": 12,
    "command": 0.1,
    "only command": 0.2,
    "negated": 0.2,
    "wish": 0.4,
    "modal": 0.5,
    "modal not": 0.5,
    "statement": 4,
    "statement?": 8,
    "question": 12,
    "fragment": 2.5,
}


@dataclass(frozen=True, slots=True)
class Remark:
    """A clause, with the words just before it that asked for nothing themselves ("Change of plan.")."""

    clause: Clause
    gist: Gist
    preface: str = ""
    among_requests: bool = False  # it is an item in a list of requests, or one of a run of them in a sentence
    before: str = ""  # the last of the clauses in `preface`, as it was written

    @property
    def lead(self) -> str:
        """The lead-in above it, or the clause that names the file of "leave that file alone"."""
        points_back = self.before and not self.gist.paths and THAT_FILE.search(self.gist.text)
        return self.before if points_back and gist(self.before).paths else self.clause.lead

    @property
    def only_quotes(self) -> bool:
        """Whether its words of revision all stand in quotation marks, as a label's or another person's do."""
        text = self.gist.text
        return '"' in text and any(
            cue.search(text) and not cue.search(hide_enclosed(text)) for cue in (DISMISSES, NAMES_OLD)
        )

    @property
    def antecedent(self) -> str:
        """What "it" stands for in "the map is overkill, drop it": the clause before, if this one names nothing."""
        return self.preface if not self.gist.topic and PRONOUN.search(self.gist.text) else ""

    def reaches(self, entry: Entry) -> bool:
        """Talk about finished work mostly asks for more work, so only a plain revision that names it retires it."""
        if not entry.finished:
            return True
        about, odds = self.gist, self.clause.odds
        plain = odds["withdraw"] + odds["replace"] > _PLAIN or INSTEAD.search(about.text)
        shared = len(about.topic & entry.gist.topic)
        named = 2 * shared > min(len(about.topic), len(entry.gist.topic)) or bool(rivals(about, entry.gist))
        named = named or (shared > 0 and bool(entry.gist.paths or "`" in entry.gist.text))
        numbered = entry.item and not about.topic and (self.clause.act == "withdraw" or NAMES_ENTRY.search(about.text))
        return (
            bool(plain and (numbered or (named and not entry.gist.wordy))) and entry.gist.verb not in INSPECTING_VERBS
        )

    @property
    def is_listed_file(self) -> bool:
        """A bare path under a lead-in that asks for something, such as "add it to:"."""
        if not (self.clause.item and self.gist.paths) or " " in self.gist.text:
            return False
        return bool(gist(self.clause.lead.rpartition(". ")[2]).verb)

    @property
    def sort(self) -> Sort:
        """A request to do something is no prohibition for a "not" further on: "check that it does not hang".

        A standing rule outlives its task, so it takes a word of habit or high odds.
        """
        verb, text = self.gist.verb, self.gist.body
        does = self.clause.form in ("command", "framed") and verb and verb not in REFRAINING_VERBS
        bans = not does or self.clause.lead or text.startswith(("make no", "make sure"))
        lasts = self.clause.odds["standing"] > _HABIT or HABITUAL.search(f"{self.clause.lead.lower()} {self.gist.text}")
        possible = {"prohibition": bool(bans), "standing": bool(lasts)}
        return max((sort for sort in SORTS if possible.get(sort, True)), key=self.clause.odds.__getitem__)

    @property
    def asks(self) -> bool:
        """Whether it is likelier a requirement than talk, if it turns out to revise nothing."""
        if self.clause.is_order:
            return True
        odds = self.clause.odds
        asking = sum(odds[sort] for sort in SORTS) + odds["replace"] / 2
        talking = odds["other"] + odds["fact"] + odds["proceed"]
        if self.among_requests and self.clause.form in ("command", "fragment", "modal", "none") and self.gist.topic:
            return True
        if self.among_requests and not is_clause(self.gist.text) and self.gist.topic and not self.gist.wordy:
            return True
        if self.clause.act == "limit" and self.gist.values and self.gist.text.startswith(("max", "the max", "min")):
            return True
        if self.clause.form == "statement" and self.sort in ("deliverable", "check") and not self.among_requests:
            return asking > talking * _NEEDED["description"]
        return asking > talking * (_NEEDED.get(self.clause.form, 1) if self.gist.topic else 1)


@dataclass(slots=True, kw_only=True)
class Message:
    """`number` counts the prompts. `previous` is the last earlier one that made or changed a requirement.

    `listed` has the entries of the user's latest list. `added` and `revised` fill as the clauses are taken in.
    """

    entries: Entries
    number: int
    step: int
    turn: int
    line: int = 0
    reply: Reply = field(default_factory=Reply)
    listed: Sequence[Entry] = ()
    previous: "Message | None" = None
    added: list[Entry] = field(default_factory=list)
    revised: list[Entry] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)

    def numbered(self, text: str) -> list[Entry] | None:
        found = by_number(text, self.entries, self.listed, self.reply)
        if found or self.listed or self.reply.items or not self.previous:
            return found
        return by_place(text, [entry for entry in self.previous.added if not entry.finished]) or found

    def replaceable(self, keys: Sequence[str], remark: Remark) -> list[Entry]:
        """The active entries under `keys` that `remark` may replace. Within one prompt, only a change of mind does."""
        opening = f"{remark.preface} {remark.gist.text[:24]}"
        rethinks = CORRECTS.search(opening) and not remark.gist.body.startswith("make")
        return [
            entry
            for entry in self.entries.find(keys)
            if entry.active and not entry.from_file and remark.reaches(entry)
            if entry.message < self.number or (rethinks and entry.sentence < remark.clause.sentence)
        ]

    def add(self, remark: Remark, sort: Sort | None = None, *, source: str = "prompt") -> Entry:
        """Enter the clause. One that repeats an earlier entry brings that one forward instead."""
        clause = remark.clause
        for entry in self.entries.find([f"text {wording(remark.gist)}"]):
            same_place = not entry.from_file and (entry.requirement.lead == remark.lead or remark.gist.verb)
            same_place = same_place and remark.lead in (clause.lead, entry.requirement.lead)
            if same_place and entry.requirement.sort == (sort or remark.sort) and entry.active:
                self.ask_again(entry)
                break
        else:
            entry = self._enter(clause.text, sort or remark.sort, source, remark.lead)
        entry.message, entry.sentence = self.number, clause.sentence
        entry.item, entry.series = clause.item or entry.item, clause.series
        if entry not in self.added[-_MOST_CANDIDATES:]:
            self.added.append(entry)
        return entry

    def ask_again(self, entry: Entry) -> None:
        """Work asked for again needs new evidence, and a rule said again loses its exceptions."""
        step = self.step if entry.is_work or entry.requirement.exceptions else entry.requirement.step
        entry.requirement = replace(entry.requirement, turn=self.turn, step=step, exceptions=())
        entry.finished = False

    def withdraw(self, entry: Entry, words: str, *, rest: str = "") -> None:
        """A file's rule is not the conversation's to remove: `words` become an exception to it."""
        if entry.from_file:
            entry.excuse(words, self.number)
        else:
            entry.mark("withdrawn", self.number)
            self._keep(entry, rest)
        self.revised.append(entry)

    def excuse(self, entry: Entry, words: str) -> None:
        entry.excuse(words, self.number)
        self.revised.append(entry)

    def supersede(self, old: Entry, new: Entry, *, rest: str = "") -> None:
        if old is new:
            return
        old.mark("superseded", self.number, by=new.requirement.id)
        new.requirement = replace(new.requirement, replaces=new.requirement.replaces or old.requirement.id)
        new.item = new.item or old.item
        self._keep(old, rest)
        self.revised.append(old)

    def reinstate(self, entry: Entry) -> None:
        """Put `entry` back in force from now on, in place of whatever took its place."""
        for successor in (self.latest(entry), entry.rest):
            if successor and successor is not entry and successor.active:
                successor.mark("superseded", self.number, by=entry.requirement.id)
        entry.mark("active", self.number)
        step = entry.requirement.step if entry.is_work else self.step
        entry.requirement = replace(entry.requirement, turn=self.turn, step=step, exceptions=())
        self.revised.append(entry)

    def latest(self, entry: Entry) -> Entry:
        """The entry that stands in the place of `entry` now."""
        seen = {entry}
        while (later := self.entries.by_id.get(entry.requirement.replaced_by)) and later not in seen:
            seen.add(entry := later)
        return entry

    def undo(self) -> bool:
        """Take back the previous prompt, and say whether there was anything to take back."""
        if not self.previous:
            return False
        for entry in self.previous.revised:
            if entry.active and not entry.requirement.exceptions:  # it was reinstated, and is dropped again
                self.withdraw(entry, "")
            else:
                self.reinstate(entry)
        for entry in self.previous.added:
            if entry.active and entry not in self.previous.revised:
                self.withdraw(entry, "")
        return True

    def doubt(self, remark: Remark, candidates: Sequence[Entry]) -> None:
        if ids := tuple(entry.requirement.id for entry in candidates[-_MOST_CANDIDATES:]):
            self.conflicts.append(Conflict(text=remark.clause.text, candidates=ids, line=self.line))

    def _keep(self, old: Entry, rest: str) -> None:
        if rest:
            was = old.requirement
            old.rest = kept = self._enter(
                rest, "deliverable" if was.sort == "limit" else was.sort, was.source, was.lead
            )
            kept.requirement = replace(kept.requirement, replaces=was.id, line=was.line, step=was.step)
            kept.message, kept.item = old.message, old.item

    def _enter(self, text: str, sort: Sort, source: str, lead: str) -> Entry:
        name = self.entries.next_id("R")
        return self.entries.add(
            Requirement(
                id=name, text=text, sort=sort, source=source, lead=lead, line=self.line, step=self.step, turn=self.turn
            )
        )
