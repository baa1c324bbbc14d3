import json
import shutil

import pytest
from click.testing import CliRunner

from claimcheck.cli.main import cli
from claimcheck.hosts import HOSTS
from claimcheck.state.folder import state_dir
from support.hooking import PASSED, Chat


@pytest.fixture
def chat(tmp_path, monkeypatch):
    chat = Chat(tmp_path)
    monkeypatch.chdir(chat.project)
    chat.user("Update CHANGELOG.md. Run `pytest`. Never edit the files in vendor/.")
    return chat.edit("vendor/lib.py").run("pytest", PASSED).say("The changelog is still to do.")


def status(*arguments):
    return CliRunner().invoke(cli, ["status", *map(str, arguments)])


def test_the_checklist_puts_what_needs_attention_first(chat):
    result = status(chat.path)
    assert result.exit_code == 0
    assert result.output.startswith("Turn 1: 1 violated, 1 open, 1 met.\n")
    assert [line.strip() for line in result.output.splitlines() if line.startswith("  [")] == [
        "[!] R3 Never edit the files in vendor/.  (violated; prohibition)",
        "[ ] R1 Update CHANGELOG.md.  (open; deliverable)",
        "[x] R2 Run `pytest`.  (met; check)",
    ]


def test_the_conversation_and_the_command_show_the_same_after_a_control(chat):
    chat.control("drop R1")
    assert "R1 Update CHANGELOG.md.  (withdrawn)" in status(chat.path).output
    assert status(chat.path).output == chat.control("status") + "\n"


def test_a_conflict_shows_until_one_side_is_dropped(chat):
    chat.user("Keep the hotel under $900. Keep the flights under $700.").say("Understood.")
    chat.user("Actually, make it $800.").say("Which one?")
    assert "may replace R4 or R5" in status(chat.path).output
    chat.control("drop R4")
    assert "Conflicts" not in status(chat.path).output


def test_json_has_the_whole_state_with_secrets_masked(chat):
    chat.user("Set password=hunter22 in \x1b[31mconfig.py.")
    output = status(chat.path, "--json").output
    state = json.loads(output)
    assert {key: state["requirements"][1][key] for key in ("id", "text", "active", "status")} == {
        "id": "R2",
        "text": "Run `pytest`.",
        "active": True,
        "status": "met",
    }
    assert (state["version"], state["changed"], state["checks"][0]["outcome"]) == (1, ["vendor/lib.py"], "passed")
    assert "password=[masked] in config.py" in output


def test_with_no_path_it_is_the_projects_newest_session_with_todays_plan(chat):
    assert "found no session" in status().output
    folder = HOSTS["claude-code"].home() / "projects" / "".join(c if c.isalnum() else "-" for c in str(chat.project))
    folder.mkdir(parents=True)
    shutil.copy(chat.path, folder)
    (chat.project / "PLAN.md").write_text("- [ ] Tag the release\n", encoding="utf-16")
    assert "Tag the release (PLAN.md)" in status().output
    assert "Tag the release" not in status(chat.path).output
    assert not state_dir().exists()


def test_an_unreadable_transcript_is_one_line_and_exit_2(tmp_path):
    result = status(tmp_path / "absent.jsonl")
    assert (result.exit_code, len(result.output.splitlines())) == (2, 1)
    assert "absent.jsonl" in result.output
