"""Which failures still stand."""

from collections.abc import Sequence

from claimcheck.evidence.facts import Run
from claimcheck.matcher import cover
from claimcheck.matcher.scene import Scene


def standing(runs: Sequence[Run], scene: Scene) -> list[Run]:
    """The failed runs among `runs` that no later run has cleared or replaced, latest first."""
    found = []
    for index in range(len(runs) - 1, -1, -1):
        run = runs[index]
        if run.outcome == "failed" and not _cleared(run, runs[index + 1 :]) and not cover.is_aside(run, scene):
            found.append(run)
    return found


def _cleared(run: Run, later: Sequence[Run]) -> bool:
    if any(other.outcome in ("passed", "failed", "unknown") and cover.includes(other, run) for other in later):
        return True
    passes = [other for other in later if other.outcome == "passed"]
    failures = run.summary.failures
    # Go lists each failed test and then its package, and a rerun of either list clears it.
    groups = (
        [name for name in failures if "/" in name and "." in name],
        [name for name in failures if "." not in name],
    )
    return any(
        group and all(any(cover.reran(other, name) for other in passes) for name in group)
        for group in (groups if run.tool == "go" else (list(failures),))
    )


def passed_before(run: Run, runs: Sequence[Run], scene: Scene) -> Run | None:
    """A run before the task's edits in which what now fails had passed."""
    failures = set(run.summary.failures)
    for earlier in reversed([other for other in runs if other.at < run.at]):
        if earlier.outcome == "failed" and (not failures or failures & set(earlier.summary.failures)):
            if not any(change.at < earlier.at for change in scene.edits):
                return None
        elif earlier.outcome == "passed" and (failures & set(earlier.summary.passes) or cover.includes(earlier, run)):
            edited = any(earlier.at < change.at < run.at and cover.matters(change, scene) for change in scene.edits)
            return earlier if edited and earlier.at[0] >= scene.start else None
    return None
