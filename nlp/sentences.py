"""Split a block's text into sentences, never inside code, quotes or brackets."""

import re

from claimcheck.nlp.languages import every_language
from claimcheck.nlp.markdown import CODE_SPAN

# Each alternative starts with a plain character, which lets the search skip to it.
_SINGLY_QUOTED = r"(?<!\w.)(?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,200}['’](?!\w)"
_ENCLOSED = re.compile(
    rf"{CODE_SPAN.pattern}|\"[^\"\n]{{1,300}}\"|“[^“”\n]{{1,300}}”|\([^()\n]{{1,300}}\)"
    rf"|'{_SINGLY_QUOTED}|‘{_SINGLY_QUOTED}"
    r"|「[^「」\n]{1,300}」|『[^『』\n]{1,300}』|（[^（）\n]{1,300}）|«[^«»\n]{1,300}»|„[^„“”\n]{1,300}[“”]"
)
_SPACED_BOUNDARY = r"[ \t\n](?:(?<=\n)|(?:(?<=[.!?…].)|(?<=[.!?][\"”’')»].))[ \t]*)"
_ASCII_BOUNDARY = re.compile(_SPACED_BOUNDARY)
# A full-width stop needs no space after it, and nor does a plain "?" or "!" before a full-width character.
_BOUNDARY = re.compile(rf"{_SPACED_BOUNDARY}|(?<=[。！？｡])(?![。！？」』）”)])|(?<=[!?])(?=[^\x00-\u3040])(?=\w)")
_INNER_STOP = re.compile(r"[\n.!?…。！？｡](?<!\.(?=\w))(?!\Z)")  # without one, there is no boundary
_ITEM_NUMBER = re.compile(r"\W{0,2}\d{1,2}\.")
_WRAPPED_WIDTH = 55


def sentences(text: str) -> list[str]:
    """A line break ends a sentence too, unless the text looks wrapped there."""
    if not _INNER_STOP.search(text):
        return [sentence] if (sentence := " ".join(text.split())) else []
    shape = hide_enclosed(text)
    found, start = [], 0
    for gap in (_ASCII_BOUNDARY if shape.isascii() else _BOUNDARY).finditer(shape):
        if _ends_sentence(shape[max(start, gap.start() - _WRAPPED_WIDTH) : gap.start()], gap):
            found.append(text[start : gap.start()])
            start = gap.end()
    found.append(text[start:])
    return [sentence for part in found if (sentence := " ".join(part.split()))]


def hide_enclosed(text: str) -> str:
    """`text` at the same length, with the inside of code spans, quotes and brackets blanked by underscores."""
    return _ENCLOSED.sub(_blank, text)


def _blank(match: re.Match[str]) -> str:
    whole = match[0]
    kept = 2 if whole[-2] in ".!?" and whole[0] != "`" else 1
    return whole[0] + "_" * (len(whole) - 1 - kept) + whole[-kept:]


def _ends_sentence(before: str, gap: re.Match[str]) -> bool:
    if not gap[0]:
        return True
    goes_on = gap.string[gap.end() : gap.end() + 12].lstrip()[:1].islower()
    if gap[0] == "\n":
        return not (goes_on and len(before) >= _WRAPPED_WIDTH and not before.endswith((".", "!", "?", ":")))
    if not before.endswith("."):
        return not goes_on or before.endswith(("!", "?"))
    cues, end = every_language(), before[-9:]
    if goes_on and cues.has("sentences.closing_abbreviation", end):
        return False
    return not (_ITEM_NUMBER.fullmatch(end) or cues.has("sentences.abbreviation", end))
