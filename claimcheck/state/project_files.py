"""Read a file that a project names, and never one outside the project."""

import os
from pathlib import Path

from claimcheck.errors import ClaimcheckError
from claimcheck.limits import MIB


def inside(root: Path, name: str) -> Path:
    """Where `name` leads once links are followed. It need not exist. `root` is a resolved folder."""
    try:
        path = Path(os.path.realpath(root / name))
    except (OSError, ValueError) as error:
        raise ClaimcheckError(f"{name} is no valid path") from error
    if not path.is_relative_to(root):
        raise ClaimcheckError(f"{name} leads outside the project")
    return path


def read_inside(root: Path, name: str, *, most_mib: int) -> bytes:
    path = inside(root, name)
    try:
        if not path.is_file():  # opening a pipe would hang the hook
            raise ClaimcheckError(f"{name} is not a file in {root}")
        if path.stat().st_size > most_mib * MIB:
            raise ClaimcheckError(f"{name} is over the limit of {most_mib} MiB")
        return path.read_bytes()
    except OSError as error:
        raise ClaimcheckError(f"cannot read {name}: {error.strerror}") from error
