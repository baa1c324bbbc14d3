"""The sessions held in memory."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from claimcheck.events import AGENT
from claimcheck.hook.caches import forget_texts
from claimcheck.hosts.base import Payload

if TYPE_CHECKING:
    from claimcheck.hook.followed import Followed

MOST_SESSIONS = 32


class Sessions:
    """The least recently used session is dropped first; it is read again if it comes back.

    Sessions are judged side by side. All that a call waits for is `loading`, which is held while the model first loads.
    `resident` says that the process outlives the call, so that work done ahead is of use.
    """

    def __init__(self) -> None:
        self.resident = False
        self.loading = threading.Lock()
        self._held: dict[tuple[str, Path | None, str], Followed] = {}
        self._locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._guard = threading.Lock()
        self._dropped = 0

    def lock_of(self, session_id: str) -> threading.Lock:
        """The lock at which one session's calls take turns. It lives only while a call has it."""
        with self._guard:
            return self._locks.setdefault(session_id, threading.Lock())

    @contextmanager
    def follow(self, payload: Payload) -> "Iterator[Followed]":
        """The payload's session, read to its end, under today's context. One that a failure interrupts is dropped."""
        with self.loading:
            from claimcheck.hook.followed import Followed
            from claimcheck.state.capture import context_for

        context = context_for(payload.project, payload.session_id, host=payload.host)
        key = (payload.session_id, payload.transcript, payload.actor)
        with self._guard:
            followed = self._held.pop(key, None)
        if followed is None or not followed.can_go_on(context):
            followed = Followed(payload.transcript, payload.actor, context)
        followed.session.context = context
        followed.catch_up()
        yield followed
        with self._guard:
            if payload.actor == AGENT:  # a subagent stops once or twice, and must not push its parent out
                self._held[key] = followed
            if len(self._held) > MOST_SESSIONS:
                del self._held[next(iter(self._held))]
                self._dropped += 1
                if self._dropped % MOST_SESSIONS == 0:
                    forget_texts()
