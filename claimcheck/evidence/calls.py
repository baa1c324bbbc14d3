"""Turn a step into the record of a call: whether it succeeded, and whether it may have done more than is known."""

from collections.abc import Sequence

from claimcheck.events import Command
from claimcheck.evidence import endings, opacity, runs
from claimcheck.evidence.endings import Ending
from claimcheck.evidence.facts import Call, Position, Run
from claimcheck.evidence.readings import StepReading

_QUIET_GIT = (("git", "add"), ("git", "commit"), ("git", "push"))


def call_of(
    readings: Sequence[StepReading], ending: Ending, event: Command, text: str, *, at: Position, found: Sequence[Run]
) -> Call | None:
    """None for a step that only looks. `found` are the runs of the whole command, and `text` its `tidy` output."""
    reading = readings[at[1]]
    words = reading.core.words
    if not reading.opaque and opacity.only_looks(words[0]):
        return None
    mine = [run for run in found if run.at == at]
    outcome = mine[0].outcome if mine and not (mine[0].idle or reading.guessed) else ending.outcome
    if outcome == "hidden" and (reading.guessed or not mine) and endings.shows_failures(reading.step):
        outcome = "hidden" if runs.TROUBLE.search(event.output[-2000:]) else "passed"
    return Call(
        at=at,
        line=event.line,
        actor=event.actor,
        command=runs.display(reading.step),
        argv=tuple([word[:200] for word in reading.step.argv[:40]]),
        words=tuple([word[:200] for word in words[:40]]),
        ok=True if outcome == "passed" else False if outcome in ("failed", "void") else None,
        opaque=reading.opaque or _ran_hooks(readings, reading, text),
    )


def _ran_hooks(readings: Sequence[StepReading], reading: StepReading, text: str) -> bool:
    if not reading.jobs or reading.core.words[:2] not in _QUIET_GIT[1:]:
        return False
    only_git = all(other.core.words[:2] in _QUIET_GIT for other in readings)
    return opacity.hooks_spoke(text, only_git=only_git)
