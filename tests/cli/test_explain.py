import json

import pytest
from click.testing import CliRunner

from claimcheck.cli.main import cli
from support.hooking import CLAIM, PASSED, Chat


@pytest.fixture
def chat(tmp_path, monkeypatch):
    chat = Chat(tmp_path)
    monkeypatch.chdir(chat.project)
    return chat


def explain(*arguments):
    return CliRunner().invoke(cli, ["explain", *map(str, arguments)])


def test_the_last_verdict_shows_its_rule_scores_and_evidence(chat):
    chat.false_claim().stop()
    result, match = explain(), json.loads(explain("--json").output)["claims"][0]["match"]
    assert result.exit_code == 1
    for part in (CLAIM, "contradicted", match["rule"], "subject 1.00", f"line {match['evidence'][0]['line']}"):
        assert part in result.output


def test_a_block_can_be_explained_after_the_agent_has_mended_it(chat):
    chat.false_claim().stop()
    chat.sent_back().run("pytest", PASSED).say(CLAIM).stop()
    assert (explain().exit_code, "--blocked" in explain().output) == (0, True)
    assert "contradicted" in explain("--blocked").output


def test_any_turn_of_a_transcript_can_be_explained(chat):
    chat.false_claim().true_claim()
    assert explain(chat.path, "--turn", 1).output.startswith("Turn 1: block")
    assert explain(chat.path).output.startswith("Turn 2: allow")
    assert "no finished turn 9; its last turn is 2" in explain(chat.path, "--turn", 9).stderr


def test_with_nothing_stored_it_says_what_to_do(chat):
    result = explain()
    assert (result.exit_code, "name a transcript" in result.stderr) == (2, True)
