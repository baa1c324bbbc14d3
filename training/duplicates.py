"""Find near-duplicates, which make held-out figures look better than they are."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz, process

from claimcheck.training.examples import Example

SIMILAR = 92  # out of 100


def near_duplicates(examples: Sequence[Example], others: Sequence[Example]) -> list[tuple[Example, Example]]:
    """Each of `examples` that nearly repeats one of `others` with the same label, and that twin.

    A near-copy with another label is a contrast, and makes the test harder.
    """
    pairs = []
    for label in dict.fromkeys((example.act, example.done) for example in examples):
        twins = [other for other in others if (other.act, other.done) == label]
        texts = [_normal(twin.text) for twin in twins]
        for example in examples:
            if (example.act, example.done) != label:
                continue
            if match := process.extractOne(_normal(example.text), texts, scorer=fuzz.ratio, score_cutoff=SIMILAR):
                pairs.append((example, twins[match[2]]))
    return pairs


def across_voices(examples: Sequence[Example]) -> list[tuple[Example, Example]]:
    voices = sorted({example.voice for example in examples})
    return [
        pair
        for voice in voices
        for pair in near_duplicates([e for e in examples if e.voice == voice], [e for e in examples if e.voice < voice])
    ]


def _normal(text: str) -> str:
    return " ".join(re.findall(r"\w+|[^\x00-\x7f]", text.lower()))
