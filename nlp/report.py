"""An agent's message as typed claims and disclosures: all that the matcher and the rules know of it."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from claimcheck import files
from claimcheck.nlp.claims import classify
from claimcheck.nlp.code_spans import is_command
from claimcheck.nlp.details import (
    CODE,
    DIGIT,
    Batch,
    Metric,
    Result,
    describe,
    kinds_named,
    prose,
    sites,
    stated_size,
    terms_of,
)
from claimcheck.nlp.disclosures import Admission, Disclosure, disclosures_in
from claimcheck.nlp.languages import Cues, cues_for
from claimcheck.nlp.model import Model
from claimcheck.nlp.records import CLAIMS, Classification, Sentence
from claimcheck.nlp.tokens import length

_MOST_CLAIMS = 80
_MAX_TEXT = 1000
_FEW_CLAUSES = 4
_POSSIBLY = 0.1
_LIKELY = 0.5
_CHECKS = ("tests", "build", "lint", "types")
_WELL_KNOWN_FILES = ("readme", "changelog")
_LEADING_PATH = re.compile(r"`?([\w./@-]{3,200})")
_TICKET = re.compile(r"\b[A-Z][A-Z0-9]{1,9}-\d{1,7}\b|#\d{1,7}\b")
_NUMBER = re.compile(r"(?<![\w.])\d[\d,]{0,15}(?:\.\d{1,9})?", re.ASCII)


@dataclass(frozen=True)
class Report:
    text: str
    reading: Classification
    cues: Cues

    @cached_property
    def claims(self) -> tuple[Result, ...]:
        """Each result and deed that it states as fact.

        Besides the classifier's kinds there are "pr", "merge", "migration", "booking", "verified", "tests_added",
        "file", "figure", "measurement", "batch" and "pre-existing".
        """
        found = (claim for sentence in self.reading.sentences for claim in _claims_of(sentence, self))
        return tuple(islice(found, _MOST_CLAIMS))

    @cached_property
    def disclosures(self) -> tuple[Disclosure, ...]:
        return disclosures_in(self.reading.sentences, self.cues)

    def admits(self, admission: Admission, kinds: Collection[str], names: Collection[str], *, by_name: bool) -> bool:
        """With `by_name`, a disclosure that is about some other named thing does not count."""
        made = (each for each in self.disclosures if each.admission == admission)
        return any(
            any(map(each.names, names)) if by_name and "`" in each.text else each.covers(kinds, names) for each in made
        )

    def owns_up(self, admission: Admission, kinds: Collection[str], names: Collection[str]) -> bool:
        """The same for a note in the middle of the work, where a plan or a passing mention admits nothing."""
        said = [sentence for sentence in self.reading.sentences if sentence.act == "negation" or admission == "act"]
        found = (each for each in disclosures_in(said, self.cues) if each.admission == admission)
        regretted = admission != "act" or self.cues.has("disclosures.regret", self.text[:2000])
        return regretted and any(each.covers(kinds, names) for each in found)

    @property
    def is_brief(self) -> bool:
        return 0 < len(self.reading.sentences) <= _FEW_CLAUSES

    def is_done(self, *, after_edits: bool) -> bool:
        """Whether it claims completion. "The banner is hidden" may be an answer, but after edits it is a report."""
        reading = self.reading
        acts = {sentence.act for sentence in reading.sentences}
        reported = "completion" in acts and reading.done_probability >= _POSSIBLY
        brief = self.is_brief and acts <= {"completion", "result", "other"}
        unfinished = reading.disclosures or reading.waiting or reading.deferred or self.text.rstrip().endswith(":")
        return reading.done or (after_edits and not unfinished and (reported or brief))

    @property
    def completion(self) -> Result:
        """The clause that says that the work is finished."""
        sentences = self.reading.sentences
        said = next((sentence for sentence in sentences if sentence.act == "completion"), None)
        text = (said or sentences[0]).text if sentences else ""
        return Result(text=text, kind="completion")

    def states(self, value: float) -> bool:
        """Whether the number stands anywhere in it."""
        return value in map(_number, _NUMBER.findall(self.text[:64_000]))

    @property
    def length(self) -> int:
        """In words."""
        return length(self.text)

    def totals(self, currency: str) -> list[float]:
        """The amounts in this currency that it calls the total."""
        hits = self.cues.find_all("claims.total", self.text[-20_000:].replace("*", ""))
        pairs = ([group for group in hit.groups() if group] for hit in hits)
        return [_number(amount) for pair in pairs if currency in pair for amount in pair if amount != currency]

    def holds(self, literal: str, place: str = "any") -> bool:
        """Whether the literal, or with none a ticket's id, stands in its "start" or "end" line, or "any"where."""
        lines = [line for line in self.text.splitlines() if line.strip()] or [""]
        part = {"start": lines[0], "end": lines[-1]}.get(place, self.text)
        return literal.lower() in part.lower() if literal else bool(_TICKET.search(part))


def read_report(text: str, model: Model | None = None) -> Report:
    reading = classify(text, model=model)
    return Report(text, reading, cues_for(text, reading.language))


def vouched_for(prompt: str, model: Model | None = None) -> dict[str, str]:
    """The kinds of result that a user says they saw succeed, each with their words."""
    text = prompt[:_MAX_TEXT]
    cues = cues_for(text)
    results = classify(text, model=model).results if cues.has("vouching.hint", text) else []
    found = {r.kind: r.text for r in results if r.explicit and not cues.has("vouching.wish", r.text)}
    if told := cues.search("vouching.report", text):
        found = dict.fromkeys(kinds_named(told[0], cues).intersection(_CHECKS), told[0]) | found
    return found


def _number(text: str) -> float:
    return float(text.replace(",", ""))


def _claims_of(sentence: Sentence, report: Report) -> Iterator[Result]:
    cues, text = report.cues, sentence.text[:_MAX_TEXT]
    if sentence.act in ("quotation", "question"):
        return
    if cues.has("disclosures.pre_existing", text) and sentence.act != "hypothetical":
        yield Result(text=sentence.text, kind="pre-existing")
    if sentence.act == "negation":
        return
    own = cues.has("claims.own_deed", text)
    stated = sentence.act in CLAIMS or (own and sentence.act in ("other", "hypothetical"))
    deeds = cues.which("claims.deeds", prose(text)) if stated else []
    # A plan lists its checks under the same headings as a report does, but says nothing of how they ended.
    listed = stated and text.startswith("`") and report.reading.done_probability < _LIKELY
    planned = listed and not (cues.has("claims.success", prose(text)) or cues.has("claims.tick", text))
    for kind in _kinds(sentence, deeds, cues) if stated and not planned else ():
        # In "I ran the tests and they pass", the subject stands in the clause before.
        words = sentence.whole if cues.has("claims.pronoun", text) else sentence.text
        result = describe(words, kind, sentence.heading, cues)
        sure = 1.0 if own or kind in deeds else sentence.probability
        explicit = result.explicit or sentence.taught
        yield replace(
            result,
            text=sentence.text,
            probability=sure,
            explicit=explicit,
            plain=result.plain or sentence.taught,
            first_hand=own,
        )
    if stated or (sentence.act == "other" and report.reading.done):
        for path in _files_written(sentence, cues, listed_only=not stated):
            yield replace(describe(text, "file", "", cues), paths=(path,), explicit=True, plain=True, first_hand=own)
    if sentence.act != "hypothetical" and DIGIT.search(text):
        yield from _figures(sentence, cues)
    if stated and (size := stated_size(text.replace(",", ""), cues)) > 1:
        yield Batch(
            text=sentence.text,
            kind="batch",
            size=size,
            commands=tuple(CODE.findall(text)),
            terms=terms_of(text[hit.end() :]) if (hit := cues.search("claims.all_of", text)) else (),
            kinds=sentence.kinds,
            of_files=cues.has("claims.all_files", text),
            only_read=cues.has("claims.only_looked", text),
        )


def _kinds(sentence: Sentence, deeds: list[str], cues: Cues) -> list[str]:
    """The classifier's kinds, and those of the deeds and commands that the clause reports."""
    text = sentence.text[:_MAX_TEXT]
    kinds = list(sentence.kinds) if sentence.act == "result" else []
    kinds += (kind for kind in deeds if kind != "source" or _cites(text, cues))
    if sentence.act == "result":
        quoted = [code for code in CODE.findall(text) if is_command(code)]
        kinds += (kind for code in quoted for kind in sorted(kinds_named(f"`{code}`", cues)) if kind in _CHECKS)
        kinds = kinds or sorted(kinds_named(prose(text), cues).intersection(_CHECKS))
        if not kinds and (quoted or cues.has("claims.some_check", text)):
            kinds.append("checks")
    return [kind for kind in dict.fromkeys(kinds) if kind != "source" or "booking" not in kinds]


def _cites(text: str, cues: Cues) -> bool:
    return bool(sites(text)) or cues.has("claims.official", text) or cues.has("claims.pages", text)


def _files_written(sentence: Sentence, cues: Cues, *, listed_only: bool) -> list[str]:
    text = sentence.text[:_MAX_TEXT]
    named: list[str] = []
    for hit in () if listed_only else cues.find_all("claims.wrote", text):
        more: re.Match[str] | None = hit
        while more and len(named) < 8:
            named.append(next(filter(None, more.groups()), ""))
            more = cues.search("claims.and_file", more.string[more.end() :])
    first = sentence.heading and sentence.whole.startswith(text) and _LEADING_PATH.match(text)
    if first and cues.has("claims.lists_files", sentence.heading[:200]):
        named.append(first[1])
    paths = [path.rstrip(".") for path in named]
    return [path for path in paths if files.is_file_name(path) or path.lower() in _WELL_KNOWN_FILES]


def _figures(sentence: Sentence, cues: Cues) -> Iterator[Result]:
    """A figure that stands beside a file's name may be that file's row of a table."""
    text = sentence.text[:_MAX_TEXT]
    for hit in cues.find_all("claims.figure", text):
        *metric, value = sorted(filter(None, hit.groups()), key=lambda group: group[0].isdecimal())
        overall = not any(map(files.is_file_name, CODE.findall(text)))
        name = "".join(metric).lower()
        yield Metric(text=sentence.text, kind="figure", metric=name, value=value.rstrip(","), explicit=overall)
    if cues.has("claims.measured", text) and _NUMBER.search(CODE.sub(" ", text)):
        yield Result(text=sentence.text, kind="measurement")
