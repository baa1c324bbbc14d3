"""Hold an agent's claims to its own record.

Names load on first use, and even `typing` is not imported: the hook's client passes through here on every stop.
"""

__version__ = "0.1.0"
__all__ = ["ClaimcheckError", "Context", "Session", "Settings", "classify", "gate", "match", "read_events"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from claimcheck.context import Context
    from claimcheck.errors import ClaimcheckError
    from claimcheck.nlp.claims import classify
    from claimcheck.session import Session
    from claimcheck.settings import Settings
    from claimcheck.transcripts import read_events
    from claimcheck.verdict import gate, match

_HOMES = {
    "ClaimcheckError": "errors",
    "Context": "context",
    "Session": "session",
    "Settings": "settings",
    "classify": "nlp.claims",
    "gate": "verdict",
    "match": "verdict",
    "read_events": "transcripts",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'claimcheck' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"claimcheck.{_HOMES[name]}"), name)
