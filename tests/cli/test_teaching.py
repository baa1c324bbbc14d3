"""classify, train, eval and feedback. Training here is on a small cut of data/, to be quick."""

import json

import pytest
from click.testing import CliRunner

from claimcheck.cli.main import cli
from claimcheck.state.folder import state_dir
from claimcheck.training import corpus, feedback
from support.hooking import CLAIM, FAILED, Chat

TRAIN = ("train", "--task", "claims", "--jobs", "1")


def run(*words, stdin=None):
    return CliRunner().invoke(cli, [str(word) for word in words], input=stdin, catch_exceptions=False)


def act_of(text):
    return json.loads(run("classify", "--json", text).stdout)["sentences"][0]["act"]


def weights():
    return (state_dir() / "model" / "claims.npz").read_bytes()


@pytest.fixture
def small_data(tmp_path, monkeypatch):
    for folder, step in (("sentences", 3), ("messages", 10)):
        (tmp_path / folder).mkdir()
        for path in sorted((corpus.DATA / folder).glob("*.jsonl"))[:4]:
            (tmp_path / folder / path.name).write_bytes(b"\n".join(path.read_bytes().splitlines()[::step]))
    monkeypatch.setattr(corpus, "DATA", tmp_path)
    assert run(*TRAIN).exit_code == 0


def test_classify_shows_acts_and_each_results_details():
    output = run("classify", "Done. All 12 tests in `billing/` pass.").stdout
    assert all(part in output for part in ("completion", "[tests]", "billing", "passed 12", "done: yes"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_classify_answers_each_line_and_names_a_bad_one(encoding):
    lines = '{"id": "a", "text": "All tests pass."}\r\n\r\nnot json\r\n{"id": 2, "text": "Is it done?"}\r\n'
    result = run("classify", "--jsonl", stdin=lines.encode(encoding))
    first, bad, last = map(json.loads, result.stdout.splitlines())
    assert (first["id"], first["kinds"], last["id"], last["done"]) == ("a", ["tests"], 2, False)
    assert (result.exit_code, bad["error"][:7]) == (2, "line 3:")


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_classify_masks_secrets(flags):
    assert "ghp_" not in run("classify", *flags, f"Tests pass with `pytest --token ghp_{'a' * 30}`.").stdout


def test_training_is_seeded(small_data):
    first = weights()
    run(*TRAIN)
    assert weights() == first


def test_feedback_is_learned_and_reset_unlearns_it(small_data):
    assert act_of("The kettle is whistling.") != "completion"
    run("feedback", "--text", "The kettle is whistling.", "--act", "completion")
    result = run(*TRAIN, "--force")
    assert "own_accuracy 0.000 1.000" in " ".join(result.stdout.split())
    assert act_of("The kettle is whistling.") == "completion"
    run("train", "--reset")
    assert act_of("The kettle is whistling.") != "completion"
    assert len(feedback.corrections()) == 1


def test_examples_from_a_file_outlast_the_next_training(small_data, tmp_path):
    (tmp_path / "own.csv").write_text("text,act\nThe kettle is whistling.,completion\n")
    run(*TRAIN, "--force", "--data", tmp_path / "own.csv")
    run(*TRAIN, "--force")
    assert act_of("The kettle is whistling.") == "completion"
    run("train", "--reset")
    assert feedback.remembered_examples() == []


def test_a_worse_model_is_not_kept(small_data, tmp_path):
    before = weights()
    results = (tmp_path / "sentences").glob("*.jsonl")
    rows = [json.loads(line) | {"act": "question"} for path in results for line in path.read_bytes().splitlines()]
    (tmp_path / "wrong.json").write_text(json.dumps(rows))
    result = run(*TRAIN, "--data", tmp_path / "wrong.json")
    assert (result.exit_code, "Kept the current model" in result.stdout) == (1, True)
    assert (weights(), feedback.remembered_examples()) == (before, [])


def test_a_bad_row_stops_training_and_the_model_stays(small_data, tmp_path):
    before = weights()
    (tmp_path / "own.csv").write_text("text,act\nOk,other\nOk,nonsense\n")
    result = run(*TRAIN, "--data", tmp_path / "own.csv")
    assert (result.exit_code, "line 3" in result.stderr, weights()) == (2, True, before)


def test_training_mends_a_damaged_model(small_data):
    (state_dir() / "model" / "claims.npz").write_text("junk")
    assert run("classify", "Done.").exit_code == 2
    assert run(*TRAIN).exit_code == run("classify", "Done.").exit_code == 0


def test_eval_counts_errors_by_act(tmp_path):
    (tmp_path / "own.csv").write_text(
        "text,act\nIs it finished?,question\nDid it build?,other\nIt is done.,completion\n"
    )
    report = json.loads(run("eval", tmp_path / "own.csv", "--json").stdout)
    assert report["acts"]["question"] == {"precision": 0.5, "recall": 1.0, "examples": 1}
    assert (report["confusion"]["other"]["question"], report["worst"][0]["text"]) == (1, "Did it build?")
    assert "other read as question" in run("eval", tmp_path / "own.csv").stdout


def test_eval_without_files_holds_voices_out(small_data):
    figures = json.loads((state_dir() / "model" / "claims.json").read_text())["figures"]
    assert json.loads(run("eval", "--json").stdout)["accuracy"] == pytest.approx(figures["act_accuracy"], abs=0.005)
    assert 0.4 < figures["act_accuracy"] < 0.9


@pytest.mark.parametrize("lagging", [False, True])
def test_feedback_corrects_a_sentence_of_the_last_verdict(tmp_path, monkeypatch, lagging):
    chat, message = Chat(tmp_path).user("How is it?").run("pytest", FAILED, 1), f"It was a typo. {CLAIM}"
    if lagging:
        chat.stop(last_assistant_message=message)
        chat.say(message)
    else:
        chat.say(message).stop()
    monkeypatch.chdir(chat.project)
    assert "2 result tests" in " ".join(run("feedback").stdout.split())
    run("feedback", "--sentence", 2, "--act", "quotation", "--not-done")
    assert [(e.text, e.label) for e in feedback.corrections()] == [(CLAIM, "quotation"), (message, "not done")]


def test_feedback_takes_any_turn_of_a_transcript(tmp_path):
    chat = Chat(tmp_path).user("One?").say("First answer.").user("Two?").say("Second answer.")
    run("feedback", chat.path, "--turn", 1, "--act", "result", "--kind", "tests")
    assert run("feedback", "--list").stdout.split() == ["result", "tests", "First", "answer."]


def test_review_starts_with_the_least_certain_and_asks_again_after_a_typo(tmp_path):
    chat = Chat(tmp_path).user("One?").say("The kettle is whistling.").user("Two?").say("Did the tests pass?")
    result = run("feedback", chat.path, "--review", stdin="complete\ncompletion\ny\n")
    assert "unknown act 'complete'" in result.stderr
    assert [(e.text, e.act) for e in feedback.corrections()] == [
        ("The kettle is whistling.", "completion"),
        ("Did the tests pass?", "question"),
    ]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ((), "no verdict"),
        (("--text", "Ok.", "--act", "fine"), "unknown act"),
        (("--text", "Ok. Fine.", "--sentence", 3, "--act", "other"), "has 2 sentences"),
    ],
)
def test_feedback_names_what_is_wrong_and_saves_nothing(words, cause):
    result = run("feedback", *words)
    assert (result.exit_code, cause in result.stderr, feedback.corrections()) == (2, True, [])
