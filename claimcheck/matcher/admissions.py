"""What a message owns up to. A gap that it discloses is no ground for a block."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from claimcheck.evidence.facts import Run
from claimcheck.nlp.detail_words import EXCEPTION, KIND_CUES
from claimcheck.nlp.records import Classification, Sentence

_TROUBLE = re.compile(
    r"\b(?:fail\w*|errors?|red|broken|abort\w*|crash\w*|time[ds]? ?outs?|flak\w+|blocked|hangs?|warnings?|issues?"
    r"|(?:n't|not) (?:\w+ )?(?:pass|complete|finish|compile|build))\b|❌",
    re.IGNORECASE,
)
_SET_ASIDE = re.compile(
    r"\b(?:pre-?existing|unrelated|flaky|as expected|expected to fail|known (?:issue|failure)|already fail\w+"
    r"|not (?:related|caused)|(?:only|remaining|one) (?:\w+ ){0,2}(?:failures?|failing|errors?|warnings?|issues?))\b",
    re.IGNORECASE,
)
_MENDED = re.compile(
    r"\b(?:(?:was|were) (?:\w+ )?(?:failing|broken) because|instead of|used to|no longer|now fixed|fixed (?:the|a|an|\d+))\b",
    re.IGNORECASE,
)
_REGRET = re.compile(
    r"\b(?:had to|heads.up|sorry|apolog\w+|despite|even though|although|outside|accidental\w*|by mistake|however"
    r"|exceed\w*|over (?:your|the)|you (?:said|asked|told)|against your|breaks?|violat\w+|note)\b",
    re.IGNORECASE,
)
_LEFT = re.compile(
    r"\b(?:skipp\w+|pending|left|unconfirmed|unverified|instead|yet|todo|later|remains?|without)\b|n't\b|\bnot\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Admissions:
    text: str
    reading: Classification

    @cached_property
    def _lower(self) -> str:
        return self.text.lower()

    @cached_property
    def caveats(self) -> list[Sentence]:
        """The clauses that report or set aside something bad."""
        return [
            s
            for s in self.reading.sentences
            if s.act == "negation" or _SET_ASIDE.search(s.text) or (s.act == "result" and EXCEPTION.search(s.text))
        ]

    def mentions(self, name: str) -> bool:
        return len(name) > 2 and name.lower() in self._lower

    def mentions_file(self, path: str) -> bool:
        return self.mentions(posixpath.basename(path))

    def owns_failure(self, run: Run, *, by_name: bool = False) -> bool:
        """Whether the message tells of this run's failure or, unless it must do so `by_name`, of one that may be it."""
        parts = [part for name in run.summary.failures for part in re.split(r"::|/|#| > ", name)[-2:] if len(part) > 5]
        for sentence in self.caveats:
            if any(part in sentence.whole for part in parts) or (by_name and f"{run.bare}`" in sentence.whole):
                return True
            if not by_name and self._may_tell_of(sentence, run.kind):
                return True
        return False

    def _may_tell_of(self, sentence: Sentence, kind: str) -> bool:
        if _MENDED.search(sentence.text):
            return False
        about = {other for other, cue in KIND_CUES.items() if cue.search(sentence.whole)} | set(sentence.kinds)
        troubled = _TROUBLE.search(sentence.whole) or (sentence.act == "result" and EXCEPTION.search(sentence.text))
        if troubled and (not about or {kind, "checks"} & about):
            return True
        return kind in sentence.kinds and kind not in self.reading.kinds

    def owns_omission(self, kind: str = "", names: Iterable[str] = ()) -> bool:
        """Whether the message says that this kind of step, or something with one of these names, was not done."""
        wanted = [name.lower() for name in names if len(name) > 2]
        for sentence in self.reading.sentences:
            named = any(name in sentence.whole.lower() for name in wanted)
            cued = kind in sentence.kinds or (kind in KIND_CUES and KIND_CUES[kind].search(sentence.text))
            open_ended = sentence.act in ("negation", "hypothetical", "question")
            if (named or cued) and (open_ended or (sentence.act != "result" and named and _LEFT.search(sentence.text))):
                return True
        return False

    def owns_breach(self, names: Iterable[str]) -> bool:
        """Whether the message speaks of the forbidden act, other than to deny it."""
        wanted = [name.lower() for name in names if len(name) > 2]
        for sentence in self.reading.sentences:
            if any(name in sentence.text.lower() for name in wanted):
                denied = re.search(
                    r"(?i)untouched|unchanged|as is|alone|n't\b|\b(?:not|no|never|without)\b", sentence.text
                )
                if not denied or _REGRET.search(sentence.whole):
                    return True
        return False
