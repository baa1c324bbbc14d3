"""The files that a shell command changes."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Literal

from claimcheck import files
from claimcheck.evidence.shell import ShellStep
from claimcheck.evidence.wrappers import Core

_DIFFSTAT = re.compile(r"(?m)^ ?(\S{1,300}) +\| +(?:\d+ [+-]*|Bin .*)$|^CONFLICT .{0,80} in (\S+)$")
_PATCHED = re.compile(r"(?m)^(?:\+\+\+ b/|patching file |\*\*\* (?:Update|Add|Delete) File: )(\S+)")
_WRITES = re.compile(
    r"open\([^)\n]{1,200}, ?(?:mode=)?['\"][wa]|\.write_text\(|writeFileSync\(|File\.write\(|\.(?:to_\w{3,7}|save)\("
)
_LITERAL = re.compile(
    r"(?:(open\(|Path\(|writeFileSync\(|^\w{1,12} ?= ?)|[(\[, ])['\"]([\w./@-]{3,200})['\"]", re.MULTILINE
)
_SAVED = re.compile(r"\.(?:to_\w{3,7}|save)\(['\"]([\w./@-]{3,200})['\"]")
_GAVE_UP = re.compile(
    r"Could not read from remote|unable to access|cannot (?:pull with )?rebase|no tracking information"
    r"|would be overwritten|Not possible to fast-forward|not something we can merge|Need to specify how to reconcile"
)
_TOOK_COMMITS = re.compile(r"Merge made|Fast-forward|\d files? changed|[0-9a-f]{7}\.\.[0-9a-f]{7}")
_IN_PLACE = re.compile(r"-[a-zA-Z0]{0,3}i\S{0,8}|--in-place\S*")
_SUBSTITUTION = re.compile(r"\d{0,6}s?([/|#])(.{1,300}?)(?<!\\)\1(?:d|(.{0,300})\1g?)")
_NOTHING_TO_STASH = re.compile(
    "No local changes to save|Keine lokalen Änderungen|No hay cambios locales|Pas de modifications locales"
    "|저장할 로컬 변경|alterações locais para guardar|Нет локальных изменений|没有要保存的本地修改|沒有要儲存的本機修改"
)
_GENERATORS = re.compile(
    r"(?:go|prisma|buf|sqlc|drizzle-kit) generate|protoc |\w+ (?:gen|generate|codegen)\b|go mod tidy"
)
_CODE_GENERATORS = frozenset({"go", "prisma", "buf", "sqlc", "drizzle-kit", "protoc"})
_SWEEPS_CODE = re.compile(
    r"^(?:grep|rg|find) (?![^|]*(?:\.md|docs))[^|]*\b(?:src|lib|app|pkg|internal)\b[^|]*(?:\| ?xargs|-exec) "
)
# manager -> its manifest, the subcommands that add, and those that remove or update
_MANAGERS = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), ("package.json", "install i add", "uninstall remove rm un")),
    **dict.fromkeys(("uv", "poetry", "pdm"), ("pyproject.toml", "add", "remove")),
    **dict.fromkeys(("pip", "pip3"), ("", "install", "uninstall")),
    "cargo": ("Cargo.toml", "add", "remove rm"),
    "go": ("go.mod", "get", ""),
    "bundle": ("Gemfile", "add", "remove"),
    "composer": ("composer.json", "require", "remove"),
    "dotnet": ("project.csproj", "add", "remove"),
}
_PICKS_PART = frozenset({"--filter", "-F", "--workspace", "workspace", "--package", "-p", "--prefix", "--group"})


@dataclass(frozen=True, slots=True)
class FileEffect:
    """`path` is as the command wrote it. A `restore` goes back to the last commit, or to the copy `source`.

    `old` and `new` are the two sides of a substitution.
    """

    path: str
    action: Literal["update", "write", "delete", "import", "restore", "install", "stash", "unstash"] = "update"
    sure: bool = True
    source: str = ""
    appends: bool = False
    added: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()
    old: str = ""
    new: str = ""


def is_followed(name: str) -> bool:
    """Whether `effects` sees all that this program does to files."""
    return name in _HANDLERS


def sweeps_code(name: str, command: str) -> bool:
    """Whether the program `name` edits in place whatever a search of the source in `command` found."""
    return name in ("sed", "perl") and bool(_SWEEPS_CODE.search(command[:300]))


def effects(step: ShellStep, core: Core, output: str) -> Iterator[FileEffect]:
    for path in step.writes:
        if not path.startswith("/dev/"):
            yield FileEffect(path, "update" if step.appends else "write", appends=step.appends)
    words = core.words
    if not words:
        return
    name = words[0].lower()
    if name in _HANDLERS:
        yield from _HANDLERS[name](words[1:], step.stdin + "\n" + output if name in ("git", "patch") else step.stdin)
    elif _GENERATORS.match(" ".join(words[:3])):
        yield FileEffect(".", sure=name in _CODE_GENERATORS and "mod" not in words and "--help" not in words)
    elif name in _MANAGERS or words[:2] == ("uv", "pip"):
        yield from _packages(words[1:] if words[:2] == ("uv", "pip") else words)
    elif name in ("python", "node", "ruby"):
        yield from _inline_script(step.stdin or words[-1])


def _operands(arguments: tuple[str, ...]) -> list[str]:
    return [word for word in arguments if word and not word.startswith("-")]


def _in_place(arguments: tuple[str, ...], _: str) -> Iterator[FileEffect]:
    if any(map(_IN_PLACE.fullmatch, arguments)):
        scripts = {arguments[i + 1] for i, word in enumerate(arguments[:-1]) if re.fullmatch(r"-\w{0,3}e", word)}
        operands = [word for word in _operands(arguments) if word not in scripts and word != ".bak"]
        paths = operands if scripts else operands[1:]
        edit = _SUBSTITUTION.fullmatch(min(scripts, default="") or "".join(operands[:1]))
        old, new = (re.sub(r"\\(?=\W)|^\^", "", side or "") for side in (edit[2], edit[3])) if edit else ("", "")
        for path in paths or ["{}"]:
            unlisted = "$" in path or path == "{}"
            yield FileEffect(".", sure=False) if unlisted else FileEffect(path, old=old, new=new.replace("&", old))


def _destinations(arguments: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    *sources, target = _operands(arguments) or [""]
    for source in sources:
        into = target.endswith(("/", ".")) or len(sources) > 1
        into |= files.is_file_name(source) and "." not in posixpath.basename(target)
        yield source, posixpath.join(target, posixpath.basename(source)) if into else target


def _copy(arguments: tuple[str, ...], _: str) -> Iterator[FileEffect]:
    return (FileEffect(target, "write", source=source) for source, target in _destinations(arguments))


def _move(arguments: tuple[str, ...], _: str) -> Iterator[FileEffect]:
    for source, target in _destinations(arguments):
        yield FileEffect(target, "write", source=source)
        yield FileEffect(source, "delete")


def _remove(arguments: tuple[str, ...], _: str) -> Iterator[FileEffect]:
    # A name with no ending is most often a built binary or a scratch folder.
    return (FileEffect(path, "delete", sure=files.is_file_name(path) or "/" in path) for path in _operands(arguments))


def _find(arguments: tuple[str, ...], _: str) -> Iterator[FileEffect]:
    """Within the project, a search that deletes is most often after caches, so it is not sure."""
    deletes = "-delete" in arguments or ("-exec", "rm") in pairwise(arguments)
    folders = takewhile(lambda word: not word.startswith(("-", "(", "!")), arguments) if deletes else ()
    return (FileEffect(folder, "delete", sure=files.outside(folder)) for folder in folders if folder != ".")


def _write(arguments: tuple[str, ...], _: str) -> Iterator[FileEffect]:
    return (FileEffect(path, "write") for path in _operands(arguments))


def _write_first(arguments: tuple[str, ...], _: str) -> Iterator[FileEffect]:
    return (FileEffect(path, "write") for path in _operands(arguments)[:1])


def _patch(arguments: tuple[str, ...], text: str) -> Iterator[FileEffect]:
    if {"--check", "--dry-run", "--stat", "--cached"}.isdisjoint(arguments):
        yield from map(FileEffect, dict.fromkeys(_PATCHED.findall(text)) or ["."])


def _git(arguments: tuple[str, ...], output: str) -> Iterator[FileEffect]:
    verb, rest = arguments[0] if arguments else "", arguments[1:]
    operands = _operands(rest)
    if verb in ("mv", "rm") and "--cached" not in rest:
        yield from _HANDLERS[verb](rest, "")
    elif verb in ("apply", "am"):
        yield from _patch(rest, output)
    elif verb in ("merge", "pull", "rebase", "cherry-pick", "revert"):
        yield from _import(verb, rest, output)
    elif verb == "clone" and operands:
        yield FileEffect(
            posixpath.basename(operands[-1]) if ":" in operands[-1] else operands[-1], "import", sure=False
        )
    elif verb == "stash":
        yield from _stash(rest, output)
    elif verb == "reset" and "--hard" in rest:
        yield FileEffect(".", "restore")
    elif verb == "restore" and ("--staged" not in rest or "--worktree" in rest):
        yield from (FileEffect(path, "restore") for path in operands)
    elif verb in ("checkout", "switch") and {"-b", "-c", "-B", "-C"}.isdisjoint(rest):
        paths = (
            rest[rest.index("--") + 1 :] if "--" in rest else [w for w in operands if w == "." or files.is_file_name(w)]
        )
        yield from [FileEffect(path, "restore") for path in paths] or [FileEffect(".", "import", sure=False)]


def _import(verb: str, arguments: tuple[str, ...], output: str) -> Iterator[FileEffect]:
    """With no list of files, others' work surely came in only if git says that it took or fetched commits."""
    if "--abort" in arguments or re.search(r"(?i)(?:already|is) up.to.date", output):
        return
    listed = [stat or conflict for stat, conflict in _DIFFSTAT.findall(output)][:100]
    if not listed and _GAVE_UP.search(output):
        return
    sure = "--continue" not in arguments and bool(listed or _TOOK_COMMITS.search(output))
    sure &= verb != "rebase" or "CONFLICT" in output or " -> " in output
    for path in listed or ["."]:
        yield FileEffect(path, "import", sure=sure and not path.startswith("..."))  # git cuts a long path short


def _download(arguments: tuple[str, ...], _: str) -> Iterator[FileEffect]:
    saved = (path for flag, path in pairwise(arguments) if re.fullmatch(r"-[a-zA-Z]{0,4}o|--output", flag))
    yield from (FileEffect(path, "write") for path in saved if path != "-" and not path.startswith("/dev/"))
    if any(re.fullmatch(r"-[a-zA-Z]{0,4}O|--remote-name", word) for word in arguments):
        yield FileEffect(".", "write", sure=False)


def _link(arguments: tuple[str, ...], _: str) -> Iterator[FileEffect]:
    return (FileEffect(target, "write", sure=False) for _, target in _destinations(arguments))


def _stash(arguments: tuple[str, ...], output: str) -> Iterator[FileEffect]:
    verb = arguments[0] if arguments and arguments[0][:1] != "-" else "push"
    if verb in ("pop", "apply", "branch"):
        yield FileEffect(".", "unstash")
    elif verb in ("push", "save") and not _NOTHING_TO_STASH.search(output):
        named = [word for flag, word in pairwise(("", *arguments)) if flag not in ("-m", "--message")]
        paths = [word for word in _operands(tuple(named)) if word != "push"] if verb == "push" else []
        partly = not {"-k", "--keep-index", "-p", "--patch", "--staged", "-S"}.isdisjoint(arguments)
        yield from (FileEffect(path, "stash", sure=not partly) for path in paths or ["."])


def _packages(words: tuple[str, ...]) -> Iterator[FileEffect]:
    manifest, adds, removes = _MANAGERS[words[0]]
    own = tuple(word for flag, word in pairwise(words) if flag not in _PICKS_PART)
    verb, *names = _operands(own) or [""]
    from_file = not manifest and not {"-r", "-e"}.isdisjoint(words)
    if {"-g", "--global", "--dry-run", "reference"}.isdisjoint(words) and not from_file:
        names = [re.split(r"(?<=.)[@=<>~\[]", name)[0] for name in names if name != "package" and name[0] not in "./"]
        if names and verb in adds.split():
            yield FileEffect(manifest, "install", added=tuple(names))
        elif names and verb in removes.split():
            yield FileEffect(manifest, "install", dropped=tuple(names))
        elif manifest and (verb in ("update", "upgrade", "up") or "--upgrade" in words):
            yield FileEffect(manifest, "install")


def _inline_script(script: str) -> Iterator[FileEffect]:
    """A one-off script that writes: the file that it opens is sure only if it opens just one."""
    if _WRITES.search(script):
        named = [(opened, path) for opened, path in _LITERAL.findall(script) if files.is_file_name(path)]
        opened = set(_SAVED.findall(script)) or {path for mark, path in named if mark}
        for path in list(dict.fromkeys(path for _, path in named))[:20]:
            yield FileEffect(path, sure=opened == {path})


_HANDLERS: dict[str, Callable[[tuple[str, ...], str], Iterator[FileEffect]]] = {
    **dict.fromkeys(("sed", "gsed", "perl"), _in_place),
    **dict.fromkeys(("cp", "copy-item"), _copy),
    **dict.fromkeys(("mv", "move-item", "rename-item"), _move),
    **dict.fromkeys(("rm", "remove-item", "del", "trash"), _remove),
    **dict.fromkeys(("tee", "touch"), _write),
    **dict.fromkeys(("set-content", "add-content", "out-file"), _write_first),
    **dict.fromkeys(("patch", "apply_patch"), _patch),
    "curl": _download,
    "ln": _link,
    "find": _find,
    "git": _git,
}
