"""All that a verdict depends on besides the record."""

from dataclasses import dataclass, field

from claimcheck.events import Rules
from claimcheck.ledger.records import Contract, Control
from claimcheck.nlp.model import Model
from claimcheck.settings import Settings

# In each group, the first file that exists hides the others.
RULES_FILES = (("AGENTS.override.md", "AGENTS.md"), ("CLAUDE.md",), ("REQUIREMENTS.md",))


@dataclass(frozen=True, slots=True, kw_only=True)
class Context:
    """`model` is None for the shipped one. `files` are snapshots of the rules files in force.

    `muted` holds the `Finding.key` of each finding that the user called wrong.
    `dropped` holds the `rule_key` of each rule of a file that the user dropped for the whole project.
    `plans` are snapshots of plan files, which are restored and never judged.
    """

    settings: Settings = field(default_factory=Settings)
    model: Model | None = None
    controls: tuple[Control, ...] = ()
    files: tuple[Rules, ...] = ()
    contracts: tuple[Contract, ...] = ()
    muted: frozenset[str] = frozenset()
    dropped: frozenset[str] = frozenset()
    plans: tuple[Rules, ...] = ()
