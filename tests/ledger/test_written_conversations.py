"""The written conversations of benchmarks/fresh: what must stay in force, and what must not."""

import json
from pathlib import Path

import pytest

from support.ledgers import Agent, active, play

LINES = (Path(__file__).parents[2] / "benchmarks/fresh/ledgers.jsonl").read_text(encoding="utf-8").splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}
# docs/figures.md names the kinds of these.
KNOWN_MISSES = """
    sealed-009 sealed-026 sealed-028 sealed-030 sealed-031 sealed-034 sealed-035 sealed-036 sealed-050 sealed-052
    sealed-056 sealed-059 sealed-060 sealed-065 sealed-067 sealed-070 p-064 p-083 p-084 p-085 p-090 q-002 q-047
    r-001 r-015 r-041 r-063 r-068 r-075 r-077 r-085 r-088 w-005 w-019 w-029 w-046 x-014 x-017 x-020 x-022 x-061
    x-063 x-068 x-080 x-087 x-089
"""


@pytest.mark.parametrize("name", [name for name in CASES if name not in KNOWN_MISSES.split()])
def test_the_ledger_ends_as_labelled(name):
    case = CASES[name]
    talk = [step.get("user") or Agent(step["say"]) for step in case["events"] if "user" in step or "say" in step]
    in_force = "\n".join(active(play(*talk))).lower()
    assert [words for words in case["active"] if words.lower() not in in_force] == []
    assert [words for words in case["inactive"] if words.lower() in in_force] == []
