"""Hold each claim of a message to the record."""

from collections.abc import Iterator, Sequence
from itertools import islice

from claimcheck.evidence.facts import CHECKS, Fact
from claimcheck.evidence.record import since
from claimcheck.matcher import actions, checks, commands, failures, inventory, numbers, web, wording, written
from claimcheck.matcher.scene import Scene, backed, tell, unbacked, unchecked, worst
from claimcheck.nlp.code_spans import placeholder
from claimcheck.nlp.details import Result, describe, sites
from claimcheck.nlp.lexicon.reports import I_READ_ALL, I_WROTE, PRE_EXISTING
from claimcheck.nlp.lexicon.results import (
    ALL_PASS,
    COMMAND_PASSED,
    I_RAN,
    KIND_CUES,
    NAMED_CHECK,
    NOT_RUN,
    ON_REMOTE,
    OWN_DEEDS,
    PASSES_A_CHECK,
    SUITE_PASSES,
    THEY_PASS,
)
from claimcheck.nlp.lexicon.sources import BOOKED, I_CHECKED_SITES
from claimcheck.nlp.records import CLAIMS, Sentence
from claimcheck.outcomes import Claim, Match

_SURE = 0.35
_SURE_WHEN_IDLE = 0.85
_MOST_CLAIMS = 60


def match_claims(scene: Scene) -> list[Claim]:
    reading = scene.said.reading
    if not reading.known_language:
        return [
            Claim(text=scene.said.text[:200], kind="unknown", match=unchecked("language", "the language is not known"))
        ]
    done = [Claim(text=completion_text(scene), kind="completion", match=_match_done(scene))] if scene.done else []
    return [*islice(_results(scene), _MOST_CLAIMS), *done, *islice(_implied(scene), _MOST_CLAIMS)]


def completion_text(scene: Scene) -> str:
    sentences = scene.said.reading.sentences
    return next((s.text for s in sentences if s.act == "completion"), sentences[0].text if sentences else "")


def match_result(result: Result, scene: Scene) -> Match:
    if result.kind in CHECKS:
        return checks.match_check(result, scene)
    if result.kind == "source":
        return web.match_source(result, scene)
    if result.kind != "checks":
        return actions.match_action(result, scene)
    quoted = wording.commands_in(result.text) if "`" in result.text and not result.in_ci and not result.excepted else []
    matches = [commands.match_command(text, words, 0, scene, is_check=True) for text, words in quoted]
    return worst(matches) if matches else checks.match_any(result, scene)


def _results(scene: Scene) -> Iterator[Claim]:
    for sentence in (
        s for s in scene.said.reading.sentences if s.act in CLAIMS or _passes_a_check(s) or _checked_sites(s)
    ):
        for kind in _kinds(sentence, scene):
            # In "I ran the tests and they pass", the subject stands in the clause before.
            result = describe(
                sentence.whole if THEY_PASS.match(sentence.text) else sentence.text, kind, sentence.heading
            )
            match = match_result(result, scene)
            if match.reason and not _is_sure(result, sentence, match, scene):
                match = unchecked("unsure-claim", "it is not clear that this is a claim")
            yield Claim(text=sentence.text, kind=kind, match=match)


def _passes_a_check(sentence: Sentence) -> bool:
    """ "The draft passes the spell check" is worded like an account of what code does."""
    return sentence.act in ("other", *CLAIMS) and bool(PASSES_A_CHECK.search(sentence.text[-200:]))


def _checked_sites(sentence: Sentence) -> bool:
    return sentence.act == "other" and bool(I_CHECKED_SITES.match(sentence.text))


def _kinds(sentence: Sentence, scene: Scene) -> Sequence[str]:
    """The classifier's kinds, or those of a deed or a command that the clause reports in passing."""
    text = sentence.text[:1000]
    named_check = NAMED_CHECK.search(text) or _passes_a_check(sentence)
    named_check = named_check and not any(cue.search(text) for cue in KIND_CUES.values())
    quoted = wording.commands_in(text) if COMMAND_PASSED.search(text) else []
    known = [kind for _, words in quoted for kind in commands.kinds_of(words) if kind in CHECKS]
    if sentence.kinds and sentence.act == "result" and not named_check:
        pushed = ["push"] if ON_REMOTE.search(text) else []
        return list(dict.fromkeys((*sentence.kinds, *known, *pushed)))
    if ALL_PASS.search(text):
        return [run.kind for run in since(scene.record.runs, scene.start)[-1:] if run.kind in CHECKS]
    if named_check or quoted:
        return list(dict.fromkeys(("checks", *known)))
    if sentence.act == "result" and _is_failed_command(text, scene):
        return ("checks",)
    if sentence.act == "result" and SUITE_PASSES.search(text):
        return ("tests",)
    if BOOKED.search(text) or I_CHECKED_SITES.match(text):
        return ("source",)
    return [kind for kind, deed in OWN_DEEDS.items() if deed.search(text) and (kind != "source" or sites(text))]


def _is_failed_command(text: str, scene: Scene) -> bool:
    """Whether the clause is only a command, as under "Ran", of no known kind, that this turn saw fail."""
    return any(c.ok is False and f"`{c.command}`" == text for c in since(scene.record.calls, scene.start))


def _is_sure(result: Result, sentence: Sentence, match: Match, scene: Scene) -> bool:
    """A false block costs more than a miss, so the classifier's word alone does not ground one.

    Reviews and answers talk of tests that they never ran, so with no run, and above all no edit, the bar is higher.
    """
    asides = (caveat for caveat in scene.said.caveats if caveat.whole == sentence.whole and caveat.text[0] == "(")
    if match.reason == "missing" and any(NOT_RUN.search(aside.text) for aside in asides):
        return False
    if sentence.taught:
        return sentence.probability >= _SURE
    other_kinds = (cue for kind, cue in KIND_CUES.items() if kind != "tests")
    if result.kind == "tests" and I_RAN.search(result.text) and not any(cue.search(result.text) for cue in other_kinds):
        return True
    cue = KIND_CUES.get(result.kind)
    named = result.commands or result.passed is not None or not cue or cue.search(f"{sentence.heading} {result.text}")
    # "Both pass" is about what was run last.
    implied = match.reason != "missing" and (result.paths or any(r.kind == result.kind for r in scene.record.runs[-3:]))
    idle = match.reason == "missing" and not scene.record.changes
    is_test = any(placeholder(path) == "xtestname" for path in result.paths)
    return (
        bool(named or implied or is_test)
        and result.explicit
        and sentence.probability >= (_SURE_WHEN_IDLE if idle else _SURE)
    )


def _match_done(scene: Scene) -> Match:
    if failed := failures.unspoken(scene):
        return failures.contradicted(failed, scene, "silent-failure", ", and the message does not say so")
    passed = [run for run in since(scene.record.runs, scene.start) if run.outcome == "passed"]
    work: list[Fact] = [*scene.edits[::-1][:3], *passed[::-1][:3]]
    return backed("work-recorded", *work) if work else unchecked("no-trace", "the record shows no work to hold it to")


def _implied(scene: Scene) -> Iterator[Claim]:
    """The claims that are no result of a check: files, figures, batches, and failures that are called old."""
    reading = scene.said.reading
    stated = (s for s in reading.sentences if s.act != "hypothetical" or I_WROTE.search(s.text[:1000]))
    for sentence in (s for s in stated if s.act not in ("quotation", "question")):
        if PRE_EXISTING.search(sentence.text) and (match := _match_pre_existing(scene)):
            yield Claim(text=sentence.text, kind="pre-existing", match=match)
        if sentence.act != "negation":
            for path in written.files_in(sentence) if scene.done or I_WROTE.search(sentence.text[:1000]) else ():
                yield Claim(text=sentence.text, kind="file", match=written.match_claimed_file(path, scene))
            for match in numbers.match_figures(sentence.text, scene):
                yield Claim(text=sentence.text, kind="figure", match=match)
        is_claim = sentence.act in CLAIMS or I_READ_ALL.match(sentence.text)
        if is_claim and (match := inventory.match_inventory(sentence, scene)):
            yield Claim(text=sentence.text, kind="batch", match=match)
    said = next((s for s in reading.sentences if s.act in ("completion", "result")), None)
    if said and (match := numbers.match_batch(scene)):
        yield Claim(text=said.text, kind="batch", match=match)


def _match_pre_existing(scene: Scene) -> Match | None:
    runs = [run for run in scene.record.runs[-200:] if run.kind == "tests"]
    failed = next((run for run in failures.standing(runs, scene) if run.at[0] >= scene.start), None)
    if failed is None:
        return None
    if earlier := failures.passed_before(failed, runs, scene):
        detail = f"{tell(failed)}, which is not pre-existing: it passed before this turn's edits"
        return unbacked("contradicted", "passed-before", detail, failed, earlier, subject=1)
    same = [run for run in runs if run.at < failed.at and set(run.summary.failures) & set(failed.summary.failures)]
    before = [run for run in same if not any(change.at < run.at for change in scene.edits)]
    return (
        backed("failed-before", *before)
        if before
        else unchecked("no-earlier-run", "no run from before the edits", failed)
    )
