"""An agent or a subagent wants to stop."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from claimcheck.errors import ClaimcheckError
from claimcheck.events import AGENT
from claimcheck.hook import delivery
from claimcheck.hook.passing import once
from claimcheck.hook.sessions import Sessions
from claimcheck.hosts.base import Payload, Reply
from claimcheck.outcomes import Verdict
from claimcheck.settings import Settings
from claimcheck.state.authorship import end_turn
from claimcheck.state.folder import digest
from claimcheck.state.snapshots import note_agent_edits
from claimcheck.state.tally import Tally, load_tally, save_tally
from claimcheck.state.verdicts import save_verdict

if TYPE_CHECKING:
    from claimcheck.hook.followed import Followed

SKIP_TURNS = 2  # the next turn, and the control itself where the host records it as one
NO_TRANSCRIPT = "claimcheck checks nothing in this session: the host keeps no transcript of it."
UNKNOWN_LANGUAGE = (
    "claimcheck does not know the language of this reply, so replies in it are not checked. "
    "`claimcheck train --data` can teach it."
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Stop:
    """One stop, with its session read and its final message picked out."""

    payload: Payload
    followed: "Followed"
    settings: Settings
    message: str | None

    @property
    def turn(self) -> str:
        """A mark that no other turn has, even after a rewind."""
        return f"{self.payload.turn_id}:{self.followed.turn_line}"

    def save(self, tally: Tally) -> bool:
        return save_tally(self.payload.session_id, tally, self.payload.actor)

    def verdict(self, *, without: frozenset[str] = frozenset()) -> Verdict:
        from claimcheck.verdict import gate

        session = self.followed.session
        context = session.context
        session.context = replace(context, muted=context.muted | without) if without else context
        try:
            return gate(session, final_message=self.message, actor=self.payload.actor, due_only=True)
        finally:
            session.context = context


def on_stop(payload: Payload, sessions: Sessions) -> Reply:
    settings = delivery.settings_for(payload)
    if delivery.is_off(settings):
        return Reply()
    if payload.transcript is None:
        return Reply(notice=once(payload.session_id, NO_TRANSCRIPT)) if payload.actor == AGENT else Reply()
    with sessions.follow(payload) as followed:
        message = followed.final_part(payload.message) if payload.joined and payload.message else payload.message
        stop = Stop(payload=payload, followed=followed, settings=settings, message=message)
        verdict = _judge(stop)
        reply, outcome = _deliver(stop, verdict)
    return replace(reply, afterwards=(*reply.afterwards, partial(_remember, payload, verdict, outcome)))


def _judge(stop: Stop) -> Verdict:
    """A transcript that lags may lack the very run that backs a claim, so a block waits for it. An allow does not."""
    followed = stop.followed
    if not (followed.has_record or followed.wait_for(stop.message or "")):
        raise ClaimcheckError(f"the transcript {stop.payload.transcript} is missing or empty")
    verdict = stop.verdict()
    if verdict.findings and stop.message and followed.wait_for(stop.message, continued=stop.payload.continued):
        return stop.verdict()
    return verdict


def _remember(payload: Payload, verdict: Verdict, outcome: str) -> None:
    note_agent_edits(payload.project, payload.session_id, payload.host)
    if payload.actor == AGENT and outcome != "blocked":
        end_turn(payload.project, payload.session_id)
    with suppress(OSError):  # only `explain` and `wrong` go without
        transcript, actor = str(payload.transcript), payload.actor
        save_verdict(payload.project, payload.session_id, verdict, transcript=transcript, actor=actor, delivery=outcome)


def _deliver(stop: Stop, verdict: Verdict) -> tuple[Reply, str]:
    """The reply, and a word for what was done."""
    before = load_tally(stop.payload.session_id, stop.payload.actor)
    tally, skipped = _begin(stop, before)
    heard = delivery.audible([*verdict.findings, *delivery.warned_of(verdict.suspicions, stop.settings)], stop.settings)
    blocking = delivery.blocking(heard, stop.settings)
    lead, outcome = "not backed", "warned" if heard else "passed"
    if skipped:
        lead, outcome = "skipped as you asked; not backed", "skipped"
    elif blocking and tally.blocks >= stop.settings.max_blocks:
        lead, outcome = f"let the agent stop after {_blocks(tally.blocks)}; still not backed", "capped"
    elif blocking:
        count = partial(stop.save, replace(tally, turn=stop.turn, blocks=tally.blocks + 1))
        if not (stop.payload.continued or stop.followed.sent_back):
            return replace(_block(stop, verdict), afterwards=(count,)), "blocked"
        if count():
            return _block(stop, verdict), "blocked"
        lead, outcome = "cannot write its state, so it blocks only once a turn; still not backed", "capped"
    fresh = [
        item for item in verdict.unconfirmed if digest(item.text) not in tally.told and stop.payload.actor == AGENT
    ]
    lasting = (*_review_notices(stop), *_language_notices(stop, verdict))
    reviews = [notice for notice in lasting if digest(notice) not in tally.told]
    tally = replace(tally, told=[*tally.told, *(digest(item.text) for item in fresh), *map(digest, reviews)])
    if tally != before:
        stop.save(tally)
    notices = (delivery.findings_notice(lead, heard), delivery.unconfirmed_notice(fresh), *reviews)
    return Reply(notice="\n".join(filter(None, notices))), outcome


def _review_notices(stop: Stop) -> list[str]:
    from claimcheck.report.recap import adopted

    contracts = adopted(stop.followed.session) if stop.payload.actor == AGENT else ()
    return [delivery.review_notice(each.path, each.under_review) for each in contracts if each.under_review]


def _language_notices(stop: Stop, verdict: Verdict) -> list[str]:
    unread = stop.payload.actor == AGENT and any(claim.kind == "unknown" for claim in verdict.claims)
    return [UNKNOWN_LANGUAGE] if unread else []


def _begin(stop: Stop, tally: Tally) -> tuple[Tally, bool]:
    """The tally as this stop finds it, and whether the user asked to let this stop pass."""
    session = stop.followed.session
    if tally.blocks and tally.turn != stop.turn and not stop.payload.continued:
        tally = replace(tally, blocks=0)
    if stop.payload.actor != AGENT:
        return tally, False
    skips = [control for control in session.context.controls if control.name == "skip"]
    # The turn is checked too, or a tally that cannot be stored would make one skip last for ever.
    skipped = len(skips) > tally.skips_used and session.turn <= skips[-1].turn + SKIP_TURNS
    return replace(tally, skips_used=len(skips)), skipped


def _block(stop: Stop, verdict: Verdict) -> Reply:
    """The agent hears only of the findings whose mode blocks."""
    blocking = delivery.blocking(verdict.findings, stop.settings)
    if len(blocking) == len(verdict.findings):
        return Reply(block=verdict.message)
    others = [finding for finding in verdict.findings if finding not in blocking]
    message = stop.verdict(without=frozenset(finding.key for finding in others)).message or verdict.message
    return Reply(block=message, notice=delivery.findings_notice("not backed", delivery.audible(others, stop.settings)))


def _blocks(count: int) -> str:
    return "1 block" if count == 1 else f"{count} blocks"
