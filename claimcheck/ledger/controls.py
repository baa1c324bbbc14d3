"""Prompts that talk to claimcheck itself."""

import re

from claimcheck.ledger.records import Control

PLAIN = frozenset({"status", "diagnose", "skip", "wrong", "on", "off"})
WITH_ID = frozenset({"confirm", "drop", "defer", "keep"})
_ID = re.compile(r"[RFC]\d{1,9}", re.IGNORECASE)
_LONGEST = 4096


def parse_control(text: str) -> Control | None:
    """The control that `text` wholly is, such as `claimcheck drop R3`, or None for any other prompt."""
    if len(text) > _LONGEST:
        return None
    line = text.strip()
    words = line.split(maxsplit=2)
    if "\n" in line or len(words) < 2 or words[0].lower() != "claimcheck":
        return None
    name, argument = words[1].lower(), "".join(words[2:])
    if name in PLAIN and not argument:
        return Control(name=name)
    if name in WITH_ID and _ID.fullmatch(argument):
        return Control(name=name, argument=argument.upper())
    if name == "adopt" and (path := _path(argument)):
        return Control(name=name, argument=path)
    return None


def _path(argument: str) -> str:
    """One word, a quoted path, or a path with spaces that ends in .json. Anything else is prose."""
    if len(argument) > 2 and argument[0] == argument[-1] and argument[0] in "\"'`":
        return argument[1:-1]
    return argument if " " not in argument or argument.lower().endswith(".json") else ""
