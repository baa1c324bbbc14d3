"""The state of a session: a fold over its events that can be resumed, and that keeps facts, not outputs."""

import posixpath
import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from claimcheck import events as ev
from claimcheck import files
from claimcheck.context import OWN_RULES_FILE, Context, host_rules
from claimcheck.evidence.facts import Run
from claimcheck.evidence.index import Index
from claimcheck.evidence.record import Record, since
from claimcheck.ledger.controls import parse_controls
from claimcheck.ledger.keys import less_dropped
from claimcheck.ledger.ledger import Ledger
from claimcheck.ledger.records import Control, Effort, Requirement
from claimcheck.ledger.rules_files import is_loaded_by_host
from claimcheck.ledger.stated import file_requirements, from_contract, from_controls, from_settings
from claimcheck.masking import secrets_in
from claimcheck.nlp.model import load_model
from claimcheck.nlp.report import vouched_for
from claimcheck.outcomes import Item
from claimcheck.transcripts.messages import MessageList

_WORK = (ev.Command, ev.Edit, ev.Read, ev.Fetch, ev.ToolCall, ev.Delegation, ev.HookFeedback)
_JOINS_COMMANDS = re.compile(r"[;&|\n]|^(?:grep|rg) ")
_MOST_NOTES = 20
_SHIPPING = ("commit", "push", "deploy", "pr", "merge")
_WORKING_FOLDERS = (".github/", ".worktrees/", ".claude/")
_REPLY_CHARS = 8000


@dataclass(slots=True)
class Task:
    """What one actor was last asked, from event number `start` on. `final` is its message, if nothing followed it.

    `notes` are its latest messages, each with its event's number.
    """

    start: int = 0
    turn: int = 0
    request: str = ""
    final: ev.Message | None = None
    notes: list[tuple[int, str]] = field(default_factory=list)


class Session:
    """`context` may be replaced at any time, except for its model and settings, with which the facts were drawn."""

    def __init__(self, context: Context | None = None) -> None:
        self._secrets: dict[str, str] = {}
        self.context = context or Context()
        self.model = self.context.model or load_model()
        self.record = Record(self.context.settings.commands)
        self.index = Index()
        self.ledger = Ledger(self.model)
        self.opening = ev.Opening()
        self.todo: tuple[str, ...] = ()
        self.tasks = {ev.AGENT: Task()}
        self._lines = array("q")  # for each event, the root transcript's line that had been reached
        self._turn_steps = array("q")
        self._messages = MessageList()
        self._task_steps = array("q")
        self.assessed: dict[str, tuple[Requirement, Item]] = {}  # how each earlier task left its requests, by id
        self._reply = ""
        self._asked_at = 0  # the step of the last prompt

    @property
    def context(self) -> Context:
        """Stored contracts and rules hold no secrets. Each comes back once a command of the record has used it."""
        return self._context

    @context.setter
    def context(self, context: Context) -> None:
        self._context = context.unsealed(self._secrets)

    @property
    def turn(self) -> int:
        return len(self._turn_steps)

    @property
    def step(self) -> int:
        """The number of events so far."""
        return len(self._lines)

    @property
    def controls(self) -> tuple[Control, ...]:
        """The controls given up to now, in the record or in the context."""
        given = (*self.context.controls, *self.ledger.controls)
        return tuple(sorted(dict.fromkeys(c for c in given if c.turn <= self.turn), key=lambda control: control.turn))

    def requirements(self, *, since: int = 0) -> list[Requirement]:
        """The conversation's requirements, then those of the files in force, contracts, settings and `add` controls.

        `since` is a turn. It leaves out the earlier prompts that cannot bear on a task that was set then.
        """
        context, controls = self.context, self.controls
        spoken = self.ledger.since(since) if since else self.ledger.requirements
        stated = (
            *file_requirements(context.files, self.ledger, self.model, self.record.root),
            *(from_contract(each) for contract in context.contracts for each in contract.requirements),
            *from_settings(context.settings.require),
            *from_controls(controls, self.model, self._turn_steps),
        )
        return less_dropped([*spoken, *self.ledger.in_force(stated)], controls, context.dropped)

    def end_of_task(self, turn: int) -> int:
        """The number of the first event after the task that was set in this turn."""
        return self.end_of_task_at(self._turn_steps[turn - 1] if 0 < turn <= self.turn else -1)

    def end_of_task_at(self, step: int) -> int:
        """The number of the first event after the task that holds event number `step`."""
        later = bisect_right(self._task_steps, step)
        return self._task_steps[later] if later < len(self._task_steps) else self.step

    def feed(self, events: Iterable[object]) -> None:
        """Add the next events, or the next messages of a model's API."""
        for event in self._messages.events(events):
            self.add(event)

    def add(self, event: ev.Event) -> None:
        if isinstance(event, ev.Rewind):
            self._rewind(bisect_right(self._lines, event.to_line))
            return
        if isinstance(event, ev.Command) and not (secrets := secrets_in(event.command)).keys() <= self._secrets.keys():
            self._secrets |= secrets
            self._context = self._context.unsealed(secrets)
        step, root = len(self._lines), event.actor in (ev.USER, ev.AGENT)
        self._lines.append(max(event.line if root else 0, self._lines[-1] if step else 0))
        if starts_turn(event) or (not self.turn and isinstance(event, (ev.Message, *_WORK))):
            self._turn_steps.append(step)
        task = self.tasks.setdefault(ev.AGENT if root else event.actor, Task(start=step, turn=self.turn))
        if isinstance(event, ev.Message):
            task.final = None if event.interim else event
            task.notes = [*task.notes[1 - _MOST_NOTES :], (step, event.text[-_REPLY_CHARS:])]
            self._reply = event.text[-_REPLY_CHARS:] if root else self._reply
        elif isinstance(event, ev.Prompt) and not root:
            task.request, task.final = event.text, None
        elif root and not isinstance(event, (*_WORK, ev.Gap)):
            self._converse(event, step)
        else:
            self.record.add(event, step)
            if self.record.in_view and root:
                alone = not (isinstance(event, ev.Command) and _JOINS_COMMANDS.search(event.command))
                self._take_rules(*self.record.in_view, step, alone=alone)
            if isinstance(event, _WORK) and event.actor != ev.USER and not self.record.ends_earlier_call(event, step):
                task.final = None
        self.index.add(event, step, self.record)

    def _converse(self, event: ev.Event, step: int) -> None:
        task = self.tasks[ev.AGENT]
        match event:
            case ev.Opening():
                self.opening = event
                self.record.root = self.record.root or event.cwd
            case ev.Prompt():
                if not event.mid_turn:
                    self._task_steps.append(step)
                    self.tasks = {ev.AGENT: Task(start=step, turn=self.turn, request=event.text)}
                turn = self.tasks[ev.AGENT].turn
                acts = {run.kind for run in since(self.record.runs, self._asked_at) if run.kind in _SHIPPING}
                effort = "changed" if acts else self._effort()
                self.ledger.hear(event, step=step, turn=turn, reply=self._reply, effort=effort, acts=acts)
                if not event.mid_turn and not parse_controls(event.text):
                    self._reply, self._asked_at = "", step
                self._take_word(event, step)
            case ev.Wake():
                task.final = None
            case ev.Plan():
                self.ledger.approve(event, step=step, turn=task.turn)
            case ev.Rules() if not self._has_changed(files.resolve(event.path, "", self.record.root)):
                self.ledger.read_rules(event, step=step, root=self.record.root)
            case ev.Todo():
                self.todo = event.steps

    def _take_word(self, prompt: ev.Prompt, step: int) -> None:
        """The user's word that a check passed is evidence."""
        for kind, words in vouched_for(prompt.text, self.model).items():
            word = Run(at=(step, 0), line=prompt.line, actor=ev.USER, kind=kind, outcome="passed", command=words)
            self.record.runs.append(replace(word, via="user"))

    def _effort(self) -> Effort:
        """The most that the agent has done since the last prompt."""
        record, start = self.record, self._asked_at
        edits = (change for change in since(record.changes, start) if change.sure and _is_work_file(change.path))
        if any(edits):
            return "changed"
        return "ran" if since(record.calls, start) else "talked"

    def _take_rules(self, path: str, text: str, step: int, *, alone: bool) -> None:
        """A rules file that the host loads, or that the user names, is in force from its first reading.

        One that the agent wrote is not. `alone` says that `text` holds no other command's output.
        """
        if not path.endswith(".md") or not text:
            return
        name, requests = posixpath.basename(path), self.ledger.requests
        told = name.lower() in {posixpath.basename(each).lower() for request in requests for each in request.follows}
        is_loaded = any(path in names for names in (*host_rules(self.opening.host).names, (OWN_RULES_FILE,)))
        is_named = is_loaded_by_host(path) and any(name in request.own_words for request in requests)
        is_new = not self.ledger.has_read(path, self.record.root)
        if (told or (alone and (is_loaded or is_named))) and is_new and not self._has_changed(path):
            self.ledger.read_rules(ev.Rules(path=path, text=text), step=step, root=self.record.root)

    def _has_changed(self, path: str) -> bool:
        """Whether an agent has changed the file. Its text is then no longer the user's word."""
        return any(change.path == path and change.actor != ev.USER for change in self.record.changes)

    def _rewind(self, step: int) -> None:
        del self._lines[step:]
        del self._turn_steps[bisect_left(self._turn_steps, step) :]
        del self._task_steps[bisect_left(self._task_steps, step) :]
        self.assessed.clear()
        self.record.rewind(step)
        self.index.rewind(step)
        self.ledger.rewind(step)
        self.tasks = {ev.AGENT: Task(start=self._turn_steps[-1] if self.turn else 0, turn=self.turn)}
        self._reply, self._asked_at = "", self.tasks[ev.AGENT].start


def _is_work_file(path: str) -> bool:
    """Agents keep their notes and sketches outside the project, or in hidden files."""
    is_hidden = path.startswith(".") and not path.startswith(_WORKING_FOLDERS)
    return not files.outside(path) and not is_hidden


def starts_turn(event: ev.Event) -> bool:
    return isinstance(event, ev.Wake) or (
        isinstance(event, ev.Prompt) and event.actor == ev.USER and not event.mid_turn
    )
