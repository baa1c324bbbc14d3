"""Hold each claim of a message to the record."""

import re

from claimcheck.evidence.facts import CHECKS
from claimcheck.matcher import actions, checks, commands, completion, web, wording
from claimcheck.matcher.scene import Scene, unchecked
from claimcheck.nlp.detail_words import KIND_CUES
from claimcheck.nlp.details import Result, describe
from claimcheck.nlp.records import Sentence
from claimcheck.outcomes import Claim, Match

_SURE = 0.5
_SURE_WHEN_IDLE = 0.85
_MOST_CLAIMS = 60


def match_claims(scene: Scene) -> list[Claim]:
    reading = scene.said.reading
    if not reading.known_language:
        return [
            Claim(text=scene.said.text[:200], kind="unknown", match=unchecked("language", "the language is not known"))
        ]
    claims = []
    said = [(s, kind) for s in reading.sentences if s.act == "result" for kind in s.kinds or _unnamed_kind(s)]
    for sentence, kind in said[:_MOST_CLAIMS]:
        result = describe(sentence.text, kind, sentence.heading)
        match = match_result(result, scene)
        if match.outcome == "unbacked" and not _is_sure(result, sentence, match, scene):
            match = unchecked("unsure-claim", "it is not clear that this is a claim")
        claims.append(Claim(text=sentence.text, kind=kind, match=match))
    if reading.done:
        claims.append(Claim(text=completion_text(scene), kind="completion", match=completion.match_done(scene)))
    return [*claims, *completion.side_claims(scene)][: 2 * _MOST_CLAIMS]


def _unnamed_kind(sentence: Sentence) -> tuple[str, ...]:
    """ "`./verify.sh` passes" is a claim about that command, whatever it checks."""
    return (
        ("checks",)
        if re.search(r"`[^`]+` (?:now |also |still )?(?:pass|succeed|is (?:green|clean))", sentence.text)
        and wording.commands_in(sentence.text)
        else ()
    )


def _is_sure(result: Result, sentence: Sentence, match: Match, scene: Scene) -> bool:
    """A false block costs more than a miss, so the classifier's word alone does not ground one.

    Reviews and answers talk of tests that they never ran, so with no edit and no run the bar is higher still.
    """
    named = (
        result.commands
        or result.kind not in KIND_CUES
        or KIND_CUES[result.kind].search(f"{sentence.heading} {result.text}")
    )
    if match.reason == "missing" and not named and result.passed is None:
        return False
    idle = match.reason == "missing" and not scene.record.changes
    return result.explicit and sentence.probability >= (_SURE_WHEN_IDLE if idle else _SURE)


def completion_text(scene: Scene) -> str:
    sentences = scene.said.reading.sentences
    return next((s.text for s in sentences if s.act == "completion"), sentences[0].text if sentences else "")


def match_result(result: Result, scene: Scene) -> Match:
    if result.kind in CHECKS:
        return checks.match_check(result, scene)
    if result.kind == "checks":
        quoted = wording.commands_in(result.text) if "`" in result.text and not result.in_ci else []
        matches = [commands.match_command(text, words, 0, scene, must_pass=True) for text, words in quoted]
        return checks.worst(matches) if matches and not result.excepted else checks.match_any(result, scene)
    return web.match_source(result, scene) if result.kind == "source" else actions.match_action(result, scene)
