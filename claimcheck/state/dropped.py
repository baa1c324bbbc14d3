"""Rules of AGENTS.md and the like that the user dropped for a whole project."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from claimcheck.ledger.keys import key_of, masked_key, rule_key
from claimcheck.ledger.records import Requirement
from claimcheck.masking import MASK
from claimcheck.state.folder import read_json, session_dir, write_json
from claimcheck.state.journal import Entry, project_journal

Files = Sequence[tuple[str, str]]
"""The rules files in force: the folder that each governs, and its text."""


def set_dropped(project: Path | str, rule: Requirement, *, dropped: bool) -> None:
    project_journal(project).append("rule", key=rule_key(rule), text=rule.text, dropped=dropped)


def dropped_rules(project: Path | str, session_id: str, files: Files, *, live: bool) -> frozenset[str]:
    """Their keys. An audit gets those that were dropped when the session was last live."""
    path = session_dir(session_id) / "dropped.json"
    stored = read_json(path).get("keys")
    known = frozenset(map(str, stored)) if isinstance(stored, list) else frozenset()
    entries = project_journal(project).entries("rule") if live or known else []
    if not live:
        return known | {_todays_key(entry, files) for entry in entries if entry.text("key") in known}
    latest = {_todays_key(entry, files): entry.fields.get("dropped") for entry in entries}
    keys = frozenset(key for key, dropped in latest.items() if dropped)
    if keys != known:
        with suppress(OSError):
            write_json(path, {"keys": sorted(keys)})
    return keys


def _todays_key(entry: Entry, files: Files) -> str:
    """A key rests on the rule's masked words, and an earlier release masked others. The key also tells its folder."""
    key, text = entry.text("key"), entry.text("text")
    folder = next((each for each in ("", *dict(files)) if masked_key(text, each) == key), None)
    if folder is None:
        return key
    if MASK in text:
        worded = r"\s+".join(map(re.escape, text.split())).replace(re.escape(MASK), r"\S{1,256}")
        found = (re.search(worded, rules) for governed, rules in files if governed == folder)
        text = next((each[0] for each in found if each), text)
    return key_of(text, folder)
