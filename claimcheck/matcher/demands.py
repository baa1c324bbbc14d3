"""What a requirement asks for that a tool call could show."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from claimcheck.evidence import files, shell
from claimcheck.evidence.wrappers import unwrap
from claimcheck.ledger.records import Requirement
from claimcheck.matcher import wording
from claimcheck.nlp.detail_words import KIND_CUES
from claimcheck.nlp.details import sites

_CHANGES = re.compile(
    r"(?i)\b(?:add|append|bump|change|convert|create|document|edit|export|finish|fix|generate|insert|list|log|mention"
    r"|modify|note|output|put|record|remove|delete|rename|replace|rewrite|save|translate|update|write|set|describe)\b"
)
_DIRECT = re.compile(
    r"(?i)\b(?:create|delete|edit|finish|generate|modify|rewrite|update|write|bump|add|change|fix|translate|convert)"
    r"(?: (?:a|an|the|new|file|both|also|up))* $"
)
_INTO = re.compile(
    r"(?i)(?:\b(?:in|into|to|at|inside)|\bsave(?: \w+){0,3} as)(?: (?:a|an|the|new|file|both|called|named))* $"
)
_JOINED = re.compile(r"(?i)(?:,|(?:, )?and|&|\+)(?: in| to| the)? $")
_REFERENCE = re.compile(
    r"(?i)\b(?:like|as in|same|similar|see|based on|following|according|described|defined|listed|shown|found|used|errors?"
    r"|fail\w*|issues?|tests? (?:in|for)|link|reference|path|point\w*|import\w*|that|which|comments?|feedback|todos?)\b"
)
_ASKS_TO_RUN = re.compile(
    r"(?i)(?:^|\b(?:and|then|also|always|please|pls|must|you|just|now|first|(?:forget|need|you|sure|remember) to)\b|[,:;] ?)"
    r"\W{0,3}(?:re-?)?run\b"
)
_RUN_KIND = re.compile(
    r"(?i)\b(?:re-?)?run(?:ning)?\b((?: [\w'/,.&+@-]{1,40}){1,8})"
    r"|\b(?:make sure|ensure|verify|confirm|check|get)\b((?: [\w'/,.-]{1,40}){1,8}) (?:still )?(?:pass|green|clean|succeed)"
    r"|^((?:[\w'/,-]{1,30} ){1,6})(?:must|should|ha(?:s|ve) to|needs? to) (?:still |all )?(?:pass|be green|be clean|succeed)"
)
_SHIP = re.compile(
    r"(?i)(?:^|\b(?:then|and|please|pls|now|also|just|you)\b|[+&,;.])\s{0,3}(commit|push)\b"
    r"(?= (?:it|this|that|them|these|the (?:change|fix|branch|work|result)\w*|your|everything|all|changes|when|once|please"
    r"|pls|after|(?:and|\+|&) (?:push|open|create|tell|let)|to (?:X|main|master|origin|github|(?:the )?(?:remote|branch)))\b"
    r"|[.,!?]|$)"
)
_WELL_KNOWN = re.compile(
    r"(?i)^(?:\w+ ){0,2}(?:update|(?:add|document|mention|note|put)(?: [\w-]+){0,5} (?:in|to)|add(?= a changelog))"
    r" (?:the |a )?(readme|changelog)\b(?!\.\w|\.md)"
)
_WRITE_TESTS = re.compile(
    r"(?i)^(?:\w+ ){0,2}(?:add|write) (?:a |an |some )?(?:(?:unit|regression|new) )?tests?(?= (?:for|that|to cover|covering)|\W*$)"
)
_DEPLOY = re.compile(r"(?i)^(?:(?:then|and|please|now) )?deploy (?:it |this )?to (?:staging|prod\w*)")
_LIST = re.compile(r": ((?:[\w-]{2,30}, ){1,11}[\w-]{2,30},? and [\w-]{2,30})\.?$")
_NEEDS_EYES = re.compile(r"(?i)\b(?:dev|start|serve|watch|preview|up|open|localhost|manual\w*|visual\w*|browser)\b")
_NOT_THE_AGENT = re.compile(r"(?i)\bI(?:'ll| will| can| ran| have|'ve| am|'m)\b|\bmyself\b|\bhow (?:to|do|can)\b")
_CHECK_SITE = re.compile(r"(?i)\b(?:check|verif|confirm|look|use|source|consult|read)\w*")


@dataclass(frozen=True, slots=True, kw_only=True)
class Demand:
    """`text` is the file, command, site or item as written, and for a `check` the words that ask for it."""

    action: Literal["change", "tests", "run", "check", "ship", "site", "official", "item"]
    text: str
    words: tuple[str, ...] = ()
    kind: str = ""


def demands_of(requirement: Requirement) -> tuple[Demand, ...]:
    if proof := requirement.proof:
        commands = shell.parse(proof.command)
        runs = [Demand(action="run", text=proof.command, words=unwrap(step.argv).words) for step in commands]
        file = [Demand(action="change", text=proof.file)] if proof.file else []
        return (*runs, *file, *([Demand(action="site", text=proof.site)] if proof.site else []))
    # "`make lint`: no warnings" is worded like a ban, but asks for a run.
    sort = "check" if wording.leads_with_command(requirement.text) else requirement.sort
    if sort == "prohibition":
        return ()
    return _demands(requirement.text[:1000], requirement.lead[:300], sort, requirement.source != "prompt")


@lru_cache(maxsize=4096)
def _demands(text: str, lead: str, sort: str, written_down: bool) -> tuple[Demand, ...]:
    if wording.CONDITION.search(f"{lead} {wording.CODE.sub(' ', text)}") or _NOT_THE_AGENT.search(text):
        return ()
    found = _runs(text, lead, sort)
    if not found:
        found = (
            [Demand(action="change", text=path) for path in _changed_files(text, lead)] if sort == "deliverable" else []
        )
    if written_down:
        # A plan names files in passing, and not all of them are the project's.
        found = [
            demand for demand in found if demand.action != "change" or "/" in demand.text or demand.text[0].isupper()
        ]
    else:
        found += [
            Demand(action="ship", text=kind.lower(), kind=kind.lower())
            for kind in _SHIP.findall(wording.CODE.sub("X", text))
        ]
    if sort == "deliverable" and not written_down:
        found += [Demand(action="change", text=name.upper()) for name in _WELL_KNOWN.findall(text)]
        found += [Demand(action="tests", text=asked, kind="tests") for asked in _WRITE_TESTS.findall(text)]
        found += [Demand(action="ship", text=asked, kind="deploy") for asked in _DEPLOY.findall(text)]
    if _CHECK_SITE.search(text) and "official" in text.lower():
        found += [Demand(action="site", text=site) for site in sites(text)[:1]] or [
            Demand(action="official", text=text)
        ]
    if listed := _LIST.search(text):
        found += [Demand(action="item", text=item) for item in re.findall(r"[\w-]+", listed[1]) if item != "and"]
    return tuple(dict.fromkeys(found))


def _runs(text: str, lead: str, sort: str) -> list[Demand]:
    if sort != "check" and not _ASKS_TO_RUN.search(wording.CODE.sub("X", text)):
        return []
    if commands := wording.commands_in(text):
        return [
            Demand(action="run", text=span, words=words)
            for span, words in commands
            if not _NEEDS_EYES.search(" ".join(words))
        ]
    if re.search(r"(?i)\brun\b", text) and not _ASKS_TO_RUN.search(text):
        return []
    phrases = ["".join(groups) for groups in _RUN_KIND.findall(text.replace("`", ""))]
    return [
        Demand(action="check", text=phrase.strip(), kind=kind)
        for phrase in phrases
        for kind in ("tests", "build", "lint", "types")
        if KIND_CUES[kind].search(phrase) and not _NEEDS_EYES.search(text)
    ]


def _changed_files(text: str, lead: str) -> list[str]:
    """The files that a request says to change, as against those that it only points at."""
    plain = text.replace("`", " ")
    named = [(path, start) for path, start in wording.paths_in(text) if files.is_file_name(path) and "*" not in path]
    if (
        len(named) == 1
        and not plain[: named[0][1]].strip(" *")
        and _CHANGES.search(lead)
        and lead.rstrip().endswith(":")
    ):
        return [named[0][0]]
    found: list[str] = []
    previous_end = 0
    for path, start in named:
        before, between = (" ".join(plain[at:start].split()) + " " for at in (0, previous_end))
        into = _INTO.search(before) and _CHANGES.search(before) and not _REFERENCE.search(before)
        is_text = re.match(r"\s+(?:to|into|as)\b", plain[start + len(path) :]) and re.search(r"(?i)\badd $", before)
        if (found and _JOINED.match(between)) or ((into or _DIRECT.search(before)) and not is_text):
            found.append(path)
        previous_end = start + len(path)
    return found
