"""Events for the tools that most agents have, under the names that each gives them."""

import json
import re
import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from claimcheck.events import Command, Delegation, Edit, Event, Fetch, Read, Todo, ToolCall, subagent
from claimcheck.transcripts.common.base import Place
from claimcheck.transcripts.common.fields import Record, first, mappings, string, strings
from claimcheck.transcripts.common.outputs import Outcome, is_cut, stated_exit, unframe
from claimcheck.transcripts.common.patches import BEGIN, END, patch_edits
from claimcheck.transcripts.common.paths import absolute

CALL_ITEMS = ("function_call", "custom_tool_call", "local_shell_call")  # tool calls in OpenAI's Responses API
Shell = Literal["bash", "powershell"]

_PATH_KEYS = ("file_path", "path", "absolute_path", "notebook_path", "filePath", "filename", "file", "target_file")
_CLOSED_STEPS = ("completed", "cancelled", "done", "deleted")
_LINE_NUMBER = re.compile(r"\n {0,8}\d{1,9}[\t→]")
_URL = re.compile(r"https?://[^\s<>\"')]+")
_REFUSAL = re.compile(r"\s{0,9}(?:error\b|<tool_use_error>|failed\b|apply_patch verification failed)", re.IGNORECASE)
_POSIX_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "fish")
_APPLY_PATCH = re.compile(r"\bapply_?patch\b")


@dataclass(frozen=True, slots=True)
class ToolUse:
    id: str
    name: str
    arguments: Record
    cwd: str = ""
    time: str = ""


@dataclass(frozen=True, slots=True)
class Result:
    """`failed` is None where the format has no such flag. `details` is what is stored beside the text."""

    text: str
    failed: bool | None = None
    details: Record = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return not (_REFUSAL.match(self.text) if self.failed is None else self.failed)


def tool_events(call: ToolUse, result: Result, at: Place) -> Iterator[Event]:
    name = "" if call.name.startswith("mcp__") else call.name.rpartition(".")[2].lower()
    return _TOOLS.get(name, _other)(call, result, at)


def script_of(command: object) -> tuple[str, Shell]:
    """The script that an argument list such as `["bash", "-lc", …]` runs, and its language."""
    if isinstance(command, str):
        return command, "bash"
    words = strings(command)
    program = re.split(r"[\\/]", words[0])[-1].lower().removesuffix(".exe") if len(words) > 2 else ""
    if program in ("powershell", "pwsh"):
        return words[-1], "powershell"
    if program in _POSIX_SHELLS and words[-2].startswith("-") and "c" in words[-2]:
        return words[-1], "bash"
    return shlex.join(words), "bash"


def command_of(call: ToolUse, outcome: Outcome, at: Place, shell: Shell = "bash") -> Command:
    arguments = call.arguments
    script, language = script_of(arguments.get("command") or first(arguments, "cmd", "script", "keystrokes"))
    return Command(
        command=script,
        output=outcome.output,
        exit_code=outcome.exit_code,
        state=outcome.state,
        call_id=call.id,
        cwd=absolute(first(arguments, "workdir", "cwd", "dir_path", "directory"), call.cwd) or call.cwd,
        shell="powershell" if "powershell" in (shell, language, call.name.lower()) else "bash",
        seconds=outcome.seconds,
        cut=is_cut(outcome.output),
        **at,
    )


def with_patch_edits(command: Command) -> Iterator[Event]:
    """A command as events: the edits of an `apply_patch` that it ran, then itself unless that was all it did."""
    before, begun, _ = command.command.partition(BEGIN)
    if begun and _APPLY_PATCH.search(before) and "Success. Updated" in command.output:
        moved = re.match(r"cd ([^\s;&]+) &&", before)
        cwd = absolute(moved[1].strip("'\""), command.cwd) if moved else command.cwd
        yield from patch_edits(command.command, cwd, {"line": command.line, "actor": command.actor})
        if _APPLY_PATCH.match(before) and len(command.command.rpartition(END)[2].split()) <= 1:
            return
    yield command


def is_shell(name: str) -> bool:
    return _TOOLS.get(name.rpartition(".")[2].lower()) is _shell and not name.startswith("mcp__")


def without_line_numbers(text: str) -> str:
    lines = f"\n{text}"
    return _LINE_NUMBER.sub("\n", lines)[1:] if _LINE_NUMBER.match(lines) else text


def path_of(call: ToolUse) -> str:
    return absolute(first(call.arguments, *_PATH_KEYS), call.cwd)


def open_steps(steps: object) -> tuple[str, ...]:
    still_open = (step for step in mappings(steps) if step.get("status") not in _CLOSED_STEPS)
    return tuple(
        first(step, "content", "step", "description", "text") for step in still_open if not step.get("completed")
    )


def _shell(call: ToolUse, result: Result, at: Place) -> Iterator[Event]:
    code = stated_exit(result.details)
    if code is None and result.failed is not None:
        code = int(result.failed)
    command = command_of(call, unframe(result.text) or Outcome(result.text, code), at)
    if command.command:
        yield from with_patch_edits(command)


def _edit(call: ToolUse, result: Result, at: Place) -> Iterator[Event]:
    if result.ok and (path := path_of(call)):
        for change in mappings(call.arguments.get("edits")) or [call.arguments]:
            old = first(change, "old_string", "old_str", "oldString", "old_text", "oldText", "old")
            new = first(change, "new_string", "new_str", "newString", "new_text", "newText", "new", "new_source")
            yield Edit(path=path, old=old, new=new or string(change.get("insert_text")), **at)


def _write(call: ToolUse, result: Result, at: Place) -> Iterator[Event]:
    if result.ok and (path := path_of(call)):
        old = first(result.details, "originalFile", "originalContent")
        new = first(call.arguments, "content", "file_text", "contents", "text")
        yield Edit(path=path, old=old, new=new, action="write", **at)


def _delete(call: ToolUse, result: Result, at: Place) -> Iterator[Event]:
    if result.ok and (path := path_of(call)):
        yield Edit(path=path, action="delete", **at)


def _patch(call: ToolUse, result: Result, at: Place) -> Iterator[Event]:
    outcome = unframe(result.text)
    if outcome.exit_code == 0 if outcome else result.ok:
        yield from patch_edits(first(call.arguments, "input", "patch", "patchText"), call.cwd, at)


def _read(call: ToolUse, result: Result, at: Place) -> Iterator[Event]:
    if result.ok and (path := path_of(call)):
        yield Read(path=path, text=without_line_numbers(result.text), **at)


def _editor(call: ToolUse, result: Result, at: Place) -> Iterator[Event]:
    """One tool that views, creates or edits, as its `command` says."""
    return {"view": _read, "create": _write}.get(string(call.arguments.get("command")), _edit)(call, result, at)


def _fetch(call: ToolUse, result: Result, at: Place) -> Iterator[Event]:
    status = result.details.get("code")
    ok = result.ok and not (isinstance(status, int) and status >= 300)
    url = string(call.arguments.get("url"))
    for address in [url] if url else _URL.findall(string(call.arguments.get("prompt"))):
        yield Fetch(url=address, text=result.text, ok=ok, **at)


def _search(call: ToolUse, result: Result, at: Place) -> Iterator[Event]:
    yield Fetch(url=string(call.arguments.get("query")), text=result.text, ok=result.ok, search=True, **at)


def _todo(call: ToolUse, result: Result, at: Place) -> Iterator[Event]:
    if result.ok:
        yield Todo(steps=open_steps(call.arguments.get("todos") or call.arguments.get("plan")), **at)


def _delegate(call: ToolUse, result: Result, at: Place) -> Iterator[Event]:
    assignment = first(call.arguments, "prompt", "message", "task", "objective", "request", "description")
    yield Delegation(agent=subagent(call.id), assignment=assignment, report=result.text, **at)


def _other(call: ToolUse, result: Result, at: Place) -> Iterator[Event]:
    arguments = json.dumps(call.arguments, ensure_ascii=False)
    yield ToolCall(name=call.name, arguments=arguments, output=result.text, ok=result.ok, **at)


_NAMES: dict[Callable[[ToolUse, Result, Place], Iterator[Event]], str] = {
    _shell: "bash shell sh powershell terminal exec execute run run_command run_shell run_bash run_shell_command "
    "run_terminal_cmd run_terminal_command run_in_terminal exec_command execute_bash execute_command shell_command "
    "bash_command local_shell",
    _edit: "edit multiedit notebookedit replace edit_file str_replace search_replace replace_string_in_file",
    _write: "write write_file create create_file write_to_file",
    _delete: "delete_file",
    _patch: "apply_patch",
    _read: "read read_file view_file notebookread",
    _editor: "str_replace_editor str_replace_based_edit_tool file_editor text_editor",
    _fetch: "webfetch web_fetch fetch fetch_url open_url",
    _search: "websearch web_search google_web_search",
    _todo: "todowrite todo_write write_todos update_plan",
    _delegate: "task agent subagent delegate delegate_to_agent invoke_agent spawn_agent "
    "codebase_investigator generalist",
}
_TOOLS = {name: handler for handler, names in _NAMES.items() for name in names.split()}
