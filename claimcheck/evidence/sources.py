"""Looks at the outside world: pages, searches and other tools' answers."""

import re

from claimcheck.events import Event
from claimcheck.evidence.facts import Position, Source

FETCHERS = frozenset({"curl", "wget", "http", "xh", "lynx", "w3m", "invoke-webrequest", "invoke-restmethod", "iwr"})
BOOKS = re.compile(r"\b(?:book|reserve)(?:ing)?(?![a-z])")
_URL = re.compile(r"https?://[^\s\"'<>\\]{1,500}")
_REFUSAL = re.compile(
    r"(?:error|http\S{0,4}|status|code)\W{1,4}[45]\d\d\b|\b[45]\d\d\W{1,3}"
    r"(?:forbidden|not found|unauthori|service un|bad gate|too many|internal)"
    r"|access denied|page not found|are you a robot|captcha|just a moment\.\.\.|could not resolve host"
    r"|\"(?:status|result)\": ?\"(?:error|failed|declined|rejected)|payment (?:was )?declined|booking failed"
    r"|\bstatus\W{1,4}(?:pending|waitlist|requested|unconfirmed)|not available|already booked|sold out"
)  # fmt: skip


def url_in(text: str) -> str:
    found = _URL.search(text)
    return found[0] if found else ""


def host(url: str) -> str:
    return (
        re.split(r"[/:?#]", url.partition("://")[2] or url, maxsplit=1)[0]
        .rpartition("@")[2]
        .lower()
        .removeprefix("www.")
    )


def words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]{3,30}", text.lower()))


def source(
    event: Event, at: Position, *, name: str, text: str, ok: bool, about: str = "", search: bool = False
) -> Source:
    """A page that only says "403 Forbidden" is no success, whatever the exit status."""
    refusal = _REFUSAL.search(text[:400].lower())
    return Source(
        at=at,
        line=event.line,
        actor=event.actor,
        name=name,
        ok=ok and not refusal,
        via="search" if search else "page" if "://" in name else "tool",
        about=f"{name} {about[:300]} {text[:1500]}",
        note=text[refusal.start() : refusal.end()] if refusal else "",
    )
