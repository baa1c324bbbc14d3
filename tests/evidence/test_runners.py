"""The table of tools against their output. Each file of outputs/ holds the cases of one tool.

A file gives the `row` of runners.toml that reads it, the tool's `version`, and whether the output was `recorded` from
the tool or written from its documented format. A case gives the `command`, its `exit` status and `output`, and what
they mean: the `outcome`, any counts, and the `failures` that are named. `masked` is the reading when a pipe hides the
status, if the output alone does not give the outcome.
"""

import re
import tomllib
from pathlib import Path

import pytest

from claimcheck.evidence.runners import tools
from support.story import record, run

FILES = {
    path.stem: tomllib.loads(path.read_text(encoding="utf-8"))
    for path in sorted(Path(__file__).with_name("outputs").glob("*.toml"))
}
COUNTS = ("passed", "failed", "skipped", "deselected")
SCRIPTS = {"tests": "test", "build": "build", "lint": "lint", "types": "typecheck"}
PATTERNS = ("tally", "aside", "skips", "passed", "failed", "empty", "ran", "stopped", "failures", "passes")
OPPOSITE = {
    "passed": {"failed", "empty", "interrupted", "void"},
    "failed": {"passed"},
    "interrupted": {"passed"},
    "empty": {"failed"},
}


def kind_of(file):
    return tools()[file["row"]].kinds[0] if tools()[file["row"]].kinds else "tests"


def cases(kinds=None, outcomes=OPPOSITE):
    return [
        pytest.param(kind_of(file), case, id=f"{name}: {case['name']}")
        for name, file in FILES.items()
        for case in file["case"]
        if (kinds is None or kind_of(file) in kinds) and case["outcome"] in outcomes
    ]


def reading(kind, command, output, code):
    [found] = [each for each in record(run(command, output, code)).runs if each.kind == kind]
    return found


@pytest.mark.parametrize(("kind", "case"), cases())
def test_outcome_counts_and_failing_names_are_read(kind, case):
    found = reading(kind, case["command"], case["output"], case["exit"])
    assert found.outcome == case["outcome"]
    assert list(found.summary.failures) == case.get("failures", [])
    assert {name: getattr(found.summary, name) or 0 for name in COUNTS} == {name: case.get(name, 0) for name in COUNTS}


@pytest.mark.parametrize(("kind", "case"), cases())
def test_the_output_gives_the_outcome_when_the_status_is_masked(kind, case):
    found = reading(kind, f"{case['command']} 2>&1 | tee run.log", case["output"], 0)
    assert found.outcome == case.get("masked", case["outcome"])


@pytest.mark.parametrize(("kind", "case"), cases(outcomes=("passed", "failed", "empty")))  # a signal stops `tail` too
def test_the_last_five_lines_never_turn_a_pass_into_a_failure_or_back(kind, case):
    tail = "".join(case["output"].splitlines(keepends=True)[-5:])
    found = reading(kind, f"{case['command']} 2>&1 | tail -5", tail, 0)
    assert found.outcome not in OPPOSITE[case["outcome"]]


@pytest.mark.parametrize(("kind", "case"), cases(SCRIPTS))
def test_a_script_is_read_without_knowing_its_tool(kind, case):
    for runner in ("npm run", "make"):
        found = reading(kind, f"{runner} {SCRIPTS[kind]}", case["output"], case["exit"])
        if case["outcome"] in ("passed", "failed"):
            assert found.outcome == case["outcome"]
            assert (found.summary.passed or 0, found.summary.failed) == (case.get("passed", 0), case.get("failed", 0))
        else:
            assert found.outcome != "passed"


@pytest.mark.parametrize(("kind", "case"), cases(SCRIPTS))
def test_a_script_with_a_masked_status_is_never_read_as_the_opposite(kind, case):
    found = reading(kind, f"npm run {SCRIPTS[kind]} 2>&1 | tee run.log", case["output"], 0)
    assert found.outcome not in OPPOSITE[case["outcome"]]


def test_a_tail_with_room_for_the_whole_output_still_shows_that_nothing_ran():
    output = "ok  \texample.com/shop/cart\t0.020s [no tests to run]\n"
    assert reading("tests", "go test -run Nothing ./... | tail -20", output, 0).outcome == "empty"


def test_a_build_with_no_tests_is_still_a_build():
    output = "> Task :test NO-SOURCE\n\nBUILD SUCCESSFUL in 1s\n"
    assert [reading(kind, "gradle build", output, 0).outcome for kind in ("tests", "build")] == ["empty", "passed"]


def test_every_row_that_reads_a_summary_has_samples():
    reading_rows = {name for name, tool in tools().items() if tool.calls and tool.signs}
    assert reading_rows - {file["row"] for file in FILES.values()} == set()


@pytest.mark.parametrize("tool", tools().values(), ids=tools())
def test_no_pattern_runs_on_past_the_end_of_a_line(tool):
    """`tidy` bounds the length of a line, so this keeps the time linear in the size of the output."""
    for source in (getattr(tool, field) for field in PATTERNS):
        re.compile(source)
        for wildcard in re.findall(r"\[(?:\\.|[^\]\\])+\]|\\.", source):
            assert wildcard in (r"\n", r"\A") or wildcard[1:].isdecimal() or not re.fullmatch(wildcard, "\n"), source
