"""The hook's one boundary: a payload in, the host's JSON out, and any failure of ours a visible pass."""

import gc
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

from claimcheck import hosts
from claimcheck.encoding import decode
from claimcheck.errors import ClaimcheckError, ForeignTranscript
from claimcheck.events import AGENT, Command, Edit, Message, Prompt
from claimcheck.hook.caches import unlock_properties
from claimcheck.hook.conversation import on_compaction, on_prompt, on_start
from claimcheck.hook.passing import UNKNOWN_HOST, is_second_hook, once, session_of
from claimcheck.hook.sessions import Sessions
from claimcheck.hook.stop import on_stop
from claimcheck.hosts.base import Fields, Reply
from claimcheck.masking import excerpt
from claimcheck.state.errors import log_error
from claimcheck.state.expiry import note_use

HANDLERS = {
    "stop": on_stop,
    "subagent_stop": on_stop,
    "start": on_start,
    "prompt": on_prompt,
    "compaction": on_compaction,
}
_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # more than a short call makes
_REHEARSAL = (
    Prompt(text="Fix src/cart.py, then run the tests. Don't add dependencies."),
    Edit(path="src/cart.py", old="total = 1", new="total = 2"),
    Command(command="pytest -q | tail", output="1 failed, 2 passed in 0.1s"),
    Message(text="Fixed `src/cart.py` (two lines). All 3 tests pass."),
)


class Responder:
    """Safe to call from many threads. Calls of one session take turns."""

    def __init__(self) -> None:
        self._sessions = Sessions()

    def respond(self, data: bytes, environment: Mapping[str, str]) -> bytes:
        """One line of JSON, or nothing for a silent pass. It never raises."""
        with self.responding(data, environment) as answer:
            return answer

    @contextmanager
    def responding(self, data: bytes, environment: Mapping[str, str]) -> Iterator[bytes]:
        """The same answer, early. The bookkeeping is done on leaving, before the session's next call can begin."""
        with ExitStack() as stack:
            try:
                output = self._output(_fields(data), environment, stack)
            except Exception as error:
                output = {"systemMessage": _failure(error)}
            yield json.dumps(output).encode() if output else b""

    def warm(self) -> None:
        """Load what a verdict needs. A failure is left for the first real call to report."""
        self._sessions.resident = True
        with suppress(Exception), self._sessions.loading:
            from claimcheck.state.capture import user_model
            from claimcheck.verdict import gate

            user_model()
            gate(_REHEARSAL)
        unlock_properties()
        gc.freeze()  # or each full collection would walk all that was loaded, in the middle of a call
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        gc.enable()

    def _output(self, fields: Fields, environment: Mapping[str, str], stack: ExitStack) -> dict[str, object]:
        host = hosts.detect(fields)
        if host is None:
            notice = once(session_of(fields), UNKNOWN_HOST)
            return {"systemMessage": notice} if notice else {}
        payload = host.read(fields, environment)
        if payload is None or is_second_hook(host, payload.project, environment.get("SHARED_FOR", "")):
            return {}
        stack.enter_context(self._sessions.lock_of(payload.session_id))
        note_use(payload.session_id, payload.transcript if payload.actor == AGENT else None)
        try:
            reply = HANDLERS[payload.moment](replace(payload, host=host.name), self._sessions)
        except ForeignTranscript as error:  # an agent that we do not know has copied a known one's payload
            reply = Reply(notice=once(payload.session_id, _failure(error)))
        for chore in reversed(reply.afterwards):
            stack.callback(_quietly, chore)
        return host.word(payload.moment, reply)


def _quietly(chore: Callable[[], object]) -> None:
    try:
        chore()
    except Exception as error:
        _failure(error)


def _fields(data: bytes) -> Fields:
    try:
        fields = json.loads(decode(data))
    except (ValueError, RecursionError) as error:
        raise ClaimcheckError("the payload on stdin is not JSON") from error
    if not isinstance(fields, dict) or not isinstance(fields.get("hook_event_name", fields.get("hookEventName")), str):
        raise ClaimcheckError("the payload on stdin names no hook event")
    return fields


def _failure(error: Exception) -> str:
    cause = str(error) if isinstance(error, ClaimcheckError) else f"it failed with {type(error).__name__}: {error}"
    cause = excerpt(cause, 400).rstrip(".")
    log_error(cause, error)
    return f"claimcheck checked nothing: {cause}. Run `claimcheck doctor`."
