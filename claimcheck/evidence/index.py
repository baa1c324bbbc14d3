"""The words of a session's prompts, edits, commands and messages, which requests are scored against.

Only words are kept, in lower case and without punctuation. Outputs are not indexed. The words are never stored or
shown, so they are not masked: a request may name something that only looks like a secret.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from claimcheck import events as ev
from claimcheck import files
from claimcheck.evidence.facts import Fact
from claimcheck.evidence.record import Record, since
from claimcheck.masking import READ_PER_SHOWN, excerpt
from claimcheck.words import spaced

ADDED, REMOVED, UNCHANGED = "+", "-", "="
_MOST_CHARACTERS = 60_000  # of one edit, command or message
_CONTEXT_LINES = 3
_LABEL_WIDTH = 110
_OWN = ("update", "write", "delete", "install", "restore")  # a merge or a stash is no work of the task
_SENTENCE_END = re.compile(r"[.!?;] ")
_SECRET_FILE = re.compile(r"(?:^|/)(?:\.env(?!\.(?:example|sample))|\.netrc|\.npmrc|credentials|secrets?\.)[^/]*$")
_VALUE = re.compile(r"[=:].*")


@dataclass(frozen=True, slots=True, kw_only=True)
class Passage(Fact):
    """The words of one event. Each line of `text` starts with `ADDED`, `REMOVED` or `UNCHANGED`.

    `paths` are the files that an edit changed, `title` is the start of its paths or command, and `cut` says that it was
    too long to index whole. A prompt or a message has one sentence to a line.
    """

    kind: Literal["prompt", "edit", "command", "message"]
    text: str
    paths: tuple[str, ...] = ()
    title: str = ""
    cut: bool = False

    @property
    def label(self) -> str:
        """How a report names it. This is the only part that is shown, so it is masked."""
        return excerpt(self.title, _LABEL_WIDTH)


class Index:
    """A fold over a session's events. `passages` is in the order of the record."""

    def __init__(self) -> None:
        self.passages: list[Passage] = []

    def add(self, event: ev.Event, step: int, record: Record) -> None:
        """Index event number `step`, which `record` has already taken in."""
        if passage := _passage(event, step, record):
            self.passages.append(passage)

    def rewind(self, step: int) -> None:
        """Forget event number `step` and all after it."""
        del self.passages[self._place(step) :]

    def between(self, start: int, end: int) -> list[Passage]:
        """The passages of the events from number `start` up to `end`."""
        return self.passages[self._place(start) : self._place(end)]

    def _place(self, step: int) -> int:
        return bisect_left(self.passages, step, key=lambda passage: passage.at[0])


@lru_cache(maxsize=1)  # each requirement of a turn asks for it
def message_passage(text: str, step: int) -> Passage:
    """The passage of a final message that the record does not hold yet."""
    return Passage(at=(step, 0), line=0, actor=ev.AGENT, kind="message", text=_sentences(text))


def _passage(event: ev.Event, step: int, record: Record) -> Passage | None:
    kind: Literal["prompt", "edit", "command", "message"]
    paths = tuple(dict.fromkeys([change.path for change in since(record.changes, step) if change.action in _OWN]))
    title, size = ", ".join(paths[:3]), 0
    match event:
        case ev.Command() if paths or any(call.ok is not False for call in since(record.calls, step)):
            kind, title, size = "edit" if paths else "command", title or event.command, len(event.command)
            text = _marked(ADDED, _indexed_part(event.command, paths))
        case ev.Message():
            kind, text = "message", _sentences(event.text)
        case ev.Edit():
            kind, size = "edit", max(len(event.old), len(event.new))
            text = _hunks(_indexed_part(event.old, paths), _indexed_part(event.new, paths))
        case ev.Prompt(actor=ev.USER) | ev.Plan():
            kind, text = "prompt", _sentences(event.text)
        case ev.Delegation(recorded=False):
            kind, text = "message", _sentences(event.report)
        case ev.ToolCall(ok=True):
            kind, title, size = "edit" if paths else "command", title or event.name, len(event.arguments)
            text = _marked(ADDED, _indexed_part(f"{event.name} {event.arguments}".replace("\\n", "\n"), paths))
        case _:
            return None
    if paths and all(files.outside(path) and "/plans/" in path for path in paths):
        kind = "message"  # a plan that the host keeps outside the project only talks about the work
    return Passage(
        at=(step, 0),
        line=event.line,
        actor=event.actor,
        kind=kind,
        text=text,
        paths=paths,
        title=title[: _LABEL_WIDTH * READ_PER_SHOWN],
        cut=size > _MOST_CHARACTERS,
    )


def _indexed_part(text: str, paths: Sequence[str]) -> str:
    """The start of a text, less the values if it is written to a file of secrets."""
    start = text[:_MOST_CHARACTERS]
    return _VALUE.sub("", start) if any(map(_SECRET_FILE.search, paths)) else start


@lru_cache(maxsize=1)  # a final message is asked for again with each request that is scored
def _sentences(text: str) -> str:
    return _marked(ADDED, _SENTENCE_END.sub("\n", text[:_MOST_CHARACTERS]))


def _hunks(old: str, new: str) -> str:
    """The removed lines and then the added ones, each with the few unchanged lines around it."""
    if not old:
        return _marked(ADDED, new)
    before, after = (list(filter(None, map(str.strip, text.split("\n")))) for text in (old, new))
    kept = set(before).intersection(after)
    marked = _near_changes(before, kept, REMOVED) + _near_changes(after, kept, ADDED)
    lines = zip(marked, _words_by_line("\n".join([line for _, line in marked])), strict=False)
    return "\n".join([mark + words for (mark, _), words in lines if words])


def _near_changes(lines: list[str], kept: set[str], mark: str) -> list[tuple[str, str]]:
    if not kept:
        return [(mark, line) for line in lines]
    changed = [at for at, line in enumerate(lines) if line not in kept]
    near = {other for at in changed for other in range(at - _CONTEXT_LINES, at + _CONTEXT_LINES + 1)}
    return [(UNCHANGED if line in kept else mark, line) for at, line in enumerate(lines) if at in near]


def _marked(mark: str, text: str) -> str:
    return "\n".join([mark + words for words in _words_by_line(text) if words])


def _words_by_line(text: str) -> Iterator[str]:
    return map(" ".join, map(str.split, spaced(text).split("\n")))
