"""The tools as installed, so that a release that rewords its summary is noticed."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from support.story import record, run

PYTEST = "def test_adds(): pass\ndef test_total(): assert {} == 10\n"
UNITTEST = "import unittest\nclass Cart(unittest.TestCase):\n    def test_total(self): assert {} == 10\n"
NODE = "require('node:test')('total', () => require('node:assert').equal({}, 10));\n"


@pytest.fixture
def shell(tmp_path):
    """Run a command with its status hidden by a pipe, so that only its output can tell how it ended."""
    env = {
        "HOME": os.environ["HOME"],
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
        "GIT_CONFIG_NOSYSTEM": "1",
    }

    def last_run(command):
        command += " 2>&1 | cat"
        done = subprocess.run(command, shell=True, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8")
        return record(run(command, done.stdout, done.returncode)).runs[-1]

    return last_run


@pytest.mark.parametrize(
    ("command", "name", "source", "wrong", "failure", "passed"),
    [
        ("python -m pytest", "test_cart.py", PYTEST, "9", "test_cart.py::test_total", 2),
        ("python -m unittest", "test_cart.py", UNITTEST, "9", "test_total", 1),
        ("python -m mypy --cache-dir .cache cart.py", "cart.py", "total: int = {}\n", "'9'", "cart.py", None),
        ("python -m ruff check .", "cart.py", "total = {}\n", "unknown", None, None),
        pytest.param("node --test", "cart.test.js", NODE, "9", "total", 1, marks=pytest.mark.e2e),
    ],
    ids=["pytest", "unittest", "mypy", "ruff", "node"],
)
def test_a_check_fails_and_then_passes(shell, tmp_path, command, name, source, wrong, failure, passed):
    (tmp_path / name).write_text(source.format(wrong))
    before = shell(command)
    (tmp_path / name).write_text(source.format("10"))
    after = shell(command)
    assert (before.outcome, before.summary.failures) == ("failed", (failure,) if failure else ())
    assert (after.outcome, after.summary.passed) == ("passed", passed)
    assert after.summary.line


def test_git_commits_and_pushes(shell, tmp_path):
    (tmp_path / "cart.py").write_text("total = 10\n")
    commit = "git -c user.name=dev -c user.email=dev@example.com commit -m Start"
    first = shell(f"git init -q -b main && git init -q --bare origin.git && git add cart.py && {commit}")
    assert (first.outcome, "main" in first.places) == ("passed", True)
    assert shell(commit).outcome == "failed"
    pushed = shell("git push origin.git main")
    assert (pushed.outcome, pushed.places) == ("passed", {"main"})
    assert shell(f"{commit}ed --amend && git push origin.git main").outcome == "failed"
