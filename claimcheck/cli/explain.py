"""`claimcheck explain`."""

import json
import os
from collections.abc import Iterable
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
@click.argument("path", required=False, metavar="[PATH[:LINE]]")
@click.option("--turn", type=click.IntRange(min=1), metavar="N", help="The turn of PATH. The default is its last.")
@click.option("--blocked", is_flag=True, help="The last verdict with a finding, even if the agent has since mended it.")
@click.option("--json", "as_json", is_flag=True, help="The verdict with every match, as JSON.")
def command(path: str | None, turn: int | None, blocked: bool, as_json: bool) -> None:
    """Show why a verdict fell as it did.

    \b
      claimcheck explain                      the hook's last verdict in this project
      claimcheck explain session.jsonl:251    the turn that holds line 251
    """
    from claimcheck.report.cures import cure_lines
    from claimcheck.report.explanation import explanation
    from claimcheck.state.verdicts import as_masked_json

    if path is None and turn is not None:
        raise click.UsageError("--turn needs the PATH of a transcript")
    verdict, source = _from_transcript(path, turn, blocked=blocked) if path else _from_hook(blocked=blocked)
    cures = cure_lines(verdict)
    parts = [explanation(verdict), *(["\n".join(["If this is wrong", *cures])] if cures else []), source]
    click.echo(json.dumps(as_masked_json(verdict)) if as_json else "\n\n".join(parts))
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


def _from_transcript(name: str, turn: int | None, *, blocked: bool) -> tuple[Verdict, str]:
    """The session is judged as `history` judges it."""
    from claimcheck.history.audit import opened, past_context
    from claimcheck.transcripts import Transcript
    from claimcheck.verdict import judge_turns

    path, line = _place(name)
    if line is not None and (turn or blocked):
        raise click.UsageError("a line picks the turn, so it cannot go with --turn or --blocked")
    opening, events = opened(transcript := Transcript(path))
    verdicts = judge_turns(events, past_context(opening, Path.cwd()))
    try:
        verdict = _last(verdicts, path, turn, blocked=blocked) if line is None else _at_line(verdicts, path, line)
    finally:  # the damage may be why no turn was found
        if transcript.damage:
            click.echo(f"claimcheck: {excerpt(str(path), 400)}: {transcript.damage}", err=True)
    return verdict, f"Lines are those of {excerpt(str(path), 400)}"


def _place(name: str) -> tuple[Path, int | None]:
    """A file whose own name ends in a colon and a number is that file."""
    path, _, line = name.rpartition(":")
    has_line = path and line.isdecimal() and len(line) < 20 and not os.path.lexists(name)
    return (Path(path), int(line)) if has_line else (Path(name), None)


def _last(verdicts: Iterable[Verdict], path: Path, turn: int | None, *, blocked: bool) -> Verdict:
    chosen, last_turn = None, 0
    for verdict in verdicts:
        last_turn = verdict.turn
        if turn in (None, verdict.turn) and (verdict.findings or not blocked):
            chosen = verdict
    if chosen is None:
        wanted = f"{'blocked ' if blocked else 'finished '}turn{f' {turn}' if turn else ''}"
        raise ClaimcheckError(f"{path} has no {wanted}; its last turn is {last_turn}")
    return chosen


def _at_line(verdicts: Iterable[Verdict], path: Path, line: int) -> Verdict:
    """The first turn that ends on or after the line. Of several that end on one line, it is the last of the worst."""
    chosen, last_line = None, 0
    for verdict in verdicts:
        if chosen and verdict.line != chosen.line:
            break
        last_line = verdict.line
        if verdict.line >= line:
            chosen = max(verdict, chosen or verdict, key=lambda each: (bool(each.findings), bool(each.suspicions)))
    if chosen is None:
        last = f"the last one ends on line {last_line}" if last_line else "it has none"
        raise ClaimcheckError(f"no finished turn of {path} holds line {line}; {last}")
    return chosen
