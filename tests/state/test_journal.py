from concurrent.futures import ThreadPoolExecutor

import pytest

from claimcheck.errors import ClaimcheckError
from claimcheck.state.journal import Journal


@pytest.fixture
def journal(tmp_path):
    return Journal(tmp_path / "journal.jsonl")


def test_a_line_torn_at_any_byte_harms_no_other(journal):
    journal.append("note", n=1)
    whole = journal.path.read_bytes()
    for cut in range(1, len(whole) - 1, 7):
        journal.path.write_bytes(whole + whole[:cut])
        journal.append("note", n=2)
        assert [entry.number("n") for entry in journal.entries()] == [1, 2]
        assert journal.damaged_lines() == 1


def test_writers_at_once_lose_nothing(journal):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: journal.append("note", n=n, text="x" * 20_000), range(24)))
    assert sorted(entry.number("n") for entry in journal.entries("note")) == list(range(24))


def test_secrets_are_masked_at_any_depth(journal):
    token = "ghp_" + "a1" * 18
    journal.append("note", kind="tests", rows=[{"text": f"use {token}"}])
    assert journal.entries()[0].fields == {"kind": "tests", "rows": [{"text": "use [masked]"}]}


def test_a_newer_format_is_refused_and_not_skipped(journal):
    journal.path.write_text('{"version": 2, "kind": "control"}\n')
    with pytest.raises(ClaimcheckError, match="newer claimcheck"):
        journal.entries()


def test_a_failed_append_names_the_file(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ClaimcheckError, match=r"cannot write to .*journal\.jsonl"):
        Journal(tmp_path / "file" / "journal.jsonl").append("note")
