"""What users' programs and scripts rely on. Names are added to these lists, and never taken out."""

import json
import runpy
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from claimcheck.cli.main import cli

HERE = Path(__file__).parent
TRANSCRIPT = str(HERE / "stored" / "v1" / "events.jsonl")
FLAGS = json.loads((HERE / "flags.json").read_text())


def printed(*arguments, stdin=None):
    return json.loads(CliRunner().invoke(cli, arguments, input=stdin).stdout)


def test_a_script_from_the_first_release_runs(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["users_script.py", TRANSCRIPT])
    runpy.run_path(str(HERE / "users_script.py"))
    assert capsys.readouterr().out == "fine\n"


@pytest.mark.parametrize("name", FLAGS)
def test_commands_keep_their_flags(name):
    command = cli.get_command(click.Context(cli), name)
    assert set(FLAGS[name]) <= {flag for parameter in command.params for flag in parameter.opts}


def test_check_keeps_its_fields():
    row = printed("check", "--json", TRANSCRIPT)
    assert {"path", "turn", "line", "decision", "message", "claims", "findings", "requirements"} <= set(row)
    assert {"text", "kind", "status", "match"} <= set(row["claims"][0])
    assert {"reason", "detail", "line", "rule"} <= set(row["findings"][0])
    assert {"id", "text", "active", "status", "sort", "source", "line", "replaced_by"} <= set(row["requirements"][0])


def test_classify_keeps_its_fields():
    row = printed("classify", "--jsonl", stdin='{"id": "1", "text": "Done."}\n')
    assert {"id", "done", "kinds", "sentences"} <= set(row)
    assert {"text", "act", "probability"} <= set(row["sentences"][0])
