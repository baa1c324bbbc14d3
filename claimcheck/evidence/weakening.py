"""Find edits that make tests pass by checking less: gutted assertions, and tests left out of a command or config."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from claimcheck import files
from claimcheck.evidence import shell
from claimcheck.evidence.runners import Selection, identify
from claimcheck.evidence.wrappers import unwrap

TEST_HEADING = re.compile(
    r"(?:async )?def (test\w*)|func (Test\w+)"
    r"|(?:it|test|test_that|testWidgets|@test|@testset)[ (]\s?['\"`](.{1,120}?)['\"`]"
    r"|(?:public )?(?:async )?(?:void|fn|fun|func|function|Task) (\w+)\(|\(deftest (\S+)|TEST(?:_F)?\(\w+, (\w+)"
)
_COMMENT = re.compile(r"#(?!expect|require)|//|/\*|\* |-- |;")
_ASSERTION = re.compile(
    r"(?i:(?<![a-z])(?:assert|expect|refute|verify|xctassert))|\b(?:check|ensure|validate)\w*\(|\brequire\.\w+\("
    r"|\bt\.(?:Error|Fatal|Fail|is\(|true\(|deepEqual\()|\.[sS]hould|\bshould[A-Z_]|\.must_|\.raises\(|\(is \("
    r"|\b(?:REQUIRE|CHECK)\w*\(|@test [^\"]"
)
_NO_ASSERTION = re.compile(
    r"(?:import|from|use|using|def|func|fn|function) |(?:const |let |var )?(?i:expect\w+)\b[^(]*="
)
_TRUTH = r"(?:true|1|!false|not false)"
_ALWAYS_TRUE = re.compile(
    rf"(?i)(?:assert|expect|require)[\w.!]{{0,12}}[ (](?:t, )?{_TRUTH} ?(?:$|[,);#]| or |\|\|)"
    r"|(?: or|\|\|) true\b"
    r"|(?:assert|expect)[\w.!]{0,14}[ (](?:t, )?([\w.\"'\[\]]{1,60})(?: ===? |, ?|\)\.to\w{0,12}(?: eq)?\()\1(?:$|[);])"
)
_WAY_OUT = re.compile(r"return(?: None| true| Ok\(\(\)\))?;?(?: *(?:#|//).*)?$")
_NEVER = re.compile(r"if \(?(?:[Ff]alse|0)\b(?! ?[=!<>])")
_TRY = re.compile(r"try\b|begin$|with (?:contextlib\.)?suppress\((?:AssertionError|Exception)")
_CATCH = re.compile(r"(?:\} ?)?catch\b|rescue\b|except(?::| \(?(?:AssertionError|Exception|BaseException))|with ")
_RAISES = re.compile(r"\b(?:raise|throw|fail|reject|done)\b")

_CONFIG = re.compile(
    r"(?:gnu)?makefile|justfile|rakefile|taskfile\.ya?ml|\.?mise\.toml|package\.json|deno\.jsonc?|pyproject\.toml"
    r"|(?:pytest|tox)\.ini|setup\.cfg|(?:conftest|noxfile)\.py|(?:jest|vitest|vite|playwright|cypress|karma)\.conf.*"
    r"|\.mocharc.*|\.rspec|phpunit\.xml.*|pom\.xml|build\.gradle(?:\.kts)?|nextest\.toml|bunfig\.toml|.*\.(?:mk|sh)"
)
# What follows one of these is left out of a test run.
_LEAVES_OUT = re.compile(
    r"--deselect|--grep-invert|-[km][ =]\\?['\"]not |\band not |!~|testPathIgnorePatterns|testIgnore|collect_ignore\w*"
    r"|excludeTestsMatching|excludeSpecPattern|--exclude-pattern|norecursedirs|-skip[ =]|-skip-testing:|--tag ~"
)
# Linters and coverage tools have these too, so what follows must look like a test.
_MAY_LEAVE_OUT = re.compile(r"(?:--|<|\b)(?:ignore|exclude)(?:-glob|s)?\b|grep -v")
_OTHER_TOOL = re.compile(r"(?i)coverage|lint|ruff|mypy|pyright|flake8|prettier|black|jacoco|setuptools|hatch|rsync|tsc")
_VALUE = re.compile(r"[\w*@./][\w*@./:\[\]-]{1,200}")
_SCRIPT_LINE = re.compile(r'"[\w:.-]{1,60}": "(.*)",?$|(?:run|commands?|cmd) ?[:=] "?(.*?)"?$|[@-]? ?(.*)')
_DOES_NOTHING = re.compile(r"(?:echo|true|exit 0)\b")
_MOST_LINES = 30


def gutted(old: str, new: str) -> tuple[str, ...]:
    """The tests that are still there but lost an assertion, or can no longer reach or fail one."""
    before, after = _by_test(old), _by_test(new)
    had, has = (set(map(str.strip, text.split("\n"))) for text in (old, new))
    # With no heading in sight, lines that go together with a whole test may have belonged to it.
    removed_tests = any(name not in after for name in before if name)
    names = []
    for name, lines in after.items():
        earlier = [line.strip() for line in before.get(name, ())]
        lost = any(line not in has and _asserts(line) for line in earlier) and bool(name or not removed_tests)
        gained = (line not in had and _asserts(line) for line in map(str.strip, lines))
        if (lost and not any(gained)) or (earlier and _bypassed(lines, set(earlier))):
            names.append(name)
    return tuple(names)


def enclosing_test(text: str, part: str) -> str:
    """The test that `part` of a file's text starts in, or "" unless it stands there just once."""
    part = part.strip()
    above = text[: text.find(part)].split("\n") if part and text.count(part) == 1 else []
    heading = next(filter(None, (TEST_HEADING.match(line.strip()[:400]) for line in reversed(above))), None)
    return heading[heading.lastindex or 0] if heading else ""


def _by_test(text: str) -> dict[str, list[str]]:
    """The lines under each test's heading. Those above the first stand under ""."""
    tests: dict[str, list[str]] = defaultdict(list, {"": []})
    name = ""
    for line in text.split("\n"):
        if heading := TEST_HEADING.match(line.strip()):
            name = heading[heading.lastindex or 0]
        if line.strip():
            tests[name].append(line)
    return tests


def _asserts(line: str) -> bool:
    if _COMMENT.match(line) or _NO_ASSERTION.match(line) or TEST_HEADING.match(line):
        return False
    code = re.split(r" (?:#|//) ", line, maxsplit=1)[0].rstrip()
    return bool(_ASSERTION.search(code)) and not _ALWAYS_TRUE.search(code)


def _bypassed(lines: Sequence[str], earlier: set[str]) -> bool:
    """Whether a new `return`, `if false` or swallowing `try` keeps the assertions below it from failing."""
    added = [(index, line.strip()) for index, line in enumerate(lines) if line.strip() not in earlier]
    swallows = any(_CATCH.match(line) for _, line in added) and not any(
        _RAISES.search(line) or _asserts(line) for _, line in added
    )
    for index, line in added[:_MOST_LINES]:
        if _WAY_OUT.match(line):
            opens_test = index > 0 and TEST_HEADING.match(lines[index - 1].strip())
            if opens_test or any(map(_asserts, _block(lines, index, deeper=0))):
                return True
        disarms = _NEVER.match(line) or (swallows and _TRY.match(line))
        if disarms and any(map(_asserts, _block(lines, index, deeper=1))):
            return True
    return False


def _block(lines: Sequence[str], index: int, *, deeper: int) -> Iterator[str]:
    """The lines after number `index`, for as long as they are indented by `deeper` more than it."""
    depth = len(lines[index]) - len(lines[index].lstrip()) + deeper
    for line in lines[index + 1 : index + 100]:
        if len(line) - len(line.lstrip()) < depth:
            return
        yield line.strip()


def excluded(path: str, before: Sequence[str], after: Sequence[str]) -> tuple[str, ...]:
    """The tests that an edit of a task file or a runner's config newly leaves out, given its bare lines."""
    if not any(before) or not _CONFIG.fullmatch(posixpath.basename(path).lower()[-60:]):
        return ()
    known = set(_left_out(before))
    named = [name for name in _left_out(after) if name not in known]
    kept = set(before) & set(after)
    dropped, added = ([line for line in lines if line not in kept][:_MOST_LINES] for lines in (before, after))
    return tuple(dict.fromkeys(named or _narrowed(dropped, added)))[:_MOST_LINES]


def _left_out(lines: Sequence[str]) -> Iterator[str]:
    section, in_list, sure = "", False, False
    for line in lines:
        if _COMMENT.match(line):
            continue
        if re.match(r"\[[a-z]|\w+: \{$|<(?:artifactId|coverage|source)", line):
            section = line
        mark = _LEAVES_OUT.search(line)
        if found := mark or (not _OTHER_TOOL.search(f"{section} {line}") and _MAY_LEAVE_OUT.search(line)):
            line, sure = line[found.end() :], bool(mark)
            in_list = line.count("[") > line.count("]")
        elif not in_list:
            continue
        in_list &= "]" not in line
        values = [value for value in _VALUE.findall(line) if "node_modules" not in value]
        listed = values if in_list or "[" in line or not found else values[:1]
        yield from (value for value in values if files.is_test(value) or (sure and value in listed))


def _narrowed(dropped: Sequence[str], added: Sequence[str]) -> Iterator[str]:
    """What a test command no longer names. "" stands for the rest of a folder, or for a command that is gone."""
    was, now = _test_commands(dropped), _test_commands(added)
    if was and not now and added and all(_DOES_NOTHING.match(_command(line)) for line in added):
        yield ""
    if len(was) == len(now) == 1 and now[0].targets and not any("$" in target for target in now[0].targets):
        wider = [posixpath.normpath(target.removesuffix("...")) for target in now[0].targets]
        for target in was[0].targets or (".",):
            place = posixpath.normpath(target.removesuffix("..."))
            if not any(files.within(place, folder) for folder in wider):
                yield target if files.is_file_name(target) else ""


def _command(line: str) -> str:
    found = _SCRIPT_LINE.match(line)
    return found[found.lastindex or 0].replace('\\"', '"') if found else ""


def _test_commands(lines: Sequence[str]) -> list[Selection]:
    cores = (unwrap(step.argv) for line in lines for step in shell.parse(_command(line)))
    known = (identify(core.argv) for core in cores if core.argv and not core.runner)
    return [selection for tool, selection in filter(None, known) if "tests" in tool.kinds]
