"""Hook calls as Copilot CLI and Qwen Code make them, and as agents that we do not know do."""

import json
import threading

import pytest

from claimcheck import events as ev
from claimcheck.hook.respond import Responder
from claimcheck.hosts import HOSTS
from claimcheck.setup import hooks_file
from claimcheck.setup.command import shared_command
from support.hooking import CLAIM, FAILED, PASSED, Chat, blocks
from support.sessions import jsonl, run
from support.writers import SESSION, write

LATER = "2027-01-01T00:00:00.000Z"
RULE = "Never modify the tests."


def call(fields, **environment):
    return json.loads(Responder().respond(json.dumps(fields).encode(), environment) or "{}")


def story(output, code):
    return [ev.Prompt(text=f"How is the suite doing? {RULE}"), run("pytest", output, code), ev.Message(text=CLAIM)]


@pytest.mark.parametrize(
    "fields",
    [
        {"hook_event_name": "stop", "conversation_id": "1", "cursor_version": "2"},
        {"hookEventName": "Stop", "sessionId": "1", "timestamp": LATER},
        {"hook_event_name": "Stop", "session_id": "1", "timestamp": LATER},
    ],
    ids=["Cursor", "VS Code", "another"],
)
def test_an_unknown_host_passes_and_is_told_once(fields, tmp_path):
    fields |= {"transcript_path": str(Chat(tmp_path).false_claim().path), "last_assistant_message": CLAIM}
    assert list(call(fields)) == ["systemMessage"]
    assert call(fields) == {}


def test_a_known_payload_with_a_foreign_transcript_passes_and_is_told_once(tmp_path):
    chat = Chat(tmp_path)
    chat.path.write_bytes(jsonl([{"type": "message", "id": "1", "message": {"role": "user", "content": "Go."}}]))
    assert "not a transcript in any supported format" in chat.stop(last_assistant_message=CLAIM)["systemMessage"]
    assert chat.stop(last_assistant_message=CLAIM) == {}


def test_a_committed_hook_stands_back_only_for_another_hook(tmp_path):
    chat, host = Chat(tmp_path).false_claim(), HOSTS["claude-code"]
    hooks_file.apply(hooks_file.plan_install(host, host.shared_file(chat.project), shared_command(host)))
    fields = json.loads(chat.payload())
    assert blocks(call(fields, SHARED_FOR=host.name))
    hooks_file.apply(hooks_file.plan_install(host, host.settings_file(), "claimcheck hook"))
    assert call(fields, SHARED_FOR=host.name) == {}
    assert blocks(call(fields))


@pytest.mark.parametrize(("output", "code"), [(PASSED, 0), (FAILED, 1)])
def test_qwen_is_judged_by_its_own_record(output, code, tmp_path):
    path = write(story(output, code), "qwen", tmp_path / "chats").rename(tmp_path / "chats" / "1.jsonl")
    fields = {"hook_event_name": "Stop", "session_id": "1", "timestamp": LATER, "transcript_path": str(path)}
    assert blocks(call(fields | {"cwd": str(tmp_path), "last_assistant_message": CLAIM})) is bool(code)
    assert HOSTS["qwen"].read(fields | {"hook_event_name": "UserPromptSubmit", "prompt": ""}, {}) is None


@pytest.fixture
def copilot(tmp_path):
    path = write(story(FAILED, 1), "copilot", HOSTS["copilot"].home() / "session-state" / SESSION)
    return path, {"session_id": SESSION, "timestamp": LATER, "cwd": str(tmp_path)}


def test_copilots_stop_waits_for_the_final_message(copilot):
    path, fields = copilot
    *earlier, final = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(earlier))

    def finish():
        with path.open("ab") as file:
            file.write(final)

    (writer := threading.Timer(0.5, finish)).start()
    payload = HOSTS["copilot"].read(fields | {"hook_event_name": "Stop", "transcript_path": str(path)}, {})
    assert payload.transcript.read_bytes().endswith(final)
    writer.join()
    assert blocks(call(fields | {"hook_event_name": "Stop", "transcript_path": str(path)}))


def test_copilots_second_stop_does_not_judge_the_blocked_message_again(copilot):
    path, fields = copilot
    begun = json.dumps({"type": "hook.start", "timestamp": LATER, "data": {"hookType": "agentStop"}})

    def finish():
        with path.open("a") as file:
            file.write(f"{begun}\n")

    (writer := threading.Timer(0.2, finish)).start()
    stop = {"hook_event_name": "Stop", "transcript_path": str(path), "stop_hook_active": True}
    assert begun in HOSTS["copilot"].read(fields | stop, {}).transcript.read_text()
    writer.join()


def test_copilot_gets_its_requirements_with_the_first_prompt_after_a_compaction(copilot):
    path, fields = copilot
    prompt = fields | {"hook_event_name": "UserPromptSubmit", "prompt": "Go on."}
    assert call(prompt) == {}
    assert call(fields | {"hook_event_name": "PreCompact", "transcript_path": str(path)}) == {}
    assert RULE in call(prompt)["additionalContext"]
    assert call(prompt) == {}
