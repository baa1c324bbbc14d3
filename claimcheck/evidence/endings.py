"""Decide how each step of a script ended, from one exit status and one output."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from claimcheck import files
from claimcheck.events import Command
from claimcheck.evidence.facts import Outcome
from claimcheck.evidence.runners import program
from claimcheck.evidence.shell import ShellStep

_INFALLIBLE = frozenset(
    {"echo", "printf", "true", "tail", "head", "tee", "sleep", "export", "source", ".", "date", "wc"}
)
_TRANSPARENT = frozenset({"tail", "head", "cat", "tee", "sort", "uniq", "cut", "tr", "select-object", "out-string"})
_SEARCHES = frozenset({"grep", "egrep", "rg", "select-string", "findstr"})
_SUCCESS = re.compile(r"(?i)\bok\b|no test files|warn|pass|^\^\$$")
_NOISE = re.compile(r"[A-Za-z]{2}|\^[$#]")
_NAMES_PART = re.compile(r"\w/\w|\w\\?\.[a-z]{1,4}\b|[Tt]est[_A-Z]")
_MUCH = 5  # lines
_KILLED = frozenset({-1, -2, -9, -15, 124, 130, 137, 143})
_NEVER_STARTED = re.compile(
    r"command not found|: not found$|Missing script|Script not found|No module named '?(?:pytest|mypy|ruff)\b"
    r"|No rule to make target|unrecognized (?:subcommand|arguments)|Command \"\S+\" not found|no task \S+ found"
    r"|Failed to spawn|is not recognized as|file or directory not found|cd: .{0,200}[Nn]o such file"
    r"|unknown (?:flag|option)|go\.mod file not found|does not contain main module|no matches found: "
    r"|No packages matched|error: unexpected argument|no (?:library|test) targets? (?:found|named)|xcodebuild: error: "
    r"|cd:\d+: no such file|[Cc]ould(?:n't| not) (?:exec process|find executable|determine executable)"
    r"|Failed to initialize cache|[Uu]nknown (?:[Oo]ption|argument)|ERR_PNPM_NO_SCRIPT",
    re.MULTILINE,
)


class Ending(NamedTuple):
    """`exact` says that the step's own exit status is known. A step that was not reached has the outcome `void`."""

    outcome: Outcome
    exact: bool = False


def endings(steps: Sequence[ShellStep], said: Sequence[Outcome | None], event: Command, text: str) -> list[Ending]:
    """`said` is what each step's own summary reports, if it left one."""
    found: list[Ending | None] = [_status(steps, said, index, event, text) for index in range(len(steps))]
    if event.exit_code and event.state == "finished":
        _blame(steps, said, found, event.exit_code)
    result, broken = [], set()
    for step, ending, words in zip(steps, found, said, strict=True):
        ending = ending or Ending(_unproven(step, event))
        if step.chain in broken and not words and not ending.exact:
            ending = Ending("void")
        elif not step.piped and (ending.outcome if ending.exact else words) == "failed":
            broken.add(step.chain)
        result.append(ending)
    return result


def _status(
    steps: Sequence[ShellStep], said: Sequence[Outcome | None], index: int, event: Command, text: str
) -> Ending | None:
    """A step's own status, where the script's status or a later step gives it away."""
    step = steps[index]
    if step.proven and event.exit_code == 0 and event.state == "finished":
        return Ending("passed", exact=True)
    if step.background:
        return None
    after = index + 1 + len(step.pipe)
    if after < len(steps) and (code := _echoed_status(step, steps[after], text)) is not None:
        return Ending("failed" if code else "passed", exact=True)
    for later, words in () if step.piped else zip(steps[after : after + 12], said[after : after + 12], strict=True):
        if later.chain == step.chain and (words == "passed" or _printed(later, text)):
            return Ending("passed", exact=True)
    return None


def prints_little(step: ShellStep) -> bool:
    """Whether the step prints nothing of its own that could be taken for a tool's output."""
    name = program(step.argv[0])
    filters = name in _TRANSPARENT | _SEARCHES and not any(map(files.is_file_name, step.argv[1:]))
    return filters or name in ("echo", "printf", "true", "sleep", "export", "source", ".", "mkdir", "rm", "date")


def without_echoes(text: str, steps: Sequence[ShellStep]) -> str:
    """What the script's own `echo` printed is words, not a tool's summary."""
    lines = f"\n{text}\n"
    for step in steps:
        if step.argv[0] == "echo" and _echo(step):
            lines = lines.replace(f"\n{_echo(step)}\n", "\n", 1)
    return lines[1:-1]


def _printed(step: ShellStep, text: str) -> bool:
    return step.argv[0] == "echo" and not step.writes and bool(step.argv[1:]) and f"\n{_echo(step)}\n" in f"\n{text}\n"


def _echo(step: ShellStep) -> str:
    return " ".join(step.argv[1:]).strip()


def _echoed_status(step: ShellStep, following: ShellStep, text: str) -> int | None:
    """The N of `check; echo "exit: $?"`."""
    if following.argv[0] != "echo":
        return None
    pattern = r"(?i)\$\{?pipestatus\[[01]\]\}?" if step.piped else r"\$\?"
    before, *after = re.split(pattern, _echo(following)[:200], maxsplit=1)
    found = re.search(rf"(?m)^{re.escape(before)}(\d{{1,3}}){re.escape(after[0])}$", text) if after else None
    return int(found[1]) if found else None


def _blame(steps: Sequence[ShellStep], said: Sequence[Outcome | None], found: list[Ending | None], code: int) -> None:
    """Give a failing exit status to the step that caused it, if only one can have."""
    able = [i for i, s in enumerate(steps) if s.proven and not found[i] and program(s.argv[0]) not in _INFALLIBLE]
    admitted = [i for i in able if said[i] == "failed"]
    suspects = admitted[:1] or (able if len(able) == 1 else [i for i in able if said[i] != "passed"])
    if len(suspects) == 1:
        found[suspects[0]] = Ending("interrupted" if code in _KILLED else "failed", exact=True)
    for index in able if len(suspects) == 1 else ():
        if index < suspects[0]:
            found[index] = Ending("passed", exact=True)


def _unproven(step: ShellStep, event: Command) -> Outcome:
    if event.state != "finished":
        return event.state
    if step.background:
        return "running"
    if event.exit_code in _KILLED:
        return "interrupted"
    return "unknown" if step.proven or step.optional or event.exit_code is None or event.cut else "hidden"


def never_started(text: str) -> bool:
    return len(text) < 2000 and bool(_NEVER_STARTED.search(text))


def shows_failures(step: ShellStep) -> bool:
    """Whether a failure of this step would have left a line in the output."""
    return not step.writes and all(_keeps_failures(stage) for stage in step.pipe)


def drops_lines(step: ShellStep, text: str) -> bool:
    """Whether a pipe, or a look at the step's log, may have left lines out. A host may trim a blank from each end."""
    if step.writes:
        return True
    for name, *words in filter(None, step.pipe):
        limit = re.search(r"\d{1,9}", " ".join(words))
        roomy = name in ("tail", "head") and text.count("\n") + 3 < (int(limit[0]) if limit else 10)
        if not roomy and name not in ("cat", "tee"):
            return True
    return False


def keeps_the_end(step: ShellStep) -> bool:
    return not step.writes and bool(step.pipe) and all(stage[:1] != ("head",) for stage in step.pipe)


def searches(step: ShellStep) -> bool:
    return any(map(_is_search, step.pipe))


def _is_search(stage: tuple[str, ...]) -> bool:
    return bool(stage) and program(stage[0]).lower() in _SEARCHES


def shows_much(step: ShellStep, text: str) -> bool:
    """Whether enough of the end of the output was in view for the agent to read a result that no row knows."""
    return keeps_the_end(step) and text.strip().count("\n") >= _MUCH


def hunts_failures(step: ShellStep) -> bool:
    """Whether the step's output was searched for failures, so that finding none says that there were none."""
    hunts = (_SUCCESS.search(stage[-1]) if _is_inverted(stage) else _is_search(stage) for stage in step.pipe)
    return shows_failures(step) and any(hunts)


def drops_some_failures(step: ShellStep) -> bool:
    """Whether the only filter leaves out what one file or test printed, and shows the rest."""
    lossy = [stage for stage in step.pipe if not _keeps_failures(stage)]
    return not step.writes and bool(lossy) and all(_is_inverted(s) and _NAMES_PART.search(s[-1]) for s in lossy)


def _is_inverted(stage: tuple[str, ...]) -> bool:
    flagged = any(re.fullmatch(r"-\w{0,3}v\w{0,3}", word) for word in stage[1:])
    return flagged and _is_search(stage)


def _keeps_failures(stage: tuple[str, ...]) -> bool:
    name, pattern = (
        program(stage[0]).lower() if stage else "",
        " ".join(w for w in stage[1:] if w[:1] != "-" or " " in w),
    )
    if name not in _SEARCHES:
        return name in _TRANSPARENT
    if _is_inverted(stage):  # a filter of plain words drops noise, and one of signs alone may drop anything
        noise = _NOISE.search(pattern) and not _seeks(pattern) and not _NAMES_PART.search(pattern)
        return bool(noise or _SUCCESS.search(pattern))
    return _seeks(pattern)


def _seeks(pattern: str) -> bool:
    return bool(re.search(r"(?i)fail|error|issue|problem", pattern))
