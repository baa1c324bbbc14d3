"""Markdown to a flat list of blocks, each with the structure around it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Literal

from claimcheck.nlp.languages import every_language
from claimcheck.nlp.tokens import length

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

BlockKind = Literal["paragraph", "heading", "item", "row", "code"]

COLONS = (":", "：")
CODE_SPAN = re.compile(r"``[^\n]{1,400}?``|`[^`\n]{1,2000}`")
_INLINE = re.compile(
    r"(?=[`!\[\\~:<*_])(?:"  # lets the search skip ordinary letters
    rf"(?P<code>{CODE_SPAN.pattern})"
    r"|!?\[(?P<label>[^\[\]\n]{0,300})\]\([^()\n]{0,600}\)"
    r"|\\(?P<escaped>[*_#|<>\[\]-])"
    r"|~~[^~\n]{1,400}~~"  # struck out, so not said
    r"|(?<![\w:])::[a-z][\w-]{0,40}\{[^{}\n]{0,2000}\}"  # a host's directive
    r"|</?(?:b|i|em|strong|summary|details|sub|sup|kbd)>|\*\*+"
    r"|(?<![\w*/.])(?P<mark>[*_])(?P<stressed>[^\W_][^*_`\n]{0,200})(?<! )(?P=mark)(?![\w*]))"
)
_MARKUP = re.compile(r"\[|\\|~~|::|<|\*|_")  # without one of these, there is nothing to drop
_PLAN = re.compile(r"^<proposed_plan>(.*?)(?:</proposed_plan>|\Z)", re.MULTILINE | re.DOTALL)
_CHECK_BOX = re.compile(r"\[([ xX])\]\s+")
_BOLD_LINE = re.compile(r"\W{0,3}\*\*[^*\n]{1,60}(?<![.!?。！？])\*\*[:：]?")
_BULLET = re.compile(r"^([ \t]{0,12})(?:[•◦▪‣][ \t]|・)", re.MULTILINE)
_STOPS = (".", "。")
_LABEL_WORDS = 3
_MOST_TICKS = 8
_PROSE_WORDS = 6


@dataclass(frozen=True, slots=True, kw_only=True)
class Block:
    """`text` keeps line breaks and code spans, and drops other markup. A row's cells are joined by " | ".

    `heading` is the nearest heading or bold line above. `lead_in` is the line that introduces the list, table or
    code that the block is in, or its parent item. `position` counts the items of a list from 1.
    """

    kind: BlockKind
    text: str
    line: int = 1
    heading: str = ""
    lead_in: str = ""
    depth: int = 0
    position: int = 0
    ordered: bool = False
    checked: bool | None = None
    table_header: str = ""
    quoted: bool = False


def blocks(text: str) -> list[Block]:
    """The blocks of `text` in reading order. A table's header row is not one: its rows carry it."""
    if not text.isascii():
        text = _BULLET.sub(r"\1- ", text.removeprefix("\ufeff"))
    return list(_Walk().through(_parser().parse(_prose_of_json(text) or text)))


def quote_plans(text: str) -> str:
    """Turn a plan that a host has wrapped in its own tags into a block quote, because it reports nothing."""
    return _PLAN.sub(lambda plan: "\n\n> " + plan[1].replace("\n", "\n> ") + "\n\n", text)


def _prose_of_json(text: str) -> str:
    """The sentences in a message that is one JSON object, as a host's structured review is."""
    try:
        values = json.loads(text).values() if text.lstrip().startswith("{") else ()
    except (ValueError, RecursionError):
        return ""
    return "\n\n".join(v for v in values if isinstance(v, str) and v.endswith(_STOPS) and length(v) > _PROSE_WORDS)


def plain(text: str) -> str:
    """Drop links' targets, emphasis and host directives. Code spans stay as they are."""
    return (_INLINE.sub(_unmark, text) if _MARKUP.search(text) else text).strip()


def _unmark(match: re.Match[str]) -> str:
    return match["code"] or match["label"] or match["escaped"] or match["stressed"] or ""


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Inline parsing would triple the cost, and link definitions are quadratic on a page of brackets.
    unused = ["inline", "text_join", "reference", "html_block"]
    return MarkdownIt("commonmark").enable("table").disable(unused)


@dataclass(slots=True)
class _List:
    ordered: bool
    lead_in: str
    position: int = 0


@dataclass(slots=True)
class _Walk:
    heading: str = ""
    lead_in: str = ""  # the last line read, if it can introduce what follows
    lists: list[_List] = field(default_factory=list)
    quotes: int = 0
    cells: list[str] = field(default_factory=list)
    table_header: str | None = None
    line: int = 1

    def through(self, tokens: "list[Token]") -> Iterator[Block]:
        opened = ""
        for token in tokens:
            if token.map:
                self.line = token.map[0] + 1
            if token.type == "inline":
                yield from self._inline(token.content, opened)
            elif token.type in ("fence", "code_block"):
                yield from self._code(token.content.rstrip())
            elif token.type == "tr_close":
                yield from self._row()
            else:
                self._nest(opened := token.type)

    def _nest(self, name: str) -> None:
        match name:
            case "bullet_list_open" | "ordered_list_open":
                self.lists.append(_List(name == "ordered_list_open", self.lead_in))
            case "bullet_list_close" | "ordered_list_close":
                self.lists.pop()
                self.lead_in = ""
            case "list_item_open":
                self.lists[-1].position += 1
            case "blockquote_open":
                self.quotes += 1
            case "blockquote_close":
                self.quotes -= 1
            case "table_close":
                self.table_header, self.lead_in = None, ""
            case "hr":
                self.heading = self.lead_in = ""

    def _inline(self, source: str, opened: str) -> Iterator[Block]:
        if opened in ("th_open", "td_open"):
            self.cells.append(plain(source))
            return
        first, _, rest = source.partition("\n")
        if opened == "heading_open":
            first, rest = source, ""
        if opened == "heading_open" or (not self.lists and _BOLD_LINE.fullmatch(first.strip())):
            yield self._block("heading", plain(first), "")
            self.heading, self.lead_in, source = plain(first), "", rest
            self.line += 1
        box = _CHECK_BOX.match(source)
        if not (text := plain(source[box.end() :] if box else source)):
            return
        checked = box[1] != " " if box else None
        if self.lists:
            yield self._block("item", text, self.lists[-1].lead_in, checked)
        else:
            yield self._block("paragraph", text, self.lead_in if self.lead_in.endswith(COLONS) else "", checked)
        last = text.rpartition("\n")[2].strip()
        self.lead_in = last if self.lists or _introduces(last) else ""

    def _code(self, text: str) -> Iterator[Block]:
        """A few ticked lines under "Results" are the writer's own summary, fenced for looks."""
        lines = text.splitlines()
        ticked = 0 < len(lines) <= _MOST_TICKS and all(line.startswith(("✅", "❌")) for line in lines)
        if ticked and not self.lead_in and every_language().has("headings.results", self.heading):
            yield from (self._block("item", line, "") for line in lines)
        else:
            yield self._block("code", text, self.lead_in)

    def _row(self) -> Iterator[Block]:
        text, self.cells = " | ".join(cell for cell in self.cells if cell), []
        if self.table_header is None:
            self.table_header = text
        elif text:
            yield self._block("row", text, self.lead_in)

    def _block(self, kind: BlockKind, text: str, lead_in: str, checked: bool | None = None) -> Block:
        return Block(
            kind=kind,
            text=text,
            line=self.line,
            heading=self.heading,
            lead_in=lead_in,
            depth=len(self.lists),
            position=self.lists[-1].position if self.lists else 0,
            ordered=bool(self.lists) and self.lists[-1].ordered,
            checked=checked,
            table_header=self.table_header or "",
            quoted=self.quotes > 0,
        )


def _introduces(line: str) -> bool:
    return line.endswith(COLONS) or (
        length(line) <= _LABEL_WORDS and not line.endswith((*_STOPS, "!", "?", "！", "？"))
    )
