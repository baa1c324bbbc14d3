"""Whether a clause revises what was said before, and how it points at its target."""

import re
from typing import Literal

from claimcheck.nlp.languages import Cues
from claimcheck.nlp.requests.clauses import lower_in_place
from claimcheck.nlp.requests.cues import cues_of
from claimcheck.nlp.requests.features import opening
from claimcheck.nlp.requests.read import Clause
from claimcheck.nlp.requests.records import Revision
from claimcheck.nlp.requests.subjects import stems, subject_of
from claimcheck.nlp.sentences import hide_enclosed
from claimcheck.nlp.tokens import length

Kind = Literal["withdraw", "replace", "permit", "reinstate"]
Sureness = Literal["plain", "likely", "possible"]
_KINDS: tuple[Kind, ...] = ("reinstate", "permit", "withdraw", "replace")
_ID = re.compile(r"(?<![A-Za-z\d])R\d{1,6}(?!\d)")
_LONGEST = 30  # words: a longer clause is a request in its own right
_LIKELY = 0.5
_SURE = 0.8


def revision_in(clause: Clause, preface: str) -> Revision | None:
    """`preface` is what the prompt said just before, if that asked for nothing: "Change of plan." """
    cues = cues_of(clause.text)
    whole = lower_in_place(clause.text)
    text = opening(hide_enclosed(whole))
    said, body = "".join(text), text[2]
    if length(whole) > _LONGEST or (said.endswith(("?", "？")) and not cues.which("requests.revises", said)):
        return None
    kind, sureness = _kind(clause, said, body, lower_in_place(preface), cues)
    if not kind or (cues.has("requests.upholds", said) and not cues.has("requests.revises.reinstate", said)):
        return None
    main, reasons = _less_reasons(whole, cues)
    subject = subject_of(main)
    numbers = _numbers(body, cues) or (() if subject.words and kind != "replace" else _numbers(preface, cues))
    narrows = cues.has("requests.narrows", said)
    if numbers and narrows and kind == "replace":  # "only do the first two" names what stays
        return None
    named = tuple(filter(None, (stems(old, cues) for old in cues.values("requests.names_old", whole))))
    return Revision(
        kind=kind,
        plain=sureness == "plain",
        likely=sureness != "possible",
        ids=tuple(_ID.findall(clause.text) or _ID.findall(preface)),
        numbers=numbers,
        named=named if kind == "replace" else subject.parts,
        hint=subject_of(f"{preface} {reasons}").words,
        reach=_reach(said, cues),
        partial=cues.has("requests.in_part", said),
        narrows=narrows,
    )


def _less_reasons(text: str, cues: Cues) -> tuple[str, str]:
    """The part of a clause that revises, and the remarks around it: "too slow, forget the map" has one."""
    edges = [0, *(at for pause in cues.find_all("requests.pause", text) for at in pause.span()), len(text)]
    parts = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    main = next(
        (p for p in parts if cues.which("requests.revises", p) or cues.has("requests.removes", opening(p)[2])), text
    )
    return main, text.replace(main, " ")


def _kind(clause: Clause, said: str, body: str, preface: str, cues: Cues) -> tuple[Kind | None, Sureness]:
    """Wording that can be nothing else comes first, then the model, and then wording that may be a revision."""
    for kind in _KINDS:
        if cues.has(f"requests.revises.{kind}", said):
            return kind, "plain"
    likeliest = max(_KINDS, key=clause.odds.__getitem__)
    if cues.has("requests.removes", body):
        return "withdraw", "likely" if clause.odds["withdraw"] > _SURE else "possible"
    if cues.has("requests.corrects", f"{preface} {said}") and not (likeliest == clause.act == "withdraw"):
        return "replace", "plain"
    if clause.odds[likeliest] > _LIKELY:
        return likeliest, "likely" if clause.odds[likeliest] > _SURE else "possible"
    return ("replace" if cues.has("requests.shifts", body) or cues.has("requests.narrows", said) else None), "possible"


def _numbers(text: str, cues: Cues) -> tuple[int, ...]:
    found = [int(number) for run in cues.values("requests.item_numbers", text) for number in re.findall(r"\d+", run)]
    for run in cues.values("requests.item_places", text):
        found += map(int, cues.which("requests.places", run))
    return tuple(found)


def _reach(text: str, cues: Cues) -> Literal["", "clause", "prompt", "all"]:
    if cues.has("requests.points_at.all", text):
        return "all"
    if cues.has("requests.points_at.prompt", text):
        return "prompt"
    return "clause" if cues.has("requests.points_at.clause", text) else ""
