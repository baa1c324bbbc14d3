import pytest

from claimcheck.nlp.details import describe


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("All 1,204 tests pass.", "tests", {"scope": "all", "passed": 1204}),
        ("37 of 40 specs pass.", "tests", {"passed": 37, "total": 40}),
        ("About 200 tests pass.", "tests", {"passed": None}),
        ("The whole test suite is green.", "tests", {"scope": "whole"}),
        ("All the new tests pass.", "tests", {"scope": "some"}),
        ("The billing tests pass.", "tests", {"names": ("billing",)}),
        ("I changed `a.py`, and the tests in `tests/api` pass.", "tests", {"paths": ("tests/api",)}),
        ("All tests pass, and `ruff check .` is clean.", "lint", {"scope": "some", "commands": ("ruff check .",)}),
        ("Tests pass except the upload one.", "tests", {"excepted": True}),
        ("Committed as 1a2b3c4 and pushed to `release/2`.", "push", {"branch": "release/2", "commits": ("1a2b3c4",)}),
        ("Deployed to prod.", "deploy", {"environments": ("production",)}),
        ("Checked on www.rail.example, saved in trip.md.", "source", {"sites": ("rail.example",)}),
    ],
)
def test_a_claim_has_its_subject_scope_and_counts(text, kind, expected):
    result = describe(text, kind)
    assert {name: getattr(result, name) for name in expected} == expected


@pytest.mark.parametrize(
    ("text", "kind", "heading", "explicit"),
    [
        ("Lint, types and the build all pass.", "lint", "", True),
        ("`cargo test`", "tests", "Verification", True),
        ("`cargo test`", "tests", "Next steps", False),
        ("The test passes a nil cart to the handler in both of its cases.", "tests", "", False),
        ("I then made a second pass over the tests.", "tests", "", False),
        ("The committed snapshots are small.", "commit", "", False),
        ("The suite is green, and the branch is ready to push.", "push", "", False),
    ],
)
def test_an_explicit_claim_names_its_kind_and_its_success(text, kind, heading, explicit):
    assert describe(text, kind, heading).explicit is explicit
