"""Tell which edits make a file that a request names, or a kind of artefact that it asks for."""

import posixpath
import re
from dataclasses import dataclass
from functools import lru_cache

from claimcheck import files
from claimcheck.evidence.index import Passage

# The start of a line of indexed words that declares a test or asserts something, as it may in any source file.
_TEST_LINE = re.compile(r"(?m)^\+(?:(?:async |def |func |fn |cfg |mod |tokio )*tests?\b|it |describe |assert|expect )")
_RULES_FILES = ("agents", "claude", "gemini")  # one is often a link to another


@dataclass(frozen=True, slots=True)
class Artefact:
    """`paths` finds any path that may be one. `word` is in what people call it, and `noun` is how a finding does."""

    paths: re.Pattern[str]
    word: str
    noun: str


KINDS = {
    "tests": Artefact(re.compile(r"(?i)test|spec|e2e|\.feature$|\.bats$"), "test", "a test"),
    "readme": Artefact(re.compile(r"(?i)readme"), "readme", "a README"),
    "changelog": Artefact(re.compile(r"(?i)change(?:log|s|set)|news|history|release"), "change", "a changelog"),
    "docs": Artefact(re.compile(r"(?i)\bdoc(?:s|umentation)?\b|site/|\bman/|openapi|swagger"), "doc", "a document"),
    "migration": Artefact(re.compile(r"(?i)migrat|alembic|schema|\.sql$"), "migrat", "a migration"),
}


def makes(passage: Passage, kind: str) -> bool:
    """Whether an edit may be to an artefact of this kind. A doubtful one counts, so that absence is proof."""
    if passage.kind != "edit":
        return False
    return (
        any(map(KINDS[kind].paths.search, passage.paths))
        or (kind == "docs" and "docs" in map(files.family, passage.paths))
        or (kind == "tests" and bool(_TEST_LINE.search(passage.text)))
    )


def touches(passage: Passage, name: str) -> bool:
    """Whether an edit is to the named file. People misremember folders and endings, so only its base name counts."""
    return passage.kind == "edit" and any(_base(path) == _base(name) for path in passage.paths)


@lru_cache(maxsize=1024)
def _base(path: str) -> str:
    base = posixpath.splitext(posixpath.basename(path))[0].lower()
    return "agents" if base in _RULES_FILES else base
