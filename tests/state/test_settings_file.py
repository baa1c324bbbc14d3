import json

import pytest

from claimcheck.errors import ClaimcheckError
from claimcheck.settings import Settings
from claimcheck.state.settings_file import apply, as_table, load_settings, user_file

FULL = """version = 1
mode = "warn"
max_blocks = 3
never_stale = ["notes/", 'build\\café']
[reasons]
stale = "off"
[commands]
"make  verify" = ["tests", "lint"]
"./ci" = "tests"
"""
EXPECTED = Settings(
    mode="warn",
    max_blocks=3,
    never_stale=("notes/", "build/café"),
    reasons={"stale": "off"},
    commands={"make verify": ("tests", "lint"), "./ci": ("tests",)},
)


def test_no_file_means_the_defaults(tmp_path):
    assert load_settings(tmp_path) == Settings()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_any_editors_encoding_and_line_ends_are_read(tmp_path, encoding):
    (tmp_path / ".claimcheck.toml").write_bytes(FULL.replace("\n", "\r\n").encode(encoding))
    assert load_settings(tmp_path) == EXPECTED


def test_the_project_goes_over_the_user_and_tables_add_up(tmp_path):
    user_file().parent.mkdir(parents=True)
    user_file().write_text('mode = "strict"\nmax_blocks = 1\n[reasons]\nstale = "warn"\nscope = "warn"')
    (tmp_path / "pyproject.toml").write_text('[tool.claimcheck]\nmode = "warn"\nreasons.stale = "off"')
    assert load_settings(tmp_path) == Settings(mode="warn", max_blocks=1, reasons={"stale": "off", "scope": "warn"})


def test_the_nearest_file_inside_the_checkout_counts(tmp_path):
    for path in ("repo/.git", "repo/app/src"):
        (tmp_path / path).mkdir(parents=True)
    (tmp_path / ".claimcheck.toml").write_text('mode = "off"')
    assert load_settings(tmp_path / "repo/app/src").mode == "block"
    (tmp_path / "repo/.claimcheck.toml").write_text('mode = "warn"')
    (tmp_path / "repo/app/pyproject.toml").write_text('[project]\nname = "app"')
    assert load_settings(tmp_path / "repo/app/src").mode == "warn"


def test_a_broken_pyproject_without_our_table_is_no_fault_of_ours(tmp_path):
    (tmp_path / "pyproject.toml").write_text('[project\ndependencies = ["claimcheck-gate"]')
    assert load_settings(tmp_path) == Settings()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("mode = warn", "not valid TOML.*line 1"),
        ('mode = "Warn"', "unknown mode 'Warn'; did you mean 'warn'"),
        ("max-blocks = 1", "did you mean 'max_blocks'"),
        ("max_blocks = true", "max_blocks must be a whole number from 0 to 8"),
        ("max_blocks = 99", "from 0 to 8, not 99"),
        ("slow_seconds = nan", "slow_seconds must be a number"),
        ("version = 2", "for a newer claimcheck"),
        ('reasons = "warn"', "reasons must be a table"),
        ('[reasons]\nold = "warn"', "unknown reason 'old'; use one of: contradicted"),
        ('[commands]\nmake = "test"', "did you mean 'tests'"),
        ("never_stale = [1]", "never_stale must be a string or a list"),
    ],
)
def test_a_fault_names_the_file_and_the_cause(tmp_path, text, cause):
    (tmp_path / ".claimcheck.toml").write_text(text)
    with pytest.raises(ClaimcheckError, match=rf"\.claimcheck\.toml.*{cause}"):
        load_settings(tmp_path)


def test_settings_survive_being_stored():
    assert apply(json.loads(json.dumps(as_table(EXPECTED))), Settings()) == EXPECTED
