import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimcheck.setup import jsonc

TEXTS = st.text('a/*"\\,{ é', max_size=6)
VALUES = st.recursive(
    st.none() | st.integers() | TEXTS, lambda v: st.lists(v) | st.dictionaries(TEXTS, v), max_leaves=6
)
OBJECTS = st.dictionaries(TEXTS, VALUES, max_size=4)


@given(OBJECTS, VALUES, st.sampled_from([None, 2, "\t"]), st.sampled_from(["", " // a, }\n", "/* ] */"]))
def test_remove_undoes_append_byte_for_byte(document, value, indent, comment):
    text = json.dumps(document, indent=indent)
    text = f"{text[:-1]}{comment}}}\n" if document else text
    grown = jsonc.append(text, (), value, key="new")
    assert jsonc.parse(grown) == document | {"new": value}
    assert jsonc.remove(grown, ("new",)) == text


@pytest.mark.parametrize("text", ["[1, // one\n 2, // two\n 3]", "[ // all\n1 /* a */ , 2 // b\n , 3 ]"])
@pytest.mark.parametrize("index", range(3))
def test_removing_any_element_keeps_the_others_and_every_comment(text, index):
    left = jsonc.remove(text, (index,))
    assert jsonc.parse(left) == [n for n in (1, 2, 3) if n != index + 1]
    assert left.count("/") == text.count("/")


@pytest.mark.parametrize("text", ['{"a": 1,}', '{"a": 1} /* open', '{"a": "open', "/*"])
def test_what_the_hosts_would_not_parse_is_refused(text):
    with pytest.raises(json.JSONDecodeError):
        jsonc.parse(text)
