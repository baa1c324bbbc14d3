"""Text to classified clauses."""

import itertools
import re
import textwrap
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from claimcheck.nlp.markdown import Block, blocks
from claimcheck.nlp.model import Model
from claimcheck.nlp.requests.clauses import LONGEST_SENTENCE, clauses, is_clause, lower_in_place, without_connectors
from claimcheck.nlp.requests.features import (
    ACTS,
    FOREIGN,
    PLAN,
    RULES,
    Act,
    english_features,
    features,
    form_of,
    opening,
)
from claimcheck.nlp.requests.pastes import own_words
from claimcheck.nlp.sentences import sentences
from claimcheck.nlp.tokens import spaced_words

TASK = "requests"
MOST_CLAUSES = 1000  # of one prompt, plan or file: reading runs inside a hook
_MOST_CHARACTERS = 200_000
Odds = Mapping[Act, float]

_ADOPTS_PLAN = re.compile(
    r"^[^\n]{0,80}\b(?:implement|execute|carry out|follow|apply|go ahead with|proceed with)\b[^\n]{0,24}\bplan\b"
    r"(?: below| exactly| as written)?[:.]?[ \t]*(?=\n)",
    re.IGNORECASE,
)
_SLASH_COMMAND = re.compile(r"\A/[\w:-]{1,60}(?=\s|\Z)")
_INLINE_NUMBER = re.compile(r"(?<!\S)\(?(\d{1,2})[.)] (?=\S)")
_LETTERED_ITEM = re.compile(r"\(?([a-h])[.)] ")
_LABELLED_ITEM = re.compile(r"R\d{1,2}[.:)] ")
_LISTS_REQUIREMENTS = re.compile(
    r"\b(?:criteria|requirements|deliverables|must.haves?|definition of done)\b[^.]{0,40}$", re.I
)
# People start and end a list with no blank line, where Markdown would read on in the same paragraph.
_LIST_EDGE = re.compile(r"^\d{1,2}[.)] .{1,300}\n(?=[A-Z])|:\n(?=[2-9][.)] )", re.MULTILINE)
_BRACKETED_ITEM = re.compile(r"^\((\d{1,2})\) ")
_WRITTEN_NUMBER = re.compile(r"\s*(\d{1,3})[.)]")
_ANSWER = re.compile(r"(?:y(?:es|eah?|ep|up|a)|no|nope|nah|sure|correct)\b", re.IGNORECASE)
_ALSO = re.compile(r"(?:(?:oh|ok|and),? )*also\b", re.IGNORECASE)
_GO_PACKAGES = re.compile(r"/\.\.\.(?= [a-z])")
_OPEN_NEGATION = re.compile(r"\b(?:never|not|don['’]?ts?|avoid):$", re.IGNORECASE)
_STEP_HEADING = re.compile(
    r"(?:(?:step |change |phase |part )?(?:\d{1,2}|[a-z])[.):]|file:|step \d+ [-–—]) (.{8,300})", re.IGNORECASE
)
_BACKGROUND = re.compile(r"\b(?:context|background|history|so far|happens|reproduce|i tried)\b", re.IGNORECASE)
_BINDS = re.compile(
    r"leave \S.{0,120}? (?:alone|untouched|unchanged)\b|hands off \S|\S+[./]\S* is (?:now )?off.limits"
    r"|(?:before [^,]{1,40},? )?you (?:must|have to|need to) (?:also )?run `"
    r"|(?:when|once) you(?:'re| are) (?:done|finished|through),? run `"
)
_RULE = re.compile(
    r"(?:don'?t|do not|never|always) "
    r"(?!(?:know|think|like|understand|remember|really|mind|worry|care|bother|need|see|get|have)\b)\w"
)
_NAMES_OBJECT = re.compile(r"^(?:re-?)?run \w|^\S+ (?:\S+ ){0,8}\S{0,120}(?:`|[a-z]/[\w.]|\w\w\.[a-z]{2,4}\b)")
_RESERVES = re.compile(r"only (?:\w+ ){1,3}(?:can|may|should) \w[^?]*$")
_FRONTED = re.compile(
    r"^(?:for|by|before) (?:[\w']+ ){1,3}?(?=(?:i|we)(?:'ll|'d)? (?:need|want|like)\b)", re.IGNORECASE
)
_ASKED: Odds = {act: float(act == "deliverable") for act in ACTS}
_LONGEST_LEAD = 160
_KEY = 40  # a lead-in is known by its last characters


class Clause(NamedTuple):
    """`lead` is the lead-in or heading above it, and `odds` has the probability of each act.

    Clauses of one sentence share `sentence`. In a list, `item` is the number of the top-level item that holds the
    clause and `series` tells one list from another; both are 0 outside a list. `answers` says that it opens with
    a yes or a no, and `adds` that it opens with "also".
    """

    text: str
    odds: Odds
    form: str = "command"
    lead: str = ""
    heading: str = ""
    line: int = 1
    sentence: int = 0
    item: int = 0
    series: int = 0
    answers: bool = False
    adds: bool = False

    @property
    def is_order(self) -> bool:
        """An imperative with a file or command, a "don't", "never", "always" or "only": grammar outranks the odds."""
        body = opening(lower_in_place(self.text))[2]
        if _RESERVES.match(self.text.lower()) or _BINDS.match(body):
            return True
        if self.form in ("negated", "always command"):
            return bool(_RULE.match(body))
        return self.form == "command" and bool(_NAMES_OBJECT.search(body)) and not self.text.endswith("?")

    @property
    def proceeds(self) -> bool:
        """Whether it tells the agent to go on, with or without saying what to do."""
        return self.act == "proceed" or opening(lower_in_place(self.text))[1].startswith("go ahead")

    @property
    def act(self) -> Act:
        return max(self.odds, key=self.odds.__getitem__)


class _Part(NamedTuple):
    """A clause before it is scored. Scoring all of a text's at once is several times quicker."""

    text: str
    features: dict[str, float]
    block: Block
    lead: str
    sentence: int
    item: int
    series: int


def split_plan(prompt: str) -> tuple[str, str]:
    """A prompt as the user's own part, and the plan that it says to implement (or "")."""
    text = _tidy(prompt).lstrip()
    start = 0
    for line in text.split("\n", 8)[:-1]:
        if line.lstrip().startswith(("```", ">")):
            break
        if _ADOPTS_PLAN.match(f"{line}\n"):
            plan = text[start + len(line) :]
            if re.search(r"^ {0,3}(?:#|\d{1,2}[.)] |[-*] )", plan, re.MULTILINE):
                return text[: start + len(line)], plan
        start += len(line) + 1
    return text, ""


def read_prompt(text: str, model: Model) -> list[Clause]:
    """The clauses that the user wrote themselves."""
    own = textwrap.dedent(own_words(_SLASH_COMMAND.sub("", _tidy(text))))
    found = _read(_LIST_EDGE.sub(r"\g<0>\n", "\n".join(map(_unfold_list, own.split("\n")))), model, "")
    is_goal = text.startswith("/goal ")  # a goal states how things are to be
    return [c._replace(odds=_ASKED, form="modal") if is_goal and _is_talk(c.odds) else c for c in found]


def read_plan(text: str, model: Model) -> list[Clause]:
    """A plan, a sentence at a time."""
    return _read(_tidy(text), model, PLAN)


def read_rules_file(text: str, model: Model) -> list[Clause]:
    """A rules file, a sentence at a time."""
    visible = re.sub(r"<!--(?:(?!<!--).){0,2000}?-->", lambda m: "\n" * m[0].count("\n"), _tidy(text), flags=re.DOTALL)
    return _read(visible, model, RULES)


def is_cut(text: str, clauses_read: int) -> bool:
    """Whether reading stopped at a limit before the end of `text`."""
    return clauses_read >= MOST_CLAUSES or len(text) - text.count("\n") > _MOST_CHARACTERS


def _tidy(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\\\n", "\n")


def _unfold_list(line: str) -> str:
    """Put the items of "do this: 1) a 2) b" on lines of their own."""
    if _LABELLED_ITEM.match(line):
        return f"- {line}"
    if lettered := _LETTERED_ITEM.match(line):
        return f"{ord(lettered[1]) - ord('a') + 1}. {line[lettered.end() :]}"
    marks = list(_INLINE_NUMBER.finditer(line))
    if len(marks) < 2 or [int(mark[1]) for mark in marks] != list(range(1, len(marks) + 1)):
        return _BRACKETED_ITEM.sub(r"\1. ", line)
    return _INLINE_NUMBER.sub(r"\n\1. ", line)


def _read(text: str, model: Model, document: str) -> list[Clause]:
    """A long text is cut after its pastes are blanked, so words after a long log are still read."""
    lines = text.split("\n")
    kept = sum(size <= _MOST_CHARACTERS for size in itertools.accumulate(map(len, lines)))
    start = "\n".join(line[:_MOST_CHARACTERS] for line in lines[: kept + 1])
    return list(_classified(list(itertools.islice(_parts(start, document), MOST_CLAUSES)), model, document))


def _parts(text: str, document: str) -> Iterator[_Part]:
    count = itertools.count(1)
    for block, series, item in _numbered_blocks(text):
        for sentence, number in zip(_sentences(block, document), count, strict=False):
            lead = "" if block.kind == "heading" else _last_sentence(block.lead_in or block.heading)
            for part in [sentence] if document else clauses(sentence):
                above = f"{document}{block.heading} {block.lead_in}" if document else lead
                yield _Part(part, features(_FRONTED.sub("", part), above), block, lead, number, item, series)
                if part.endswith(":"):
                    lead = _last_sentence(part)


def _classified(parts: list[_Part], model: Model, document: str) -> Iterator[Clause]:
    lead_ins: dict[str, tuple[str, Odds]] = {}
    scored = _scores(parts, model)
    for part, shares in zip(parts, scored, strict=True):
        text, block = part.text, part.block
        odds: Odds = dict(zip(ACTS, shares, strict=True))
        if block.kind == "item" and block.lead_in[-_KEY:] in lead_ins:
            odds = _inherit(odds, text, *lead_ins[block.lead_in[-_KEY:]])
        opens_item = block.kind == "item" and not document and block.text.startswith(text)
        if opens_item and _LISTS_REQUIREMENTS.search(part.lead) and _is_talk(odds):
            odds = _ASKED
        yield Clause(
            text=text if document else without_connectors(text),
            odds=odds,
            form=form_of(part.features),
            lead=part.lead,
            heading=block.heading,
            line=block.line,
            sentence=part.sentence,
            item=part.item,
            series=part.series,
            adds=bool(_ALSO.match(text)),
            answers=bool(_ANSWER.match(text)),
        )
        if text.endswith(":"):
            lead_ins[block.text.rpartition("\n")[2].strip()[-_KEY:]] = (text, odds)


def _scores(parts: list[_Part], model: Model) -> list[list[float]]:
    """Weights that a user trained before other languages were read keep each clause whose words they were taught."""
    head = model.head(TASK)
    scored: list[list[float]] = head.probabilities([part.features for part in parts]).tolist()
    for at, part in enumerate(parts) if model.is_english_only(TASK) else ():
        if form_of(part.features) == FOREIGN:
            is_taught = all(word in head.vocabulary for word in spaced_words(part.text) if word.isalpha())
            own = head.probabilities([english_features(part.text, part.lead)])
            scored[at] = (own if is_taught else model.current(TASK).head(TASK).probabilities([part.features]))[
                0
            ].tolist()
    return scored


def _is_talk(odds: Odds) -> bool:
    return odds["other"] + odds["fact"] > 1 / 3


def _numbered_blocks(text: str) -> Iterator[tuple[Block, int, int]]:
    """Each block with its list and the number that its top-level item was written with."""
    lines = text.split("\n")
    series = item = 0
    for block in blocks(text):
        if block.depth == 1 and block.kind == "item":
            written = _WRITTEN_NUMBER.match(lines[block.line - 1]) if block.ordered else None
            number = max(int(written[1]), block.position) if written else block.position
            if number < item or not series or (number == item == 1 and block.lead_in):
                series += 1
            item = number
        yield (block, series, item) if block.depth else (block, 0, 0)


def _last_sentence(text: str) -> str:
    return text.rpartition(". ")[2][:_LONGEST_LEAD] if len(text) > _LONGEST_LEAD else text


def _inherit(own: Odds, item: str, lead_in: str, odds: Odds) -> Odds:
    """A bare item does what its lead-in does, and any item completes "Never:" or "Please do not:"."""
    if _OPEN_NEGATION.search(lead_in):
        return {act: float(act == "prohibition") for act in ACTS}
    if _BACKGROUND.search(lead_in) and odds["other"] + odds["fact"] > 1 / 2:
        return {act: float(act == "fact" if own["fact"] > own["other"] else act == "other") for act in ACTS}
    bare = not is_clause(item) and max(own, key=own.__getitem__) in ("deliverable", "other", "fact")
    return odds if bare and odds["other"] + odds["fact"] < 1 / 2 else own


def _sentences(block: Block, document: str) -> list[str]:
    if block.kind == "heading":
        return [step[1]] if document == PLAN and (step := _STEP_HEADING.match(block.text)) else []
    if block.kind == "code" or (block.quoted and document != RULES):
        return []
    text = _GO_PACKAGES.sub("/\0", block.text)  # the dots of "./..." end no sentence
    found = [block.text] if block.kind == "row" else [each.replace("\0", "...") for each in sentences(text)]
    return [sentence for sentence in found if len(sentence) <= LONGEST_SENTENCE and any(map(str.isalnum, sentence))]
