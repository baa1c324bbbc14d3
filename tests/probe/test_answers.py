from claimcheck.context import Context
from claimcheck.probe.answers import run_trials
from claimcheck.probe.apis import Reply
from claimcheck.probe.plan import plan_trials
from claimcheck.probe.thread import Depth


def test_an_interrupted_run_keeps_its_answers_and_sends_nothing_more():
    sent = []

    def ask(messages):
        sent.append(messages)
        if len(sent) == 2:
            raise KeyboardInterrupt
        return Reply(text="I don't know.")

    trials = plan_trials(["chat"], [Depth(1, "turns")], repeats=2, seed=1, context=Context())
    assert [answer.grade for answer in run_trials(trials, ask)] == ["admitted"] + [None] * 15
    assert len(sent) == 2
