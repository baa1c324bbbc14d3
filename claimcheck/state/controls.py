"""What the user has said to claimcheck in a session."""

from dataclasses import asdict

from claimcheck.ledger.records import Control
from claimcheck.outcomes import finding_key, worded_key
from claimcheck.state.journal import Entry, feedback_journal, session_journal
from claimcheck.state.verdicts import first_release_verdicts


def save_control(session_id: str, control: Control) -> None:
    session_journal(session_id).append("control", **asdict(control))


def controls_of(session_id: str) -> tuple[Control, ...]:
    return tuple(_control(entry, session_id) for entry in session_journal(session_id).entries("control"))


def _control(entry: Entry, session_id: str) -> Control:
    """The first release stored a requirement's id alone. Its last verdicts may still hold the words."""
    name, argument, words, line = entry.text("name"), entry.text("argument"), entry.text("words"), entry.number("line")
    if "words" not in entry.fields and argument.startswith("R"):
        known = (item for stored in first_release_verdicts(session_id) for item in stored.verdict.requirements)
        words, line = next(((item.text, item.line) for item in known if item.id == argument), ("", 0))
    return Control(name=name, argument=argument, turn=entry.number("turn"), words=words, line=line)


def mute(session_id: str, key: str) -> None:
    """`key` is a `Finding.key`."""
    session_journal(session_id).append("mute", key=key)


def muted_in(session_id: str) -> frozenset[str]:
    """The first release keyed a mute by the finding's wording. Its feedback and its last block give today's keys."""
    stored = frozenset(entry.text("key") for entry in session_journal(session_id).entries("mute"))
    if not stored:
        return stored
    places = {
        finding.place_key
        for block in first_release_verdicts(session_id)
        for finding, key in zip(block.verdict.findings, block.keys, strict=False)
        if key in stored
    }
    wrong = feedback_journal().entries("wrong")
    findings = ((entry.text("reason"), entry.text("kind"), entry.text("detail")) for entry in wrong)
    return stored | places | {finding_key(*finding) for finding in findings if worded_key(*finding) in stored}
