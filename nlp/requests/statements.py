"""Classified clauses to statements: which of them ask for something, and of what sort."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import get_args

from claimcheck.nlp.requests.clauses import is_clause
from claimcheck.nlp.requests.features import FOREIGN
from claimcheck.nlp.requests.read import Clause
from claimcheck.nlp.requests.records import Sort, Statement
from claimcheck.nlp.requests.revisions import revision_in
from claimcheck.nlp.requests.shapes import shape_of
from claimcheck.nlp.requests.subjects import subject_of
from claimcheck.nlp.requests.terms import bans_of, terms_of

SORTS: tuple[Sort, ...] = get_args(Sort)
ORDERS = ("command", "negated", "only command", "always command", "modal", "modal not")
# How much likelier a request than talk a clause must be, by its form. A lost order costs more than a kept remark.
_NEEDED = {"command": 0.1, "only command": 0.2, "negated": 0.2, "wish": 0.4, "modal": 0.5, "modal not": 0.5}
_NEEDED |= {"fragment": 2, "statement": 4, "statement?": 8, "question": 12}
_LONG_PROMPT = 14  # clauses
_MOSTLY = 0.45
_POSSIBLE, _CERTAIN = 0.15, 0.9
_PREFACE = 100  # characters


def asking(clause: Clause) -> float:
    """The probability that the clause is a requirement of any sort."""
    return sum(map(clause.odds.__getitem__, SORTS))


def statements_of(clauses: Sequence[Clause]) -> Iterator[Statement]:
    """One for each clause of a prompt."""
    in_rows = _rows_of_requests(clauses)
    mostly_tells = len(clauses) >= _LONG_PROMPT and sum(map(asking, clauses)) < len(clauses) * _MOSTLY
    questions = {clause.sentence for clause in clauses if clause.text.endswith(("?", "？"))}
    preface = before = ""
    for clause in clauses:
        lead = before if shape_of(before).named("file") and shape_of(clause.text).has("that_file") else clause.lead
        asks = _asks(clause, in_row=_row(clause) in in_rows, mostly_tells=mostly_tells)
        in_question = clause.sentence in questions
        yield _statement(clause, lead, preface, asks=asks, in_question=in_question, mostly_tells=mostly_tells)
        preface = (
            "" if (asks and clause.form != "fragment") or len(clause.text) > _PREFACE else f"{preface} {clause.text}"
        )
        preface, before = preface[-_PREFACE:].strip(), clause.text


def _statement(
    clause: Clause, lead: str, preface: str, *, asks: bool, in_question: bool, mostly_tells: bool
) -> Statement:
    """Besides one that `asks` by its form and odds, a clause that bans or declines something is a requirement."""
    text, shape, subject = clause.text, shape_of(clause.text), subject_of(clause.text)
    declines = not in_question and shape.has("declines") and len(subject.words) > 1
    sort = "prohibition" if declines else sort_of(clause)
    # "You may not edit it" has the words of a permission, which the model can take it for.
    withholds = clause.form == FOREIGN and clause.act == "permit" and shape.has("protected")
    withholds = withholds and bool(bans_of(text, lead)) and not shape.without("protected").has("permitted")
    if not asks and not mostly_tells and (withholds or clause.act != "permit"):
        asks = declines or bool(bans_of(text, lead))
    revision = None if mostly_tells or withholds else revision_in(clause, preface)
    if not (asks or revision or clause.odds["fact"] > 1 / 2 or shape.has("our_way")):
        return Statement(text=text, sort=sort, subject=subject, asks=False, reminds=shape.has("upholds"))
    is_question = in_question or clause.form == "question"
    terms = terms_of(text, lead, sort, "prompt")
    if is_question and not shape.has("asks_you") and not (terms.bans or terms.demands):
        terms = terms._replace(standing=False, passing=True)
    return Statement(
        text=text,
        sort=sort,
        asks=asks,
        lead=lead,
        line=clause.line,
        item=clause.item,
        series=clause.series,
        terms=terms,
        subject=subject,
        revision=revision,
        is_fact=clause.odds["fact"] > 1 / 2 or (not terms.passing and not is_question and shape.has("our_way")),
        adds=clause.adds or shape.has("adds") or shape_of(preface).has("adds"),
        commands=clause.form in ("command", "framed", FOREIGN) or bool(terms.demands),
        reminds=shape.has("upholds"),
        wording=shape.cues.remove("requests.aside", text).lower().strip(),
        inspects=shape.has("inspects") or (is_question and not terms.demands and not shape.has("asks_you")),
    )


def sort_of(clause: Clause) -> Sort:
    """The likeliest sort that the clause's wording allows."""
    return next(sort for sort in sorted(SORTS, key=clause.odds.__getitem__, reverse=True) if _may_be(clause, sort))


def denies(clause: Clause) -> bool:
    shape = shape_of(clause.text)
    return shape.has("denies") or shape.has("refrains") or shape_of(clause.lead).has("denies")


def _may_be(clause: Clause, sort: Sort) -> bool:
    """A prohibition must deny something, and a standing rule must be worded as one."""
    shape = shape_of(clause.text)
    if sort == "standing":
        return shape.has("lasting") or shape_of(clause.lead).has("lasting") or clause.odds["standing"] > _CERTAIN
    if sort != "prohibition":
        return True
    does = clause.form in ("command", "framed") and not shape.has("refrains") and not clause.lead
    does = does or (clause.adds and not shape.has("denies") and not shape.has("protected"))
    if clause.form == FOREIGN and not (shape.has("forbidden") or shape.has("protected")):
        does = does or shape.has("runs") or shape.has("changes_file")  # "don't forget to run it" denies nothing
    return not does and denies(clause)


def _asks(clause: Clause, *, in_row: bool, mostly_tells: bool) -> bool:
    shape = shape_of(clause.text)
    if shape.has("announces") or shape.has("reports"):
        return False
    if clause.is_order or (shape_of(clause.lead).has("lists_files") and shape.has("bare_item")):
        return True
    if not mostly_tells and shape.has("declares_rule") and len(subject_of(clause.text).words) > 2:
        return True
    if clause.adds and not clause.form.startswith(("question", "statement")) and asking(clause) > _POSSIBLE:
        return True
    if mostly_tells:  # such as a review that was pasted with no word of warning
        return clause.form == "framed" or (clause.form in ORDERS and asking(clause) > _CERTAIN)
    if in_row and (clause.form in ("command", "fragment", "modal", "none") or not is_clause(clause.text)):
        return bool(subject_of(clause.text).words)
    talking = clause.odds["other"] + clause.odds["fact"] + clause.odds["proceed"] + clause.odds["permit"]
    return asking(clause) + clause.odds["replace"] / 2 > talking * _NEEDED.get(clause.form, 1)


def _rows_of_requests(clauses: Sequence[Clause]) -> set[tuple[int, int]]:
    """The lists, and the runs of constraints in one sentence, in which a doubtful clause is likely a request too."""
    balance: dict[tuple[int, int], float] = defaultdict(float)
    for clause in clauses:
        balance[_row(clause)] += asking(clause) - 1 / 2 if clause.series else (clause.act == "limit") * 0.6
    return {row for row, total in balance.items() if total > (0 if row[0] else 1)}


def _row(clause: Clause) -> tuple[int, int]:
    return clause.series, 0 if clause.series else clause.sentence
