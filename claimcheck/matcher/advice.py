"""Which check a block may suggest."""

from claimcheck.evidence.facts import CHECKS, Run
from claimcheck.matcher.bans import bans_of, forbids_call
from claimcheck.matcher.scene import Scene


def rerun(run: Run, scene: Scene) -> str:
    """The run's own command without its pipes, unless it is slow, forbidden, or more than a check."""
    ships = any(other.at == run.at and other.kind in ("commit", "push", "deploy") for other in scene.record.runs[-200:])
    if run.kind not in CHECKS or ships or run.seconds > scene.settings.slow_seconds or not run.spellings:
        return ""
    return "" if is_forbidden(run.kind, run.spellings[0], scene) else run.bare


def is_forbidden(kind: str, words: tuple[str, ...], scene: Scene) -> bool:
    bans = (ban for requirement in scene.requirements for ban in bans_of(requirement))
    return any(forbids_call(ban, words, words, {kind}) for ban in bans)
