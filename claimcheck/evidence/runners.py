"""Recognise a tool from its command line, by the rows of runners.toml."""

import posixpath
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import Literal

_ALIASES = {"mvnw": "mvn", "gradlew": "gradle", "docker-compose": "docker", "python3": "python", "py": "python"}
_ASKS_ONLY = frozenset({"--help", "-h", "--version", "--init"})
# Flags that may stand between a program and its subcommand, and take a value.
_GLOBAL_VALUES = frozenset({"-C", "-c", "-n", "--namespace", "--context", "--kubeconfig", "--profile", "--git-dir"}) | {
    *("-X", "--method", "-R", "--repo", "--config", "-x", "-path", "-database", "-dir", "--env"),
}
# With one of these a tool exits with 0 whatever it finds.
_FORCES_SUCCESS = re.compile(
    r"--(?:exit-zero|soft-fail|no-fail|no-exit-code|fail-never|ignore-errors|lenient|(?:issues-)?exit-code[= ]0)(?= |$)"
    r"|-D(?:maven\.test\.failure\.ignore|testFailureIgnore)"
)
# These take their goals in any order: `mvn clean verify`, `cap production deploy`.
_ANY_ORDER = frozenset({"mvn", "gradle", "xcodebuild", "sbt", "cap", "goose", "lein", "mill"})


@dataclass(frozen=True, slots=True, kw_only=True)
class Tool:
    """One table of runners.toml, which documents the fields."""

    name: str
    calls: Sequence[str]
    kinds: Sequence[str]
    language: str = ""
    values: Sequence[str] = ()
    filters: Sequence[str] = ()
    switches: Sequence[str] = ()
    packages: Sequence[str] = ()
    operands: str = "paths"
    skip: Sequence[str] = ()
    needs: Sequence[str] = ()
    unless: Sequence[str] = ()
    inert: Sequence[str] = ()
    compiles: Sequence[str] = ()
    reruns: Sequence[str] = ()
    deepens: Sequence[str] = ()
    mixed: bool = False
    quiet: bool = False
    words_decide: bool = False
    defers: Sequence[str] = ()
    parts: bool = False
    repeats: bool = False
    counts_decide: bool = True
    pass_wins: bool = False
    signs: Sequence[str] = ()
    tally: str = ""
    counts: Sequence[str] = ()
    aside: str = ""
    skips: str = ""
    passed: str = ""
    failed: str = ""
    empty: str = ""
    ran: str = ""
    stopped: str = ""
    failures: str = ""
    passes: str = ""


@dataclass(frozen=True, slots=True)
class Selection:
    """The part of a project that a command picks. With neither field, it picks all."""

    targets: tuple[str, ...] = ()
    filters: tuple[str, ...] = ()

    def __add__(self, other: "Selection") -> "Selection":
        return Selection(self.targets + other.targets, self.filters + other.filters)


@cache
def tools() -> dict[str, Tool]:
    rows = tomllib.loads(files(__package__).joinpath("runners.toml").read_text(encoding="utf-8"))
    return {name: Tool(name=name, **row) for name, row in rows.items()}


@cache
def _by_program() -> dict[str, list[tuple[list[str], Tool]]]:
    index: dict[str, list[tuple[list[str], Tool]]] = {}
    for tool in tools().values():
        for call in tool.calls:
            first, *rest = call.split()
            index.setdefault(first, []).append((rest, tool))
    return index


@lru_cache(maxsize=1024)
def program(word: str) -> str:
    """`./node_modules/.bin/jest@29`, `python3.12` and `gradlew.bat` as `jest`, `python` and `gradle`."""
    name = posixpath.basename(word.replace("\\", "/"))
    name = re.sub(r"(?<=.)@.*|\.(?:exe|bat|cmd|phar)$|(?<=python3)\.\d+$", "", name[:100])
    return _ALIASES.get(name, name)


def is_known(name: str) -> bool:
    return name in _by_program()


@cache
def flags_of(role: Literal["inert", "reruns", "deepens"]) -> frozenset[str]:
    """Those of every tool, since a project's script hands its flags to a tool that the record may not show."""
    return frozenset(flag for tool in tools().values() for flag in getattr(tool, role))


def identify(argv: Sequence[str]) -> tuple[Tool, Selection] | None:
    """The tool that an unwrapped command runs, and what it selects. None if it checks nothing."""
    found = recognise(argv)
    return found[:2] if found and not found[2] else None


def forces_success(argv: Sequence[str]) -> str:
    """The flag that makes a command's exit status 0 whatever it finds, if it has one."""
    found = _FORCES_SUCCESS.search(" ".join(word for word in argv if " " not in word))
    return found[0] if found else ""


def recognise(argv: Sequence[str]) -> tuple[Tool, Selection, str] | None:
    """The same as `identify`, but also for a listing or a rehearsal, with the flag that makes it one."""
    if program(argv[0]) not in _by_program():
        return None
    return _recognise_short(tuple(argv)) if len(" ".join(argv)) < 512 else _recognise(argv)


def _recognise(argv: Sequence[str]) -> tuple[Tool, Selection, str] | None:
    name = program(argv[0])
    for words, tool in _by_program()[name]:
        arguments = _after(words, argv[1:], tool, any_order=name in _ANY_ORDER)
        if arguments is None:
            continue
        flags = {word.partition("=")[0] for word in argv[1:]}
        flags.update(f"{flag} {value}" for flag, value in pairwise(argv) if flag[:1] == "-")
        if not flags.isdisjoint(tool.unless) or (tool.needs and flags.isdisjoint(tool.needs)):
            continue
        if flags & _ASKS_ONLY:
            return None
        modules = [word.strip(":").rpartition(":")[0] for word in argv[1:] if name == "gradle" and word[:1] == ":"]
        selection = select(tool, arguments) + Selection(tuple(m.replace(":", "/") for m in modules if m))
        return tool, selection, next((flag for flag in tool.inert if flag in flags), "")
    return None


_recognise_short = lru_cache(maxsize=1024)(_recognise)


def _after(words: list[str], arguments: Sequence[str], tool: Tool, *, any_order: bool) -> list[str] | None:
    """The arguments that are left once the subcommand `words` is found among them."""
    rest, position = list(arguments), 0
    for wanted in words:
        while position < len(rest) and not fnmatchcase(rest[position], wanted):
            if not (any_order or rest[position].startswith(("-", "+"))):
                return None
            position += 2 if rest[position] in _GLOBAL_VALUES or rest[position] in tool.filters else 1
        if position >= len(rest):
            return None
        del rest[position]
    return rest


def select(tool: Tool, arguments: Sequence[str]) -> Selection:
    targets, filters = [], []
    for flag, value in _options(tool, arguments):
        if flag in tool.filters:
            filters.append(f"{flag} {value}")
        elif flag in tool.packages:
            targets += value.split(",")
        elif flag in tool.switches or flag in tool.reruns:
            filters.append(flag)
        elif flag or value.isdecimal() or "=" in value.partition("::")[0]:
            continue
        elif not any(fnmatchcase(value, word) for word in tool.skip):
            if tool.operands == "paths":
                targets.append(value)
            elif tool.operands == "filters":
                filters.append(value)
    return Selection(tuple(targets), tuple(filters))


def _options(tool: Tool, arguments: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each flag with its value, and each operand as the value of no flag."""
    valued = {*tool.filters, *tool.packages, *tool.values}
    waiting = ""
    for word in arguments:
        if not word.startswith("-"):
            yield waiting, word
            waiting = ""
            continue
        flag, value = _split(word, tool)
        waiting = flag if value is None and flag in valued else ""
        if not waiting:
            yield flag, value or ""


def _split(word: str, tool: Tool) -> tuple[str, str | None]:
    """A flag and any value joined to it, as in `--run=X`, `-only-testing:X` and `-kX`. `-vk` ends in the flag `-k`."""
    flag, *value = re.split("[=:]", word, maxsplit=1)
    if word[:2] in tool.filters and len(flag) > 2:
        return word[:2], word[2:]
    if re.fullmatch(r"-[a-z]{2,4}", word) and f"-{word[-1]}" in tool.filters:
        return f"-{word[-1]}", None
    return flag, value[0] if value else None
