import pytest

from claimcheck.nlp.markdown import blocks, plain


def test_items_know_their_heading_lead_in_and_place():
    *_, first, second, nested = blocks("## Checks\n\nI ran these:\n1. lint\n2. [x] tests\n   - unit")
    assert (first.heading, first.lead_in, first.position, first.ordered) == ("Checks", "I ran these:", 1, True)
    assert (second.text, second.position, second.checked, first.checked) == ("tests", 2, True, None)
    assert (nested.lead_in, nested.depth, nested.line) == ("tests", 2, 6)


def test_a_bold_line_is_a_heading_but_a_bold_sentence_is_not():
    assert [(b.kind, b.heading) for b in blocks("**Verification**\nAll good.\n\n**Done.**")] == [
        ("heading", ""),
        ("paragraph", "Verification"),
        ("paragraph", "Verification"),
    ]


def test_a_lead_in_ends_with_its_list():
    assert blocks("Ran:\n- a\n\nSomething else happened here.")[-1].lead_in == ""


def test_rows_carry_their_header():
    (row,) = blocks("| Check | Result |\n|---|---|\n| Lint | ✅ |")
    assert (row.kind, row.text, row.table_header) == ("row", "Lint | ✅", "Check | Result")


def test_quotes_and_code_are_flagged():
    found = blocks("> said\n\n```\nshown\n```\n\nmine")
    assert [(b.kind, b.quoted) for b in found] == [("paragraph", True), ("code", False), ("paragraph", False)]


def test_windows_files_and_round_bullets_read_like_plain_ones():
    assert blocks("\ufeff# Title\r\n\r\n• one\r\n• two\r\n") == blocks("# Title\n\n- one\n- two\n")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("**bold** and *stressed* and _this_", "bold and stressed and this"),
        ("see [cart.py](/home/dev/app/cart.py:3)", "see cart.py"),
        ("`a **b** [c](d)`", "`a **b** [c](d)`"),
        ("snake_case_name, __init__.py and 2 * 3 * 4", "snake_case_name, __init__.py and 2 * 3 * 4"),
        ("~~Tests pass.~~ They do not.", "They do not."),
        ('::git-push{branch="main"}', ""),
        ("std::vector{1}", "std::vector{1}"),
    ],
)
def test_plain_drops_markup_and_keeps_code(source, expected):
    assert plain(source) == expected
