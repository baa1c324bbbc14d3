"""Where a damaged line leaves its gap among the events, and what the user is told of it."""

from collections.abc import Iterable, Iterator

from claimcheck.events import USER, Compaction, Event, Gap, Message, Prompt, Rewind, Rules, Todo, Wake


class Damage:
    """A line after a turn's final message cannot hold a step that the message rests on.

    So its gap waits until the agent goes on, or until the next turn has begun, and the verdict on that message stands.
    """

    def __init__(self, actor: str) -> None:
        self._actor = actor
        self._first_line = self._last_line = self._count = 0
        self._answered = False
        self._waiting: Gap | None = None

    def found(self, line: int) -> list[Event]:
        """A run of damaged lines is one gap."""
        goes_on = self._count and line <= self._last_line + 1
        self._count += line != self._last_line
        self._first_line, self._last_line = self._first_line or line, line
        gap = Gap(cause="a damaged line", line=line, actor=self._actor)
        if self._answered:
            self._waiting = self._waiting or gap
        return [] if goes_on or self._answered else [gap]

    def among(self, events: Iterable[Event]) -> Iterator[Event]:
        for event in events:
            if event.actor not in (self._actor, USER) or isinstance(event, (Compaction, Rules, Todo)):
                yield event
                continue
            self._answered = isinstance(event, Message) and not event.interim
            gap, self._waiting = self._waiting, None
            if gap is None:
                yield event
            else:
                yield from (event, gap) if isinstance(event, Prompt | Wake | Rewind) else (gap, event)

    def warning(self, *, cut_off: bool) -> str:
        faults = []
        if self._count == 1:
            faults.append(f"line {self._first_line} is damaged")
        elif self._count:
            faults.append(f"{self._count} lines are damaged, from line {self._first_line} on")
        if cut_off:
            faults.append("the last line is damaged or still being written")
        return f"{', and '.join(faults)}; what stood there was not checked" if faults else ""
