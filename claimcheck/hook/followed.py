"""A transcript that is followed as it grows."""

import re
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from claimcheck.context import Context
from claimcheck.events import BLOCK_OPENING, USER, Event, HookFeedback, Message, Prompt, ToolCall, Wake
from claimcheck.ledger.controls import parse_controls
from claimcheck.ledger.records import Control
from claimcheck.session import Session
from claimcheck.transcripts import Transcript
from claimcheck.transcripts.files import size_and_time

LAG_SECONDS = 0.3
_POLL_SECONDS = 0.02
_SCHEDULED = re.compile(r'"prompt": ?" {0,8}(claimcheck [^"\\]{1,300})', re.IGNORECASE)


class Followed:
    """A session, its reader, and the little that delivery must know besides.

    `turn_line` is where the turn began, and `sent_back` says that a stop hook has blocked since.
    `scheduled` holds the controls that the agent gave a tool as a prompt, as for a timer that sends it back later.
    """

    def __init__(self, path: Path | None, actor: str, context: Context) -> None:
        self.session = Session(context)
        self.turn_line = 0
        self.sent_back = False
        self.scheduled: set[Control] = set()
        self._path = path
        self._actor = actor
        self._transcript: Transcript | None = None
        self._events = 0
        self._last: Message | None = None

    @property
    def has_record(self) -> bool:
        return self._transcript is not None

    @property
    def last_message(self) -> str:
        """What the agent last said in this turn."""
        return self._last.text if self._last else ""

    def can_go_on(self, context: Context) -> bool:
        """Facts were drawn with one model and one set of settings, from a file that has only grown."""
        used = self.session.context
        rewritten = self._transcript is not None and self._transcript.rewritten()
        return context.model is used.model and context.settings == used.settings and not rewritten

    def catch_up(self) -> None:
        """A transcript need not exist before the first stop."""
        if self._transcript is None and self._path and (found := size_and_time(self._path)) and found[0]:
            self._transcript = Transcript(self._path, actor=self._actor)
        if self._transcript is not None:
            self.session.feed(self._noting(self._transcript.read()))

    def wait_for(self, message: str, *, continued: bool = False) -> bool:
        """Give a host that writes in batches a moment to get as far as `message`. True if it wrote more.

        A stop that is `continued` follows a block, so the file is behind for as long as it shows none.
        """
        before, patience = self._events, time.monotonic() + LAG_SECONDS
        while ((continued and not self.sent_back) or not self._ends_with(message)) and time.monotonic() < patience:
            time.sleep(_POLL_SECONDS)
            self.catch_up()
        return self._events != before

    def final_part(self, turn_text: str) -> str:
        """The final message, out of all that the agent said in the turn."""
        last = self._last.text.strip() if self._last else ""
        if not last or last not in turn_text:
            return turn_text
        return turn_text.rpartition(last)[2].strip() or last

    def _ends_with(self, message: str) -> bool:
        """A message that was sent back, or that work has followed, is an earlier one with the same words."""
        task = self.session.tasks.get(self._actor)
        final = task.final.text.strip() if task and task.final else ""
        return bool(final) and message.strip().endswith(final)

    def _noting(self, events: Iterable[Event]) -> Iterator[Event]:
        for event in events:
            self._events += 1
            if event.actor in (USER, self._actor):
                self._note(event)
            yield event

    def _note(self, event: Event) -> None:
        # Our own words never begin a turn, however a host records them: that would reset the count, and loop.
        if isinstance(event, HookFeedback) or (isinstance(event, Prompt) and BLOCK_OPENING in event.text):
            self.sent_back = True
        elif isinstance(event, Wake) or (isinstance(event, Prompt) and not event.mid_turn):
            self.turn_line, self.sent_back, self._last = event.line, False, None
        elif isinstance(event, Message):
            self._last = event
        elif isinstance(event, ToolCall):
            self.scheduled.update(*map(parse_controls, _SCHEDULED.findall(event.arguments)))
