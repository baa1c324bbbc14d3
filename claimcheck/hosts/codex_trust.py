"""Ask Codex which hooks the user has trusted. Granting trust is the user's step alone."""

import json
import subprocess
import threading
from collections.abc import Iterable
from pathlib import Path

from claimcheck import __version__

SECONDS = 15


def trust_by_command(program: str, project: Path) -> list[tuple[str, str]] | None:
    """Each hook that Codex knows in `project`, as its command and its status. None if Codex does not say."""
    requests = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "claimcheck", "version": __version__}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(project)]}},
    ]
    try:
        with subprocess.Popen(
            [program, "app-server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as server:
            assert server.stdin and server.stdout
            watchdog = threading.Timer(SECONDS, server.terminate)
            watchdog.start()
            try:
                server.stdin.write("".join(f"{json.dumps(request)}\n" for request in requests).encode())
                server.stdin.flush()
                return _statuses(server.stdout)
            finally:
                watchdog.cancel()
                server.terminate()
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _statuses(lines: Iterable[bytes]) -> list[tuple[str, str]] | None:
    for answer in map(json.loads, lines):
        if isinstance(answer, dict) and answer.get("id") == 2:
            return [
                (str(hook.get("command")), str(hook["trustStatus"]) if hook.get("enabled", True) else "disabled")
                for folder in answer["result"]["data"]
                for hook in folder["hooks"]
            ]
    return None
