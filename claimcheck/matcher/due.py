"""Which requirements a turn's completion is held to."""

from claimcheck import files
from claimcheck.evidence.facts import Change
from claimcheck.evidence.queries.window import Window
from claimcheck.evidence.runners import identify
from claimcheck.ledger.records import Requirement
from claimcheck.matcher.bans import governs
from claimcheck.matcher.commands import steps_of
from claimcheck.outcomes import Match


def may_be_due(requirement: Requirement, turn: int) -> bool:
    """False for an earlier task's plain request, whatever the record holds."""
    return requirement.active and (requirement.is_checked_in_every_task or requirement.turn >= turn)


def is_due(requirement: Requirement, match: Match, window: Window) -> bool:
    """A standing check is due only in a task that changed files it covers, and that shipped if the rule says so."""
    if match.reason == "constraint" or requirement.origin == "contract":
        return True
    step = requirement.due_before
    if step and not any(run.kind == step and run.outcome == "passed" for run in window.task_runs):
        return False
    return not requirement.standing or any(_covers(requirement, c) for c in window.edits if window.counts(c))


def _covers(rule: Requirement, change: Change) -> bool:
    """By the rule's folder and paths, and by the language of the tools that it names."""
    commands = (words for demand in rule.demands if demand.action == "run" for words in steps_of(demand.text))
    languages = {found[0].language for words in commands if (found := identify(words))} - {""}
    language = files.family(change.path)
    return governs(rule, change.path) and (language in languages if languages else language != "docs")
