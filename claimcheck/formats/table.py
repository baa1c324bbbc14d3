"""Every format that can be read. The first record that one of them recognises settles it for the whole file."""

from collections.abc import Callable
from dataclasses import dataclass

from claimcheck.formats.base import Origin, Reader
from claimcheck.formats.claude import session, stream
from claimcheck.formats.codex import rollout
from claimcheck.formats.fields import Record


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    recognises: Callable[[Record], bool]
    reader: Callable[[Origin], Reader]


FORMATS = (
    Format("claude-code", session.recognises, session.SessionReader),
    Format("claude-stream", stream.recognises, stream.StreamReader),
    Format("codex", rollout.recognises, rollout.RolloutReader),
)


def format_of(record: Record) -> Format | None:
    return next((entry for entry in FORMATS if entry.recognises(record)), None)
