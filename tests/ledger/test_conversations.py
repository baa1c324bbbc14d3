"""conversations.txt has one model-labelled conversation in each paragraph.

`U` is a prompt and `A` a reply. `+` lists words that an active requirement must hold, and `-` words that none may.
"""

from pathlib import Path

import pytest

from support.ledgers import Agent, active, play

CASES = Path(__file__).with_name("conversations.txt").read_text(encoding="utf-8").strip().split("\n\n")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[2:40])
def test_live_requirements_stay_and_retired_ones_go(case):
    lines = [(line[0], line[2:].replace("\\n", "\n")) for line in case.splitlines()]
    ledger = play(*(Agent(text) if mark == "A" else text for mark, text in lines if mark in "UA"))
    expected = {words: mark == "+" for mark, text in lines if mark in "+-" for words in text.split("|")}
    held = "\n".join(active(ledger)).lower()
    assert expected
    assert {words: words.lower() in held for words in expected} == expected
