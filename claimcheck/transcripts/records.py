"""JSON records from lines: one a line, several glued into one, or one spread over many."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice

import orjson

from claimcheck import limits
from claimcheck.errors import ClaimcheckError
from claimcheck.transcripts.common.fields import Record, decode, mapping

_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?')
_RECORD_START = re.compile(r'(?<![:,\[\\])\{"')
_NEXT_RECORD = re.compile(r"[\s\ufeff]*(?=\{)")
_BLANK = " \t\r\n\ufeff"
_MOST_RECOVERY_ATTEMPTS = 20
_WORTH_COUNTING = 8000  # bytes: in a longer line, to walk the value is quicker than to count its brackets
_DECODER = json.JSONDecoder()


class Records:
    """Remembers where it stopped. `offset` is the first byte that it has not used."""

    def __init__(self) -> None:
        self.offset = 0
        self.has_content = False
        self.cut_off = False
        self._line = 1
        self._is_line_based = False
        self._spread: list[str] = []
        self._spread_line = self._spread_depth = self._spread_length = 0

    def read(self, lines: Iterable[tuple[bytes, bool]]) -> Iterator[tuple[int, Record | str]]:
        """Each record with its line. A damaged line is given as text."""
        for data, ended in lines:
            found = self._parse(data, ended)
            self.cut_off = found is None or bool(self._spread)
            if found is None:
                return
            self.offset += len(data) + ended
            self._line += ended
            yield from found

    def _parse(self, data: bytes, ended: bool) -> list[tuple[int, Record | str]] | None:
        """None for an unfinished last line, which is left for the next call."""
        if self._is_line_based and (record := _plain_record(data)):
            return [(self._line, record)]
        if not (text := data.decode("utf-8", "replace").strip(_BLANK)):
            return []
        self.has_content = True
        if self._spread:
            return self._continue(text, ended)
        try:
            value = checked_json(text)
        except ValueError:
            return self._irregular(text, ended)
        self._is_line_based = True
        return [(self._line, value)] if isinstance(value, dict) else _items(value, self._line, text)

    def _irregular(self, text: str, ended: bool) -> list[tuple[int, Record | str]] | None:
        opens = text.startswith("[") or (text.startswith("{") and len(text) < 200)
        if ended and opens and text.endswith(("{", "[", ",")) and not self._is_line_based:
            self._spread_line, self._spread_depth, self._spread_length = self._line, 0, 0
            return self._continue(text, ended)
        pieces = _unglued(text)
        may_grow = not ended and (self._is_line_based or text.startswith(("{", "[")) or text == "\ufffd")
        if may_grow and any(isinstance(piece, str) for piece in pieces):
            return None
        return [(self._line, piece) for piece in pieces]

    def _continue(self, text: str, ended: bool) -> list[tuple[int, Record | str]] | None:
        bare = _STRING.sub("", text)
        depth = self._spread_depth + bare.count("{") + bare.count("[") - bare.count("}") - bare.count("]")
        if depth > 0 and not ended:
            return None
        self._spread.append(text)
        self._spread_depth, self._spread_length = depth, self._spread_length + len(text) + 1
        if depth > limits.JSON_DEPTH:
            raise _too_deep()
        if self._spread_length > limits.LINE_BYTES:
            raise ClaimcheckError(f"a JSON value is longer than the limit of {limits.LINE_BYTES // limits.MIB} MiB")
        if depth > 0:
            return []
        text, self._spread = " ".join(self._spread), []
        try:
            return _items(checked_json(text), self._spread_line, text)
        except ValueError:
            return [(self._spread_line, text)]


def _plain_record(data: bytes) -> Record | None:
    """The record of a line with nothing amiss. Nearly all are such, and need not be made into text first."""
    try:
        value = orjson.loads(data)
    except ValueError:
        return None
    is_flat = len(data) < _WORTH_COUNTING and data.count(b"{") + data.count(b"[") < limits.JSON_DEPTH
    return value if isinstance(value, dict) and (is_flat or not _is_too_deep(value)) else None


def _items(value: object, line: int, text: str) -> list[tuple[int, Record | str]]:
    """The records of an array are numbered as if each had a line."""
    if isinstance(value, list):
        return [(line + index, item) for index, item in enumerate(value) if isinstance(item, dict)]
    return [(line, value if isinstance(value, dict) else text)]


def _unglued(text: str) -> list[Record | str]:
    """The whole records at the start and at the end of a line that is not one, and the damaged part between."""
    leading, position = _run_of_records(text, 0)
    if position == len(text):
        return [*leading]
    for start in islice(_RECORD_START.finditer(text, position), _MOST_RECOVERY_ATTEMPTS):
        damaged = text[position : start.start()]
        if not damaged.rstrip().endswith((":", ",", "[")):  # else it is a value inside the damaged record
            trailing, end = _run_of_records(text, start.start())
            if end == len(text):
                return [*leading, damaged, *trailing]
    return [*leading, text[position:]]


def _run_of_records(text: str, position: int) -> tuple[list[Record], int]:
    """The records that follow one another from `position`, and where they stop."""
    records = []
    while start := _NEXT_RECORD.match(text, position):
        try:
            end = _DECODER.raw_decode(text, start.end())[1]
        except (ValueError, RecursionError):
            break
        records.append(mapping(checked_json(text[start.end() : end])))
        position = end
    return records, position


def checked_json(text: str) -> object:
    """Raises `ValueError` for what is not JSON, and `ClaimcheckError` for what is nested too deep."""
    try:
        value = decode(text)
    except RecursionError:
        raise _too_deep() from None
    if _is_too_deep(value):
        raise _too_deep()
    return value


def _is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(limits.JSON_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent if isinstance(parent, list) else ())
            if type(child) is dict or type(child) is list
        ]
        if not level:
            return False
    return True


def _too_deep() -> ClaimcheckError:
    return ClaimcheckError(f"JSON is nested deeper than the limit of {limits.JSON_DEPTH}")
