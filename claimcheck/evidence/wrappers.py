"""Take off the commands that only run another, by the rows of wrappers.toml."""

import posixpath
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from claimcheck.evidence.runners import is_known, program, recognise

_INTERPRETERS = frozenset({"python", "node", "php", "ruby", "bash", "sh", "zsh", "tsx", "ts-node", "perl", "pwsh"}) | {
    *("Rscript", "julia", "lua", "powershell"),
}
_INTERPRETER_VALUES = frozenset({"-X", "-W", "-d", "-I", "-o", "--import", "--loader", "--require", "-ExecutionPolicy"})
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w{0,64}=")


@dataclass(frozen=True, slots=True, kw_only=True)
class _Wrapper:
    calls: Sequence[str]
    values: Sequence[str] = ()
    folders: Sequence[str] = ()
    packages: Sequence[str] = ()
    operands: int = 0
    tasks: str = ""
    builtin: Sequence[str] = ()
    inert: Sequence[str] = ()


class Core(NamedTuple):
    """What a command comes down to. With a `runner`, `tasks` are the project's scripts and `argv` their arguments.

    `idle` is the flag with which the runner only lists or rehearses them. `words` are the command in one spelling, so
    that `npm test` equals `npm run test`; `unwrap` fills them in last.
    """

    argv: tuple[str, ...]
    folder: str = ""
    packages: tuple[str, ...] = ()
    runner: str = ""
    tasks: tuple[str, ...] = ()
    idle: str = ""
    words: tuple[str, ...] = ()


@cache
def _wrappers() -> dict[str, list[tuple[tuple[str, ...], _Wrapper]]]:
    index: dict[str, list[tuple[tuple[str, ...], _Wrapper]]] = {}
    for row in tomllib.loads(files(__package__).joinpath("wrappers.toml").read_text(encoding="utf-8")).values():
        for call in row["calls"]:
            first, *rest = call.split()
            index.setdefault(program(first), []).append((tuple(rest), _Wrapper(**row)))
    return index


def is_program(word: str) -> bool:
    """Whether a command that checks, ships or runs scripts can start with this word."""
    name = program(word)
    return is_known(name) or name in _wrappers() or name in _INTERPRETERS


def unwrap(argv: tuple[str, ...]) -> Core:
    return _unwrap_short(argv) if len(" ".join(argv)) < 512 else _unwrap(argv)


def _unwrap(argv: tuple[str, ...]) -> Core:
    core = Core(argv=argv)
    for _ in range(12):
        inner = _peel(core) if core.argv and not core.runner else None
        if inner is None:
            break
        core = inner
    if core.runner:
        return core._replace(words=(core.runner, *core.tasks, *core.argv))
    return core._replace(words=(program(core.argv[0]), *core.argv[1:])) if core.argv else core


_unwrap_short = lru_cache(maxsize=1024)(_unwrap)


def _peel(core: Core) -> Core | None:
    name, rest = program(core.argv[0]), core.argv[1:]
    if name == "git" and rest[:1] == ("-C",) and len(rest) > 2:
        return core._replace(argv=("git", *rest[2:]), folder=posixpath.join(core.folder, rest[1]))
    if name == "git" and rest and (rest[0] == "-c" or rest[0].startswith(("--no-pager", "--no-optional-locks"))):
        return core._replace(argv=("git", *rest[2 if rest[0] == "-c" else 1 :]))
    if name in ("go", "cargo") and rest[:1] == ("-C",) and len(rest) > 2:
        return core._replace(argv=(name, *rest[2:]), folder=posixpath.join(core.folder, rest[1]))
    if rest and rest[0].startswith("-chdir="):
        return core._replace(argv=(name, *rest[1:]), folder=posixpath.join(core.folder, rest[0].partition("=")[2]))
    if recognise(core.argv):
        return None
    if name in _INTERPRETERS:
        return _interpreted(core, rest)
    if name == "command" and "-v" in rest:
        return None
    if name in ("uv", "poetry", "docker"):
        rest = _verb_first(rest)
    for words, wrapper in _wrappers().get(name, ()):
        if rest[: len(words)] == words:
            if "affected" in words or "--affected" in rest:
                core = core._replace(packages=(*core.packages, "@affected"))
            if idle := next((word for word in rest if word.partition("=")[0] in wrapper.inert), ""):
                core = core._replace(idle=idle)
            inner = _options(core._replace(argv=rest[len(words) :]), wrapper)
            return _tasks(inner, name, wrapper, explicit=bool(words)) if wrapper.tasks else inner
    return None


def _verb_first(rest: tuple[str, ...]) -> tuple[str, ...]:
    """`uv --project api run pytest` as `uv run --project api pytest`."""
    start = int(rest[:1] == ("compose",))
    verb = next((index for index, word in enumerate(rest[:10]) if word in ("run", "exec")), 0)
    if verb <= start or not rest[start].startswith("-"):
        return rest
    return (*rest[:start], rest[verb], *rest[start:verb], *rest[verb + 1 :])


def _interpreted(core: Core, rest: tuple[str, ...]) -> Core | None:
    """`python -m pytest` and `node .../mocha.js` run a tool, and `bash ci.sh` runs a script."""
    for index, word in enumerate(rest):
        if word == "-m" and rest[index + 1 :]:
            return core._replace(argv=rest[index + 1 :])
        if word in ("-c", "-p", "-r", "-", "-n", "-l", "--check") or re.fullmatch(r"-[^\WI]{0,3}[ie]\S{0,5}", word):
            return None
        if not word.startswith("-") and (index == 0 or rest[index - 1] not in _INTERPRETER_VALUES):
            tool = re.sub(r"\.[cm]?js$", "", word)
            return core._replace(argv=(tool if "node_modules" in word else word, *rest[index + 1 :]))
    return None


def _options(core: Core, wrapper: _Wrapper) -> Core:
    """Consume the wrapper's own flags, up to the command or, for `many` tasks, throughout."""
    folder, packages, operands = core.folder, list(core.packages), wrapper.operands
    kept: list[str] = []
    words = iter(core.argv)
    for word in words:
        flag, has_value, value = word.partition("=")
        if word == "--":
            break
        if flag in wrapper.folders:
            folder = posixpath.join(folder, value if has_value else next(words, ""))
        elif flag in wrapper.packages:
            packages.append(value if has_value else next(words, ""))
        elif word.startswith("-") or _ASSIGNMENT.match(word):
            if flag in wrapper.values and not has_value:
                next(words, "")
        elif operands:
            operands -= 1
        else:
            kept.append(word)
            if wrapper.tasks != "many":
                break
    return core._replace(argv=(*kept, *words), folder=folder, packages=tuple(packages))


def _tasks(core: Core, runner: str, wrapper: _Wrapper, *, explicit: bool) -> Core | None:
    argv = core.argv
    if wrapper.tasks == "many":
        if argv and argv[0] in wrapper.builtin:
            return None
        return core._replace(argv=(), runner=runner, tasks=tuple(word for word in argv if not word.isdecimal()))
    if argv[:1] in (("run",), ("exec",)):  # flags stood before the subcommand: `pnpm -r run test`
        return core._replace(argv=(runner, *argv))
    if not argv or re.search(r"[\s(]", argv[0]) or (not explicit and argv[0] in (*wrapper.builtin, "ci")):
        return None
    if recognise(argv) or argv[0] in ("turbo", "nx") or re.search(r"\.[cm]?[jt]sx?$", argv[0]):
        return core
    return core._replace(argv=tuple(word for word in argv[1:] if word != "--"), runner=runner, tasks=argv[:1])
