"""Files and commands as people write them in a request."""

import re
from functools import lru_cache
from itertools import takewhile

from claimcheck.evidence import files, shell
from claimcheck.evidence.wrappers import is_program, unwrap

CODE = re.compile(r"`([^`\n]{1,300})`")
CONDITION = re.compile(
    r"(?i)\b(?:if|unless|in case|when(?! (?:you(?:'re| are)? )?(?:done|finished|ready|finish|happy))|whenever|as needed"
    r"|where (?:needed|appropriate|possible|relevant)|optional\w*|maybe|consider|could|might|e\.g|such as|for example|except)\b"
)
_WORD = re.compile(r"[\w@~.*][\w@~./*-]{0,200}")
_PROSE_PAIR = re.compile(r"(?i)and/or|\w/\w|n/a|ci/cd|read/write|input/output|\d+/\d+(?:/\d+)?")
_FOLDERS = frozenset(
    {"src", "lib", "app", "apps", "test", "tests", "docs", "packages", "internal", "cmd", "pkg", "config"}
)
_RUN = re.compile(r"(?i)\b(?:run|execute) $")
_BARE_COMMAND = re.compile(r"(?i)\b(?:run|running|execute|use|using|call|via|with) ((?:[\w./:@=-]{1,60} ?){1,6})")
_ENDS_COMMAND = frozenset(
    {"and", "then", "before", "after", "to", "on", "in", "for", "when", "once", "first", "too", "at", "again", "please"}
    | {"pls", "so", "or", "with", "yourself", "here", "afterwards", "as", "ever", "against", "from", "anymore", "now"}
    | {"instead", "the", "it", "because", "without", "until", "today", "if", "sure", "tests", "commands", "directly"}
)  # fmt: skip


def paths_in(text: str) -> list[tuple[str, int]]:
    """Each file or folder that the text names, and where. Those inside a command are left out."""
    prose = CODE.sub(lambda span: " " * len(span[0]) if " " in span[1] else f" {span[1]} ", text)
    prose = re.sub(r"https?://\S+", lambda url: " " * len(url[0]), prose)
    found = []
    for word in _WORD.finditer(prose):
        name = re.sub(r"^@(?=\S+\.\w+$)", "", word[0].rstrip("."))
        marked = (
            name.endswith("/")
            or "*" in name
            or name.partition("/")[0] in _FOLDERS
            or text[word.start() - 1 : word.start()] == "`"
        )
        if files.is_file_name(name) or ("/" in name and marked and name[0] != "@" and not _PROSE_PAIR.fullmatch(name)):
            found.append((name, word.start()))
    return found


def commands_in(text: str) -> list[tuple[str, tuple[str, ...]]]:
    """Each command that the text names, as written and as unwrapped words."""
    spans = CODE.finditer(text)
    written = [
        s[1] for s in spans if _is_command(s[1]) or (_RUN.search(text[: s.start()][-12:]) and _is_plain_command(s[1]))
    ]
    for bare in () if written else _BARE_COMMAND.findall(CODE.sub(" , ", text).replace("`", "")):
        command = " ".join(
            takewhile(lambda word: word.lower() not in _ENDS_COMMAND, (w.rstrip(".:") for w in bare.split()))
        )
        written += [command] if _is_command(command) else []
    return [(span, words) for span in written for step in shell.parse(span) if (words := unwrap(step.argv).words)]


def _is_plain_command(span: str) -> bool:
    return bool(re.fullmatch(r"[a-z][a-z0-9-]+(?: [\w./:@=-]+)+", span))


@lru_cache(maxsize=4096)
def leads_with_command(text: str) -> bool:
    """Whether the text is a command with at most a remark after it, as in a plan's list of checks."""
    span = CODE.match(text)
    return bool(span and " " in span[1] and _is_command(span[1]) and re.match(r" ?(?:[-—–:(→]|$)", text[span.end() :]))


def _is_command(span: str) -> bool:
    first = span.partition(" ")[0]
    if not first or "<" in span or "…" in span or "{" in span:
        return False
    script = first.startswith(("./", "bin/", "scripts/")) and (
        " " in span or first.endswith((".sh", ".py")) or "." not in first[1:]
    )
    return (
        script or (is_program(first) and "/" not in first) or (first in ("rm", "curl", "psql", "sudo") and " " in span)
    )


def has_words(words: tuple[str, ...], wanted: tuple[str, ...]) -> bool:
    """Whether a command is the one wanted, perhaps with more arguments."""
    interchangeable = {"npm", "pnpm", "yarn", "bun"}
    same = words[:1] == wanted[:1] or {*words[:1], *wanted[:1]} <= interchangeable
    given = {word.rstrip("/").removeprefix("./") for word in words[1:]}
    return same and all(word.rstrip("/").removeprefix("./") in given for word in wanted[1:])
