"""Rules of AGENTS.md and the like that the user dropped for a whole project."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from claimcheck.ledger.keys import key_of, masked_key, rule_key
from claimcheck.ledger.records import Requirement
from claimcheck.state.folder import read_json, session_dir, write_json
from claimcheck.state.journal import Entry, project_journal


def set_dropped(project: Path | str, rule: Requirement, *, dropped: bool) -> None:
    project_journal(project).append("rule", key=rule_key(rule), text=rule.text, dropped=dropped)


def dropped_rules(project: Path | str, session_id: str, folders: Collection[str], *, live: bool) -> frozenset[str]:
    """Their keys. An audit gets those that were dropped when the session was last live.

    `folders` are the parts of the project that its rules files govern.
    """
    path = session_dir(session_id) / "dropped.json"
    stored = read_json(path).get("keys")
    known = frozenset(map(str, stored)) if isinstance(stored, list) else frozenset()
    entries = project_journal(project).entries("rule") if live or known else []
    if not live:
        return known | {_todays_key(entry, folders) for entry in entries if entry.text("key") in known}
    latest = {_todays_key(entry, folders): entry.fields.get("dropped") for entry in entries}
    keys = frozenset(key for key, dropped in latest.items() if dropped)
    if keys != known:
        with suppress(OSError):
            write_json(path, {"keys": sorted(keys)})
    return keys


def _todays_key(entry: Entry, folders: Collection[str]) -> str:
    """A key rests on the rule's masked words, and an earlier release masked less. The key also tells its folder."""
    key, text = entry.text("key"), entry.text("text")
    return next((key_of(text, folder) for folder in folders if masked_key(text, folder) == key), key)
