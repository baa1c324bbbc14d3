import pytest

from claimcheck import files
from claimcheck.events import Command
from claimcheck.evidence import diffs
from support.story import FAILED, PASSED, ROOT, edit, read, record, run


def outcomes(*events, **options):
    return {fact.kind: fact.outcome for fact in record(*events, **options).runs}


@pytest.mark.parametrize(
    ("command", "output", "code", "expected"),
    [
        ("pytest | tail -2", FAILED, 0, {"tests": "failed"}),
        ("pytest; grep -r TODO src", PASSED, 1, {"tests": "passed"}),
        ("pytest | head -1", "collecting", 0, {"tests": "hidden"}),
        ("pytest > /dev/null; echo exit=$?", "exit=0", 0, {"tests": "passed"}),
        ("pytest > /dev/null; echo exit=$?", "exit=1", 0, {"tests": "failed"}),
        ("pytest > /dev/null && echo fine || echo broken", "fine", 0, {"tests": "passed"}),
        ("timeout 5 pytest", "....", 124, {"tests": "interrupted"}),
        ("pytest", "bash: pytest: command not found", 127, {"tests": "void"}),
        ("go test ./... | grep FAIL", "", 1, {"tests": "passed"}),
        ("tsc --noEmit | tail", "", 0, {"types": "passed"}),
        ("tsc --noEmit | grep Cart || true", "", 0, {"types": "hidden"}),
        ("ruff check && pytest", "Found 2 errors.", 1, {"lint": "failed"}),
        ("eslint . && pytest", FAILED, 1, {"lint": "passed", "tests": "failed"}),
        ("eslint . && tsc", "out of memory", 1, {"lint": "unknown", "types": "unknown"}),
        ("./ship-it.sh", "fine", 0, {"script": "passed"}),
        ("make test | head -1; echo OK", "cc -o t t.c\nOK", 0, {"tests": "hidden"}),
    ],
)
def test_each_step_gets_its_own_outcome(command, output, code, expected):
    found = outcomes(run(command, output, code))
    assert {kind: found[kind] for kind in found if kind != "build"} == expected


@pytest.mark.parametrize(
    ("before", "output"),
    [
        ([], "> app@1.0.0 check\n> eslint . && tsc --noEmit"),
        ([read("package.json", '{"scripts": {"check": "npm run a && tsc", "a": "eslint ."}}')], ""),
        ([run("npm run check", "> eslint . && tsc --noEmit")], ""),
    ],
    ids=["echoed", "read", "seen before"],
)
def test_a_script_is_known_by_what_it_runs(before, output):
    facts = record(*before, run("npm run -s check", output))
    assert {fact.kind for fact in facts.runs if fact.at[0] == len(before)} == {"lint", "types"}


@pytest.mark.parametrize(
    "end", ["?   \tshop/web\t[no test files]", "--- SKIP: TestLoad (0.00s)\nPASS\nok  \tshop\t0.002s"]
)
def test_the_end_of_a_log_does_not_show_that_no_test_ran(end):
    assert outcomes(run("go test -v ./... > run.log && tail -3 run.log", end)) == {"tests": "passed"}


def test_a_makefile_that_was_read_explains_its_targets():
    makefile = read("Makefile", "ci: style\n\t@pytest -q\n\nstyle:\n\truff check .\n")
    assert outcomes(makefile, run("make ci")) == {"lint": "passed", "tests": "passed"}


def test_settings_declare_a_command():
    assert outcomes(run("./gauntlet --all", "", 1), commands={"./gauntlet": ("tests",)}) == {"tests": "failed"}


def test_a_commit_hook_is_evidence():
    output = "ruff.................Passed\nmypy.................Failed"
    found = outcomes(run("git commit -m x", output, 1))
    assert found == {"commit": "failed", "lint": "passed", "types": "failed"}


def test_a_background_command_ends_where_it_started():
    started = Command(command="pytest", state="running", call_id="job")
    facts = record(started, edit("cart.py"), run("pytest", PASSED, call_id="job"))
    assert [(fact.outcome, fact.at[0]) for fact in facts.runs] == [("passed", 0)]


def test_the_log_of_a_run_in_this_record_is_its_output():
    assert outcomes(run("pytest > t.log 2>&1 || true"), run("tail t.log", FAILED)) == {"tests": "failed"}


@pytest.mark.parametrize(
    ("command", "output", "paths"),
    [
        ("sed -i.bak -e 's/a/b/' src/a.py", "", ["src/a.py"]),
        ("sed -n 1,5p src/a.py", "", []),
        ("cd src && echo x >> a.py", "", ["src/a.py"]),
        ("git mv a.py lib/", "", ["lib/a.py", "a.py"]),
        ("git apply <<P\n+++ b/src/a.py\nP", "", ["src/a.py"]),
        ("git merge main", " src/a.py | 2 +-\n 1 file changed", ["src/a.py"]),
        ("git pull", "Already up to date.", []),
        ("go generate ./...", "", ["."]),
        ("npm install left-pad", "", ["package.json"]),
        ("npm install", "", []),
        ("python - <<P\np = 'src/a.py'\nopen(p, 'w').write('')\nP", "", ["src/a.py"]),
    ],
)
def test_changes_through_the_shell_are_followed(command, output, paths):
    assert [change.path for change in record(run(command, output)).changes if change.sure] == paths


@pytest.mark.parametrize(
    ("path", "old", "new", "cosmetic"),
    [
        ("a.py", "x = 1", "# why\nx = 1  # one", True),
        ("a.py", 'def f():\n    """Old."""', 'def f():\n    """New."""', True),
        ("a.py", 'q = """SELECT 1"""', 'q = """SELECT 2"""', False),
        ("a.ts", "f(a, b)", "f(\n  a,\n  b,\n)", True),
        ("a.ts", 'get("http://a")', 'get("http://b")', False),
        ("package.json", '  "version": "1.0.0",', '  "version": "1.0.1",', True),
        ("a.go", "return 1", "return 2", False),
    ],
)
def test_comments_and_layout_are_cosmetic(path, old, new, cosmetic):
    assert diffs.is_cosmetic(path, old, new) is cosmetic


@pytest.mark.parametrize(
    ("path", "folder", "root", "expected"),
    [
        ("../b.py", "src/a", ROOT, "src/b.py"),
        ("~/project/a.py", "", ROOT, "a.py"),
        (r"C:\work\app\src\a.py", "", r"c:\work\app", "src/a.py"),
        ("/etc/hosts", "", ROOT, "/etc/hosts"),
    ],
)
def test_paths_are_seen_from_the_project(path, folder, root, expected):
    assert files.resolve(path, folder, root) == expected


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("pytest --collectonly", "2 tests collected in 0.08s", {"tests": "empty"}),
        ("npm test -- --listTests", "a.test.js", {"tests": "empty"}),
        ("tsc --noCheck", "", {"types": "empty"}),
        ("ruff check --exit-zero . > /dev/null", "", {"lint": "empty"}),
        (
            "ruff check .",
            "warning: No Python files found under the given path(s)\nAll checks passed!",
            {"lint": "empty"},
        ),
        ("ansible-playbook site.yml", "PLAY [web] ***\nskipping: no hosts matched", {"deploy": "empty"}),
        ("pnpm --filter ui typecheck", 'None of the selected packages has a "typecheck" script', {"types": "empty"}),
        ("biome check .", "Checked 0 files in 1ms. No fixes applied.", {"lint": "empty"}),
        ("go vet ./...", 'go: warning: "./..." matched no packages', {"lint": "empty"}),
        ("go vet ./a/... ./b/...", 'go: warning: "./b/..." matched no packages', {"lint": "passed"}),
        ("make -n test", "pytest tests", {"tests": "empty"}),
        ("make test", "make: Nothing to be done for 'test'.", {"tests": "empty"}),
        ("make build", "make: Nothing to be done for 'build'.", {"build": "passed"}),
        ("npm test", "\n> shop@1.0.0 test\n> echo none yet\n\nnone yet\n", {"tests": "empty"}),
        ("npm run lint --if-present", "", {"lint": "unknown"}),
        ("mvn verify", "[INFO] Tests are skipped.\n[INFO] BUILD SUCCESS", {"tests": "empty", "build": "passed"}),
        ("flake8 --exit-zero", "", {"lint": "passed"}),
        ("git push --dry-run", "", {}),
        ("tsc --version", "Version 5.9.2", {}),
    ],
)
def test_a_run_that_checks_nothing_is_empty(command, output, expected):
    assert outcomes(run(command, output)) == expected


@pytest.mark.parametrize(
    ("command", "output", "outcome"),
    [
        ("flake8 --exit-zero", "./a.py:1:1: F401 'os' imported but unused", "failed"),
        ("go test ./...", "--- FAIL: TestTotal (0.00s)\nFAIL\nFAIL\tshop\t0.1s", "failed"),
        ("tsc", "a.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'.", "failed"),
        ("go test -v", "--- FAIL: TestOfAFixture (0.00s)\nPASS\nok  \tshop\t0.1s", "passed"),
        ("npm run -s typecheck", "a.ts(1,7): error TS2322: Type 'string' is not a number.", "failed"),
        ("terraform validate | tail", "│ Error: Unsupported argument", "failed"),
        ("pytest -qq | tail -2", "..F..   [ 50%]\n.....   [100%]", "failed"),
        ("pytest -qq | tail -2", ".....   [100%]", "passed"),
        ("eslint .", "✖ 2 problems (2 errors, 0 warnings)", "failed"),
        ("next build | tail", "✓ Compiled successfully in 2.8s\nFailed to type check.", "failed"),
        ("cat old.log; tsc", "a.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'.", "passed"),
    ],
)
def test_a_tools_own_report_of_failure_beats_an_exit_status_of_zero(command, output, outcome):
    assert list(outcomes(run(command, output)).values()) == [outcome]


@pytest.mark.parametrize(
    ("command", "output", "code", "expected"),
    [
        ("gh pr create -b 'After /pull/7'", "https://github.com/a/b/pull/42", 0, ("pr", "passed", {"#42"})),
        ("gh pr merge 42 --squash", "", 0, ("merge", "passed", {"#42"})),
        ("gh pr merge 42 --auto", "", 0, ("merge", "unknown", {"#42"})),
        ("gh pr merge 42 -d", "fatal: 'main' is already used by worktree", 1, ("merge", "unknown", {"#42"})),
        ("git merge -m done fix", "Fast-forward", 0, ("merge", "passed", {"fix"})),
    ],
)
def test_a_pull_request_or_merge_names_what_it_reached(command, output, code, expected):
    assert [(fact.kind, fact.outcome, fact.places) for fact in record(run(command, output, code)).runs] == [expected]


@pytest.mark.parametrize(
    ("between", "merges"), [("git add -A", ["failed", "passed"]), ("git merge --abort", ["failed"])]
)
def test_a_commit_concludes_a_merge_that_met_a_conflict(between, merges):
    conflict = run("git merge fix", "Automatic merge failed; fix conflicts and then commit the result.", 1)
    facts = record(conflict, run(between), run("git commit -m x", "[main 7d21c0e] x"))
    assert [fact.outcome for fact in facts.runs if fact.kind == "merge"] == merges


def test_a_first_commit_in_chinese_names_its_branch():
    assert record(run("git commit -m x", "[main（根提交） 2509862] x")).runs[0].places == {"main", "2509862"}


@pytest.mark.parametrize(
    ("command", "output", "code", "expected"),
    [
        ("pytest tests/test_tax.py && pytest tests/test_cart.py", f"{PASSED}\n{FAILED}", 1, ["unknown", "failed"]),
        (
            "cargo test && cargo clippy",
            "test result: ok. 3 passed; 0 failed\nerror: could not compile `shop` (lib)",
            101,
            ["unknown", "failed"],
        ),
        ("cargo test --no-run", "Finished `test` profile target(s) in 1s", 0, ["passed", "empty"]),
        ("cargo test a b", "error: unexpected argument 'b' found", 1, ["void"]),
        ("tsc | grep -v 'npm notice'", "", 1, ["passed"]),
        ("tsc | tail", "node_modules/a/b.d.ts(1,7): error TS2307: Cannot find module", 0, ["unknown"]),
        ("cargo test", "   Compiling libc v0.2.1\n", None, ["running"]),
        ("tsc | grep -v legacy.ts", "", 1, ["unknown"]),
        ("uv --project api run python -X dev -m unittest", "Ran 3 tests in 0.1s\n\nOK", 0, ["passed"]),
    ],
)
def test_a_failure_is_laid_only_on_the_step_that_surely_had_it(command, output, code, expected):
    assert [fact.outcome for fact in record(run(command, output, code)).runs] == expected


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("git pull", "Bereits aktuell."),
        ("git rebase main", "Successfully rebased and updated refs/heads/fix."),
        ("gauntlet generate", ""),
        ("rm src/$NAME.py", ""),
    ],
)
def test_a_change_that_may_not_have_happened_is_not_sure(command, output):
    assert [change.sure for change in record(run(command, output)).changes] == [False]


@pytest.mark.parametrize(
    ("path", "bystander"),
    [
        (".beads/issues.jsonl", True),
        ("web/.tracker/state.json", True),
        ("progress.json", True),
        (".cargo/config.toml", False),
        (".eslintrc.json", False),
        (".claude/worktrees/fix/src/a.py", False),
        ("src/progress.json", False),
    ],
)
def test_a_tools_own_files_are_bystanders(path, bystander):
    assert files.is_bystander(path) is bystander


def test_a_coverage_table_keeps_the_share_of_each_file():
    rows = "".join(f"shop/m{n}.py    40    4    90%\n" for n in range(200))
    [figure] = record(run("coverage report", f"cart.py    27    2    93%\n{rows}TOTAL    8027    802    90%")).figures[
        :1
    ]
    assert figure.values == (90,)
    assert 93 in figure.others


def test_a_pull_that_could_not_start_changes_nothing():
    assert record(run("git pull --rebase", "fatal: Could not read from remote repository.", 1)).changes == []


def test_the_failure_of_a_script_is_that_of_its_only_step():
    assert outcomes(run("npm run check", "> shop@1.0.0 check\n> hadolint Dockerfile\n\nDL3008", 1)) == {
        "lint": "failed"
    }


@pytest.mark.parametrize("report", ["lefthook v1.11.0\n✔️ lint (0.31 seconds)", "[COMPLETED] eslint --fix"])
def test_the_steps_that_a_hook_manager_ticks_off_passed(report):
    assert outcomes(run("git commit -m x", f"{report}\n[main 7d21c0e] x")) == {"commit": "passed", "lint": "passed"}


@pytest.mark.parametrize(
    ("command", "output", "code", "outcome"),
    [
        ("cargo package", "error: all dependencies must have a version", 101, "unknown"),
        ("next build | tail -3", "└ ○ /about\n\n○  (Static)  prerendered as static content", 0, "passed"),
    ],
)
def test_a_build_is_judged_by_its_own_last_words(command, output, code, outcome):
    assert outcomes(run(command, output, code)) == {"build": outcome}


def test_a_task_runner_s_failure_belongs_to_the_task_that_it_names():
    output = ' 3 pass\n 1 fail\nRan 4 tests across 1 files.\nerror: script "test" exited with code 1'
    runs = record(run("bun run typecheck && bun run test", output, 1)).runs
    assert [(fact.kind, fact.outcome) for fact in runs] == [("types", "passed"), ("tests", "failed")]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("bun run typecheck && bun run test", {"types": "passed", "tests": "failed"}),
        ("bun run test && bun run typecheck", {"tests": "failed"}),
    ],
)
def test_a_script_is_not_blamed_for_the_check_that_another_step_names(command, expected):
    output = '$ bun test src\n 3 pass\n 1 fail\nRan 4 tests across 1 files.\nerror: script "test" exited with code 1'
    assert outcomes(run(command, output, 1)) == expected


def test_a_comment_after_an_import_is_cosmetic():
    assert diffs.is_cosmetic("cart.py", "import os\n", "import os  # noqa: F401\n")


def test_git_bash_s_spelling_of_a_drive_is_the_same_folder():
    assert files.resolve("/d/shop/src", "", "D:\\shop") == "src"
