"""The hook's one boundary: a payload in, the host's JSON out, and any failure of ours a visible pass."""

import gc
import json
import threading
from collections.abc import Mapping
from contextlib import suppress

from claimcheck import hosts
from claimcheck.errors import ClaimcheckError
from claimcheck.hook.conversation import on_prompt, on_start
from claimcheck.hook.sessions import Sessions
from claimcheck.hook.stop import on_stop
from claimcheck.hosts.base import Fields, Host, Payload, Reply
from claimcheck.masking import excerpt
from claimcheck.state.encoding import decode
from claimcheck.state.errors import log_error

HANDLERS = {"stop": on_stop, "subagent_stop": on_stop, "start": on_start, "prompt": on_prompt}


class Responder:
    """Safe to call from many threads. Calls of one session take turns."""

    def __init__(self) -> None:
        self._sessions = Sessions()
        self._turns: dict[str, threading.Lock] = {}

    def respond(self, data: bytes, environment: Mapping[str, str]) -> bytes:
        """One line of JSON, or nothing for a silent pass. It never raises."""
        try:
            fields = _fields(data)
            host = hosts.detect(fields)
            payload = host.read(fields, environment)
            output = host.word(payload.moment, self._reply(host, payload)) if payload else {}
        except Exception as error:
            output = {"systemMessage": _failure(error)}
        return json.dumps(output).encode() if output else b""

    def warm(self) -> None:
        """Load what a verdict needs. A failure is left for the first real call to report."""
        with suppress(Exception), self._sessions.working():
            from claimcheck.events import Command, Message, Prompt
            from claimcheck.state.capture import user_model
            from claimcheck.verdict import gate

            user_model()
            gate([Prompt(text="Run the tests."), Command(command="pytest", exit_code=1), Message(text="Tests pass.")])
            gc.freeze()  # or each full collection would walk spaCy's objects in the middle of a call

    def _reply(self, host: Host, payload: Payload) -> Reply:
        with self._turns.setdefault(payload.session_id, threading.Lock()):
            return HANDLERS[payload.moment](host, payload, self._sessions)


def _fields(data: bytes) -> Fields:
    try:
        fields = json.loads(decode(data))
    except (ValueError, RecursionError) as error:
        raise ClaimcheckError("the payload on stdin is not JSON") from error
    if not isinstance(fields, dict) or not isinstance(fields.get("hook_event_name"), str):
        raise ClaimcheckError("the payload on stdin names no hook event")
    return fields


def _failure(error: Exception) -> str:
    cause = str(error) if isinstance(error, ClaimcheckError) else f"it failed with {type(error).__name__}: {error}"
    cause = excerpt(cause, 400).rstrip(".")
    log_error(cause, error)
    return f"claimcheck checked nothing: {cause}. Run `claimcheck doctor`."
