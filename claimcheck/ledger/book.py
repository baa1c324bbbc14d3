"""The ledger of one session."""

from dataclasses import replace

from claimcheck.events import Plan, Prompt, Rules
from claimcheck.ledger.controls import parse_control
from claimcheck.ledger.records import Conflict, Control, Note, Requirement
from claimcheck.nlp.model import Model


class Ledger:
    """The user's requirements, notes and controls, in the order in which they were given."""

    def __init__(self, model: Model | None = None) -> None:
        self._model = model
        self.requirements: tuple[Requirement, ...] = ()
        self.notes: tuple[Note, ...] = ()
        self.conflicts: tuple[Conflict, ...] = ()
        self.controls: tuple[Control, ...] = ()

    def hear(self, prompt: Prompt, *, step: int, turn: int, reply: str = "") -> None:
        """Take in a prompt. `reply` is the agent's previous message, which only resolves references."""
        if control := parse_control(prompt.text):
            self.controls += (replace(control, turn=turn),)

    def approve(self, plan: Plan, *, step: int, turn: int) -> None:
        """Put in force a plan that the user approved."""

    def read_rules(self, rules: Rules, *, step: int, root: str = "") -> None:
        """Put in force a rules file, in place of any earlier version of it."""

    def rewind(self, step: int) -> None:
        """Forget all that was said from `step` on."""


def rules_of(rules: Rules, *, model: Model | None = None, root: str = "", first_id: int = 1) -> tuple[Requirement, ...]:
    """The requirements in a snapshot of a rules file, with ids from F`first_id`."""
    return ()
