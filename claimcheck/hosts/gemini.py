"""Gemini CLI."""

from collections.abc import Mapping
from pathlib import Path

from claimcheck.hosts.base import (
    TIMEOUT_SECONDS,
    Fields,
    Host,
    Moment,
    folder_from,
    is_within,
    newest_first,
    text_of,
)

_EVENTS: Mapping[str, Moment] = {"AfterAgent": "stop", "SessionStart": "start", "BeforeAgent": "prompt"}


class Gemini(Host):
    name = "gemini"
    title = "Gemini CLI"
    program = "gemini"
    events = _EVENTS
    timeout = TIMEOUT_SECONDS * 1000
    project_variable = "GEMINI_PROJECT_DIR"
    message_field = "prompt_response"
    joins_messages = True
    blocks_on_missing_command = True
    runs_powershell = True

    def sent(self, fields: Fields) -> bool:
        event = text_of(fields, "hook_event_name")
        return event in self.events and (event != "SessionStart" or "timestamp" in fields)

    def home(self) -> Path:
        return folder_from("GEMINI_CLI_HOME", Path.home()) / ".gemini"

    def settings_file(self, project: Path | None = None) -> Path:
        return (project / ".gemini" if project else self.home()) / "settings.json"

    def trust_step(self, *, for_project: bool) -> str:
        return "start `gemini` in this project and trust the folder" if for_project else ""

    def switched_off_by(self, settings: Fields) -> str:
        config = settings.get("hooksConfig")
        return (
            '"hooksConfig": {"enabled": false}' if isinstance(config, dict) and config.get("enabled") is False else ""
        )

    def sessions(self, project: Path | str | None = None) -> list[Path]:
        folders = (self.home() / "tmp").glob("*/chats")
        chosen = (chats for chats in folders if not project or is_within(_folder_of(chats), project))
        return newest_first(path for chats in chosen for path in chats.glob("session-*.jsonl"))


def _folder_of(chats: Path) -> str:
    try:
        return (chats.parent / ".project_root").read_text(encoding="utf-8", errors="replace").strip()
    except OSError:
        return ""
