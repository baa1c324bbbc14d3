import pytest

from claimcheck import events as ev
from claimcheck.evidence.index import Index
from claimcheck.evidence.phrases import phrase
from claimcheck.evidence.record import Record
from claimcheck.words import words_of


def indexed(*events):
    record, index = Record({}), Index()
    record.root = "/repo"
    for step, event in enumerate(events):
        record.add(event, step)
        index.add(event, step, record)
    return index


@pytest.mark.parametrize("name", ["maxRetries", "MAX_RETRIES", "--max-retries", "MaxRetries", "max retries"])
def test_a_name_has_the_same_words_however_it_is_joined(name):
    assert words_of(name) == ["max", "retries"]


def test_an_edit_keeps_its_changed_lines_and_only_the_lines_near_them():
    lines = [f"line{number}" for number in range(20)]
    old, new = "\n".join([*lines, "total = a"]), "\n".join([*lines, "total = roundUp(a)"])
    (passage,) = indexed(ev.Edit(path="/repo/src/tax.py", old=old, new=new, action="write")).passages
    near = ["=line17", "=line18", "=line19"]
    assert passage.paths == ("src/tax.py",)
    assert passage.text.split("\n") == [*near, "-total a", *near, "+total round up a"]


def test_a_file_written_by_heredoc_is_an_edit():
    command = "cat > notes/plan.md <<'EOF'\nShip the exporter\nEOF"
    (passage,) = indexed(ev.Command(command=command, exit_code=0)).passages
    assert (passage.kind, passage.paths) == ("edit", ("notes/plan.md",))
    assert "+ship the exporter" in passage.text


def test_looks_failures_and_outputs_are_left_out():
    index = indexed(
        ev.Command(command="grep -rn histogram src", output="src/a.py: histogram", exit_code=0),
        ev.Read(path="src/a.py", text="histogram"),
        ev.Command(command="npm install histogram", output="not found", exit_code=1),
        ev.Command(command="pytest -q", output="histogram\n1 passed", exit_code=0),
    )
    assert [(passage.kind, passage.text) for passage in index.passages] == [("command", "+pytest q")]


def test_the_values_in_a_file_of_secrets_are_left_out():
    (passage,) = indexed(ev.Edit(path=".env.local", new="SMTP_LOGIN=hunter")).passages
    assert passage.text == "+smtp login"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("uploadToS3WithRetries()", "+upload to s3 with retries"),
        ('token = "refresh_window"', "+token refresh window"),
    ],
)
def test_what_only_looks_like_a_secret_is_indexed(text, words):
    assert indexed(ev.Edit(path="app.py", new=text)).passages[0].text == words


@pytest.mark.parametrize(
    "command",
    [
        "./deploy --password hunter2",
        f"./deploy {'x' * 80} redis://:hunter2{'y' * 100}@cache",
        "./deploy '-----BEGIN PRIVATE KEY-----\nhunter2\n-----END PRIVATE KEY-----'",
    ],
    ids=["whole", "across the cut", "across lines"],
)
def test_a_cited_command_shows_no_secret(command):
    (passage,) = indexed(ev.Command(command=command, exit_code=0)).passages
    assert "[masked]" in phrase(passage)
    assert "hunter" not in phrase(passage)


def test_a_plan_outside_the_project_only_talks_about_the_work():
    (passage,) = indexed(ev.Edit(path="/home/me/plans/next.md", new="Add a histogram", action="write")).passages
    assert passage.kind == "message"


def test_a_huge_edit_is_cut_and_says_so():
    (passage,) = indexed(ev.Edit(path="data.py", new="word\n" * 100_000)).passages
    assert passage.cut
    assert len(passage.text) < 100_000


def test_a_rewind_forgets_later_passages():
    index = indexed(ev.Prompt(text="Go."), ev.Edit(path="a.py", new="one"), ev.Edit(path="b.py", new="two"))
    index.rewind(2)
    assert [passage.paths for passage in index.between(1, 9)] == [("a.py",)]
