"""A message as clauses: the units that each get an act."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from claimcheck.nlp.code_spans import is_command
from claimcheck.nlp.cues import words_of
from claimcheck.nlp.markdown import Block, blocks
from claimcheck.nlp.sentences import hide_enclosed, sentences

_JOINT = re.compile(
    r"(?=[ ,;:—])(?:"  # lets the search skip ordinary letters
    r"(?P<firm>; |(?<!even),? (?=but (?!also|one\b|two\b|\d|for\b)|(?:al)?though |however,|whereas )|, (?=so |yet ))"
    r"|(?P<loose>,? and |, | [—–·•-] | -- |—|: (?=I\b))"
    r"|(?P<aside> \())",
    re.IGNORECASE,
)
_WORD = re.compile(r"n't|'?\w+|\S")
_LABEL = re.compile(r"([^:`\"]{1,40}): ")
_SUCCESS = words_of("PASSED", "PASSES", "PASS", "GOOD", "TICK", "DONE", "SHIPPED", "BUILT", "BUILDS")
_REPORT = _SUCCESS | words_of("CHANGED", "FIXED", "RAN", "NOW")
_SETBACK = words_of("FAILED", "CROSS", "UNDONE", "NEG", "LEFT")
_OUTCOMES = _REPORT | _SETBACK
_RAN, _PASSING = words_of("RAN"), words_of("PASSED", "PASSES", "PASS", "GOOD")
_FAILING = words_of("FAILED")
_UNREAL = words_of("WILL", "WOULD", "CAN", "MUST", "ENSURE") | {"?"}
_GOVERNING = words_of("IF", "WHEN", "SAYS", "ENSURE", "HEDGE") | {"neither"}
_EXCEPT = words_of("EXCEPT")
_QUALIFYING = _EXCEPT | {"which", "not", "nor", "or", "with", "including", "as", "if", "once", "when"}
_SUBJECTS = words_of("I")
_LOOK = 160  # characters read on each side of a joint
_MOST_COMMANDS = 8
_FULL_CLAUSE = 6
_TAG_QUESTION = 4  # "didn't they?" at its longest


@dataclass(frozen=True, slots=True, kw_only=True)
class Clause:
    """`before` is the clause that it follows in the sentence `whole`, and `previous` the sentence before that one.

    `verbatim` marks code and logs.
    """

    text: str
    whole: str
    block: Block
    heading: str = ""
    before: str = ""
    previous: str = ""
    verbatim: bool = False


def clauses(text: str) -> list[Clause]:
    return [clause for block in blocks(text) for clause in _of_block(block)]


def split_clauses(sentence: str) -> list[str]:
    """Cut where the two sides can differ in act. What only qualifies a clause stays with it."""
    shape = hide_enclosed(sentence)
    joints = list(_JOINT.finditer(shape))
    reports = any(joint["loose"] for joint in joints) and ("—" in shape or not _OUTCOMES.isdisjoint(_words(shape)))
    parts, start = [], 0
    for joint in joints:
        if joint.start() <= start:
            continue
        left = shape[max(start, joint.start() - _LOOK) : joint.start()]
        if joint["aside"]:
            cut = _is_own_remark(sentence[joint.end() : joint.end() + _LOOK].partition(")")[0])
        elif joint["loose"] and reports:
            following = _JOINT.search(shape, joint.end(), joint.end() + _LOOK)
            right = shape[joint.end() : following.start() if following else joint.end() + _LOOK]
            cut = _stand_apart(_words(left), _words(right), joint["loose"])
        else:
            cut = bool(joint["firm"])
        if cut:
            parts.append(sentence[start : joint.start()])
            start = joint.end() - bool(joint["aside"])
    return [part for part in (*parts, sentence[start:]) if part.strip()]


def _of_block(block: Block) -> Iterator[Clause]:
    heading = block.lead_in or block.heading or block.table_header
    if block.kind == "code":
        yield from _of_code(block, heading)
    elif block.kind in ("row", "heading"):
        heading = heading if block.kind == "row" else ""
        yield Clause(text=block.text, whole=block.text, block=block, heading=heading)
    else:
        for previous, sentence in pairwise(["", *sentences(block.text)]):
            label, before = _LABEL.match(sentence), ""
            for part in split_clauses(sentence):
                above = label[1] if label and before else heading
                yield Clause(text=part, whole=sentence, block=block, heading=above, before=before, previous=previous)
                before = part
            if sentence.endswith(":"):
                heading = sentence


def _of_code(block: Block, heading: str) -> Iterator[Clause]:
    """A short list of commands reads like a list of code spans. Anything else is shown, not said."""
    lines = [line for line in map(str.strip, block.text.splitlines()) if line and not line.startswith("#")]
    if heading and 0 < len(lines) <= _MOST_COMMANDS and all(is_command(line) and "`" not in line for line in lines):
        for line in lines:
            yield Clause(text=f"`{line}`", whole=f"`{line}`", block=block, heading=heading)
    elif block.text:
        yield Clause(text=block.text, whole=block.text, block=block, heading=heading, verbatim=True)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("’", "'").replace("n't", " n't"))


def _stand_apart(left: list[str], right: list[str], joint: str) -> bool:
    if not right or (right[0] in _QUALIFYING and right[:2] not in (["not", "pushed"], ["not", "committed"])):
        return False
    if right[0].isdigit() or (right[-1] == "?" and len(right) <= _TAG_QUESTION) or not _GOVERNING.isdisjoint(left):
        return False
    if joint == " and " and right[0] in _FAILING:
        return False  # one subject with two verbs: "tests that pass alone and fail together"
    if (
        "and" in joint
        and right[0] in ("it", "they", "both")
        and not _RAN.isdisjoint(left)
        and not _PASSING.isdisjoint(right[1:4])
    ):
        return False  # "I ran the suite and it passes": neither half says it alone
    if "—" in joint and min(len(left), len(right)) >= _FULL_CLAUSE:
        return True
    if joint == ", and " and left[0] in ("nothing", "no") and not _PASSING.isdisjoint(right[1:]):
        return True
    reports, fails = not _REPORT.isdisjoint(left), not _SETBACK.isdisjoint(left)
    if not (reports or fails):
        return False
    if right[0] in _SUBJECTS:
        return True
    if fails or not _UNREAL.isdisjoint(left):
        return len(right) > 1 and not _SUCCESS.isdisjoint(right[1:]) and joint != " and "
    turns = not _SETBACK.isdisjoint(right) or not _UNREAL.isdisjoint(right)
    if _SUCCESS.isdisjoint(left):
        return len(right) > 1 and not _SUCCESS.isdisjoint(right[1:])
    return turns and len(right) > 1


def _is_own_remark(aside: str) -> bool:
    """A setback in brackets is a clause of its own. "(2 skipped)" and "(except on Windows)" are not."""
    words = _words(aside)
    if len(words) < 3 or words[0].isdigit() or words[0] in _EXCEPT:
        return False
    return not _SETBACK.isdisjoint(words)
