"""Send audits to the views that were asked for. Rows are printed as they come, and only the page keeps them all."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from rich.console import Console

from claimcheck.history.records import Audit
from claimcheck.history.selection import without_copies
from claimcheck.history.totals import Totals
from claimcheck.report.history import page, rows, terminal
from claimcheck.report.history.progress import tracked
from claimcheck.report.history.words import omissions

Form = Literal["terminal", "json", "csv"]


def report(audits: Iterable[Audit], count: int, *, form: Form, html: Path | None, worst: int) -> Totals:
    totals, kept, notices = Totals(worst=worst), [], Console(stderr=True, highlight=False)
    bar = notices.is_terminal and (form == "terminal" or not sys.stdout.isatty())  # rows would be drawn over
    if form == "csv":
        _print(rows.csv_header())
    for audit in without_copies(tracked(audits, count, notices, bar=bar)):
        totals.add(audit)
        if form != "terminal":
            _print(rows.csv_rows(audit) if form == "csv" else rows.json_lines(audit))
        if html:
            kept.append(audit)
    if html:  # first, since a pager that is closed early ends the process
        page.save(page.render(kept, totals), html)
    if form == "terminal":
        terminal.show(Console(highlight=False), totals)
    elif notes := omissions(totals):
        notices.out(f"Not counted: {'; '.join(notes)}.")
    if html:
        notices.out(f"Wrote {html}")
    return totals


def _print(text: str) -> None:
    """As UTF-8 with its own line ends, whatever the console's."""
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
