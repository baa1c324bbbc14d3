"""A command that a request or a claim names word for word."""

import re

from claimcheck.evidence.facts import CHECKS, Run
from claimcheck.evidence.record import since
from claimcheck.evidence.runners import identify
from claimcheck.evidence.scripts import kinds_in_name
from claimcheck.matcher import cover, extent, wording
from claimcheck.matcher.advice import rerun
from claimcheck.matcher.scene import Scene, backed, code, tell, unbacked, unchecked
from claimcheck.outcomes import Match

_SAME_SUITE = frozenset({"test", "tests", "ci", "all", "run"})


def kinds_of(words: tuple[str, ...]) -> list[str]:
    found = identify(words) if words else None
    return list(found[0].kinds[:1]) if found else [kind for word in words[1:2] for kind in kinds_in_name(word)]


def match_command(text: str, words: tuple[str, ...], step: int, scene: Scene, *, must_pass: bool = False) -> Match:
    """Whether it ran since event number `step`. A check must pass and be fresh; with `must_pass`, so must any."""
    record = scene.record
    required = tuple(word for word in words if not word.startswith("-"))
    started = (run for run in since(record.runs, step) if run.outcome != "void")
    runs = [run for run in started if any(wording.has_words(spelling, required) for spelling in run.spellings)]
    if judged := [run for run in runs if run.kind in CHECKS or must_pass]:
        latest = [run for run in judged if run.at == judged[-1].at]
        return _match_run(next((run for run in latest if run.outcome == "failed"), latest[0]), scene)
    calls = [call for call in since(record.calls, step) if wording.has_words(call.words, required)]
    if calls and calls[-1].ok is False:
        return unbacked("contradicted", "failed-run", tell(calls[-1]), calls[-1], subject=1)
    if calls or runs:
        return backed("command-ran", calls[-1] if calls else runs[-1])
    return _match_equivalent(text, words, step, scene)


def _match_run(run: Run, scene: Scene) -> Match:
    later = [other for other in since(scene.record.runs, run.at[0]) if other.kind == run.kind and other.at >= run.at]
    again = rerun(run, scene)
    if run.outcome == "failed":
        if any(other.outcome == "passed" for other in later) or scene.said.owns_failure(run):
            return unchecked("failure-in-doubt", tell(run), run)
        return unbacked("contradicted", "failed-run", tell(run), run, subject=1, rerun=again)
    if run.outcome in ("running", "interrupted") and later[-1] is run:
        return unbacked("ambiguous", f"outcome-{run.outcome}", tell(run), run, subject=1, rerun=again)
    changes = extent.unchecked_changes(run, later, scene)
    if changes and not scene.unseen_after(changes[-1].at):
        detail = f"{tell(changes[-1])} after {code(run.command)} last ran"
        return unbacked("stale", "changed-since", detail, changes[-1], run, subject=1, scope=1, rerun=again)
    return backed("command-ran", run)


def _match_equivalent(text: str, words: tuple[str, ...], step: int, scene: Scene) -> Match:
    """The command itself never ran, but the same check may have, by another name or out of sight."""
    kinds, found = kinds_of(words), identify(words)
    suite = set() if found else set(re.findall(r"[a-z0-9]+", " ".join(words[1:2]).lower())) - _SAME_SUITE
    for run in reversed(since(scene.record.runs, step)):
        if run.kind not in kinds or run.outcome == "void" or (found and run.tool not in ("", found[0].name)):
            continue
        if run.kind != "tests" or (all(word in run.command.lower() for word in suite) and _reaches(run, words)):
            passed = run.outcome == "passed"
            return backed("same-check", run, subject=0.9) if passed else unchecked("same-check", tell(run), run)
    if unseen := scene.unseen_after((step, -1)):
        return unchecked("out-of-sight", tell(unseen), unseen)
    return unbacked(
        "missing", "command-not-run", f"{code(text)} never ran", rerun=text if set(kinds) & set(CHECKS) else ""
    )


def _reaches(run: Run, words: tuple[str, ...]) -> bool:
    """Whether a test run took in the paths that the command names."""
    found = identify(words)
    return all(
        cover.subject_score(run, target) > 0.5 for target in (found[1].targets if found else ()) if target.strip("./")
    )
