"""`claimcheck explain`."""

import json
from pathlib import Path

import click

from claimcheck.errors import ClaimcheckError
from claimcheck.masking import excerpt
from claimcheck.outcomes import Verdict

DELIVERIES = {
    "blocked": "The hook sent the agent back.",
    "warned": "The hook told you, and let the agent stop.",
    "capped": "The hook had used up its blocks, and let the agent stop.",
    "skipped": "The hook let the agent stop, as you asked.",
    "passed": "The hook let the agent stop.",
}


@click.command("explain")
@click.argument("path", required=False, type=click.Path(path_type=Path))
@click.option("--turn", type=click.IntRange(min=1), metavar="N", help="The turn of PATH. The default is its last.")
@click.option("--blocked", is_flag=True, help="The last verdict with a finding, even if the agent has since mended it.")
@click.option("--json", "as_json", is_flag=True, help="The verdict with every match, as JSON.")
def command(path: Path | None, turn: int | None, blocked: bool, as_json: bool) -> None:
    """Show why a verdict fell as it did.

    With no PATH, it is the hook's last verdict in this project.
    """
    from claimcheck.report.explanation import explanation
    from claimcheck.state.verdicts import as_masked_json

    if path is None and turn is not None:
        raise click.UsageError("--turn needs the PATH of a transcript")
    verdict, source = _from_transcript(path, turn, blocked=blocked) if path else _from_hook(blocked=blocked)
    click.echo(json.dumps(as_masked_json(verdict)) if as_json else f"{explanation(verdict)}\n\n{source}")
    if verdict.decision == "block":
        raise SystemExit(1)


def _from_hook(*, blocked: bool) -> tuple[Verdict, str]:
    from claimcheck.state.verdicts import last_verdict

    stored = last_verdict(Path.cwd(), blocked=blocked)
    if stored is None:
        what = "finding" if blocked else "verdict"
        raise ClaimcheckError(f"the hook has stored no {what} for this project; name a transcript to explain")
    source = f"{DELIVERIES.get(stored.delivery, '')} Lines are those of {excerpt(stored.transcript, 400)}"
    if not stored.verdict.findings and last_verdict(Path.cwd(), stored.session_id, blocked=True):
        source += "\nAn earlier stop of this session had findings: see `claimcheck explain --blocked`."
    return stored.verdict, source


def _from_transcript(path: Path, turn: int | None, *, blocked: bool) -> tuple[Verdict, str]:
    from itertools import chain, islice

    from claimcheck.events import Opening
    from claimcheck.state.capture import context_for
    from claimcheck.transcripts import read_events
    from claimcheck.verdict import judge_turns

    events = read_events(path)
    head = list(islice(events, 20))
    session_id = next((event.session_id for event in head if isinstance(event, Opening)), None)
    chosen, last_turn = None, 0
    for verdict in judge_turns(chain(head, events), context_for(Path.cwd(), session_id, live=False)):
        last_turn = verdict.turn
        if turn in (None, verdict.turn) and (verdict.findings or not blocked):
            chosen = verdict
    if chosen is None:
        wanted = f"{'blocked ' if blocked else 'finished '}turn{f' {turn}' if turn else ''}"
        raise ClaimcheckError(f"{path} has no {wanted}; its last turn is {last_turn}")
    return chosen, f"Lines are those of {excerpt(str(path), 400)}"
