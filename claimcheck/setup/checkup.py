"""One line of `doctor`'s report."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Checkup:
    """A `problem` keeps the hook from working. A `note` is worth knowing, and fails nothing."""

    topic: str
    status: Literal["ok", "note", "problem"]
    detail: str
    fix: str = ""
