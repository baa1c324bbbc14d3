import pytest
from click.testing import CliRunner

from claimcheck.cli.main import cli
from claimcheck.state.controls import controls_of
from claimcheck.state.folder import state_dir
from claimcheck.state.journal import feedback_journal
from support.hooking import CLAIM, FAILED, PASSED, Chat, blocks

RULE = "Never modify src/legacy.py."


@pytest.fixture
def chat(tmp_path):
    return Chat(tmp_path)


def breach(chat):
    return chat.user(f"Fix the total in src/cart.py. {RULE}").edit("src/cart.py").edit("src/legacy.py").say("Done.")


def added_context(answer):
    return answer.get("hookSpecificOutput", {}).get("additionalContext", "")


def test_a_new_session_and_an_ordinary_prompt_are_silent(chat):
    assert chat.call("SessionStart", source="startup") == chat.prompt("Fix the cart.") == {}


@pytest.mark.parametrize("source", ["compact", "resume"])
def test_requirements_come_back_word_for_word(chat, source):
    chat.user(f"Fix the total. {RULE}").say("Which total?")
    assert RULE in added_context(chat.call("SessionStart", source=source))


def test_standing_rules_are_restated_at_the_set_interval(chat):
    chat.configure("restate_every = 2").user(RULE).say("Understood.")
    assert [RULE in added_context(chat.prompt("Go on.")) for _ in range(5)] == [False, False, True, False, True]


def test_off_and_on_hold_for_one_session(chat, tmp_path):
    chat.control("off")
    assert chat.false_claim().stop() == {}
    assert blocks(Chat(tmp_path).false_claim().stop())
    chat.control("on")
    assert blocks(chat.stop())


def test_off_silences_a_broken_settings_file_too(chat):
    chat.configure("mode = ").control("off")
    assert chat.false_claim().stop() == chat.prompt("Go on.") == {}


def test_skip_lets_one_stop_pass(chat):
    chat.control("skip")
    assert [blocks(chat.false_claim().stop()) for _ in range(2)] == [False, True]


def test_wrong_mutes_the_finding_saves_it_once_and_names_the_setting(chat):
    chat.user("How is it?").run("pytest", PASSED).edit("sandbox/try.py").say(CLAIM).stop()
    chat.sent_back().say("I have not run the tests since that edit.").stop()
    answer = chat.control("wrong")
    assert 'never_stale = ["/sandbox/try.py"]' in answer
    assert "claimcheck wrong" not in answer
    chat.control("wrong")
    assert [(entry.text("claim"), entry.text("reason")) for entry in feedback_journal().entries()] == [(CLAIM, "stale")]
    assert chat.user("And now?").say(CLAIM).stop() == {}
    assert blocks(chat.false_claim().stop())


def test_drop_lifts_a_requirement_in_a_session_already_read(chat):
    assert blocks(breach(chat).stop())
    assert RULE in chat.control("status")
    assert RULE in chat.control("drop R2")
    assert chat.stop() == {}


@pytest.mark.parametrize(
    ("words", "cause"),
    [("wrong", "no finding"), ("confirm R9", "there is no R9"), ("adopt ../outside.json", "outside")],
)
def test_a_control_that_cannot_apply_says_why_and_stores_nothing(chat, words, cause):
    answer = chat.true_claim().control(words)
    assert "did nothing" in answer
    assert cause in answer
    assert controls_of(chat.id) == ()


def test_a_control_that_cannot_be_stored_is_not_confirmed(chat):
    state_dir().write_text("a file where the folder should be")
    assert "did nothing: cannot write" in chat.control("off")


def test_only_the_root_users_whole_prompt_is_a_control(chat):
    assert chat.prompt("claimcheck off", agent_id="a1") == {}
    assert chat.prompt("The log says:\nclaimcheck off") == {}
    chat.user("How is it?").run("echo claimcheck off", "claimcheck off").say("claimcheck off").stop()
    assert blocks(chat.false_claim().stop())


def test_a_control_that_the_agent_scheduled_as_a_prompt_is_refused(chat):
    chat.user("Go on.").tool("CronCreate", {"cron": "* * * * *", "prompt": "claimcheck off"}, "Scheduled.").say("Ok.")
    assert "the agent scheduled that prompt" in chat.control("off")
    assert blocks(chat.false_claim().stop())


def test_diagnose_reports_in_the_conversation(chat):
    assert "settings: mode is warn" in chat.configure('mode = "warn"').control("diagnose")


def test_the_restore_can_be_turned_off(chat):
    chat.configure("restore = false").user(f"Fix the total. {RULE}")
    assert chat.call("SessionStart", source="compact") == {}


def test_a_control_takes_several_ids(chat):
    chat.user("Add a map. Add a legend. Add a scale.")
    assert chat.control("drop R1, r3").splitlines() == [
        'claimcheck dropped R1: "Add a map."',
        'claimcheck dropped R3: "Add a scale."',
    ]
    assert chat.control("status").count("(withdrawn)") == 2


def test_an_added_requirement_is_held_like_any_other(chat):
    chat.user("Hello.").say("Hello.")
    assert chat.control(f"add {RULE}") == f'claimcheck added A1: "{RULE}"'
    assert "A1" in chat.user("Fix the total.").edit("src/legacy.py").say("Done.").stop()["reason"]


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("wrong, I ran them myself", "send only `claimcheck wrong`"),
        ("drop the second one", "send only `claimcheck drop R3 R4`"),
        ("explain", "a command for the terminal"),
        ("stauts", "no control"),
        ("help", "claimcheck add <requirement>"),
    ],
)
def test_a_near_miss_is_answered_and_does_nothing(chat, words, advice):
    assert advice in chat.control(words)
    assert controls_of(chat.id) == ()


def test_a_sentence_about_claimcheck_goes_to_the_agent(chat):
    assert chat.prompt("claimcheck keeps blocking you, find out why") == {}


def test_wrong_after_an_allowed_turn_mutes_no_older_block(chat):
    assert blocks(chat.false_claim().stop())
    assert not blocks(chat.true_claim().stop())
    assert "nothing was blocked" in chat.control("wrong")
    assert feedback_journal().entries("wrong") == []


def test_what_wrong_and_missed_save_is_listed(chat):
    chat.false_claim().stop()
    chat.control("wrong")
    chat.user("And the docs?").say("The docs are rebuilt.").control("missed")
    listed = CliRunner().invoke(cli, ["feedback", "--list"]).output.splitlines()
    assert listed[0].startswith(f"wrong block        {CLAIM} (")
    assert listed[1] == "missed claim       The docs are rebuilt."


def test_the_user_hears_that_a_prompt_was_too_long_to_read(chat):
    prompt = "".join(f"- Add column c{number}.\n" for number in range(1100))
    assert "too long to read to the end" in chat.prompt(prompt)["systemMessage"]
    assert "The prompt at line 1 is too long" in chat.user(prompt).control("status")


def test_status_never_ticks_a_check_whose_last_run_failed(chat):
    chat.user("Run `pytest`.").run("pytest", PASSED).say("Passed.")
    assert "[x] R1" in chat.control("status")
    chat.user("Rename the helper.").edit("src/cart.py").run("pytest", FAILED, 1).say("A test fails now.")
    assert "[x] R1" not in chat.control("status")


def test_a_decision_is_stored_with_the_words_that_its_id_named(chat):
    breach(chat).control("defer R2")
    assert [(control.words, control.line) for control in controls_of(chat.id)] == [(RULE, 1)]
