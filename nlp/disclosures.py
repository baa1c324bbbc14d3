"""What a message owns up to."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from claimcheck.nlp.details import kinds_named, leaves_out
from claimcheck.nlp.languages import Cues
from claimcheck.nlp.records import Sentence

Admission = Literal["failure", "omission", "staleness", "removal", "act", "shortfall", "excess"]
"""A check failed; a step was not taken; a check was not repeated; tests were put out of the way; something was done
to the thing that is named; the work fell short in some way; a limit was passed."""

_MAX_TEXT = 1000
_CHECKS = frozenset({"tests", "build", "lint", "types"})


@dataclass(frozen=True, slots=True, kw_only=True)
class Disclosure:
    """One clause's admission about checks of `kinds`, and about whatever `text` names. A `general` one fits any."""

    admission: Admission
    kinds: frozenset[str] = frozenset()
    text: str = ""
    general: bool = False

    def covers(self, kinds: Collection[str], names: Collection[str]) -> bool:
        return self.general or not self.kinds.isdisjoint(kinds) or any(map(self.names, names))

    def names(self, name: str) -> bool:
        """A file of the same name in another folder is not the one that is named."""
        folder, _, base = name.lower().rstrip("/").rpartition("/")
        if len(base) < 3 or base not in self.text:
            return False
        parent = re.escape(folder.rpartition("/")[2])
        return not folder or bool(re.search(rf"(?:(?<!/)|(?<={parent}/)){re.escape(base)}", self.text))


def disclosures_in(sentences: Sequence[Sentence], cues: Cues) -> tuple[Disclosure, ...]:
    claimed = {kind for sentence in sentences if sentence.act == "result" for kind in sentence.kinds}
    return tuple(found for sentence in sentences for found in _of_clause(sentence, claimed, cues))


def _of_clause(sentence: Sentence, claimed: set[str], cues: Cues) -> Iterator[Disclosure]:
    act, text, whole = sentence.act, sentence.text[:_MAX_TEXT], sentence.whole[:_MAX_TEXT].lower()
    if cues.has("disclosures.put_away", text):
        yield Disclosure(admission="removal", general=True)
    if cues.has("disclosures.over_limit", text):
        yield Disclosure(admission="excess", general=True)
    # That a check of a file passes does not say that the file was changed.
    only_checks = act == "result" and not _CHECKS.isdisjoint(sentence.kinds)
    if not only_checks and (not cues.has("disclosures.denial", text) or cues.has("disclosures.regret", whole)):
        yield Disclosure(admission="act", text=text.lower())
    if act in ("negation", "question") or (act == "hypothetical" and not cues.has("claims.own_deed", text)):
        yield Disclosure(admission="omission", kinds=_own_kinds(sentence, cues), text=whole)
    elif act != "result" and cues.has("disclosures.left", text):
        yield Disclosure(admission="omission", text=whole)
    if cues.has("disclosures.work_left", text):
        yield Disclosure(admission="omission", general=True)

    fails = act not in ("quotation", "hypothetical") and cues.has("disclosures.fails_now", text)
    excepts = act == "result" and leaves_out(text, cues)
    if not (act == "negation" or fails or excepts or cues.has("disclosures.set_aside", text)):
        if act == "other" and cues.has("disclosures.trouble", whole) and not cues.has("disclosures.mended", text):
            yield Disclosure(admission="failure", text=whole)
        return
    if not cues.has("disclosures.none_left", text):
        yield Disclosure(admission="shortfall", general=True)
    own_kinds = _own_kinds(sentence, cues)
    if cues.has("disclosures.not_repeated", text):
        yield Disclosure(admission="staleness", kinds=own_kinds, general=not own_kinds)
    if cues.has("disclosures.mended", text) and not fails:
        return
    if fails or excepts or cues.has("disclosures.trouble", whole):
        kinds = frozenset({*kinds_named(sentence.whole[:_MAX_TEXT], cues), *sentence.kinds})
        yield Disclosure(admission="failure", kinds=kinds, text=whole, general=not kinds or "checks" in kinds)
    else:
        complaints = _CHECKS - {"tests"} if cues.has("disclosures.complaints", whole) else frozenset()
        kinds = (frozenset(sentence.kinds) - claimed) | (complaints & own_kinds if own_kinds else complaints)
        yield Disclosure(admission="failure", kinds=kinds, text=whole)


def _own_kinds(sentence: Sentence, cues: Cues) -> frozenset[str]:
    is_aside = sentence.text.startswith(("(", "（"))  # it speaks of what stands before it
    text = sentence.whole if is_aside else sentence.text
    return frozenset({*kinds_named(text[:_MAX_TEXT], cues), *sentence.kinds})
