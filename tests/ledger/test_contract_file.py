import copy
import json
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from claimcheck.errors import ClaimcheckError
from claimcheck.ledger.contract_file import parse_contract
from claimcheck.ledger.records import Proof

SCHEMA = json.loads(files("claimcheck.ledger").joinpath("contract.schema.json").read_text())
VALIDATOR = Draft202012Validator(SCHEMA)
SOUND = {
    "$schema": "contract.schema.json",
    "version": 1,
    "requirements": [
        {"text": "The billing tests pass.", "evidence": {"command": "pytest billing"}},
        {"text": "Write the notes.", "evidence": {"file": ".\\docs\\notes.md"}},
        {"text": "Check the fare.", "evidence": {"site": "WWW.Amtrak.com"}},
        {"text": "Add no dependency.", "sort": "prohibition"},
    ],
    "sources": [{"path": "PLAN.md", "role": "plan", "sha256": "A" * 64}],
}
ODD = [
    None,
    True,
    0,
    1,
    1.0,
    2,
    "",
    " \n",
    "x",
    "plan",
    "limit",
    "x" * 2001,
    "a" * 64,
    "a" * 64 + "\n",
    "a.com\n",
    [],
    {},
]
ODD += ["/etc/x", "../x", "a/../b", "a\\..", "a..b", "C:x", "~/x", "a\tb", "https://a.com/", {"file": "a", "site": "b"}]
ABSENT = object()


def places(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield (*path, key)
        yield from places(child, (*path, key))
    if isinstance(value, dict):
        yield (*path, "extra")


def altered(path, value):
    document = parent = copy.deepcopy(SOUND)
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = value
    if value is ABSENT:
        del parent[path[-1]]
    return document


def parses(document):
    try:
        parse_contract(json.dumps(document))
    except ClaimcheckError:
        return False
    return True


def test_a_sound_contract_is_read_with_its_defaults():
    Draft202012Validator.check_schema(SCHEMA)
    VALIDATOR.validate(SOUND)
    contract = parse_contract(json.dumps(SOUND))
    assert [(term.sort, term.proof) for term in contract.terms] == [
        ("check", Proof(command="pytest billing")),
        ("deliverable", Proof(file="docs/notes.md")),
        ("check", Proof(site="amtrak.com")),
        ("prohibition", None),
    ]
    assert contract.sources[0].sha256 == "a" * 64


def test_the_schema_and_the_parser_agree_on_every_altered_field():
    documents = [altered(path, value) for path in places(SOUND) for value in (*ODD, ABSENT)]
    assert [document for document in documents if parses(document) != VALIDATOR.is_valid(document)] == []
    assert {parses(document) for document in documents} == {True, False}


@settings(max_examples=200)
@given(st.sampled_from(list(places(SOUND))), st.text("a./\\:~ \n-é", max_size=6))
def test_the_schema_and_the_parser_agree_on_any_spelling(path, text):
    document = altered(path, text)
    assert parses(document) == VALIDATOR.is_valid(document)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("[]", "must be an object"),
        ('{"version": 2, "terms": []}', "version is 2"),
        ('{"version": 1, "requirements": [], "requirements": []}', '"requirements" stands twice'),
        (json.dumps(altered(("requirements", 1, "evidence"), {"files": "a"})), r"requirements\[1\].evidence .*files"),
        (json.dumps(altered(("sources", 0, "role"), "notes")), r"sources\[0\].role must be one of instructions"),
    ],
    ids=lambda value: value[:30],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(ClaimcheckError, match=cause):
        parse_contract(text)
