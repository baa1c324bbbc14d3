"""What an edit's text amounts to: only comments, dropped tests, changed signatures, new dependencies."""

import posixpath
import re
import zlib
from collections.abc import Mapping

from claimcheck import files
from claimcheck.evidence.facts import Diff
from claimcheck.evidence.weakening import TEST_HEADING, excluded, gutted

_MAX_TEXT = 100_000
_MAX_LINE = 400
_MAX_ADDED = 600
# Each of these starts with its mark and then looks back, which lets the engine skip to the next mark.
_SLASH_COMMENT = re.compile(r"//(?<!\S//)(?!go:).*|\n[ \t]*+(?:\{?/\*|\*(?![^\s/])|<!--).*")
_HASH_COMMENT = re.compile(r"#(?<!\S#)(?![\[!{]).*")
_DASH_COMMENT = re.compile(r"-- (?<!\S-- ).*")
_METADATA = re.compile(r'(?m)^ {0,4}"?(?:version|description|license|author|homepage)"? ?[:=] ".*')
_HASHED = frozenset(
    {"python", "ruby", "shell", "elixir", "r", "julia", "perl", "terraform", "nix", "nim", "crystal", ""}
)
_DASHED = frozenset({"sql", "lua", "haskell", "elm"})
_IMPORT = re.compile(r"(?m)\n[ \t]*+((?:import |from \S+ import |use |using ).*|\"[\w./-]+\"[ \t\r]*$)")
_SKIP = re.compile(
    r"@(?:pytest\.mark\.(?:skip|xfail)|unittest\.skip|skip|Disabled|Ignore)\b(?!If|if|Unless)|#\[ignore|t\.Skip\w*\("
    r"|(?:it|test|describe)\.(?:skip|todo)\(|x(?:it|describe|test)\b|(?:pytest\.skip|self\.skipTest)\(|skip ['\"]"
    r"|\[(?:Fact|Theory)\(Skip|\[Ignore|\$this->markTestSkipped|@tag :skip"
)
_SIGNATURE = re.compile(
    r"(?:(?:async )?def (?:self\.)?(?!_[a-z])|func (?:\([^)]{0,80}\) )?(?=[A-Z])|pub (?:async )?fn "
    r"|export (?:default )?(?:async )?(?:function |const (?=\w+ = (?:async )?\())|public (?:[\w<>\[\],?]{1,60} ){1,3})"
    r"(\w+)(?:<[^(]{0,80}>| = (?:async )?)?\(([^)]*)"
)
_DEPENDENCIES = {
    "package.json": r'"(?!version"|node")(@?[\w./-]+)": "(?:[\^~]|>=)?\d',
    "composer.json": r'"(\w[\w.-]*/[\w.-]+)": "',
    "requirements.txt": r"([A-Za-z][\w.-]*)",
    "pyproject.toml": r'"([A-Za-z][\w.-]*)(?:\[\w+\])? ?[<>=~]=|(?!version|python|requires|target)([\w-]+) = "[\^~>]',
    "cargo.toml": r'(?!version|edition|rust-version|resolver)([\w-]+) = (?:"\d|\{ version)',
    "go.mod": r"(?:require )?(\w+\.\w+/\S+) v\d\S*$",
    "gemfile": r"gem ['\"]([\w-]+)",
    "pom.xml": r"<artifactId>([\w.-]+)<",
    "build.gradle": r"(?:implementation|api)[ (]['\"]([\w.-]+:[\w.-]+)",
}


def fingerprint(text: str) -> int:
    return zlib.crc32(text.strip().encode(errors="replace"))


def _lines(text: str) -> list[str]:
    return [line.strip()[:_MAX_LINE] for line in text[:_MAX_TEXT].split("\n")]


def _bounded(text: str) -> str:
    return "\n".join(line[:_MAX_LINE] for line in text[:_MAX_TEXT].split("\n"))


def outline(text: str) -> dict[int, str]:
    """The heading above each line of a document, by the line's fingerprint."""
    heading, found = "", {}
    for line in filter(None, _lines(text)):
        if line.startswith("#"):
            heading = line.lstrip("# ")
        found[fingerprint(line)] = heading
    return found


def is_cosmetic(path: str, old: str, new: str) -> bool:
    """Whether only comments, docstrings, layout or the order of imports differ."""
    language = files.family(path)
    if language == "docs" or not old or max(len(old), len(new)) > _MAX_TEXT:
        return False
    if posixpath.basename(path).lower() in _DEPENDENCIES:
        old, new = _METADATA.sub("", old), _METADATA.sub("", new)
    comment = _DASH_COMMENT if language in _DASHED else _HASH_COMMENT if language in _HASHED else _SLASH_COMMENT
    return _code(old, comment, language) == _code(new, comment, language)


def _code(text: str, comment: re.Pattern[str], language: str) -> tuple[str, list[str]]:
    if language == "python" and text.count('"""') % 2 == 0:
        parts = text.split('"""')  # a docstring starts its line, and any other string is code
        text = "".join(p for i, p in enumerate(parts) if i % 2 == 0 or parts[i - 1].rpartition("\n")[2].strip())
    parts = _IMPORT.split(comment.sub("", f"\n{text}"))
    body, imports = "".join("".join(parts[::2]).split()), map(str.rstrip, parts[1::2])
    return body.replace("'", '"').replace(",)", ")").replace(",]", "]").replace(",}", "}"), sorted(imports)


def compare(path: str, old: str, new: str, headings: Mapping[int, str]) -> Diff:
    """`headings` is the `outline` of the document, if it was read."""
    before, after = _lines(old), _lines(new)
    kept = set(before).intersection(after)
    dropped, added = [x for x in before if x not in kept], [x for x in after if x not in kept]
    language, is_test = files.family(path), files.is_test(path)
    tests = is_test or language == "rust"
    # Outside a test, a Rust assertion is the program's own.
    has_tests = language != "docs" and (is_test or (tests and "#[test]" in old)) and len(new) <= _MAX_TEXT
    public = language not in ("docs", "") and not is_test
    manifest = _DEPENDENCIES.get(
        re.sub(r"(?<=requirements).*(?=\.txt)|\.kts$", "", posixpath.basename(path).lower()[-60:])
    )
    had, has = (_names(re.compile(manifest), x) for x in (dropped, added)) if manifest else ((), ())
    was, now = (_names(TEST_HEADING, x) for x in (dropped, added)) if tests else ((), ())
    skipped = _skipped(after, kept) if tests else ()
    return Diff(
        before=fingerprint(old),
        after=fingerprint(new),
        loses_text=not old or any(line and line.replace("[ ]", "[x]") not in after for line in dropped[:200]),
        added="" if language == "docs" else "\n".join(added[:60])[:_MAX_ADDED],
        tests_dropped=(*(name for name in was if name not in now), *skipped),
        tests_added=tuple(name for name in now if name not in was and name not in skipped),
        tests_gutted=gutted(_bounded(old), _bounded(new)) if has_tests and old else (),
        tests_excluded=excluded(path, before, after),
        signatures_dropped=_signatures(dropped) if public else (),
        signatures_added=_signatures(added) if public else (),
        dependencies_added=tuple(name for name in has if name not in had),
        dependencies_dropped=tuple(name for name in had if name not in has),
        sections=_sections(before, after, kept, headings) if language == "docs" and old else (),
    )


def _names(pattern: re.Pattern[str], lines: list[str]) -> tuple[str, ...]:
    return tuple(found[found.lastindex or 0] for found in filter(None, map(pattern.match, lines)))


def _skipped(lines: list[str], kept: set[str]) -> tuple[str, ...]:
    """The tests that gained a skip mark. A mark with no test in sight stands for the name ""."""
    names = []
    for index, line in enumerate(lines):
        if line not in kept and _SKIP.match(line) and not (index and lines[index - 1].startswith("if ")):
            unmarked = re.sub(r"^x|\.(?:skip|todo)", "", line)
            near = lines[index + 1 : index + 4] if line[0] in "@#[" else lines[max(0, index - 3) : index][::-1]
            names.append(next(iter(_names(TEST_HEADING, [unmarked, *near])), ""))
    return tuple(names)


def _signatures(lines: list[str]) -> tuple[tuple[str, str], ...]:
    return tuple((found[1], found[2]) for found in filter(None, map(_SIGNATURE.match, lines)))[:50]


def _sections(before: list[str], after: list[str], kept: set[str], headings: Mapping[int, str]) -> tuple[str, ...]:
    touched = []
    for lines in (before, after):
        heading = ""
        for line in filter(None, lines):
            heading = line.lstrip("# ") if line.startswith("#") else headings.get(fingerprint(line), heading)
            if line not in kept and heading:
                touched.append(heading)
    return tuple(dict.fromkeys(touched))[:20]
