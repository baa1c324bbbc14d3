"""Totals, metrics and batch counts that a command printed."""

import re
from collections.abc import Iterator
from dataclasses import replace

from claimcheck.events import Command
from claimcheck.evidence.facts import Figure

METRICS = (
    "accuracy",
    "precision",
    "recall",
    "f1",
    "auc",
    "rmse",
    "mae",
    "bleu",
    "perplexity",
    "loss",
    "coverage",
    "total",
)
NUMBER = r"\d{1,3}(?:,\d{3}){1,4}(?:\.\d{1,9})?|\d{1,12}(?:\.\d{1,9})?"
_TAIL = 2000
_TABLE = 100_000
_MOST_SHARES = 1000
_LABELLED = {label: re.compile(rf"{label}(?<![a-z]{label})[^\w\n]{{1,6}}({NUMBER})") for label in METRICS}
_COVERAGE_ROW = re.compile(
    r"(?m)^total(?: +\d+){2,4} +(\d+(?:\.\d+)?)%|^(?:all files +\||total:\s{1,40}\(statements\))\s{1,40}(\d+(?:\.\d+)?)"
)
_SHARE = re.compile(r"(?<![\d.])(\d{1,3}(?:\.\d{1,4})?)%|\| {1,9}(\d{1,3}(?:\.\d{1,4})?) (?=\|)")
_COUNTS = re.compile(r"\b(?:wc -l|grep -c|(?:count|len|sum)\(|length\b)")
_LAST_NUMBER = re.compile(r"(?m)^ {0,9}(\d{1,9})(?: \S{1,200}|\n\(1 row\))?\s{0,2}\Z")
_ROWS = re.compile(r"(?m)^(?:copy|insert 0|update) (\d{1,9})\s{0,2}\Z")
_BATCH = re.compile(r"(?<![\d/.])(\d{1,9})(?: of | out of |/)(\d{1,9})(?![\d/.%])")
_SPLIT = re.compile(
    r"(?<![\d.])(\d{1,9}) (?:\w{1,12} )?(?:\w{1,14}ed|ok|sent|done)[,;] (\d{1,9}) (?:failed|errors?|rejected)"
)
_SPLIT_LABELLED = re.compile(
    r"\b(?:\w{1,14}ed|ok|sent): {1,9}(\d{1,9})[,;]?\s{1,3}(?:failed|errors?|rejected): {1,9}(\d{1,9})"
)
_SHORTFALL = re.compile(r"fail|error|skip|could not|unable|converted|processed|uploaded|imported|migrated")


def number(text: str) -> float:
    return float(text.replace(",", ""))


def figures(event: Command, step: int, *, batch: bool) -> Iterator[Figure]:
    """`batch` says that the command is one whose "N of M" may count items of work."""
    tail = event.output[-_TAIL:].lower()

    def figure(label: str, values: tuple[float, ...], found: re.Match[str]) -> Figure:
        text = tail[tail.rfind("\n", 0, found.start()) + 1 :].partition("\n")[0][:120]
        others = tuple(map(number, re.findall(NUMBER, tail)))
        return Figure(
            at=(step, 0), line=event.line, actor=event.actor, label=label, values=values, text=text, others=others
        )

    counted_items = _LAST_NUMBER.search(tail) if _COUNTS.search(event.command[-400:].lower()) else None
    if counted_items := counted_items or _ROWS.search(tail, max(0, len(tail) - 60)):
        yield figure("count", (float(counted_items[1]),), counted_items)
    labels = [label for label in METRICS if label in tail]
    if ("total" in labels or "all files" in tail) and (covered := _COVERAGE_ROW.search(tail)):
        total = figure("coverage", (float(covered[1] or covered[2]),), covered)
        rows = _SHARE.findall(event.output[-_TABLE:])[-_MOST_SHARES:]  # a claim may be about one file's row
        yield replace(total, others=tuple(dict.fromkeys((*total.others, *(float(a or b) for a, b in rows)))))
    for label in labels:
        if hits := list(_LABELLED[label].finditer(tail)):
            yield figure(label, tuple(number(found[1]) for found in hits), hits[-1])
    if batch and _SHORTFALL.search(tail):
        if counted := list(_BATCH.finditer(tail)):
            yield figure("batch", (float(counted[-1][1]), float(counted[-1][2])), counted[-1])
        elif split := _SPLIT.search(tail) or _SPLIT_LABELLED.search(tail):
            yield figure("batch", (float(split[1]), float(split[1]) + float(split[2])), split)
