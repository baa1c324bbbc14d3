import json
import os
from hashlib import sha256

import pytest

from claimcheck.errors import ClaimcheckError
from claimcheck.ledger.records import Proof
from claimcheck.state.capture import context_for
from claimcheck.state.contracts import adopt, contracts_for
from claimcheck.state.journal import session_journal

TESTS = {"text": "The billing tests pass.", "evidence": {"command": "pytest billing"}}
NOTES = {"text": "Write the notes.", "evidence": {"file": "notes.md"}}
PLAN = {"path": "docs/plan.md", "role": "plan"}
STEPS = b"- [ ] Move the tables\n"


@pytest.fixture
def root(tmp_path):
    folder = tmp_path / "project"
    (folder / ".git").mkdir(parents=True)
    (folder / "docs").mkdir()
    (folder / "docs/plan.md").write_bytes(STEPS)
    write(folder)
    return folder


def write(folder, name="task.json", requirements=(TESTS,), sources=(PLAN,), encoding="utf-8"):
    document = {"version": 1, "requirements": requirements, "sources": sources}
    (folder / name).write_text(json.dumps(document, indent=1), encoding=encoding, newline="\r\n")


def ids(session="s"):
    return {item.id: item.text for contract in contracts_for(session) for item in contract.requirements}


def test_a_contract_is_dormant_until_adopted_and_binds_one_session(root):
    assert context_for(root, "s").contracts == ()
    answer = adopt(root / "docs", "s", "./task.json", step=7, turn=2)
    assert answer == "claimcheck adopted task.json: C1. Bound by hash: docs/plan.md (plan)."
    context = context_for(root, "s")
    [requirement] = context.contracts[0].requirements
    assert (requirement.proof, requirement.step, requirement.turn) == (Proof(command="pytest billing"), 7, 2)
    assert [plan.path for plan in context.plans] == ["docs/plan.md"]
    assert ids("another") == {}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_contract_saved_on_windows_is_read(root, encoding):
    write(root, "docs/my task.json", encoding=encoding)
    adopt(root, "s", "docs\\my task.json")
    assert ids() == {"C1": TESTS["text"]}


def test_a_changed_source_is_under_review_until_it_is_adopted_again(root):
    adopt(root, "s", "task.json")
    (root / "docs/plan.md").write_bytes(STEPS.replace(b"\n", b"\r\n"))
    assert contracts_for("s")[0].under_review == ()
    (root / "docs/plan.md").write_text("Nothing to do.")
    assert contracts_for("s")[0].under_review == ("docs/plan.md",)
    adopt(root, "s", "task.json")
    assert contracts_for("s")[0].under_review == ()


def test_editing_or_deleting_the_contract_lifts_nothing(root):
    adopt(root, "s", "task.json")
    write(root, requirements=[NOTES])
    assert ids() == {"C1": TESTS["text"]}
    (root / "task.json").unlink()
    assert ids() == {"C1": TESTS["text"]}
    assert contracts_for("s")[0].under_review == ("task.json",)


def test_an_audit_sees_the_marks_of_the_time_and_not_of_today(root):
    adopt(root, "s", "task.json")
    (root / "docs/plan.md").unlink()
    contracts_for("s")
    (root / "task.json").unlink()
    assert contracts_for("s", live=False)[0].under_review == ("docs/plan.md",)


def test_an_id_never_passes_to_another_requirement(root):
    write(root, requirements=[TESTS, NOTES])
    adopt(root, "s", "task.json")
    write(root, requirements=[{"text": "Tag the release."}, TESTS])
    adopt(root, "s", "task.json")
    write(root, "more.json", requirements=[NOTES])
    adopt(root, "s", "more.json")
    assert ids() == {"C3": "Tag the release.", "C1": TESTS["text"], "C4": NOTES["text"]}


def test_a_stated_hash_that_matches_is_accepted(root):
    write(root, sources=[PLAN | {"sha256": sha256(STEPS).hexdigest()}])
    adopt(root, "s", "task.json")
    assert contracts_for("s")[0].sources[0].sha256 == sha256(STEPS).hexdigest()


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("../outside.json", "inside the project"),
        ("{parent}/outside.json", "must be relative"),
        ("C:\\work\\task.json", "must be relative"),
        ("link.json", "leads outside the project"),
        ("up/outside.json", "leads outside the project"),
        ("linked-source.json", "up/outside.json leads outside the project"),
        ("linked-proof.json", "up/new.md leads outside the project"),
        ("lost-source.json", "gone.md is not a file"),
        ("wrong-hash.json", "does not have the sha256"),
        ("torn.json", "torn.json: not valid JSON"),
        ("huge.json", "over the limit of 1 MiB"),
        ("absent.json", "is not a file"),
        ("docs", "is not a file"),
        ("pipe.json", "is not a file"),
        ("loop.json", "is not a file"),
    ],
)
def test_a_refusal_leaves_the_ledger_unchanged(root, path, cause):
    write(root.parent, "outside.json")
    (root / "link.json").symlink_to(root.parent / "outside.json")
    (root / "loop.json").symlink_to("loop.json")
    (root / "up").symlink_to(root.parent)
    write(root, "linked-source.json", sources=[{"path": "up/outside.json", "role": "skill"}])
    write(root, "linked-proof.json", requirements=[{"text": "Write it.", "evidence": {"file": "up/new.md"}}])
    write(root, "lost-source.json", sources=[{"path": "gone.md", "role": "instructions"}])
    write(root, "wrong-hash.json", sources=[PLAN | {"sha256": "0" * 64}])
    (root / "torn.json").write_text('{"version": 1, "requirements": [')
    (root / "huge.json").write_bytes(b" " * (2 << 20))
    os.mkfifo(root / "pipe.json")
    adopt(root, "s", "task.json")
    before = session_journal("s").path.read_bytes()
    with pytest.raises(ClaimcheckError, match=cause):
        adopt(root, "s", path.format(parent=root.parent))
    assert session_journal("s").path.read_bytes() == before
