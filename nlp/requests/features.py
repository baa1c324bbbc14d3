"""What the classifier sees of a clause. Training and reading share it."""

import re
from itertools import pairwise
from typing import Literal, get_args

from claimcheck.nlp.markdown import CODE_SPAN
from claimcheck.nlp.requests.words import CLASSES, FILLERS, FRAMES, OPENERS, PLAIN_VERBS, VERBS
from claimcheck.nlp.tokens import words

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

_LONGEST = 400
_STAND_INS = (
    (CODE_SPAN, " xcode "),
    (re.compile(r'"[^"\n]{1,200}"|“[^”\n]{1,200}”'), " xquote "),
    (re.compile(r"(?<!\S)(?=\S*(?:[\w.]/|\w\.[a-z]{1,4}\b|\w_\w|\w\(\)))\S*[\w/)]"), " xpath "),
    (re.compile(r"[$€£¥]?\d(?:[\d,.]*\d)?"), " xnum "),
)
_OPENING = re.compile(rf"(?:(?:{'|'.join(sorted(FILLERS))})\b[\s,.!:-]+)*")
_FRAME = re.compile(rf"(?:{'|'.join(FRAMES)})\s+(?:(?:please|pls|also|just|maybe|now|then|probably)\s+)*")
_NEGATED = re.compile(r"no\s+(?!wait|i\b|use\b|do\b|that|it\b|make\b|just\b)")
_CLASSES_OF: dict[str, list[str]] = {}
for _name, _members in CLASSES.items():
    for _word in _members.split():
        _CLASSES_OF.setdefault(_word, []).append(_name)
_GRAMMAR = frozenset(
    """i we you u it they that this these those there the a an my our your to of for on in is are was were be been do
    does did n't nt not no never can could would will 'll 'd 's 'm 've 're should must may need needs want has have
    only all any every if when what why how me them xnum xcode xpath xquote ? : , instead back now""".split()  # noqa: SIM905
)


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


def features(text: str, heading: str = "") -> set[str]:
    """Words, word classes and the shape of the clause's opening, alone and under its heading."""
    masked = text[:_LONGEST].replace("’", "'")
    for pattern, stand_in in _STAND_INS:
        masked = pattern.sub(stand_in, masked)
    fillers, frame, rest = opening(masked.lower().strip())
    framing = frame.split()
    tokens = [token for token in words(rest) if token != "."] or [""]
    main = _main_clause(tokens)
    shapes = [_shape(token) for token in main[:3]]
    mood = f"{'framed ' if frame else ''}{shapes[0]}"
    classes = {name for token in [*re.findall(r"\w+", fillers), *tokens] for name in _CLASSES_OF.get(token, ())}
    found = {
        f"mood {mood}",
        f"mood {mood} ends {tokens[-1] if tokens[-1] in ('?', ':') else ''}",
        f"frame {' '.join(framing[:2])}",
        f"frame {' '.join(framing[:2])} {shapes[0]}",
        f"first {main[0]}",
        f"first {' '.join(main[:2])} ..",
        f"first {main[0]} {' '.join(shapes[1:2])} ...",
        f"shape {' '.join(shapes[:2])}",
        f"shapes {' '.join(shapes)}",
        f"last {tokens[-1]}",
        f"length {min(len(tokens).bit_length(), 5)}",
        *(f"filler {word}" for word in re.findall(r"\w+", fillers)),
        *(f"opens {name}" for name in _CLASSES_OF.get(main[0], ())),
        *tokens,
        *(f"{a} {b}" for a, b in pairwise([*framing, *tokens])),
        *(f"pair {a} {b}" for a, b in pairwise(map(_kind, tokens))),
        *(f"has {name}" for name in classes),
        *(f"has {name} {mood}" for name in classes),
        *(f"has {a} {b}" for a in classes for b in classes if a < b),
    }
    if "xnum" in tokens:
        found.update(f"number {name}" for name in classes)
    return found | _context(heading, mood)


def _main_clause(tokens: list[str]) -> list[str]:
    """What follows an opening condition or label: "if it fails, revert it" is read from "revert"."""
    if tokens[0] in OPENERS or tokens[0] in ("xcode", "xpath") or ":" in tokens[1:4]:
        for at, token in enumerate(tokens[:-1]):
            if token in (",", ":", "-", "—", "|"):
                return [word for word in tokens[at + 1 :] if word not in FILLERS or word == "no"] or tokens
    return tokens


def _shape(token: str) -> str:
    if token in _GRAMMAR:
        return token
    if token in VERBS:
        return "VERB" if token in PLAIN_VERBS else "NOUNVERB"
    return next((f"-{ending}" for ending in ("ing", "ed", "ly", "s") if token.endswith(ending)), "WORD")


def _kind(token: str) -> str:
    return _CLASSES_OF[token][0] if token in _CLASSES_OF else _shape(token)


def _context(heading: str, mood: str) -> set[str]:
    document = next((prefix for prefix in (PLAN, RULES) if heading.startswith(prefix)), "")
    named = re.findall(r"[a-z']+", heading.removeprefix(document)[-60:].lower())
    found = {f"under {word[:6]}" for word in named if word not in ("the", "a", "to", "and", "of")}
    found.update(f"under class {name}" for word in named for name in _CLASSES_OF.get(word, ()))
    if document or named:
        found |= {f"in {document}", f"in {document}{mood}"}
    return found
