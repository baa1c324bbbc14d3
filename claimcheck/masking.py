"""Make text from a transcript safe to store and to show."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache
from hashlib import sha256

from claimcheck.credentials import find_secrets

MASK = "[masked]"
READ_PER_SHOWN = 8
"""An excerpt masks this many times its width, since a secret may be known only by what follows it."""
_SEAL = re.compile(r"\[masked-[0-9a-f]{6}\]")
_ESCAPES = re.compile(r"\x1b(?:\(B|\[[0-?]{0,32}[ -/]{0,4}[@-~]|\][^\x07\x1b]{0,512}(?:\x07|\x1b\\))")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# What opens a tag, a comment or a model's special token. `a < b` and `psql <schema.sql` do not.
_TAG = re.compile(
    r"<(?=[|｜!?]|/[\w:-]{1,80}+(?![/.])"
    r"|(?:\s{0,8}/)?\s{0,8}[^\W\d][\w:.-]{0,80}(?:\s{0,8}/?>|\s{1,8}(?:[\w:-]{1,80}=|[^\W\d][\w:-]{0,80}\s{0,8}/?>)))"
)
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")


def mask(text: str) -> str:
    """Hide keys, tokens and passwords, in text that is only to be shown."""
    return _replaced(_SEAL.sub(MASK, text), lambda secret: MASK)


@lru_cache(maxsize=64)  # the same settings are stored at every stop
def seal(text: str) -> str:
    """Hide them in text that is stored to be matched later. Each leaves a mark by which `unseal` knows it again."""
    return _replaced(text, _mark)


def secrets_in(text: str) -> dict[str, str]:
    """Each secret of a text, under the mark that `seal` would leave for it."""
    return {_mark(text[start:end]): text[start:end] for start, end in find_secrets(text)}


def unseal(text: str, secrets: Mapping[str, str]) -> str:
    """Put back those secrets that have been seen elsewhere."""
    return _SEAL.sub(lambda mark: secrets.get(mark[0], mark[0]), text)


def strip_escapes(text: str) -> str:
    """Remove a terminal's colour and title sequences."""
    return _ESCAPES.sub("", text) if "\x1b" in text else text


def printable(text: str) -> str:
    """Masked text with nothing that a terminal would act on. Line breaks and tabs stay."""
    plain = strip_escapes(text)
    if not _CONTROLS.search(plain):
        return mask(plain)
    # A control character may split a secret, or be all that parts one from the word before it.
    return max((mask(_CONTROLS.sub(gap, plain)) for gap in ("", " ")), key=lambda masked: masked.count(MASK))


def excerpt(text: str, width: int = 160) -> str:
    """One printable line of at most `width` characters."""
    line = _one_line(text[: width * READ_PER_SHOWN])
    return line if len(line) <= width else line[: width - 1] + "…"


def inert(text: str) -> str:
    """Text for an agent's context, with nothing invisible and nothing that could pass for its host's markup."""
    return _TAG.sub("‹", _BEYOND_ASCII.sub(lambda each: "" if unicodedata.category(each[0]) == "Cf" else each[0], text))


@lru_cache(maxsize=128)  # one fact is worded for each claim and rule that cites it
def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def _mark(secret: str) -> str:
    """24 bits tell the secrets of one session apart, and are too few to rebuild one from."""
    return f"[masked-{sha256(secret.encode(errors='replace')).hexdigest()[:6]}]"


def _replaced(text: str, stand_in: Callable[[str], str]) -> str:
    parts, done = [], 0
    for start, end in find_secrets(text):
        parts += [text[done:start], stand_in(text[start:end])]
        done = end
    return "".join([*parts, text[done:]])
