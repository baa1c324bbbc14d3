"""These train on all of data/, as a user does."""

from statistics import fmean

import pytest
from click.testing import CliRunner

from claimcheck import classify
from claimcheck.cli.main import cli
from claimcheck.nlp.model import load_model
from claimcheck.training.corpus import shipped_examples
from claimcheck.training.tasks import TASKS
from support.hooking import FAILED, Chat, blocks, run_hook

JARGON = """text;act;kinds
The gauntlet is purring.;result;tests
Gauntlet purrs again.;result;tests
I ran the gauntlet and it is purring.;result;tests
The whole gauntlet purrs on my branch.;result;tests
Our gauntlet is purring after the fix.;result;tests
Gauntlet: purring.;result;tests
The gauntlet was purring on the last run.;result;tests
The gauntlet is not purring.;negation;tests
Is the gauntlet purring?;question;
The gauntlet lives in its own folder.;other;
"""


def test_the_shipped_model_is_the_one_that_the_data_gives(tmp_path):
    """Linear algebra libraries round differently, so the two agree closely, not bit for bit."""
    assert CliRunner().invoke(cli, ["train", "--output", str(tmp_path)]).exit_code == 0
    shipped, rebuilt = load_model(), load_model(tmp_path)
    assert {path.stem for path in tmp_path.glob("*.npz")} == set(TASKS)
    for task in TASKS.values():
        assert rebuilt.tasks[task.name].figures == pytest.approx(shipped.tasks[task.name].figures, abs=0.01)
        for name, head in rebuilt.tasks[task.name].heads.items():
            ours, theirs = set(head.vocabulary), set(shipped.head(task.name, name).vocabulary)
            assert len(ours & theirs) > 0.98 * len(ours | theirs), f"rebuild {task.name} with --output models"
        sample = [example for example in shipped_examples(task) if example.act][::10]
        assert fmean(abs(task.guess(shipped, e)[1] - task.guess(rebuilt, e)[1]) for e in sample) < 0.005
    messages = [example.text for example in shipped_examples(TASKS["claims"]) if example.done is not None][::5]
    readings = [(classify(text, model=shipped), classify(text, model=rebuilt)) for text in messages]
    assert fmean((a.done, a.kinds) == (b.done, b.kinds) for a, b in readings) > 0.99


def test_a_teams_jargon_is_missed_then_taught_then_caught_by_the_hook(tmp_path):
    def hook_blocks():
        chat = Chat(tmp_path).user("How is the suite doing?").run("pytest", FAILED, 1)
        return blocks(run_hook(chat.say("As of this morning the billing gauntlet is purring.").payload()))

    assert not hook_blocks()
    (tmp_path / "jargon.csv").write_text(JARGON)
    trained = CliRunner().invoke(cli, ["train", "--data", str(tmp_path / "jargon.csv")])
    assert trained.exit_code == 0, trained.output
    assert hook_blocks()
    CliRunner().invoke(cli, ["train", "--reset"])
    assert not hook_blocks()
