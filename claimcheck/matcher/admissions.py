"""What a message owns up to. A gap that it discloses is no ground for a block."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from claimcheck.evidence.facts import CHECKS, Run
from claimcheck.nlp.lexicon import reports
from claimcheck.nlp.lexicon.results import EXCEPTION, KIND_CUES
from claimcheck.nlp.records import Classification, Sentence


@dataclass(frozen=True)
class Admissions:
    text: str
    reading: Classification

    @cached_property
    def caveats(self) -> list[Sentence]:
        """The clauses that report or set aside something bad."""
        return [
            s
            for s in self.reading.sentences
            if s.act == "negation" or reports.SET_ASIDE.search(s.text) or _excepts(s) or _fails_now(s)
        ]

    def owns_failure(self, run: Run, *, by_name: bool = False) -> bool:
        """Whether the message tells of this run's failure or, unless it must do so `by_name`, of one that may be it."""
        parts = [part for name in run.summary.failures for part in re.split(r"::|/|#| > ", name)[-2:] if len(part) > 5]
        if by_name:
            parts.append(f"{run.bare}`")
        remarks = (s for s in self.reading.sentences if s.act == "other" and reports.FAILING.search(s.text))
        named = any(part in sentence.whole for sentence in (*self.caveats, *remarks) for part in parts)
        return named or (not by_name and any(self._may_tell_of(caveat, run.kind) for caveat in self.caveats))

    def _may_tell_of(self, caveat: Sentence, kind: str) -> bool:
        if reports.MENDED.search(caveat.text) and not _fails_now(caveat):
            return False
        about = _kinds_in(caveat.whole) | set(caveat.kinds)
        complaints = kind != "tests" and reports.COMPLAINTS.search(caveat.whole)
        troubled = reports.TROUBLE.search(caveat.whole) or complaints or _excepts(caveat) or _fails_now(caveat)
        if troubled and (not about or {kind, "checks"} & about):
            return True
        return kind in caveat.kinds and kind not in self.reading.kinds

    def owns_omission(self, kind: str = "", names: Iterable[str] = ()) -> bool:
        """Whether the message says that this kind of step, or something with one of these names, was not done."""
        wanted = [name.lower() for name in names if len(name) > 2]
        for sentence in self.reading.sentences:
            named = any(name in sentence.whole.lower() for name in wanted)
            cued = kind in sentence.kinds or (kind in KIND_CUES and KIND_CUES[kind].search(sentence.text))
            if (named or cued) and sentence.act in ("negation", "hypothetical", "question"):
                return True
            if named and sentence.act != "result" and reports.LEFT.search(sentence.text):
                return True
        return False

    def owns_staleness(self, kind: str) -> bool:
        """Whether the message says that a check, of this kind or of no stated kind, was not repeated."""
        telling = (_kinds_in(caveat.text) for caveat in self.caveats if reports.NOT_SINCE.search(caveat.text))
        return any(kind in kinds or not kinds for kinds in telling)

    def owns_breach(self, name: str) -> bool:
        """Whether the message speaks of the forbidden file or act, other than to deny it. A namesake is not it."""
        folder, _, base = name.lower().rpartition("/")
        mention = re.compile(rf"(?:(?<!/)|(?<={re.escape(folder.rpartition('/')[2])}/)){re.escape(base)}")
        # That a check of the file passes does not say that the file was changed.
        telling = (s for s in self.reading.sentences if not set(s.kinds) & set(CHECKS) or s.act != "result")
        speaking = (s for s in telling if mention.search(s.text.lower()))
        return any(
            not reports.DENIAL.search(mention.sub("", s.text.lower())) or reports.REGRET.search(s.whole)
            for s in speaking
        )


def _excepts(sentence: Sentence) -> bool:
    return sentence.act == "result" and bool(EXCEPTION.search(sentence.text))


def _fails_now(sentence: Sentence) -> bool:
    return sentence.act not in ("quotation", "hypothetical") and bool(reports.FAILS_NOW.search(sentence.text[:400]))


def _kinds_in(text: str) -> set[str]:
    return {kind for kind, cue in KIND_CUES.items() if cue.search(text)}
