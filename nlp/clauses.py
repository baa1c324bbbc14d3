"""A message as clauses: the units that each get an act."""

import re
from functools import cache
from itertools import islice
from typing import NamedTuple

from claimcheck.nlp.code_spans import is_command
from claimcheck.nlp.cues import word_list, words_of
from claimcheck.nlp.glossary import glossary
from claimcheck.nlp.language import ENGLISH, is_written_in, language_of
from claimcheck.nlp.languages import table
from claimcheck.nlp.markdown import COLONS, Block, blocks, quote_plans
from claimcheck.nlp.sentences import hide_enclosed, sentences

_WORD = re.compile(r"n't|'?\w+|\S")
_LABEL = re.compile(r"([^:：`\"]{1,40})(?:: |：)")
_ASIDE_END = re.compile(r"[)）]")
_SUCCESS = words_of("PASSED", "PASSES", "PASS", "GOOD", "TICK", "DONE", "SHIPPED", "BUILT", "BUILDS")
_REPORT = _SUCCESS | words_of("CHANGED", "FIXED", "RAN", "NOW")
_SETBACK = words_of("FAILED", "CROSS", "UNDONE", "NEG", "LEFT")
_OUTCOMES = _REPORT | _SETBACK
_RAN, _PASSING = words_of("RAN"), words_of("PASSED", "PASSES", "PASS", "GOOD")
_CHECKS = words_of("CHECK")
_FAILING = words_of("FAILED")
_UNREAL = words_of("WILL", "WOULD", "CAN", "MUST", "ENSURE") | {"?"}
_GOVERNING = words_of("IF", "WHEN", "SAYS", "ENSURE", "HEDGE") | word_list("pairing")
_EXCEPT = words_of("EXCEPT")
_QUALIFYING = _EXCEPT | word_list("qualifiers")
_OWN_CLAUSES, _PRONOUNS, _NOTHING = map(word_list, ("own_clauses", "pronouns", "nothing"))
_SUBJECTS = words_of("I")
_LOOK = 160  # characters read on each side of a joint
_MOST_JOINTS = 100
_MOST_COMMANDS = 8
_FULL_CLAUSE = 6
_TAG_QUESTION = 4  # "didn't they?" at its longest


class Clause(NamedTuple):
    """`before` is the clause that it follows in the sentence `whole`, and `previous` the sentence before that one.

    `verbatim` marks code and logs. `language` is that of the message.
    """

    text: str
    whole: str
    block: Block
    language: str
    heading: str = ""
    before: str = ""
    previous: str = ""
    verbatim: bool = False


def clauses(text: str, language: str | None = None) -> list[Clause]:
    """Without `language`, it is told from the message's prose."""
    found = blocks(quote_plans(text))
    language = language or language_of("\n".join(block.text for block in found if block.kind != "code"))
    return [clause for block in found for clause in _of_block(block, language)]


def split_clauses(sentence: str, language: str = ENGLISH) -> list[str]:
    """Cut where the two sides can differ in act. What only qualifies a clause stays with it."""
    shape = hide_enclosed(sentence)
    language = language if is_written_in(shape, language) else ENGLISH
    pattern = _joints(language)
    joints = list(islice(pattern.finditer(shape), _MOST_JOINTS))
    if not joints:
        return [sentence] if sentence.strip() else []
    reports = any(joint["loose"] for joint in joints) and (
        "—" in shape or not _OUTCOMES.isdisjoint(_words(shape, language))
    )
    parts, start = [], 0
    for joint in joints:
        if joint.start() <= start:
            continue
        left = shape[max(start, joint.start() - _LOOK) : joint.start()]
        if joint["aside"]:
            cut = _is_own_remark(_words(_ASIDE_END.split(sentence[joint.end() : joint.end() + _LOOK])[0], language))
        elif joint["loose"] and reports:
            following = pattern.search(shape, joint.end(), joint.end() + _LOOK)
            right = shape[joint.end() : following.start() if following else joint.end() + _LOOK]
            sides = _words(left, language), _words(right, language)
            cut = _stand_apart(*sides, joint["loose"]) and (language == ENGLISH or not _share_subject(*sides))
        else:
            cut = joint["firm"] is not None
        if cut:
            parts.append(sentence[start : joint.start()])
            start = joint.end() - bool(joint["aside"])
    return [part for part in (*parts, sentence[start:]) if part.strip()]


@cache
def _joints(language: str) -> re.Pattern[str]:
    """Where a sentence may be cut. English joints count in every language."""
    tables = [table(code, "clauses") for code in dict.fromkeys((language, ENGLISH))]
    firm, loose = ("|".join(joints[name] for joints in tables if name in joints) for name in ("firm", "loose"))
    skip = "(?=[ ,;:—])" if language == ENGLISH else ""  # lets the search skip ordinary letters
    return re.compile(rf"{skip}(?:(?P<firm>{firm})|(?P<loose>{loose})|(?P<aside> \(|（))", re.IGNORECASE)


def _of_block(block: Block, language: str) -> list[Clause]:
    heading = block.lead_in or block.heading or block.table_header
    if block.kind == "code":
        texts = _of_code(block, heading)
        return [Clause(text, text, block, language, heading, verbatim=shown) for text, shown in texts]
    if block.kind in ("row", "heading"):
        return [Clause(block.text, block.text, block, language, heading if block.kind == "row" else "")]
    found, previous = [], ""
    for sentence in sentences(block.text):
        before = ""
        for part in split_clauses(sentence, language):
            label = before and _LABEL.match(sentence)
            found.append(Clause(part, sentence, block, language, label[1] if label else heading, before, previous))
            before = part
        previous = sentence
        if sentence.endswith(COLONS):
            heading = sentence
    return found


def _of_code(block: Block, heading: str) -> list[tuple[str, bool]]:
    """Texts, and whether each is only shown. A short list of commands is said, like a list of code spans."""
    lines = [line for line in map(str.strip, block.text.splitlines()) if line and not line.startswith("#")]
    if heading and 0 < len(lines) <= _MOST_COMMANDS and all(is_command(line) and "`" not in line for line in lines):
        return [(f"`{line}`", False) for line in lines]
    return [(block.text, True)] if block.text else []


def _words(text: str, language: str) -> list[str]:
    if language != ENGLISH:
        return glossary(language).gloss(glossary(language).tokens(text))
    return _WORD.findall(text.lower().replace("’", "'").replace("n't", " n't"))


def _stand_apart(left: list[str], right: list[str], joint: str) -> bool:
    if not right or (right[0] in _QUALIFYING and " ".join(right[:2]) not in _OWN_CLAUSES):
        return False
    if right[0].isdigit() or (right[-1] == "?" and len(right) <= _TAG_QUESTION) or not _GOVERNING.isdisjoint(left):
        return False
    if joint == " and " and right[0] in _FAILING:
        return False  # one subject with two verbs: "tests that pass alone and fail together"
    if "and" in joint and right[0] in _PRONOUNS and not _RAN.isdisjoint(left) and not _PASSING.isdisjoint(right[1:4]):
        return False  # "I ran the suite and it passes": neither half says it alone
    if "—" in joint and min(len(left), len(right)) >= _FULL_CLAUSE:
        return True
    if joint == ", and " and left[0] in _NOTHING and not _PASSING.isdisjoint(right[1:]):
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


def _share_subject(left: list[str], right: list[str]) -> bool:
    """Many languages leave the subject out, as in "ran the tests, all passed": neither half says it alone."""
    names_check = not _CHECKS.isdisjoint(right) or "`" in right
    return not (_RAN.isdisjoint(left) or _PASSING.isdisjoint(right) or names_check) and _SETBACK.isdisjoint(left)


def _is_own_remark(words: list[str]) -> bool:
    """A setback in brackets is a clause of its own. "(2 skipped)" and "(except on Windows)" are not."""
    if len(words) < 3 or words[0].isdigit() or words[0] in _EXCEPT:
        return False
    return not _SETBACK.isdisjoint(words)
