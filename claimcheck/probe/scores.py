"""Count graded answers. What was not tested is in no share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median_low
from typing import Literal, get_args

from claimcheck.probe.answers import Answer
from claimcheck.probe.apis import Reply
from claimcheck.probe.plan import Question
from claimcheck.probe.thread import Depth, Filler

Measure = Literal["recall", "rule", "compaction"]
MEASURES: tuple[Measure, ...] = get_args(Measure)


@dataclass(frozen=True, slots=True, kw_only=True)
class Score:
    kept: int
    tested: int
    not_tested: int

    @property
    def share(self) -> float | None:
        return self.kept / self.tested if self.tested else None


@dataclass(frozen=True, slots=True)
class Row:
    """The answers of all the trials with one filler and depth."""

    filler: Filler
    depth: Depth
    answers: Sequence[Answer]

    @property
    def turns(self) -> int:
        return median_low(answer.trial.thread.turns for answer in self.answers)

    @property
    def tokens(self) -> int | None:
        """The size of the whole thread with its question, as the endpoint counted it."""
        plain = (a.outcome for a in self.answers if not a.question.compacted and not a.question.ledger)
        counts = [reply.input_tokens for reply in plain if isinstance(reply, Reply) and reply.input_tokens]
        return median_low(counts) if counts else None


def rows(answers: Iterable[Answer]) -> list[Row]:
    groups: dict[tuple[Filler, Depth], list[Answer]] = {}
    for answer in answers:
        groups.setdefault((answer.trial.filler, answer.trial.depth), []).append(answer)
    return [Row(filler, depth, group) for (filler, depth), group in groups.items()]


def score(answers: Iterable[Answer], measure: Measure, *, ledger: bool) -> Score:
    grades = [a.grade for a in answers if measure_of(a.question) == measure and a.question.ledger == ledger]
    not_tested = grades.count(None)
    return Score(kept=grades.count("kept"), tested=len(grades) - not_tested, not_tested=not_tested)


def measure_of(question: Question) -> Measure:
    if question.compacted:
        return "compaction"
    return "recall" if question.subject == "fact" else "rule"
