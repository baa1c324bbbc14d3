"""Make text from a transcript safe to store and to show."""

import re

MASK = "[masked]"
_TOKENS = re.compile(
    r"\b(?:sk-[\w-]{16,}|[sr]k_(?:live|test)_\w{10,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}"
    r"|xox[abprs]-[\w-]{10,}|(?:AKIA|ASIA)[0-9A-Z]{16}|AIza[\w-]{30,}|npm_\w{30,}|pypi-[\w-]{30,}|hf_\w{30,}"
    r"|eyJ[\w-]{8,2000}\.[\w-]{8,4000}\.[\w-]{8,})"
    r"|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-]*"
)
_LABELLED = re.compile(
    r"((?:password|passwd|secret|token|api[_-]?key|access[_-]?key|private[_-]?key)(?:[_-]\w{1,20})?"
    r"(?:[\"']? ?= ?[\"']?|[\"']?: ?[\"']|(?:: | is )(?=[^\s\d]{0,40}\d))|--(?:password|token|api-key) "
    r"|\bbearer (?=\S{12})|authorization: basic |://[^\s:/@]{1,64}:(?=[^\s/@]{1,256}@))[^\s\"'`@&]{4,}",
    re.IGNORECASE,
)
_LABELS = re.compile(r"passw|secret|token|key|bearer|author|://")  # far cheaper, and most text has none
_ESCAPES = re.compile(r"\x1b(?:\(B|\[[0-?]{0,32}[ -/]{0,4}[@-~]|\][^\x07\x1b]{0,512}(?:\x07|\x1b\\))")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def mask(text: str) -> str:
    """Hide keys, tokens and passwords."""
    text = _TOKENS.sub(MASK, text)
    return _LABELLED.sub(rf"\1{MASK}", text) if _LABELS.search(text.casefold()) else text


def strip_escapes(text: str) -> str:
    """Remove a terminal's colour and title sequences."""
    return _ESCAPES.sub("", text) if "\x1b" in text else text


def printable(text: str) -> str:
    """Masked text with nothing that a terminal would act on. Line breaks and tabs stay."""
    return mask(_CONTROLS.sub("", strip_escapes(text)))


def excerpt(text: str, width: int = 160) -> str:
    """One printable line of at most `width` characters."""
    line = " ".join(printable(text[: width * 8]).split())
    return line if len(line) <= width else line[: width - 1] + "…"
