"""`claimcheck doctor`."""

import json
from dataclasses import asdict
from pathlib import Path

import click

COLOURS = {"ok": "green", "note": "yellow", "problem": "red"}


@click.command("doctor")
@click.option("--json", "as_json", is_flag=True, help="One JSON object per check.")
def command(as_json: bool) -> None:
    """Find what is wrong with the set-up, and say how to fix it.

    Sends a false claim through each installed hook. Exits 1 if there is a problem.
    """
    from rich.console import Console
    from rich.text import Text

    from claimcheck.setup.doctor import as_text, examine

    checkups = examine(Path.cwd())
    console = Console(soft_wrap=True)
    for checkup in checkups:
        if as_json:
            click.echo(json.dumps(asdict(checkup)))
        else:
            line = Text(as_text([checkup]))
            line.stylize(COLOURS[checkup.status], 0, len(checkup.status))
            console.print(line)
    if any(checkup.status == "problem" for checkup in checkups):
        raise SystemExit(1)
