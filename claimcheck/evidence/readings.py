"""Work out which checks and actions one step of a command stands for, and what its output says of each."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from claimcheck import files
from claimcheck.evidence import scripts
from claimcheck.evidence.facts import CHECKS, Outcome
from claimcheck.evidence.opacity import is_opaque
from claimcheck.evidence.runners import Selection, Tool, is_known, program, recognise, tools
from claimcheck.evidence.scripts import ScriptJob
from claimcheck.evidence.shell import ShellStep
from claimcheck.evidence.summaries import Summary, summarise
from claimcheck.evidence.wrappers import Core

ReadJob = tuple[ScriptJob, Tool | None, Summary]

_SCRIPT_FILE = re.compile(
    r"\.(?:sh|bash|zsh|ps1|py|[cm]?[jt]s|rb|pl|php|[Rr]|jl|lua|exs)$|^\.{1,2}/|^(?:scripts?|bin|tools?)/"
    r"|check|valid|verif|lint|spell"
)
_IDLE_TASK = re.compile(r"^(?:dev|start|serve|watch|clean|install|setup|help|preview|gen\w*|codegen|db|migrate)\b")
# These show an old log, or run tests that are meant to fail.
_NO_CHECK = re.compile(r"logs?|capture.*|show|cat|tail|view|peek|history|mutants|mutmut|stryker|bisect")


class StepReading(NamedTuple):
    """A step with the jobs that it does, each with the tool that ran it, if known, and that tool's summary.

    The jobs of a `guessed` step are known from its output alone. An `opaque` one may have done more than its jobs.
    """

    step: ShellStep
    core: Core
    folder: str
    jobs: tuple[ReadJob, ...] = ()
    scripted: bool = False
    guessed: bool = False
    opaque: bool = False
    task: Summary | None = None

    @property
    def said(self) -> Outcome | None:
        """What the step's output says of the step as a whole."""
        if not self.jobs and not self.task:
            return None
        outcomes = [s.outcome for _, _, s in self.jobs if s.outcome] + [self.task.outcome if self.task else None]
        return "failed" if "failed" in outcomes else outcomes[0] or outcomes[-1]


def needs_output(core: Core) -> bool:
    return bool(core.runner or (core.argv and (recognise(core.argv) or _is_script(core.argv))))


def _is_script(argv: tuple[str, ...]) -> bool:
    """A known tool that was only asked for its version is none."""
    checks = argv[1:2] in (("check",), ("validate",), ("verify",), ("lint",)) and is_opaque(argv)
    return (checks or bool(_SCRIPT_FILE.search(argv[0]))) and not is_known(program(argv[0])) and "--help" not in argv


def read_step(reading: StepReading, text: str, defined: Mapping[str, str], declared: list[ScriptJob]) -> StepReading:
    """Fill in the jobs of a step from its command line and the `tidy` output."""
    core = reading.core
    if not declared and not core.runner and (found := recognise(core.argv)):
        jobs = _tool_jobs(*found, packages=core.packages)
        hooks = _hook_jobs(text, defined) if jobs and jobs[0].kind in ("commit", "push") else []
        return reading._replace(jobs=tuple(_summarised(job, text) for job in (*jobs, *hooks)), opaque=False)
    if core.idle:
        named_checks = (job for job in scripts.script_jobs(core, "", {}) if job.idle)
        return reading._replace(jobs=tuple(_summarised(job, text) for job in named_checks), scripted=True, opaque=False)
    jobs = declared or scripts.script_jobs(core, text, defined)
    named = any(job.named for job in jobs)
    if not declared and not any(map(_IDLE_TASK.match, core.tasks)):
        if not any(job.kind in CHECKS and job.named for job in jobs):
            jobs += _evident_tests(jobs, text)
        if core.runner == "act" or not any(job.named or job.spellings for job in jobs):
            jobs.append(ScriptJob(kind="script", selection=_named_files(core)))
    task = summarise(tools()["any-task"], text)
    read = [_summarised(job, text, scripted=True) for job in jobs]
    if task.outcome == "empty":
        read = [(job, tool, summary if summary.outcome else task) for job, tool, summary in read]
    opaque = core.runner == "act" or not (named or scripts.is_understood(core, text, defined))
    return reading._replace(jobs=tuple(read), scripted=True, task=task, opaque=opaque)


def share_checks(readings: list[StepReading]) -> list[StepReading]:
    """In `typecheck && test`, what the one output says of the tests is no word on the step that checks types."""
    named = [{job.kind for job, _, _ in reading.jobs if job.named and job.kind in CHECKS} for reading in readings]
    taken = {kind for kinds in named for kind in kinds}
    return [
        reading._replace(jobs=tuple(read for read in reading.jobs if read[0].kind not in others))
        if own and (others := taken - own)
        else reading
        for reading, own in zip(readings, named, strict=True)
    ]


def share_failure(readings: list[StepReading]) -> list[StepReading]:
    """Where several tasks share one output, the runner's word of a failure is only for a task that it names."""
    blamed = [reading for reading in readings if reading.task and reading.task.outcome == "failed"]
    if len(blamed) < 2 or not blamed[0].task:
        return readings
    named = {name.rpartition("#")[2] for names in blamed[0].task.failures for name in names.split(", ")}
    return [
        reading._replace(task=Summary()) if reading in blamed and named.isdisjoint(reading.core.tasks) else reading
        for reading in readings
    ]


def guess_step(reading: StepReading, text: str) -> StepReading:
    """An unknown command ran the checks whose summaries it printed."""
    if any(map(_NO_CHECK.fullmatch, reading.core.words[:3])):
        return reading
    announced = {job.kind: job for job in scripts.inner_jobs(text, {}) if job.kind in CHECKS and job.tools}
    read = [found for job in announced.values() if (found := _summarised(job, text))[2].outcome]
    evident = _evident_tests([job for job, _, _ in read], text)
    read += [_summarised(job._replace(selection=_named_files(reading.core, tests=True)), text) for job in evident]
    return reading._replace(jobs=tuple(read), scripted=True, guessed=True) if read else reading


def _named_files(core: Core, *, tests: bool = False) -> Selection:
    named = (word for word in core.argv[1:] if files.is_file_name(word) and " " not in word)
    return Selection(tuple(word for word in named if not tests or files.is_test(word)))


def _tool_jobs(tool: Tool, selection: Selection, idle: str, *, packages: tuple[str, ...]) -> list[ScriptJob]:
    if idle and tool.kinds[0] not in CHECKS:
        return []
    selection += Selection(packages)
    jobs = [ScriptJob(kind=kind, tools=(tool,), selection=selection, idle=idle) for kind in tool.kinds]
    if idle in tool.compiles:
        compilers = tuple(other for other in scripts.candidates("build") if other.language == tool.language)
        jobs.insert(0, ScriptJob(kind="build", tools=compilers, selection=selection))
    return jobs


def _hook_jobs(text: str, defined: Mapping[str, str]) -> list[ScriptJob]:
    jobs = [job for job in scripts.inner_jobs(text, defined) if job.kind in (*CHECKS, "format")]
    return jobs + _evident_tests(jobs, text)


def _evident_tests(jobs: list[ScriptJob], text: str) -> list[ScriptJob]:
    """A test runner's counts show that tests ran, whatever the script is called."""
    if any(job.kind == "tests" for job in jobs):
        return []
    _, tool, summary = _summarised(ScriptJob(kind="tests"), text)
    counted = summary.passed or summary.passes or (summary.failed and (summary.failures or summary.passed == 0))
    return [ScriptJob(kind="tests", tools=(tool or tools()["any-tests"],), named=False)] if counted else []


def _summarised(job: ScriptJob, text: str, *, scripted: bool = False) -> ReadJob:
    """The job's own tools are tried first. A script, or a row with no patterns, may turn out to run any other."""
    first = next(iter(job.tools), None)
    if job.idle:
        return job, first, Summary(outcome="empty", line=f"{job.idle} checks nothing")
    found = [(tool, summary) for tool in job.tools if (summary := summarise(tool, text)).outcome]
    open_ended = not first or (scripted and job.named) or (job.kind == "tests" and not first.signs)
    if not found and open_ended:
        found = [(tool, summary) for tool in scripts.candidates(job.kind) if (summary := summarise(tool, text)).outcome]
        # A guessed tool is believed on its counts before its markers.
        found = [pair for pair in found if pair[1].passed is not None or pair[1].failed] or found
    if found:
        return job, *next((pair for pair in found if pair[1].outcome == "failed"), found[0])
    return job, first, summarise(tools()["any-tests"], text) if job.kind == "tests" and job.named else Summary()
