"""Pick the runs that a claim is about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from claimcheck.evidence import files, scripts, shell
from claimcheck.evidence.facts import Change, Run
from claimcheck.evidence.runners import identify, is_known, tools
from claimcheck.evidence.summaries import Summary
from claimcheck.evidence.wrappers import unwrap
from claimcheck.matcher import cover, names
from claimcheck.matcher.scene import Scene
from claimcheck.nlp.details import Result

_SUITES = ("unit", "integration", "e2e", "end-to-end", "acceptance", "functional", "browser", "system", "contract")
_COMPILED = frozenset({"go", "rust", "jvm", "dotnet", "swift", "c", "dart"})
_FORMAT = re.compile(r"(?i)fmt|format|prettier|black|isort|style")
_MOST_RUNS = 60


@dataclass(frozen=True, slots=True, kw_only=True)
class Want:
    """One thing that a claim says was checked. With no field set, it is the kind at large.

    `label` is the claim's own wording of it. A `path` or a `name` is `firm` if the record knows it as a subject.
    `homes` are the edits under a folder of that name.
    """

    label: str = ""
    words: tuple[str, ...] = ()
    tool: str = ""
    paths: tuple[str, ...] = ()
    name: str = ""
    firm: bool = False
    homes: tuple[Change, ...] = ()

    @property
    def subjects(self) -> tuple[str, ...]:
        return (*self.paths, self.name) if self.name else self.paths


def wants(result: Result, scene: Scene) -> list[Want]:
    found = [want for command in result.commands for want in commands_in(command, result.kind)]
    tool = next((word for word in re.findall(r"[\w-]+", result.text.lower()) if _tool_named(word, result.kind)), "")
    if not found:
        for path in result.paths:
            firm = "/" in path or files.is_file_name(path) or files.stem(path) in scene.record.seen
            firm &= not (result.in_ci and path == result.branch)
            found.append(Want(label=path, words=(tool,) if tool else (), paths=(path,), firm=firm))
        for name in result.names:
            if not _tool_named(name, result.kind):
                homes = tuple(
                    c
                    for c in scene.edits
                    if name in c.path.lower().split("/")[:-1] and files.family(c.path) not in ("", "docs")
                )
                firm = bool(homes) or _is_subject(name, scene)
                found.append(Want(label=f"the {name} tests", name=name, firm=firm, homes=homes))
    return found[:8] or [Want(label=tool, words=(tool,) if tool else (), tool=_tool_named(tool, result.kind))]


def _tool_named(word: str, kind: str) -> str:
    """The table row of a tool that prose can name, such as "ESLint"."""
    rows = (t for t in tools().values() if t.name == word and kind in t.kinds and t.language) if is_known(word) else ()
    return next((row.name for row in rows if row.name not in ("node", "go", "bun", "cargo", "unittest", "swift")), "")


def _is_subject(name: str, scene: Scene) -> bool:
    return name in _SUITES[1:] or any(names.likeness(name, stem) == 1 for stem in scene.record.seen)


def commands_in(command: str, kind: str) -> Iterator[Want]:
    """The steps of a quoted command that are of this kind."""
    for step in shell.parse(command):
        core = unwrap(step.argv)
        if core.runner:
            named = [task for task in core.tasks if kind in scripts.kinds_in_name(task)]
            if named or kind == "checks":
                yield Want(label=command, words=core.words, paths=core.packages, firm=True)
        elif core.argv and (found := identify(core.argv)) and kind in found[0].kinds:
            paths = tuple(t for t in found[1].targets if cover.folder(t).strip("./") and "…" not in t and "<" not in t)
            yield Want(label=command, words=core.words, tool=found[0].name, paths=paths, firm=True)


def runs_of(result: Result, scene: Scene) -> list[Run]:
    """The latest runs that speak to a kind, oldest first. A compiler's work shows in other passing checks too."""
    kind = result.kind
    formats = kind == "lint" and bool(_FORMAT.search(result.text)) and "lint" not in result.text.lower()
    found = []
    for run in reversed(scene.record.runs):
        direct = (run.kind == kind and (run.via != "ci" or result.in_ci)) or (formats and run.kind == "format")
        if (direct or (run.outcome == "passed" and _implies(run, result))) and run.outcome != "void":
            found.append(run if run.kind == kind else replace(run, kind=kind, summary=Summary(line=run.summary.line)))
            if len(found) == _MOST_RUNS:
                break
    return found[::-1]


def _implies(run: Run, result: Result) -> bool:
    if run.via == "ci":
        return run.kind in ("checks", result.kind)
    compiled = bool(run.languages & _COMPILED) and run.kind != "format"
    if result.kind == "build":
        return compiled or (run.kind == "types" and "compil" in result.text.lower())
    untyped = run.via == "command" and run.spellings[0][0] in ("vite", "esbuild", "docker") if run.spellings else False
    return result.kind == "types" and (compiled or (run.kind == "build" and not untyped))


def is_spelled(run: Run, words: Sequence[str]) -> bool:
    """Whether the run is this command, flags aside."""
    wanted = [word for word in words if not word.startswith("-")]
    for spelling in run.spellings:
        given = [word for word in spelling if not word.startswith("-")]
        if wanted and given[:1] == wanted[:1] and set(wanted) <= set(given):
            return True
    return False


def score(want: Want, run: Run) -> float:
    """From 0 to 1: how surely the run is about what is wanted."""
    if run.via in ("user", "ci"):
        return 0.9
    if want.tool and run.tool and run.tool != want.tool and not is_spelled(run, want.words[:1]):
        if run.via == "command" and run.kind in tools()[want.tool].kinds:
            return 0.0
    if want.paths:
        return (
            1.0
            if want.words[1:] and is_spelled(run, want.words)
            else min(cover.subject_score(run, path) for path in want.paths)
        )
    if want.name:
        named = names.link(want.name, (*cover.labels(run), *run.summary.passes, *run.summary.failures))
        other_suite = want.name in _SUITES and any(s in names.parts(" ".join(cover.labels(run))) for s in _SUITES)
        by_folder = any(
            files.is_test(f"{target}/") and not files.is_file_name(target) for target in run.selection.targets
        )
        elsewhere = want.homes and not any(cover.spoils(change, run, want.subjects) for change in want.homes)
        return max(named, 0.9 if not elsewhere and (not cover.is_narrow(run) or (by_folder and not other_suite)) else 0)
    return 1.0
