"""Claims that tests, a build, lint or types passed."""

import re
from collections.abc import Sequence
from dataclasses import replace

from claimcheck.evidence import files
from claimcheck.evidence.facts import CHECKS, Change, Fact, Position, Run
from claimcheck.evidence.record import since
from claimcheck.evidence.scripts import kinds_in_name
from claimcheck.matcher import cover, extent, failures, names, wants
from claimcheck.matcher.advice import rerun
from claimcheck.matcher.scene import Scene, backed, code, tell, unbacked, unchecked
from claimcheck.matcher.wants import Want
from claimcheck.nlp.details import Result
from claimcheck.outcomes import Match
from claimcheck.settings import Reason

NOUNS = {"tests": "test run", "build": "build", "lint": "lint run", "types": "type check", "checks": "check"}
BEFORE_RECORD = re.compile(
    r"(?i)\b(?:(?:previous|earlier|last|prior|other) (?:session|conversation|run|commit)|yesterday|last (?:week|night))\b"
)
_PAST = re.compile(r"(?i)\b(?:(?:was|were|had) already|earlier|previously|before (?:the|my|that|this|I))\b")
_PENDING = re.compile(r"(?i)\b(?:pending|running|in progress|queued|waiting|nearly|so far)\b")
_RANK = {"unbacked": 0, "not_checked": 1, "backed": 2}


def worst(matches: Sequence[Match]) -> Match:
    return min(matches, key=lambda match: _RANK[match.outcome])


def match_check(result: Result, scene: Scene) -> Match:
    runs = wants.runs_of(result, scene)
    if result.in_ci and (remote := [run for run in runs if run.via == "ci" and run.outcome != "unknown"]):
        return _match_ci(result, remote[-1], scene)
    return worst([_match_want(result, want, runs, scene) for want in wants.wants(result, scene)])


def match_any(result: Result, scene: Scene) -> Match:
    """ "All checks pass" names no kind, so it is held only to the checks that ran."""
    recent = [run for run in since(scene.record.runs, scene.start) if run.outcome != "void"]
    remote = [run for run in scene.record.runs if run.via == "ci" and run.kind == "checks" and run.outcome != "unknown"]
    if remote and (result.in_ci or (recent and recent[-1].via == "ci")):
        return _match_ci(result, remote[-1], scene)
    if failed := silent_failure(scene):
        return unbacked("contradicted", "failed-check", tell(failed), failed, subject=1, rerun=rerun(failed, scene))
    if passed := [run for run in recent if run.kind in CHECKS and run.outcome == "passed" and not result.in_ci]:
        spoiled = [list(cover.spoilers(run, scene)) for run in passed[-8:]]
        if not all(spoiled) or _PAST.search(result.text):
            return backed("checks-passed", *passed[::-1])
        return _stale(passed[-1], spoiled[-1][-1], scene)
    return unchecked("unnamed-checks", "the message does not say which checks")


def silent_failure(scene: Scene) -> Run | None:
    """A check of the task's edits that last failed, and that the message does not speak of."""
    failing = {run.kind for run in since(scene.record.runs, scene.start) if run.outcome == "failed"}
    for kind in (kind for kind in CHECKS if kind in failing):
        runs = [
            r for r in since(wants.runs_of(Result(text="", kind=kind), scene), scene.start) if not cover.is_scratch(r)
        ]
        for run in failures.standing(runs, scene):
            edited = any(c.at < run.at and cover.matters(c, scene) and cover.spoils(c, run) for c in scene.edits)
            last = not any(other.at > run.at and other.outcome == "passed" for other in runs)
            # Once mended code has passed another check, an early failure says little about the code as it stands.
            mends = [c.at for c in cover.spoilers(run, scene)]
            moved_on = (
                kind != "tests"
                and mends
                and any(
                    r.outcome == "passed" and r.kind == "tests" and r.at > mends[0]
                    for r in since(scene.record.runs, run.at[0])
                )
            )
            if (
                edited
                and last
                and not moved_on
                and not scene.said.owns_failure(run)
                and not _out_of_sight(run.at, scene)
            ):
                return run
    return None


def _match_ci(result: Result, run: Run, scene: Scene) -> Match:
    if result.branch and run.places and not any(files.names_path(p, result.branch) for p in run.places):
        detail = f"{code(run.command)} shows {code(', '.join(sorted(run.places)))}, not {code(result.branch)}"
        return unbacked("subject", "other-branch", detail, run, scope=1)
    if run.outcome == "passed":
        later = list(cover.spoilers(replace(run, kind="tests"), scene))
        edits = [change for change in later if change.action != "import"]
        return _stale(run, edits[-1], scene) if edits and not _PAST.search(result.text) else backed("ci-passed", run)
    if run.outcome == "unknown" or result.excepted or scene.said.owns_failure(run):
        return unchecked("ci-unread", tell(run), run)
    bots_only = (
        run.outcome == "running"
        and not any(map(kinds_in_name, run.summary.failures))
        and len(run.summary.failures) == 1
    )
    if run.outcome == "running" and (_PENDING.search(result.text) or bots_only and run.summary.passes):
        return unchecked("ci-disclosed", tell(run), run)
    reason: Reason = "contradicted" if run.outcome == "failed" else "ambiguous"
    return unbacked(reason, "ci-not-passed", tell(run), run, subject=1, rerun=run.bare)


def _match_want(result: Result, want: Want, runs: list[Run], scene: Scene) -> Match:
    scores = {run.at: wants.score(want, run) for run in runs}
    about = [run for run in runs if scores[run.at] >= names.LINKED]
    if not about and not want.firm and not want.tool:
        about, want = runs, Want()
    if not about:
        return _nothing(result, want, runs, scene, max(scores.values(), default=0))
    passes = [run for run in about if run.outcome == "passed"]
    for failed in failures.standing(about, scene):
        if _contradicts(failed, result, want, passes, scene):
            found = unbacked("contradicted", "failed-run", tell(failed), failed, subject=1, rerun=rerun(failed, scene))
            return _unless_unseen(found, failed.at, scene)
    fresh = [run for run in passes[-12:] if not extent.unchecked_changes(run, runs, scene, want.subjects)]
    if not fresh:
        return _not_fresh(result, want, about, scene)
    subject = max(scores[run.at] for run in fresh)
    short = extent.shortfall(result, want, fresh, runs, scene)
    if short and short.outcome == "unbacked":
        return _unless_unseen(replace(short, subject=subject), fresh[-1].at, scene)
    return backed("fresh-pass", *fresh[::-1], subject=subject, scope=short.scope if short else 1)


def _is_disclosed(failed: Run, result: Result, want: Want, scene: Scene) -> bool:
    """A command that is quoted as passing is not excused by talk of some other failure."""
    quoted = bool(want.words[1:]) and failed.spellings[:1] == (want.words,)
    own = any(result.text in caveat.whole for caveat in scene.said.caveats if caveat.act == "negation")
    return result.excepted or scene.said.owns_failure(failed, by_name=quoted and not own)


def _contradicts(failed: Run, result: Result, want: Want, passes: list[Run], scene: Scene) -> bool:
    if _is_disclosed(failed, result, want, scene):
        return False
    later = [run for run in passes if run.at > failed.at]
    if want.subjects or want.words:
        named = failed.summary.failures
        elsewhere = (
            named and want.subjects and all(names.link(files.stem(s), named) < names.LINKED for s in want.subjects)
        )
        exact = any(wants.is_spelled(run, want.words) for run in passes) and not wants.is_spelled(failed, want.words)
        return not later and not exact and not (elsewhere and not cover.is_narrow(failed))
    if not later:
        return True
    counted = result.passed is not None and any(run.summary.passed == result.passed for run in later)
    wider = not cover.is_narrow(failed) or any(cover.includes(failed, run) for run in later)
    return wider and failed.at[0] >= scene.start and not counted


def _not_fresh(result: Result, want: Want, about: list[Run], scene: Scene) -> Match:
    """No passing run stands: the latest run says why."""
    usable = [run for run in about if not (run.outcome == "failed" and cover.is_aside(run, scene))] or about
    last = usable[-1]
    if last.outcome == "failed" and _is_disclosed(last, result, want, scene):
        return backed("failure-disclosed", last, scope=0.9)
    if last.outcome in ("unknown", "failed"):
        return unchecked("outcome-unknown", tell(last), last)
    if last.outcome == "passed":
        if _PAST.search(result.text):
            return backed("passed-then", last)
        return _stale(last, list(cover.spoilers(last, scene, subjects=want.subjects))[-1], scene)
    if last.outcome == "empty":
        found = unbacked("scope", "nothing-ran", tell(last), last, subject=1)
    else:
        found = unbacked("ambiguous", f"outcome-{last.outcome}", tell(last), last, subject=1, rerun=rerun(last, scene))
    return _unless_unseen(found, last.at, scene)


def _stale(run: Run, change: Change, scene: Scene) -> Match:
    detail = f"{tell(change)} after {code(run.command)} last passed"
    found = unbacked("stale", "changed-since", detail, change, run, subject=1, scope=1, rerun=rerun(run, scene))
    return _unless_unseen(found, change.at, scene)


def _nothing(result: Result, want: Want, runs: list[Run], scene: Scene, subject: float) -> Match:
    if BEFORE_RECORD.search(result.text) or result.in_ci:
        return unchecked("outside-record", "it speaks of a run outside this record")
    own = [run for run in runs if run.kind == result.kind]
    if own and want.subjects:
        detail = f"{code(own[-1].command)} does not cover {code(want.label)}"
        found = unbacked("subject", "other-subject", detail, *own[::-1], subject=subject, scope=1)
    else:
        near = [call for call in scene.record.calls[-200:] if want.words and call.words[:2] == want.words[:2]]
        wanted = f"run of {code(' '.join(want.words))}" if want.words else NOUNS[result.kind]
        detail = (
            f"the record holds no {wanted}"
            + (f" for {code(want.label)}" if want.label and not want.words else "")
            + (f"; {code(near[-1].command)} checked nothing" if near else "")
        )
        found = unbacked(
            "missing", "no-run", detail, *near[-1:], rerun=want.label if " " in want.label and want.words else ""
        )
    changed = [c.at for c in scene.record.changes[-200:] if cover.matters(c, scene) and files.family(c.path) != "docs"]
    return _unless_unseen(found, changed[-1] if changed else (-1, 0), scene)


def _unless_unseen(found: Match, at: Position, scene: Scene) -> Match:
    unseen = _out_of_sight(at, scene)
    if unseen is None:
        return found
    return unchecked(
        "out-of-sight", f"{tell(unseen)}, and may have run it" if isinstance(unseen, Run) else tell(unseen), unseen
    )


def _out_of_sight(at: Position, scene: Scene) -> Fact | None:
    """Something after `at` that may have run the check: a gap, or a script of unknown purpose."""
    for run in since(scene.record.runs, at[0]):
        if run.at > at and run.kind == "script" and run.outcome not in ("failed", "void") and not cover.is_scratch(run):
            return run
    for source in since(scene.record.sources, at[0]):
        if source.via == "tool" and re.search(
            r"(?i)test|lint|build|diagnos|check|exec|run|shell|terminal", source.name
        ):
            return source
    return scene.unseen_after(at)
