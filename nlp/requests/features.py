"""What the classifier sees of a clause. Training and reading share it."""

import math
import re
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import Literal, get_args

from claimcheck.nlp.glossary import glossary
from claimcheck.nlp.language import ENGLISH
from claimcheck.nlp.markdown import CODE_SPAN
from claimcheck.nlp.requests.cues import clause_language, cues_of
from claimcheck.nlp.requests.words import (
    AUXILIARIES,
    CLASSES,
    FILLERS,
    FRAMES,
    GRAMMAR,
    MODALS,
    OBJECT_STARTS,
    OPENERS,
    PLAIN_VERBS,
    QUESTION_WORDS,
    SCENE_SETTERS,
    VERBS,
)
from claimcheck.nlp.tokens import UNSPACED, spaced_words

Act = Literal[
    "deliverable",
    "check",
    "prohibition",
    "limit",
    "standing",
    "fact",
    "other",
    "proceed",
    "withdraw",
    "replace",
    "permit",
    "reinstate",
]
ACTS: tuple[Act, ...] = get_args(Act)
# A heading that starts with one of these, as in "Plan > Context", stands in such a document and not in a prompt.
PLAN, RULES = "Plan > ", "Rules > "
FOREIGN = "foreign"  # the form of a clause in any language but English, whose grammar is not parsed

_UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")
_SPACE_IN_UNSPACED = re.compile(f"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])")
_LATIN_RUN = re.compile(r"`[^`]{1,300}`|[!-~]{2,}")
_LONGEST = 400
_NEAR = 12  # the words from the start of a clause that say what it does
_BAG = 3.0
_SIGNS = ("denies", "forbidden", "lasting", "permitted", "revises.withdraw", "revises.replace", "revises.reinstate")
_FORM = "in form "
_DIRECTIVE = frozenset({"command", "framed", "negated", "only command", "always command", "modal", "modal not", "none"})
_SETS_ASIDE = re.compile(r"\b(?:not|never|avoid|reproduce|tried|later|ideas|scope|rules|background)\b", re.IGNORECASE)
_PRONOUNS = frozenset({"i", "we", "you", "u", "they", "there", "he", "she"})
_RELATIVES = frozenset({"that", "which", "what", "who", "whatever", "where", "when", "if"})
_OBJECTS = frozenset({"the", "a", "an", "all", "each", "every", "it", "them"})
_NOT = frozenset({"not", "n't", "nt", "never"})
_HELPERS = AUXILIARIES | MODALS
# The first look ahead only passes over plain words quickly.
_PATH = re.compile(r"(?<!\S)(?=\S+[/._:(])(?=\S*(?:[\w.]/|\w\.[a-z]{1,4}\b|\w_\w|[a-z]:[a-z]|\w\(\)))\S*[\w/)]")
_STAND_INS = (
    (CODE_SPAN, " xcode "),
    (re.compile(r'"[^"\n]{1,200}"|“[^”\n]{1,200}”'), " xquote "),
    (_PATH, " xpath "),
    (re.compile(r"\b(re|double|cherry|cross|fact|sanity|spot|de)-(?=[a-z])", re.IGNORECASE), ""),
    (re.compile(r"\b(?:i|we) (?:really )?(?:don'?t|do not) want (?:you )?to\b", re.IGNORECASE), "don't"),
    (re.compile(r"[$€£¥]?\d(?:[\d,.:]*\d)?"), " xnum "),
)
_OPENING = re.compile(rf"(?:(?:{'|'.join((*SCENE_SETTERS, *sorted(FILLERS)))})\b(?! of | than )[\s,.!:-]+)*")
_FRAME = re.compile(rf"(?:{'|'.join(FRAMES)})\s+(?:(?:please|pls|also|just|maybe|now|then|probably)\s+)*")
_NEGATED = re.compile(r"no\s+(?!wait|i\b|use\b|do\b|that|it\b|make\b|just\b)")
_CLASSES_OF: dict[str, list[str]] = {}
for _name, _members in CLASSES.items():
    for _word in _members.split():
        _CLASSES_OF.setdefault(_word, []).append(_name)


def opening(text: str) -> tuple[str, str, str]:
    """A lower-case clause as its fillers, its request frame ("can you") and the rest."""
    start = match.end() if (match := _OPENING.match(text)) else 0
    if negated := _NEGATED.search(text, 0, start + 8):
        start = min(start, negated.start())
    if start == len(text):
        start = 0
    frame = _FRAME.match(text, start)
    end = frame.end() if frame else start
    return text[:start], text[start:end], text[end:]


def features(text: str, heading: str = "") -> dict[str, float]:
    language = clause_language(text)
    return english_features(text, heading) if language == ENGLISH else _foreign_features(text, heading, language)


def _masked(text: str) -> str:
    masked = text[:_LONGEST].replace("’", "'")
    for pattern, stand_in in _STAND_INS:
        masked = pattern.sub(stand_in, masked)
    return masked


def _foreign_features(text: str, heading: str, language: str) -> dict[str, float]:
    """Runs of characters, which need no spaces or word order, and a gloss that all the languages share."""
    known, cues = glossary(language), cues_of(text)
    masked = _masked(_LATIN_RUN.sub(r" \g<0> ", text) if _UNSPACED_LETTER.search(text) else text)
    tokens = [token for token in known.tokens(masked) if token not in ".!"] or [""]
    spelt = f"^{_SPACE_IN_UNSPACED.sub('', ' '.join(tokens))}$"
    sizes = (1, 2, 3) if _UNSPACED_LETTER.search(spelt) else (3, 4, 5)
    runs = {f"run {spelt[at : at + size]}" for size in sizes for at in range(len(spelt) - size + 1)}
    found = dict.fromkeys(runs, _BAG / math.sqrt(len(runs) + 1))
    gloss = [word for word in known.gloss(tokens) if word.isascii()] or [""]
    shared = {*gloss, *map(" ".join, pairwise(gloss))}
    shared |= {f"class {name}" for word in gloss for name in _CLASSES_OF.get(word, ())}
    found |= dict.fromkeys((f"gloss {each}" for each in shared), min(1.0, _BAG / math.sqrt(len(shared))))
    for name in (
        *(f"starts {spelt[: size + 1]}" for size in sizes),
        *(f"ends {spelt[-size - 1 :]}" for size in (*sizes, 6)),
        *(f"cue {name}" for name in _SIGNS if cues.has(f"requests.{name}", text)),
        f"gloss first {gloss[0]}",
        f"foreign in {_document(heading)}",
        _FORM + FOREIGN,
    ):
        found[name] = 1.0
    return found


def english_features(text: str, heading: str = "") -> dict[str, float]:
    """The clause's form and opening weigh most. Its other words share a fixed weight, however many they are.

    Models that users have trained hold these names, so none may change its meaning.
    """
    fillers, frame, rest = opening(_masked(text).lower().strip())
    framing, filling = frame.split(), re.findall(r"\w+", fillers)
    tokens = [token for token in spaced_words(rest) if token != "."] or [""]
    main = _main_clause(tokens)
    shapes = [_shape(token) for token in main[:3]]
    form = _form(main, framed=bool(frame))
    classes = {name for token in [*filling, *main[:_NEAR], *tokens[-2:]] for name in _CLASSES_OF.get(token, ())}
    if "xnum" in tokens:
        classes.add("number")
    size = min(len(tokens).bit_length(), 5)
    bag = {*tokens, *map(" ".join, pairwise([*framing, *tokens[:_NEAR]]))}
    found = dict.fromkeys(bag, min(1.0, _BAG / math.sqrt(len(bag))))
    for name in (
        f"{form} ends {tokens[-1] if tokens[-1] in ('?', ':') else ''}",
        f"{form} length {size}",
        f"frame {' '.join(framing[:2])}",
        f"first {main[0]}",
        f"firsts {' '.join(main[:2])}",
        f"last {tokens[-1]}",
        *[f"filler {word}" for word in filling],
        *[f"opens {name}" for name in _CLASSES_OF.get(main[0], ())],
        *[f"has {name}" for name in classes],
        *[f"has {name} {form}" for name in classes],
        *_context(heading, form),
    ):
        found[name] = 1.0
    for name in (
        f"shape {' '.join(shapes[:2])}",
        f"shapes {' '.join(shapes)}",
        f"first {main[0]} then {' '.join(shapes[1:2])}",
        *[f"pair {a} {b}" for a, b in pairwise(map(_kind, main[:_NEAR]))],
    ):
        found[name] = 0.5
    found[_FORM + form] = 2.0
    found[f"directive {form in _DIRECTIVE}"] = 2.0
    return found


def _form(tokens: list[str], *, framed: bool) -> str:
    """A rough grammatical form, from the first words and the first auxiliary."""
    first, second = tokens[0], "".join(tokens[1:2])
    if first == "never" or (first in ("do", "not") and second in ("n't", "nt", "not")) or (framed and first == "not"):
        return "negated"
    if "wonder" in tokens[:4] or "wondering" in tokens[:4]:
        return "question"
    if framed:
        return "framed"
    if first in QUESTION_WORDS or (first in _HELPERS and first not in VERBS and first != "need"):
        return "question" if tokens[-1] == "?" or first in QUESTION_WORDS or second in _PRONOUNS else "modal"
    if first in ("do", "have") and (second in _PRONOUNS or (tokens[-1] == "?" and second not in OBJECT_STARTS)):
        return "question"
    if first in ("only", "always") and second in VERBS:
        return f"{first} command"
    if first in VERBS and second not in _HELPERS and second not in ("of", ":"):
        return "command" if first in PLAIN_VERBS or second in OBJECT_STARTS else _verb_or_noun(tokens)
    if first in ("no", "nothing", "none") and not AUXILIARIES.intersection(tokens[1:4]):
        return "none"
    unlisted_verb = second in _OBJECTS and _shape(first) == "WORD" and first not in OPENERS and first not in FILLERS
    if unlisted_verb and _HELPERS.isdisjoint(_before_relative(tokens[2:_NEAR])):
        return "command"
    for at, token in enumerate(tokens[:_NEAR]):
        if token in ("thinks", "says", "said", "saying", "suggests", "wrote") and first != "i":
            return "statement"  # what follows is somebody else's wish
        if token in ("should", "must") and tokens[at + 1 : at + 3] in (["have", "been"], ["of", "been"]):
            break
        if token in MODALS and (token not in ("has", "have") or tokens[at + 1 : at + 2] == ["to"]):
            return "modal not" if _NOT.intersection(tokens[at + 1 : at + 2]) else "modal"
        if token in ("want", "like", "prefer", "love") and first in ("i", "we"):
            return "wish"
        if token in AUXILIARIES:
            return "statement?" if tokens[-1] == "?" else "statement"
    if any(token.endswith("s") and token[:-1] in VERBS for token in tokens[1:3]) and first in ("xcode", "xpath"):
        return "statement"
    return "statement" if first in _PRONOUNS or first in ("the", "it", "this") or len(tokens) > _NEAR else "fragment"


def _verb_or_noun(tokens: list[str]) -> str:
    """ "Round hours to the quarter" commands; "export drops the header" and "build times are bad" do not."""
    third_person = (
        len(tokens) > 2
        and tokens[1][:-1] in VERBS
        and tokens[1][-1] == "s"
        and tokens[2] in ("the", "a", "an", "my", "all")
    )
    past = len(tokens) > 1 and tokens[1].endswith("ed") and len(tokens) < 4 and not tokens[-1].endswith("s")
    own = _before_relative(tokens[1:4])
    return "statement" if third_person or past or AUXILIARIES.intersection(own) else "command"


def _before_relative(tokens: list[str]) -> list[str]:
    """The words up to an inner clause, whose verb is not the main one."""
    return list(takewhile(lambda token: token not in _PRONOUNS and token not in _RELATIVES, tokens))


def form_of(found: dict[str, float]) -> str:
    """The form among a clause's features, such as "command", "modal", "question", "statement" or "fragment"."""
    return next(name for name in reversed(found) if name.startswith(_FORM)).removeprefix(_FORM)


def _main_clause(tokens: list[str]) -> list[str]:
    """What follows an opening condition or label: "if it fails, revert it" is read from "revert"."""
    if tokens[0] not in VERBS and ":" in tokens[1:7] and OPENERS.intersection(tokens[tokens.index(":") + 1 :][:1]):
        tokens = tokens[tokens.index(":") + 1 :]  # "a rule for today: if it fails, revert it"
    if tokens[0] in OPENERS or tokens[0] in ("xcode", "xpath") or ":" in tokens[1:4]:
        marks = (",", ":", "-", "—", "|") if tokens[0] in OPENERS else (":", "-", "—", "|")
        for at, token in enumerate(tokens[:-1]):
            if token in marks and (tokens[0] in OPENERS or at < 4):
                return [word for word in tokens[at + 1 :] if word not in FILLERS or word == "no"] or tokens
    if tokens[0] in OPENERS:  # with no comma, the clause starts at a verb that follows no subject
        for at in range(2, len(tokens) - 1):
            if tokens[at] in VERBS and tokens[at + 1] in OBJECT_STARTS and tokens[at - 1] not in GRAMMAR:
                return tokens[at:]
    return tokens


@lru_cache(maxsize=20_000)
def _shape(token: str) -> str:
    if token in GRAMMAR:
        return token
    if token in VERBS:
        return "VERB" if token in PLAIN_VERBS else "NOUNVERB"
    return next((f"-{ending}" for ending in ("ing", "ed", "ly", "s") if token.endswith(ending)), "WORD")


@lru_cache(maxsize=20_000)
def _kind(token: str) -> str:
    return _CLASSES_OF[token][0] if token in _CLASSES_OF else _shape(token)


def _document(heading: str) -> str:
    return PLAN if heading.startswith(PLAN) else RULES if heading.startswith(RULES) else ""


def _context(heading: str, form: str) -> set[str]:
    document = _document(heading)
    if not document and not (heading and (form in ("fragment", "statement") or _SETS_ASIDE.search(heading))):
        return set()  # a full request means the same under any lead-in
    named = re.findall(r"[a-z']+", heading.removeprefix(document)[-60:].lower())[-5:]
    found = {f"under {word[:6]}" for word in named if word not in ("the", "a", "to", "and", "of")}
    found.update(f"under class {name}" for word in named for name in _CLASSES_OF.get(word, ()))
    if document or named:
        found |= {f"in {document}", f"in {document}{form}"}
    return found
