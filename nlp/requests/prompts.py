"""Read a whole prompt: its statements, the plan and files that it puts in force, and what it lifts."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from claimcheck import files
from claimcheck.nlp.languages import cues_for
from claimcheck.nlp.model import Model
from claimcheck.nlp.requests.bans import ANY_CHANGE, grant_in, skimmed_grant
from claimcheck.nlp.requests.documents import plan_steps
from claimcheck.nlp.requests.pastes import own_words
from claimcheck.nlp.requests.read import Clause, is_cut, read_plan, read_prompt, split_plan
from claimcheck.nlp.requests.records import Grant, Instructions, Reply, Statement
from claimcheck.nlp.requests.shapes import shape_of
from claimcheck.nlp.requests.statements import sort_of, statements_of
from claimcheck.nlp.requests.subjects import subject_of
from claimcheck.nlp.requests.terms import terms_of
from claimcheck.nlp.tokens import length

_NUMBERED = re.compile(r"^[^\w\n]{0,6}(?:\w{1,10} )?(?:[1-9]|[A-D])[.):][^\w\n]{1,4}\w.*", re.MULTILINE)
_PICKS = re.compile(r"(?<![A-Za-z\d#.])(?:[1-9]|[A-D])(?![A-Za-z\d]|\.\d)")
_SHORT = 8  # words
_CLOSING = 600  # characters at the end of a reply, in which a question is its closing one
_CHOICE = 110  # characters of each choice that are kept
_MOST_CHOICES = 8
_MOST_GRANTS = 60


@lru_cache(maxsize=4)  # the service reads a prompt when it is sent, and meets it again in the transcript
def read_instructions(prompt: str, model: Model, *, reply: str = "", expansion: str = "") -> Instructions:
    """`reply` is the agent's last message, and `expansion` what a slash command expanded to. Neither asks anything."""
    own, plan = split_plan(prompt)
    clauses = read_prompt(own, model)
    statements = tuple(statements_of(clauses))
    shapes = [shape_of(clause.text) for clause in clauses[:_MOST_GRANTS]]
    is_short = length(own[:1000]) <= _SHORT and not plan
    if not plan and len(own) < 200 and any(shape.has("adopts_reply") for shape in shapes):
        plan = reply
    planned = read_plan(plan, model) if plan else []
    picks = is_short and bool(_PICKS.search(own))
    proceeds = any(clause.proceeds for clause in clauses[:2])
    before = _reply(reply, with_choices=picks)
    agrees = proceeds or picks or any(clause.answers for clause in clauses[:1])
    is_yes = agrees and not any(shape.has("denies") for shape in shapes[:1])
    unread = [reply[-_CLOSING:] * is_yes, before.question * is_yes, expansion, plan, prompt * (not clauses)]
    unpasted = own_words(own)
    return Instructions(
        own_words=re.sub(r"\n{3,}", "\n\n", unpasted).strip() + plan * (plan is not reply),
        statements=statements,
        plan=tuple(plan_steps(planned)),
        grants=tuple(_grants(clauses, statements, unread)),
        reply=before,
        proceeds=proceeds,
        only_answers=is_short
        and (agrees or bool(before.question and not any(each.subject.core for each in statements))),
        changes_topic=any(shape.has("new_topic") for shape in (*shapes[:3], *(shape_of(c.lead) for c in clauses[:3]))),
        follows=tuple(name for shape in shapes for name in shape.named_by("follows", "file")),
        asks_all_of=tuple(name for shape in shapes for name in shape.named_by("asks_all_of", "file")),
        cut=is_cut(unpasted, len(clauses)) or is_cut(plan, len(planned)),
    )


def read_ahead(prompt: str, model: Model, reply: str) -> None:
    """Fill the caches for a prompt that the ledger will soon hear, with the parts that are read only on demand too."""
    said = read_instructions(prompt, model, reply=reply, expansion="")
    _ = [grant.lift for grant in said.grants], [(each.subject.words, each.subject.core) for each in said.statements]


def read_approval(plan: str, model: Model) -> Instructions:
    """A plan that the user approved through the host."""
    grants = (skimmed_grant("", ANY_CHANGE, [plan]),)
    planned = read_plan(plan, model)
    return Instructions(own_words=plan, plan=tuple(plan_steps(planned)), grants=grants, cut=is_cut(plan, len(planned)))


@lru_cache(maxsize=256)
def read_requirement(text: str, model: Model) -> Statement:
    """Words that the user has declared a requirement, whatever the model makes of them."""
    clauses = read_prompt(text, model)
    sort = sort_of(clauses[0]) if clauses else "deliverable"
    return Statement(text=text, sort=sort, subject=subject_of(text), terms=terms_of(text, "", sort, "prompt"))


def _grants(clauses: Sequence[Clause], statements: Sequence[Statement], unread: Sequence[str]) -> Iterator[Grant]:
    """Any prompt is leave to change files, unless all that it asks is to look, answer or write up."""
    for clause, statement in zip(clauses[:_MOST_GRANTS], statements, strict=False):
        revises = statement.revision.kind if statement.revision else ""
        if statement.sort != "prohibition" or revises == "permit" or not statement.asks:
            asks = statement.asks and revises != "withdraw"
            yield grant_in(clause.text, clause.lead, permits=revises == "permit", asks=asks)
    asked = [each for each in statements if each.asks and each.sort in ("deliverable", "check")]
    only_asks = any(clause.form.startswith("question") for clause in clauses) and not asked
    only_looks = only_asks or (asked and all(each.inspects or _writes_up(each) for each in asked))
    words = asked[0].text if asked else "".join(clause.text for clause in clauses[:1])
    yield skimmed_grant(words, () if only_looks else ANY_CHANGE, unread)


def _writes_up(statement: Statement) -> bool:
    demands = statement.terms.demands
    return bool(demands) and all(each.action == "change" and files.family(each.text) == "docs" for each in demands)


def _reply(text: str, *, with_choices: bool) -> Reply:
    choices = [line.strip()[:_CHOICE] for line in _NUMBERED.findall(text)][-_MOST_CHOICES:]
    closing = [line.strip() for line in text[-_CLOSING:].splitlines() if line.strip()]
    cues = cues_for(text[-_CLOSING:])
    question = next((line for line in reversed(closing) if cues.has("requests.asks_user", line)), "")
    return Reply(
        question="\n".join([*choices * with_choices, question]).strip(),
        offers=cues.has("requests.offers", question),
        has_list=len(choices) > 1,
    )
