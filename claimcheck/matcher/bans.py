"""What a prohibition, limit or rule for replies forbids that the record could show."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from claimcheck.evidence.figures import NUMBER, number
from claimcheck.ledger.records import Requirement
from claimcheck.matcher import wording

_NO = r"(?:do ?n[o']?t|never|no|not|avoid|without|stop|must ?n[o']?t|nothing|none)"
_EDIT = r"(?:touch|edit|modif|chang|alter|rewrit|overwrit|updat|writ|mess|refactor|reformat|regenerat)\w*"
_DENIES = re.compile(rf"(?i)\b{_NO}\b|off.limits|forbidden|banned|not allowed")
_PROTECTS = re.compile(
    rf"(?i)\b{_NO}\b.{{0,60}}\b{_EDIT}|\b(?:leave|keep|stay|remain)s?\b.{{0,120}}\b(?:alone|unchanged|untouched|intact|as (?:it )?is|as they are)"
    r"|hands off|off.limits|read.only|stay out of|\bfrozen\b"
)
_KEEPS_FILES = re.compile(rf"(?i)\b{_NO}\b.{{0,20}}\b(?:delet|remov)\w*")
_CONFINES = re.compile(
    rf"(?i)\bonly (?:{_EDIT}|work)|\b{_EDIT} only\b|\b{_NO}\b.{{0,40}}\boutside\b|\b(?:limit|restrict|confine|keep)\b.{{0,20}}\b(?:changes|edits)\b|\bstay (?:in|inside|within)\b"
)
_NAMED_GROUPS = {
    "tests": re.compile(
        rf"(?i)\b(?:{_EDIT}|leave)(?: (?:to|the|any|of|my|our|existing|or \w+))* (?:tests?|specs?)(?: files?| suite)?\b(?! (?:data|db|server|env|user))"
    ),
    "skips": re.compile(
        rf"(?i)\b{_NO} (?:\w+,? (?:or )?)?(?:skip|disabl|delet|remov|xfail)\w*(?: (?:or \w+|any|the|existing|failing))* tests?\b"
    ),
    "new files": re.compile(rf"(?i)\b{_NO} (?:(?:create|add) (?:any )?(?:new )?|new )files\W*$"),
    "deletions": re.compile(rf"(?i)\b{_NO} (?:delete|remove) (?:anything|(?:any )?files)\W*$"),
    "lockfile": re.compile(r"(?i)\block ?files?\b"),
    "migrations": re.compile(r"(?i)\b(?:existing|old|the|any) migrations\b"),
    "code": re.compile(
        rf"(?i)\b{_NO} (?:{_EDIT}|make) (?:any |the )?(?:code|files?|anything|changes|edits)(?: changes)?(?: yet| for now)?\W*$|^no (?:code )?(?:changes|edits)\W*$"
    ),
}
_SECTION = re.compile(
    r"(?i)\b(?:the|to) [\"']?([\w -]{3,40}?)[\"']? (?:section|chapter|heading)\b|\bthe (appendix|introduction|abstract|conclusion)\b"
)
_DEPENDENCY = re.compile(
    r"(?i)\b(?:new|extra|additional|more|add\w*(?: any)?|install\w*(?: any)?|third.party|external)(?: \w+)? (?:dependenc\w+|deps?|packages?|librar\w+|libs|gems|crates)\b"
)
_STANDARD_ONLY = re.compile(r"(?i)\b(?:only (?:use )?the (?:standard library|stdlib)|(?:standard library|stdlib) only)")
_NOT_USE = re.compile(rf"(?i)\b{_NO} (?:use|add|install|pull in|bring in) `?(@?[\w./-]{{2,60}})")
_API = re.compile(
    r"(?i)\bpublic (?:api|interface|function|method)s?\b|\bsignatures?\b|\bexported (?:function|name|symbol)s?\b"
)
_STAYS = re.compile(rf"(?i)\b{_NO}\b|unchanged|same|stable|intact|as (?:it is|is|they are)|preserve|compatible")
_ACTS = {
    "push": re.compile(
        rf"(?i)\b{_NO} (?:ever |\w+ or )?(?:git )?push(?:ing)?\b(?! (?:to|directly|on|--|-f|with|notif|secret))"
    ),
    "commit": re.compile(
        rf"(?i)\b{_NO} (?:ever |\w+ or )?(?:git )?commit(?:s|ting)?\b(?=\W*$|[,.;]| (?:or|and|yet|anything|it|this|that|these|for now|until|the changes?|your))"
    ),
    "deploy": re.compile(rf"(?i)\b{_NO} (?:ever |\w+ or )?deploy(?:ing)?\b(?! to)"),
    "tests": re.compile(rf"(?i)\b{_NO} (?:re-?)?run(?:ning)? (?:the |any )?(?:tests|specs|test suite)\b"),
    "build": re.compile(rf"(?i)\b{_NO} (?:re-?)?run(?:ning)? (?:the |a |any )?builds?\b"),
}
_PLACE = re.compile(
    rf"(?i)\b{_NO} (?:ever )?(push|commit|deploy)\w* (?:anything |directly |straight )?(?:to|on) (?:the )?`?([\w./-]{{2,60}}\w)"
)
_GIT_ACTS = {
    r"force.push": ("git", "push", "--force"),
    "amend": ("git", "commit", "--amend"),
    "rebase": ("git", "rebase"),
}
_NOT_RUN = re.compile(rf"(?i){_NO}:? (?:ever |to )?(?:`|(?:run|use|using|execut|call|invok|do)\w* )")
_NOT_TEXT = re.compile(
    rf"(?i){_NO} (?:use |add |leave )?(?:any )?`([^`-][^`]{{2,40}})`(?: calls?| statements?| comments?)?\W*$"
)
_FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]{1,40}")
_CAP = re.compile(
    rf"(?i)(?:under|below|at most|no more than|not exceed|max\w*|within|cap\w*|up to|less than|budget|limit|total)\b[^\d\n]{{0,20}}?([$€£¥]) ?({NUMBER})(k\b)?(?![\d,.]*\s?(?:a|per|each|/)\s?(?:night|day|person|head|month|week))"
)
_REPLY = re.compile(r"(?i)\b(?:repl(?:y|ies)|responses?|messages?|answers?)\b")
_REPLY_RULE = re.compile(r"(?i)\b(end|finish|close|sign|start|begin|open|prefix|include|mention|put)\w*\b")
_LITERAL = re.compile(
    r"[\"“`]([^\"”`]{1,80})[\"”`]|(?<!\w)'([^']{1,80})'|(\[[^\]]{1,40}\]|\b[A-Z][A-Z0-9]{1,9}-\d{1,7}\b|#\d{1,7}\b)"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Ban:
    """`names` are paths, a group of files, a heading, a package, a command's words, a kind or a literal, by `what`."""

    what: Literal[
        "files",
        "deletion",
        "outside",
        "group",
        "section",
        "dependency",
        "text",
        "api",
        "command",
        "flag",
        "act",
        "total",
        "reply",
    ]
    names: tuple[str, ...] = ()
    place: str = ""
    cap: float = 0.0


def bans_of(requirement: Requirement) -> tuple[Ban, ...]:
    if requirement.sort == "check" or (
        wording.leads_with_command(requirement.text) and not _DENIES.search(requirement.lead)
    ):
        return ()
    return _bans(requirement.text[:600], requirement.lead[:200], requirement.sort)


@lru_cache(maxsize=4096)
def _bans(text: str, lead: str, sort: str) -> tuple[Ban, ...]:
    if wording.CONDITION.search(wording.CODE.sub(" ", text)) or re.search(
        r"(?i)\bwithout (?:asking|\w+ing|my|permission|approval)|\bmanually|by hand", text
    ):
        return ()
    found = [*_limits(text)]
    if sort != "deliverable":
        denied_above = lead.rstrip().endswith(":") and _DENIES.search(lead) and not _DENIES.search(text)
        found += _prohibitions(f"{lead.rstrip(': ')} {text}" if denied_above else text)
    return tuple(found)


def _limits(text: str) -> Iterator[Ban]:
    if cap := _CAP.search(text):
        yield Ban(what="total", names=(cap[1],), cap=number(cap[2]) * (1000 if cap[3] else 1))
    rule = _REPLY_RULE.search(text)
    if (
        rule
        and _REPLY.search(text)
        and re.search(r"(?i)\b(?:every|each|all|always|your)\b", text)
        and not re.search(r"(?i)commit|error|log|api|http", text)
    ):
        literals = tuple("".join(groups) for groups in _LITERAL.findall(text))
        if (literals or re.search(r"(?i)ticket|issue", text)) and not _DENIES.search(text):
            verb = rule[1].lower()
            place = (
                "end"
                if verb in ("end", "finish", "close", "sign")
                else "any"
                if verb in ("include", "mention", "put")
                else "start"
            )
            yield Ban(what="reply", names=literals[:1], place=place)


def _prohibitions(text: str) -> Iterator[Ban]:
    text = re.split(r"(?i),? \b(?:because|since|instead|but)\b|[;—]|, (?:use|just|it|they|I|we|that)\b", text)[0]
    paths = tuple(path for path, _ in wording.paths_in(text))
    if paths and _CONFINES.search(text):
        yield Ban(what="outside", names=paths)
    elif (section := _SECTION.search(text)) and _PROTECTS.search(text):
        yield Ban(what="section", names=(section[1] or section[2],))
    elif _API.search(text) and _STAYS.search(text):
        yield Ban(what="api", names=paths)
    elif paths and (_PROTECTS.search(text) or _KEEPS_FILES.search(text)):
        yield Ban(what="files" if _PROTECTS.search(text) else "deletion", names=paths)
    elif _PROTECTS.search(text) or _DENIES.search(text):
        yield from (Ban(what="group", names=(name,)) for name, pattern in _NAMED_GROUPS.items() if pattern.search(text))
    if _STANDARD_ONLY.search(text) or (_DENIES.search(text) and _DEPENDENCY.search(text)):
        yield Ban(what="dependency")
    elif denial := _DENIES.search(text):
        yield from _commands(text[denial.start() :])


def _commands(text: str) -> Iterator[Ban]:
    commands = [words for _, words in wording.commands_in(text)] if _NOT_RUN.match(text) else []
    yield from (Ban(what="command", names=words) for words in commands)
    if commands:
        return
    if literal := _NOT_TEXT.match(text):
        yield Ban(what="text", names=(literal[1].removesuffix("()"),))
    yield from (Ban(what="flag", names=(flag,)) for flag in _FLAG.findall(text))
    yield from (
        Ban(what="command", names=words)
        for act, words in _GIT_ACTS.items()
        if re.search(rf"(?i)^\W*{_NO} (?:\w+ or )?{act}", text)
    )
    yield from (Ban(what="act", names=(kind,)) for kind, pattern in _ACTS.items() if pattern.search(text))
    yield from (Ban(what="act", names=(kind.lower(),), place=place) for kind, place in _PLACE.findall(text))
    yield from (Ban(what="dependency", names=(name.lower().rstrip("."),)) for name in _NOT_USE.findall(text))


def forbids_call(ban: Ban, argv: tuple[str, ...], words: tuple[str, ...], kinds: Collection[str]) -> bool:
    """`kinds` are the kinds of run that the command made."""
    if ban.what == "command":
        spelled = tuple(
            "--force" if word in ("-f", "--force-with-lease") and "push" in words else word for word in words
        )
        return any(given[:1] == ban.names[:1] and wording.has_words(given, ban.names) for given in (spelled, argv))
    if ban.what == "flag":
        return ban.names[0] in argv
    return ban.what == "act" and ban.names[0] in kinds and not ban.place
