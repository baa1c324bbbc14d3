import pytest

from claimcheck.nlp import tokens
from claimcheck.nlp.clauses import clauses, split_clauses
from claimcheck.nlp.code_spans import placeholder
from claimcheck.nlp.links import link
from claimcheck.nlp.reading import read
from claimcheck.nlp.sentences import sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["Done.", "It works!", "Does it?"],
        ["Use v1.2, e.g. from main.py."],
        ["Run `a. b` first (really. do)."],
        ['It printed "Stop. Go."', "Then it quit."],
        ["1. Numbered by hand."],
    ],
)
def test_sentences_end_outside_code_quotes_and_brackets(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_line_break_ends_a_sentence_unless_the_text_is_wrapped():
    assert sentences("lint ok\ntests ok") == ["lint ok", "tests ok"]
    wrapped = "This paragraph was wrapped by an editor at a fixed width, in the\nmiddle of a sentence."
    assert sentences(wrapped) == [wrapped.replace("\n", " ")]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Tests pass but I couldn't run the build", ["Tests pass", "but I couldn't run the build"]),
        ("Lint is clean; the build fails.", ["Lint is clean", "the build fails."]),
        ("Lint passes, the build fails.", ["Lint passes", "the build fails."]),
        ("Committed, not pushed.", ["Committed", "not pushed."]),
        ("Tests pass (I did not run the build).", ["Tests pass", "(I did not run the build)."]),
    ],
)
def test_clauses_that_can_differ_in_act_are_cut_apart(sentence, expected):
    assert split_clauses(sentence) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "Tests pass (2 skipped).",
        "All tests pass, except the flaky one that fails on main.",
        "All but two tests pass.",
        "10 passed, 2 failed.",
        "Lint, types and tests pass.",
        "If lint passes, the build will run.",
        "The build passed, didn't it?",
        "Tests that pass alone and fail together share state.",
    ],
)
def test_what_qualifies_a_clause_stays_with_it(sentence):
    assert split_clauses(sentence) == [sentence]


def test_a_block_of_commands_reads_as_a_list_and_a_log_does_not():
    assert [c.text for c in clauses("Ran:\n```\ngo test ./...\ngo vet ./...\n```")[1:]] == [
        "`go test ./...`",
        "`go vet ./...`",
    ]
    assert clauses("Ran:\n```\n12 passed\n```")[1].verbatim


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("CI=1 pnpm run test:unit", "xcmdtests"),
        ("./gradlew spotlessCheck test", "xcmdlint xcmdtests"),
        ("cargo fmt --check && cargo build", "xcmdlint xcmdbuild"),
        ("npx tsc --noEmit", "xcmdtypes"),
        ("ruff check tests", "xcmdlint"),
        ("mkdocs build", "xcmdbuild"),
        ("git status", "xcmd"),
        ("src/build.py", "xpath"),
        ("tests/test_cart.py", "xtestname"),
        ("buildIndex()", "xcode"),
        ("4f7a2c9", "xhash"),
        ("tests passed", "xprose"),
    ],
)
def test_code_stands_for_its_sort(code, expected):
    assert placeholder(f"`{code}`") == expected


def test_words_are_spacys_tokens():
    text = "don't stop: it cannot fail, etc. (x-ray) wait, okay. dont"
    assert tokens.words(text) == [token.text for token in tokens.english()(text)]


def test_phrases_are_joined_and_operators_have_a_scope():
    reading = read("It no longer fails, and it should pass")
    scopes = dict(zip(reading.words, reading.scopes, strict=True))
    assert (scopes["no longer"], scopes["fails"], scopes["pass"]) == ("", "-", "may")


def test_phrases_still_match_after_the_vocabulary_is_renewed():
    read("It is taken care of")
    tokens.english.cache_clear()
    assert "taken care of" in read("That is taken care of too").words


def test_a_check_is_linked_to_its_own_outcome():
    reading = read("The build tests and lint pass")
    links = {word: link(reading, at) for at, word in enumerate(reading.words) if reading.kinds[at]}
    assert links == {"build": "modifier", "tests": "subject good", "lint": "subject good"}
