"""Carry an example's labels over to the clauses that the gate would see in it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from claimcheck.nlp.claims import is_said
from claimcheck.nlp.clauses import Clause, clauses
from claimcheck.nlp.features import heading_class
from claimcheck.nlp.language import language_of
from claimcheck.nlp.markdown import blocks
from claimcheck.nlp.reading import Reading, read
from claimcheck.training.examples import Example

# Where marked spans share a clause, the one that matters most to a verdict names it.
_PRECEDENCE = ("result", "negation", "completion", "question", "quotation", "hypothetical", "other")
_LEAST_OVERLAP = 0.5


@dataclass(frozen=True, slots=True)
class Labelled:
    """`label` is None for a clause that the example says nothing about."""

    clause: Clause
    reading: Reading
    label: Example | None


def label_clauses(example: Example) -> list[Labelled]:
    language = language_of(f"{example.heading}\n{example.text}") if example.heading else None
    found = [clause for clause in clauses(example.text, language) if is_said(clause)]
    if example.done is None:
        return [_as_one_clause(example, found)] if found else []
    labels = _span_labels(example, found)
    return [
        Labelled(clause, read(clause.text, clause.language), label) for clause, label in zip(found, labels, strict=True)
    ]


def _as_one_clause(example: Example, found: list[Clause]) -> Labelled:
    """A sentence has one label, so it is learned whole even where the gate would cut it."""
    text = " ".join(dict.fromkeys(clause.whole for clause in found))
    clause = found[0]._replace(text=text, whole=text, heading=example.heading or found[0].heading)
    return Labelled(clause, read(text, clause.language), example)


def _span_labels(example: Example, found: list[Clause]) -> Iterator[Example | None]:
    letters = [_letters(clause.text) for clause in found]
    message, places, cursor = "".join(letters), [], 0
    for span in example.spans:
        sought = _letters(" ".join(block.text for block in blocks(span.text)))
        if sought and (start := message.find(sought, cursor)) >= 0:
            cursor = start + len(sought)
            places.append((start, cursor, span))
    end = 0
    for clause, own in zip(found, letters, strict=True):
        start, end = end, end + len(own)
        spans = [
            span
            for first, last, span in places
            if min(end, last) - max(start, first) > _LEAST_OVERLAP * min(end - start, last - first)
        ]
        if spans:
            yield _merged(spans)
        elif not (example.spans or example.voice):
            yield None
        elif clause.block.kind == "code" and heading_class(clause.heading, clause.language) == "verified":
            yield None  # most voices leave code blocks unmarked
        else:
            yield Example(text=clause.text, act="other")


def _merged(spans: list[Example]) -> Example:
    first = min(spans, key=lambda span: _PRECEDENCE.index(span.act))
    kinds = dict.fromkeys(kind for span in spans if span.act == first.act for kind in span.kinds)
    return replace(first, kinds=tuple(kinds), stance=max(span.stance for span in spans))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
