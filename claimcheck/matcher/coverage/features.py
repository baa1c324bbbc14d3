"""Measure how a request's words and names overlap a task's work. Training and the gate share these features."""

from dataclasses import dataclass
from math import log1p

import numpy as np

from claimcheck.evidence.index import Passage
from claimcheck.matcher.coverage import artefacts
from claimcheck.matcher.coverage.lines import PATH, SAID, SYNONYM, WINDOW, Lines, Row, mentions
from claimcheck.nlp.topics import Topic

# What a word is worth in a gap, an added, removed or unchanged line, a path, a command and a message.
_WORTH = np.array([0, 1, 0.5, 0.5, 0.7, 0.7, 0], np.float32)
_WORTH_TO_A_REMOVAL = np.array([0, 1, 1, 0.5, 0.7, 0.7, 0], np.float32)
_WEAK = 0.3
_SHARED = 0.25  # a word that the rest of the prompt has too would be in the work without this request
_PERVASIVE = 0.4  # how fast a word loses weight as more lines hold it
_ELSEWHERE = 0.3  # an edit to another file than the one that was asked for
_NEAR = 8  # lines on each side of the best hunk
_MOST_CITED = 3


@dataclass(frozen=True, slots=True, kw_only=True)
class Overlap:
    """`scope` is the share of what the request names that the work holds, and `cited` are the steps that fit best."""

    features: dict[str, float]
    scope: float
    cited: tuple[Passage, ...]


def overlap(topic: Topic, lines: Lines) -> Overlap:
    """`topic` has at least one term. Each array has a row for each term, a column for each line, or both."""
    hits = lines.holding(topic.terms)
    weights = np.array([(_WEAK if t.weak else 1) * (_SHARED if lines.asked[t.stem] > 1 else 1) for t in topic.terms])
    weights = weights / (1 + _PERVASIVE * np.log1p((hits == 1).sum(axis=1)))
    shares = weights / weights.sum()

    places = [[artefacts.makes(each, kind) for each in lines.passages] for kind in topic.artefacts]
    places += [[artefacts.touches(each, name) for each in lines.passages] for name in topic.targets]
    worth = (_WORTH_TO_A_REMOVAL if topic.removes else _WORTH).take(lines.roles)
    if places and lines.passages:
        worth = worth * np.where(np.any(places, axis=0), 1, _ELSEWHERE)[lines.owners]
    work, said = hits * worth, hits * (lines.roles == SAID)
    final, in_path = said * (lines.owners == lines.last_message), _in_path(work, lines) * (worth > 0)
    hunks = shares @ np.maximum(_spread(work), in_path)

    # Any large change holds some synonym of a word, so one counts only at the place that fits best.
    best, exact = int(hunks.argmax()), hits > SYNONYM
    in_hunk = np.maximum(work[:, max(0, best - _NEAR) : best + _NEAR + 1].max(axis=1), in_path[:, best])
    at_best = np.maximum(in_hunk, final[:, (shares @ final).argmax()])
    in_work = np.maximum(in_hunk, (work * exact).max(axis=1))
    anywhere = np.maximum(np.maximum(in_work, at_best), (final * exact).max(axis=1))

    named, placed = _names_found(topic, lines), [any(place) for place in places]
    touched = any(artefacts.touches(each, name) for name in topic.paths for each in lines.passages)
    features = {
        "best_hunk": hunks.max(),
        "best_line_or_sentence": max((shares @ work).max(), (shares @ said).max()),
        "best_hunk_and_sentence": shares @ at_best,
        "missing_from_work": log1p(weights @ (1 - in_work)),
        "missing_everywhere": log1p(weights @ (1 - anywhere)),
        "new_thing_missing": log1p((weights * [term.new for term in topic.terms]) @ (1 - anywhere)),
        "names_missing": named.count(False) / max(len(named), 1),
        "place_found": all(placed) and (bool(placed) or touched),
        "place_missing": not all(placed),
    }
    parts = [*named, *placed]
    return Overlap(
        features={name: float(value) for name, value in features.items()},
        scope=sum(parts) / len(parts) if parts else float(shares @ (in_work > 0)),
        cited=_best_steps(hunks * (worth > 0), lines),
    )


def _names_found(topic: Topic, lines: Lines) -> list[bool]:
    """An edit inside a function need not name it, so for a name that already exists the agent's mention will do."""
    if not (topic.names or topic.paths):
        return []
    told = [passage for passage in lines.passages if passage.kind != "prompt"]
    steps = [passage for passage in told if passage.kind != "message"]
    return [
        *(any(mentions(each, name) for each in (steps if name in topic.new_names else told)) for name in topic.names),
        *(any(artefacts.touches(each, name) or mentions(each, name) for each in steps) for name in topic.paths),
    ]


def _in_path(hits: Row, lines: Lines) -> Row:
    """Let each line of an edit hold the words of its path."""
    (paths,) = (lines.roles == PATH).nonzero()
    by_passage = np.zeros((len(hits), len(lines.passages) + 1), np.float32)
    by_passage[:, lines.owners[paths]] = hits.take(paths, axis=1)
    return by_passage.take(lines.owners, axis=1)


def _best_steps(scores: Row, lines: Lines) -> tuple[Passage, ...]:
    best = np.zeros(len(lines.passages) + 1)
    np.maximum.at(best, lines.owners, scores)
    ranked = (-best).argsort(kind="stable")[:_MOST_CITED].tolist()
    steps = [lines.passages[at] for at in ranked if best[at] > best[ranked[0]] / 2]
    return tuple(sorted(steps, key=lambda step: step.kind != "edit"))


def _spread(hits: Row) -> Row:
    """Let each line hold the words of the lines around it."""
    spread = hits.copy()
    for shift in range(1, WINDOW + 1):
        np.maximum(spread[:, shift:], hits[:, :-shift], out=spread[:, shift:])
        np.maximum(spread[:, :-shift], hits[:, shift:], out=spread[:, :-shift])
    return spread
