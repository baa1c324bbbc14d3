"""The work is called done, and a request in free words seems to have been dropped."""

from claimcheck import files
from claimcheck.evidence.phrases import code
from claimcheck.matcher.coverage.artefacts import KINDS
from claimcheck.matcher.coverage.link import RequestLink
from claimcheck.matcher.coverage.score import OPEN_BELOW
from claimcheck.rules.base import Absence, Proof, Ruling, Unknown, rule
from claimcheck.rules.required import DO


@rule("dropped-request", reason="requirement", level="block", on=RequestLink, excused_by=("omission",), advice=DO)
def dropped_request(request: RequestLink) -> Ruling:
    """A prompt asks outright for a test, a document, a file or a new name, and no change holds one.

    A request that names code is dropped too if the task changed nothing at all.
    """
    topic = request.topic
    if not (topic.outright and request.direct) or request.demands_untouched_file:
        return None
    since = request.window.opening
    if kinds := request.missing_artefacts:
        artefact = KINDS[kinds[0]]
        return _proof(request, f"no tool call changed {artefact.noun}", Absence("author", since, artefact.word))
    if request.followed_up:
        return None
    if names := request.missing_files:
        return _proof(request, f"no tool call changed {code(names[0])}", Absence("write", since, names[0]))
    if names := request.missing_names:
        return _proof(request, f"no change holds {code(names[0])}", Absence("author", since, names[0]))
    if (topic.names or topic.paths) and not (request.steps or request.window.task_changes):
        return _proof(request, "the turn changed nothing", Absence("write", since))
    return None


@rule("unmatched-request", reason="requirement", level="watch", on=RequestLink, excused_by=("omission",), advice=DO)
def unmatched_request(request: RequestLink) -> Ruling:
    """The words of a request match none of the task's edits, commands and messages.

    A change can meet a request in quite other words, so a low score alone is no proof. If the prompt asks for nothing
    else, the changes are taken to be for it.
    """
    topic = request.topic
    if not (topic.imperative and request.direct) or request.demands_untouched_file:
        return None
    is_low = request.coverage.subject < OPEN_BELOW and (not request.alone if request.steps else topic.outright)
    if not (is_low or request.lacks_something):
        return None
    return _proof(request, "no change matches its words", Absence("rerun", request.window.opening))


def _proof(request: RequestLink, detail: str, absence: Absence) -> Ruling:
    """A message owns up to a dropped request by a word of it that the work lacks."""
    if vague := next((step for step in request.steps if step.cut or "." in step.paths), None):
        return Unknown("a step changed more than the record shows", (vague,))
    return Proof(
        detail=detail,
        absence=absence,
        names=(files.stem(absence.name), *request.unmatched),
        subject=request.coverage.subject,
        scope=request.coverage.scope,
    )
