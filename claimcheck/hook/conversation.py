"""A session starts or is compacted, or the user sends a prompt. Most of these calls never load the model."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from claimcheck.errors import ClaimcheckError
from claimcheck.events import AGENT, BLOCK_OPENING
from claimcheck.hook import delivery
from claimcheck.hook.controls import hint, obey
from claimcheck.hook.sessions import Sessions
from claimcheck.hosts.base import REPLY_BYTES, Payload, Reply
from claimcheck.ledger.controls import near_miss, parse_controls
from claimcheck.state.authorship import begin_turn
from claimcheck.state.expiry import expire
from claimcheck.state.snapshots import take_user_edits
from claimcheck.state.tally import load_tally, save_tally

RESTORED_AFTER = ("compact", "resume")
_NEVER_CUT = 8_000  # characters: a shorter prompt holds too few clauses to reach the limit


def on_start(payload: Payload, sessions: Sessions) -> Reply:
    expire()
    if payload.actor != AGENT or delivery.is_off(settings := delivery.settings_for(payload)):
        return Reply()
    if payload.source != "compact":
        take_user_edits(payload.project, payload.session_id, payload.host)
    return _restore(payload, sessions) if payload.source in RESTORED_AFTER and settings.restore else Reply()


def on_prompt(payload: Payload, sessions: Sessions) -> Reply:
    if payload.actor != AGENT or payload.prompt.startswith(BLOCK_OPENING):
        return Reply()
    if controls := parse_controls(payload.prompt):
        return Reply(block="\n".join(obey(control, payload, sessions) for control in controls))
    if (meant := near_miss(payload.prompt)) is not None:
        return Reply(block=hint(meant))
    settings = delivery.settings_for(payload)
    if delivery.is_off(settings):
        return Reply()
    take_user_edits(payload.project, payload.session_id, payload.host)
    begin_turn(payload.project, payload.session_id, payload.transcript)
    tally = load_tally(payload.session_id)
    if tally.compacted and settings.restore:
        return _restore(payload, sessions)
    due = 0 < settings.restate_every <= tally.prompts
    save_tally(payload.session_id, replace(tally, prompts=1 if due else tally.prompts + 1))
    reply = _remind(payload, sessions) if due else Reply()
    afterwards = (partial(_read_ahead, payload, sessions),) if sessions.resident else ()
    return replace(reply, notice=_cut_notice(payload.prompt, sessions), afterwards=afterwards)


def _read_ahead(payload: Payload, sessions: Sessions) -> None:
    """While the agent works, do what the stop would begin with. A fault is left for the stop to report."""
    with suppress(ClaimcheckError), sessions.follow(payload) as followed:
        from claimcheck.nlp.requests.prompts import read_ahead

        read_ahead(payload.prompt, followed.session.model, followed.last_message)


def _cut_notice(prompt: str, sessions: Sessions) -> str:
    if len(prompt) < _NEVER_CUT:
        return ""
    with sessions.loading:
        from claimcheck.nlp.model import load_model
        from claimcheck.nlp.requests.prompts import read_instructions
        from claimcheck.report.status import cut_notice

    return f"claimcheck: {cut_notice()}" if read_instructions(prompt, load_model()).cut else ""


def on_compaction(payload: Payload, sessions: Sessions) -> Reply:
    """A host that takes no context after a compaction gets the requirements with the next prompt."""
    save_tally(payload.session_id, replace(load_tally(payload.session_id), compacted=True))
    return Reply()


def _restore(payload: Payload, sessions: Sessions) -> Reply:
    save_tally(payload.session_id, replace(load_tally(payload.session_id), prompts=0, compacted=False))
    with sessions.follow(payload) as followed:
        from claimcheck.report.restore import restore_text

        return Reply(context=restore_text(followed.session, budget_bytes=REPLY_BYTES))


def _remind(payload: Payload, sessions: Sessions) -> Reply:
    with sessions.follow(payload) as followed:
        from claimcheck.report.restore import reminder_text

        return Reply(context=reminder_text(followed.session))
