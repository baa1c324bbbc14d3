"""A command's output and status, taken out of the framing that each harness puts around them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from claimcheck.transcripts.common.fields import (
    Record,
    embedded,
    first,
    identifier,
    integer,
    mapping,
    number,
    string,
    tagged,
)

State = Literal["finished", "running", "interrupted"]

EXIT_KEYS = ("exit_code", "exitCode", "returncode", "return_code", "exit_status")

_CUT_MARKS = re.compile(
    r"(?<=\d )(?:characters|chars|lines|tokens|bytes) (?:truncated|omitted)(?:\]|…| \.\.\.)"
    r"|command output truncated for persistence|\[output truncated"
)
_CUT_OPENINGS = (
    "Warning: truncated output",
    "[Truncated. Full output",
    "Output too large",
    "Tool output was too large",
)
_CODEX_HEADER = re.compile(
    r"(?:Chunk ID: .*\n)?(?:Exit code: (?P<before>-?\d{1,10})\n)?Wall time: (?P<seconds>\d{1,9}(?:\.\d+)?) seconds\n"
    r"(?:Process exited with code (?P<after>-?\d{1,10})\n|Process running with session ID (?P<session>\d+)\n)?"
    r"(?:.*\n){0,3}?Output:\n?"
)
_LEADING_STATUS = re.compile(
    r"(?:Error: )?\[?exit[ _](?:code|status)[:=]? ?(-?\d{1,10})\]?(?:\n(?:Output:\s)?|$)", re.I
)
_TRAILING_STATUS = re.compile(
    r"^[\[(]?(?:(?:the )?(?:command|process) (?:completed|finished|exited|failed) with )?(?:exit[ _])?(?:code|status)"
    r"[:=]? ?(-?\d{1,10})\.?[\])]?\s*\Z",
    re.I | re.MULTILINE,
)


@dataclass(frozen=True, slots=True)
class Outcome:
    """`session` names the process of a command that is still running."""

    output: str
    exit_code: int | None = None
    state: State = "finished"
    seconds: float | None = None
    session: str = ""


def is_cut(output: str) -> bool:
    """Whether the output holds a host's mark for a part that it dropped."""
    if output.startswith(_CUT_OPENINGS):
        return True
    places = (output.find("truncated"), output.find("omitted"))  # a mark starts a few words before one of these
    return any(_CUT_MARKS.search(output, max(0, place - 20)) for place in places if place >= 0)


def unframe(text: str) -> Outcome | None:
    """The outcome that a tool result states, or None if it is bare output."""
    for framing in _FRAMINGS:
        if outcome := framing(text):
            return outcome
    return None


def stated_exit(fields: Record) -> int | None:
    codes = (integer(record.get(key)) for record in (fields, mapping(fields.get("metadata"))) for key in EXIT_KEYS)
    return next((code for code in codes if code is not None), None)


def from_fields(fields: Record) -> Outcome | None:
    """The outcome in a result such as `{"exit_code": 1, "output": "…"}`."""
    code, session = stated_exit(fields), identifier(fields.get("session_id"))
    if not fields.keys() & {"output", "stdout", "stderr"} or (code is None and not session):
        return None
    output = "\n".join(filter(None, (first(fields, "output", "stdout"), string(fields.get("stderr")))))
    seconds = number(fields.get("wall_time_seconds", mapping(fields.get("metadata")).get("duration_seconds")))
    if code is None:
        return Outcome(output, state="running", seconds=seconds, session=session)
    return Outcome(output, code, seconds=seconds)


def codex_framing(text: str) -> Outcome | None:
    start = text.find("\nChunk ID: ") + 1 if text.startswith("Command: ") else 0
    header = _CODEX_HEADER.match(text, start)
    if not header:
        return from_fields(embedded(text))
    output, seconds, code = text[header.end() :], float(header["seconds"]), header["before"] or header["after"]
    if header["session"]:
        return Outcome(output, state="running", seconds=seconds, session=header["session"])
    if code == "124" and output.startswith("command timed out"):
        return Outcome(output, 124, "interrupted", seconds)
    return Outcome(output, int(code) if code else None, seconds=seconds)


def _leading_status(text: str) -> Outcome | None:
    if not (status := _LEADING_STATUS.match(text)):
        return None
    output = text[status.end() :]
    stopped = output.startswith(("Command timed out", "[Request interrupted", "Command was aborted"))
    return Outcome(output, int(status[1]), "interrupted" if stopped else "finished")


def _tagged_status(text: str) -> Outcome | None:
    status = re.match(r"<returncode>(-?\d{1,10})</returncode>", text)
    return Outcome(tagged(text, "output").strip("\n") or text[status.end() :], int(status[1])) if status else None


def _trailing_status(text: str) -> Outcome | None:
    status = _TRAILING_STATUS.search(text, max(0, len(text) - 100))
    if not status or "exit" not in status[0].lower():
        return None
    return Outcome(text[: status.start()].removesuffix("\n"), int(status[1]))


_FRAMINGS: tuple[Callable[[str], Outcome | None], ...] = (
    codex_framing,
    _leading_status,
    _tagged_status,
    _trailing_status,
)
