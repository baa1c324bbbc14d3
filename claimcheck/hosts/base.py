"""The hook protocol that the hosts share, and what each of them must add."""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import ClassVar, Literal

from claimcheck.errors import ClaimcheckError
from claimcheck.events import AGENT, subagent
from claimcheck.transcripts.files import size_and_time
from claimcheck.transcripts.source import first_lines

Fields = Mapping[str, object]
Moment = Literal["stop", "subagent_stop", "start", "prompt", "compaction"]

REPLY_BYTES = 9_800  # Codex cuts the middle out of a longer text, and Claude Code moves it to a file
TIMEOUT_SECONDS = 60
PLUGIN_PREFIX = "claimcheck@"
HOST_FIELD = "claimcheck_host"  # a payload that we make ourselves names its host


@dataclass(frozen=True, slots=True, kw_only=True)
class Payload:
    """One hook call. `project` is the working folder, and `transcript` is the own record of `actor`.

    `message` is the final message, or with `joined`, all the text of the turn.
    `continued` says that a stop hook has already sent the agent back in this turn.
    """

    moment: Moment
    session_id: str
    project: Path
    transcript: Path | None = None
    turn_id: str = ""
    message: str | None = None
    joined: bool = False
    continued: bool = False
    prompt: str = ""
    source: str = ""
    actor: str = AGENT
    host: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Reply:
    """`block` sends the agent back to work, or at a prompt, answers the user in the agent's place.

    `notice` is shown to the user alone, and `context` is given to the agent alone.
    `afterwards` is bookkeeping that the host need not wait for.
    """

    block: str = ""
    notice: str = ""
    context: str = ""
    afterwards: tuple[Callable[[], object], ...] = ()


class Host(ABC):
    """A host's hooks go into its JSON settings, or with `script`, into a JavaScript file made from that template.

    `limit` is what the user must know that the host cannot do.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    program: ClassVar[str]
    events: ClassVar[Mapping[str, Moment]]
    timeout: ClassVar[int] = TIMEOUT_SECONDS
    project_variable: ClassVar[str] = ""
    message_field: ClassVar[str] = "last_assistant_message"
    joins_messages: ClassVar[bool] = False
    blocks_on_missing_command: ClassVar[bool] = False
    runs_powershell: ClassVar[bool] = False  # on Windows
    empty_settings: ClassVar[str] = "{}\n"
    script: ClassVar[str] = ""
    limit: ClassVar[str] = ""

    def sent(self, fields: Fields) -> bool:
        """Whether a payload that does not name its host is this one's."""
        return False

    @abstractmethod
    def home(self) -> Path:
        """The user's folder of settings and sessions."""

    @abstractmethod
    def settings_file(self, project: Path | None = None) -> Path:
        """Where the user's hooks go, or a project's."""

    @abstractmethod
    def sessions(self, project: Path | str | None = None) -> list[Path]:
        """Root transcripts, newest first: all of them, or those that began in or under `project`."""

    def shared_file(self, project: Path) -> Path:
        """Where hooks go that the whole team gets through git."""
        return self.settings_file(project)

    def settings_files(self, project: Path) -> list[Path]:
        """Every file whose hooks run in `project`."""
        return list(dict.fromkeys([self.settings_file(), self.settings_file(project), self.shared_file(project)]))

    def trust_step(self, *, for_project: bool) -> str:
        """What the user must do before a newly installed hook runs."""
        return ""

    def trust_of_hooks(self, project: Path) -> list[tuple[str, str]] | None:
        """Each hook's command and trust status, from a host that can be asked. This may start the host's program."""
        return None

    def switched_off_by(self, settings: Fields) -> str:
        """The setting, if any, with which one of `settings_files` turns all hooks off."""
        return ""

    def has_plugin(self, project: Path) -> bool:
        """Whether the host runs our hooks from the plugin."""
        return False

    def read(self, fields: Fields, environment: Mapping[str, str]) -> Payload | None:
        """None for a call that is no concern of ours. `environment` is the hook's own, with its folder as PWD."""
        moment = self.events.get(text_of(fields, "hook_event_name"))
        if moment is None:
            return None
        here = Path(environment.get("PWD", "."))
        transcript = text_of(fields, "agent_transcript_path" if moment == "subagent_stop" else "transcript_path")
        agent = text_of(fields, "agent_id") or ("unnamed" if moment == "subagent_stop" else "")
        message = fields.get(self.message_field)
        return Payload(
            moment=moment,
            session_id=text_of(fields, "session_id") or Path(transcript).stem or "unnamed",
            project=here / (environment.get(self.project_variable) or text_of(fields, "cwd")),
            transcript=here / Path(transcript).expanduser() if transcript else None,
            turn_id=text_of(fields, "turn_id") or text_of(fields, "prompt_id"),
            message=message if isinstance(message, str) else None,
            joined=self.joins_messages,
            continued=fields.get("stop_hook_active") is True,
            prompt=text_of(fields, "prompt"),
            source=text_of(fields, "source"),
            actor=subagent(agent) if agent else AGENT,
        )

    def word(self, moment: Moment, reply: Reply) -> dict[str, object]:
        """The JSON for stdout. It has no other keys, because one unknown key makes Codex drop a block."""
        output: dict[str, object] = {}
        if reply.block:
            output |= {"decision": "block", "reason": fit(reply.block)}
        if reply.notice:
            output["systemMessage"] = fit(reply.notice)
        if reply.context:
            output["hookSpecificOutput"] = {
                "hookEventName": self.event_for(moment),
                "additionalContext": fit(reply.context),
            }
        return output

    def event_for(self, moment: Moment) -> str:
        return next(event for event, its_moment in self.events.items() if its_moment == moment)


COMMON_EVENTS: Mapping[str, Moment] = {
    "Stop": "stop",
    "SubagentStop": "subagent_stop",
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
}
SCRIPT_EVENTS: Mapping[str, Moment] = {"Stop": "stop", "SessionStart": "start", "UserPromptSubmit": "prompt"}


def hooks_disabled_by(settings: Fields) -> str:
    """Claude Code's switch for all hooks, which other hosts have copied."""
    return '"disableAllHooks": true' if settings.get("disableAllHooks") is True else ""


def text_of(fields: Fields, name: str) -> str:
    value = fields.get(name)
    return value if isinstance(value, str) else ""


def fit(text: str) -> str:
    """Valid UTF-8 of at most `REPLY_BYTES`."""
    data = text.encode(errors="replace")
    if len(data) <= REPLY_BYTES:
        return data.decode()
    return data[: REPLY_BYTES - 3].decode(errors="ignore") + "…"


def folder_from(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser()


def newest_first(paths: Iterable[Path]) -> list[Path]:
    times = {path: found[1] for path in paths if (found := size_and_time(path))}
    return sorted(times, key=times.__getitem__, reverse=True)


def first_rows(path: Path, count: int) -> Iterator[Fields]:
    """The readable JSON objects among a file's first lines."""
    with suppress(OSError, ClaimcheckError), path.open("rb") as file:
        for line in islice(first_lines(file), count):
            with suppress(ValueError, RecursionError):
                if isinstance(row := json.loads(line), dict):
                    yield row


def starting_folder(transcript: Path) -> str:
    """The `cwd` of the first row that has one."""
    return next((folder for row in first_rows(transcript, 200) if (folder := text_of(row, "cwd"))), "")


def is_within(folder: str, project: Path | str) -> bool:
    return bool(folder) and "\0" not in folder and Path(folder).resolve().is_relative_to(Path(project).resolve())
