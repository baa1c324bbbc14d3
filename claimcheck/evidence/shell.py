"""A shell script as the flat list of simple commands that it runs, and what its exit status says of each."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from claimcheck.masking import MASK, secrets_in

_BASH = Language(tree_sitter_bash.language())
_SHELLS = frozenset({"bash", "sh", "zsh", "dash"})
# tree-sitter's error recovery is not linear, and real commands are far shorter once their heredocs are out.
_MAX_SCRIPT = 16_384
_MAX_DEPTH = 24
_MAX_STEPS = 200
_MAX_WORD = 4096
_MAX_SECRETS = 50
_HEREDOC = re.compile(r"(?<!<)<<-?[ \t]*(?:'(\w{1,40})'|\"(\w{1,40})\"|\\?([A-Za-z_]\w{0,39}))")
HEREDOC_MARK = "heredoc:"
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w{1,64})\})")
_TAKES_SCRIPT = re.compile(r"-[a-z]{0,4}c")
_PLAIN = re.compile(r"[\w ./:@,%+-]+")


class ShellStep(NamedTuple):
    """One simple command.

    `folder` is where `cd` has led, relative to the start unless absolute. `pipe` holds the commands that its output
    flows through. `proven` says that an exit status of 0 for the script means that this step succeeded, and `piped`
    that a pipe discards its status. Steps that are joined by `&&` share a `chain`. An `optional` step may not have run.
    `secrets` are those that the script has so far taken out of its variables, away from the names that mark them.
    """

    argv: tuple[str, ...]
    folder: str = ""
    writes: tuple[str, ...] = ()
    appends: bool = False
    stdin: str = ""
    pipe: tuple[tuple[str, ...], ...] = ()
    proven: bool = True
    piped: bool = False
    optional: bool = False
    background: bool = False
    chain: int = 0
    secrets: frozenset[str] = frozenset()

    def masked(self, word: str) -> str:
        for secret in sorted(self.secrets, key=len, reverse=True):
            word = word.replace(secret, MASK)
        return word


@dataclass(slots=True)
class _Unit:
    node: Node
    redirects: list[Node] = field(default_factory=list)
    after: str = ";"


def parse(script: str, shell: str = "bash") -> tuple[ShellStep, ...]:
    if shell == "powershell":
        script = _from_powershell(script)
    if _PLAIN.fullmatch(script) and (words := script.split()) and words[0] not in ("cd", "pushd", *_SHELLS):
        return (ShellStep(argv=tuple(words)),)
    return _parse_short(script) if len(script) < 256 else _parse(script)


def _parse(script: str) -> tuple[ShellStep, ...]:
    walker = _Walker()
    walker.script(script, ShellStep(argv=()), 0)
    return tuple(walker.steps)


_parse_short = lru_cache(maxsize=2048)(_parse)


def _from_powershell(script: str) -> str:
    """Plain PowerShell commands differ from bash in little but these."""
    script = re.sub(r"\$env:(\w+) ?= ?", r"\1=", script.replace("`\n", " ").replace("\\", "/"))
    script = re.sub(r"(?im)(^|[;&|] ?)(?:set-location|push-location|sl)(?: -(?:literal)?path)?\b", r"\1cd", script)
    return re.sub(r"(?m)(^|; ?)& ", r"\1", script).replace("$LASTEXITCODE", "$?").replace("$null", "/dev/null")


def _strip_heredocs(script: str, bodies: list[str]) -> str:
    """Replace each heredoc with an input redirect that names its body: the grammar misplaces what follows one."""
    if "<<" not in script:
        return script
    kept = []
    lines = iter(script.split("\n"))

    def take(found: re.Match[str]) -> str:
        tag, body = found[1] or found[2] or found[3], []
        for line in lines:
            if line.strip() == tag:
                break
            body.append(line)
        bodies.append("\n".join(body))
        return f"<{HEREDOC_MARK}{len(bodies) - 1}"

    for line in lines:
        kept.append(_HEREDOC.sub(take, line))
    return "\n".join(kept)


def _tree(source: bytes) -> Node:
    """After a pipeline of three, the grammar can take the next lines for arguments. A `;` ends each such line."""
    parser = Parser(_BASH)
    root = parser.parse(source).root_node
    for _ in range(8 if b"\n" in source and source.count(b"|") > 1 else 0):
        breaks = sorted(_swallowed_breaks(root, source), reverse=True)
        if not breaks:
            break
        for offset in breaks:
            source = source[:offset] + b";" + source[offset:]
        root = parser.parse(source).root_node
    return root


def _swallowed_breaks(root: Node, source: bytes) -> Iterator[int]:
    stack = [root]
    while stack:
        node = stack.pop()
        if node.type != "command":
            stack += (child for child in node.children if child.start_point.row < child.end_point.row)
            continue
        for left, right in pairwise(node.children):
            if b"\n" in source[left.end_byte : right.start_byte].replace(b"\\\n", b""):
                yield left.end_byte


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _flatten(nodes: list[Node]) -> list[_Unit]:
    """Commands and operators in reading order. The grammar's own grouping of lists, pipes and redirects is wrong."""
    units: list[_Unit] = []
    stack = nodes[::-1]
    while stack:
        node = stack.pop()
        if node.type in ("list", "pipeline", "redirected_statement", "ERROR"):
            stack += node.children[::-1]
        elif node.type in ("&&", "||", "|", "|&", "&"):
            if units:
                units[-1].after = "|" if node.type == "|&" else node.type
        elif node.type.endswith("_redirect"):
            if units:
                units[-1].redirects.append(node)
        elif node.is_named and node.type != "comment":
            units.append(_Unit(node))
    return units


def _split(units: list[_Unit], joiners: tuple[str, ...]) -> Iterator[list[_Unit]]:
    group: list[_Unit] = []
    for unit in units:
        group.append(unit)
        if unit.after not in joiners:
            yield group
            group = []
    if group:
        yield group


class _Walker:
    """Follows the shell's state through a script. `outer` carries what the enclosing construct imposes."""

    def __init__(self) -> None:
        self.steps: list[ShellStep] = []
        self.bodies: list[str] = []
        self.variables: dict[str, str] = {}
        self.secrets_of: dict[str, list[str]] = {}  # by variable
        self.secrets: frozenset[str] = frozenset()
        self.folder = self.left = ""
        self.pipefail = self.errexit = False
        self.chains = 0
        self.budget = _MAX_STEPS * 5

    def script(self, script: str, outer: ShellStep, depth: int) -> None:
        source = _strip_heredocs(script, self.bodies)[:_MAX_SCRIPT].encode(errors="replace")
        self.block(_tree(source).children, outer, depth)

    def block(self, nodes: list[Node], outer: ShellStep, depth: int) -> None:
        lists = list(_split(_flatten(nodes), ("&&", "||", "|")))
        for units in lists:
            background = units[-1].after == "&"
            proven = outer.proven and not background and (units is lists[-1] or self.errexit)
            self.and_or(units, outer._replace(proven=proven, background=background or outer.background), depth)

    def and_or(self, units: list[_Unit], outer: ShellStep, depth: int) -> None:
        pipelines = list(_split(units, ("|",)))
        # `|| exit 1` keeps a failure, and any other `||` swallows it.
        rescues = [
            index
            for index, stages in enumerate(pipelines[:-1])
            if stages[-1].after == "||" and not re.search(r"\bexit(?! 0)|^false", _text(pipelines[index + 1][0].node))
        ]
        self.chains += 1
        chain, optional = self.chains, outer.optional
        for index, stages in enumerate(pipelines):
            proven = outer.proven and not optional and not (rescues and index <= rescues[-1])
            self.pipeline(stages, outer._replace(proven=proven, optional=optional, chain=chain), depth)
            if stages[-1].after == "||":
                self.chains += 1
                chain, optional = self.chains, True

    def pipeline(self, stages: list[_Unit], outer: ShellStep, depth: int) -> None:
        if len(stages) == 1:
            self.unit(stages[0], outer, depth)
            return
        stages = stages[:_MAX_DEPTH]
        later = [self.arguments(stage) for stage in stages[1:]]
        for index, stage in enumerate(stages):
            piped = stage is not stages[-1] and not self.pipefail
            pipe = (*later[index:], *outer.pipe)
            inner = outer._replace(pipe=pipe, piped=piped or outer.piped, proven=outer.proven and not piped)
            self.unit(stage, inner, depth)

    def unit(self, unit: _Unit, outer: ShellStep, depth: int) -> None:
        node = unit.node
        self.budget -= 1
        if depth > _MAX_DEPTH or len(self.steps) >= _MAX_STEPS or self.budget < 0:
            return
        outer = self.redirected(unit, outer)
        if node.type == "command":
            self.command(self.arguments(unit), outer, depth)
        elif node.type == "variable_assignment":
            self.assign(node, outer, depth)
        elif node.type in ("declaration_command", "variable_assignments"):
            for child in node.named_children:
                self.assign(child, outer, depth)
        elif node.type == "subshell":
            folder = self.folder
            self.block(node.children, outer, depth + 1)
            self.folder = folder
        elif node.type in ("compound_statement", "do_group"):
            self.block(node.children, outer, depth + 1)
        elif node.type == "for_statement":
            self.loop(node, outer, depth + 1)
        elif node.type in ("if_statement", "while_statement", "else_clause", "elif_clause", "negated_command"):
            for index, child in enumerate(node.named_children):
                optional = outer.optional or index > 0 or node.type.endswith("clause")
                self.block([child], outer._replace(proven=False, optional=optional), depth + 1)

    def loop(self, node: Node, outer: ShellStep, depth: int) -> None:
        name, body = node.child_by_field_name("variable"), node.child_by_field_name("body")
        values = [self.word(value) for value in node.children_by_field_name("value")[:12]]
        if name and body:
            for index, value in enumerate(values, 1):
                self.variables[_text(name)] = value
                proven = outer.proven and (index == len(values) or self.errexit)
                self.block(body.children, outer._replace(proven=proven), depth)

    def assign(self, node: Node, outer: ShellStep, depth: int) -> None:
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        if name and value:
            self.variables[_text(name)] = self.word(value)
            self.secrets_of[_text(name)] = [*secrets_in(_text(node)[:_MAX_WORD]).values()][:_MAX_SECRETS]
            if value.type == "command_substitution":
                self.expose(_text(name))  # a password in backticks is taken for a command
                self.block(value.children, outer, depth + 1)

    def command(self, argv: tuple[str, ...], outer: ShellStep, depth: int) -> None:
        if not argv:
            return
        name = argv[0].rpartition("/")[2]
        if name in ("cd", "pushd"):
            self.move(argv[-1] if argv[1:] else "~")
        elif name == "popd":
            self.move("-")
        elif name == "set":
            self.pipefail |= "pipefail" in argv and "+o" not in argv
            self.errexit |= any(re.fullmatch(r"-[a-z]{0,4}e[a-z]{0,4}", word) for word in argv)
        elif script := _inner_script(argv, outer.stdin):
            saved = self.folder, self.pipefail, self.errexit
            self.pipefail, self.errexit = "pipefail" in argv, False
            self.script(script, outer._replace(stdin=""), depth + 1)
            self.folder, self.pipefail, self.errexit = saved
        else:
            self.steps.append(outer._replace(argv=argv, folder=self.folder, secrets=self.secrets))

    def move(self, target: str) -> None:
        folder = self.left if target == "-" else posixpath.join("" if target[:1] in "~$" else self.folder, target)
        self.left, self.folder = self.folder, posixpath.normpath(folder) if folder else ""

    def arguments(self, unit: _Unit) -> tuple[str, ...]:
        if unit.node.type != "command":
            return ()
        nodes = [n for n in unit.node.named_children if n.type != "variable_assignment" and "redirect" not in n.type]
        for redirect in unit.redirects:
            nodes += redirect.children_by_field_name("destination")[1:]
        words = [self.word(node) for node in nodes]
        if words and " " in words[0] and "$(" not in words[0] and _text(nodes[0]).startswith("$"):
            words[:1] = words[0].split()
        return tuple(words)

    def redirected(self, unit: _Unit, outer: ShellStep) -> ShellStep:
        for redirect in unit.redirects:
            destination = redirect.child_by_field_name("destination")
            if destination is None:
                continue
            target, operator = self.word(destination), _text(redirect)[:3].lstrip("1&")
            number = target.removeprefix(HEREDOC_MARK)
            if operator.startswith("<") and number != target and number.isdecimal():
                outer = outer._replace(stdin="".join(self.bodies[int(number[:9]) :][:1]))
            elif operator.startswith(">") and not operator.startswith(">&"):
                outer = outer._replace(writes=(*outer.writes, target), appends=operator.startswith(">>"))
        return outer

    def word(self, node: Node) -> str:
        if node.type in ("concatenation", "command_name"):
            return "".join(map(self.word, node.children))[:_MAX_WORD]
        text = _text(node)
        if node.type == "raw_string":
            return text[1:-1]
        if node.type == "string":
            text = text[1:-1].replace('\\"', '"')
        elif node.type == "word" and "\\" in text:
            text = re.sub(r"\\([^\w])", r"\1", text)
        if "$" in text:
            text = _VARIABLE.sub(self.expand, text)[:_MAX_WORD]
        return text

    def expand(self, variable: re.Match[str]) -> str:
        name = variable[1] or variable[2]
        self.expose(name)
        return self.variables.get(name, variable[0])

    def expose(self, name: str) -> None:
        if len(self.secrets) < _MAX_SECRETS:
            self.secrets = self.secrets.union(self.secrets_of.get(name, ()))


def _inner_script(argv: tuple[str, ...], stdin: str) -> str:
    """The script of `bash -lc '...'` or `bash <<EOF`, also behind a wrapper such as `docker exec app`."""
    if len(argv) > 2 and _TAKES_SCRIPT.fullmatch(argv[-2]):
        return argv[-1] if any(posixpath.basename(word) in _SHELLS for word in argv[:-2]) else ""
    if len(argv) > 2 and argv[-2].lower() in ("-command", "/c") and re.search(r"(?i)pwsh|powershell|cmd", argv[0]):
        return _from_powershell(argv[-1])
    return stdin if len(argv) == 1 and argv[0] in _SHELLS else ""
