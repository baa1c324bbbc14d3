"""The final messages that a user can give feedback on."""

from pathlib import Path

from claimcheck.errors import ClaimcheckError
from claimcheck.events import Message
from claimcheck.masking import printable
from claimcheck.nlp.clauses import clauses
from claimcheck.state.verdicts import StoredVerdict, last_verdict
from claimcheck.transcripts import read_events
from claimcheck.verdict import judge_turns


def final_messages(path: Path, turn: int | None = None) -> list[str]:
    """Of one turn, or of them all."""
    verdicts = [(verdict.turn, verdict.text) for verdict in judge_turns(read_events(path))]
    if chosen := [text for number, text in verdicts if turn in (None, number)]:
        return chosen
    raise ClaimcheckError(f"{path} has no finished turn{f' {turn}' if turn else ''}")


def last_judged(project: Path, *, blocked: bool = False) -> str:
    """The message behind the hook's last verdict. State keeps only its claims, so it is read from the transcript."""
    stored = last_verdict(project, blocked=blocked)
    if stored is None:
        what = "block" if blocked else "verdict"
        raise ClaimcheckError(f"the hook has stored no {what} for this project; name a transcript, or use --text")
    path = Path(stored.transcript)
    claims = list(dict.fromkeys(claim.text for claim in stored.verdict.claims))
    if not claims:
        return final_messages(path, stored.verdict.turn)[-1]
    return (path.is_file() and _message_with(claims[0], stored)) or "\n\n".join(claims)


def _message_with(claim: str, stored: StoredVerdict) -> str:
    """The transcript may have lagged behind the hook, so the message can come after the stored line."""
    for event in read_events(Path(stored.transcript)):
        if not isinstance(event, Message) or event.actor != stored.actor or event.line < stored.verdict.line:
            continue
        if any(claim in printable(clause.whole) for clause in clauses(event.text)):
            return event.text
    return ""
