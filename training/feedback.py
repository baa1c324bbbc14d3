"""A user's corrections, kept in the feedback journal until `train` learns them."""

from claimcheck.errors import ClaimcheckError
from claimcheck.state.journal import feedback_journal
from claimcheck.training.corpus import parse_example
from claimcheck.training.examples import Example

_KIND = "label"


def save(example: Example) -> None:
    label = {"act": example.act, "kinds": example.kinds} if example.done is None else {"done": example.done}
    feedback_journal().append(_KIND, task=example.task, text=example.text, heading=example.heading, **label)


def saved() -> list[Example]:
    journal = feedback_journal()
    try:
        return [parse_example(entry.fields) for entry in journal.entries(_KIND)]
    except ClaimcheckError as error:
        raise ClaimcheckError(f"{journal.path}: {error}") from error
