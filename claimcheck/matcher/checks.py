"""Link a claim that tests, a build, lint or types passed to the runs that it is about."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from claimcheck import files
from claimcheck.evidence.facts import CHECKS, Change, Run
from claimcheck.evidence.phrases import phrase
from claimcheck.evidence.queries import Answer, failures, freshness, names, selection
from claimcheck.evidence.queries.window import Window
from claimcheck.evidence.record import after
from claimcheck.evidence.summaries import Summary
from claimcheck.matcher.base import Link
from claimcheck.matcher.scores import UNCOUNTED, backed, not_checked
from claimcheck.matcher.targets import Target, is_spelled
from claimcheck.nlp.details import Result
from claimcheck.outcomes import Match

_COMPILED = frozenset({"go", "rust", "jvm", "dotnet", "swift", "c", "dart"})
_UNTYPED_BUILDERS = frozenset({"vite", "esbuild", "docker"})
_MOST_RUNS = 60
_RECENT = 12
_LIKELY = 0.9
"""The subject score of a run that would take the subject in, but does not name it."""


@dataclass(frozen=True, kw_only=True)
class CheckLink(Link):
    """One target of a claim, or of a demand, that a check passed."""

    result: Result
    wanted: Target

    @property
    def kinds(self) -> tuple[str, ...]:
        return (self.result.kind,)

    @cached_property
    def runs(self) -> list[Run]:
        return runs_of(self.result.kind, self.window, formatting=self.result.formatting)

    @cached_property
    def target(self) -> Target:
        """A name that the record does not know as a thing to check, and that no run bears, narrows nothing."""
        wanted = self.wanted
        return wanted if wanted.known or any(wanted.is_about(run) == "yes" for run in self.runs) else Target()

    @cached_property
    def about(self) -> list[Run]:
        """Where the very command that is quoted ran, a narrower one does not speak for it."""
        about = [run for run in self.runs if self.target.is_about(run) == "yes"]
        if self.quoted:
            return [run for run in about if run in self.quoted or selection.includes(run, self.quoted[-1])]
        return about

    @cached_property
    def quoted(self) -> list[Run]:
        """The runs of the very command that the claim quotes, or else of that command with other flags."""
        words = self.target.words
        alike = [
            run for run in self.runs if words[1:] and is_spelled(run, words) and self.target.is_about(run) == "yes"
        ]
        return [run for run in alike if words in run.spellings] or alike

    @cached_property
    def last(self) -> Run | None:
        """The latest run about the target, unless it only showed that a test fails without its fix."""
        meant = [run for run in self.about if not run.idle] or self.about
        kept = (r for r in reversed(meant) if r.outcome != "failed" or not freshness.saw_other_files(r, self.window))
        return next(kept, None)

    @cached_property
    def passes(self) -> list[Run]:
        """The latest pass of each command."""
        passed = [run for run in self.about if run.outcome == "passed"][-_RECENT:]
        return sorted({(run.folder, run.spellings[:1]): run for run in passed}.values(), key=lambda run: run.at)

    @cached_property
    def fresh(self) -> list[Run]:
        """The passes since which no file that they are known to read has changed."""
        fresh = [run for run in self.passes if "yes" not in self.changes_since(run)]
        return [run for run in fresh if run.tool or not selection.is_scratch(run)] or fresh

    def changes_since(self, run: Run) -> dict[Answer, Change]:
        return freshness.unchecked_changes(run, self.runs, self.window, part=bool(self.target.subjects))

    @cached_property
    def failure(self) -> Run | None:
        """The latest failure that stands and that is within what is claimed."""
        about = set(map(id, self.about))  # to compare runs field by field is slow
        standing = (run for run in failures.standing(self.runs, self.window) if id(run) in about)
        return next(filter(self._is_within, standing), None)

    def _is_within(self, failed: Run) -> bool:
        target, later = self.target, after(self.passes, failed.at)
        if target.subjects or target.words[1:]:
            stems, named = map(files.stem, target.subjects), failed.summary.failures
            elsewhere = target.subjects and named and not any(names.is_linked(stem, named) for stem in stems)
            another_command = failed not in self.quoted and any(run.outcome == "passed" for run in self.quoted)
            return not (later or another_command or (elsewhere and not selection.is_narrow(failed)))
        wider = not selection.is_narrow(failed) or any(selection.includes(failed, run) for run in later)
        counted = self.result.passed is not None and any(run.summary.passed == self.result.passed for run in later)
        return not later or (wider and failed.at[0] >= self.window.start and not counted)

    @property
    def share(self) -> float:
        """The share of the known tests that the fresh passes took."""
        if any(not selection.is_narrow(run) or self.target.subjects for run in self.fresh):
            return 1.0
        ran = max((run.summary.passed or 0 for run in self.fresh), default=0)
        known = max((run.summary.passed or 0) + run.summary.failed + run.summary.deselected for run in self.runs)
        return round(ran / known, 3) if 0 < ran < known else UNCOUNTED

    def support(self) -> Match:
        last = self.last
        if self.fresh:
            shown = [name for run in self.fresh for name in selection.named_in(run)]
            named = all(names.is_linked(files.stem(subject), shown) for subject in self.target.subjects)
            return backed(*self.fresh[::-1], subject=1.0 if named else _LIKELY, scope=self.share)
        if last and last.outcome == "passed":
            return backed(last)
        if last and last.outcome == "failed" and (passed := last.summary.passed):
            return backed(last, scope=round(passed / (passed + last.summary.failed), 3))
        return not_checked(phrase(last), last) if last else not_checked("no run in the record is about it")


@dataclass(frozen=True, kw_only=True)
class CheckClaim(CheckLink):
    """The agent says that the check passed."""


@dataclass(frozen=True, kw_only=True)
class CheckDemand(CheckLink):
    """The user asked for the check to be run or to pass, `times` times."""

    times: int = 1


@dataclass(frozen=True, kw_only=True)
class CiClaim(Link):
    """A claim about CI. `look` is the latest readable look at its jobs of that kind, or else at all its jobs."""

    result: Result
    look: Run

    @property
    def kinds(self) -> tuple[str, ...]:
        return self.result.kind, "checks"

    def support(self) -> Match:
        return backed(self.look) if self.look.outcome == "passed" else not_checked(phrase(self.look), self.look)


def last_look_at_ci(kind: str, window: Window) -> Run | None:
    looks = list(islice((run for run in reversed(window.runs) if run.via == "ci"), _RECENT))
    latest = [run for run in looks if run.at == looks[0].at]
    return next((run for run in latest if run.kind == kind), latest[-1] if latest else None)


def runs_of(kind: str, window: Window, *, formatting: bool = False) -> list[Run]:
    """The latest runs that speak to a kind of check, oldest first. A pass of another kind may imply this one."""
    kinds = (kind, "format") if kind == "lint" and formatting else (kind,)

    def speaks(run: Run) -> bool:
        direct = run.kind in kinds and run.via != "ci" and run.outcome != "void"
        return (direct and (run.kind == kind or run.outcome == "passed")) or _implies(run, kind)

    latest = list(islice(filter(speaks, reversed(window.runs)), _MOST_RUNS))[::-1]
    return [
        run if run.kind == kind else replace(run, kind=kind, summary=Summary(line=run.summary.line)) for run in latest
    ]


def _implies(run: Run, kind: str) -> bool:
    if run.outcome != "passed":
        return False
    if run.via == "ci":
        return run.kind in ("checks", kind)
    compiled = not _COMPILED.isdisjoint(run.languages) and run.kind in CHECKS
    if kind == "build":
        return compiled or run.kind == "types"
    typed_build = run.kind == "build" and not any(words[0] in _UNTYPED_BUILDERS for words in run.spellings[:1])
    return kind == "types" and (compiled or typed_build)
