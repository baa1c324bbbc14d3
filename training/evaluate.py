"""Measure a model against labelled examples."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from claimcheck.nlp.claims import classify
from claimcheck.nlp.model import Model
from claimcheck.training.examples import Example
from claimcheck.training.task import Guess
from claimcheck.training.tasks import TASKS

_BINS = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class Mistake:
    text: str
    act: str
    guess: str
    probability: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Evaluation:
    """`confusion` counts (true act, guess) pairs. `mistakes` has the most confident first."""

    acts: tuple[str, ...]
    confusion: Counter[tuple[str, str]]
    mistakes: tuple[Mistake, ...]
    calibration_error: float

    @property
    def accuracy(self) -> float:
        return 1 - len(self.mistakes) / self.confusion.total()

    def support(self, act: str) -> int:
        return sum(self.confusion[act, guess] for guess in self.acts)

    def precision(self, act: str) -> float | None:
        guessed = sum(self.confusion[truth, act] for truth in self.acts)
        return self.confusion[act, act] / guessed if guessed else None

    def recall(self, act: str) -> float | None:
        return self.confusion[act, act] / self.support(act) if self.support(act) else None


def evaluate(acts: Sequence[str], guesses: Sequence[tuple[Example, Guess]]) -> Evaluation:
    mistakes = [
        Mistake(text=example.text, act=example.act, guess=guess, probability=share)
        for example, (guess, share) in guesses
        if guess != example.act
    ]
    return Evaluation(
        acts=tuple(acts),
        confusion=Counter((example.act, guess) for example, (guess, _) in guesses),
        mistakes=tuple(sorted(mistakes, key=lambda mistake: -mistake.probability)),
        calibration_error=calibration_error((guess == e.act, share) for e, (guess, share) in guesses),
    )


def is_right(model: Model, example: Example) -> bool:
    if example.done is not None:
        return classify(example.text, model=model).done == example.done
    return TASKS[example.task].guess(model, example)[0] == example.act


def calibration_error(guesses: Iterable[tuple[bool, float]]) -> float:
    """The mean gap between stated probability and accuracy, over ten bands of probability."""
    gaps: defaultdict[int, float] = defaultdict(float)
    count = 0
    for right, probability in guesses:
        gaps[min(int(probability * _BINS), _BINS - 1)] += probability - right
        count += 1
    return sum(map(abs, gaps.values())) / count
