"""What `train`, `eval` and `feedback` need to know about a thing that is learned."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from claimcheck.nlp.model import Features, Head, Model
from claimcheck.training.examples import Example
from claimcheck.training.fit import Row, assign_folds, fit_head

Guess = tuple[str, float]  # an act and its probability
Progress = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class Trained:
    """`held_out` has the guess for each labelled sentence, from heads that were trained without its voice."""

    heads: Mapping[str, Head]
    held_out: Mapping[Example, Guess]
    figures: Mapping[str, float]
    jargon: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True, kw_only=True)
class Task:
    """`folders` are under data/ and hold one JSON Lines file for each voice."""

    name: str
    folders: tuple[str, ...]
    acts: tuple[str, ...]
    train: Callable[[Sequence[Example], Progress], Trained]
    guess: Callable[[Model, Example], Guess]


def sentence_task(
    name: str, acts: Sequence[str], features: Callable[[str, str], Features], *, strength: float = 1
) -> Task:
    """A task with the one head `model.head(name)`, learned from the `{text, act, heading}` rows in data/NAME/."""

    def train(examples: Sequence[Example], progress: Progress) -> Trained:
        progress("acts")
        rows = [Row(features(example.text, example.heading), example.act, example) for example in examples]
        fit = fit_head(rows, acts, assign_folds(examples), strength=strength)
        guesses = [(acts[shares.argmax()], float(shares.max())) for shares in fit.held_out]
        return Trained({"act": fit.head}, dict(zip(examples, guesses, strict=True)), {})

    def guess(model: Model, example: Example) -> Guess:
        return model.head(name).predict([features(example.text, example.heading)])[0]

    return Task(name=name, folders=(name,), acts=tuple(acts), train=train, guess=guess)
