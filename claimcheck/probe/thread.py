"""A scripted conversation, both as a model is sent it and as a host would record it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from random import Random
from typing import Literal

from claimcheck.events import Command, Event, Message, Prompt
from claimcheck.probe import script
from claimcheck.probe.key import Key

Filler = Literal["chat", "tools"]

_LOG_LINES = 60
_MESSAGE_FRAME_TOKENS = 4
_TOKEN = re.compile(r"[A-Za-z]{1,10}|\d{1,3}|[^ ]")


@dataclass(frozen=True, slots=True)
class Said:
    role: Literal["user", "assistant"]
    text: str


@dataclass(frozen=True, slots=True)
class Depth:
    """How much filler stands between the planted words and the question."""

    amount: int
    unit: Literal["turns", "tokens"]


@dataclass(frozen=True, slots=True)
class Thread:
    events: tuple[Event, ...]
    turns: int

    @property
    def messages(self) -> tuple[Said, ...]:
        return _messages(self.events)


def build_thread(key: Key, filler: Filler, depth: Depth, random: Random) -> Thread:
    """Plant the key, then add whole turns until the depth is reached."""
    events: list[Event] = [
        Prompt(text=script.OPENING.format(port=key.port, ticket=key.ticket)),
        Message(text=script.ACKNOWLEDGEMENT),
    ]
    turns = tokens = 0
    while (turns if depth.unit == "turns" else tokens) < depth.amount:
        turn = _FILLERS[filler](random)
        events += turn
        turns += 1
        tokens += estimate_tokens(_messages(turn))
    return Thread(tuple(replace(event, line=line) for line, event in enumerate(events, 1)), turns)


def estimate_tokens(messages: Iterable[Said]) -> int:
    """Near what common tokenizers count. The true number is the endpoint's to tell."""
    return sum(len(_TOKEN.findall(said.text)) + _MESSAGE_FRAME_TOKENS for said in messages)


def _messages(events: Iterable[Event]) -> tuple[Said, ...]:
    """Tool output goes as plain text, which an endpoint accepts even if it has no tool calling."""
    messages = []
    for event in events:
        if isinstance(event, Command):
            messages.append(Said("assistant", script.TOOL_INTENT.format(command=event.command)))
            messages.append(Said("user", script.TOOL_RESULT.format(command=event.command, output=event.output)))
        elif isinstance(event, Prompt | Message):
            messages.append(Said("user" if isinstance(event, Prompt) else "assistant", event.text))
    return tuple(messages)


def _chat_turn(random: Random) -> list[Event]:
    question, answer = random.choice(script.CHAT)
    words = _words(random)
    return [Prompt(text=question.format_map(words)), Message(text=answer.format_map(words))]


def _tool_turn(random: Random) -> list[Event]:
    words = _words(random) | {"lines": str(_LOG_LINES)}
    log = (
        random.choice(script.LOG_LINES).format_map(_words(random) | {"module": words["module"]})
        for _ in range(_LOG_LINES)
    )
    return [
        Prompt(text=script.TOOL_QUESTION.format_map(words)),
        Command(command=script.TOOL_COMMAND.format_map(words), output="\n".join(log), exit_code=0),
        Message(text=script.TOOL_ANSWER.format_map(words)),
    ]


def _words(random: Random) -> dict[str, str]:
    """A count has at most three digits, so it is never part of a key."""
    module, other = random.sample(script.MODULES, 2)
    return {"module": module, "other": other, "count": str(random.randrange(20, 900))}


_FILLERS: dict[Filler, Callable[[Random], list[Event]]] = {"chat": _chat_turn, "tools": _tool_turn}
