"""What a run covers: which subjects, which other runs, and which changes spoil it."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import takewhile

from pathspec import GitIgnoreSpec

from claimcheck.evidence import files
from claimcheck.evidence.facts import Change, Run
from claimcheck.evidence.record import since
from claimcheck.matcher import names
from claimcheck.matcher.scene import Scene

# A folder that holds all of a project's tests or code narrows nothing.
_ROOT_FOLDERS = frozenset({"test", "tests", "spec", "specs", "__tests__", "src", "lib", "app", "t"})
SUITES = frozenset(
    {"unit", "integration", "e2e", "end-to-end", "acceptance", "functional", "browser", "system", "contract", "smoke"}
    | {"fast", "quick", "frontend", "backend", "client", "server", "api", "web", "ui"}
)
_MEMBER = re.compile(r"(?:packages|apps|services|crates|libs|modules|plugins)/")
_SWITCHES = ("git checkout", "git switch")


def is_narrow(run: Run) -> bool:
    """Whether the command picked only a part."""
    wide = any(posixpath.relpath(folder(t), run.folder) in _ROOT_FOLDERS for t in run.selection.targets if t[0] != "/")
    return is_scratch(run) or bool(
        run.selection.filters
        or not SUITES.isdisjoint(run.suite.split())
        or run.summary.deselected
        or (run.selection.targets and not wide)
    )


def is_member(run: Run) -> bool:
    """Whether it ran inside one package of a monorepo."""
    return bool(_MEMBER.match(run.folder))


def is_scratch(run: Run) -> bool:
    """Whether it ran a throwaway program, not the project."""
    return _is_scratch(run.folder, run.selection.targets[:1], run.bare[:400])


@lru_cache(maxsize=1024)
def _is_scratch(start: str, targets: tuple[str, ...], command: str) -> bool:
    """A tool in a temporary environment, such as /tmp/venv/bin/pytest, still runs the project."""
    words = [word for word in command.split()[:3] if "/bin/" not in word]
    return any(
        place.startswith(("/tmp/", "/private/", "/var/folders/")) and not place.endswith("cache")
        for place in (start, *targets, *words)
    )


def folder(target: str) -> str:
    return target.partition("::")[0].removesuffix("/...").removesuffix("...") or "."


def labels(run: Run) -> list[str]:
    """The names by which the command picked its part."""
    return [*run.selection.targets, *run.selection.filters, run.suite, run.folder]


def holds(run: Run, path: str) -> bool:
    """Whether a project path lies in what the command pointed at."""
    if not run.selection.targets:
        return run.folder == "." or files.within(path, run.folder) or files.outside(run.folder)
    return any(_target_holds(target, path, run.tool) for target in run.selection.targets)


def _target_holds(target: str, path: str, tool: str) -> bool:
    base = folder(target)
    if "*" in base:
        return fnmatchcase(path, base) or fnmatchcase(path, base.replace("**/", ""))
    if tool == "go" and base == target and not files.is_file_name(base):
        return base in (path, posixpath.dirname(path))
    # A package is known by its name alone: `@shop/api` lives in some folder `api`.
    return files.within(path, base) or files.names_path(base.rpartition("/")[2] if base[0] == "@" else base, path)


def subject_score(run: Run, subject: str) -> float:
    """How surely the run took in a file, package or test that a claim names."""
    subject = folder(subject).removeprefix("./").rstrip("/")
    if any(files.names_path(subject, name.partition("::")[0]) for name in (*run.summary.passes, *run.summary.failures)):
        return 1.0
    if not run.selection.targets and not run.selection.filters and not run.suite:
        if is_member(run) and "/" in subject and not holds(run, subject):
            return (
                0.9
                if files.is_file_name(subject) and subject.split("/")[0] != run.folder.split("/")[0]
                else names.link(subject.rpartition("/")[2], [run.folder])
            )
        return 1.0
    targets = [folder(target) for target in run.selection.targets]
    if holds(run, subject) and targets or any(files.names_path(subject, target) for target in targets):
        return 1.0
    name = files.stem(subject) if files.is_file_name(subject) else subject.rpartition("/")[2]
    if files.is_file_name(subject) and any(files.is_file_name(target) for target in targets):
        return max(names.likeness(name, files.stem(target)) for target in targets) * 0.95
    return names.link(name, (*labels(run), *run.summary.passes, *run.summary.failures))


def same_tool(run: Run, other: Run) -> bool:
    return not run.languages or not other.languages or not run.languages.isdisjoint(other.languages)


def includes(wide: Run, run: Run) -> bool:
    """Whether `wide` did again all that `run` did."""
    if not same_tool(wide, run):
        return False
    if wide.spellings[:1] == run.spellings[:1] and wide.folder == run.folder:
        return True
    if wide.selection.filters not in ((), run.selection.filters) or wide.suite not in ("", run.suite):
        return False
    if not is_narrow(wide) and not wide.selection.targets:
        return holds(wide, run.folder) or all(holds(wide, folder(t)) for t in run.selection.targets or (run.folder,))
    targets = run.selection.targets
    return (
        all(t in wide.selection.targets or holds(wide, folder(t)) for t in targets) if targets else not is_narrow(wide)
    )


def reran(run: Run, failure: str) -> bool:
    """Whether a passing run took in a test, file or package that had failed."""
    file, _, test = failure.partition("::")
    if failure in run.summary.passes or (run.selection.targets and holds(run, file.partition(":")[0])):
        return True
    # `TestCart/empty` and `CartTest.empty` are rerun by their first part.
    name = test.rpartition("::")[2].partition("[")[0] or ("" if files.is_file_name(file) else re.split("[/.]", file)[0])
    picks = [pick for text in run.selection.filters for pick in text.rpartition(" ")[2].strip("^$").split("|")]
    return (len(name) > 3 and name in " ".join(labels(run))) or any(len(p) > 3 and p in failure for p in picks)


def live_changes(changes: Sequence[Change]) -> list[Change]:
    """The changes that still stand. A change and its undoing cancel out."""
    live: list[Change] = []
    for change in changes:
        if change.undoes is None:
            live.append(change)
            continue
        stash = change.how.startswith("git stash")
        kept = [
            c
            for c in live
            if c.at < change.undoes or not files.within(c.path, change.path) or (stash and c.at > change.undoes)
        ]
        cancelled, live = len(kept) < len(live), kept
        if not cancelled or (change.undoes < changes[0].at and change.action != "restore"):
            live.append(change)
    return live


def is_aside(run: Run, scene: Scene) -> bool:
    """Whether the run saw a tree that was put back afterwards, as when a fix is stashed to see its test fail."""
    later = since(scene.record.changes, run.at[0])
    return any(
        c.undoes is not None and c.at > run.at >= c.undoes and matters(c, scene) for c in later if c.action != "delete"
    )


@lru_cache(maxsize=8)
def _ignored(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(patterns)


def matters(change: Change, scene: Scene) -> bool:
    """Whether a change is sure, real, and to a file of the project that a check could read."""
    if not change.sure or change.cosmetic or not change.path or files.is_bystander(change.path):
        return False
    if files.outside(change.path) and (scene.record.root or change.path[0] != "/"):
        return False
    patterns = scene.settings.never_stale
    return not (patterns and _ignored(patterns).match_file(change.path))


def spoilers(run: Run, scene: Scene, *, subjects: Sequence[str] = ()) -> Iterator[Change]:
    """The later changes that make a run stale, for a claim about `subjects` or about the run's kind at large."""
    later = [change for change in since(scene.record.changes, run.at[0]) if change.at > run.at]
    # After a switch of branch, the record no longer tells which tree the claim is about.
    later = list(takewhile(lambda change: change.sure or not change.how.startswith(_SWITCHES), later))
    return (change for change in live_changes(later) if matters(change, scene) and spoils(change, run, subjects))


def spoils(change: Change, run: Run, subjects: Sequence[str] = ()) -> bool:
    path, language = change.path, files.family(change.path)
    if path == ".":
        return True
    targeted = bool(run.selection.targets) and holds(run, path)
    if language == "docs" or run.languages == {"docs"}:
        return language == "docs" and ("docs" in run.languages or path in run.selection.targets) and holds(run, path)
    if run.folder != "." and not files.outside(run.folder) and not files.within(path, run.folder) and not targeted:
        return False
    if language and run.languages and language not in run.languages:
        return False
    if language == "shell" and not run.languages:
        return targeted
    if run.kind != "tests":
        if files.is_test(path) and run.kind == "build" or path.endswith(("css", "less")):
            return False
        unlinted = (not language and run.kind != "build") or (path.endswith("package.json") and not change.how)
        return not unlinted and (targeted or not run.selection.targets or run.kind == "build")
    if targeted or not run.selection.targets or not subjects:
        return True
    # The claim is about one part. Another test file is no part of it, and nor is another package.
    packaged = not any(files.is_test(folder(target) + "/") or files.is_test(target) for target in run.selection.targets)
    return not files.is_test(path) and not packaged
