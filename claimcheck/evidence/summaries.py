"""Read a tool's own account of a run from its output."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Literal

from claimcheck.evidence.runners import Tool
from claimcheck.masking import strip_escapes

_MAX_OUTPUT = 200_000
_MAX_LINE = 300
_MAX_NAMES = 200
# What task runners and CI put before each line: `web:test: `, `packages/api test: `, `[ci/test] | `.
_PREFIX = re.compile(
    r"(?m)^(?:(?:[@\w][\w/.@-]*[: ](?:test|lint|build|type|check)[\w:-]*:(?: |$))"
    r"|\[(?:test|lint|build|type|check|fmt|format)[\w:-]*\] (?!Complete)|\[[^\]\n]+\] +\| ) *"
)
_ROLES = {
    "passed": "passed pass passing succeeded",
    "failed": "failed fail failing failure failures error errors cancelled",
    "skipped": "skipped skip skips ignored pending todo excluded incomplete",
    "deselected": "deselected filtered",
    "total": "total test tests example examples runs run doctest doctests",
}
_ROLE = {word: role for role, words in _ROLES.items() for word in words.split()}
_NUMBER_FIRST = re.compile(r"(?<![\d.])(\d{1,9}) (?:tests? (?=failed|skipped))?([a-z]+)|(?<=out of )(\d{1,9})")
_WORD_FIRST = re.compile(r"([a-z]+)(?:: *|=| )(\d{1,9})(?![\d.])")
_LABELLED = re.compile(r"(?:failures|failed|errors|skipped|assertions)(?:: *|=)\d|^[#ℹ] ")


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    """`outcome` is None when the output does not say. `line` is the line that says it.

    `failures` and `passes` name the tests, files or packages that the output names.
    """

    outcome: Literal["passed", "failed", "empty", "interrupted"] | None = None
    line: str = ""
    passed: int | None = None
    failed: int = 0
    skipped: int = 0
    deselected: int = 0
    failures: tuple[str, ...] = ()
    passes: tuple[str, ...] = ()


def tidy(output: str) -> str:
    """Output as bare lines of bounded length, without colours, indents or a task runner's prefixes."""
    if len(output) > _MAX_OUTPUT:
        output = f"{output[: _MAX_OUTPUT // 4]}\n{output[-_MAX_OUTPUT * 3 // 4 :]}"
    return _PREFIX.sub("", "\n".join(line.strip()[:_MAX_LINE] for line in strip_escapes(output).splitlines()))


@cache
def _pattern(source: str) -> re.Pattern[str]:
    # A literal line break lets the engine skip ahead, which `^` does not.
    return re.compile(rf"\n(?:{source})[^\n]*", re.MULTILINE)


def _lines(source: str, text: str) -> list[str]:
    return [found[0][1:] for found in _pattern(source).finditer(text)] if source else []


def _names(source: str, text: str) -> tuple[str, ...]:
    found = (match[match.lastindex or 0].strip() for match in _pattern(source).finditer(text)) if source else ()
    return tuple(dict.fromkeys(found))[:_MAX_NAMES]


def _counts(lines: Iterable[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for line in map(str.lower, lines):
        if _LABELLED.search(line):
            pairs = [(word, number) for word, number in _WORD_FIRST.findall(line)]
        else:
            pairs = [(word or "total", number or total) for number, word, total in _NUMBER_FIRST.findall(line)]
        for word, number in pairs:
            if word in _ROLE:
                counts[_ROLE[word]] += int(number)
    if "passed" not in counts and "total" in counts:
        counts["passed"] = max(0, counts["total"] - counts["failed"] - counts["skipped"])
    return counts


def summarise(tool: Tool, text: str) -> Summary:
    """What the `tidy` output `text` says of a run of `tool`."""
    if not any(sign in text for sign in tool.signs):
        return Summary()
    text = "\n" + text
    tallies, passed, failed = (_lines(source, text) for source in (tool.tally, tool.passed, tool.failed))
    counts = _counts(tallies[-1:] if tool.repeats else tallies)
    outcome: Literal["passed", "failed", "empty", "interrupted"]
    if (counts["failed"] or failed) and not (passed and tool.pass_wins):
        outcome, lines = "failed", [line for line in tallies if _counts([line])["failed"]] or failed[:1]
    elif lines := _lines(tool.stopped, text):
        outcome = "interrupted"
    elif counts["passed"] and (tool.counts_decide or passed):
        outcome, lines = "passed", [line for line in tallies if _counts([line])["passed"]] or tallies
    elif (empty := _lines(tool.empty, text)) and not (passed and tool.parts):
        outcome, lines = "empty", empty
    elif tallies and tool.counts_decide and (counts["skipped"] or counts["deselected"] or "passed" in counts):
        outcome, lines = "empty", tallies
    elif passed:
        outcome, lines = "passed", passed
    else:
        return Summary()
    return Summary(
        outcome=outcome,
        line=lines[-1].strip("= "),
        passed=counts.get("passed"),
        failed=counts["failed"],
        skipped=counts["skipped"],
        deselected=counts["deselected"],
        failures=_names(tool.failures, text) if outcome == "failed" else (),
        passes=_names(tool.passes, text),
    )
