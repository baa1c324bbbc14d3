"""A program written against the first release. It must keep running, so add to it but never change what is here."""

import sys

from claimcheck import ClaimcheckError, Context, Session, Settings, classify, gate, match, read_events
from claimcheck.events import Command, Edit, Message, Opening, Prompt
from claimcheck.transcripts import Transcript, event_from_json, event_to_json, events_from_bytes

path = sys.argv[1]
events = [
    Opening(cwd="/app"),
    Prompt(text="Fix the rounding. Don't touch schema.sql.", line=1),
    Command(command="pytest billing/", output="3 passed in 0.1s", exit_code=0, line=2),
    Edit(path="/app/billing/tax.py", old="int(x)", new="round(x)", line=3),
    Message(text="Fixed. The tests pass.", line=4),
]

verdict = gate(events)
claim, finding, rule = verdict.claims[0], verdict.findings[0], verdict.requirements[-1]
assert (verdict.decision, verdict.turn, verdict.line, verdict.text) == ("block", 1, 4, "Fixed. The tests pass.")
assert (claim.text, claim.kind, claim.status, claim.match.outcome) == (
    "The tests pass.",
    "tests",
    "unbacked",
    "unbacked",
)
assert (finding.reason, finding.line, finding.rerun) == ("stale", 3, "pytest billing/")
assert finding.detail in verdict.message
assert (rule.id, rule.text, rule.active, rule.status) == ("R2", "Don't touch schema.sql.", True, "met")

context = Context(settings=Settings(mode="block", never_stale=("billing/",), commands={}))
assert gate(events, final_message="The tests pass.", context=context, actor="agent", due_only=True).decision == "allow"

session = Session(context)
session.feed(events)
assert gate(session).decision == "allow"

said = classify("Done. All 3 tests pass.", model=None)
assert (said.done, said.kinds, said.waiting, said.deferred, said.known_language) == (
    True,
    ["tests"],
    False,
    False,
    True,
)
assert ([s.act for s in said.sentences], said.results[0].passed, said.disclosures) == (["completion", "result"], 3, [])

found = match("Run the tests in billing/", events[:3], context=None)
assert (found.outcome, found.subject, found.scope, found.reason, found.evidence[0].line) == ("backed", 1, 1, None, 2)

transcript = Transcript(path)
with open(path, "rb") as file:  # noqa: PTH123
    assert list(transcript.read()) == list(read_events(path)) == list(events_from_bytes(file.read()))
assert (transcript.format, transcript.skipped, transcript.rewritten()) == ("claimcheck-events", 0, False)
assert event_from_json(event_to_json(events[2])) == events[2]
assert gate(path).decision == "block"

try:
    gate(path + ".missing")
except ClaimcheckError:
    print("fine")
