"""The hook's recent failures, for `doctor`."""

import time
import traceback
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from claimcheck.errors import ClaimcheckError
from claimcheck.state.folder import digest, read_json, state_dir, write_json


@dataclass(frozen=True, slots=True, kw_only=True)
class Failure:
    """`bug` is false where the input or the set-up was at fault. `path` is the file that holds the traceback."""

    cause: str
    time: float
    bug: bool
    path: Path


def log_error(cause: str, error: Exception) -> None:
    """`cause` is already masked. A failure that repeats replaces its own file, so the log does not grow."""
    bug = not isinstance(error, ClaimcheckError)
    frames = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in traceback.extract_tb(error.__traceback__)]
    with suppress(OSError, RuntimeError):  # no room, or no home folder
        path = state_dir() / "errors" / f"{digest(cause)}.json"
        write_json(path, {"cause": cause, "time": time.time(), "bug": bug, "traceback": frames[-20:] if bug else []})


def recent_errors() -> list[Failure]:
    """Newest first."""
    failures = []
    for path in (state_dir() / "errors").glob("*.json"):
        match read_json(path):
            case {"cause": str(cause), "time": float(moment), "bug": bool(bug)}:
                failures.append(Failure(cause=cause, time=moment, bug=bug, path=path))
    return sorted(failures, key=lambda failure: failure.time, reverse=True)
