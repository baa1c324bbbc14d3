"""CI results, as the GitHub and GitLab CLIs report them."""

import re
from collections.abc import Iterator

from claimcheck.events import Command
from claimcheck.evidence.facts import Outcome, Position, Run
from claimcheck.evidence.scripts import kinds_in_name
from claimcheck.evidence.summaries import Summary

_CALLS = {("gh", "pr", "checks"), ("gh", "pr", "view"), ("gh", "run", "list"), ("gh", "run", "view")}
_CALLS |= {("gh", "run", "watch"), ("glab", "ci", "status")}
_STATES: dict[str, Outcome] = {
    **dict.fromkeys(("pass", "success", "✓"), "passed"),
    **dict.fromkeys(("fail", "failure", "failed", "timed_out", "x"), "failed"),
    **dict.fromkeys(("pending", "in_progress", "queued", "running", "waiting", "*"), "running"),
    "cancelled": "interrupted",
}
_CHECKS_ROW = re.compile(r"(?m)^([^\t\n]+)\t(pass|fail|pending)\t")
_LIST_ROW = re.compile(r"(?m)^(completed|in_progress|queued|waiting)\t(\w*)\t[^\t\n]*\t([^\t\n]*)\t([^\t\n]*)\t")
_JOB_ROW = re.compile(r"(?m)^([✓X*]) ([^\n]{1,80}?)(?: in \w+)? \(ID \d+\)")
_WATCHED = re.compile(r"(?m)^\W{0,2}Run (.{1,80}) \(\d+\) (?:has already )?completed with '(\w+)'")
_JSON_OBJECT = re.compile(r"\{[^{}]{1,2000}\}")
_JSON_FIELD = re.compile(r'"(\w{1,30})": ?"([^"]{1,200})"')
_GITLAB_ROW = re.compile(r"(?m)^\((success|failed|running|pending)\) • [^\n]{1,60}\t([^\t\n]+)$")


def is_ci(words: tuple[str, ...]) -> bool:
    return words[:3] in _CALLS and (words[:3] != ("gh", "pr", "view") or "statusCheckRollup" in " ".join(words))


def ci_runs(words: tuple[str, ...], command: str, event: Command, text: str, at: Position) -> Iterator[Run]:
    """A run of the kind "checks" for the whole look, and one for each kind that a job's name gives."""
    jobs, branches = _jobs(text)
    branches |= {words[i + 1] for i, word in enumerate(words[:-1]) if word in ("--branch", "-b")}
    kinds: dict[str, dict[str, Outcome]] = {"checks": jobs}
    for name, outcome in jobs.items():
        for kind in kinds_in_name(name):
            kinds.setdefault(kind, {})[name] = outcome
    for kind, states in kinds.items():
        order: tuple[Outcome, ...] = ("failed", "running", "interrupted", "passed")
        worst: Outcome = next((state for state in order if state in states.values()), "unknown")
        named = tuple(name for name, state in states.items() if state == worst != "passed")
        yield Run(
            at=at,
            line=event.line,
            actor=event.actor,
            kind=kind,
            outcome=worst,
            command=command,
            bare=command,
            spellings=(words,),
            tool="ci",
            summary=Summary(failures=named, passes=tuple(name for name, state in states.items() if state == "passed")),
            places=frozenset(branches),
            via="ci",
        )


def _jobs(text: str) -> tuple[dict[str, Outcome], set[str]]:
    """Each job's latest state, and the branches that they ran on."""
    rows = [*_CHECKS_ROW.findall(text), *((n, s) for s, n in (*_JOB_ROW.findall(text), *_GITLAB_ROW.findall(text)))]
    listed = _LIST_ROW.findall(text)
    newest = [row for row in listed if row[3] == listed[0][3]]
    rows += [(workflow, result or state) for state, result, workflow, _ in reversed(newest)]
    rows += _WATCHED.findall(text)
    described = list(_described(text))
    rows += [(name, state) for name, state, _ in reversed(described)]
    states = {name: _STATES[state.lower()] for name, state in rows if state.lower() in _STATES}
    return states, {row[3] for row in listed} | {place for _, _, places in described[:1] for place in places}


def _described(text: str) -> Iterator[tuple[str, str, list[str]]]:
    """The name, state, branch and commit of each job in `--json` output."""
    for job in _JSON_OBJECT.findall(text):
        fields = dict(_JSON_FIELD.findall(job))
        if state := fields.get("conclusion") or fields.get("bucket") or fields.get("status") or fields.get("state"):
            places = [fields[name] for name in ("headBranch", "headSha") if name in fields]
            yield fields.get("name") or fields.get("workflowName", "CI"), state, places
