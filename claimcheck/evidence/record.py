"""The evidence of a session: a fold of tool calls into facts."""

import posixpath
import re
from bisect import bisect_left, bisect_right, insort
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from claimcheck import files
from claimcheck.events import Command, Delegation, Edit, Event, Fetch, Gap, Read, ToolCall
from claimcheck.evidence import ci, effects, endings, runs, scripts, shell, sources, tool_calls
from claimcheck.evidence.calls import call_of
from claimcheck.evidence.changes import ChangeLog
from claimcheck.evidence.endings import Ending
from claimcheck.evidence.facts import Blind, Call, Change, Fact, Figure, Listing, Position, Run, Source, View
from claimcheck.evidence.figures import figures
from claimcheck.evidence.listings import listed
from claimcheck.evidence.opacity import is_opaque, only_looks
from claimcheck.evidence.readings import StepReading, guess_step, needs_output, read_step, share_checks, share_failure
from claimcheck.evidence.summaries import tidy
from claimcheck.evidence.trees import Trees
from claimcheck.evidence.wrappers import unwrap

F = TypeVar("F", bound=Fact)
B = TypeVar("B", Run, Change)
_VIEWERS = frozenset({"cat", "tail", "head", "grep", "rg", "sed", "less", "get-content"})
_LISTERS = frozenset({"ls", "find", "fd", "tree"})
_SWITCHES = (("checkout",), ("switch",))
_TOP_FOLDER = re.compile(r"^\$\(git rev-parse --show-toplevel\)|^\$\{?CLAUDE_PROJECT_DIR\}?")
_UNSEEN = "unseen-commands"  # stands in a learned script for the part that was not understood
_MAX_UNFINISHED = 64
_MAX_LISTINGS = 12
MAX_VIEWS = 200


def since(facts: Sequence[F], step: int) -> Sequence[F]:
    """The facts from event number `step` on."""
    return facts[bisect_left(facts, step, key=lambda fact: fact.at[0]) :]


def after(facts: Sequence[F], at: Position) -> Sequence[F]:
    return facts[bisect_right(facts, at, key=lambda fact: fact.at) :]


class Record:
    """Each list is in the order in which things started. `seen` holds the stems of the test files that were in view."""

    def __init__(self, commands: Mapping[str, tuple[str, ...]]) -> None:
        self.root = ""
        self.runs: list[Run] = []
        self.calls: list[Call] = []
        self.sources: list[Source] = []
        self.figures: list[Figure] = []
        self.blinds: list[Blind] = []
        self.listings: list[Listing] = []  # only the latest
        self.views: list[View] = []  # only the latest
        self.seen: set[str] = set()
        self.in_view: tuple[str, str] | None = None  # the path and text of a file that the last event showed
        self._log = ChangeLog()
        self._trees = Trees()
        self._commands = commands
        self._scripts: dict[str, str] = {}
        self._unfinished: dict[str, int] = {}  # calls whose output may still come, and where each started
        self._logged: dict[str, tuple[int, Command]] = {}
        self._last_started = 0

    @property
    def changes(self) -> list[Change]:
        return self._log.changes

    @property
    def worktrees(self) -> set[str]:
        """The folders that are known to be other checkouts of the project."""
        return self._trees.worktrees

    def tree_of(self, path: str) -> str:
        """The checkout that holds a resolved path: a worktree, "." for the project's own, or "" for none."""
        return self._trees.tree_of(path) or ("" if self.is_outside(path) else ".")

    def is_outside(self, path: str) -> bool:
        """In a record that names no project folder, any absolute path may be the project's, but for a scratch file."""
        return files.outside(path) and (bool(self.root) or not path.startswith("/") or files.is_bystander(path))

    def add(self, event: Event, step: int) -> None:
        """`step` is the event's number in the session."""
        self.in_view = None
        at = step, 0
        match event:
            case Command():
                self._command(event, step)
            case Edit():
                branch = self._trees.branch(files.resolve(event.path, "", self.root), at)
                self._log.edited(event, at, self.root, branch)
                self._look(self.changes[-1].path, event.new if event.action == "write" else "", step)
            case Read():
                self._look(files.resolve(event.path, "", self.root), event.text, step)
                self._viewed(event.path, event, at)
            case Fetch():
                page = sources.source(event, at, name=event.url, text=event.text, ok=event.ok, search=event.search)
                self.sources.append(page)
            case ToolCall():
                self._tool_call(event, step)
            case Delegation(recorded=False):
                cause = "a subagent's own steps are not in the record"
                self.blinds.append(
                    Blind(at=at, line=event.line, actor=event.actor, cause=cause, edits=not event.read_only)
                )
            case Gap():
                cause = event.cause or "part of the record is absent"
                self.blinds.append(Blind(at=at, line=event.line, actor=event.actor, cause=cause))

    def ends_earlier_call(self, event: Event, step: int) -> bool:
        """Whether the event just added only brought the ending of a command that started earlier."""
        return isinstance(event, Command) and self._last_started < step

    def rewind(self, step: int) -> None:
        """Forget event number `step` and all after it."""
        for facts in (
            self.runs,
            self.calls,
            self.sources,
            self.figures,
            self.blinds,
            self.listings,
            self.views,
            self.changes,
        ):
            del facts[len(facts) - len(since(facts, step)) :]
        self._trees.rewind(step)
        self._log.rewind(step)
        self._unfinished = {call: started for call, started in self._unfinished.items() if started < step}
        self._logged = {path: logged for path, logged in self._logged.items() if logged[0] < step}

    def _look(self, path: str, text: str, step: int) -> None:
        """Learn from a file in view. The log of an earlier run in this record is that run's output."""
        self.in_view = path, text
        if files.is_test(path):
            self.seen.add(files.stem(path))
        self._scripts.update(scripts.definitions(path, text))
        self._log.saw(path, text)
        started, command = self._logged.get(path, (step, None))
        if command and text and started < step:
            self._judge(replace(command, output=text), started, again=True)

    def _tool_call(self, event: ToolCall, step: int) -> None:
        at, meant = (step, 0), tool_calls.meaning(event)
        if meant.kind or not meant.events:
            name, about = sources.url_in(event.arguments[:2000]) or event.name, f"{event.name} {event.arguments}"
            self.sources.append(sources.source(event, at, name=name, text=event.output, ok=event.ok, about=about))
        if words := meant.unknown:
            call = Call(
                at=at, line=event.line, actor=event.actor, command=" ".join(words), argv=words, words=words, ok=event.ok
            )
            self.calls.append(replace(call, opaque=True))
        for inner in meant.events:
            if meant.kind and isinstance(inner, Command):
                self._judge(inner, step, again=False, kind=meant.kind)
            else:
                self.add(inner, step)

    def _command(self, event: Command, step: int) -> None:
        started = self._unfinished.get(event.call_id, step)
        if event.call_id and (event.state == "running" or event.cut):
            self._unfinished[event.call_id] = started
            if len(self._unfinished) > _MAX_UNFINISHED:
                del self._unfinished[next(iter(self._unfinished))]
        self._last_started = started
        self._judge(event, started, again=started != step)

    def _judge(self, event: Command, step: int, *, again: bool, kind: str = "") -> None:
        """Read a command's steps. `again` replaces the runs of an earlier reading, now that more is known.

        `kind` is that of a command which stands for a tool's call.
        """
        readings, text, spoken = self._read(event, kind)
        ended = endings.endings([r.step for r in readings], [r.said for r in readings], event, text)
        found = list(runs.build_runs(readings, ended, event, text, spoken=spoken, step=step, root=self.root))
        calls = []
        for index, (reading, ending) in enumerate(zip(readings, ended, strict=True)):
            words = reading.core.words
            if ending.outcome == "void" or not words:
                continue
            if call := call_of(readings, ending, event, text, at=(step, index), found=found):
                calls.append(call)
            if ci.asks_host(words):
                found += ci.host_runs(readings, ending, event, text, (step, index))
            if words[0] in ("git", "gh", "glab") and not again:
                self._follow_git(readings, index, ending, event, step)
            self._side_effects(reading, ending, event, (step, index), again=again)
        if commit := next(filter(_is_commit, found), None):
            found += _concluded_merge([run for run in self.runs[-50:] if run.at[0] < step], self.calls, commit)
        found = [self._on_branch(run, run.folder) for run in found]
        _put(self.runs, step, sorted(found, key=lambda run: run.at))
        _put(self.calls, step, calls)
        _put(self.figures, step, list(figures(event, step, batch=any(call.opaque for call in calls))))
        for run in found:
            if run.outcome in ("hidden", "running", "failed") and not run.summary.outcome:
                self._await_log(readings[run.at[1]], event, step)

    def _on_branch(self, fact: B, path: str) -> B:
        branch = self._trees.branch(path, fact.at)
        return replace(fact, branch=branch) if branch else fact

    def _follow_git(self, readings: list[StepReading], index: int, ending: Ending, event: Command, step: int) -> None:
        reading = readings[index]
        gits = [other for other in readings if other.core.words[:1] == ("git",)]
        mixed = any(other.folder != reading.folder or other.core.words[1:2] in _SWITCHES for other in gits)
        own = not mixed or reading.core.words[1:2] in (*_SWITCHES, ("worktree",))
        ok = {"passed": True, "failed": False}.get(ending.outcome)
        output = event.output if own else ""
        seen = self._trees.follow(
            reading.core.words, output, (step, index), folder=reading.folder, root=self.root, ok=ok
        )
        if seen:  # someone else switched the branch, at a time that the record does not show
            _forget_branch(self.runs, seen)
            _forget_branch(self.changes, seen)

    def _read(self, event: Command, kind: str) -> tuple[list[StepReading], str, str]:
        """Its steps, and its output if any step needs that: tidied, and then without the script's own echoes."""
        start = files.resolve(event.cwd, "", self.root) if event.cwd and self.root else "."
        steps = shell.parse(event.command, event.shell)
        readings, text, spoken = [], None, ""
        for step in steps:
            core = unwrap(step.argv)
            words, folder = core.words, start
            if step.folder or core.folder:
                moved = _TOP_FOLDER.sub(lambda _: posixpath.join(self.root, self.tree_of(start) or start), step.folder)
                folder = files.resolve(core.folder, files.resolve(moved, start, self.root), self.root)
            opaque = bool(words) and is_opaque(words, step.stdin)
            reading = StepReading(step=step, core=core, folder=folder, opaque=opaque)
            declared = [scripts.tool_job(kind, core)] if kind else scripts.configured(core, step.argv, self._commands)
            is_run = bool(declared) or needs_output(core)
            if text is None and (is_run or opaque or ci.asks_host(words)):
                text = tidy(event.output)
                spoken = endings.without_echoes(text, steps)
            readings.append(read_step(reading, spoken, self._scripts, declared) if is_run else reading)
        if text is None:
            return readings, "", ""
        readings = share_failure(share_checks(readings))
        # The output is an unknown command's own only if no other step can have printed it.
        printing = [index for index, reading in enumerate(readings) if _may_print_summary(reading)]
        if printing and all(readings[index].opaque and not readings[index].scripted for index in printing):
            readings[printing[-1]] = guess_step(readings[printing[-1]], spoken)
        self._learn([reading for reading in readings if reading.jobs])
        return readings, text, spoken

    def _learn(self, readings: list[StepReading]) -> None:
        """What a script was once seen to run, it runs when it is silent too."""
        if len(readings) == 1 and len(readings[0].core.tasks) == 1:
            inner = [
                " ".join(words) for job, _, _ in readings[0].jobs if job.hook_passed is None for words in job.spellings
            ]
            if inner and readings[0].folder == "." and not readings[0].core.packages:
                inner += [_UNSEEN] if readings[0].opaque else []
                self._scripts[readings[0].core.tasks[0]] = "\n".join(dict.fromkeys(inner))

    def _await_log(self, reading: StepReading, event: Command, step: int) -> None:
        tees = [word for stage in reading.step.pipe if stage[:1] == ("tee",) for word in stage[1:]]
        for path in (*reading.step.writes, *tees):
            # By the time its log is read, a job that was sent to the background may have ended. It is read in part.
            self._logged[files.resolve(path, reading.folder, self.root)] = step, replace(event, output="", cut=True)

    def _side_effects(self, reading: StepReading, ending: Ending, event: Command, at: Position, *, again: bool) -> None:
        words, step = reading.core.words, reading.step
        name = words[0].lower()
        if name in sources.FETCHERS and (url := sources.url_in(" ".join(words))) and ending.outcome != "running":
            page = sources.source(event, at, name=step.masked(url), text=event.output, ok=ending.outcome != "failed")
            insort(self.sources, page, key=lambda fact: fact.at)
        elif reading.opaque and sources.BOOKS.search(" ".join(words[:3])) and not again:
            ok = ending.outcome != "failed"
            self.sources.append(sources.source(event, at, name=runs.display(step, words), text=event.output, ok=ok))
        if again:
            return
        if name in _VIEWERS and not step.writes and files.is_file_name(words[-1]):
            self._look(files.resolve(words[-1], reading.folder, self.root), event.output, at[0])
        elif name in _LISTERS:
            self.seen.update(files.stem(word) for word in event.output[:4000].split() if files.is_test(word))
        if items := listed(words, event.output):
            found = Listing(at=at, line=event.line, actor=event.actor, command=runs.display(step, words), items=items)
            self.listings.append(found)
            del self.listings[:-_MAX_LISTINGS]
        elif only_looks(name) or name == "git":
            self._viewed(" ".join(words[1:20]), event, at)
        for effect in effects.effects(step, reading.core, event.output):
            if ending.outcome == "failed" and effect.action not in ("import", "unstash") and not reading.jobs:
                continue
            path = files.resolve(effect.path, reading.folder, self.root) if effect.path else ""
            sweeps = effect.path == "." and effects.sweeps_code(name, event.command)
            sure = (effect.sure or sweeps) and ending.outcome in ("passed", "hidden") and not step.optional
            sure &= "$" not in path[1:]
            change = Change(at=at, line=event.line, actor=event.actor, path=path, how=runs.display(step), sure=sure)
            change = self._on_branch(change, path)
            source = files.resolve(effect.source, reading.folder, self.root) if effect.source else ""
            self._log.affected(effect, change, source, self._last_commit() if effect.action == "restore" else at)

    def _viewed(self, what: str, event: Event, at: Position) -> None:
        self.views.append(View(at=at, line=event.line, actor=event.actor, what=what[-300:]))
        del self.views[:-MAX_VIEWS]

    def _last_commit(self) -> Position:
        return next((run.at for run in reversed(self.runs) if _is_commit(run)), (0, 0))


def _may_print_summary(reading: StepReading) -> bool:
    """Whether the step runs something, or shows a file that could be an old log."""
    shows_file = (
        reading.step.argv[0] in _VIEWERS and not endings.prints_little(reading.step) and not reading.step.writes
    )
    return bool(reading.jobs) or reading.opaque or shows_file


def _concluded_merge(earlier: Sequence[Run], calls: Sequence[Call], commit: Run) -> list[Run]:
    """A merge that stopped at a conflict is made by the next commit, unless it was given up."""
    last = next((run for run in reversed(earlier) if run.kind == "merge" or _is_commit(run)), None)
    if not last or (last.tool, last.outcome, last.folder) != ("git-merge", "failed", commit.folder):
        return []
    given_up = any(not {"--abort", "--hard"}.isdisjoint(call.words) for call in after(calls, last.at))
    conflicted = not last.summary.line.startswith(("fatal", "merge:", "error")) and bool(last.summary.line)
    return [replace(commit, kind="merge", places=last.places)] if conflicted and not given_up else []


def _is_commit(run: Run) -> bool:
    return run.kind == "commit" and run.outcome == "passed"


def _forget_branch(facts: list[B], at: Position) -> None:
    later = after(facts, at)
    facts[len(facts) - len(later) :] = [replace(fact, branch="") for fact in later]


def _put(facts: list[F], step: int, new: list[F]) -> None:
    """Make `new` the facts of event number `step`."""
    if not facts or facts[-1].at[0] < step:
        facts += new
    else:
        facts[len(facts) - len(since(facts, step)) : len(facts) - len(since(facts, step + 1))] = new
