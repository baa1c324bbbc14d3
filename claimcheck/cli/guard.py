"""`claimcheck guard`."""

import json
import os
from dataclasses import asdict
from pathlib import Path

import click

from claimcheck.masking import printable


@click.command("guard")
@click.argument("file", default="REQUIREMENTS.md")
@click.option("--base", metavar="REF", help="The default is the pull request's target, origin/HEAD, main or master.")
@click.option("--staged", is_flag=True, help="For a commit hook: skip the last commit, so that a repair can go in.")
@click.option("--json", "as_json", is_flag=True, help="The file, the base and the faults, as JSON.")
def command(file: str, base: str | None, staged: bool, as_json: bool) -> None:
    """Fail if REQUIREMENTS.md is missing, empty or changed.

    Compares FILE, named from the repository's root, with the base branch: in the last commit, the index and the
    working tree. Exits 1 on a fault, and 2 if the base cannot be found.
    """
    from claimcheck.guard import inspect

    found = inspect(Path.cwd(), file, base=base, staged=staged, environment=os.environ)
    if as_json:
        click.echo(json.dumps(asdict(found)))
    else:
        click.echo(printable("\n".join(found.faults) or f"{found.file} is as {found.base} has it."))
    if found.faults:
        raise SystemExit(1)
