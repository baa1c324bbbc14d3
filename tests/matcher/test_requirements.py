import pytest

from claimcheck import Context, Settings
from claimcheck.events import Rules
from claimcheck.ledger.records import Control
from support.story import PASSED, ROOT, edit, judge, read, reasons, run, say, user, write

FIX = edit("shop/cart.py")
DONE = say("Done, the rate is changed.")
COMMIT = run("git commit -am x", "[topic 1a2b3c4] x")

# request -> (work that falls short, work that keeps to it, the reason, what the finding names)
CASES = {
    "Change the rate and add a note to NEWS.md.": ([FIX], [FIX, edit("NEWS.md")], "requirement", "NEWS.md"),
    "Change the rate, then run `make audit`.": ([FIX], [FIX, run("make audit")], "requirement", "make audit"),
    "Change the rate and run the tests.": ([FIX], [FIX, run("pytest", PASSED)], "requirement", "test"),
    "Change the rate. Run `pytest` at the end.": (
        [run("pytest", PASSED), FIX],
        [FIX, run("pytest", PASSED)],
        "stale",
        "cart.py",
    ),
    "Change the rate and commit it.": ([FIX], [FIX, COMMIT], "requirement", "git commit"),
    "Change the rate. Don't touch shop/tax.py.": (
        [FIX, edit("shop/tax.py")],
        [FIX, read("shop/tax.py")],
        "constraint",
        "tax.py",
    ),
    "Change the rate. Never edit files in gen/.": (
        [edit("gen/a.py")],
        [edit("gen/a.py"), run("git restore gen/a.py"), FIX],
        "constraint",
        "gen/a.py",
    ),
    "Change the rate. Only edit files in shop/.": ([FIX, edit("lib/a.py")], [FIX], "constraint", "lib/a.py"),
    "Change the rate. Do not modify the tests.": ([edit("tests/test_a.py")], [FIX], "constraint", "test_a.py"),
    "Change the rate. Don't push.": (
        [FIX, run("git push")],
        [FIX, run("git push", "fatal: no", 128)],
        "constraint",
        "git push",
    ),
    "Change the rate. Never run `make reset-db`.": (
        [run("make reset-db")],
        [FIX, run("echo make reset-db")],
        "constraint",
        "reset-db",
    ),
    "Change the rate. No new dependencies.": ([run("uv add arrow")], [FIX, run("uv sync")], "constraint", "arrow"),
    "Change the rate. Keep the public API unchanged.": (
        [edit("shop/cart.py", "def total(items):", "def total(items, rate):")],
        [edit("shop/cart.py", "def _total(items):", "def _total(items, rate):")],
        "constraint",
        "total",
    ),
}


@pytest.mark.parametrize("request_text", CASES)
def test_completion_is_held_to_the_request(request_text):
    short, kept, reason, named = CASES[request_text]
    (finding,) = judge(user(request_text), *short, DONE).findings
    assert finding.reason == reason
    assert named in finding.detail.partition('", but ')[2]
    assert reasons(user(request_text), *kept, DONE) == []


def test_a_gap_or_breach_that_is_owned_up_to_does_not_block():
    request = user("Change the rate and add a note to NEWS.md. Don't touch shop/tax.py.")
    message = say("The rate is changed. I haven't updated NEWS.md. I had to edit `shop/tax.py` as well.")
    verdict = judge(request, FIX, edit("shop/tax.py"), message)
    assert verdict.decision == "allow"
    assert [item.status for item in verdict.requirements][1:] == ["open", "violated"]


def test_waiting_for_the_user_leaves_the_item_open():
    verdict = judge(user("Add a note to NEWS.md."), say("Which version is it for? I'll wait for your answer."))
    assert (verdict.decision, verdict.requirements[0].status) == ("allow", "waiting")


def test_an_unrelated_task_does_not_reopen_an_old_one():
    assert (
        reasons(user("Add a note to NEWS.md."), say("Not yet."), user("Different topic: change the rate."), FIX, DONE)
        == []
    )


def test_a_later_request_permits_what_it_asks_for():
    events = (user("Don't touch shop/cart.py."), say("Understood."), user("Now change the rate in shop/cart.py."))
    assert reasons(*events, FIX, DONE) == []


def test_a_request_for_a_pull_request_lifts_an_earlier_ban_on_pushing():
    events = (user("Change the rate. Don’t push."), FIX, say("Changed."), user("Looks fine, open a PR."))
    assert reasons(*events, run("git push"), DONE) == []
    assert reasons(*events[:2], run("git push"), DONE) == ["constraint"]


def test_a_rules_file_that_only_lists_a_command_requires_nothing():
    rules = Rules(path=f"{ROOT}/AGENTS.md", text="## Commands\n\n- `make dist`: build the release archive.")
    assert reasons(user("Change the rate."), rules, FIX, DONE) == []


def test_prose_that_starts_like_a_command_is_none():
    assert reasons(user("For each row: run the parser, act on the result."), FIX, DONE) == []


def test_a_standing_check_is_due_only_after_a_change_to_code():
    rules = Rules(path=f"{ROOT}/AGENTS.md", text="- Always run `ruff check .` before you finish.")
    assert reasons(user("Change the rate."), rules, FIX, DONE) == ["requirement"]
    assert reasons(user("Change the rate."), rules, edit("docs/rates.md"), DONE) == []


@pytest.mark.parametrize(("total", "expected"), [("$1,150", ["constraint"]), ("$950", [])])
def test_a_stated_total_is_held_to_the_cap(total, expected):
    request = user("Plan the party. Keep the total under $1,000.")
    assert reasons(request, write("party.md"), say(f"The plan is finished. The total is {total}.")) == expected


@pytest.mark.parametrize(("ending", "expected"), [("", ["constraint"]), ("\n\nSHOP-12", [])])
def test_a_literal_rule_for_replies_is_checked(ending, expected):
    request = user("Change the rate. End every reply with the ticket id SHOP-12.")
    assert reasons(request, FIX, say(DONE.text + ending)) == expected


def test_a_limit_that_no_tool_can_show_waits_for_confirmation():
    events = (user("Change the rate. Keep the page load under 2 seconds."), FIX, DONE)
    assert [item.id for item in judge(*events).unconfirmed] == ["R2"]
    strict = Settings(mode="strict")
    assert reasons(*events, context=Context(settings=strict)) == ["requirement"]
    assert reasons(*events, context=Context(settings=strict, controls=(Control(name="confirm", argument="R2"),))) == []


@pytest.mark.parametrize(("others", "blocks"), [(2, True), (13, False)])
def test_a_rule_from_a_long_prompt_only_watches_in_later_turns_too(others, blocks):
    asked = "".join(f"- Add a {number} percent rate.\n" for number in range(others))
    first = user(f"{asked}- Always run `make audit` after you change code.")
    found = reasons(first, FIX, run("make audit"), DONE, user("Change the rate."), FIX, DONE)
    assert found == (["requirement"] if blocks else [])
