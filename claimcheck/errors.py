"""Failures that a user can cause and cure. Anything else is a bug."""


class ClaimcheckError(Exception):
    """Bad input or set-up. The message is one line that names the cause."""
