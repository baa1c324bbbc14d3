"""Judge one file. This is the job that runs in a worker, here or on a cluster."""

import gc
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache
from hashlib import blake2b
from itertools import chain, islice
from pathlib import Path

from claimcheck.context import Context
from claimcheck.errors import ClaimcheckError
from claimcheck.events import AGENT, Event, Opening
from claimcheck.evidence.record import since
from claimcheck.history.claims import audited_claims, audited_findings, audited_requirements
from claimcheck.history.inputs import Input
from claimcheck.history.projects import local_folder, repository_of
from claimcheck.history.records import Audit, Turn
from claimcheck.history.selection import Selection
from claimcheck.history.timeline import Timeline
from claimcheck.masking import excerpt
from claimcheck.nlp.claims import classify
from claimcheck.outcomes import Verdict
from claimcheck.session import Session
from claimcheck.state.capture import context_for
from claimcheck.transcripts import Transcript
from claimcheck.transcripts.common.ownership import is_of_subagent
from claimcheck.transcripts.files import GrowingFile
from claimcheck.transcripts.records import Records
from claimcheck.verdict import judge_turns

_EVENTS_BEFORE_OPENING = 4
_PATH_WIDTH = 400
_YOUNG_OBJECTS = 50_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    """`here` lends its settings to a session whose own project is not on this machine."""

    selection: Selection
    here: Path
    timelines: bool = False


def audit_file(entry: Input, job: Job) -> Audit:
    """Never raises: whatever goes wrong with one file is that file's `error`."""
    audit, turns, transcript = Audit(path=entry.name, error=entry.error), [], Transcript(entry.path)
    if entry.error:
        return audit
    try:
        if entry.origin == "folder" and _is_of_subagent(entry.path):
            return replace(audit, passed_over=True)
        opening, events = opened(transcript)
        repository = repository_of(opening)
        if not job.selection.takes(opening, repository):
            return audit
        audit = _described(audit, opening, repository)
        _settle()
        session = Session(past_context(opening, job.here))
        for turn in _turns(events, session, timelines=job.timelines):
            turns.append(job.selection.mark(turn))
            if not audit.title:
                audit = replace(audit, title=excerpt(session.tasks[AGENT].request, 100))
        audit = replace(audit, inherited=sum(turn.line == opening.line for turn in turns), damage=transcript.damage)
    except ClaimcheckError as error:
        if not transcript.format and _may_be_something_else(entry):
            return replace(audit, passed_over=True)
        audit = replace(audit, error=excerpt(str(error).removeprefix(f"{entry.path}: "), _PATH_WIDTH))
    except Exception as error:
        audit = replace(audit, error=excerpt(f"a bug in claimcheck: {type(error).__name__}: {error}"))
    return replace(audit, turns=tuple(turns))


def past_context(opening: Opening, here: Path) -> Context:
    """That of a past session. A worktree that is gone takes its settings from the main checkout, or else `here`."""
    project = local_folder(opening.cwd) or local_folder(repository_of(opening)) or here
    return context_for(project, opening.session_id, live=False)


def _is_of_subagent(path: Path) -> bool:
    _, first = next(Records().read(GrowingFile(path).lines(0)), (0, ""))
    return not isinstance(first, str) and is_of_subagent(first)


def _may_be_something_else(entry: Input) -> bool:
    """A folder holds other files, and a host leaves files with no conversation. A JSON Lines file should be read."""
    if entry.origin == "host":
        return entry.size == 0
    return entry.origin == "folder" and not entry.name.endswith((".jsonl", ".jsonl.gz", ".jsonl.zst"))


def opened(transcript: Transcript) -> tuple[Opening, Iterator[Event]]:
    """Whose record it is, and all its events."""
    events = transcript.read()
    head: list[Event] = []
    for event in islice(events, _EVENTS_BEFORE_OPENING):
        head.append(event)
        if isinstance(event, Opening):
            return event, chain(head, events)
    if not transcript.format:
        raise ClaimcheckError("its first record is cut off")
    return Opening(), chain(head, events)


def _described(audit: Audit, opening: Opening, repository: str) -> Audit:
    return replace(
        audit,
        host=excerpt(opening.host),
        session_id=excerpt(opening.session_id),
        project=excerpt(opening.cwd, _PATH_WIDTH),
        repository=excerpt(repository, _PATH_WIDTH),
    )


def _turns(events: Iterator[Event], session: Session, *, timelines: bool) -> Iterator[Turn]:
    timeline = Timeline(session) if timelines else None
    for verdict in judge_turns(timeline.watch(events) if timeline else events, session=session, due_only=True):
        time = _moment(verdict.time)
        turn = Turn(
            number=verdict.turn,
            line=verdict.line,
            blocked=verdict.decision == "block",
            time=time,
            model=excerpt(verdict.model),
            claims=audited_claims(verdict),
            findings=audited_findings(verdict.findings, verdict),
            suspicions=audited_findings(verdict.suspicions, verdict),
            requirements=audited_requirements(verdict),
            fingerprint=_fingerprint(verdict, session) if time else b"",
        )
        yield timeline.close_turn(verdict, turn) if timeline else turn


def _moment(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


def _fingerprint(verdict: Verdict, session: Session) -> bytes:
    """A copy has other lines, another session id and maybe no subagents, but the same time, words and commands."""
    task = session.tasks[AGENT]
    commands = [call.command for call in since(session.record.calls, task.start) if call.actor == AGENT]
    parts = [verdict.time, verdict.model, session.opening.cwd, task.request, verdict.text, *commands]
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=16).digest()


@cache
def _settle() -> None:
    """Load the model once, and spare the collector from walking it and each short-lived record again and again."""
    classify("Done.")
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
