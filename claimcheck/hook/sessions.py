"""The sessions held in memory, and the turns that threads take at the model."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from claimcheck.events import AGENT
from claimcheck.hosts.base import Payload

if TYPE_CHECKING:
    from claimcheck.hook.followed import Followed

MOST_SESSIONS = 32


class Sessions:
    """The least recently used session is dropped first; it is read again if it comes back."""

    def __init__(self) -> None:
        self._held: dict[tuple[str, Path | None], Followed] = {}
        self._lock = threading.Lock()
        self._waiting: set[int] = set()

    @contextmanager
    def working(self) -> Iterator[None]:
        """The parsers, the model and their imports are for one thread at a time."""
        self._acquire()
        try:
            yield
        finally:
            self._lock.release()

    @contextmanager
    def follow(self, payload: Payload) -> "Iterator[Followed]":
        """The payload's session, read to its end, under today's context. One that a failure interrupts is dropped."""
        with self.working():
            from claimcheck.hook.followed import Followed
            from claimcheck.state.capture import context_for

            context = context_for(payload.project, payload.session_id)
            key = (payload.session_id, payload.transcript)
            followed = self._held.pop(key, None)
            if followed is None or not followed.can_go_on(context):
                followed = Followed(payload.transcript, payload.actor, context, pause=self._let_others_in)
            followed.session.context = context
            followed.catch_up()
            yield followed
            if payload.actor == AGENT:  # a subagent stops once or twice, and must not push its parent out
                self._held[key] = followed
            if len(self._held) > MOST_SESSIONS:
                del self._held[next(iter(self._held))]

    def _let_others_in(self) -> None:
        """Called during a long read or a wait, so that one session does not hold up the rest."""
        if self._waiting:
            self._lock.release()
            time.sleep(0.001)  # Python's locks are not fair: without this, the same thread would win again
            self._acquire()

    def _acquire(self) -> None:
        self._waiting.add(threading.get_ident())
        self._lock.acquire()
        self._waiting.discard(threading.get_ident())
