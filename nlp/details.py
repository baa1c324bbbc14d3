"""The subject, scope and counts of a result claim."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    text: str
    kind: str


def describe(text: str, kind: str) -> Result:
    return Result(text=text, kind=kind)
