"""Split prose and code into words in one way, so that `maxRetries`, `MAX_RETRIES` and "max retries" are equal."""

import re
import string

# Each starts with a class of characters, which lets the search skip all the others.
_HUMP = re.compile(r"[A-Z](?<=[A-Za-z0-9].)(?:(?<![A-Z].)|(?=[a-z]{2}))")
_DIGIT_BEFORE_WORD = re.compile(r"[0-9](?=[a-z])")
_KEPT = (string.ascii_letters + string.digits + "\n").encode()
_PLAIN = bytes(byte if byte in _KEPT else ord(" ") for byte in range(256)).lower()


def spaced(text: str) -> str:
    """The text in lower case, with spaces in place of all but ASCII letters, digits and line breaks."""
    parted = _DIGIT_BEFORE_WORD.sub(lambda digit: f"{digit[0]} ", _HUMP.sub(lambda hump: f" {hump[0]}", text))
    return parted.encode("ascii", "replace").translate(_PLAIN).decode()


def words_of(text: str) -> list[str]:
    return spaced(text).split()
