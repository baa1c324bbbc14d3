"""The ledger of one session."""

import posixpath
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from claimcheck.events import USER, Plan, Prompt, Rules
from claimcheck.ledger.controls import parse_controls
from claimcheck.ledger.conversation import Hearing, Progress
from claimcheck.ledger.entries import Entries, Entry
from claimcheck.ledger.lifting import combined, lifted, touches
from claimcheck.ledger.records import Conflict, Control, Effort, Note, Request, Requirement
from claimcheck.ledger.rules_files import locate, rules_in
from claimcheck.nlp.model import Model, load_model
from claimcheck.nlp.requests.prompts import read_approval, read_instructions
from claimcheck.nlp.requests.records import Instructions

_KEPT_REQUESTS = 12
_KEPT_CHARACTERS = 12_000  # of one prompt


class _Mark(NamedTuple):
    """All that a rewind to `step` must put back."""

    step: int
    version: int
    progress: Progress
    requests: tuple[Request, ...]
    files: dict[str, tuple[str, ...]]
    lengths: tuple[int, ...]


class Ledger:
    """The user's requirements, notes and controls, in the order in which they were given.

    `requests` are the latest prompts, and `cut_lines` the lines of those that were too long to read to the end.
    """

    def __init__(self, model: Model | None = None) -> None:
        self.requests: tuple[Request, ...] = ()
        self.cut_lines: list[int] = []
        self._model = model or load_model()
        self._entries = Entries()
        self._progress = Progress()
        self._files: dict[str, tuple[str, ...]] = {}  # the ids of all that each rules file has ever held
        self._notes: list[Note] = []
        self._conflicts: list[Conflict] = []
        self._controls: list[Control] = []
        self._marks: list[_Mark] = []

    @property
    def requirements(self) -> tuple[Requirement, ...]:
        """Every requirement so far, retired ones included."""
        return tuple(self.in_force(entry.requirement for entry in self._entries.by_id.values()))

    def since(self, turn: int) -> list[Requirement]:
        """The same, less the earlier prompts that cannot bear on a task set in `turn`. They cost no time."""
        return self.in_force(entry.requirement for entry in self._entries.since(turn))

    @property
    def file_rules(self) -> list[Requirement]:
        """The rules that files in the record have held, retired ones included."""
        return [entry.requirement for names in self._files.values() for entry in self._entries.get(names)]

    @property
    def notes(self) -> tuple[Note, ...]:
        return tuple({note.text.lower(): note for note in self._notes}.values())

    @property
    def conflicts(self) -> tuple[Conflict, ...]:
        """The unclear revisions. One is settled once any of its candidates is retired or finished."""
        return tuple(
            conflict
            for conflict in self._conflicts
            if all(e.requirement.active and not e.requirement.finished for e in self._entries.get(conflict.candidates))
        )

    @property
    def controls(self) -> tuple[Control, ...]:
        return tuple(self._controls)

    @property
    def last_work(self) -> int:
        """The step of the first prompt since the agent last changed something."""
        return self._progress.last_work

    def has_read(self, path: str, root: str) -> bool:
        return locate(path, root)[0] in self._files

    def hear(
        self,
        prompt: Prompt,
        *,
        step: int,
        turn: int,
        reply: str = "",
        effort: Effort = "talked",
        acts: Collection[str] = (),
    ) -> None:
        """Take in a prompt of the root user.

        `reply` is the agent's last message, which only resolves references. `acts` are the kinds of shipping, such
        as "push", that it has done since the last prompt.
        """
        if prompt.actor != USER:
            return
        self._mark(step)
        if controls := parse_controls(prompt.text):
            self._controls += (replace(control, turn=turn) for control in controls)
            return
        said = read_instructions(
            prompt.text, self._model, reply=reply * (not prompt.mid_turn), expansion=prompt.expansion
        )
        self._take(
            said, prompt.text, step=step, turn=turn, line=prompt.line, joins=prompt.mid_turn, effort=effort, acts=acts
        )

    def approve(self, plan: Plan, *, step: int, turn: int) -> None:
        """Put in force a plan that the user approved."""
        self._mark(step)
        said = read_approval(plan.text, self._model)
        self._take(said, plan.text, step=step, turn=turn, line=plan.line, joins=True)

    def read_rules(self, rules: Rules, *, step: int, root: str = "") -> None:
        """Put in force a rules file, in place of any earlier version of it."""
        self._mark(step)
        source = locate(rules.path, root)[0]
        names = list(self._files.get(source, ()))
        before = {(e.requirement.text, e.requirement.sort): e for e in self._entries.get(names) if e.requirement.active}
        count = sum(map(len, self._files.values()))
        for rule, statement in rules_in(rules.path, rules.text, self._model, root):
            if old := before.pop((rule.text, rule.sort), None):
                kept = replace(rule, id=old.id, step=old.requirement.step)
            else:
                count += 1
                kept = replace(rule, id=f"F{count}", step=step)
                names.append(kept.id)
            if not old or kept != old.requirement:
                self._entries.put(Entry(requirement=kept, statement=statement))
        for entry in before.values():
            self._entries.amend(entry.id, state="withdrawn", demands=(), bans=())
        self._files = {**self._files, source: tuple(names)}

    def in_force(self, requirements: Iterable[Requirement]) -> list[Requirement]:
        """Each less what the current task lifts. A file's list of work is due if the prompt asks for it."""
        asked = {posixpath.basename(name).lower() for request in self.requests[-1:] for name in request.asks_all_of}
        found = list(requirements)
        if any(r.bans for r in found):
            grants = (*self._progress.permissions, *(grant for _step, grant in self._progress.grants))
            everything = combined([grant.lift for grant in grants])
            found = [self._less_lifts(r) if r.bans and touches(everything, r) else r for r in found]
        if not asked:
            return found
        turn = self.requests[-1].turn
        return [replace(r, turn=turn) if posixpath.basename(r.source).lower() in asked else r for r in found]

    def rewind(self, step: int) -> None:
        """Forget all that was said from `step` on."""
        while self._marks and self._marks[-1].step >= step:
            mark = self._marks.pop()
            self._entries.go_back(mark.version)
            self._progress, self.requests, self._files = mark.progress, mark.requests, mark.files
            for kept, length in zip(self._lists(), mark.lengths, strict=True):
                del kept[length:]

    def _less_lifts(self, rule: Requirement) -> Requirement:
        is_spoken = rule.origin in ("prompt", "plan")
        for grant in () if is_spoken else self._progress.permissions:
            rule = lifted(rule, grant, for_good=True)
        for step, grant in self._progress.grants:
            if rule.bans and (step > rule.step or not is_spoken):
                rule = lifted(rule, grant, for_good=False)
        return rule

    def _take(
        self,
        said: Instructions,
        text: str,
        *,
        step: int,
        turn: int,
        line: int,
        joins: bool,
        effort: Effort = "talked",
        acts: Collection[str] = (),
    ) -> None:
        hearing = Hearing(self._entries, self._progress, step=step, turn=turn, line=line)
        hearing.take(said, joins=joins, effort=effort, acts=acts)
        self._progress = hearing.progress
        self._notes += hearing.notes
        self._conflicts += hearing.conflicts
        self.cut_lines += [line] * said.cut
        request = Request(
            text=_ends(text),
            own_words=_ends(said.own_words),
            turn=turn,
            question=said.reply.question,
            only_answers=said.only_answers,
            follows=said.follows,
            asks_all_of=said.asks_all_of,
        )
        if hearing.progress.last_work == step:
            self.requests = tuple(each if each.finished else replace(each, finished=True) for each in self.requests)
        self.requests = (*self.requests, request)[-_KEPT_REQUESTS:]

    def _lists(self) -> tuple[list[int] | list[Note] | list[Conflict] | list[Control], ...]:
        return self.cut_lines, self._notes, self._conflicts, self._controls

    def _mark(self, step: int) -> None:
        self._marks.append(
            _Mark(
                step=step,
                version=self._entries.version,
                progress=self._progress,
                requests=self.requests,
                files=self._files,
                lengths=tuple(map(len, self._lists())),
            )
        )


def _ends(text: str) -> str:
    half = _KEPT_CHARACTERS // 2
    return text if len(text) <= _KEPT_CHARACTERS else f"{text[:half]} … {text[-half:]}"


def rules_of(rules: Rules, *, model: Model | None = None, root: str = "", first_id: int = 1) -> tuple[Requirement, ...]:
    """The requirements in a snapshot of a rules file, with ids from F`first_id`."""
    return _numbered(rules.path, rules.text, model or load_model(), root, first_id)


@lru_cache(maxsize=256)
def _numbered(path: str, text: str, model: Model, root: str, first_id: int) -> tuple[Requirement, ...]:
    found = rules_in(path, text, model, root)
    return tuple(replace(rule, id=f"F{number}") for number, (rule, _statement) in enumerate(found, first_id))
