"""A clause as words, each with its cue class and the operators that govern it."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from claimcheck.nlp import tokens
from claimcheck.nlp.code_spans import HASH, placeholder
from claimcheck.nlp.cues import CLASS_OF, KIND_OF
from claimcheck.nlp.markdown import CODE_SPAN
from claimcheck.nlp.records import KINDS

if TYPE_CHECKING:
    from spacy.matcher import PhraseMatcher

_QUOTE = re.compile(r"[\"“]([^\"“”]{1,300})[\"”]|(?<!\w)['‘]((?:[^'‘’]|(?<=\w)['’](?=\w)){1,200})['’](?!\w)")
_SYMBOL = re.compile(r"([←-⯿\U0001f300-\U0001faff|])")
_SLASH = re.compile(r"(?<![\w/.-])([a-z]{2,12})/([a-z]{2,12})(?:/([a-z]{2,12}))?(?![\w/]|\.\w)", re.IGNORECASE)
_NUMBER = re.compile(r"[#v~+-]?\d[\d.,/:]*[a-z%]{0,2}")
_PATH = re.compile(r"\w[/.]\w")
_STAND_INS = {"xcode": "CODE", "xpath": "CODE", "xlong": "CODE", "xtestname": "TESTNAME", "xhash": "HASH"}
_STAND_INS |= {"xprose": "QUOTE", "xquote": "QUOTE", "xcmd": "CMD", "xnum": "NUM"}
_STAND_INS |= {f"xcmd{kind}": "CMD" for kind in KINDS}
_KINDS = KIND_OF | {f"xcmd{kind}": kind for kind in KINDS} | {"xtestname": "tests"}
_SUFFIXES = (("ed", "ED"), ("ing", "ING"), ("ly", "LY"), ("ss", "W"), ("s", "S"))

# An operator governs what follows it: a negation up to the next pause, the others to the end of the clause.
_NEGATIONS = frozenset({"NEG", "NO", "NOLONGER"})
_MOODS = dict.fromkeys(("WILL", "WOULD", "CAN", "MUST", "HEDGE", "ENSURE"), "may")
_MOODS |= {"IF": "if", "WHEN": "if", "SAYS": "said"}
_PAUSES = frozenset({",", ";", ":", "(", ")", "—", "|", "BUT", "BECAUSE"})


@dataclass(frozen=True, slots=True)
class Reading:
    """Parallel lists with one entry for each word or cue phrase. `quoted` has the words inside quotation marks."""

    words: list[str]
    classes: list[str]
    kinds: list[str]
    scopes: list[str]
    quoted: list[str]
    wholly_quoted: bool


def read(text: str) -> Reading:
    if "`" in text:
        text = CODE_SPAN.sub(lambda span: f" {placeholder(span[0])} ", text)
    whole = _QUOTE.fullmatch(text.strip(" ."))
    inside = [] if whole else [double or single for double, single in _QUOTE.findall(text)]
    if whole or inside:
        text = (whole[1] or whole[2]) if whole else _QUOTE.sub(" xquote ", text)
    entries = [_entry(word) for word in _cue_words(text)]
    classes = [entry[1] for entry in entries]
    return Reading(
        words=[entry[0] for entry in entries],
        classes=classes,
        kinds=[entry[2] for entry in entries],
        scopes=_scopes(classes),
        quoted=_cue_words(" ".join(inside)) if inside else [],
        wholly_quoted=bool(whole),
    )


def _cue_words(text: str) -> list[str]:
    """spaCy's tokens, with each phrase of the cue lists joined into one."""
    if "/" in text:
        text = _SLASH.sub(_spread, text)
    doc = tokens.tokenize(_SYMBOL.sub(r" \1 ", text))
    words = [token.text for token in doc]
    matcher, phrases = _phrases()
    free = len(words)
    for key, start, end in sorted(matcher(doc), key=lambda match: (-match[2], match[1])):
        if end <= free:
            words[start:end], free = [phrases[key]], start
    return words


def _spread(match: re.Match[str]) -> str:
    """ "build/test/lint" is a list, where "src/test" is a path."""
    parts = [part for part in match.groups() if part]
    return " and ".join(parts) if all(part.lower() in KIND_OF for part in parts) else match[0]


@cache
def _phrases() -> "tuple[PhraseMatcher, dict[int, str]]":
    from spacy.matcher import PhraseMatcher

    vocabulary = tokens.english().vocab
    matcher, phrases = PhraseMatcher(vocabulary), {}
    for phrase in CLASS_OF | KIND_OF:
        if not phrase.isalnum() and len(doc := tokens.tokenize(phrase)) > 1:
            matcher.add(phrase, [doc])
            phrases[vocabulary.strings[phrase]] = phrase
    return matcher, phrases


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
        return word
    return next((name for suffix, name in _SUFFIXES if word.endswith(suffix) and len(word) > 3), "W")


def _scopes(classes: list[str]) -> list[str]:
    scopes, mood, negation, outside = [], "", "", ""
    for name in classes:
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
