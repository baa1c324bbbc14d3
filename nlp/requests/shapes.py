"""A clause with its files, commands and other literals set aside, so that a cue can say where one stands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from claimcheck import files
from claimcheck.nlp.code_spans import is_command
from claimcheck.nlp.languages import Cues
from claimcheck.nlp.requests.cues import cues_of

# A letter that can stand in a file's name. Chinese, Japanese and Korean run up to a name with no space.
_LETTER = r"[^\W\u1100-\u11ff\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]"
_LITERAL = re.compile(
    r"`(?P<code>[^`\n]{1,300})`|[\"“「«](?P<quote>[^\"”」»\n]{1,200})[\"”」»]|(?<!\w)'(?P<single>[^'\n]{1,80})'(?!\w)"
    r"|(?P<url>https?://[!-~]+)|(?<![A-Za-z0-9-])(?P<flag>--[a-z][a-z0-9-]{1,40})"
    r"|(?P<prose>(?:(?!readme|changelog)[a-z]+,? )+)"  # a run of plain words is passed over at once
    rf"|(?P<word>(?:{_LETTER}|[@~.*/])(?:{_LETTER}|[@~./*-]){{0,200}})"
)
_SITE = re.compile(
    r"(?:https?://)?(?:www\.)?((?:[a-z0-9-]+\.)+(?:com|org|net|gov|edu|io|dev|example|uk|eu|de|fr|jp))\b"
)
_USUAL_FOLDER = re.compile(r"(?:\.?/)?(?:\.\w+|src|lib|apps?|tests?|docs|packages|internal|cmd|pkg|config|crates)/")
_SYSTEM_FOLDER = ("/var/", "/etc/", "/srv/", "/opt/", "/mnt/", "/data/", "/usr/", "/home/", "~/")
_SCRIPT = re.compile(r"(?:\./|(?:vendor/)?bin/|scripts/)[\w/.-]+(?: |$)")
_WELL_KNOWN = ("README", "CHANGELOG")
_TEMPLATE = re.compile(r"[<…{\[]|\.\.\.(?<!/\.\.\.)")
_FULL_STOP = re.compile(r"(?<![./])[.:,]$|(?<=\.\.\.)\.$")
_COMMAND_SHAPE = re.compile(r"[a-z][a-z0-9-]+(?: [\w./:@=-]+)*")
_TASK_NAME = re.compile(r"[\w-]+(?::[\w-]+)+")  # such as test:unit, which some launcher runs
_LONGEST = 1200


class Literal(NamedTuple):
    """`at` is where its stand-in, such as `<file>`, starts in the shape. A list of one kind shares a stand-in."""

    kind: str
    text: str
    at: int


@dataclass(slots=True)
class Shape:
    """Text in which each literal is one of `<file>`, `<command>`, `<flag>`, `<site>`, `<code>` and `<quote>`."""

    text: str
    literals: tuple[Literal, ...]
    cues: Cues
    # Several readers ask the same of one clause, so the answers are kept by cue.
    _shown: dict[str, bool] = field(default_factory=dict)
    _rests: dict[str, "Shape"] = field(default_factory=dict)

    def has(self, cue: str) -> bool:
        if (shown := self._shown.get(cue)) is None:
            shown = self._shown[cue] = self.cues.has(f"requests.{cue}", self.text)
        return shown

    def which(self, table: str) -> list[str]:
        return self.cues.which(f"requests.{table}", self.text)

    def values(self, cue: str) -> list[str]:
        return self.cues.values(f"requests.{cue}", self.text)

    def named(self, *kinds: str) -> tuple[str, ...]:
        return tuple({literal.text: None for literal in self.literals if literal.kind in kinds})

    def parts(self, cue: str) -> list["Shape"]:
        """What each match of the cue captures, or else the whole match."""
        if not self.has(cue):
            return []
        found = self.cues.find_all(f"requests.{cue}", self.text)
        return [self._cut(*hit.span(next((n for n, g in enumerate(hit.groups(), 1) if g), 0))) for hit in found]

    def named_by(self, cue: str, *kinds: str) -> tuple[str, ...]:
        if not self.named(*kinds):
            return ()
        return tuple(dict.fromkeys(name for part in self.parts(cue) for name in part.named(*kinds)))

    def split(self, cue: str) -> list["Shape"]:
        edges = [0, *(at for hit in self.cues.find_all(f"requests.{cue}", self.text) for at in hit.span())]
        spans = zip(edges[::2], [*edges[1::2], len(self.text)], strict=True)
        return [part for start, end in spans if (part := self._cut(start, end)).text]

    def without(self, *cues: str) -> "Shape":
        shape = self
        for cue in cues:
            if shape.has(cue):
                shape = shape._rests.get(cue) or shape._rests.setdefault(cue, shape._joined(shape.split(cue)))
        return shape

    def _joined(self, parts: list["Shape"]) -> "Shape":
        text, literals = "", list[Literal]()
        for part in parts:
            text += " " * bool(text and part.text[0] not in ",.;:")
            literals += [Literal(each.kind, each.text, each.at + len(text)) for each in part.literals]
            text += part.text
        return Shape(text, tuple(literals), self.cues)

    def _cut(self, start: int, end: int) -> "Shape":
        text = self.text[start:end].lstrip()
        start = end - len(text)
        inside = [Literal(each.kind, each.text, each.at - start) for each in self.literals if start <= each.at < end]
        return Shape(text.rstrip(), tuple(inside), self.cues)


@lru_cache(maxsize=4096)
def shape_of(clause: str) -> Shape:
    cues, text, end = cues_of(clause), "", 0
    clause = _marked(clause[:_LONGEST], cues)
    literals: list[Literal] = []
    for start, stop, kind, name in _literals(clause, cues):
        between, end = clause[end:start], stop
        goes_on = bool(literals) and not cues.remove("requests.and", between).strip()
        if kind == "code" and _COMMAND_SHAPE.fullmatch(name):
            is_run = (goes_on and literals[-1].kind == "command") or cues.has("requests.before_command", between)
            kind = "command" if is_run else kind
        if goes_on and literals[-1].kind == kind:
            literals.append(Literal(kind, name, literals[-1].at))
        else:
            literals.append(Literal(kind, name, len(text) + len(between)))
            text += f"{between}<{kind}>"
    return Shape(text + clause[end:], tuple(literals), cues)


def _marked(clause: str, cues: Cues) -> str:
    """Put backticks round each command that was typed without them."""
    for hit in reversed(cues.find_all("requests.bare_command", clause)):
        start, end = hit.span(hit.lastindex or 0)
        if clause.count("`", 0, start) % 2 or "`" in clause[start:end]:
            continue
        stretch = clause[start:end]
        edges = [0, *(at for joint in cues.find_all("requests.and", stretch) for at in joint.span()), len(stretch)]
        for first, last in reversed(list(zip(edges[::2], edges[1::2], strict=True))):
            typed = _FULL_STOP.sub("", stretch[first:last].strip())
            if typed and _is_runnable(typed) and not cues.which("requests.checks", typed.partition(" ")[0]):
                stretch = stretch[:first] + stretch[first:].replace(typed, f"`{typed}`", 1)
        clause = clause[:start] + stretch + clause[end:]
    return clause


def _literals(clause: str, cues: Cues) -> Iterator[tuple[int, int, str, str]]:
    for found in _LITERAL.finditer(clause):
        if (group := found.lastgroup or "") == "prose":
            continue
        name = found[group].strip() if group != "word" else found[group].rstrip(".")
        end = found.start() + len(name) if group == "word" else found.end()
        if group in ("quote", "single"):
            yield found.start(), end, "file" if " " not in name and files.is_file_name(name) else "quote", name
        elif group == "flag" or (group == "code" and re.fullmatch(r"--[\w-]+", name)):
            yield found.start(), end, "flag", name
        elif group == "code" and _is_runnable(name):
            yield found.start(), end, "command", name
        elif name.upper() in _WELL_KNOWN:
            yield found.start(), end, "file", name.upper()
        elif group != "url" and _is_path(name, marked=group == "code" or _follows_place(found, cues)):
            yield found.start(), end, "file", name.removeprefix("@")
        elif site := _SITE.match(name.lower()):
            yield found.start(), end, "site", site[1]
        elif group != "word":
            yield found.start(), end, "code", name


def _follows_place(found: re.Match[str], cues: Cues) -> bool:
    return "/" in found[0] and cues.has(
        "requests.before_folder", found.string[max(0, found.start() - 12) : found.start()]
    )


def _is_runnable(typed: str) -> bool:
    """A known program or a script. A template with a part to fill in is not."""
    is_script = bool(_SCRIPT.match(typed)) and (" " in typed or typed.startswith("./") or "." not in typed)
    is_known = (is_command(typed) and not _TASK_NAME.fullmatch(typed)) or is_script or typed.startswith("rm -")
    return is_known and not typed.startswith("-") and not _TEMPLATE.search(typed)


def _is_path(name: str, *, marked: bool) -> bool:
    if " " in name or not any(map(str.isalpha, name)):
        return False
    if files.is_file_name(name):
        return True
    if name.startswith(("/", "~", "@")):  # mostly a route or a package
        return name.startswith(_SYSTEM_FOLDER)
    return "/" in name and (marked or name.endswith("/") or "*" in name or bool(_USUAL_FOLDER.match(name)))
