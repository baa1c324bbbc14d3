"""`claimcheck history`: audit past sessions."""

import re
import sys
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import click


class Day(click.ParamType[date]):
    name = "date"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> date:
        if ago := re.fullmatch(r"([0-9]{1,4})([dw])", value):
            return datetime.now(UTC).date() - timedelta(days=int(ago[1]) * (7 if ago[2] == "w" else 1))
        try:
            return date.fromisoformat(value)
        except ValueError:
            self.fail(f"{value!r} is neither a date such as 2026-03-31 nor an age such as 30d or 4w", param, ctx)


@click.command("history")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--project", "projects", multiple=True, metavar="FOLDER", help="Only sessions in or under this folder.")
@click.option("--host", "hosts", multiple=True, metavar="NAME", help="Only this host: claude-code, codex, gemini...")
@click.option("--since", type=Day(), help="Only turns from this day on: 2026-03-31, 30d or 4w.")
@click.option("--until", type=Day(), help="Only turns up to and on this day.")
@click.option("--worst", type=click.IntRange(0), default=10, metavar="N", help="List this many cases (default 10).")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON line per turn.")
@click.option("--csv", "as_csv", is_flag=True, help="Print one CSV row per claim.")
@click.option("--html", type=click.Path(path_type=Path), metavar="FILE", help="Also write a page with timelines.")
@click.option("--jobs", "-j", type=click.IntRange(1), metavar="N", help="Use N processes (default: up to one a core).")
@click.option("--dask", default="", metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
def command(
    paths: tuple[str, ...],
    projects: tuple[str, ...],
    hosts: tuple[str, ...],
    since: date | None,
    until: date | None,
    worst: int,
    as_json: bool,
    as_csv: bool,
    html: Path | None,
    jobs: int | None,
    dask: str,
) -> None:
    """Audit past sessions: which claims were backed?

    \b
      claimcheck history
      claimcheck history --project . --since 30d --html report.html
      claimcheck history runs/ --csv > claims.csv

    A PATH is a transcript or a folder of them. With none, it takes every host's sessions. The exit status is 1 if a
    turn would have been blocked, and 2 if a file cannot be read.
    """
    if as_json and as_csv:
        raise click.UsageError("--json and --csv both print to stdout; choose one")
    if jobs and dask:
        raise click.UsageError("--jobs is for this machine's cores, so it cannot go with --dask")
    if since and until and since > until:
        raise click.UsageError(f"--since {since} is after --until {until}")

    from claimcheck.history.audit import Job
    from claimcheck.history.inputs import find
    from claimcheck.history.selection import Selection, spellings
    from claimcheck.history.workers import audit_all
    from claimcheck.report.history import output, page

    if html:
        page.check_target(html)
    folders = tuple(spelling for project in projects for spelling in spellings(project))
    selection = Selection(projects=folders, hosts=tuple(host.lower() for host in hosts), since=since, until=until)
    inputs = find(paths, selection)
    audits = audit_all(inputs, Job(selection=selection, here=Path.cwd(), timelines=bool(html)), jobs=jobs, dask=dask)
    form: output.Form = "json" if as_json else "csv" if as_csv else "terminal"
    with closing(audits):
        totals = output.report(audits, len(inputs), form=form, html=html, worst=worst)
    sys.exit(2 if totals.unreadable else int(totals.overall.blocked > 0))
