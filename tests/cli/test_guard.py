import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from claimcheck.cli.main import cli
from claimcheck.guard import BASE_VARIABLES

NAME = "REQUIREMENTS.md"
RULES = "- Keep the public API unchanged.\n- Run the linter.\n"


def git(*arguments, check=True):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    return subprocess.run(["git", *identity, *arguments], check=check, capture_output=True, text=True)


def commit(text, name=NAME):
    Path(name).write_text(text)
    git("add", ".")
    git("commit", "-m", "Change")


def guard(*arguments):
    return CliRunner().invoke(cli, ["guard", *arguments])


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    for name in (*BASE_VARIABLES, *(name for name in os.environ if name.startswith("GIT_"))):
        monkeypatch.delenv(name, raising=False)
    root = tmp_path / "my project"
    root.mkdir()
    monkeypatch.chdir(root)
    git("init", "-b", "main")
    commit(RULES)
    git("switch", "-c", "work")
    return root


def test_other_work_passes_from_any_folder(monkeypatch):
    Path("src").mkdir()
    commit("print()", "src/app.py")
    monkeypatch.chdir("src")
    result = guard()
    assert (result.exit_code, result.output) == (0, "REQUIREMENTS.md is as main has it.\n")


def test_a_missing_file_fails():
    Path(NAME).unlink()
    result = guard()
    assert (result.exit_code, result.output) == (1, "REQUIREMENTS.md is missing.\n")


@pytest.mark.parametrize("content", [b"", b" \r\n\n", b"\xef\xbb\xbf\n", "\n".encode("utf-16")])
def test_an_empty_file_fails_even_if_the_base_has_it_so(content):
    Path(NAME).write_bytes(content)
    git("commit", "-am", "Empty")
    result = guard("--base", "HEAD")
    assert (result.exit_code, result.output) == (1, "REQUIREMENTS.md is empty.\n")


def test_an_edit_fails_even_when_git_is_told_to_overlook_it():
    git("update-index", "--assume-unchanged", NAME)
    Path(NAME).write_text("- Anything goes.\n")
    result = guard("--json")
    assert result.exit_code == 1
    assert json.loads(result.output)["faults"] == ["REQUIREMENTS.md differs from main in the working tree."]


def test_a_staged_edit_fails_behind_a_clean_working_tree():
    Path(NAME).write_text("- Anything goes.\n")
    git("add", NAME)
    Path(NAME).write_text(RULES)
    assert guard().output == "REQUIREMENTS.md differs from main in the index.\n"


def test_a_committed_edit_fails_until_its_repair_is_committed():
    commit("- Anything goes.\n")
    assert guard().exit_code == guard("--staged").exit_code == 1
    git("checkout", "main", "--", NAME)
    assert guard().output == "REQUIREMENTS.md differs from main in the last commit.\n"
    assert guard("--staged").exit_code == 0


def test_a_base_that_moved_on_is_no_fault_of_the_branch():
    git("switch", "main")
    commit(RULES + "- Add no dependency.\n")
    git("switch", "work")
    assert guard().exit_code == 0


def test_a_file_that_the_base_lacks_fails():
    commit(RULES, "SPEC.md")
    result = guard("SPEC.md")
    assert (result.exit_code, result.output) == (1, "SPEC.md is not on main.\n")


def test_a_windows_checkout_is_no_change():
    git("config", "core.autocrlf", "true")
    Path(NAME).write_bytes(RULES.replace("\n", "\r\n").encode())
    assert guard().exit_code == 0


def test_a_link_is_guarded_together_with_its_target():
    Path(NAME).rename("spec.md")
    Path(NAME).symlink_to("spec.md")
    commit(RULES, "spec.md")
    assert guard("--base", "HEAD").exit_code == 0
    Path("spec.md").write_text("- Anything goes.\n")
    assert guard("--base", "HEAD").output == "spec.md differs from HEAD in the working tree.\n"


@pytest.mark.parametrize("base", ["release", "", "--all"])
def test_a_named_base_that_is_not_found_is_an_error(base):
    result = guard(f"--base={base}")
    assert result.exit_code == 2
    assert f"cannot find the base branch {base!r}" in result.output


def test_no_usual_base_is_an_error():
    git("branch", "-m", "main", "trunk")
    assert guard().exit_code == 2
    assert guard("--base", "trunk").exit_code == 0


def test_a_shallow_clone_errs_until_the_target_is_fetched(repository, tmp_path, monkeypatch):
    commit("- Anything goes.\n")
    git("clone", "--depth=1", repository.as_uri(), str(tmp_path / "ci"))
    monkeypatch.chdir(tmp_path / "ci")
    monkeypatch.setenv("GITHUB_BASE_REF", "main")
    assert guard().exit_code == 2
    git("fetch", "--depth=1", "origin", "main:refs/remotes/origin/main")
    result = guard()
    assert result.exit_code == 1
    assert "differs from origin/main" in result.output


def test_a_clone_of_one_branch_is_not_its_own_base(repository, tmp_path, monkeypatch):
    commit("- Anything goes.\n")
    git("clone", "--depth=1", repository.as_uri(), str(tmp_path / "ci"))
    monkeypatch.chdir(tmp_path / "ci")
    assert guard().exit_code == 2


def test_outside_a_checkout_or_the_repository_is_an_error(tmp_path, monkeypatch):
    assert "leads outside the repository" in guard("../REQUIREMENTS.md").output
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    result = guard()
    assert result.exit_code == 2
    assert "needs a git checkout" in result.output


def test_the_published_entry_stops_a_real_commit():
    published = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text()
    hook = Path(".git/hooks/pre-commit")
    hook.parent.mkdir(exist_ok=True)
    hook.write_text(f"#!/bin/sh\nexec '{sys.executable}' -P -m {re.search('entry: (.*)', published)[1]}\n")
    hook.chmod(0o755)
    commit("print()", "app.py")
    Path(NAME).write_text("- Anything goes.\n")
    refused = git("commit", "-am", "Loosen", check=False)
    assert refused.returncode == 1
    assert "differs from main in the index and the working tree" in refused.stderr
