"""What the user has said to claimcheck in a session."""

from claimcheck.ledger.records import Control
from claimcheck.state.journal import session_journal


def save_control(session_id: str, control: Control) -> None:
    session_journal(session_id).append("control", name=control.name, argument=control.argument, turn=control.turn)


def controls_of(session_id: str) -> tuple[Control, ...]:
    return tuple(
        Control(name=entry.text("name"), argument=entry.text("argument"), turn=entry.number("turn"))
        for entry in session_journal(session_id).entries("control")
    )


def mute(session_id: str, key: str) -> None:
    """`key` is a `Finding.key`."""
    session_journal(session_id).append("mute", key=key)


def muted_in(session_id: str) -> frozenset[str]:
    return frozenset(entry.text("key") for entry in session_journal(session_id).entries("mute"))
