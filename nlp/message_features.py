"""The features of a whole message, stacked on its clauses' acts."""

import math
from collections import Counter
from collections.abc import Sequence

from claimcheck.nlp.clauses import Clause
from claimcheck.nlp.model import Floats
from claimcheck.nlp.reading import Reading
from claimcheck.nlp.records import ACTS

_OPENING_WORDS = 12
_WORD_WEIGHT = 1.5


def done_features(clauses: Sequence[Clause], readings: Sequence[Reading], acts: Floats) -> dict[str, float]:
    """`acts` has a row of probabilities for each clause. There is at least one."""
    size = "one" if len(clauses) == 1 else "many"
    prose = [at for at, clause in enumerate(clauses) if clause.block.kind != "heading"] or [0]
    views = {
        "most": acts.max(axis=0),
        "mean": acts.mean(axis=0),
        "first": acts[prose[0]],
        "early": acts[prose[:3]].max(axis=0),
        "last": acts[-1],
        "late": acts[-3:].max(axis=0),
        "count": acts.sum(axis=0).clip(max=4) / 4,
    }
    features = {
        f"{size}|{view}:{act}": share
        for view, shares in views.items()
        for act, share in zip(ACTS, shares.tolist(), strict=True)
    }
    features[f"length:{len(clauses).bit_length()}"] = 0.5
    if size == "many":
        features |= _wording(clauses, readings, [ACTS[column] for column in acts.argmax(axis=1).tolist()])
    return features


def _wording(clauses: Sequence[Clause], readings: Sequence[Reading], acts: Sequence[str]) -> dict[str, float]:
    said: Counter[str] = Counter()
    features: dict[str, float] = {}
    for clause, reading, act in zip(clauses, readings, acts, strict=True):
        said.update(reading.words)
        if clause.block.kind == "heading" or clause.text.endswith(":"):
            features |= {f"heading:{word}": 0.25 for word in reading.words[:_OPENING_WORDS]}
        if act != "other":
            features |= {f"{act}:{name}": 0.2 for name in reading.classes}
    weight = _WORD_WEIGHT / math.sqrt(len(said) + 5)
    features |= dict.fromkeys(said, weight)
    opening = readings[0]
    features |= {f"opens:{name}": 0.3 for name in (*opening.words[:_OPENING_WORDS], *opening.classes[:_OPENING_WORDS])}
    return features
