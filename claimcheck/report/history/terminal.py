"""An audit for a person at a terminal: the totals, then the worst cases."""

from collections.abc import Mapping

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from claimcheck.events import AGENT, USER
from claimcheck.history.totals import Case, Tally, Totals
from claimcheck.masking import excerpt
from claimcheck.report.history.words import MEANINGS, counted, omissions, project_names

_MOST_ROWS = 12


def show(console: Console, totals: Totals) -> None:
    if totals.overall.turns:
        _summary(console, totals)
        console.print(_groups(totals))
    else:
        console.print("No finished turn was found.")
    if totals.worst:
        console.print(Text("Worst cases", "bold"))
    for case in totals.worst:
        _case(console, case)
    if notes := omissions(totals):
        console.print(Text(f"Not counted: {'; '.join(notes)}.", "dim"))


def _summary(console: Console, totals: Totals) -> None:
    tally = totals.overall
    extent = f"{counted(tally.turns, 'turn')} in {counted(totals.sessions, 'session')}"
    console.print(Text(f"{tally.blocked:,} of {extent} would have been blocked.\n", "bold"))
    table = Table(box=None, show_header=False, pad_edge=False)
    table.add_column()
    table.add_column(justify="right")
    table.add_column(style="dim")
    table.add_row("Claims", f"{tally.statuses.total():,}")
    table.add_row(Text("  backed", "green"), f"{tally.statuses['backed']:,}")
    share = "" if tally.unbacked_share is None else f"{_share(tally)} of those checked"
    table.add_row(Text("  unbacked", "bold red"), f"{tally.statuses['unbacked']:,}", share)
    for reason, number in tally.reasons.most_common():
        table.add_row(f"    {reason}", f"{number:,}", MEANINGS[reason])
    table.add_row(Text("  not checked", "yellow"), f"{tally.statuses['not_checked']:,}", "neither passed nor failed")
    console.print(table, "")


def _groups(totals: Totals) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column(overflow="fold", max_width=44)
    for heading in ("Turns", "Backed", "Unbacked", "Share", "Not checked"):
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column("Most often", no_wrap=True)
    for grouping, tallies in totals.groups.items():
        table.add_row(Text(f"By {grouping}", "bold"))
        labels = project_names(tallies) if grouping == "project" else {}
        names = _in_order(grouping, tallies)
        for name in names[:_MOST_ROWS]:
            table.add_row(Text(excerpt(labels.get(name, name), 60) or "unknown"), *_figures(tallies[name]))
        if len(names) > _MOST_ROWS:
            table.add_row(Text(f"and {len(names) - _MOST_ROWS:,} more", "dim"))
        table.add_row()
    return table


def _in_order(grouping: str, tallies: Mapping[str, Tally]) -> list[str]:
    if grouping == "week":
        return sorted(tallies, reverse=True)
    return sorted(tallies, key=lambda name: (-tallies[name].statuses["unbacked"], -tallies[name].turns, name))


def _figures(tally: Tally) -> list[str]:
    backed, unbacked, unchecked = (f"{tally.statuses[status]:,}" for status in ("backed", "unbacked", "not_checked"))
    commonest = max(tally.reasons, key=tally.reasons.__getitem__, default="")
    return [f"{tally.turns:,}", backed, unbacked, _share(tally), unchecked, commonest]


def _share(tally: Tally) -> str:
    return "-" if tally.unbacked_share is None else f"{tally.unbacked_share:.1%}"


def _case(console: Console, case: Case) -> None:
    claim = case.claim
    place = f"{excerpt(case.path, 4096)}:{case.turn.line}"
    console.print(Text.assemble((f"{claim.reason} ", "bold red"), (place, "dim")), soft_wrap=True)
    where = ""
    if claim.evidence:
        step = claim.evidence[0]
        where = f"line {step.line}{'' if step.actor in (AGENT, USER) else ' of a subagent'}: "
    console.print(Padding(Text(f'"{excerpt(claim.text)}"\n{where}{claim.detail}'), (0, 0, 1, 2), expand=False))
