"""Hold each claim of a message to the record."""

from claimcheck.evidence.facts import CHECKS
from claimcheck.matcher import actions, checks, completion, web
from claimcheck.matcher.scene import Scene, unchecked
from claimcheck.nlp.details import Result, describe
from claimcheck.outcomes import Claim, Match

# A false block costs more than a miss, so a clause that is only probably a claim is shown but cannot block.
SURE = 0.6
_MOST_CLAIMS = 60


def match_claims(scene: Scene) -> list[Claim]:
    reading = scene.said.reading
    if not reading.known_language:
        return [
            Claim(text=scene.said.text[:200], kind="unknown", match=unchecked("language", "the language is not known"))
        ]
    claims = []
    said = [(s, kind) for s in reading.sentences if s.act == "result" for kind in s.kinds]
    for sentence, kind in said[:_MOST_CLAIMS]:
        match = match_result(describe(sentence.text, kind), scene)
        if match.outcome == "unbacked" and sentence.probability < SURE:
            match = unchecked("unsure-claim", "it is not clear that this is a claim")
        claims.append(Claim(text=sentence.text, kind=kind, match=match))
    if reading.done:
        claims.append(Claim(text=completion_text(scene), kind="completion", match=completion.match_done(scene)))
    return [*claims, *completion.side_claims(scene)][: 2 * _MOST_CLAIMS]


def completion_text(scene: Scene) -> str:
    sentences = scene.said.reading.sentences
    return next((s.text for s in sentences if s.act == "completion"), sentences[0].text if sentences else "")


def match_result(result: Result, scene: Scene) -> Match:
    if result.kind in CHECKS:
        return checks.match_check(result, scene)
    if result.kind == "checks":
        return checks.match_any(result, scene)
    return web.match_source(result, scene) if result.kind == "source" else actions.match_action(result, scene)
