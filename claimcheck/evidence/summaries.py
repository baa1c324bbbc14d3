"""Read a tool's own account of a run from its output."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Literal

from claimcheck.evidence.runners import Tool
from claimcheck.masking import strip_escapes

Said = Literal["passed", "failed", "empty", "interrupted"]

_MAX_OUTPUT = 200_000
_MAX_LINE = 300
_MAX_NAMES = 200
# What task runners and CI put before each line: `web:test: `, `packages/api test: `, `[ci/test] | `.
_PREFIX = re.compile(
    r"(?m)\n(?:(?:[@\w][\w/.@-]*+[: ](?:test|lint|build|type|check)[\w:-]*:(?: |$))"
    r"|\[(?:\w{1,8}[:-])?(?:test|lint|build|type|check|fmt|format)[\w:-]*\] (?!Complete)|\[[^\]\n]+\] +\| ) *"
)
_ROLES = {
    "passed": "passed pass passing succeeded ok",
    "failed": "failed fail failing failure failures error errors cancelled invalid timeout",
    "skipped": "skipped skip skips ignored pending todo excluded incomplete",
    "deselected": "deselected filtered",
    "total": "total test tests example examples runs run doctest doctests property properties spec specs",
}
_ROLE = {word: role for role, words in _ROLES.items() for word in words.split()}
_NUMBER_FIRST = re.compile(r"(?<![\d.])(\d{1,9}) (?:tests? (?=failed|skipped))?([a-z]+)|(?<=out of )(\d{1,9})")
_WORD_FIRST = re.compile(r"([a-z]+)(?:: *|=| )(\d{1,9})(?!\.?\d)")
_LABELLED = re.compile(r"(?:failures|failed|errors|skipped|assertions)(?:: *|=)\d|^[#ℹ] |^\w+: +\d+$")


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    """`outcome` is None when the output does not say. `line` is the line that says it.

    `failures` and `passes` name the tests, files or packages that the output names. `partly_passed` says that a failed
    output also holds the tool's words for success, so the failure may be that of a later step.
    """

    outcome: Said | None = None
    line: str = ""
    passed: int | None = None
    failed: int = 0
    skipped: int = 0
    deselected: int = 0
    failures: tuple[str, ...] = ()
    passes: tuple[str, ...] = ()
    partly_passed: bool = False


UNSAID = Summary()


def tidy(output: str) -> str:
    """Output as bare lines of bounded length, without colours, indents or a task runner's prefixes."""
    if len(output) > _MAX_OUTPUT:
        output = f"{output[: _MAX_OUTPUT // 4]}\n{output[-_MAX_OUTPUT * 3 // 4 :]}"
    lines = [line.strip()[:_MAX_LINE] for line in strip_escapes(output).splitlines()]
    return _PREFIX.sub("\n", "\n".join(["", *lines]))[1:]


@cache
def _pattern(source: str) -> re.Pattern[str]:
    # A literal line break lets the engine skip ahead, which `^` does not.
    return re.compile(rf"\n(?:{source})[^\n]*", re.MULTILINE)


def _lines(source: str, text: str) -> list[str]:
    return [found[0][1:] for found in _pattern(source).finditer(text)] if source else []


def _names(source: str, text: str) -> tuple[str, ...]:
    found = (match[match.lastindex or 0].strip() for match in _pattern(source).finditer(text)) if source else ()
    return tuple(dict.fromkeys(found))[:_MAX_NAMES]


def _counts(tool: Tool, lines: Iterable[str], skips: int = 0) -> Counter[str]:
    """A role that the lines do not count has no key."""
    counts = Counter({"skipped": skips} if skips else {})
    for line in lines:
        if found := next(filter(None, (re.match(source, line) for source in tool.counts)), None):
            for role, number in found.groupdict().items():
                counts[_ROLE[role]] += int(number or 0)
            continue
        words = (re.sub(tool.aside, "", line) if tool.aside else line).lower()
        if _LABELLED.search(words):
            pairs = _WORD_FIRST.findall(words)
        else:
            pairs = [(word or "total", number or total) for number, word, total in _NUMBER_FIRST.findall(words)]
        for word, number in pairs:
            if word in _ROLE:
                counts[_ROLE[word]] += int(number)
    if "passed" not in counts and "total" in counts:
        counts["passed"] = max(0, counts["total"] - counts["failed"] - counts["skipped"])
    return counts


def _decide(tool: Tool, text: str, tallies: list[str], counts: Counter[str]) -> tuple[Said, str] | None:
    """The outcome, and the line that gives it."""

    def tally_of(role: str) -> str:
        return next((line for line in reversed(tallies) if _counts(tool, [line])[role]), tallies[-1])

    passed, failed = _lines(tool.passed, text), _lines(tool.failed, text)
    counted = "passed" in counts and (tool.counts_decide or bool(passed))
    if stopped := _lines(tool.stopped, text):
        return "interrupted", stopped[-1]
    if (counts["failed"] or failed) and not (passed and tool.pass_wins):
        return "failed", tally_of("failed") if counts["failed"] else failed[0]
    if counted:
        return ("passed" if counts["passed"] else "empty"), tally_of("passed")
    if (empty := _lines(tool.empty, text)) and not _lines(tool.ran, text):
        return "empty", empty[-1]
    if passed:
        return "passed", passed[-1]
    # A tool that prints "0 failed" would print "0 passed" too, so that line was cut off.
    if tallies and "failed" not in counts and (counts["skipped"] or counts["deselected"]):
        return "empty", tallies[-1]
    return None


def summarise(tool: Tool, text: str) -> Summary:
    """What the `tidy` output `text` says of a run of `tool`."""
    if not any(map(text.__contains__, tool.signs)):
        return UNSAID
    text = "\n" + text
    tallies = _lines(tool.tally, text) or [line for source in tool.counts for line in _lines(source, text)]
    if tool.repeats:
        tallies = list({line.partition(" ")[0]: line for line in tallies}.values())
    counts = _counts(tool, tallies, len(_lines(tool.skips, text)))
    decided = _decide(tool, text, tallies, counts)
    if decided is None:
        return UNSAID
    outcome, line = decided
    return Summary(
        outcome=outcome,
        line=line.replace("\n", " ").strip("= "),
        passed=counts.get("passed"),
        failed=counts["failed"],
        skipped=counts["skipped"],
        deselected=counts["deselected"],
        failures=_names(tool.failures, text) if outcome == "failed" else (),
        passes=_names(tool.passes, text),
        partly_passed=outcome == "failed"
        and not counts["failed"]
        and bool(counts["passed"] or _lines(tool.passed, text)),
    )


def shows_passes(tool: Tool, text: str) -> bool:
    """Whether the output names a test that passed."""
    return bool(_names(tool.passes, "\n" + text))
