import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimcheck.evidence.shell import parse
from claimcheck.evidence.wrappers import unwrap
from support.story import record, run


def step_of(script, program="pytest", shell="bash"):
    return next(step for step in parse(script, shell) if step.argv[0] == program)


@pytest.mark.parametrize(
    ("script", "proven"),
    [
        ("pytest", True),
        ("cd api && pytest && echo fine", True),
        ("(source .venv/bin/activate && pytest)", True),
        ("pytest || exit 1", True),
        ("set -o pipefail; pytest | tail -3", True),
        ("set -e\npytest\necho fine", True),
        ("bash -lc 'pytest -q'", True),
        ("pytest | tail -3", False),
        ("pytest || true", False),
        ("pytest; echo fine", False),
        ("pytest &", False),
        ("false || pytest", False),
        ("if pytest; then echo fine; fi", False),
        ("{ pytest; } 2>&1 | head", False),
    ],
)
def test_an_exit_status_of_zero_proves_only_unmasked_steps(script, proven):
    assert step_of(script).proven is proven


def test_arguments_after_a_redirect_are_arguments():
    step = step_of("cd a && pytest 2>&1 -k foo > out.log | tail")
    assert (step.argv, step.folder, step.writes) == (("pytest", "-k", "foo"), "a", ("out.log",))


def test_a_heredoc_is_input_and_what_follows_it_still_runs():
    steps = parse("python - <<EOF && pytest\nprint('mypy')\nEOF\nruff check")
    assert [step.argv[0] for step in steps] == ["python", "pytest", "ruff"]
    assert steps[0].stdin == "print('mypy')"


def test_lines_after_a_long_pipeline_are_commands_of_their_own():
    steps = parse("go test ./... | grep -v cached | tail -8\necho lint\ngo vet \\\n ./... 2>&1 | tail")
    assert [step.argv for step in steps][2:5] == [("tail", "-8"), ("echo", "lint"), ("go", "vet", "./...")]


def test_variables_and_loops_are_expanded():
    steps = parse('D=tests; for n in a b; do pytest "$D/test_${n}.py"; done')
    assert [step.argv[1] for step in steps] == ["tests/test_a.py", "tests/test_b.py"]


def test_a_subshell_keeps_its_folder_to_itself():
    assert [step.folder for step in parse("(cd web && npm test); pytest")] == ["web", ""]


def test_plain_powershell_is_understood():
    step = step_of(r"Set-Location api; $env:CI = 1; & pytest tests\unit | Select-Object -Last 5", shell="powershell")
    assert (step.argv, step.folder, step.piped) == (("pytest", "tests/unit"), "api", True)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("uv run --with x pytest -q", "pytest -q"),
        ("timeout -k 5 60 poetry run python3.12 -m pytest", "pytest"),
        ("env CI=1 npx --yes jest@29", "jest"),
        ("docker compose exec -e A=1 app bundle exec rspec", "rspec"),
        ("node node_modules/mocha/bin/mocha.js", "mocha"),
        ("pnpm --filter web run test", "pnpm test"),
        ("pnpm vitest run", "vitest run"),
        ("make -j 4 build lint", "make build lint"),
        ("git -C api push", "git push"),
    ],
)
def test_wrappers_come_off(command, words):
    assert " ".join(unwrap(parse(command)[0].argv).words) == words


@pytest.mark.parametrize(
    "command", ["echo pytest", "grep -rn pytest .", "cat old.log", "which pytest", "pytest --version", "# pytest"]
)
def test_speaking_of_a_tool_runs_no_test(command):
    assert record(run(command, "12 passed in 0.4s")).runs == []


PIECES = [
    "pytest",
    "git",
    "cd",
    "sed -i",
    "mv",
    "npm",
    "run",
    "for x in",
    "do",
    "done",
    "<<E",
    "E",
    "bash -c",
    "é",
    "-",
]


@given(st.lists(st.sampled_from([*PIECES, *"|&;()<>{}$'\"`\\\n =\x00", "&&", "||", "$("]), max_size=30))
def test_any_script_is_read_without_a_crash(pieces):
    facts = record(run(" ".join(pieces), "1 failed", 1), run("".join(pieces), "", 0, shell="powershell"))
    assert all(fact.outcome != "passed" for fact in facts.runs if fact.at[0] == 0 and fact.kind == "tests")


@pytest.mark.parametrize("unit", ["(", "a | ", "$(", "a && ", "<<A ", "'", "{ ", "x=$x$x;", "for a in 1 2 3; do "])
def test_a_megabyte_of_syntax_yields_a_bounded_number_of_steps(unit):
    assert len(parse("x=aa;" + unit * (1_000_000 // len(unit)))) <= 200
