import pytest

from claimcheck.nlp.requests.clauses import clauses
from claimcheck.nlp.requests.pastes import own_words


@pytest.mark.parametrize(
    "marked",
    [
        "Rename the module| and |run the linter",
        "commit| and |push",
        "Add a cache|; |keep the API as it is",
        "tag the release|, |don't publish it",
        "don't move, rename or delete the fixtures",
        "never pass --force yourself",
        "if it fails, revert it and tell me why",
        "Add the travel and leave policies to the wiki",
        "Add a banner| and |leave prices alone",
        "one rule: whenever you edit a proto, run buf lint",
        "Add logging and test coverage",
        "Add a button to pick a file and preview it",
        "benchmark it with and without the cache",
        "Run `make a and make b`",
        "I open the page and click the link",
        "Plan a week in Oslo|, |under $900|, |by train only",
    ],
)
def test_a_sentence_splits_between_requests_only(marked):
    assert clauses(marked.replace("|", "")) == marked.split("|")[::2]


@pytest.mark.parametrize(
    ("before", "pasted", "after"),
    [
        ("Fix it.\n", "```\nRun the installer.\n```", "\nKeep the port."),
        ("Reply kindly.\n\n", "> Refund me.\n> Call me.", "\n\nDon't apologise."),
        ("I get this error:\n", "Cannot start.\nDelete the lock file.", "\n\ncan you sort it out?"),
        ("Here's the review:\n\n", "Add a null check.\n\nRemove the helper.", "\n\nConstraints:\n- no new files"),
        ("", "• 1. High: the lock leaks. Release it in a finally block.", ""),
        ("Look.\n", "2031-04-02 10:00:01 retry later\n2031-04-02 10:00:02 stop the job", "\n\nDon't restart it."),
        ("", "<attachment>\nRead this first.\n</attachment>", "\nOpen a PR."),
    ],
)
def test_pasted_text_is_blanked_and_the_users_own_is_not(before, pasted, after):
    assert own_words(before + pasted + after) == before + "\n" * pasted.count("\n") + after


@pytest.mark.parametrize(
    "text", ["Fix the following:\n- the title\n- the date", "Here are the requirements:\nUse UTC."]
)
def test_a_lead_in_to_the_users_own_list_is_no_paste(text):
    assert own_words(text) == text
