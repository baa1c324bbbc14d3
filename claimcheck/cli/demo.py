"""`claimcheck demo`: judge a bundled session."""

from importlib.resources import as_file, files

import click


@click.command("demo")
def command() -> None:
    """Judge a bundled session, in which an agent overstates its work twice.

    The blocks are the show, so the exit status is 0.
    """
    from rich.console import Console

    from claimcheck.report import terminal
    from claimcheck.transcripts import read_events
    from claimcheck.verdict import judge_turns

    console = Console(highlight=False)
    with as_file(files(__package__) / "demo.jsonl") as path:
        for verdict in judge_turns(read_events(path)):
            terminal.show(console, verdict)
    console.print("Next: `claimcheck history` audits your own sessions, and `claimcheck install` adds the hooks.")
