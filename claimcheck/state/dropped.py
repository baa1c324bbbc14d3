"""Rules of AGENTS.md and the like that the user dropped for a whole project."""

from contextlib import suppress
from pathlib import Path

from claimcheck.ledger.keys import rule_key
from claimcheck.ledger.records import Requirement
from claimcheck.state.folder import read_json, session_dir, write_json
from claimcheck.state.journal import project_journal


def set_dropped(project: Path | str, rule: Requirement, *, dropped: bool) -> None:
    project_journal(project).append("rule", key=rule_key(rule), text=rule.text, dropped=dropped)


def dropped_rules(project: Path | str, session_id: str, *, live: bool = True) -> frozenset[str]:
    """Their keys. An audit gets those that were dropped when the session was last live."""
    path = session_dir(session_id) / "dropped.json"
    stored = read_json(path).get("keys")
    known = frozenset(map(str, stored)) if isinstance(stored, list) else frozenset()
    if not live:
        return known
    latest = {entry.text("key"): entry.fields.get("dropped") for entry in project_journal(project).entries("rule")}
    keys = frozenset(key for key, dropped in latest.items() if dropped)
    if keys != known:
        with suppress(OSError):
            write_json(path, {"keys": sorted(keys)})
    return keys
