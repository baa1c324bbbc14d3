"""A claim about one browser, Python version or build configuration is not backed by a run pinned to another."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from claimcheck.evidence.facts import Run
from claimcheck.matcher.scene import code, unbacked
from claimcheck.nlp.details import Result
from claimcheck.nlp.lexicon import any_of, any_word
from claimcheck.outcomes import Match


@dataclass(frozen=True, slots=True)
class _Family:
    """`claimed` finds a member in prose and `pinned` in a command, by their last group. `every` means all of them."""

    claimed: re.Pattern[str]
    pinned: re.Pattern[str]
    every: re.Pattern[str]


_FAMILIES = (
    _Family(
        any_of(r"\b(?:on|under|against|across|and) (?:python )?3\.([7-9]|1\d)\b(?!\.?\d)"),
        any_of(r"(?:\bpy|\bpython ?|\btests?-)3\.?(\d\d?)\b"),
        any_word(r"(?:all|every) (?:\w+ ){0,2}(?:pythons|python versions?|tox env\w*)"),
    ),
    _Family(
        any_of(r"\b(chrom|firefox|webkit)\w*"),
        any_of(r"--(?:project|browser)[= ]'?(chrom|firefox|webkit)"),
        any_word(r"(?:all|every) (?:\w+ ){0,2}browsers?"),
    ),
    _Family(
        any_word(r"(debug|release) (?:build|variant|configuration|apk|bundle)s?"),
        any_of(r"(?:assemble|bundle|(?:-c|configuration) )\w{0,20}?(debug|release)\b"),
        any_word(r"(?:all|every|both) (?:build )?(?:variants?|configurations?)"),
    ),
)


def match_variants(result: Result, fresh: Sequence[Run]) -> Match | None:
    text = result.text[:1000]
    for family in _FAMILIES if not result.excepted else ():
        pins = [{name.lower() for name in family.pinned.findall(run.command)} for run in fresh]
        if not all(pins):
            continue
        ran = set().union(*pins)
        missed = [found[0] for found in family.claimed.finditer(text) if found[1].lower() not in ran]
        if every := len(ran) == 1 and family.every.search(text):
            detail = f"{code(fresh[-1].command)} is only one of {code(every[0])}"
            return unbacked("scope", "one-variant", detail, *fresh[::-1], subject=1)
        if missed:
            detail = f"{code(fresh[-1].command)} does not cover {code(missed[0])}"
            return unbacked("subject", "other-variant", detail, *fresh[::-1], scope=1)
    return None
