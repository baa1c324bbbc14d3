"""CI results and merged pull requests, as the GitHub and GitLab CLIs report them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from claimcheck.events import Command
from claimcheck.evidence import endings, places
from claimcheck.evidence.endings import Ending
from claimcheck.evidence.facts import Outcome, Position, Run
from claimcheck.evidence.readings import StepReading
from claimcheck.evidence.runs import display
from claimcheck.evidence.scripts import kinds_in_name
from claimcheck.evidence.summaries import Summary

_CALLS = {("gh", "pr", "checks"), ("gh", "run", "list"), ("gh", "run", "view"), ("gh", "run", "watch")}
_CALLS |= {("glab", "ci", "status")}
_VIEWS = (("gh", "pr", "view"), ("glab", "mr", "view"))
_STATES: dict[str, Outcome] = {
    **dict.fromkeys(("pass", "success", "✓"), "passed"),
    **dict.fromkeys(("fail", "failure", "failed", "timed_out", "x"), "failed"),
    **dict.fromkeys(("pending", "in_progress", "queued", "running", "waiting", "*"), "running"),
    "cancelled": "interrupted",
}
_WORST_FIRST: tuple[Outcome, ...] = ("failed", "running", "interrupted", "unknown", "passed")
_MAX_OUTPUT = 400_000
_CHECKS_ROW = re.compile(r"(?m)^([^\t\n]+)\t(pass|fail|pending)\t")
_LIST_ROW = re.compile(r"(?m)^(completed|in_progress|queued|waiting)\t(\w*)\t([^\t\n]*)\t([^\t\n]*)\t([^\t\n]*)\t")
_JOB_ROW = re.compile(r"(?m)^([✓X*]) ([^\n]{1,80}?)(?: in \w+)? \(ID \d+\)")
_WATCHED = re.compile(r"(?m)^\W{0,2}Run (.{1,80}) \(\d+\) (?:has already )?completed with '(\w+)'")
_GITLAB_ROW = re.compile(r"(?m)^\((success|failed|running|pending)\) • [^\n]{1,60}\t([^\t\n]+)$")
# What `--jq` or a small script commonly makes of a job: "Lint: completed / success".
_OWN_ROW = re.compile(
    r"(?mi)^(?:([^\n]{1,80}?)[:\t |=/-]{1,5})??(?:completed[:\t |/]{1,3})?"
    r"(success|failure|in_progress|queued|pending)[:\t |/]{0,3}$"
)
_JSON_OBJECT = re.compile(r"\{[^{}]{1,2000}\}")
_JSON_FIELD = re.compile(r'"(\w{1,30})": ?"([^"]{1,200})"')
_HEAD = re.compile(r'"(?:headRefName|headRefOid|headBranch|headSha|head_sha)": ?"([^"\n]{1,200})"')
_RUN_HEADING = re.compile(r"(?m)^[✓X*] (\S+) [^\n]{1,120} · \d+$")
_COMMIT_CHECKS = re.compile(r"/commits/([^/\s]+)/(?:check-runs|status)\b")
_NO_JOBS = re.compile(r"(?m)^no (?:required )?checks reported on |^no runs found")
_MERGED = re.compile(r'(?m)"state": ?"MERGED"|^MERGED\b|^state[:=]\s{0,3}(?:MERGED|merged)\b')

JobStates = dict[str, Outcome]


def is_ci(words: tuple[str, ...]) -> bool:
    """Whether a command asks for the state of CI. A job's log tells no state."""
    if words[0] not in ("gh", "glab") or not {"--log", "--log-failed", "--help"}.isdisjoint(words):
        return False
    line = " ".join(words)
    asks = (
        "statusCheckRollup" in line if words[:3] in _VIEWS else words[1:2] == ("api",) and _COMMIT_CHECKS.search(line)
    )
    return words[:3] in _CALLS or bool(asks)


def asks_host(words: tuple[str, ...]) -> bool:
    return bool(words) and (is_ci(words) or words[:3] in _VIEWS)


def host_runs(
    readings: Sequence[StepReading], ending: Ending, event: Command, text: str, at: Position
) -> Iterator[Run]:
    """A run of the kind "checks" for a look at CI, one for each kind that a job's name gives, and one for a merge."""
    reading = readings[at[1]]
    words, command = reading.core.words, display(reading.step)
    look = Run(at=at, line=event.line, actor=event.actor, kind="checks", outcome="unknown", command=command, via="ci")
    look = replace(look, bare=command, spellings=(words,), tool="ci")
    targets = {_target(other.core.words) for other in readings if asks_host(other.core.words)}
    several = len(targets) > 1 or any("$" in word for word in _target(words))
    raw = event.output[-_MAX_OUTPUT:]  # `tidy` cuts a long line of JSON short
    if words[:3] in _VIEWS and not several and _MERGED.search(raw):
        yield replace(look, kind="merge", outcome="passed", places=frozenset(_places(words, raw)))
    if not is_ci(words):
        return
    jobs, branches = _listed(text, raw) if words[2:3] == ("list",) else (_jobs(text, raw), set())
    if not jobs:
        jobs = _own_rows(text, sole=sum(not endings.prints_little(other.step) for other in readings) == 1)
    if not jobs and ending == Ending("passed", exact=True) and _status_tells(words):
        jobs = {"CI": "passed"}
    if not jobs and _NO_JOBS.search(text):
        look = replace(look, outcome="empty")
    if several:  # the output does not say which of the pull requests or runs a row belongs to
        jobs = {name: "passed" if _all_pass(text, jobs) else "unknown" for name in jobs}
    reached = _places(words, "" if several or words[2:3] == ("list",) else raw) | (set() if several else branches)
    look = replace(look, places=frozenset(reached), partial=endings.drops_lines(reading.step, text))
    kinds: dict[str, JobStates] = {"checks": jobs}
    for name, outcome in jobs.items():
        for kind in kinds_in_name(name):
            kinds.setdefault(kind, {})[name] = outcome
    for kind, states in kinds.items():
        worst: Outcome = next((state for state in _WORST_FIRST if state in states.values()), look.outcome)
        named = tuple(name for name, state in states.items() if state == worst and worst not in ("passed", "unknown"))
        passes = tuple(name for name, state in states.items() if state == "passed")
        yield replace(look, kind=kind, outcome=worst, summary=Summary(failures=named, passes=passes))


def _target(words: tuple[str, ...]) -> tuple[str, ...]:
    """What a look is at. Two looks at one pull request have the same target, whatever they print."""
    return (words[1], *places.operands(words[3:])[:1], *_flag_values(words, "--branch", "-b", "--repo", "-R"))


def _flag_values(words: tuple[str, ...], *flags: str) -> list[str]:
    return [words[index + 1] for index, word in enumerate(words[:-1]) if word in flags]


def _places(words: tuple[str, ...], raw: str) -> set[str]:
    found = {*_flag_values(words, "--branch", "-b", "--commit", "-c"), *_COMMIT_CHECKS.findall(" ".join(words))}
    if words[1] in ("pr", "mr"):
        found.add(places.request_named(words[3:]) or "".join(places.operands(words[3:])[:1]))
    heads = set(_HEAD.findall(raw)) or set(_RUN_HEADING.findall(raw))
    return {place for place in found | (heads if len(heads) <= 2 else set()) if place and "$" not in place}


def _status_tells(words: tuple[str, ...]) -> bool:
    return "--exit-status" in words or (words[2:3] == ("checks",) and "--json" not in words)


def _all_pass(text: str, jobs: JobStates) -> bool:
    rows = (*(state for _, state in _CHECKS_ROW.findall(text)), *(state for state, _ in _JOB_ROW.findall(text)))
    lists = _LIST_ROW.search(text)
    return not lists and {*jobs.values(), *(_STATES[state.lower()] for state in rows)} == {"passed"}


def _states(rows: Sequence[tuple[str, str]]) -> JobStates:
    """Each job's state in its last row."""
    return {name: _STATES[state.lower()] for name, state in rows if state.lower() in _STATES}


def _jobs(text: str, raw: str) -> JobStates:
    """The jobs of one pull request or run. Of several polls, the last counts."""
    rows = [*_CHECKS_ROW.findall(text), *((n, s) for s, n in (*_JOB_ROW.findall(text), *_GITLAB_ROW.findall(text)))]
    described: JobStates = {}
    for fields in _objects(raw):
        for name, state in _states([_job(fields)]).items():
            # JSON may list a job's reruns in any order, so a failure beside another state decides nothing.
            earlier = described.get(name, state)
            doubted = earlier == "unknown" or (earlier != state and "failed" in (earlier, state))
            described[name] = "unknown" if doubted else state
    return described | _states([*rows, *_WATCHED.findall(text)])


def _listed(text: str, raw: str) -> tuple[JobStates, set[str]]:
    """The workflows of the newest commit in a list of runs, and its branch and hash."""
    if rows := _LIST_ROW.findall(text):
        newest = [row for row in rows if (row[2], row[4]) == (rows[0][2], rows[0][4])]
        return _states([(name, result or state) for state, result, _, name, _ in reversed(newest)]), {rows[0][4]}
    objects = list(_objects(raw))
    commits = [[fields.get(key) for key in ("headBranch", "headSha", "displayTitle")] for fields in objects]
    same = [fields for fields, commit in zip(objects, commits, strict=True) if commit == commits[0]]
    where = {place for commit in commits[:1] for place in commit[:2] if place}
    return _states([_job(fields) for fields in reversed(same)]), where


def _own_rows(text: str, *, sole: bool) -> JobStates:
    """Rows in a shape that the agent chose. They show a failure only if no other step can have printed them."""
    states = _states([(name or "CI", state) for name, state in _OWN_ROW.findall(text)])
    return {name: "unknown" if state == "failed" and not sole else state for name, state in states.items()}


def _objects(raw: str) -> Iterator[dict[str, str]]:
    return (dict(_JSON_FIELD.findall(job)) for job in _JSON_OBJECT.findall(raw))


def _job(fields: dict[str, str]) -> tuple[str, str]:
    """A job's name and state. `--jq` may have given the state any key."""
    name = fields.get("name") or fields.get("context") or fields.get("workflowName", "")
    state = fields.get("conclusion") or fields.get("bucket") or fields.get("status") or fields.get("state")
    renamed = (value for value in fields.values() if name and value != name and value.lower() in _STATES)
    return name or "CI", state or next(renamed, "")
