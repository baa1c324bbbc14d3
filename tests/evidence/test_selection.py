import shlex

import pytest

from claimcheck.evidence.runners import identify


@pytest.mark.parametrize(
    ("command", "row", "targets", "filters"),
    [
        ("pytest -q -x --tb short -n 4 -p no:cacheprovider", "pytest", [], []),
        (
            "pytest tests/test_cart.py::test_total tests/tax",
            "pytest",
            ["tests/test_cart.py::test_total", "tests/tax"],
            [],
        ),
        ("pytest 'tests/test_cart.py::test_total[n=1]'", "pytest", ["tests/test_cart.py::test_total[n=1]"], []),
        ("pytest -k 'total and not tax' -m slow", "pytest", [], ["-k total and not tax", "-m slow"]),
        ("pytest -ktotal", "pytest", [], ["-k total"]),
        ("pytest -xvk total", "pytest", [], ["-k total"]),
        ("pytest --cov -k total", "pytest", [], ["-k total"]),
        ("pytest --cov cart --basetemp /tmp/t --log-cli-level INFO", "pytest", [], []),
        ("pytest --lf", "pytest", [], ["--lf"]),
        (r".venv\Scripts\pytest.exe", "pytest", [], []),
        ("unittest discover -v", "unittest", [], []),
        ("manage.py test shop.tests --settings ci", "unittest", ["shop.tests"], []),
        ("jest src/cart -t adds --maxWorkers 2", "jest", ["src/cart"], ["-t adds"]),
        ("./node_modules/.bin/jest --testPathPatterns=cart", "jest", [], ["--testPathPatterns cart"]),
        ("vitest@4 run --project web --reporter dot", "vitest", ["web"], []),
        ("mocha -r ts-node/register test/cart.js --grep adds", "mocha", ["test/cart.js"], ["--grep adds"]),
        ("node --import tsx --test test/cart.ts", "node", ["test/cart.ts"], []),
        ("bun test --timeout 9000 cart", "bun", ["cart"], []),
        ("deno test -A --filter adds", "deno", [], ["--filter adds"]),
        ("playwright test --project chromium e2e/cart.spec.ts", "playwright", ["e2e/cart.spec.ts"], []),
        ("go test -race -count 1 -ldflags '-s -w' ./...", "go", ["./..."], []),
        ("go test ./cart -run=TestTotal", "go", ["./cart"], ["-run TestTotal"]),
        ("gotestsum --format dots -- -run TestTotal ./cart", "gotestsum", ["./cart"], ["-run TestTotal"]),
        ("cargo +nightly test --workspace --features full -- --nocapture", "cargo", [], []),
        ("cargo test -p cart tax::total", "cargo", ["cart"], ["tax::total"]),
        ("cargo nextest run -E 'test(total)'", "nextest", [], ["-E test(total)"]),
        ("./mvnw clean verify -pl cart,tax -Dtest=CartTest", "maven", ["cart", "tax"], ["-Dtest CartTest"]),
        ("mvn package -DskipTests", "jvm-build", [], []),
        ("./gradlew :shop:cart:test --tests CartTest", "gradle", ["shop/cart"], ["--tests CartTest"]),
        ("./gradlew test -x lint", "gradle", [], []),
        ("./gradlew build -x test", "jvm-build", [], []),
        ("dotnet test Shop.sln -c Release", "dotnet", [], []),
        ("dotnet test tests/Cart --filter Category=Unit", "dotnet", ["tests/Cart"], ["--filter Category=Unit"]),
        ("rspec spec/cart_spec.rb:3 --tag fast", "rspec", ["spec/cart_spec.rb:3"], ["--tag fast"]),
        ("vendor/bin/phpunit --testsuite unit", "phpunit", ["unit"], []),
        ("mix test --failed", "mix", [], ["--failed"]),
        ("xcodebuild -scheme Cart test -only-testing:CartTests", "swift", [], ["-only-testing CartTests"]),
        ("ctest --test-dir build -R cart", "ctest", [], ["-R cart"]),
        ("bazel test //...", "bazel", [], []),
        ("tsc --noEmit -p packages/web", "tsc", ["packages/web"], []),
        ("mypy --strict --python-version 3.11 src", "mypy", ["src"], []),
        ("ruff check --select E,F src", "ruff", ["src"], []),
        ("ruff format --check", "format-check", [], []),
        ("ruff format", "formatter", [], []),
        ("golangci-lint run --new-from-merge-base main", "golangci-lint", [], []),
        ("git -c commit.gpgsign=false commit -n -m 'Fix the total'", "git-commit", [], []),
        ("kubectl -n shop apply -f cart.yaml", "kubernetes", [], []),
    ],
)
def test_a_command_names_its_tool_and_what_it_selects(command, row, targets, filters):
    tool, selection = identify(shlex.split(command.replace("\\", "\\\\")))
    assert (tool.name, list(selection.targets), list(selection.filters)) == (row, targets, filters)


@pytest.mark.parametrize(
    "command",
    [
        "pytest --collect-only -q",
        "pytest --version",
        "jest --listTests",
        "vitest list",
        "node server.js",
        "playwright install",
        "playwright test --list",
        "go test -c",
        "go run test",
        "cargo test --no-run",
        "cargo test -- --list",
        "cargo llvm-cov report",
        "gradle test --dry-run",
        "ctest -N",
        "tsc --init",
        "eslint --print-config cart.js",
        "git commit --dry-run",
        "git push -n",
        "git stash push",
        "git log --grep commit",
        "kubectl apply --dry-run=client -f cart.yaml",
        "terraform plan",
        "vercel link",
        "ansible-playbook --syntax-check deploy.yml",
        "npm publish --dry-run",
    ],
)
def test_a_command_that_only_lists_or_rehearses_is_no_run(command):
    assert identify(shlex.split(command)) is None
