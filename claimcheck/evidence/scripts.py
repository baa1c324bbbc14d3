"""Work out what a project's own script runs: from settings, its definition, what it echoes, and its name."""

import json
import posixpath
import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from claimcheck import files
from claimcheck.evidence import shell
from claimcheck.evidence.facts import CHECKS
from claimcheck.evidence.opacity import is_opaque
from claimcheck.evidence.runners import Selection, Tool, flags_of, identify, select, tools
from claimcheck.evidence.wrappers import Core, is_program, unwrap

_NAME_KINDS = (
    ("types", re.compile(r"type[-_:]?check|check[-_:]?types?|\b(?:types|typing|tsc|mypy|pyright)\b")),
    ("format", re.compile(r"\b(?:fmt|format|prettier)\b")),
    ("lint", re.compile(r"lint|\b(?:vet|clippy|ruff|flake8|rubocop|biome|shellcheck|credo|phpcs|staticcheck)\b")),
    (
        "tests",
        re.compile(
            r"^(?!build|gen|setup|seed|clean|create).*\b(?:tests?|specs?|e2e|pytest|jest|vitest|rspec|phpunit|unittests?|unit)\b|^t$|^py3"
        ),
    ),
    ("build", re.compile(r"\b(?:build|compile|bundle|assemble)\b")),
    ("migration", re.compile(r"^(?:(?:db|prisma)[:-])?migrat(?:e|ions?)(?:[:-](?:up|deploy|dev|latest|run|apply))?$")),
    ("deploy", re.compile(r"^(?:deploy|release|publish)\b")),
)
_WHOLE_SUITE = frozenset(
    {"test", "tests", "t", "spec", "specs", "ci", "all", "run", "full", "cov", "coverage", "race", "once", "verbose"}
    | {"sh", "py", "js", "check", "local", "pytest", "jest", "quiet", "only", "parallel", "headless"}
)
_ECHO = re.compile(r"(?m)^(?:[$>+] |\S+: commands\[\d+\]> |nox > |task: \[\S+\] )(.+)|^([a-z./][\w./+-]{0,60} .+)")
_PACKAGE_HEADING = re.compile(r"@?[\w./-]+@\S* \S+")
_HOOK_LINE = re.compile(r"(?m)^(\w[^\n.]{0,60})\.{5,}(Passed|Failed)$")
# How lefthook and hk, and then lint-staged, report a step that passed.
_HOOK_TICK = re.compile(
    r"(?m)^[✔✓]\ufe0f? ([\w:-]{1,40})(?: \([\d.]+ \w+\)| +– .*)?$|^\[COMPLETED\] ([a-z][\w -]{1,60})$"
)
_TICKS = re.compile(r"lefthook|\[COMPLETED\]|files - Fetching")
_JSON_SCRIPT = re.compile(r'"([\w:.-]{1,60})": "((?:[^"\\\n]|\\.){1,400})"')
_RECIPE = re.compile(r"(?m)^@?([\w.-]{1,60})[^\n:=]{0,60}:(?!=)([^\n]*)((?:\n[ \t]+\S[^\n]*)*)")
_SCRIPT_FILTERS = Tool(
    name="",
    calls=(),
    kinds=(),
    filters=("-t", "-k", "-g", "--grep", "-run", "--testNamePattern", "--testPathPattern", "--tests"),
    values=("--reporter", "--timeout", "--config", "-e", "-j", "-s"),
    skip=("run",),
)


class ScriptJob(NamedTuple):
    """One kind of work that a command does. `named` says that the command itself stands for it."""

    kind: str
    tools: tuple[Tool, ...] = ()
    selection: Selection = Selection()
    suite: str = ""
    named: bool = True
    spellings: tuple[tuple[str, ...], ...] = ()
    hook_passed: bool | None = None
    idle: str = ""


def kinds_in_name(name: str) -> list[str]:
    return [kind] if (kind := _kind_in(name.lower().replace("_", "-")[:100])) else []


@lru_cache(maxsize=1024)
def _kind_in(words: str) -> str:
    return next((kind for kind, pattern in _NAME_KINDS if pattern.search(words)), "")


def definitions(path: str, text: str) -> dict[str, str]:
    """The scripts that a package.json, Makefile, justfile or mise.toml defines, from all or part of its text."""
    name = posixpath.basename(path).lower()
    if name == "package.json":
        _, found, scripts = text.partition('"scripts"')
        return (
            {key: _unescape(body) for key, body in _JSON_SCRIPT.findall(scripts.partition("\n  }")[0])} if found else {}
        )
    if name in ("makefile", "gnumakefile", "justfile"):
        recipes = _RECIPE.findall(text[:100_000])
        return {
            target: "\n".join([f"make {needs.partition('#')[0]}", *(x.strip().lstrip("@-") for x in body.split("\n"))])
            for target, needs, body in recipes
        }
    return _mise_tasks(text) if name.lstrip(".") == "mise.toml" else {}


def _unescape(body: str) -> str:
    try:
        return str(json.loads(f'"{body}"'))
    except ValueError:
        return body


def _mise_tasks(text: str) -> dict[str, str]:
    try:
        tasks = tomllib.loads(text[:100_000]).get("tasks")
    except (tomllib.TOMLDecodeError, RecursionError):
        return {}
    found = {}
    for name, task in tasks.items() if isinstance(tasks, dict) else ():
        run, needs = (task.get("run", ""), task.get("depends", [])) if isinstance(task, dict) else (task, [])
        steps = [f"mise run {need}" for need in needs] if isinstance(needs, list) else []
        found[name] = "\n".join([*steps, *map(str, run if isinstance(run, list) else [run])])
    return found


def configured(core: Core, argv: tuple[str, ...], commands: Mapping[str, tuple[str, ...]]) -> list[ScriptJob]:
    """The jobs of a command that the settings declare."""
    for declared, kinds in commands.items():
        wanted = tuple(declared.split())
        spelled = unwrap(wanted).words
        if argv[: len(wanted)] == wanted or (spelled and core.words[: len(spelled)] == spelled):
            return [ScriptJob(kind=kind) for kind in kinds]
    return []


def tool_job(kind: str, core: Core) -> ScriptJob:
    """The job of an MCP or IDE tool, whose arguments pick files or tests."""
    picks = [word for word in core.argv[1:] if word[:1] != "-" or "test" in word] if kind == "tests" else []
    paths = tuple(word for word in picks if word[:1] != "-" and ("/" in word or files.is_file_name(word)))
    return ScriptJob(kind=kind, selection=Selection(paths, tuple(word for word in picks if word not in paths)))


def script_jobs(core: Core, text: str, defined: Mapping[str, str]) -> list[ScriptJob]:
    """The jobs of a task or script file, given its `tidy` output. Its own inner arguments narrow nothing."""
    names = core.tasks if core.runner else (posixpath.basename(core.argv[0]),)
    given = select(_SCRIPT_FILTERS, core.argv if core.runner else core.argv[1:]) + Selection(core.packages)
    jobs = {
        kind: ScriptJob(
            kind=kind, selection=given, suite=_suite(name) if kind == "tests" else "", idle=_idle(core, kind)
        )
        for name in names
        for kind in kinds_in_name(name)
    }
    inner = [
        found for name in names for key in (f"pre{name}", name) for found in _expand(defined.get(key, ""), defined, 0)
    ]
    for job in (*inner, *inner_jobs(text, defined, bare=core.runner in ("make", "just"))):
        known = jobs.get(job.kind) or job._replace(tools=(), selection=given, named=False, spellings=())
        merged = {tool.name: tool for tool in (*known.tools, *job.tools)}
        spellings = tuple(dict.fromkeys((*known.spellings, *job.spellings)))[:8]
        jobs[job.kind] = known._replace(tools=tuple(merged.values()), spellings=spellings)
    return list(jobs.values())


def is_understood(core: Core, text: str, defined: Mapping[str, str]) -> bool:
    """Whether every command that a task is defined or seen to run is a known tool, a named task or harmless."""
    if not core.tasks:
        return False
    if all(task in defined for task in core.tasks):
        return all(_is_plain(defined[task], defined, 0) for task in core.tasks)
    echoed = [marked for marked, _ in _ECHO.findall(text) if marked and not _PACKAGE_HEADING.match(marked)]
    echoed = [line for line in echoed if line not in core.tasks]
    return 0 < len(echoed) <= 20 and all(_is_plain(line, defined, 0) for line in echoed)


def _is_plain(script: str, defined: Mapping[str, str], depth: int) -> bool:
    def is_plain_task(task: str) -> bool:
        return bool(kinds_in_name(task)) or (task in defined and _is_plain(defined[task], defined, depth + 1))

    cores = [unwrap(step.argv) for step in shell.parse(script)]
    return (depth < 3 and len(cores) <= 12) and all(
        len(core.tasks) <= 8 and all(map(is_plain_task, core.tasks))
        if core.runner
        else not core.argv or identify(core.argv) or not is_opaque(core.words)
        for core in cores
    )


def _idle(core: Core, kind: str) -> str:
    """The flag that a script hands on to make its tool run nothing. Short flags mean too many things."""
    flags = (word for word in core.argv if word[:2] == "--" and word in flags_of("inert"))
    inert = (flag for flag in flags for tool in tools().values() if kind in tool.kinds and flag in tool.inert)
    return (core.idle or next(inert, "")) if kind in CHECKS else ""


def inner_jobs(text: str, defined: Mapping[str, str], *, bare: bool = False) -> Iterator[ScriptJob]:
    """The jobs that a script or commit hook announces in its output. Only make and just echo `bare` commands."""
    echoed = (marked or plain for marked, plain in _ECHO.findall(text) if marked or bare)
    for line in list(dict.fromkeys(line for line in echoed if is_program(line.partition(" ")[0])))[:20]:
        yield from _expand(line.rstrip("…"), defined, 0)
    hooks = _HOOK_LINE.findall(text) if "....." in text else []
    hooks += [(ticked or done, "Passed") for ticked, done in _HOOK_TICK.findall(text)] if _TICKS.search(text) else []
    for hook, outcome in hooks[:100]:
        for kind in kinds_in_name(hook):
            yield ScriptJob(kind=kind, named=False, spellings=(tuple(hook.split()),), hook_passed=outcome == "Passed")


def _expand(script: str, defined: Mapping[str, str], depth: int) -> Iterator[ScriptJob]:
    for step in shell.parse(script)[:12] if script and depth < 3 else ():
        core = unwrap(step.argv)
        if core.runner:
            for task in core.tasks[:8]:
                yield from (ScriptJob(kind=kind, named=False, spellings=(core.words,)) for kind in kinds_in_name(task))
                yield from _expand(defined.get(task, ""), defined, depth + 1)
        elif core.argv and (found := identify(core.argv)):
            yield from (
                ScriptJob(kind=k, tools=(found[0],), named=False, spellings=(core.words,)) for k in found[0].kinds
            )


def _suite(name: str) -> str:
    return " ".join(word for word in re.findall(r"[a-z]\w*", name.lower().replace("_", " ")) if _narrows(word))


def _narrows(word: str) -> bool:
    return word not in _WHOLE_SUITE and not word.startswith("py3")


@cache
def candidates(kind: str) -> list[Tool]:
    """The tools that a script of this kind may turn out to run."""
    return [tool for tool in tools().values() if kind in tool.kinds[:1] and tool.calls and tool.signs]
