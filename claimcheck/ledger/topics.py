"""What a clause is about: its topic words, and the values that a revision could change."""

import re
from dataclasses import dataclass
from functools import lru_cache

from claimcheck.ledger import vocabulary as v
from claimcheck.nlp.requests.clauses import lower_in_place
from claimcheck.nlp.requests.features import opening
from claimcheck.nlp.requests.words import VERBS

_TOKEN = re.compile(r"\w(?:[\w./'-]{0,120}\w)?/?")
_PATH = re.compile(r"[a-z_]/|\w\w\.[a-z]{1,5}$")
_SUFFIX = re.compile(r"(?:ations?|ings?|ions?|ies|ied|ed|es|(?<!s)s|e|y)$")
_ENTRY_POINTS = frozenset({"run", "main", "index", "mod"})  # such a file is known by its folder
_WHEN_DUE = re.compile(r"before (?:you )?(?:call|tell|say|hand|finish|report|wrap|declar)[\w' ]{0,30}")
_WORDY = 6
_ROOT = 4
_SYNONYM = {word: line.split()[0] for line in v.SYNONYMS.strip().splitlines() for word in line.split()}
_SLOT = {word: slot for slot, members in v.SLOTS.items() for word in members.split()}
_UNIT = {word: unit for unit, members in v.UNITS.items() for word in members.split()}
_SPELLED = {word: at for at, word in enumerate(v.NUMBERS, 1)} | v.TENS
_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in [*v.SLOTS["month"].split(), "may"])
_DATE = re.compile(
    rf"\b(?:\d\d?(?:st|nd|rd|th)?(?: of)? (?:{_MONTH})|(?:{_MONTH}) \d\d?(?:st|nd|rd|th)?"
    r"|\d{4}-\d\d-\d\d|the \d\d?(?:st|nd|rd|th))\b"
)
_PHRASED = {
    "period": re.compile(
        r"\b(?:(?:once|twice|\w+ times) (?:an?|per)|every(?: other)?) (?:hour|day|night|week|month)\b"
    ),
    "clock": re.compile(r"\b(?:noon|midday|midnight)\b"),
    "time": re.compile(r"\b(?:half an|a full|(?<=to )an|(?<=it )an|(?<=for )an|(?<=after )an) hour\b"),
    "corner": re.compile(r"\b(?:top|bottom|upper|lower)[ -](?:left|right|cent(?:re|er))\b"),
    "cloud": re.compile(r"\b[a-z]{2}-[a-z]{4,9}-\d\b"),
}
_AMOUNT = re.compile(
    rf"(?<![\w./#-])(?P<sign>[$€£¥₹])?(?P<number>v?\d(?:[\d,.:x]{{0,20}}\d)?k?|(?:{'|'.join(_SPELLED)})\b(?:-(?:{'|'.join(v.NUMBERS)})\b)?)"
    r"(?:[ -]?(?P<unit>[%€]|[ap]\.m|[a-z']{1,20}))?"
)


@dataclass(frozen=True, slots=True)
class Value:
    """An amount, date or named choice. `kind` is its unit or slot, and "" for a bare number."""

    kind: str
    text: str
    start: int
    end: int

    @property
    def numeric(self) -> bool:
        return self.kind not in v.SLOTS


@dataclass(frozen=True, slots=True)
class Gist:
    """A clause in lower case (`text`), from its verb on (`body`), and the stems of its topic.

    `subject` is the topic less the verb and the values: what the values are of.
    """

    text: str
    body: str
    verb: str
    topic: frozenset[str]
    subject: frozenset[str]
    paths: frozenset[str]
    values: tuple[Value, ...]

    @property
    def wordy(self) -> bool:
        """A long clause shares a word or two with almost anything."""
        return len(self.topic) > _WORDY


@lru_cache(maxsize=256)  # a clause is read on its way in, and again as an entry
def gist(clause: str) -> Gist:
    text = lower_in_place(clause)
    body = opening(text)[2]
    verb = re.sub(r"^(?:do not|don'?t|never|only|always|do) ", "", body).partition(" ")[0].strip(".,!?")
    paths = frozenset(token.strip("/") for token in _TOKEN.findall(text) if _PATH.search(token))
    verb, topic, values = verb if verb in VERBS else "", topic_of(_WHEN_DUE.sub("", text)), _values(text)
    subject = topic.difference({stem(verb)}, *(topic_of(text[value.start : value.end]) for value in values))
    return Gist(text, body, verb, topic, subject, paths, values)


def topic_of(text: str) -> frozenset[str]:
    """The stems of the content words in lower-case `text`. A path counts by its last name, less the extension."""
    found = set()
    for token in _TOKEN.findall(text):
        if _PATH.search(token):
            name = token.strip("/").rpartition("/")[2]
            name = name.rpartition(".")[0] or name
            found.add(stem(token.rsplit("/", 2)[-2] if name in _ENTRY_POINTS and "/" in token.strip("/") else name))
        else:
            found.update(stem(word) for word in token.removesuffix("'s").split("-") if _is_content(word))
    return frozenset(found)


def _is_content(word: str) -> bool:
    return len(word) > 1 and word not in v.GRAMMAR and word not in v.META and word not in _SPELLED


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    word = _SYNONYM.get(word, word)
    short = _SUFFIX.sub("", word)
    short = short.removesuffix("at") if len(short) > 6 else short
    if len(short) < 3:
        return word.removesuffix("s")
    return short[:-1] if short[-1] == short[-2] else short


def akin(one: str, other: str) -> bool:
    """Whether two stems are forms of one word, as those of "expire" and "expiry", or "sign" and "signature", are."""
    short, long = sorted((one, other), key=len)
    return one == other or (len(short) >= _ROOT and short.isalpha() and long.startswith(short[: _ROOT + 2]))


def _values(text: str) -> tuple[Value, ...]:
    found = [Value("date", match[0], *match.span()) for match in _DATE.finditer(text)]
    undated = _DATE.sub(lambda match: " " * len(match[0]), text)
    for kind, pattern in _PHRASED.items():
        found += (Value(kind, match[0], *match.span()) for match in pattern.finditer(undated))
        undated = pattern.sub(lambda match: " " * len(match[0]), undated)
    found += filter(None, map(_amount, _AMOUNT.finditer(undated)))
    found += (
        Value(_SLOT[m[0]], m[0], *m.span()) for m in re.finditer(r"(?<![\w./])[a-z]\w*", undated) if m[0] in _SLOT
    )
    return tuple(found)


def _amount(match: re.Match[str]) -> Value | None:
    number, unit = match["number"], match["unit"] or ""
    if number == "one" and unit not in _UNIT and not _is_content(unit):
        return None
    text = str(_SPELLED.get(number, number)).replace(",", "")
    if match["sign"]:
        return Value("money", text, match.start(), match.end("number"))
    if unit == "p":
        return Value("pixels", text, *match.span())
    if ":" in number and unit not in _UNIT:
        return Value("clock", text, *match.span("number"))
    if unit in _UNIT:
        return Value(_UNIT[unit], f"{text} {unit[0]}", *match.span())
    if "." in number and not unit.endswith("s"):
        return Value("version", text, *match.span("number"))
    if _is_content(unit) or unit in ("bullets", "items", "points", "steps"):
        return Value(f"{stem(unit)} count", text, *match.span())
    return Value("", text, *match.span("number"))


def rivals(new: Gist, old: Gist) -> list[Value]:
    """The values of `old` that a value of `new` could take the place of."""
    kept = {value.text for value in old.values}
    fresh = [value for value in new.values if value.text not in kept]
    return [was for was in old.values if any(was.kind == now.kind for now in fresh)]


def loose_rivals(new: Gist, old: Gist) -> list[Value]:
    """The amounts of `old` that an amount of `new` could replace, when one of the two leaves out its unit."""
    kept = {value.text.split()[0] for value in old.values}
    fresh = [value for value in new.values if value.numeric and value.text.split()[0] not in kept]
    return [was for was in old.values if was.numeric and any(_loosely(was, now, old) for now in fresh)]


def _loosely(was: Value, now: Value, old: Gist) -> bool:
    """For example, "one post" fits "three blog posts"."""
    plain = ("", "version")
    return was.kind in plain or now.kind in plain or (was.kind.endswith(" count") and now.kind.split()[0] in old.topic)
