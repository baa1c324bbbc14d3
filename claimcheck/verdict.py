"""The gate: the only place that decides."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace

from claimcheck.context import Context
from claimcheck.events import AGENT, Event, Message, Rewind
from claimcheck.outcomes import Match, Verdict
from claimcheck.report.block import block_message
from claimcheck.rules.catalog import find_rule
from claimcheck.rules.review import match_text, review
from claimcheck.session import Session, starts_turn
from claimcheck.transcripts import read_events

Source = str | os.PathLike[str] | Iterable[object] | Session


def gate(
    source: Source,
    *,
    final_message: str | None = None,
    context: Context | None = None,
    actor: str = AGENT,
    due_only: bool = False,
) -> Verdict:
    """Judge the last turn of a transcript file, a list of events or of API messages, or a `Session`.

    `final_message` stands in for the turn's last message, which a transcript may not hold yet. With a subagent as
    `actor`, that subagent's claims are held to its own assignment. `due_only` leaves out of `requirements` those that
    cannot bear on the decision, which saves most of the time in a long session.
    """
    session = _session(source, context)
    settings, muted = session.context.settings, session.context.muted
    for name in settings.rules:
        find_rule(name)
    task = session.tasks.get(actor)
    final = task.final if task and task.final else Message(text="")
    if final_message is not None:
        final = replace(final, text=final_message)

    found = review(session, final.text, actor, due_only=due_only)
    grounds, watched = found.faults, found.suspicions
    if settings.mode == "strict":
        suspected = {(finding.claim, finding.kind) for finding in watched}
        grounds, watched = (*grounds, *watched, *(f for f in found.doubts if (f.claim, f.kind) not in suspected)), ()
    findings, suspicions = (
        tuple(f for f in (replace(f, line=f.line or final.line) for f in each) if muted.isdisjoint(f.keys))
        for each in (grounds, watched)
    )
    return Verdict(
        decision="block" if findings else "allow",
        message=block_message(findings),
        claims=found.claims,
        findings=findings,
        suspicions=suspicions,
        requirements=found.requirements,
        unconfirmed=found.unconfirmed,
        turn=session.turn,
        line=final.line,
        text=final.text,
        time=final.time,
        model=final.model,
    )


def judge_turns(
    events: Iterable[Event], context: Context | None = None, *, session: Session | None = None, due_only: bool = False
) -> Iterator[Verdict]:
    """The verdict on each turn that ends in a message. Pass a `session` to look at its state between verdicts."""
    session = session or Session(context)
    for event in events:
        if session.tasks[AGENT].final and (starts_turn(event) or isinstance(event, Rewind)):
            yield gate(session, due_only=due_only)
        session.add(event)
    if session.tasks[AGENT].final:
        yield gate(session, due_only=due_only)


def match(text: str, source: Source, *, context: Context | None = None) -> Match:
    """Score how well a record covers one claim or requirement."""
    return match_text(text, _session(source, context))


def _session(source: Source, context: Context | None) -> Session:
    if isinstance(source, Session):
        return source
    session = Session(context)
    session.feed(read_events(source) if isinstance(source, str | os.PathLike) else source)
    return session
