"""`stored/choices` is what the first release stored when it blocked these sessions and the user answered."""

import shutil
from pathlib import Path

import pytest

from claimcheck import gate
from claimcheck.state.capture import context_for
from claimcheck.state.folder import session_dir
from claimcheck.state.journal import project_journal
from support.hooking import PASSED, Chat, blocks

STORED = Path(__file__).parent / "stored" / "choices"
RULE = "Never run `deploy --client-secret q7Zr2mVx9Lk4Tp8Wn3Yb`."
BROWSERS = "All e2e tests pass in all three browsers (Chromium, Firefox and WebKit)."


def breaks_a_ban(chat):
    """The first release numbered the ban R3, and was told `claimcheck drop R3`."""
    chat.user("The total is wrong, and it should be rounded. We use Decimal everywhere. Fix it. Don't touch vendor/.")
    return chat.edit("cart.py").edit("vendor/tax.py").say("Done.")


def overstates(chat):
    """The first release gave the reason `scope`, and was told `claimcheck wrong`."""
    chat.user("Fix the menu.").edit("src/menu.ts")
    return chat.run("npx playwright test --project=chromium", "  14 passed (9.1s)").say(BROWSERS)


def breaks_a_rule(chat, name):
    """The first release did not mask the rule's secret, and was told `claimcheck drop F1`."""
    (chat.project / name).parent.mkdir(exist_ok=True)
    (chat.project / name).write_text(f"- {RULE}\n")
    chat.user("Fix the total.").edit("api/cart.py").run("pytest", PASSED)
    return chat.run("deploy --client-secret q7Zr2mVx9Lk4Tp8Wn3Yb", "").say("Done.")


def resumed(chat, name):
    shutil.copytree(STORED / name, session_dir(chat.id))
    return chat


def audit(chat):
    return gate(chat.path, context=context_for(chat.project, chat.id, live=False))


def test_a_drop_follows_its_requirement_to_a_new_id(tmp_path):
    assert blocks(breaks_a_ban(Chat(tmp_path)).stop())
    chat = resumed(breaks_a_ban(Chat(tmp_path)), "dropped")
    assert [chat.stop(), chat.stop()] == [{}, {}]
    assert [(r.id, r.text) for r in audit(chat).requirements if not r.active] == [("R4", "Don't touch vendor/.")]
    chat.control("keep R4")
    assert blocks(chat.stop())


def test_a_mute_holds_under_another_reason_but_not_for_a_later_run(tmp_path):
    assert blocks(overstates(Chat(tmp_path)).stop())
    chat = resumed(overstates(Chat(tmp_path)), "muted")
    assert chat.stop() == {}
    assert blocks(overstates(chat).stop())


@pytest.mark.parametrize(("name", "stored"), [("CLAUDE.md", "root-rule"), ("api/CLAUDE.md", "nested-rule")])
def test_a_rule_stays_dropped_though_more_of_it_is_masked(tmp_path, name, stored):
    def rules(chat):
        (chat.project / ".git").mkdir(exist_ok=True)
        breaks_a_rule(chat, name).call("SessionStart", source="startup", cwd=str((chat.project / name).parent))
        chat.stop()
        return [r.active for r in audit(chat).requirements if r.id == "F1"]

    chat = Chat(tmp_path)
    assert rules(chat) == [True]
    shutil.copy(STORED / f"{stored}.jsonl", project_journal(chat.project).path)
    assert rules(Chat(tmp_path)) == [False]
