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

_CHANGE = r"add|append|bump|change|convert|create|document|edit|export|finish|fix|generate|insert|list|log|mention|modify|note|output|put|record|remove|delete|rename|replace|rewrite|save|translate|update|write"
_CHANGES = re.compile(rf"(?i)\b(?:{_CHANGE})\b")
_DIRECT = re.compile(
    r"(?i)\b(?:create|delete|edit|finish|generate|modify|rewrite|update|write|bump|add)(?: (?:a|an|the|new|file|both|also))* $"
)
_INTO = re.compile(r"(?i)\b(?:in|into|to|as|at|inside)(?: (?:a|an|the|new|file|both|called|named))* $")
_JOINED = re.compile(r"(?i)^ ?(?:,|,? and|&|\+) +$")
_REFERENCE = re.compile(
    r"(?i)\b(?:like|as in|same as|similar|see|from|based on|following|according|described|defined|listed|shown|found|used|errors?|fail\w*|bug|issues?|tests? (?:in|for)|link|reference|path|point\w*|import\w*|according)\b"
)
_RUN = re.compile(
    r"(?i)\b(?:re-?run|run|execute|make sure|ensure|verify|confirm|check that|must|should|get|keep|needs? to)\b"
)
_RUN_KIND = re.compile(
    r"(?i)\b(?:re-?)?run(?:ning)?\b((?: [\w'/,.&+-]{1,40}){1,8})|\b(?:make sure|ensure|verify|confirm|check|get)\b((?: [\w'/,-]{1,30}){1,8}) (?:still )?(?:pass|green|clean|succeed)|^((?:[\w'/,-]{1,30} ){1,6})(?:must|should|has to|have to|needs? to) (?:still |all )?(?:pass|be green|be clean|succeed)"
)
_SHIP = re.compile(
    r"(?i)(?:^|\b(?:then|and|please|pls|now|also|just|you|to)\b|[+&,;.])\s*(commit|push)\b(?= (?:it|this|that|them|these|the (?:change|fix|branch|work|result)\w*|your|everything|all|changes|and|to|when|once|please|pls|after|\+|&)|[.,!?]|$)"
)
_LIST = re.compile(r": ((?:[\w-]{2,30}, ){1,11}[\w-]{2,30},? and [\w-]{2,30})\.?$")
_NEEDS_EYES = re.compile(r"(?i)\b(?:dev|start|serve|watch|preview|up|open|localhost|manual\w*|visual\w*|browser)\b")
_PAST_OR_OWN = re.compile(r"(?i)\bI(?:'ll| will| can| ran| have|'ve| am|'m)\b|\bmyself\b|\bhow (?:to|do|can)\b")
_CHECK_SITE = re.compile(r"(?i)\b(?:check|verif|confirm|look|use|source|consult|read)\w*")


@dataclass(frozen=True, slots=True, kw_only=True)
class Demand:
    """`text` is the file, command, site or item as written, and for a `check` the words that ask for it."""

    action: Literal["change", "run", "check", "ship", "site", "official", "item"]
    text: str
    words: tuple[str, ...] = ()
    kind: str = ""


def demands_of(requirement: Requirement) -> tuple[Demand, ...]:
    if proof := requirement.proof:
        commands = shell.parse(proof.command)
        runs = [Demand(action="run", text=proof.command, words=unwrap(step.argv).words) for step in commands]
        file = [Demand(action="change", text=proof.file)] if proof.file else []
        return (*runs, *file, *([Demand(action="site", text=proof.site)] if proof.site else []))
    if requirement.sort == "prohibition":
        return ()
    return _demands(requirement.text[:1000], requirement.lead[:300], requirement.sort, requirement.source != "prompt")


@lru_cache(maxsize=4096)
def _demands(text: str, lead: str, sort: str, written_down: bool) -> tuple[Demand, ...]:
    if wording.CONDITION.search(f"{lead} {wording.CODE.sub(' ', text)}") or _PAST_OR_OWN.search(text):
        return ()
    found = _runs(text, lead, sort)
    if not found:
        found = (
            [Demand(action="change", text=path) for path in _changed_files(text, lead)] if sort == "deliverable" else []
        )
    if not written_down:
        found += [
            Demand(action="ship", text=kind.lower(), kind=kind.lower())
            for kind in _SHIP.findall(wording.CODE.sub("X", text))
        ]
    if _CHECK_SITE.search(text) and "official" in text.lower():
        found += [Demand(action="site", text=site) for site in sites(text)[:1]] or [
            Demand(action="official", text=text)
        ]
    if listed := _LIST.search(text):
        found += [Demand(action="item", text=item) for item in re.findall(r"[\w-]+", listed[1]) if item != "and"]
    return tuple(dict.fromkeys(found))


def _runs(text: str, lead: str, sort: str) -> list[Demand]:
    prose = wording.CODE.sub("X", text)
    asked = sort == "check" or re.search(
        r"(?i)(?:^|\b(?:and|then|also|always|please|pls|must)\b|[,:;] ?)\W{0,3}(?:re-?)?run\b", prose
    )
    if not asked:
        return []
    commands = wording.commands_in(text)
    if commands:
        return [
            Demand(action="run", text=span, words=words)
            for span, words in commands
            if not _NEEDS_EYES.search(" ".join(words)) and (_RUN.search(f"{lead} {prose}") or text.startswith("`"))
        ]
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
