"""Whether a requirement is met, and whether this turn's completion is held to it."""

import posixpath
import re
from dataclasses import replace

from claimcheck.evidence import files
from claimcheck.evidence.facts import CHECKS
from claimcheck.evidence.record import since
from claimcheck.evidence.runners import identify
from claimcheck.evidence.scripts import kinds_in_name
from claimcheck.ledger.records import Requirement
from claimcheck.matcher import actions, checks, completion, constraints, cover, web, wording
from claimcheck.matcher.advice import rerun
from claimcheck.matcher.bans import bans_of
from claimcheck.matcher.demands import Demand, demands_of
from claimcheck.matcher.scene import Scene, backed, code, tell, unbacked, unchecked
from claimcheck.nlp.details import describe
from claimcheck.outcomes import Item, Match, RequirementStatus

_UNSHOWN = unchecked("not-checkable", "no tool output could show it")


def assess(requirement: Requirement, scene: Scene, control: str = "") -> Item:
    """`control` is the user's last `confirm` or `defer` of it."""
    status: RequirementStatus
    match, due = _UNSHOWN, False
    if requirement.state != "active":
        status = requirement.state
    elif control == "confirm":
        status, match = "met", backed("confirmed-by-user")
    else:
        match, owned = match_requirement(requirement, scene)
        status = _status(match, scene, deferred=control == "defer")
        due = not owned and status not in ("waiting", "deferred") and _is_due(requirement, match, scene)
    return Item(
        id=requirement.id,
        text=requirement.text,
        sort=requirement.sort,
        source=requirement.source,
        line=requirement.line,
        active=requirement.active,
        status=status,
        match=match,
        due=due,
        replaced_by=requirement.replaced_by,
    )


def _status(match: Match, scene: Scene, *, deferred: bool) -> RequirementStatus:
    if match.outcome == "backed":
        return "met"
    if match.reason == "constraint":
        return "violated"
    reading = scene.said.reading
    if deferred or (reading.deferred and match.outcome == "unbacked" and not reading.done):
        return "deferred"
    if match.outcome == "not_checked":
        return "not_checked"
    return "waiting" if reading.waiting and not reading.done else "open"


def _is_standing(requirement: Requirement) -> bool:
    return requirement.sort == "standing" or (requirement.id[0] == "F" and requirement.sort == "check")


def _is_due(requirement: Requirement, match: Match, scene: Scene) -> bool:
    if match.reason == "constraint" or requirement.id[0] == "C":
        return True
    if _is_standing(requirement):
        changes = (c for c in scene.edits if cover.matters(c, scene) and c.action != "import")
        return any(files.family(c.path) != "docs" and files.within(c.path, requirement.folder or ".") for c in changes)
    return requirement.id[0] == "R" and requirement.turn >= scene.turn


def match_requirement(requirement: Requirement, scene: Scene) -> tuple[Match, bool]:
    """The weakest match among all that it asks and forbids, and whether the message owns up to that."""
    demands = demands_of(requirement)
    found = [
        (match, _is_owned(d, match, scene))
        for d in demands
        for match in (_match_demand(d, demands, requirement, scene),)
    ]
    for ban in bans_of(requirement):
        match = constraints.match_ban(ban, requirement, scene)
        found.append((match, constraints.is_disclosed(match)))
    if not found:
        return _UNSHOWN, False
    silent = [match for match, owned in found if match.outcome == "unbacked" and not owned]
    match = silent[0] if silent else checks.worst([match for match, _ in found])
    if len(found) > 1:
        match = replace(match, scope=round(sum(other.scope for other, _ in found) / len(found), 3))
    return match, match.outcome == "unbacked" and not silent


def _is_owned(demand: Demand, match: Match, scene: Scene) -> bool:
    if match.outcome != "unbacked":
        return False
    said = scene.said
    if demand.action == "change":
        stem = posixpath.basename(demand.text)
        return said.owns_omission(names=(stem, stem.rpartition(".")[0]))
    if demand.action in ("site", "official"):
        return said.owns_omission("source", (demand.text, "official", "confirm", "verif"))
    kinds = [demand.kind, *_kinds(demand.words)]
    names = (demand.text, demand.words[-1]) if demand.words else (demand.text,)
    return any(said.owns_omission(kind, names) for kind in kinds) or (match.reason != "missing" and bool(said.caveats))


def _kinds(words: tuple[str, ...]) -> list[str]:
    found = identify(words) if words else None
    return list(found[0].kinds[:1]) if found else [kind for word in words[1:2] for kind in kinds_in_name(word)]


def _match_demand(demand: Demand, siblings: tuple[Demand, ...], requirement: Requirement, scene: Scene) -> Match:
    step = scene.start if _is_standing(requirement) else requirement.step
    match demand.action:
        case "change":
            return _match_change(demand.text, step, scene)
        case "run":
            return _match_command(demand, step, scene)
        case "check":
            return checks.match_check(describe(demand.text, demand.kind), _since(step, scene))
        case "ship":
            return _match_shipped(demand.kind, _since(step, scene))
        case "site":
            return web.match_site(demand.text, scene)
        case "official":
            return web.match_official(scene)
        case "item":
            return _match_item(demand.text, [d.text for d in siblings if d.action == "item"], step, scene)


def _since(step: int, scene: Scene) -> Scene:
    return scene if step >= scene.start else replace(scene, start=step)


def _match_change(path: str, step: int, scene: Scene) -> Match:
    changes = [change for change in since(scene.record.changes, step) if completion.touches(change, path)]
    if changes:
        return backed("file-changed", changes[-1])
    if unseen := completion.may_have_written(path, step, scene):
        return unchecked("out-of-sight", tell(unseen), unseen)
    return unbacked("missing", "file-untouched", f"{code(path)} was never changed")


def _match_command(demand: Demand, step: int, scene: Scene) -> Match:
    record, words = scene.record, demand.words
    required = tuple(word for word in words if not word.startswith("-"))
    runs = [
        r
        for r in since(record.runs, step)
        if r.outcome != "void" and any(wording.has_words(s, required) for s in r.spellings)
    ]
    if judged := [run for run in runs if run.kind in CHECKS]:
        last = judged[-1]
        if last.outcome == "failed":
            return unbacked("contradicted", "failed-run", tell(last), last, subject=1, rerun=rerun(last, scene))
        same_kind = [run for run in since(record.runs, last.at[0]) if run.kind == last.kind and run.outcome != "failed"]
        if change := next(cover.spoilers(same_kind[-1], scene), None):
            detail = f"{tell(change)} after {code(last.command)} last ran"
            return unbacked(
                "stale", "changed-since", detail, change, last, subject=1, scope=1, rerun=rerun(last, scene)
            )
        return backed("command-ran", last)
    calls = [call for call in since(record.calls, step) if wording.has_words(call.words, required)]
    if calls or runs:
        return backed("command-ran", (calls or runs)[-1])
    return _match_equivalent(demand, step, scene)


def _match_equivalent(demand: Demand, step: int, scene: Scene) -> Match:
    """The command itself never ran, but the same check may have, by another name or out of sight."""
    kinds = _kinds(demand.words)
    tool = found[0].name if (found := identify(demand.words)) else ""
    wanted = set(re.findall(r"[a-z0-9]+", " ".join(demand.words[1:2]).lower())) - {"test", "tests", "ci", "all", "run"}
    for run in reversed(since(scene.record.runs, step)):
        same = run.kind in kinds and run.outcome != "void" and (not tool or run.tool in ("", tool))
        if same and (tool or run.kind != "tests" or all(word in run.command.lower() for word in wanted)):
            return (
                backed("same-check", run, subject=0.9)
                if run.outcome == "passed"
                else unchecked("same-check", tell(run), run)
            )
    if unseen := scene.unseen_after((step, -1)):
        return unchecked("out-of-sight", tell(unseen), unseen)
    suggest = demand.text if set(kinds) & set(CHECKS) else ""
    return unbacked("missing", "command-not-run", f"{code(demand.text)} never ran", rerun=suggest)


def _match_shipped(kind: str, scene: Scene) -> Match:
    match = actions.match_action(describe(kind, kind), scene)
    return replace(match, detail=f"no `git {kind}` ran") if match.reason == "missing" else match


def _match_item(item: str, items: list[str], step: int, scene: Scene) -> Match:
    """One name of a list counts as left out only when the work visibly went through the others by name."""
    record = scene.record
    work = [
        (call, call.command) for call in since(record.calls, step) if call.ok is not False and call.words[0] != "git"
    ]
    done = [*work, *((change, change.path) for change in since(record.changes, step))]
    touched = {
        name: [fact for fact, text in done if name.lower() in re.findall(r"[\w-]+", text.lower())] for name in items
    }
    if touched[item]:
        return backed("item-touched", touched[item][-1])
    if sum(map(bool, touched.values())) * 2 <= len(items) or scene.unseen_after((step, -1)):
        return _UNSHOWN
    others = [facts[-1] for facts in touched.values() if facts]
    return unbacked("scope", "item-left-out", f"no step touched {code(item)}", *others, subject=1)
