"""Turn edits and the effects of commands into changes, noting which of them undo earlier ones."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from claimcheck import files
from claimcheck.events import Edit
from claimcheck.evidence import diffs
from claimcheck.evidence.effects import FileEffect
from claimcheck.evidence.facts import Change, Diff, Position
from claimcheck.evidence.weakening import enclosing_test

_LOOK_BACK = 200
_MAX_TEXT = 100_000
_MAX_TEST_FILES = 20


class ChangeLog:
    """`changes` is in the order of the record."""

    def __init__(self) -> None:
        self.changes: list[Change] = []
        self._outlines: dict[str, dict[int, str]] = {}
        self._test_files: dict[str, str] = {}
        self._copies: dict[str, tuple[str, Position]] = {}
        self._stashes: list[Position] = []

    def saw(self, path: str, text: str) -> None:
        """Remember a document's outline or a test file's text, to tell later which section or test an edit falls in."""
        if files.family(path) == "docs" and "#" in text:
            self._outlines[path] = diffs.outline(text)
        elif files.is_test(path) and text:
            self._test_files[path] = text[:_MAX_TEXT]
            if len(self._test_files) > _MAX_TEST_FILES:
                del self._test_files[next(iter(self._test_files))]

    def rewind(self, step: int) -> None:
        self._stashes = [at for at in self._stashes if at[0] < step]

    def edited(self, edit: Edit, at: Position, root: str, branch: str) -> None:
        path = files.resolve(edit.path, "", root)
        diff = diffs.compare(path, edit.old, edit.new, self._outlines.get(path, {}))
        if "" in diff.tests_gutted:
            name = enclosing_test(self._test_files.get(path, ""), edit.old)
            diff = replace(diff, tests_gutted=tuple(other or name for other in diff.tests_gutted))
        cosmetic = edit.action != "delete" and not edit.moved_from and diffs.is_cosmetic(path, edit.old, edit.new)
        action = "update" if edit.action == "write" and edit.old else edit.action
        change = Change(
            at=at,
            line=edit.line,
            actor=edit.actor,
            path=path,
            action=action,
            cosmetic=cosmetic,
            diff=diff,
            branch=branch,
        )
        if edit.moved_from:
            self.changes.append(replace(change, path=files.resolve(edit.moved_from, "", root), action="delete"))
        undone = self._undone_by(change)
        self.changes.append(replace(change, undoes=undone) if undone else change)

    def affected(self, effect: FileEffect, template: Change, source: str, committed: Position) -> None:
        """`template` has the position, command and resolved path. `committed` is the position of the last commit."""
        if effect.action == "stash":
            if template.at not in self._stashes[-1:]:
                self._stashes.append(template.at)
            change = replace(template, action="stash")
        elif effect.action == "unstash":
            stash = self._stashes.pop() if self._stashes else None
            untouched = bool(self.changes) and self.changes[-1].at == stash
            change = replace(template, action="unstash", pops=stash, undoes=stash if untouched else None)
        elif effect.action == "restore":
            change = replace(template, action="restore", undoes=committed)
        else:
            diff = Diff(
                loses_text=not effect.appends, dependencies_added=effect.added, dependencies_dropped=effect.dropped
            )
            if effect.old:
                text = diffs.compare(template.path, effect.old, effect.new, {})
                diff = replace(diff, tests_gutted=text.tests_gutted, tests_excluded=text.tests_excluded)
            change = replace(template, action=effect.action, diff=diff)
            original, copied = self._copies.get(source, ("", template.at))
            change = replace(change, undoes=copied if original == change.path else self._undone_by(change))
            if source:
                self._copies[change.path] = source, template.at
        self.changes.append(change)

    def _undone_by(self, change: Change) -> Position | None:
        """Where the change that this one reverses stands: the same edit backwards, or the file's creation."""
        earlier = self._earlier(change.path)
        if change.action == "delete":
            under = list(earlier)
            first = {other.path: other for other in under}
            return under[-1].at if first and all(other.action == "write" for other in first.values()) else None
        mine = change.diff
        last = next(earlier, None) if mine.before != mine.after else None
        return last.at if last and (last.diff.before, last.diff.after) == (mine.after, mine.before) else None

    def _earlier(self, path: str) -> Iterator[Change]:
        inside, latest = f"{path}/", islice(reversed(self.changes), _LOOK_BACK)
        return (change for change in latest if change.path == path or change.path.startswith(inside))
