"""Markdown to markdown-it's block tokens.

Most messages hold only paragraphs, headings, rules, fenced code and flat lists, written in the one usual way. A pattern
cuts those several times as fast as the library, which reads all others. A test checks that the two agree.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

Token = tuple[str, str, int]  # its type, its content, and the line where it starts, from 1

# A line that starts as no other kind of block does, and has no space at either end.
_LINE = r"(?:[^\s\d#*+=>_`~|:-]|\*\*\w|\*\*`|`[^`\n]).*+(?<!\s)\n"
_LIST_END = r"(?:(?<=\n\n)(?!\d)|\Z)"
_USUAL_BLOCK = re.compile(
    rf"(?:(?P<paragraph>(?:{_LINE})++)"
    rf"|#{{1,6}} (?P<heading>(?:\d+\. )?{_LINE})(?<!#\n)"
    rf"|(?P<bullet_list>(?:- {_LINE}\n*+)++){_LIST_END}"
    rf"|(?=1\. )(?P<ordered_list>(?:\d\d?\. {_LINE}\n*+)++){_LIST_END}"
    r"|(?<=\n\n)(?P<hr>---\n)"
    r"|```\w*\n(?P<fence>(?:(?![ \t]*```).*\n)*+)```\n)\n*"
)


def block_tokens(text: str) -> list[Token]:
    return _usual_tokens(text) or library_tokens(text)


def library_tokens(text: str) -> list[Token]:
    return [(token.type, token.content, token.map[0] + 1 if token.map else 0) for token in _parser().parse(text)]


def _usual_tokens(text: str) -> list[Token]:
    """Nothing, unless the whole text is usual. The tokens that close a paragraph, heading or item are left out."""
    if "\r" in text or "\0" in text:
        return []
    text += "\n"
    found: list[Token] = []
    at, line = 0, 1
    while at < len(text):
        if not (block := _USUAL_BLOCK.match(text, at)):
            return []
        kind = str(block.lastgroup)
        found += _tokens_of(kind, block[kind], line)
        at, line = block.end(), line + block[0].count("\n")
    return found


def _tokens_of(kind: str, source: str, line: int) -> Iterator[Token]:
    if kind in ("fence", "hr"):
        yield kind, source, line
        return
    yield f"{kind}_open", "", line
    if kind in ("paragraph", "heading"):
        yield "inline", source[:-1], line
        return
    for at, item in enumerate(source.split("\n"), line):
        if item:
            yield "list_item_open", "", at
            yield "inline", item.partition(" ")[2], at
    yield f"{kind}_close", "", 0


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Inline parsing would triple the cost, and link definitions are quadratic on a page of brackets.
    unused = ["inline", "text_join", "reference", "html_block"]
    return MarkdownIt("commonmark").enable("table").disable(unused)
