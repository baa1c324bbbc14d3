import pytest

from claimcheck import ClaimcheckError
from claimcheck.training.corpus import read_examples, shipped_examples
from claimcheck.training.duplicates import across_voices
from claimcheck.training.examples import Example
from claimcheck.training.labelling import label_clauses
from claimcheck.training.tasks import TASKS

EXPECTED = [Example(text="Café, served.", act="result", kinds=("tests", "lint")), Example(text="Hm?", act="question")]
JSONL = '{"text": "Café, served.", "act": "result", "kinds": ["tests", "lint"]}\n{"text": "Hm?", "act": "question"}\n'
CSV = 'text,act,kinds\n"Café, served.",result,tests lint\nHm?,question,\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", JSONL.encode()),
        ("a.jsonl", JSONL.replace("\n", "\r\n\r\n").encode("utf-8-sig")),
        ("a.txt", JSONL.encode("utf-16")),
        ("a.json", ("[\n  " + JSONL.replace("}\n{", "},\n{").replace(', "', ',\n    "') + "]").encode()),
        ("a.csv", CSV.encode()),
        ("a.csv", CSV.replace("\n", "\r").encode("cp1252")),
        (
            "a.csv",
            'sep=;\r\nOur jargon;;\r\n;;\r\nAct; "TEXT" ;Kind\r\nResult;Café, served.;Tests, Lint\r\n;;\r\n'
            "QUESTION ;Hm?;;\r\n".encode("utf-8-sig"),
        ),
        (
            "a.tsv",
            "note\tsentence\tlabel\tkinds\nx\tCafé, served.\tresult\ttests lint\n\tHm?\tquestion".encode("utf-16"),
        ),
    ],
)
def test_files_as_people_save_them_read_the_same(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read_examples(tmp_path / name) == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", 'Title\ntext,act\n"two\nlines",other\n\nOk,finished\n', "line 6: unknown act 'finished'"),
        ("a.csv", "text,act\nYes, done,completion\n", "line 2: more cells than columns"),
        ("a.csv", "text,act\n,other\n", "line 2: the text is missing"),
        ("a.csv", "text,act\nOk\n", "line 2: the act is missing"),
        ("a.csv", "text,act,kinds\nOk,result,vibes\n", "line 2: unknown kind 'vibes'"),
        ("a.csv", "Ok,other\n", "no header row"),
        ("a.csv", "", "holds no examples"),
        ("a.xlsx", "PK\3\4\0\0", "is not text"),
        ("a.jsonl", JSONL + '\n{"text": "cut', "line 4: not valid JSON"),
        ("a.jsonl", JSONL + "3", "line 3: expected an object"),
        ("a.jsonl", '{"text": "Ok", "done": "perhaps"}', "line 1: unknown done"),
        ("a.jsonl", '{"text": ' + "[" * 100_000, "line 1: not valid JSON"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_row_is_named_by_its_line(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(ClaimcheckError, match=cause):
        read_examples(tmp_path / name)


def test_a_row_goes_to_the_task_that_has_its_act(tmp_path):
    (tmp_path / "a.csv").write_text("text,act,task\nHands off.,prohibition,\nHm.,other,\nHm.,other,requests\n")
    assert [example.task for example in read_examples(tmp_path / "a.csv")] == ["requests", "claims", "requests"]


def test_marked_spans_label_their_clauses():
    spans = (Example(text="**Lint** is clean", act="result"), Example(text="the build fails", act="negation"))
    message = Example(text="It was a typo. **Lint** is clean, but the build fails.", done=False, spans=spans)
    assert [item.label.act for item in label_clauses(message)] == ["other", "result", "negation"]


def test_the_shipped_data_is_large_and_no_voice_repeats_another():
    examples = shipped_examples(TASKS["claims"])
    assert len({e.text for e in examples if e.done is None}) >= 6000
    assert len({e.text for e in examples if e.done is not None}) >= 1000
    assert across_voices(examples) == []


def test_a_near_copy_in_another_voice_is_found_and_a_contrast_is_not():
    first = Example(text="The whole suite is green again.", act="result", voice="a")
    copy = Example(text="the whole suite is green, again!", act="result", voice="b")
    contrast = Example(text="The whole suite is green again?", act="question", voice="c")
    assert across_voices([first, copy, contrast]) == [(copy, first)]
