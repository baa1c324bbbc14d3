"""`stored/choices` is what the first release stored when it blocked these sessions and the user answered."""

import shutil
from pathlib import Path

import pytest

from claimcheck import gate
from claimcheck.state.capture import context_for
from claimcheck.state.folder import session_dir
from claimcheck.state.journal import project_journal
from support.hooking import Chat, blocks

STORED = Path(__file__).parent / "stored" / "choices"
# The first release masked nothing of the first rule, and masked the code in the second.
SECRET = "Never run `deploy --client-secret q7Zr2mVx9Lk4Tp8Wn3Yb`."
CODE = "Never write `api_key = os.environ['API_KEY']` in a view."
RULES = [("CLAUDE.md", SECRET, "root-rule"), ("api/CLAUDE.md", SECRET, "nested-rule"), ("CLAUDE.md", CODE, "code-rule")]
BROWSERS = "All e2e tests pass in all three browsers (Chromium, Firefox and WebKit)."


def breaks_a_ban(chat):
    """The first release numbered the ban R3, and was told `claimcheck drop R3`."""
    chat.user("The total is wrong, and it should be rounded. We use Decimal everywhere. Fix it. Don't touch vendor/.")
    return chat.edit("cart.py").edit("vendor/tax.py").say("Done.")


def overstates(chat):
    """The first release gave the reason `scope`, and was told `claimcheck wrong`."""
    chat.user("Fix the menu.").edit("src/menu.ts")
    return chat.run("npx playwright test --project=chromium", "  14 passed (9.1s)").say(BROWSERS)


def under_a_rule(chat, name, rule):
    """The first release was told `claimcheck drop F1`."""
    (chat.project / name).parent.mkdir(exist_ok=True)
    (chat.project / name).write_text(f"- {rule}\n")
    return chat.user("Fix the total.").edit("api/cart.py").say("Done.")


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


@pytest.mark.parametrize(("name", "rule", "stored"), RULES)
def test_a_rule_stays_dropped_though_it_is_masked_otherwise(tmp_path, name, rule, stored):
    def rules(chat):
        (chat.project / ".git").mkdir(exist_ok=True)
        under_a_rule(chat, name, rule).call("SessionStart", source="startup", cwd=str((chat.project / name).parent))
        chat.stop()
        return [r.active for r in audit(chat).requirements if r.id == "F1"]

    chat = Chat(tmp_path)
    assert rules(chat) == [True]
    shutil.copy(STORED / f"{stored}.jsonl", project_journal(chat.project).path)
    assert rules(Chat(tmp_path)) == [False]
