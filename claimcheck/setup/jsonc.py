"""Edit JSON with comments in place, so that all but the edit stays byte for byte."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

Route = Sequence[str | int]

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|//[^\r\n]*|/\*(?:[^*]|\*(?!/))*+(?:\*/)?')
_BETWEEN = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


@dataclass(frozen=True, slots=True)
class _Span:
    """A member or an element. `start` is at the key, if there is one, and `value` at what follows it."""

    key: str | int
    start: int
    value: int
    end: int


def parse(text: str) -> object:
    """Raises `json.JSONDecodeError`, with the line and column in `text`."""
    return json.loads(_without_comments(text))


def append(text: str, route: Route, value: object, *, key: str | None = None) -> str:
    """Add an element to the array at `route`, or with `key`, a member to the object there."""
    plain = _without_comments(text)
    container = _find(plain, route)
    siblings = _children(plain, container)
    newline = "\r\n" if "\r\n" in text else "\n"
    step = indented[1] if (indented := re.search(r'^([ \t]+)"', text, re.MULTILINE)) else "  "
    outer = newline + _indent_at(text, container.start)
    item = ("" if key is None else f"{json.dumps(key)}: ") + json.dumps(value, indent=step)
    item = f"\n{item}".replace("\n", outer + step)
    at = len(text[: container.end - 1].rstrip())  # after any comment that trails the last sibling
    if not siblings:
        return text[:at] + item + ("" if "\n" in text[at : container.end] else outer) + text[at:]
    comma = siblings[-1].end
    return f"{text[:comma]},{text[comma:at]}{item}{text[at:]}"


def replace(text: str, route: Route, value: str) -> str:
    span = _find(_without_comments(text), route)
    return text[: span.value] + json.dumps(value) + text[span.end :]


def remove(text: str, route: Route) -> str:
    """Undo `append`: take out the value at `route`, its key, the space before it and one comma."""
    plain = _without_comments(text)
    container, span = _find(plain, route[:-1]), _find(plain, route)
    siblings = _children(plain, container)
    start = len(text[: span.start].rstrip())
    if len(siblings) == 1 and start == container.value + 1 and not text[span.end : container.end - 1].strip():
        return text[:start] + text[container.end - 1 :]
    in_comment = _without_comments(f"{text[:start]}x").endswith(" ")
    if in_comment and not text[span.end :].lstrip(", \t").startswith(("\r", "\n")):
        start = span.start  # the line break ends a comment, which would otherwise swallow what follows
    if span != siblings[-1]:
        comma = plain.index(",", span.end)
        return text[:start] + text[span.end : comma] + text[comma + 1 :]
    if len(siblings) > 1:
        comma = plain.index(",", siblings[-2].end)
        return text[:comma] + text[comma + 1 : start] + text[span.end :]
    return text[:start] + text[span.end :]


def _without_comments(text: str) -> str:
    """Comments become spaces, so every position holds for `text` too."""

    def blank(found: re.Match[str]) -> str:
        token = found[0]
        kept = token.startswith('"') or (token.startswith("/*") and not token[2:].endswith("*/"))
        return token if kept else re.sub(r"[^\r\n]", " ", token)

    return _STRING_OR_COMMENT.sub(blank, text)


def _find(plain: str, route: Route) -> _Span:
    start = len(plain) - len(plain.lstrip())
    span = _Span("", start, start, len(plain.rstrip()))
    for key in route:
        span = {child.key: child for child in _children(plain, span)}[key]
    return span


def _children(plain: str, container: _Span) -> list[_Span]:
    children: list[_Span] = []
    start = _skip(plain, container.value + 1)
    while start < container.end - 1:
        key, value = len(children), start
        if plain[container.value] == "{":
            key, after_key = _DECODER.raw_decode(plain, start)
            value = _skip(plain, after_key)
        children.append(_Span(key, start, value, _DECODER.raw_decode(plain, value)[1]))
        start = _skip(plain, children[-1].end)
    return children


def _skip(plain: str, position: int) -> int:
    found = _BETWEEN.match(plain, position)
    return found.end() if found else position


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]
