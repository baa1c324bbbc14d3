"""The last verdict and the last block of each session, for `explain`, `feedback` and `wrong`."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from claimcheck.events import AGENT
from claimcheck.masking import printable
from claimcheck.outcomes import Claim, Evidence, Finding, Item, Match, Verdict
from claimcheck.state.folder import project_dir, read_json, session_dir, write_json

TEXT_CHARACTERS = 2000


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredVerdict:
    """`verdict` is masked, and its `text` is empty: the final message stays in `transcript`, at `verdict.line`.

    `keys` are the findings' keys from before masking. `delivery` says what the hook did with the verdict.
    """

    verdict: Verdict
    session_id: str
    transcript: str
    actor: str
    keys: tuple[str, ...]
    delivery: str


def save_verdict(
    project: Path | str, session_id: str, verdict: Verdict, *, transcript: str, actor: str, delivery: str
) -> None:
    """Raises `OSError` when the state folder cannot be written."""
    fields = {
        "verdict": as_masked_json(verdict),
        "transcript": transcript,
        "actor": actor,
        "keys": [finding.key for finding in verdict.findings],
        "delivery": delivery,
    }
    for name in ("verdict", "block") if verdict.findings else ("verdict",):
        write_json(session_dir(session_id) / f"last-{name}.json", fields)
        write_json(project_dir(project) / f"{name}.json", {"session_id": session_id})


def last_verdict(project: Path | str, session_id: str | None = None, *, blocked: bool = False) -> StoredVerdict | None:
    """The newest verdict of a session, or else of the project. With `blocked`, the newest that has findings."""
    name = "block.json" if blocked else "verdict.json"
    session_id = session_id or str(read_json(project_dir(project) / name).get("session_id", ""))
    return _read(session_id, f"last-{name}") or _read(session_id, name)


def first_release_verdicts(session_id: str) -> list[StoredVerdict]:
    """The last block and verdict that the first release stored. They stay, to say what its ids and keys stood for."""
    found = (_read(session_id, name) for name in ("block.json", "verdict.json"))
    return [stored for stored in found if stored and stored.actor == AGENT]


def _read(session_id: str, name: str) -> StoredVerdict | None:
    try:
        return _stored(session_id, read_json(session_dir(session_id) / name))
    except (KeyError, TypeError, AttributeError):
        return None


def as_masked_json(verdict: Verdict) -> object:
    """Every field but the final message's text."""
    return _plain(replace(verdict, text=""))


def _plain(value: object) -> object:
    if isinstance(value, str):
        return _safe(value[: TEXT_CHARACTERS * 2])
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Verdict | Claim | Item | Finding | Match | Evidence):
        return {name: _plain(getattr(value, name)) for name in value.__slots__}
    return value


@lru_cache(maxsize=2048)
def _safe(text: str) -> str:
    """Cached, because a long session's requirements are stored again at every stop."""
    return printable(text)[:TEXT_CHARACTERS]


def _stored(session_id: str, row: dict[str, Any]) -> StoredVerdict:
    fields = row["verdict"]
    parts = {
        "claims": tuple(Claim(**_with_match(claim)) for claim in fields["claims"]),
        "findings": tuple(Finding(**finding) for finding in fields["findings"]),
        "suspicions": tuple(Finding(**finding) for finding in fields.get("suspicions", ())),
        "requirements": tuple(Item(**_with_match(item)) for item in fields["requirements"]),
        "unconfirmed": tuple(Item(**_with_match(item)) for item in fields["unconfirmed"]),
    }
    return StoredVerdict(
        verdict=Verdict(**(fields | parts)),
        session_id=session_id,
        transcript=row["transcript"],
        actor=row["actor"],
        keys=tuple(row["keys"]),
        delivery=row["delivery"],
    )


def _with_match(row: dict[str, Any]) -> dict[str, Any]:
    evidence = tuple(Evidence(**step) for step in row["match"]["evidence"])
    return row | {"match": Match(**(row["match"] | {"evidence": evidence}))}
