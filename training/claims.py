"""Train the four heads that read an agent's message: act, kind, stance and done."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from claimcheck.nlp.claims import ACTS_WITH_STANCE, TASK
from claimcheck.nlp.cues import CLASS_OF
from claimcheck.nlp.features import act_features
from claimcheck.nlp.kind_features import OUTCOMES, kind_features, may_have_kinds
from claimcheck.nlp.message_features import done_features
from claimcheck.nlp.model import Floats, Model
from claimcheck.nlp.records import ACTS, CLAIMS, STANCES
from claimcheck.training.examples import Example
from claimcheck.training.fit import Fit, Row, assign_folds, fit_head
from claimcheck.training.labelling import Labelled, label_clauses
from claimcheck.training.task import Guess, Progress, Trained

_YES_NO = ("no", "yes")
_OUTCOME_OF = {"result": "succeeded", "negation": "failed"}
_RARE = 10
_SENTENCE_AS_MESSAGE = 0.2
Corpus = Mapping[Example, Sequence[Labelled]]


def train(examples: Sequence[Example], progress: Progress) -> Trained:
    progress("reading")
    folds = assign_folds(examples)
    corpus = {example: found for example in examples if (found := label_clauses(example))}
    features = {example: [act_features(c.clause, c.reading) for c in found] for example, found in corpus.items()}
    labelled = [
        (row, item.label, example)
        for example, found in corpus.items()
        for item, row in zip(found, features[example], strict=True)
        if item.label
    ]
    progress("acts")
    act_rows = [Row(row, label.act, example) for row, label, example in labelled]
    act = fit_head(act_rows, ACTS, folds, strength=0.5, damped=True)
    # The kind and done heads must learn from acts as they come for unseen text, mistakes included.
    shares = {example: act.folds[folds[example]].probabilities(rows) for example, rows in features.items()}

    progress("whole messages")
    done_rows = [_done_row(example, found, shares[example]) for example, found in corpus.items()]
    done = fit_head(done_rows, _YES_NO, folds, strength=0.5)
    progress("kinds")
    kind_rows = list(_kind_rows(corpus, shares, done.held_out[:, 1].tolist()))
    kind = fit_head(kind_rows, OUTCOMES, folds, strength=0.1)
    progress("waiting and deferring")
    stance_rows = [
        Row(row, label.stance or "none", example)
        for row, label, example in labelled
        if label.act in ACTS_WITH_STANCE and (example.voice or label.stance)
    ]
    stance = fit_head(stance_rows, ("none", *STANCES), folds, strength=1)

    guesses = {e: (ACTS[rows[0].argmax()], float(rows[0].max())) for e, rows in shares.items() if e.done is None}
    figures = {
        "clause_accuracy": _accuracy(act, act_rows),
        "kind_f1": _f1(kind, kind_rows),
        "stance_f1": _f1(stance, stance_rows),
        "done_f1": _f1(done, done_rows, messages_only=True),
    }
    heads = {"act": act.head, "kind": kind.head, "stance": stance.head, "done": done.head}
    return Trained(heads, guesses, figures, _jargon(corpus))


def guess(model: Model, example: Example) -> Guess:
    rows = [act_features(item.clause, item.reading) for item in label_clauses(example)]
    return model.head(TASK).predict(rows)[0] if rows else ("quotation", 1.0)


def _jargon(corpus: Corpus) -> frozenset[str]:
    """The words of a user's results that are no cue, and that the shipped examples hardly know."""
    shipped: Counter[str] = Counter()
    own: set[str] = set()
    for example, found in corpus.items():
        for item in found:
            if example.voice:
                shipped.update(item.reading.words)
            elif item.label and item.label.act == "result":
                own.update(item.reading.words)
    return frozenset(word for word in own if shipped[word] < _RARE and word not in CLASS_OF)


def _kind_rows(corpus: Corpus, shares: Mapping[Example, Floats], done: Sequence[float]) -> Iterator[Row]:
    for (example, found), finished in zip(corpus.items(), done, strict=True):
        of_message = finished if len(found) > 1 else None
        for item, acts in zip(found, shares[example].tolist(), strict=True):
            if not item.label or not (may_have_kinds(acts) or item.label.kinds):
                continue
            outcome = _OUTCOME_OF.get(item.label.act)
            if outcome and not (example.voice or item.label.kinds):
                continue  # a user's result without kinds says nothing about them
            for kind, features in kind_features(item.clause, item.reading, acts, of_message).items():
                yield Row(features, outcome if outcome and kind in item.label.kinds else "none", example)


def _done_row(example: Example, found: Sequence[Labelled], shares: Floats) -> Row:
    features = done_features([item.clause for item in found], [item.reading for item in found], shares)
    if example.done is None:
        return Row(features, _YES_NO[example.act in CLAIMS], example, _SENTENCE_AS_MESSAGE)
    return Row(features, _YES_NO[example.done], example)


def _outcomes(fit: Fit, rows: Sequence[Row], *, messages_only: bool = False) -> list[tuple[int, int]]:
    """The true and the held-out label of each shipped row, by number."""
    return [
        (fit.head.labels.index(row.label), guess)
        for row, guess in zip(rows, fit.held_out.argmax(axis=1).tolist(), strict=True)
        if row.example.voice and not (messages_only and row.example.done is None)
    ]


def _accuracy(fit: Fit, rows: Sequence[Row]) -> float:
    return float(np.mean([truth == guess for truth, guess in _outcomes(fit, rows)]))


def _f1(fit: Fit, rows: Sequence[Row], *, messages_only: bool = False) -> float:
    """Over every label but the first, which means none."""
    pairs = _outcomes(fit, rows, messages_only=messages_only)
    hits = sum(truth == guess != 0 for truth, guess in pairs)
    return 2 * hits / max(1, sum((truth != 0) + (guess != 0) for truth, guess in pairs))
