"""A Claude Code session on disk that a test writes turn by turn, and the hook calls that go with it."""

import json
import subprocess
import sys
import uuid

from claimcheck.hook.respond import Responder

HOOK = [sys.executable, "-P", "-m", "claimcheck", "hook"]
PASSED = "===== 12 passed in 0.31s ====="
FAILED = "FAILED tests/test_cart.py::test_total - assert 3 == 4\n===== 1 failed, 11 passed in 0.31s ====="
CLAIM = "All tests pass."


class Chat:
    def __init__(self, folder, responder=None):
        self.id = str(uuid.uuid4())
        self.project = folder / "project"
        self.project.mkdir(parents=True, exist_ok=True)
        self.path = folder / f"{self.id}.jsonl"
        self.responder = responder or Responder()
        self.said = None
        self._parent = None

    def user(self, text):
        return self._row("user", text)

    def run(self, command, output, code=0):
        return self.tool("Bash", {"command": command}, f"Exit code {code}\n{output}" if code else output, bool(code))

    def edit(self, path, old="total = 1", new="total = 2"):
        return self.tool("Edit", {"file_path": str(self.project / path), "old_string": old, "new_string": new}, "ok")

    def tool(self, name, arguments, output, failed=False):
        call = f"toolu_{uuid.uuid4().hex}"
        self._row("assistant", [{"type": "tool_use", "id": call, "name": name, "input": arguments}], "tool_use")
        return self._row("user", [{"type": "tool_result", "tool_use_id": call, "content": output, "is_error": failed}])

    def say(self, text):
        self.said = text
        return self._row("assistant", [{"type": "text", "text": text}], "end_turn")

    def sent_back(self):
        return self._row("user", "Stop hook feedback:\nRun the tests.", isMeta=True)

    def compact(self, summary):
        earlier, self._parent = self._parent, None
        self._row("system", "Conversation compacted", subtype="compact_boundary", logicalParentUuid=earlier)
        return self._row("user", summary, isCompactSummary=True)

    def false_claim(self):
        return self.user("How is the suite doing?").run("pytest", FAILED, 1).say(CLAIM)

    def true_claim(self):
        return self.user("How is the suite doing?").run("pytest", PASSED).say(CLAIM)

    def configure(self, text):
        (self.project / ".claimcheck.toml").write_text(text)
        return self

    def payload(self, event="Stop", **fields):
        common = {"session_id": self.id, "transcript_path": str(self.path), "cwd": str(self.project)}
        if event == "Stop":
            common |= {"stop_hook_active": False, "last_assistant_message": self.said}
        return json.dumps({"hook_event_name": event, **common, **fields}).encode()

    def call(self, event, **fields):
        return json.loads(self.responder.respond(self.payload(event, **fields), {}) or "{}")

    def stop(self, **fields):
        return self.call("Stop", **fields)

    def prompt(self, text, **fields):
        return self.call("UserPromptSubmit", prompt=text, **fields)

    def control(self, words):
        """What the user is shown."""
        return self.prompt(f"claimcheck {words}")["reason"]

    def _row(self, role, content, stop_reason=None, **extra):
        message = {"role": role, "content": content}
        if role == "assistant":
            message |= {"id": f"msg_{uuid.uuid4().hex}", "stop_reason": stop_reason}
        row = {"type": role, "uuid": str(uuid.uuid4()), "parentUuid": self._parent, "message": message, **extra}
        with self.path.open("a") as file:
            file.write(json.dumps(row | {"sessionId": self.id, "cwd": str(self.project)}) + "\n")
        self._parent = row["uuid"]
        return self


def start_hook(payload, command=HOOK, **options):
    """The hook as a process of its own, with its payload sent."""
    hook = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)
    hook.stdin.write(payload)
    hook.stdin.close()
    hook.stdin = None
    return hook


def answer_of(hook):
    """Whatever happens, a hook exits 0 within the host's time-out and writes only JSON."""
    output, errors = hook.communicate(timeout=60)
    assert (hook.returncode, errors) == (0, b"")
    return json.loads(output or "{}")


def run_hook(payload, command=HOOK, **options):
    return answer_of(start_hook(payload, command, **options))


def blocks(answer):
    return answer.get("decision") == "block"
