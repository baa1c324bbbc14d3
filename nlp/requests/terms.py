"""A classified clause to its terms: what it demands and bans, when that is due, and how long it holds."""

import re
from collections.abc import Iterator
from functools import lru_cache

from claimcheck.nlp.requests.bans import bans_in, limits_in
from claimcheck.nlp.requests.demands import demands_in
from claimcheck.nlp.requests.records import Ban, Terms
from claimcheck.nlp.requests.shapes import Shape, shape_of
from claimcheck.nlp.requests.subjects import subject_of


@lru_cache(maxsize=8192)
def terms_of(text: str, lead: str, sort: str, origin: str, folder: str = "") -> Terms:
    """`lead` is the heading or lead-in above the clause, and `folder` is the one that its rules file governs."""
    clause, above = _completed(text, lead, folder)
    is_rule = origin == "file" and sort != "deliverable"
    standing = is_rule or (origin == "prompt" and _is_lasting(clause, above, sort))
    due_before = next(iter(clause.which("before") or above.which("before")), "") if standing else ""
    # "`make lint`: no warnings" bans nothing.
    obliges = sort != "prohibition" or (clause.has("bare_item") and above.has("lists_commands"))
    if is_rule and not due_before:
        obliges = obliges and any(each.has("after_change") or each.has("obliges") for each in (clause, above))
    is_check = sort == "check" or standing
    demands = demands_in(clause, above, is_check=is_check, spoken=origin == "prompt") if obliges else ()
    if demands and any(_is_conditional(each, bool(due_before), standing) for each in (clause, above)):
        demands = ()
    bans = bans_of(text, lead, folder)
    return Terms(
        demands=demands,
        bans=bans,
        standing=standing,
        passing=not standing and _is_passing(clause, above, bans, sort, origin),
        for_now=not standing and clause.has("for_now"),
        due_before=due_before,
        covers=(*_covered(clause), *_covered(above)) if standing else (),
    )


def bans_of(text: str, lead: str, folder: str = "") -> tuple[Ban, ...]:
    clause, above = _completed(text, lead, folder)
    clause = clause.without("until_told")
    bans = (*limits_in(clause), *bans_in(clause))
    return () if bans and (clause.has("condition") or above.has("condition")) else bans


def _completed(text: str, lead: str, folder: str) -> tuple[Shape, Shape]:
    """The clause with what it leans on filled in, and what is left of its lead."""
    clause, above = shape_of(text), shape_of(lead)
    if folder and (here := clause.values("this_folder")):
        clause = shape_of(text.replace(here[0], f"`{folder}/`"))
    if above.has("open_ban") and not clause.has("forbidden"):  # an item completes "Do not modify:"
        return shape_of(f"{lead.rstrip(':： ')} {text}"), shape_of("")
    if len(meant := above.named("file")) == 1 and clause.has("that_file") and not clause.named("file"):
        clause = shape_of(text.replace(clause.values("that_file")[0], f"`{meant[0]}`", 1))
    return clause, above


def _is_lasting(clause: Shape, above: Shape, sort: str) -> bool:
    return (sort != "deliverable" and clause.has("lasting")) or clause.has("declares_rule") or above.has("lasting")


def _covered(clause: Shape) -> Iterator[str]:
    """The paths and globs whose change makes a rule due."""
    for part in clause.parts("after_change"):
        yield from (f"*{name}" if re.fullmatch(r"\.\w{1,5}", name) else name for name in part.named("file"))
        yield from (f"*.{ending}" for endings in part.which("covered") for ending in endings.split())


def _is_passing(clause: Shape, above: Shape, bans: tuple[Ban, ...], sort: str, origin: str) -> bool:
    """A prohibition or a bound outlasts its task, unless it belongs to a request or a plan, or says otherwise."""
    if origin == "file" or clause.has("until_told"):
        return False
    if origin == "plan" or clause.has("for_this_task") or any(ban.what == "outside" for ban in bans):
        return True
    if sort == "prohibition" and not bans:  # a complaint also denies something, but forbids nothing
        size = len(subject_of(clause.text).words) + len(clause.literals)
        forbids = any(map(clause.has, ("forbidden", "protected", "declines")))
        return not (size > 0 if forbids else size > 1 and (clause.has("preserves") or above.has("denies")))
    return not (sort in ("prohibition", "standing") or (sort == "limit" and clause.has("bounds")))


def _is_conditional(clause: Shape, has_trigger: bool, standing: bool) -> bool:
    """Whether it hangs on something that the record cannot settle. A rule for some occasion is not due on others."""
    rest = clause.without("after_change", "aside", "before.commit", "before.push", "before.pr")
    return rest.has("condition") or rest.has("not_the_agent") or (standing and not has_trigger and rest.has("occasion"))
