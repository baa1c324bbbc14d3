"""What a claim about a check says was checked, and how surely a run is about that."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from claimcheck import files
from claimcheck.evidence import shell
from claimcheck.evidence.facts import Change, Run
from claimcheck.evidence.queries import Answer, freshness, names, selection
from claimcheck.evidence.queries.window import Window
from claimcheck.evidence.runners import identify, tools
from claimcheck.evidence.scripts import kinds_in_name
from claimcheck.evidence.wrappers import unwrap
from claimcheck.nlp.details import Result

_SORTS_BY_TOOL = dict.fromkeys(("playwright", "cypress"), ("e2e", "end-to-end", "browser"))
_MOST_TARGETS = 8


@dataclass(frozen=True, slots=True, kw_only=True)
class Target:
    """With no field set, it is the kind of check at large.

    `label` is the claim's own wording, and `words` a command or a tool's name. A target is `known` if the record
    knows it as a thing to check, so that a run of something else cannot stand for it. `edits` are those under a
    folder that is called `name`.
    """

    label: str = ""
    words: tuple[str, ...] = ()
    tool: str = ""
    paths: tuple[str, ...] = ()
    name: str = ""
    known: bool = False
    edits: tuple[Change, ...] = ()

    @property
    def subjects(self) -> tuple[str, ...]:
        return (*self.paths, self.name) if self.name else self.paths

    def is_about(self, run: Run) -> Answer:
        if run.via in ("user", "ci"):
            return "yes"
        if self.tool and run.via == "command" and run.tool != self.tool and self._is_rival(run):
            return "no"
        if self.words[1:] and is_spelled(run, (*self.words, *self.paths)):
            return "yes"
        if not self.subjects:
            return "yes"
        if any(names.link(files.stem(subject), selection.excluded(run)) == 1 for subject in self.subjects):
            return "no"
        if self.name and (names.is_linked(self.name, selection.named_in(run)) or self._lies_in(run)):
            return "yes"
        if self.name:  # a file of tests may be of any sort, unless its command or path names another
            return "unknown" if self.name in selection.SORTS_OF_TEST and not _sorts_of(run) else "no"
        answers = {selection.covers(run, path) for path in self.paths}
        return "no" if "no" in answers else "unknown" if "unknown" in answers else "yes"

    def _is_rival(self, run: Run) -> bool:
        """Whether another program of the same kind ran, as `ruff` is to `eslint`."""
        return bool(run.tool) and not is_spelled(run, self.words[:1]) and run.kind in tools()[run.tool].kinds

    def _lies_in(self, run: Run) -> bool:
        """Whether the run is wide enough to hold the named tests."""
        if self.edits and all(freshness.reads(run, change, part=True) == "no" for change in self.edits):
            return False
        by_folder = any(files.is_test(f"{t}/") and not files.is_file_name(t) for t in run.selection.targets)
        if self.name not in selection.SORTS_OF_TEST:
            return by_folder or not selection.is_narrow(run)
        return not _sorts_of(run) and (
            by_folder or not run.selection.targets or self.name in _SORTS_BY_TOOL.get(run.tool, ())
        )


def targets_of(result: Result, window: Window) -> list[Target]:
    if quoted := [target for command in result.commands for target in _steps_of(command, result.kind)]:
        named = tuple(path for path in result.paths if _is_path(path, window)) if len(quoted) == 1 else ()
        return [replace(target, paths=target.paths or named) for target in quoted[:_MOST_TARGETS]]
    tool = next((term for term in result.terms if _is_tool(term, result.kind)), "")
    words = (tool,) if tool else ()
    found = [Target(label=path, words=words, paths=(path,), known=_is_path(path, window)) for path in result.paths]
    found += (_named(name, result.kind, window) for name in result.names if name != tool)
    return found[:_MOST_TARGETS] or [Target(label=tool, words=words, tool=tool, known=bool(tool))]


def is_spelled(run: Run, words: Sequence[str]) -> bool:
    """Whether the run is this command, flags aside."""
    wanted = [word for word in words if not word.startswith("-")]
    return bool(wanted) and any(given[0] == wanted[0] and set(wanted) <= set(given) for given in run.spellings if given)


def _sorts_of(run: Run) -> frozenset[str]:
    return selection.SORTS_OF_TEST.intersection(names.parts(" ".join(selection.labels(run))))


def _steps_of(command: str, kind: str) -> Iterator[Target]:
    for step in shell.parse(command):
        core = unwrap(step.argv)
        if any(kind in kinds_in_name(task) for task in core.tasks):
            yield Target(label=command, words=core.words, paths=core.packages, known=True)
        elif not core.runner and core.argv and (found := identify(core.argv)) and kind in found[0].kinds:
            written_out = (t for t in found[1].targets if "…" not in t and "<" not in t)
            paths = tuple(target for target in written_out if selection.folder(target).strip("./"))
            yield Target(label=command, words=core.words, tool=found[0].name, paths=paths, known=True)


def _is_tool(term: str, kind: str) -> bool:
    """A tool that needs a subcommand, as `go test` does, is just a word."""
    found = (identify((term,)) or identify((term, "check"))) if term in tools() else None
    return found is not None and found[0].name == term and kind in found[0].kinds


def _is_path(path: str, window: Window) -> bool:
    """Whether a name in a claim is that of a file, a test or a part of the project, and not of a function."""
    edited = any(path in change.path.split("/")[:-1] for change in window.edits)
    is_test = path.startswith(("test_", "Test")) or files.is_test(f"{path}.x")
    return edited or is_test or "/" in path or files.is_file_name(path) or files.stem(path) in window.record.seen


def _named(name: str, kind: str, window: Window) -> Target:
    edits = tuple(change for change in window.source_edits if name in change.path.lower().split("/")[:-1])
    seen = kind == "tests" and any(names.likeness(name, stem) == 1 for stem in window.record.seen)
    label = f"the {name} tests" if kind == "tests" else name
    return Target(label=label, name=name, known=bool(edits) or seen or name in selection.SORTS_OF_TEST, edits=edits)
