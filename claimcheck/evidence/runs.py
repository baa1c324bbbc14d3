"""Turn the steps of one command into runs: which check, over what, and how it ended."""

import posixpath
import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile

from claimcheck import files
from claimcheck.events import Command
from claimcheck.evidence import endings, places, scripts
from claimcheck.evidence.endings import Ending
from claimcheck.evidence.facts import ACTIONS, CHECKS, Outcome, Position, Run
from claimcheck.evidence.readings import StepReading
from claimcheck.evidence.runners import Selection, Tool, forces_success, tools
from claimcheck.evidence.scripts import ScriptJob
from claimcheck.evidence.shell import HEREDOC_MARK, ShellStep
from claimcheck.evidence.summaries import Summary, shows_passes, summarise

TROUBLE = re.compile(
    r"(?i)\b(?:errors?|fail(?:ed|ures?)?|fatal|panic|cannot|denied|traceback|fehler|erreurs?|erros?|errores|échec)\b"
    r"|[1-9]\d{0,5} (?:issue|problem|violation|offense)|ошибк|エラー|失敗|失败|错误|錯誤|오류|실패"
)
_HOPEFUL = re.compile(r"(?i)\b(?:pass(?:ed|ing)?|succe\w+|ok|0 fail\w*)\b|[✓✔✅]")
_UNDER_WAY = re.compile(r"(?m)^(?:Compiling|Checking|Download\w+|Building|Updating) [^\n]{0,150}\s{0,2}\Z")
_WARNINGS = re.compile(r"(?<![\d.])[1-9]\d{0,5} [Ww]arning(?:s|\(s\))?")
_NEEDS_NO_QUOTES = re.compile(r"[\w@%+=:,./*~-]+")
_SHORT = 110
_EVERYTHING = frozenset({".", "all"})


def build_runs(
    readings: Sequence[StepReading],
    ended: Sequence[Ending],
    event: Command,
    text: str,
    *,
    spoken: str,
    step: int,
    root: str,
) -> Iterator[Run]:
    if not any(reading.jobs for reading in readings):
        return
    kinds = Counter(job.kind for reading in readings for job, _, _ in reading.jobs if job.named)
    alone = sum(bool(reading.jobs) for reading in readings) == 1
    unfinished = event.exit_code is None and _UNDER_WAY.search(spoken[-200:])
    sole = sum(not endings.prints_little(reading.step) for reading in readings) == 1
    for index, (reading, ending) in enumerate(zip(readings, ended, strict=True)):
        for job, tool, summary in reading.jobs if ending.outcome != "void" else ():
            if not job.named and kinds[job.kind]:
                continue  # the echo of another step in the same output
            sharers = _sharers(readings, job, tool)
            if sole and not job.idle and job.kind in CHECKS and job.named:
                summary = _in_any_tools_words(reading, job, summary, ending, spoken)
            outcome = _outcome(reading, ending, job, tool, summary, text=spoken, alone=alone, sole=sole)
            if outcome == "hidden" and reading.scripted and endings.shows_much(reading.step, spoken):
                outcome = "unknown"
            if outcome == "empty" and not summary.outcome:
                summary = Summary(outcome="empty", line=f"{forces_success(reading.core.argv)} passes whatever it finds")
            if outcome == "unknown" and job.named and job.kind in CHECKS and unfinished:
                outcome = "running"  # the record has no exit status, and the output stops in mid-build
            if outcome == "failed" and _is_doubtful(readings, index, ending, job, summary, sharers=sharers):
                outcome = "unknown"
            if outcome == "failed" and not summary.outcome and reading.task and reading.task.outcome == "failed":
                summary = Summary(outcome="failed", line=reading.task.line)
            run = _run(reading, job, tool, summary, outcome, event, at=(step, index), root=root)
            if job.kind in ACTIONS:
                typed = (*reading.step.argv, reading.folder)
                reached = places.reached(job.kind, reading.core.words, typed, text, alone=kinds[job.kind] < 2)
                run = replace(run, places=reached)
            elif job.named and alone and "arning" in text and (warned := _WARNINGS.search(text[-600:])):
                run = replace(run, warnings=warned[0])
            yield replace(run, partial=True) if len(sharers) > 1 else run


def _in_any_tools_words(reading: StepReading, job: ScriptJob, own: Summary, ending: Ending, text: str) -> Summary:
    """The summary of a check, amended by the ways in which most tools say that they found nothing to do, or errors."""
    if own.outcome in ("failed", "empty", "interrupted") or own.passed or own.passes:
        return own
    common = summarise(tools()["any-check"], text)
    if common.outcome == "empty":  # of several parts, only one may have been empty
        one_part = len(job.selection.targets) < 2 and (not reading.scripted or text.strip().count("\n") < 6)
        return common if one_part and ending.outcome != "failed" else own
    masked_failure = common.outcome == "failed" and ending.outcome == "hidden" and job.kind != "tests"
    return common if masked_failure and not own.outcome and not endings.never_started(text) else own


def _sharers(readings: Sequence[StepReading], job: ScriptJob, tool: Tool | None) -> list[StepReading]:
    """The steps that run the same tool for the same check, and whose summaries are mixed in the one output."""
    return [
        other
        for other in (readings if job.kind in CHECKS else ())
        if any(its_tool is tool and its.kind == job.kind and its.named for its, its_tool, _ in other.jobs)
    ]


def _is_doubtful(
    readings: Sequence[StepReading],
    index: int,
    ending: Ending,
    job: ScriptJob,
    summary: Summary,
    *,
    sharers: Sequence[StepReading],
) -> bool:
    """Whether the failure may be another step's or a dependency's, or only words that a command showed."""
    reading = readings[index]
    if job.kind != "tests" and not ending.exact and summary.failures and all(map(files.is_vendored, summary.failures)):
        return True
    if reading.guessed and (ending.outcome == "passed" or not (ending.outcome == "failed" or summary.failed)):
        return True
    if len(sharers) > 1 and (
        not ending.exact or (summary.outcome and reading.step.proven and reading is not sharers[-1])
    ):
        others = {
            name for other in sharers if other is not reading for its, _, _ in other.jobs for name in _picked(its)
        }
        return not any(name in failure for name in _picked(job) - others for failure in summary.failures)
    later = [
        *dropwhile(lambda read: read[0] is not job, reading.jobs),
        *(read for other in readings[index + 1 :] for read in other.jobs),
    ]
    same_words = (its_tool for _, its_tool, its in later if its.outcome == "failed" and its.line == summary.line)
    return summary.partly_passed and any(its_tool is not later[0][1] for its_tool in same_words)


def _picked(job: ScriptJob) -> set[str]:
    words = (*job.selection.targets, *(picks.rpartition(" ")[2] for picks in job.selection.filters))
    return {word.strip("./") for word in words} - {""}


def _outcome(
    reading: StepReading,
    ending: Ending,
    job: ScriptJob,
    tool: Tool | None,
    summary: Summary,
    *,
    text: str,
    alone: bool,
    sole: bool,
) -> Outcome:
    """A readable summary beats the exit status, and a silent, unmasked exit 0 is a pass.

    `alone` says that no other step is a run, and `sole` that no other step can have printed a tool's output.
    """
    said, status = summary.outcome, ending.outcome
    if job.idle:
        return "empty"
    if (
        tool
        and not said
        and (not set(tool.defers).isdisjoint(reading.core.argv) or (tool.words_decide and status != "passed"))
    ):
        return "unknown"
    if job.kind in CHECKS and forces_success(reading.core.argv) and status in ("passed", "hidden"):
        in_view = endings.shows_failures(reading.step)
        return said or ("empty" if not in_view else "unknown" if text.strip() else "passed")
    if "--if-present" in reading.step.argv and status == "passed" and not text.strip():
        return "unknown"
    if job.hook_passed is not None:
        return "passed" if job.hook_passed else "failed"
    if said == "empty" and job.kind == "build" and tool and tool.kinds[0] == "tests":
        said = "passed"  # a build needs no tests
    elif said == "empty" and tool and tool.parts and endings.drops_lines(reading.step, text):
        return status if ending.exact else "unknown"  # the parts with tests may have been cut off
    if status == "passed":
        # A stray line of a test's own log, or of the next command, is no summary.
        counted = summary.failed > 0 or (reading.scripted and job.kind == "tests" and bool(summary.failures))
        # A guessed tool's lines may be warnings, and a script may mend what it found and check again.
        last_word = (
            text.rstrip().rpartition("\n")[2].startswith("FAIL") if job.kind == "tests" else not reading.scripted
        )
        meant = last_word or not summary.partly_passed
        meant &= bool(job.tools) or (job.named and "error" in summary.line)
        plain = sole and job.kind in CHECKS and meant and not summary.passed
        return said if said == "empty" or (said == "failed" and ((counted and alone) or plain)) else "passed"
    whole = said == "passed" and summary.passed is not None and not (tool and tool.parts) and not reading.scripted
    if (
        said in ("failed", "interrupted")
        or whole
        or (said == "passed" and job.kind in ("commit", "push", "pr", "merge"))
    ):
        return said or status
    if status in ("running", "interrupted"):
        finished = status == "running" and said == "passed" and (reading.step.writes or not (tool and tool.parts))
        may_be_over = reading.step.writes and tool and not tool.signs and _HOPEFUL.search(text)
        return "passed" if finished else "unknown" if may_be_over else status
    if said is None and endings.never_started(text) and (alone or status == "failed"):
        return "void"
    if status == "failed" or reading.said == "failed":
        return said if said == "empty" else _share_of_failure(reading, job, said, exact=ending.exact)
    if said or (reading.task and reading.task.outcome):
        return said or "passed"
    unattributed = status == "unknown" and reading.step.proven
    return status if unattributed else _silence(reading, job, tool, status, text if alone else "")


def _share_of_failure(reading: StepReading, job: ScriptJob, said: Outcome | None, *, exact: bool) -> Outcome:
    """The step failed, by its `exact` status or by its output, but this job's own summary does not say so."""
    blamed = {kind for name in (reading.task.failures if reading.task else ()) for kind in _kinds_blamed(name)}
    blamed |= {other.kind for other, _, summary in reading.jobs if summary.outcome == "failed"}
    only = job.named and (not reading.scripted or sum(other.named for other, _, _ in reading.jobs) == 1)
    only |= len(reading.jobs) == 1 and not (reading.opaque or reading.guessed)  # the script runs nothing else
    if job.kind in blamed or (only and job is reading.jobs[0][0] and not (blamed and (said or not exact))):
        return "failed"
    return said or "unknown"


def _kinds_blamed(names: str) -> list[str]:
    return [kind for name in names.split(", ") for kind in scripts.kinds_in_name(name.rpartition("#")[2])]


def _silence(reading: StepReading, job: ScriptJob, tool: Tool | None, status: Outcome, text: str) -> Outcome:
    """The status is masked and no summary is left. Silence is a pass only where a failure would have shown."""
    step = reading.step
    quiet = tool.quiet if tool and tool.kinds[0] == job.kind else job.kind != "tests"
    cut_short = not endings.keeps_the_end(step) and endings.drops_lines(step, text) and _UNDER_WAY.search(text[-200:])
    silence_tells = (quiet or job.kind in ("commit", "push")) and endings.shows_failures(step) and not cut_short
    if silence_tells or endings.hunts_failures(step):
        return "unknown" if TROUBLE.search(text) else "passed"
    if endings.searches(step) and (endings.drops_some_failures(step) or (tool and shows_passes(tool, text))):
        return "unknown"  # the filter left in the part that the agent asked about
    # The agent saw the end of the output, and may have read a result there that no row of the table knows.
    unknown_words = tool is None or not tool.signs
    unread = (job.kind != "tests" and endings.shows_failures(step)) or (unknown_words and _HOPEFUL.search(text))
    in_view = endings.keeps_the_end(step) or (bool(step.writes) and job.kind == "tests")
    return "unknown" if not job.named or (unread and in_view) else status


def _run(
    reading: StepReading,
    job: ScriptJob,
    tool: Tool | None,
    summary: Summary,
    outcome: Outcome,
    event: Command,
    *,
    at: Position,
    root: str,
) -> Run:
    step = reading.step
    bare = display(step)
    masked = outcome == "hidden" and len(event.command) <= _SHORT  # what hid the status is worth showing
    known = job.tools or ((tool,) if tool and job.kind == "tests" else ())
    return Run(
        at=at,
        line=event.line,
        actor=event.actor,
        kind=job.kind,
        outcome=outcome,
        command=event.command if masked else " | ".join([bare, *(display(step, stage) for stage in step.pipe)]),
        bare=bare if job.named or reading.scripted else "",
        spellings=(reading.core.words, *job.spellings),
        tool=tool.name if tool and tool.calls and known else "",
        languages=frozenset(t.language for t in known) - {""},
        folder=reading.folder,
        selection=_resolved(job.selection, reading.folder, root),
        suite=job.suite,
        summary=summary if summary.outcome == outcome else Summary(passes=summary.passes),
        via="script" if reading.scripted or not job.named else "command",
        idle=job.idle,
        seconds=event.seconds or 0.0,
        partial=event.cut
        or reading.guessed
        or (bool(step.pipe) and (tool is None or tool.parts or "Tasks:" in event.output)),
    )


def display(step: ShellStep, words: Sequence[str] | None = None) -> str:
    """The step's command as a report shows it, or other `words` of that step."""
    argv = ["..." if HEREDOC_MARK in word else word for word in (step.argv if words is None else words)[:40]]
    argv = [*map(step.masked, argv)] if step.secrets else argv
    if all(argv) and _NEEDS_NO_QUOTES.fullmatch("".join(argv)):
        return " ".join(argv)
    return " ".join([word if _NEEDS_NO_QUOTES.fullmatch(word) else shlex.quote(word[:80]) for word in argv])


def _resolved(selection: Selection, folder: str, root: str) -> Selection:
    """Targets as project paths. Go's `...` stays, since `./pkg` leaves out the packages below it."""
    targets = [t if t.startswith("@") else files.resolve(t, folder, root) for t in selection.targets if t]
    everything = any(
        t in _EVERYTHING or t.endswith(".sln") or posixpath.normpath(posixpath.join(folder, "...")) == t or t == folder
        for t in targets
    )
    return Selection(() if everything else tuple(targets), selection.filters)
