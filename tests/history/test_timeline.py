from claimcheck.events import Rewind
from claimcheck.history.audit import Job, audit_file
from claimcheck.history.inputs import find
from claimcheck.history.selection import Selection
from support.history import BACKED, CLAIM, STALE, session
from support.sessions import RECORDINGS
from support.story import PASSED, edit, run, say, user


def audits(path):
    job = Job(selection=Selection(), here=path.parent, timelines=True)
    return [audit_file(entry, job) for entry in find([str(path)], job.selection)]


def timelines(folder, *events):
    [audit] = audits(session(folder / "a.jsonl", *events))
    assert not audit.error
    return [[(step.kind, step.line) for step in turn.steps] for turn in audit.turns]


def test_a_turn_shows_its_prompt_requirements_edits_and_checks_in_order(tmp_path):
    [steps] = timelines(tmp_path, user("Never edit `tax.py`."), edit("cart.py"), run("pytest", PASSED), say(CLAIM))
    assert steps == [("prompt", 3), ("requirement", 3), ("edit", 4), ("check", 5)]


def test_evidence_from_an_earlier_turn_is_not_repeated(tmp_path):
    assert timelines(tmp_path, *BACKED, user("How are the tests?"), say(CLAIM))[1] == [("prompt", 7)]


def test_a_rewound_turn_keeps_its_steps_and_so_does_the_next(tmp_path):
    turns = timelines(tmp_path, *BACKED, Rewind(to_line=2), *STALE)
    work = [[step for step in steps if step[0] in ("edit", "check", "note")] for steps in turns]
    assert work == [[("edit", 4), ("check", 5)], [("note", 7), ("check", 9), ("edit", 10)]]


def test_a_long_turn_is_cut_but_keeps_what_its_claims_rest_on(tmp_path):
    notes = [edit(f"docs/{number}.md") for number in range(200)]
    [steps] = timelines(tmp_path, user("Hello."), run("pytest", PASSED), *notes, say(CLAIM))
    assert len(steps) < 40
    assert {("check", 4), ("note", 0), ("edit", 204)} <= set(steps)


def test_all_evidence_in_the_recordings_is_on_a_timeline():
    cited = 0
    for audit in audits(RECORDINGS):
        shown = {(step.actor, step.line, step.text) for turn in audit.turns for step in turn.steps}
        evidence = {(e.actor, e.line, e.text) for turn in audit.turns for claim in turn.claims for e in claim.evidence}
        assert not audit.error
        assert evidence <= shown
        cited += len(evidence)
    assert cited > 10


def test_a_requirement_is_shown_again_only_when_its_status_changes(tmp_path):
    broken = user("Fix the rate."), edit("tax.py"), say("Done.")
    [audit] = audits(
        session(
            tmp_path / "a.jsonl", user("Never edit `tax.py`."), say("Which file should I start with?"), *broken, *broken
        )
    )
    shown = [
        [step.status for step in turn.steps if "Never edit" in step.text and step.kind != "prompt"]
        for turn in audit.turns
    ]
    assert shown == [[""], ["violated"], []]
