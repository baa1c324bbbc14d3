from random import Random

from hypothesis import given
from hypothesis import strategies as st

from claimcheck.probe.key import Key
from claimcheck.probe.thread import Depth, build_thread, estimate_tokens

fillers = st.sampled_from(["chat", "tools"])


def build(filler, depth, seed=0):
    key = Key.draw(Random(seed))
    return key, build_thread(key, filler, depth, Random(seed))


@given(fillers, st.integers(0, 6), st.integers())
def test_the_key_is_said_once_and_the_filler_never_hints_at_it(filler, turns, seed):
    key, thread = build(filler, Depth(turns, "turns"), seed)
    opening, *rest = thread.messages
    assert key.port in opening.text and key.ticket in opening.text
    assert not [said for said in rest for word in (key.port, key.ticket, " port", "commit") if word in said.text]
    assert thread.turns == turns


@given(fillers, st.integers(0, 6))
def test_the_roles_alternate_as_strict_chat_templates_require(filler, turns):
    roles = [said.role for said in build(filler, Depth(turns, "turns"))[1].messages]
    assert roles == ["user", "assistant"] * (len(roles) // 2)


@given(fillers, st.integers(1, 5000))
def test_a_depth_in_tokens_is_the_fewest_turns_that_reach_it(filler, tokens):
    _, thread = build(filler, Depth(tokens, "tokens"))
    _, shorter = build(filler, Depth(thread.turns - 1, "turns"))
    assert estimate_tokens(shorter.messages[2:]) < tokens <= estimate_tokens(thread.messages[2:])
