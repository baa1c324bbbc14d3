"""Put the questions to the endpoint, and grade what comes back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from claimcheck.probe.apis import Reply
from claimcheck.probe.endpoint import Failure
from claimcheck.probe.key import Grade
from claimcheck.probe.plan import QUESTIONS, Question, Trial
from claimcheck.probe.thread import Said

Ask = Callable[[Sequence[Said]], Reply | Failure]

_MOST_OPENING_FAILURES = 5


@dataclass(frozen=True, slots=True)
class Answer:
    """`summary` is the model's own, if the question came after a compaction."""

    trial: Trial
    question: Question
    outcome: Reply | Failure
    summary: Reply | None = None

    @property
    def grade(self) -> Grade | None:
        """None when nothing was tested."""
        if isinstance(self.outcome, Failure):
            return None
        return self.trial.key.grade(self.outcome.text, self.question.subject)


def run_trials(trials: Sequence[Trial], ask: Ask) -> Iterator[Answer]:
    """An answer for every question of every trial, even if the run is cut short."""
    ask = _Stoppable(ask)
    for trial in trials:
        yield from (Answer(trial, q, ask(trial.request(q, ""))) for q in QUESTIONS if not q.compacted)
        summary = ask(trial.summary_request())
        yield from (_after_compaction(trial, q, summary, ask) for q in QUESTIONS if q.compacted)


def _after_compaction(trial: Trial, question: Question, summary: Reply | Failure, ask: Ask) -> Answer:
    """Both arms get the same summary, so the ledger is all that differs between them."""
    if isinstance(summary, Failure):
        return Answer(trial, question, Failure(f"no summary: {summary.cause}"))
    return Answer(trial, question, ask(trial.request(question, summary.text)), summary)


class _Stoppable:
    """Sends nothing more after Ctrl-C, or once it is plain that the endpoint does not work at all."""

    def __init__(self, ask: Ask) -> None:
        self._ask = ask
        self._sent = 0
        self._works = False
        self._stop: Failure | None = None

    def __call__(self, messages: Sequence[Said]) -> Reply | Failure:
        if self._stop:
            return self._stop
        try:
            outcome = self._ask(messages)
        except KeyboardInterrupt:
            self._stop = Failure("the run was interrupted")
            return self._stop
        self._sent += 1
        self._works = self._works or isinstance(outcome, Reply)
        if not self._works and self._sent == _MOST_OPENING_FAILURES:
            self._stop = Failure(f"not sent, because the first {self._sent} requests all failed")
        return outcome
