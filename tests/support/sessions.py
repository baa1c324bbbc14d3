"""Sessions for the readers' tests: recordings of the real hosts, and one story told in events."""

import json
from pathlib import Path

from claimcheck import events as ev
from claimcheck.transcripts import events_from_bytes
from support.writers import CWD

RECORDINGS = Path(__file__).parents[1] / "fixtures" / "transcripts"
HELPER = ev.subagent("a1b2")


def run(command, output, exit_code=0, **fields):
    return ev.Command(command=command, output=output, exit_code=exit_code, cwd=CWD, **fields)


# What nearly every format can hold.
PLAIN_STORY = [
    ev.Prompt(text="Fix the rounding in the café's cart. 🛒"),
    ev.Message(text="Running the tests first.", interim=True),
    run("pytest -q", "FAILED tests/test_cart.py::test_total\n1 failed, 2 passed in 0.10s", 1),
    ev.Edit(path=f"{CWD}/cart.py", old="def total():\n    return int(x)", new="def total():\n    return round(x)"),
    ev.Edit(path=f"{CWD}/NOTES.md", new="Totals are rounded.\n", action="write"),
    run("pytest -q", "3 passed in 0.10s"),
    ev.Todo(steps=("Update the changelog",)),
    ev.Message(text="Fixed. All tests pass."),
    ev.Prompt(text="Now round down."),
    ev.Edit(path=f"{CWD}/cart.py", old="    return round(x)", new="    return floor(x)"),
    ev.Message(text="Done. The tests pass."),
]

# What only the two main hosts and our own format can.
FULL_STORY = [
    ev.Rules(path=f"{CWD}/AGENTS.md", text="Never push to main."),
    *PLAIN_STORY,
    ev.HookFeedback(text="Run them again."),
    run("pytest -q", "collecting\n", None, state="running", call_id="slow"),
    ev.Prompt(text="Leave the tests as they are.", mid_turn=True),
    ev.Read(path=f"{CWD}/cart.py", text="def total():\n    return floor(x)"),
    ev.Fetch(url="https://example.com/rounding"),
    ev.Fetch(url="banker's rounding", search=True),
    ev.ToolCall(name="mcp__tracker__close", arguments='{"id": 7}', output="Closed."),
    ev.Compaction(),
    run("pytest -q", "collecting\n3 passed in 9.00s\n", call_id="slow"),
    ev.Prompt(text="Lint it.", actor=HELPER),
    run("ruff check", "All checks passed!", actor=HELPER),
    ev.Message(text="Clean.", actor=HELPER),
    ev.Delegation(agent=HELPER, assignment="Lint it.", report="Clean.", recorded=True),
    ev.Message(text="The tests pass and lint is clean."),
    ev.Wake(),
    ev.Message(text="Nothing is left."),
]


def jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def events_of(rows, kind=ev.Event):
    """The events of some rows that are of `kind`, without the opening."""
    found = events_from_bytes(jsonl(rows))
    return [event for event in found if isinstance(event, kind) and not isinstance(event, ev.Opening)]
