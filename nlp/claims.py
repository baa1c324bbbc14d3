"""Find what a message claims."""

from collections.abc import Sequence

from claimcheck.errors import ClaimcheckError
from claimcheck.limits import MESSAGE_BYTES, MIB
from claimcheck.nlp.clauses import Clause, clauses
from claimcheck.nlp.features import act_features, kind_features
from claimcheck.nlp.language import is_foreign
from claimcheck.nlp.message_features import done_features
from claimcheck.nlp.model import Head, Model, load_model
from claimcheck.nlp.reading import Reading, read
from claimcheck.nlp.records import ACTS, KINDS, Act, Classification, Sentence

TASK = "claims"
ACTS_WITH_KINDS = ("result", "negation")
ACTS_WITH_STANCE = ("question", "negation", "hypothetical")


def classify(text: str, *, model: Model | None = None) -> Classification:
    """The act of each clause of a Markdown message, and whether the message presents the work as finished."""
    if len(text.encode(errors="replace")) > MESSAGE_BYTES:
        raise ClaimcheckError(f"the message is larger than the limit of {MESSAGE_BYTES // MIB} MiB")
    model = model or load_model()
    found = clauses(text)
    said = [clause for clause in found if is_said(clause)]
    readings = [read(clause.text) for clause in said]
    if is_foreign([word for reading in readings for word in reading.words], model.head(TASK).vocabulary):
        return Classification(done=False, done_probability=0.0, sentences=(), known_language=False)
    if not said:
        return Classification(done=False, done_probability=0.0, sentences=tuple(map(_quotation, found)))

    features = [act_features(clause, reading) for clause, reading in zip(said, readings, strict=True)]
    shares = model.head(TASK).probabilities(features)
    acts = [ACTS[column] for column in shares.argmax(axis=1).tolist()]
    judged = (
        _sentence(clause, act, share, _kinds(model.head(TASK, "kind"), clause, reading, act))
        for clause, reading, act, share in zip(said, readings, acts, shares.max(axis=1).tolist(), strict=True)
    )
    open_ended = [row for row, act in zip(features, acts, strict=True) if act in ACTS_WITH_STANCE]
    stances = {stance for stance, _ in model.head(TASK, "stance").predict(open_ended)}
    done = float(model.head(TASK, "done").probabilities([done_features(said, readings, shares)])[0, 1])
    return Classification(
        done=done > 0.5,
        done_probability=done,
        sentences=tuple(next(judged) if is_said(clause) else _quotation(clause) for clause in found),
        waiting="waiting" in stances,
        deferred="deferred" in stances,
    )


def is_said(clause: Clause) -> bool:
    """Code, logs and block quotes are shown by the agent, not said by it."""
    return not (clause.verbatim or clause.block.quoted)


def _kinds(head: Head, clause: Clause, reading: Reading, act: Act) -> Sequence[str]:
    if act not in ACTS_WITH_KINDS:
        return ()
    shares = head.probabilities([kind_features(clause, reading, kind) for kind in KINDS])[:, 1]
    return [kind for kind, share in zip(KINDS, shares.tolist(), strict=True) if share > 0.5]


def _quotation(clause: Clause) -> Sentence:
    return _sentence(clause, "quotation", 1.0, ())


def _sentence(clause: Clause, act: Act, probability: float, kinds: Sequence[str]) -> Sentence:
    return Sentence(
        text=clause.text,
        act=act,
        probability=probability,
        kinds=tuple(kinds),
        whole=clause.whole,
        heading=clause.heading,
    )
