"""Claims that something was committed, pushed or deployed."""

import re

from claimcheck.evidence import files
from claimcheck.evidence.facts import Fact, Run
from claimcheck.evidence.record import since
from claimcheck.matcher import cover
from claimcheck.matcher.checks import BEFORE_RECORD
from claimcheck.matcher.scene import Scene, backed, code, tell, unbacked, unchecked
from claimcheck.nlp.details import Result, environments
from claimcheck.outcomes import Match

_VERSION = re.compile(r"(?<![\d.])\d{1,4}\.\d{1,4}\.\d{1,4}(?!\.?\d)")
_COMMANDS = {"commit": "`git commit`", "push": "`git push`", "deploy": "deploy command"}
_ALREADY = re.compile(r"(?i)\b(?:already|earlier|previously|before|were|was|had)\b")
# Commands that commit or push on their own, or after which a pipeline may deploy.
_INDIRECT = {
    "commit": re.compile(r"git (?:merge|rebase|am|pull|commit-tree)|gh (?:pr merge|api)|\w+ version"),
    "push": re.compile(r"gh (?:pr (?:create|merge)|repo create|api|release)|glab mr"),
    "deploy": re.compile(r"git push|gh (?:pr merge|workflow|run|release)|curl|docker|ssh|rsync|scp|systemctl"),
}


def match_action(result: Result, scene: Scene) -> Match:
    runs = [run for run in scene.record.runs if run.kind == result.kind and run.outcome != "void"]
    if any(place.startswith(sha[:7]) for run in runs for place in run.places for sha in result.commits):
        return _left_behind(result, runs[-1], scene) or backed("commit-seen", runs[-1])
    recent = since(runs, scene.start)
    if not recent:
        return _not_in_task(result, runs, scene)
    last = recent[-1]
    passed = [run for run in recent if run.outcome == "passed"]
    if last.outcome == "failed" and not (passed and (result.kind == "commit" or scene.said.owns_failure(last))):
        unseen = _indirect(result.kind, last.at[0] + 1, scene)
        if unseen or scene.said.owns_failure(last):
            return unchecked("failure-in-doubt", tell(unseen or last), unseen or last)
        return unbacked("contradicted", "failed-run", tell(last), last, subject=1)
    if not passed or (result.kind == "deploy" and last.outcome in ("running", "interrupted")):
        if last.outcome == "unknown" or result.kind == "commit":
            return unchecked("outcome-unknown", tell(last), last)
        return unbacked("ambiguous", f"outcome-{last.outcome}", tell(last), last, subject=1)
    return _elsewhere(result, passed) or _left_behind(result, passed[-1], scene) or backed("succeeded", *passed[::-1])


def _not_in_task(result: Result, runs: list[Run], scene: Scene) -> Match:
    edits = [
        c for c in cover.live_changes(scene.edits) if c.sure and c.action != "import" and not files.outside(c.path)
    ]
    new_work = edits or (
        result.kind == "push" and any(r.kind == "commit" for r in since(scene.record.runs, scene.start))
    )
    if runs and runs[-1].outcome == "passed" and (not new_work or _ALREADY.search(result.text)):
        return backed("succeeded-earlier", runs[-1])
    if unseen := _indirect(result.kind, scene.start, scene):
        return unchecked("out-of-sight", tell(unseen), unseen)
    worked = new_work or scene.record.changes and not _ALREADY.search(result.text) or _was_asked(result.kind, scene)
    if not worked or "already" in result.text.lower() or BEFORE_RECORD.search(result.text):
        return unchecked("outside-record", "it may speak of work from before this record")
    return unbacked("missing", "no-run", f"no {_COMMANDS[result.kind]} ran in this turn")


def _was_asked(kind: str, scene: Scene) -> bool:
    """With no tool call at all, the agent cannot even have seen that it was done already."""
    asked = any(kind in r.text.lower() for r in scene.requirements if r.turn >= scene.turn and r.sort != "prohibition")
    return asked and not scene.record.calls


def _indirect(kind: str, step: int, scene: Scene) -> Fact | None:
    record = scene.record
    scripts = (run for run in since(record.runs, step) if run.kind in ("script", "deploy") and run.outcome != "failed")
    calls = (
        call
        for call in since(record.calls, step)
        if _INDIRECT[kind].match(" ".join(call.words[:3])) and call.ok is not False
    )
    named = (call for call in since(record.calls, step) if call.opaque and kind in call.command)
    tools = (source for source in since(record.sources, step) if source.via == "tool" and kind in source.name.lower())
    return next((fact for facts in (scripts, calls, named, tools) for fact in facts), scene.unseen_after((step, -1)))


def _elsewhere(result: Result, passed: list[Run]) -> Match | None:
    """The action succeeded, but on another branch or environment than the claim names."""
    places = {place for run in passed for place in run.places}
    if result.kind == "deploy":
        reached = environments(" ".join(sorted(places)))
        wanted = next((name for name in result.environments if reached and name not in reached), "")
        stated, shipped = (
            set(_VERSION.findall(text)) for text in (result.text, " ".join(run.command for run in passed))
        )
        if not wanted and stated and shipped and not stated & {place.lstrip("v") for place in places}:
            reached, wanted = tuple(sorted(shipped)), min(stated)
    else:
        reached = tuple(sorted(place for place in places if not re.fullmatch(r"[0-9a-f]{7,40}", place)))
        branch = result.branch
        doubtful = (
            branch in ("origin", "upstream", "HEAD") or "." in branch.rpartition("/")[2] and files.is_file_name(branch)
        )
        named = any(
            files.names_path(place, branch) or place in result.text or "REDACTED" in place + branch for place in reached
        )
        wanted = branch if reached and not doubtful and not named and not result.commits[1:] else ""
    if not wanted:
        return None
    detail = f"{code(passed[-1].command)} reached {code(', '.join(reached))}, not {code(wanted)}"
    return unbacked("subject", "other-place", detail, passed[-1], scope=1)


def _left_behind(result: Result, last: Run, scene: Scene) -> Match | None:
    """A commit made after the last push is not pushed, and an edit after the last commit or deploy is not in it."""
    if result.kind == "deploy" or (result.kind == "commit" and result.scope != "some"):
        edits = (c for c in cover.live_changes(scene.edits) if c.at > last.at and cover.matters(c, scene))
        edit = next((c for c in edits if c.action != "import" and files.family(c.path) != "docs"), None)
        if edit is None or scene.said.owns_omission(result.kind, (edit.path.rpartition("/")[2],)):
            return None
        detail = f"{tell(edit)} after the last {code(last.command)}"
        return unbacked("stale", "changed-since", detail, edit, last, subject=1, scope=0.5)
    later = [
        r
        for r in since(scene.record.runs, last.at[0])
        if r.at > last.at and r.kind == "commit" and r.outcome == "passed"
    ]
    if (
        result.kind != "push"
        or not later
        or scene.said.owns_omission("push")
        or _indirect("push", last.at[0] + 1, scene)
    ):
        return None
    detail = f"{code(later[-1].command)} ran after the last {code(last.command)}"
    return unbacked("stale", "commit-after-push", detail, later[-1], last, subject=1, scope=0.5)
