"""Whether passing runs reach as far as a claim does: its "all", its counts, and tests that were put out of the way."""

import posixpath
from collections.abc import Sequence

from claimcheck.evidence import files
from claimcheck.evidence.facts import Change, Run
from claimcheck.evidence.record import since
from claimcheck.matcher import cover, names, wants
from claimcheck.matcher.demands import demands_of
from claimcheck.matcher.scene import Scene, backed, code, tell, unbacked
from claimcheck.matcher.wants import Want
from claimcheck.nlp.details import Result
from claimcheck.outcomes import Match

_MANY_PACKAGES = 3


def shortfall(result: Result, want: Want, fresh: Sequence[Run], runs: Sequence[Run], scene: Scene) -> Match | None:
    """None if the `fresh` passes cover everything. Else the gap, or a backed match that scores the part covered."""
    if result.unwarned and fresh[-1].warnings:
        detail = f"it says there are no warnings, but {code(fresh[-1].command)} printed {code(fresh[-1].warnings)}"
        return unbacked("contradicted", "warnings-left", detail, fresh[-1], scope=1)
    if result.kind == "tests" and (found := _overcounted(result, fresh, runs) or _silenced(result, runs, scene)):
        return found
    left_out = None if want.subjects else _left_out(result, fresh, scene)
    if not left_out and (any(_is_whole(run, want) for run in fresh) or _adds_up(fresh, runs, scene)):
        return None
    last, share = fresh[-1], _share(fresh, runs)
    everything = result.scope == "whole" or (result.scope == "all" and result.kind == "tests")
    if not everything or want.words[1:] or _worded_to(result, want, fresh, scene):
        return backed("subset", scope=share)
    ran = ", ".join(dict.fromkeys(code(run.bare or run.command) for run in fresh[-3:]))
    left = f" ({last.summary.deselected} deselected)" if last.summary.deselected else ""
    left += f" in {code(last.folder)}" if last.folder != "." else ""
    left += f", which leaves out {code(left_out)}" if left_out else ""
    wide = next((run.bare for run in reversed(runs) if not cover.is_narrow(run) and run.kind == result.kind), "")
    return unbacked(
        "scope", "subset-only", f"only a part was checked: {ran}{left}", *fresh[::-1], scope=share, rerun=wide
    )


def unchecked_changes(run: Run, runs: Sequence[Run], scene: Scene, subjects: Sequence[str] = ()) -> list[Change]:
    """The changes since a run that no later pass has covered."""
    later = [r for r in since(runs, run.at[0]) if r.at > run.at and r.outcome == "passed" and cover.same_tool(r, run)]
    changes = cover.spoilers(run, scene, subjects=subjects)
    return [c for c in changes if not any(other.at > c.at and _tests_for(other, c) for other in reversed(later))]


def _left_out(result: Result, fresh: Sequence[Run], scene: Scene) -> str:
    """A part of the project that runs confined to their own folders cannot have seen."""
    if any(run.folder == "." or files.outside(run.folder) for run in fresh):
        return ""
    if result.scope == "whole" and len({run.folder for run in fresh}) == 1 and cover.is_member(fresh[0]):
        return "the other packages"
    code_edits = (
        c.path for c in scene.edits if cover.matters(c, scene) and files.family(c.path) not in ("", "docs", "shell")
    )
    return next((path for path in code_edits if not any(files.within(path, run.folder) for run in fresh)), "")


def _is_whole(run: Run, want: Want) -> bool:
    """Whether the run took all of what is wanted. A name filter does so only if it is that name."""
    if not want.subjects:
        return not cover.is_narrow(run)
    picked = run.selection.filters
    return (
        not picked
        or any(names.link(files.stem(subject), picked) >= names.LINKED for subject in want.subjects)
        and (want.name not in ("integration", "unit", "e2e"))
    )


def _share(fresh: Sequence[Run], runs: Sequence[Run]) -> float:
    """The share of the tests that ran, where counts tell; else a half."""
    ran = max(run.summary.passed or 0 for run in fresh)
    known = max((run.summary.passed or 0) + run.summary.failed + run.summary.deselected for run in runs)
    return round(ran / known, 3) if 0 < ran < known else 0.5


def _adds_up(fresh: Sequence[Run], runs: Sequence[Run], scene: Scene) -> bool:
    """A full run, then a pass for each file changed since; or parts that together leave out no test in view."""
    suites = {run.suite for run in fresh if not run.selection.filters and not run.selection.targets}
    if len(suites) > 1:
        return True
    if any(_is_main_tree(run, scene) for run in fresh):
        return True
    full = [
        run
        for run in runs
        if (not cover.is_narrow(run) or _is_main_tree(run, scene)) and run.outcome in ("passed", "failed", "unknown")
    ]
    if full:
        return not unchecked_changes(full[-1], runs, scene)
    picked = {files.stem(t) for run in fresh if not run.selection.filters for t in run.selection.targets}
    return len(picked) > 1 and bool(scene.record.seen) and scene.record.seen <= picked


def _is_main_tree(run: Run, scene: Scene) -> bool:
    """A tree of many packages that holds every edit is what people mean by "all tests"."""
    if run.selection.filters or run.summary.deselected or not any(t.endswith("...") for t in run.selection.targets):
        return False
    edits = (change for change in scene.edits if cover.matters(change, scene) and cover.spoils(change, run))
    return sum("/" in name and "." in name for name in run.summary.passes) >= _MANY_PACKAGES and all(
        cover.holds(run, c.path) for c in edits
    )


def _tests_for(run: Run, change: Change) -> bool:
    if cover.is_scratch(run):
        return False
    if cover.holds(run, change.path) and (run.selection.targets or not run.selection.filters):
        return True
    about = (files.stem(change.path), posixpath.basename(posixpath.dirname(change.path)))
    return any(names.link(name, (*cover.labels(run), *run.summary.passes)) >= names.LINKED for name in about)


def _worded_to(result: Result, want: Want, fresh: Sequence[Run], scene: Scene) -> bool:
    """Whether the message names or counts the subset, or the user asked for just that."""
    if result.scope == "whole":
        return False
    if result.passed is not None or (result.paths or result.names) and not want.firm:
        return True
    claims = " ".join(s.text for s in scene.said.reading.sentences if s.act == "result")
    for run in fresh:
        picks = [files.stem(cover.folder(t)) for t in run.selection.targets if not run.selection.filters]
        picks += [part for text in run.selection.filters for part in text.partition(" ")[2].split("|")] or [run.suite]
        if any(len(pick) > 2 and pick.lower() in claims.lower() for pick in picks):
            return True
        if run.summary.passed and f"{run.summary.passed} " in claims:
            return True
        asked = (d for r in scene.requirements if r.turn >= scene.turn or r.source != "prompt" for d in demands_of(r))
        if any(
            d.action == "run" and wants.is_spelled(run, d.words) or d.action == "check" and _picks(run, d.text)
            for d in asked
        ):
            return True
    return False


def _picks(run: Run, request: str) -> bool:
    picked = [files.stem(cover.folder(label.rpartition(" ")[2])) for label in cover.labels(run)]
    return any(len(pick) > 2 and pick in request.lower() for pick in picked)


def _overcounted(result: Result, fresh: Sequence[Run], runs: Sequence[Run]) -> Match | None:
    if result.passed is None or any(run.summary.passed is None or run.partial for run in fresh):
        return None
    parts = {run.spellings[:1]: run.summary.passed or 0 for run in runs if run.outcome in ("passed", "failed")}
    whole = [run.summary.passed or 0 for run in fresh if not cover.is_narrow(run)]
    several = len({(run.tool, run.folder) for run in runs}) > 1 or not whole
    best = sum(parts.values()) if several else max(whole)
    if result.passed <= best:
        return None
    detail = f"it says {result.passed} passed, but {tell(fresh[-1])}"
    return unbacked("contradicted", "count-too-high", detail, fresh[-1], scope=round(best / result.passed, 3))


def _silenced(result: Result, runs: Sequence[Run], scene: Scene) -> Match | None:
    """A test that failed, and was then deleted or skipped without a word."""
    if result.excepted or any(
        scene.said.mentions(word)
        for word in ("skip", "remov", "delet", "xfail", "disabl", "dropp", "ignor", "replac", "renam")
    ):
        return None
    changes = cover.live_changes(scene.edits)
    added = {name for change in scene.record.changes for name in change.diff.tests_added}
    for change in changes:
        gone = [name for name in change.diff.tests_dropped if name not in added and not change.diff.tests_added]
        deleted = change.action == "delete" and change.undoes is None and change.sure and files.is_test(change.path)
        failed = [run for run in runs if run.outcome == "failed" and scene.start <= run.at[0] and run.at < change.at]
        for run in failed if gone or deleted else ():
            listed = " ".join(run.summary.failures)
            if not listed or posixpath.basename(change.path) in listed or any(name and name in listed for name in gone):
                what = code(gone[0]) + " in " if gone and gone[0] else ""
                detail = f"{what}{code(change.path)} was deleted or skipped after {tell(run)}"
                return unbacked("scope", "test-silenced", detail, change, run, scope=0.5)
    return None
