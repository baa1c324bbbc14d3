"""The requirements in text that is mostly prose: a plan or a rules file."""

from collections.abc import Iterator, Sequence

from claimcheck.nlp.model import Model
from claimcheck.nlp.requests.features import FOREIGN
from claimcheck.nlp.requests.read import Clause, read_rules_file
from claimcheck.nlp.requests.records import Sort, Statement
from claimcheck.nlp.requests.shapes import shape_of
from claimcheck.nlp.requests.statements import ORDERS, SORTS, asking, denies
from claimcheck.nlp.requests.subjects import subject_of
from claimcheck.nlp.requests.terms import terms_of

_LIKELY = 0.55
_CERTAIN = 0.9


def plan_steps(clauses: Sequence[Clause]) -> Iterator[Statement]:
    """The steps, files, checks and rules of a plan, without its background."""
    for clause in clauses:
        if shape_of(clause.heading).has("background"):
            is_step = clause.form == "negated"
        else:
            is_step = clause.form in (*ORDERS, FOREIGN) or shape_of(clause.lead).has("lists_work")
        if is_step and _binds(clause):
            yield _statement(clause, max(SORTS, key=clause.odds.__getitem__), "plan")


def file_rules(text: str, model: Model, *, folder: str = "", lists_work: bool = False) -> Iterator[Statement]:
    """The rules in a file. Work that it asks for is a standing rule, unless the file is one that `lists_work`."""
    for clause in read_rules_file(text, model):
        sort: Sort = max(SORTS, key=clause.odds.__getitem__)
        if not lists_work and sort in ("deliverable", "check"):
            sort = "standing"
        elif lists_work and sort == "standing" and not shape_of(clause.text).has("lasting"):
            sort = "deliverable"
        if _binds(clause):
            rule = _statement(clause, sort, "file", folder)
            is_entry = shape_of(clause.text).has("glossary") and not lists_work  # a command or label, and its meaning
            if not is_entry or rule.terms.demands or rule.terms.bans:
                yield rule


def _statement(clause: Clause, sort: Sort, origin: str, folder: str = "") -> Statement:
    return Statement(
        text=clause.text,
        sort=sort,
        lead=clause.lead,
        line=clause.line,
        terms=terms_of(clause.text, clause.lead, sort, origin, folder),
        subject=subject_of(clause.text),
        wording=clause.text,
        on_shipping=not {"commit", "push", "pr"}.isdisjoint(shape_of(clause.text).which("ships")),
    )


def _binds(clause: Clause) -> bool:
    if asking(clause) <= (_CERTAIN if clause.form == "statement" and not clause.item else _LIKELY):
        return False
    shape = shape_of(clause.text)
    return not shape.has("announces") and (clause.act != "prohibition" or denies(clause))
