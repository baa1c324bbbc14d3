"""`stored/vN` holds each format as version N wrote it. The samples never change; a new version adds a folder."""

import shutil
from pathlib import Path

import pytest

from claimcheck import classify, gate
from claimcheck.ledger.records import Control, Proof
from claimcheck.state.capture import context_for
from claimcheck.state.contracts import adopt, contracts_for
from claimcheck.state.tally import load_tally
from claimcheck.state.verdicts import last_verdict
from claimcheck.training.feedback import corrections, remembered_examples

V1 = Path(__file__).parent / "stored" / "v1"
SESSION = "sample"


@pytest.fixture
def project(tmp_path, scratch_home):
    shutil.copytree(V1 / "state", scratch_home / "state")
    return shutil.copytree(V1 / "project", tmp_path / "project")


def test_settings(project):
    settings = context_for(project).settings
    assert (settings.max_blocks, settings.mode_for("stale"), settings.never_stale) == (3, "warn", ("notes/",))
    assert settings.commands == {"./gauntlet": ("tests", "lint")}


def test_a_session_s_controls_mutes_and_snapshots(project):
    context = context_for(project, SESSION, live=False)
    assert context.controls == (Control(name="defer", argument="R2", turn=1),)
    assert context.muted == {"0123456789abcdef"}
    assert [rules.text for rules in context.files] == ["Never push to main.\n"]
    assert load_tally(SESSION).blocks == 1


def test_an_adopted_contract(project):
    (contract,) = contracts_for(SESSION, live=False)
    assert [(r.id, r.text, r.proof) for r in contract.requirements] == [
        ("C1", "Billing works.", Proof(command="pytest billing"))
    ]


def test_a_contract_file(project):
    adopt(project, "another", "contract.json")
    assert contracts_for("another")[0].requirements[0].proof == Proof(command="pytest billing")


def test_the_last_verdict(project):
    verdict = last_verdict(project, SESSION).verdict
    assert (verdict.decision, verdict.findings[0].reason, verdict.requirements[0].id) == ("block", "stale", "R1")


def test_feedback(project):
    assert [(e.text, e.act, e.kinds) for e in corrections()] == [("The gauntlet is survived.", "result", ("tests",))]
    assert [e.text for e in remembered_examples()] == ["Shipped and shelved."]


def test_a_trained_model(project):
    model = context_for(project).model
    assert len(model.head("claims").vocabulary) == 1500
    said = classify("Done. All tests pass. Is that all?", model=model)
    assert ([s.act for s in said.sentences], said.kinds) == (["completion", "result", "question"], ["tests"])


def test_events():
    assert gate(V1 / "events.jsonl").findings[0].reason == "stale"
