"""GitHub Copilot CLI."""

import json
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from claimcheck import limits
from claimcheck.hosts.base import (
    COMMON_EVENTS,
    Fields,
    Host,
    Moment,
    Payload,
    Reply,
    first_rows,
    fit,
    folder_from,
    hooks_disabled_by,
    is_within,
    newest_first,
    text_of,
)
from claimcheck.transcripts.common.fields import mapping
from claimcheck.transcripts.common.paths import is_plain_name

LAG_SECONDS = 10
_POLL_SECONDS = 0.01
_TAIL_BYTES = 2 * limits.MESSAGE_BYTES
_EVENTS: Mapping[str, Moment] = {**COMMON_EVENTS, "PreCompact": "compaction"}


class Copilot(Host):
    name = "copilot"
    title = "Copilot CLI"
    program = "copilot"
    events = _EVENTS
    project_variable = "COPILOT_PROJECT_DIR"
    runs_powershell = True
    empty_settings = '{\n  "version": 1\n}\n'

    def sent(self, fields: Fields) -> bool:
        if "transcript_path" in fields:
            return "timestamp" in fields and Path(text_of(fields, "transcript_path")).name == "events.jsonl"
        return {"timestamp", "session_id"} <= fields.keys() and bool(fields.keys() & {"source", "prompt"})

    def home(self) -> Path:
        return folder_from("COPILOT_HOME", Path.home() / ".copilot")

    def settings_file(self, project: Path | None = None) -> Path:
        return (project / ".github" if project else self.home()) / "hooks" / "claimcheck.json"

    def trust_step(self, *, for_project: bool) -> str:
        return "start `copilot` in this project and trust the folder" if for_project else ""

    def switched_off_by(self, settings: Fields) -> str:
        return hooks_disabled_by(settings)

    def sessions(self, project: Path | str | None = None) -> list[Path]:
        folder = self.home() / "session-state"
        paths = (*folder.glob("*/events.jsonl"), *folder.glob("*.jsonl"))
        return newest_first(path for path in paths if not project or is_within(_folder_of(path), project))

    def read(self, fields: Fields, environment: Mapping[str, str]) -> Payload | None:
        """A stop brings no final message, so this waits until the transcript has it."""
        if fields.get("agent_id") and fields.get("hook_event_name") != "SubagentStop":
            return None  # a subagent fires the root agent's events as well as its own
        payload = super().read(fields, environment)
        if payload and payload.transcript is None and is_plain_name(payload.session_id):
            home = Path(environment.get("COPILOT_HOME") or self.home())
            return replace(payload, transcript=home / "session-state" / payload.session_id / "events.jsonl")
        if payload and payload.transcript and payload.moment in ("stop", "subagent_stop") and "timestamp" in fields:
            patience = time.monotonic() + LAG_SECONDS
            while not _has_reached(payload.transcript, fields) and time.monotonic() < patience:
                time.sleep(_POLL_SECONDS)
        return payload

    def word(self, moment: Moment, reply: Reply) -> dict[str, object]:
        output = super().word(moment, replace(reply, context=""))
        return output | {"additionalContext": fit(reply.context)} if reply.context else output


def _folder_of(transcript: Path) -> str:
    start = mapping(next(first_rows(transcript, 1), {}).get("data"))
    return text_of(mapping(start.get("context")), "cwd")


def _has_reached(transcript: Path, stop: Fields) -> bool:
    """Whether the file has a row as late as the stop, or ends in a final message that no stop has judged yet.

    After a block, the last message in the file may be the one that was blocked, so only the time can tell.
    """
    for row in _last_rows(transcript):
        kind, data = row.get("type"), mapping(row.get("data"))
        if text_of(row, "timestamp") >= text_of(stop, "timestamp"):
            return True
        if stop.get("stop_hook_active"):
            return False
        if kind in ("assistant.message", "user.message") or (kind, data.get("hookType")) == ("hook.end", "agentStop"):
            is_final = kind == "assistant.message" and not data.get("toolRequests")
            return is_final and row.get("agentId") == stop.get("agent_id")
    return False


def _last_rows(transcript: Path) -> Iterator[Fields]:
    """Newest first."""
    with suppress(OSError), transcript.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
        for line in reversed(file.read().splitlines()):
            with suppress(ValueError, RecursionError):
                yield mapping(json.loads(line))
