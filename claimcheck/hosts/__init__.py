"""The agents that claimcheck hooks into. A new one is a module and an entry in `HOSTS`."""

from pathlib import Path

from claimcheck.hosts import claude_code, codex, gemini
from claimcheck.hosts.base import Fields, Host, newest_first

# Claude Code is last because the others copied its payloads: it takes whatever they do not recognise.
HOSTS: dict[str, Host] = {host.name: host for host in (gemini.Gemini(), codex.Codex(), claude_code.ClaudeCode())}


def detect(fields: Fields) -> Host:
    """The host that sent a hook payload."""
    return next(host for host in HOSTS.values() if host.sent(fields))


def sessions(project: Path | str | None = None) -> list[Path]:
    """Every host's transcripts, or those of one project, newest first. Subagents' files are left out."""
    return newest_first(path for host in HOSTS.values() for path in host.sessions(project))
