"""`claimcheck status`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from claimcheck.errors import ClaimcheckError

if TYPE_CHECKING:
    from claimcheck.session import Session

_OPENING_EVENTS = 20


@click.command("status")
@click.argument("path", required=False, type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="The same, as one JSON object.")
def command(path: Path | None, as_json: bool) -> None:
    """Show a session's requirements as a checklist.

    With no PATH, it is this project's newest session, with today's plan and contract files.
    """
    from claimcheck.report.status import status_json, status_text

    session = _read(path or _newest(), current=path is None)
    click.echo(json.dumps(status_json(session)) if as_json else status_text(session))


def _newest() -> Path:
    from claimcheck import hosts
    from claimcheck.state.folder import project_root

    root = project_root(Path.cwd())
    for path in hosts.sessions(root):
        return path
    raise ClaimcheckError(f"found no session that began in {root}; name a transcript")


def _read(path: Path, *, current: bool) -> "Session":
    """Takes no snapshot: that is the hook's job, and an agent may run this command."""
    from dataclasses import replace
    from itertools import chain, islice

    from claimcheck.events import Opening
    from claimcheck.session import Session
    from claimcheck.state.capture import context_for
    from claimcheck.state.contracts import contracts_for
    from claimcheck.state.plans import plans_now
    from claimcheck.transcripts import read_events

    events = read_events(path)
    head = list(islice(events, _OPENING_EVENTS))
    session_id = next((event.session_id for event in head if isinstance(event, Opening)), "")
    context = context_for(Path.cwd(), session_id, live=False)
    if current:
        contracts = contracts_for(session_id) if session_id else ()
        context = replace(context, contracts=contracts, plans=plans_now(Path.cwd(), contracts))
    session = Session(context)
    session.feed(chain(head, events))
    return session
