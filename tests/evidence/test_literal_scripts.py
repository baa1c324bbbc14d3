import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimcheck.evidence import literal_scripts
from claimcheck.evidence.shell import parse

WORDS = st.sampled_from(
    [
        "-q",
        "./...",
        "2",
        "--run=A",
        "*.py",
        "~/x",
        "''",
        "'a | b'",
        '"a; b"',
        r'"a\|b"',
        "-k'a b'\"c'\"",
        "'$x é'",
        "-c",
    ]
)
COMMANDS = st.builds(
    lambda name, words, errors: " ".join([name, *words]) + errors,
    st.sampled_from(["pytest", "./ci.sh", "cd", "bash", "set -e", "set -o pipefail", "tail", "time", "test"]),
    st.lists(WORDS, max_size=3),
    st.sampled_from(["", " 2>&1", " 2>/dev/null"]),
)


@settings(max_examples=200)
@given(st.lists(st.tuples(COMMANDS, st.sampled_from([" && ", " | ", "; ", "|"])), min_size=1, max_size=4), COMMANDS)
def test_a_literal_line_is_read_as_the_grammar_reads_it(commands, last):
    script = "".join(command + operator for command, operator in commands) + last
    assert literal_scripts.split(script)
    assert literal_scripts.split(f"{script}\n") is None
    assert parse(script) == parse(f"{script}\n")


@pytest.mark.parametrize(
    "script",
    ["a || b", "a &", "a &&", "a > log", "a $b", 'a "$b"', r'a "b\"c"', "a 'b", "A=1 a", "a # b", "if a; then b; fi"],
)
def test_any_other_line_is_left_to_the_grammar(script):
    assert literal_scripts.split(script) is None
