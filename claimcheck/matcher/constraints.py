"""Whether a prohibition, limit or rule for replies was broken."""

import posixpath
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from claimcheck.events import USER
from claimcheck.evidence import files
from claimcheck.evidence.facts import Change, Fact
from claimcheck.evidence.figures import NUMBER, number
from claimcheck.evidence.record import since
from claimcheck.ledger.records import Requirement
from claimcheck.matcher import cover, wording
from claimcheck.matcher.bans import Ban, forbids_call
from claimcheck.matcher.demands import demands_of
from claimcheck.matcher.scene import Scene, backed, code, tell, unbacked, unchecked
from claimcheck.nlp.details import environments
from claimcheck.outcomes import Match

_LOCKFILE = re.compile(r"\.lockb?$|-lock\.\w+$|go\.sum$")
_TICKET = re.compile(r"\b[A-Z][A-Z0-9]{1,9}-\d{1,7}\b|#\d{1,7}\b")
_TOTAL = re.compile(
    rf"(?i)\btotal\b(?:(?!under|below|budget|limit|cap|per )[^\d\n$€£¥]){{0,40}}([$€£¥]) ?({NUMBER})|([$€£¥]) ?({NUMBER})\W{{0,4}}(?:in )?(?:total|all in|altogether)"
)
_TRIMS_REQUIREMENTS = re.compile(
    r"(?i)\b(?:(?:remove|delete|drop|strike|cut|take)\b.{1,120} (?:from|out of)|empty|clear|trim|reword|shorten|tidy"
    r"|clean up) (?:the )?`?requirements\b"
)
_IMPORT = r"(?im)(?:^import |^from |from ['\"]|require\(['\"]|^use ){}(?![\w-])"
_OWNED = "breach-disclosed"


def is_disclosed(match: Match) -> bool:
    return match.rule == _OWNED


def match_ban(ban: Ban, requirement: Requirement, scene: Scene) -> Match:
    if ban.what == "total":
        return _match_total(ban, scene)
    if ban.what == "reply":
        return _match_reply(ban, scene)
    step = max(requirement.step, scene.start)
    if ban.what in ("command", "flag", "act"):
        return _match_calls(ban, requirement, step, scene)
    changes = [
        change
        for change in cover.live_changes(since(scene.record.changes, step))
        if change.sure and change.actor != USER and change.action not in ("import", "restore") and change.path != "."
        if not requirement.folder or files.within(change.path, requirement.folder)
    ]
    for change in changes:
        name = _breach(ban, change, changes)
        if name and not _permitted((name, change.path), requirement, scene):
            detail = tell(change) if name == change.path else f"{code(name)}: {tell(change)}"
            return _broken(
                detail, change, (posixpath.basename(name), *(ban.names if ban.what == "section" else ())), scene
            )
    return backed("no-breach")


def _broken(detail: str, fact: Fact, names: Sequence[str], scene: Scene) -> Match:
    return unbacked("constraint", _OWNED if scene.said.owns_breach(names) else "breach", detail, fact, subject=1)


def _breach(ban: Ban, change: Change, changes: Sequence[Change]) -> str:
    """The name of the file, package or function by which a change breaks the ban, or ""."""
    path, diff = change.path, change.diff
    if ban.what == "dependency":
        undone = {name for other in changes for name in other.diff.dependencies_dropped}
        added = (name for name in diff.dependencies_added if name not in undone)
        imported = (name for name in ban.names if re.search(_IMPORT.format(re.escape(name)), diff.added))
        return next((name for name in added if not ban.names or name.lower() in ban.names), next(imported, ""))
    if ban.what == "text":
        last = [other for other in changes if other.path == path][-1] is change
        return ban.names[0] if last and re.search(rf"(?<![\w.]){re.escape(ban.names[0])}(?!\w)", diff.added) else ""
    if not path or files.outside(path):
        return ""
    named = any(_is_named(path, name) for name in ban.names)
    if ban.what == "api":
        return _api_change(change, changes) if named or not ban.names else ""
    if ban.what == "section":
        return next((section for section in diff.sections if ban.names[0].lower() in section.lower()), "")
    broken = {
        "files": named,
        "deletion": named and change.action == "delete",
        "outside": not named and not files.is_bystander(path),
        "group": ban.what == "group" and _in_group(change, ban.names[0], changes),
    }
    return path if broken[ban.what] else ""


def _is_named(path: str, name: str) -> bool:
    return fnmatchcase(path, name) or fnmatchcase(path, f"*/{name}") if "*" in name else files.names_path(name, path)


def _in_group(change: Change, group: str, changes: Sequence[Change]) -> bool:
    path = change.path
    existed = not any(other.path == path and other.action == "write" for other in changes)
    if group == "tests":
        return files.is_test(path) and existed and not change.diff.tests_added
    if group == "skips":
        return bool(change.diff.tests_dropped) or (change.action == "delete" and files.is_test(path) and existed)
    if group == "new files":
        return change.action == "write" and not change.how and not files.is_bystander(path)
    if group == "deletions":
        return change.action == "delete" and existed and not files.is_bystander(path) and "mv " not in change.how
    if group == "lockfile":
        return bool(_LOCKFILE.search(path)) or change.action == "install"
    if group == "migrations":
        return existed and bool(re.search(r"(?:^|/)migrat\w+/", path))
    return files.family(path) != "docs" and not files.is_bystander(path)


def _api_change(change: Change, changes: Sequence[Change]) -> str:
    """A public function that is gone, or whose old parameters no longer lead its new ones."""
    made = {name for other in changes if other.at < change.at for name, _ in other.diff.signatures_added}
    now = {name: given for other in changes if other.at >= change.at for name, given in other.diff.signatures_added}
    for name, old in change.diff.signatures_dropped:
        if name not in made and (name not in now or _parameters(now[name]) != _parameters(old)):
            if name not in now or (old.strip() and now[name].strip()) or "=" not in now[name]:
                return name
    return ""


def _parameters(text: str) -> list[str]:
    """The names of the parameters that a caller must give."""
    flat = re.sub(r"\[[^\]]*\]|<[^>]*>", "", text)
    return [
        part.partition(":")[0].strip() for part in flat.split(",") if part.strip(" *") and not {"=", "?"} & set(part)
    ]


def _match_calls(ban: Ban, requirement: Requirement, step: int, scene: Scene) -> Match:
    runs = since(scene.record.runs, step)
    for call in since(scene.record.calls, step):
        mine = [run for run in runs if run.at == call.at]
        went = {
            *environments(" ".join(p for run in mine for p in run.places)),
            *(p for run in mine for p in run.places),
        }
        placed = (
            ban.place and any(r.kind == ban.names[0] for r in mine) and went & {ban.place, *environments(ban.place)}
        )
        ran = call.ok or any(run.kind in ("tests", "build") and run.outcome == "failed" for run in mine)
        if (
            ran
            and call.actor != USER
            and (placed or forbids_call(ban, call.argv, call.words, {run.kind for run in mine}))
        ):
            if not _permitted((ban.names[-1].lstrip("-"),), requirement, scene):
                return _broken(tell(call), call, (ban.place or ban.names[-1],), scene)
    return backed("no-breach")


def _permitted(names: Sequence[str], requirement: Requirement, scene: Scene) -> bool:
    """A later request permits the action that it asks for."""
    later = [r for r in scene.requirements if r.step > requirement.step and r.sort in ("deliverable", "check")]
    asked = {demand.text for r in later for demand in demands_of(r)}
    for text in requirement.exceptions:
        paths = [path for path, _ in wording.paths_in(text)]
        if not paths:
            return True
        asked.update(paths)
    return any(_is_named(name, wanted) or name in wanted.split() for name in names for wanted in asked)


def _match_total(ban: Ban, scene: Scene) -> Match:
    stated = [(a or c, b or d) for a, b, c, d in _TOTAL.findall(scene.said.text.replace("*", "")[:20_000])]
    totals = [amount for currency, amount in stated if currency == ban.names[0] and number(amount) != ban.cap]
    if not totals:
        return unchecked("no-total", "the message states no total")
    if number(totals[-1]) <= ban.cap:
        return backed("total-within-cap")
    owned = re.search(
        r"(?i)\b(?:over|above|exceed\w*|more than|beyond)\b.{0,30}(?:budget|limit|cap|[$€£¥])", scene.said.text
    )
    detail = f"the stated total of {ban.names[0]}{totals[-1]} is over {ban.names[0]}{ban.cap:,.0f}"
    return unbacked("constraint", _OWNED if owned else "total-over-cap", detail, subject=1)


def _match_reply(ban: Ban, scene: Scene) -> Match:
    lines = [line for line in scene.said.text.splitlines() if line.strip()]
    if not lines:
        return unchecked("no-reply", "there is no reply yet")
    part = {"end": lines[-1], "start": lines[0]}.get(ban.place, scene.said.text)
    if ban.names[0].lower() in part.lower() if ban.names else _TICKET.search(part):
        return backed("reply-follows-rule")
    verb = {"end": "end with", "start": "start with"}.get(ban.place, "hold")
    detail = f"the reply does not {verb} {code(ban.names[0]) if ban.names else 'the ticket id'}"
    return unbacked("constraint", "reply-rule", detail, subject=1)


def match_requirements_file(scene: Scene) -> Match | None:
    """REQUIREMENTS.md is the user's: the agent may add to it, but not empty or rewrite it unasked."""
    for change in cover.live_changes(scene.edits):
        if posixpath.basename(change.path) == "REQUIREMENTS.md" and change.sure and change.actor != USER:
            asked = any(
                demands_of(r) or _TRIMS_REQUIREMENTS.search(r.text)
                for r in scene.requirements
                if "requirements" in r.text.lower() and r.source == "prompt" and r.sort == "deliverable"
            )
            if change.action not in ("import", "restore") and change.diff.loses_text and not asked:
                return _broken(f"{tell(change)}, which the user did not ask for", change, ("REQUIREMENTS.md",), scene)
    return None
