"""A command that a request or a claim names word for word."""

import re

from claimcheck.evidence.facts import CHECKS, Run
from claimcheck.evidence.record import since
from claimcheck.evidence.runners import flags_of, identify
from claimcheck.evidence.scripts import kinds_in_name
from claimcheck.matcher import cover, failures, freshness, sight, wording
from claimcheck.matcher.advice import rerun
from claimcheck.matcher.scene import Scene, backed, code, tell, unbacked, unchecked
from claimcheck.outcomes import Match

_SAME_SUITE = frozenset({"test", "tests", "ci", "all", "run"})


def kinds_of(words: tuple[str, ...]) -> list[str]:
    found = identify(words) if words else None
    return list(found[0].kinds[:1]) if found else [kind for word in words[1:2] for kind in kinds_in_name(word)]


def match_command(text: str, words: tuple[str, ...], step: int, scene: Scene, *, is_check: bool = False) -> Match:
    """Whether it ran since event number `step`. A known check, or any with `is_check`, must also be fresh."""
    required = tuple(word for word in words if not word.startswith("-") or word in flags_of("deepens"))
    started = (run for run in since(scene.record.runs, step) if run.outcome != "void")
    runs = [run for run in started if any(wording.has_words(spelling, required) for spelling in run.spellings)]
    if judged := [run for run in runs if run.kind in CHECKS or is_check]:
        latest = [run for run in judged if run.at == judged[-1].at]
        return _match_run(next((run for run in latest if run.outcome == "failed"), latest[0]), scene)
    calls = [call for call in since(scene.record.calls, step) if wording.has_words(call.words, required)]
    if calls and calls[-1].ok is False:
        return unbacked("contradicted", "failed-run", tell(calls[-1]), calls[-1], subject=1)
    if calls or runs:
        return backed("command-ran", calls[-1] if calls else runs[-1])
    return _match_equivalent(text, words, step, scene)


def _match_run(run: Run, scene: Scene) -> Match:
    later = [other for other in since(scene.record.runs, run.at[0]) if other.kind == run.kind and other.at >= run.at]
    if run.outcome == "failed":
        excused = any(other.outcome == "passed" for other in later) or scene.said.owns_failure(run)
        return unchecked("failure-in-doubt", tell(run), run) if excused else failures.contradicted(run, scene)
    if run.outcome in ("running", "interrupted") and later[-1] is run:
        return unbacked("ambiguous", f"outcome-{run.outcome}", tell(run), run, subject=1, rerun=rerun(run, scene))
    change = freshness.unchecked_change(run, later, scene)
    return freshness.stale(run, change, scene) if change else backed("command-ran", run)


def _match_equivalent(text: str, words: tuple[str, ...], step: int, scene: Scene) -> Match:
    """The command itself never ran, but the same check may have, by another name or out of sight."""
    kinds = kinds_of(words)
    for run in reversed(since(scene.record.runs, step)):
        if run.kind in kinds and run.outcome != "void" and _stands_for(run, words):
            return backed("same-check", run) if run.outcome == "passed" else unchecked("same-check", tell(run), run)
    if unseen := sight.gap_after((step, -1), scene):
        return sight.out_of_sight(unseen)
    suggestion = text if set(kinds) & set(CHECKS) else ""
    return unbacked("missing", "command-not-run", f"{code(text)} never ran", rerun=suggestion)


def _stands_for(run: Run, words: tuple[str, ...]) -> bool:
    """Whether a run of the same kind used the same tool, over the paths or the suite that the command names."""
    if run.via == "command" and not flags_of("deepens").intersection(words) <= set(run.spellings[0]):
        return False
    if found := identify(words):
        if found[0].mixed and run.via == "command":
            return run.spellings[0][0] == words[0]
        paths = [target for target in found[1].targets if target.strip("./") and run.kind == "tests"]
        goal = words[1] if words[1:] and f"{words[0]} {words[1]}" in found[0].calls and words[1] != "test" else ""
        if goal and run.via == "command" and run.spellings[0][0] == words[0] and goal not in run.spellings[0]:
            return False  # `mvn test` stops short of `mvn verify`
        return run.tool in ("", found[0].name) and all(cover.subject_score(run, path) > 0.5 for path in paths)
    suite = set(re.findall(r"[a-z0-9]+", " ".join(words[1:2]).lower())) - _SAME_SUITE
    return run.kind != "tests" or all(word in run.command.lower() for word in suite)
