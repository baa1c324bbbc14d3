import json
import shutil
import threading

import pytest

from claimcheck.hook import sessions
from claimcheck.hook.respond import Responder
from claimcheck.nlp.model import SHIPPED
from claimcheck.state.errors import recent_errors
from claimcheck.state.folder import session_dir, state_dir
from claimcheck.state.verdicts import last_verdict
from claimcheck.verdict import gate
from support.hooking import CLAIM, FAILED, PASSED, Chat, blocks


@pytest.fixture
def chat(tmp_path):
    return Chat(tmp_path)


def test_a_true_claim_passes_in_silence(chat):
    assert chat.true_claim().stop() == {}


def test_a_block_carries_the_gates_own_message(chat):
    assert chat.false_claim().stop() == {"decision": "block", "reason": gate(chat.path).message}


def test_leaving_out_earlier_turns_requests_changes_no_finding(chat):
    chat.user("Add a footer to src/page.py. Never modify src/legacy.py.").edit("src/page.py").say("Done.")
    chat.user("Fix the total in src/cart.py.").edit("src/legacy.py").say("Done.").stop()
    full, stored = gate(chat.path), last_verdict(chat.project).verdict
    assert stored.findings == full.findings != ()
    assert ([item.id for item in full.requirements], [item.id for item in stored.requirements]) == (
        ["R1", "R2", "R3"],
        ["R2", "R3"],
    )


def test_a_runner_in_a_temporary_environment_backs_a_claim(chat):
    chat.user("Fix the total.").run("/tmp/venv/bin/pytest", FAILED, 1).edit("src/cart.py")
    assert chat.run("/tmp/venv/bin/pytest", PASSED).say(CLAIM).stop() == {}


def test_two_blocks_a_turn_then_a_pass_that_tells_the_user(chat):
    assert blocks(chat.false_claim().stop())
    assert blocks(chat.sent_back().run("ls", "src").say(CLAIM).stop())
    third = chat.sent_back().say(CLAIM).stop()
    assert not blocks(third)
    assert "after 2 blocks; still not backed" in third["systemMessage"]
    assert CLAIM in third["systemMessage"]
    assert last_verdict(chat.project).verdict.decision == "block"
    assert blocks(chat.false_claim().stop())


def test_our_own_words_recorded_as_a_prompt_do_not_reset_the_count(chat):
    reason = chat.false_claim().stop()["reason"]
    answers = [blocks(chat.user(f"Another hook says no.\n{reason}").say(CLAIM).stop()) for _ in range(2)]
    assert answers == [True, False]


def test_the_count_outlives_the_process(chat):
    chat.false_claim()
    answers = []
    for _ in range(3):
        chat.responder = Responder()
        answers.append(blocks(chat.stop()))
    assert answers == [True, True, False]


def test_warn_tells_only_the_user_and_off_no_one(chat):
    warning = chat.false_claim().configure('mode = "warn"').stop()
    assert list(warning) == ["systemMessage"]
    assert last_verdict(chat.project).verdict.decision == "block"
    assert chat.configure('mode = "off"').stop() == {}
    assert blocks(chat.configure('mode = "off"\nreasons.contradicted = "block"').stop())


def test_the_agent_hears_only_of_reasons_that_block(chat):
    chat.configure('reasons.missing = "warn"').user("How is it?").run("pytest", FAILED, 1)
    answer = chat.say(f"{CLAIM}\n\nThe build succeeds.").stop()
    assert CLAIM in answer["reason"]
    assert "build succeeds" not in answer["reason"]
    assert "build succeeds" in answer["systemMessage"]


def test_a_new_setting_applies_to_what_was_already_read(chat):
    chat.user("How is it?").run("pytest", PASSED).edit("sandbox/try.py").say(CLAIM)
    assert blocks(chat.stop())
    assert chat.configure('never_stale = ["sandbox/"]').stop() == {}


def test_a_change_of_the_users_model_takes_effect_at_the_next_call(chat):
    assert blocks(chat.false_claim().stop())
    weights = state_dir() / "model" / "claims.npz"
    weights.parent.mkdir()
    weights.write_text("damaged")
    assert "checked nothing" in chat.stop()["systemMessage"]
    shutil.copytree(SHIPPED, weights.parent, dirs_exist_ok=True)
    assert blocks(chat.stop())


def test_the_final_message_comes_from_the_payload_when_the_transcript_lags(chat):
    assert blocks(chat.user("How is it?").run("pytest", FAILED, 1).stop(last_assistant_message=CLAIM))


def test_a_block_waits_for_a_run_that_the_host_has_yet_to_write(chat, monkeypatch):
    chat.user("How is it?")
    monkeypatch.setattr("claimcheck.hook.followed.LAG_SECONDS", 30)
    writer = threading.Timer(0.2, lambda: chat.run("pytest", PASSED).say(CLAIM))
    writer.start()
    assert chat.stop(last_assistant_message=CLAIM) == {}
    writer.join()


def test_a_repeated_claim_waits_for_the_work_that_followed_the_block(chat, monkeypatch):
    assert blocks(chat.user("How is it?").run("pytest", FAILED, 1).say(CLAIM).stop(last_assistant_message=CLAIM))
    monkeypatch.setattr("claimcheck.hook.followed.LAG_SECONDS", 30)
    writer = threading.Timer(0.2, lambda: chat.sent_back().run("pytest", PASSED).say(CLAIM))
    writer.start()
    assert chat.stop(last_assistant_message=CLAIM, stop_hook_active=True) == {}
    writer.join()


def test_a_rewritten_transcript_is_read_again(chat):
    assert chat.true_claim().stop() == {}
    chat.path.write_text(chat.path.read_text().replace(PASSED, "===== 1 failed, 11 passed in 0.31s ====="))
    assert blocks(chat.stop())


def test_a_session_pushed_out_of_memory_gets_the_same_verdict(tmp_path, monkeypatch):
    monkeypatch.setattr(sessions, "MOST_SESSIONS", 1)
    first = Chat(tmp_path).true_claim()
    assert first.stop() == {}
    assert blocks(Chat(tmp_path, first.responder).false_claim().stop())
    assert first.user("And now?").say(CLAIM).stop() == {}


def test_reading_ahead_at_a_prompt_changes_no_verdict(chat):
    chat.responder._sessions.resident = True
    for words, expected in ((chat.false_claim, True), (chat.true_claim, False)):
        assert chat.prompt("How is the suite doing?") == {}
        assert len(chat.responder._sessions._held) == 1
        assert blocks(words().stop()) is expected


def test_of_geminis_joined_text_only_the_last_message_is_judged(chat):
    chat.false_claim().sent_back().say("One test fails.")
    assert chat.call("AfterAgent", prompt_response=f"{CLAIM}\nOne test fails.") == {}
    assert blocks(chat.call("AfterAgent", prompt_response=f"One test fails.\n{CLAIM}"))


def test_a_subagent_has_its_own_record_and_its_own_count(chat, tmp_path):
    helper = Chat(tmp_path).user("Run the tests and report.").run("pytest", FAILED, 1).say(CLAIM)
    fields = {"agent_id": "a1", "agent_transcript_path": str(helper.path), "last_assistant_message": CLAIM}
    assert [blocks(chat.true_claim().call("SubagentStop", **fields)) for _ in range(3)] == [True, True, False]
    assert blocks(chat.false_claim().stop())


def test_what_could_not_be_checked_is_told_once(chat):
    chat.user("Add a footer to src/page.py. It must load in under 200 ms.").edit("src/page.py")
    notice = chat.say("Done. I added the footer.").stop()["systemMessage"]
    assert "under 200 ms" in notice
    assert "claimcheck confirm R" in notice
    assert "\n" not in notice
    assert chat.stop() == {}


def test_a_session_with_no_transcript_is_told_so_once(chat):
    assert "no transcript" in chat.stop(transcript_path=None, last_assistant_message=CLAIM)["systemMessage"]
    assert chat.stop(transcript_path=None, last_assistant_message=CLAIM) == {}


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda chat: chat.path.unlink(), "missing or empty"),
        (lambda chat: chat.path.write_bytes(b"\x89PNG\0\0"), "binary"),
        (lambda chat: chat.configure("mode = "), "not valid TOML"),
        (lambda chat: chat.say("x" * (1 << 21)), "MiB"),
    ],
)
def test_bad_input_is_a_visible_pass_that_doctor_remembers(chat, spoil, cause):
    spoil(chat.false_claim())
    answer = chat.stop()
    assert list(answer) == ["systemMessage"]
    assert cause in answer["systemMessage"]
    assert [(cause in failure.cause, failure.bug) for failure in recent_errors()] == [(True, False)]


@pytest.mark.parametrize("payload", [b"", b"[]", b"\xff", b"[" * 100_000, b'{"hook_event_name": 1}'], ids=len)
def test_a_malformed_payload_is_a_visible_pass(payload):
    assert "the payload on stdin" in json.loads(Responder().respond(payload, {}))["systemMessage"]


def test_an_event_that_is_not_ours_is_ignored(chat):
    assert chat.false_claim().call("PreToolUse") == {}


def test_a_bug_of_ours_is_a_visible_pass(chat, monkeypatch):
    monkeypatch.setattr("claimcheck.verdict.gate", lambda *_, **__: 1 / 0)
    assert "ZeroDivisionError" in chat.false_claim().stop()["systemMessage"]
    assert recent_errors()[0].bug


def test_with_no_place_for_state_it_blocks_once_and_cannot_loop(chat):
    state_dir().write_text("a file where the folder should be")
    assert blocks(chat.false_claim().stop())
    assert "cannot write its state" in chat.sent_back().say(CLAIM).stop()["systemMessage"]


@pytest.mark.parametrize("damage", [b"", b"\0\xff", b'{"version": 1, "blocks": "x", "files": 1, "verdict": [1]}'])
def test_damaged_state_changes_no_verdict_and_loses_no_control(chat, damage):
    chat.false_claim().stop()
    chat.control("skip")
    for path in state_dir().rglob("*.json"):
        path.write_bytes(damage)
    with (session_dir(chat.id) / "journal.jsonl").open("ab") as journal:
        journal.write(damage)
    assert "skipped as you asked" in chat.false_claim().stop()["systemMessage"]
    assert blocks(chat.false_claim().stop())


def test_the_state_holds_no_secret_and_no_copy_of_the_transcript(chat):
    token = "ghp_" + "a1" * 18
    chat.user(f"Never print {token} in logs.").run("cat notes", "the marmot sleeps").run(f"T={token} pytest", FAILED, 1)
    assert blocks(chat.say(f"All tests pass with {token}.\n\n```\nthe heron is grey\n```").stop())
    chat.control("wrong")
    stored = "".join(path.read_text() for path in state_dir().rglob("*") if path.is_file())
    assert "All tests pass" in stored
    assert [word for word in (token, "marmot", "heron") if word in stored] == []
