"""A clause as words, each with its cue class and the operators that govern it."""

import re
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from claimcheck.nlp import tokens
from claimcheck.nlp.code_spans import HASH, placeholder
from claimcheck.nlp.cues import CLASS_OF, KIND_OF
from claimcheck.nlp.glossary import glossary
from claimcheck.nlp.language import ENGLISH, is_written_in
from claimcheck.nlp.markdown import CODE_SPAN
from claimcheck.nlp.phrases import join_phrases
from claimcheck.nlp.records import KINDS

_QUOTE = re.compile(r"[\"“]([^\"“”]{1,300})[\"”]|(?<!\w)['‘]((?:[^'‘’]|(?<=\w)['’](?=\w)){1,200})['’](?!\w)")
_QUOTE_OPENS = re.compile(r"[\"“'‘](?<!\w['‘])")
_OTHER_QUOTE = re.compile(r"[「『«]([^「」『』«»]{1,300})[」』»]|„([^„“”]{1,300})[“”]")
_SYMBOL = re.compile(r"([←-⯿\U0001f300-\U0001faff|])")
_SLASH = re.compile(r"(?<![\w/.-])([a-z]{2,12})/([a-z]{2,12})(?:/([a-z]{2,12}))?(?![\w/]|\.\w)", re.IGNORECASE)
_NUMBER = re.compile(r"[#v~+-]?\d[\d.,/:]*[a-z%]{0,2}")
_PATH = re.compile(r"\w[/.]\w")
_STAND_INS = {"xcode": "CODE", "xpath": "CODE", "xlong": "CODE", "xtestname": "TESTNAME", "xhash": "HASH"}
_STAND_INS |= {"xprose": "QUOTE", "xquote": "QUOTE", "xcmd": "CMD", "xnum": "NUM"}
_STAND_INS |= {f"xcmd{kind}": "CMD" for kind in KINDS}
_KINDS = KIND_OF | {f"xcmd{kind}": kind for kind in KINDS} | {"xtestname": "tests"}
_SUFFIXES = (("ed", "ED"), ("ing", "ING"), ("ly", "LY"), ("ss", "W"), ("s", "S"))
_TRANSITIVE = frozenset({"PASS", "PASSES", "PASSED", "BUILDS", "BUILT"})
_AMBIGUOUS = _TRANSITIVE | {"GOOD", "SHIPPED", "FIXED", "DONE", "CHANGED"}
_AUXILIARIES = frozenset({"IS", "WAS", "HAVE", "DO", "CAN", "WOULD", "WILL"})
_SUBJECTS = frozenset({"I", "YOU", "IT", "THE", "MY", "ALL", "CHECK", "CMD", "CODE", "WORK", "SOURCE"})
_PHRASE = 11
_OBJECTS = frozenset({"THE", "CODE", "QUOTE", "IT", "TO", "AS"})

# An operator governs what follows it: a negation up to the next pause, the others to the end of the clause.
_NEGATIONS = frozenset({"NEG", "NO", "NOLONGER"})
_MOODS = dict.fromkeys(("WILL", "WOULD", "CAN", "MUST", "HEDGE", "ENSURE"), "may")
_MOODS |= {"IF": "if", "WHEN": "if", "SAYS": "said"}
_OPERATORS = _NEGATIONS.union(_MOODS)
_PAUSES = frozenset({",", ";", ":", "(", ")", "—", "|", "BUT", "BECAUSE"})


class Reading(NamedTuple):
    """Parallel lists with one entry for each word or cue phrase, at least one.

    `quoted` has the words inside quotation marks. Of a clause that is not in English, `words` is the gloss and
    `native` has its own tokens.
    """

    words: list[str]
    classes: list[str]
    kinds: list[str]
    scopes: list[str]
    quoted: list[str]
    wholly_quoted: bool
    unmarked_question: bool  # the question mark at the end of `words` was supplied
    native: list[str]


@lru_cache(maxsize=512)  # a clause is read again as the context of the next
def read(text: str, language: str = ENGLISH) -> Reading:
    """`language` is that of the message, in which this clause may still be English."""
    if "`" in text:
        text = CODE_SPAN.sub(lambda span: f" {placeholder(span[0])} ", text)
    if not is_written_in(text, language):
        language = ENGLISH
    elif not text.isascii():
        text = _OTHER_QUOTE.sub(lambda quote: f'"{quote[1] or quote[2]}"', text)
    inside = [] if not _QUOTE_OPENS.search(text) else [double or single for double, single in _QUOTE.findall(text)]
    whole = bool(inside and _QUOTE.fullmatch(text.strip(" .。")))
    if inside:
        text = inside.pop() if whole else _QUOTE.sub(" xquote ", text)
    cue_words, native = _cue_words(text, language)
    words, classes, kinds = map(list, zip(*map(_entry, cue_words or ["."]), strict=True))
    if unmarked := not native and _is_unmarked_question(words, classes):
        words, classes, kinds = [*words, "?"], [*classes, "?"], [*kinds, ""]
    classes = _senses(words, classes)
    quoted = _cue_words(" ".join(inside), language)[0] if inside else []
    native = native and [_entry(word)[0] for word in native]
    return Reading(words, classes, kinds, _scopes(classes), quoted, whole, unmarked, native)


def _cue_words(text: str, language: str) -> tuple[list[str], list[str]]:
    """The English tokens with each phrase of the cue lists joined into one, and the tokens that they are a gloss of."""
    if "/" in text:
        text = _SLASH.sub(_spread, text)
    if not text.isascii():
        text = " ".join(_SYMBOL.split(text))
    if language == ENGLISH:
        return join_phrases(tokens.spaced_words(text)), []
    native = glossary(language).tokens(text)
    return join_phrases(glossary(language).gloss(native)), native


def _spread(match: re.Match[str]) -> str:
    """Unlike "src/test", "build/test/lint" is a list."""
    parts = [part for part in match.groups() if part]
    return " and ".join(parts) if all(part.lower() in KIND_OF for part in parts) else match[0]


@lru_cache(maxsize=50_000)
def _entry(word: str) -> tuple[str, str, str]:
    """The word as the model sees it, its class and its kind."""
    if word not in CLASS_OF:
        if HASH.fullmatch(word):
            word = "xhash"
        elif _NUMBER.fullmatch(word):
            word = "xnum"
        elif _PATH.search(word):
            word = "xpath"
    return word, CLASS_OF.get(word) or _STAND_INS.get(word) or _shape(word), _KINDS.get(word, "")


def _shape(word: str) -> str:
    if not word[0].isalnum():
        return word[0]
    return next((name for suffix, name in _SUFFIXES if word.endswith(suffix) and len(word) > 3), "W")


def _is_unmarked_question(words: list[str], classes: list[str]) -> bool:
    if len(words) < 3 or classes[-1] in ("?", ".", "!", ":"):
        return False
    if classes[0] == "WH":
        return not _AUXILIARIES.isdisjoint(classes[1:4])
    subject = classes[2] if classes[1] == "NEG" and classes[0] != "DO" else classes[1]
    return words[:2] == ["want", "me"] or (classes[0] in _AUXILIARIES and (subject in _SUBJECTS or words[1] == "any"))


def _senses(words: list[str], classes: list[str]) -> list[str]:
    """Tell "passes the id", "a second pass" and "the committed file" from the same words as outcomes."""
    if _AMBIGUOUS.isdisjoint(classes):
        return classes
    padded = [*"^^^^", *classes, "$"]
    return [
        _sense(words[at], name, padded[at : at + 4], padded[at + 5 : at + _PHRASE + 2]) if name in _AMBIGUOUS else name
        for at, name in enumerate(classes)
    ]


def _sense(word: str, name: str, preceding: list[str], after: list[str]) -> str:
    before = preceding[-1]
    if name == "PASS" and preceding[-2] in ("THE", "MY") and before in ("W", "ING", "ED", "NUM", "LATER"):
        return name if preceding[0] == "CHECK" and after[0] in (".", "$", ",", "AND", "NOW", "(") else "ATTRIBUTE"
    if word == "live" and before not in ("IS", "WAS", "NOW", "BE", "AND", "NEG", "ALL") and after[0] != "IN":
        return "W"
    if name == "SHIPPED" and before in ("CHANGED", "IN") and after[0] in ("W", "S", "CODE"):
        return "ATTRIBUTE"
    if before in ("THE", "MY") and (name != "GOOD" or after[0] not in ("CHECK", "CMD", "ACT")):
        return "ATTRIBUTE"
    if name in _TRANSITIVE and after[0] in _OBJECTS and (name == "BUILDS" or not _names_check(after)):
        return "TRANSITIVE"
    return name


def _names_check(phrase: list[str]) -> bool:
    """Whether the noun phrase that opens `phrase` is a check, as in "passed the `api` suite"."""
    return "CHECK" in takewhile(lambda name: name not in ("IN", "TO", "AS", "WITH", ","), phrase)


def _scopes(classes: list[str]) -> list[str]:
    if _OPERATORS.isdisjoint(classes):
        return [""] * len(classes)
    scopes, mood, negation, outside = [], "", "", ""
    for last, name in pairwise(["", *classes]):
        if mood == "said" and (last, name) == (",", "AND"):
            mood = ""
        if name in _PAUSES:
            negation = ""
            if name == "(":
                outside = mood
            elif name == ")":
                mood = outside
        scopes.append(mood + negation)
        if name in _NEGATIONS:
            negation = "-"
        elif name in _MOODS:
            mood = mood or _MOODS[name]
    return scopes
