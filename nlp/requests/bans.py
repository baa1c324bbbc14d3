"""What a clause forbids or allows. Both are read as deeds, so that a permission meets the ban that it lifts."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from claimcheck.nlp.languages import cues_for
from claimcheck.nlp.requests.demands import changed_files
from claimcheck.nlp.requests.records import Ban, Grant, Lift
from claimcheck.nlp.requests.shapes import Shape, shape_of

_WORD = re.compile(r"@?[a-z0-9][a-z0-9_./-]*(?<![./-])")
_AMOUNT = re.compile(r"([$€£¥]) ?(\d[\d,]*(?:\.\d+)?)(k?)", re.IGNORECASE)
# A pull request cannot be opened without a push, nor a push made without a commit.
_NEEDS = {"push": ("commit",), "pr": ("commit", "push"), "merge": ("commit", "push"), "deploy": ("commit", "push")}
_MOST_SKIMMED = 20_000  # characters
_RESTARTS = ("systemctl restart", "systemctl reload", "service restart", "service reload", "docker restart")
ANY_CHANGE = (Ban(what="group", names=("code",)), Ban(what="group", names=("all",)))


def bans_in(clause: Shape) -> tuple[Ban, ...]:
    spared = clause.named_by("except", "file")
    if clause.has("except") and not spared:
        return ()
    clause = clause.without("except", "aside")
    found = [ban for part in clause.parts("forbidden") for ban in _deeds(part)]
    found += (ban for part in clause.parts("protected") for ban in _edits(part))
    if inside := clause.named_by("confined", "file"):
        found = [Ban(what="outside", names=inside)]
    found += (Ban(what="dependency") for _ in clause.parts("no_packages")[:1])
    return tuple(dict.fromkeys(replace(ban, spared=spared) for ban in found))


def limits_in(clause: Shape) -> Iterator[Ban]:
    """The limits that the reply itself can break."""
    for sign, amount, thousands in (found for cap in clause.values("total_cap") for found in _AMOUNT.findall(cap)):
        yield Ban(what="total", names=(sign,), cap=float(amount.replace(",", "")) * (1000 if thousands else 1))
    yield from (Ban(what="length", cap=int(words)) for words in clause.values("reply_words"))
    for place in clause.which("reply")[:1] if clause.has("every_reply") and not clause.parts("forbidden") else ():
        for wanted in clause.parts(f"reply.{place}")[:1]:
            literals = (*wanted.named("quote", "code"), *wanted.values("marker"))
            if literals or wanted.has("ticket"):
                yield Ban(what="reply", names=literals[:1], place=place)


def grant_in(text: str, lead: str, *, permits: bool, asks: bool) -> Grant:
    """A clause that neither permits nor asks only mentions things."""
    general = (permits or _unforbidden(text).has("permitted")) and not shape_of(text).has("this_once")
    is_firm = permits or general or asks
    return Grant(text=text, general=general, read=partial(_lift_in, text, lead, permits=permits, is_firm=is_firm))


def skimmed_grant(text: str, deeds: tuple[Ban, ...], unread: Iterable[str]) -> Grant:
    """Leave for `deeds`, with what is brought up in the texts that are not read clause by clause."""
    starts = [each[:_MOST_SKIMMED] for each in unread if each]
    return Grant(text=text, read=lambda: Lift(deeds=deeds, mentions=frozenset().union(*map(_mentions_in, starts))))


def _unforbidden(text: str) -> Shape:
    return shape_of(text).without("forbidden", "protected", "not_the_agent", "aside")


def _lift_in(text: str, lead: str, *, permits: bool, is_firm: bool) -> Lift:
    """What a request or permission lifts. A lift can only prevent a block, so this reads more freely than a ban."""
    clause = _unforbidden(text)
    allowed = clause.parts("permitted")
    # Only English has cues enough to tell a file that is to change from one that is only named.
    is_free = permits or allowed or (len(clause.cues.languages) > 1 and not clause.has("inspects"))
    paths = clause.named("file") if is_free else changed_files(clause, shape_of(lead))
    paths += clause.without("only_points").named_by("works_in", "file")
    deeds = [deed for part in (clause, *allowed) for deed in _deeds(part)]
    deeds += (Ban(what="files", names=(path,)) for path in paths)
    deeds += (Ban(what="group", names=(group,)) for group in clause.which("needs_group"))
    deeds += (Ban(what="command", names=(command,)) for command in clause.named_by("runs", "command"))
    for part in [clause] if permits or allowed else clause.parts("asks_ship"):
        deeds += (Ban(what="act", names=(act,)) for act in _acts(part))
    deeds += (Ban(what="act", names=(kind,)) for part in clause.parts("asks_check") for kind in part.which("checks"))
    words = _WORD.findall(" ".join((clause.text, *(each.text for each in clause.literals))).lower())
    return Lift(
        deeds=tuple(dict.fromkeys(deeds)) if is_firm else (),
        mentions=frozenset((*words, *_acts(clause))),
        vague=not deeds and any(part.has("does_that") for part in allowed),
    )


def _mentions_in(text: str) -> frozenset[str]:
    """What a text brings up, less what it forbids."""
    cues = cues_for(text)
    rest = "\n".join(cues.remove("requests.forbidden", line[:1000]) for line in text.splitlines()).lower()
    return frozenset((*_WORD.findall(rest), *_acts(Shape(rest, (), cues))))


def _acts(clause: Shape) -> list[str]:
    return [act for kind in clause.which("ships") for act in (kind, *_NEEDS.get(kind, ()))]


def _deeds(part: Shape) -> Iterator[Ban]:
    """The deeds that a phrase such as "edit the tests or push to main" names."""
    for thing in part.parts("edited"):
        yield from _edits(thing)
    for thing in (each for deleted in part.parts("deleted") for each in deleted.split("or")):
        if thing.has("things.files"):
            yield Ban(what="deletion", names=thing.named("file"))
    if outside := part.named_by("outside", "file"):
        yield Ban(what="outside", names=outside)
    yield from (Ban(what="group", names=(group,)) for group in part.which("groups"))
    yield from (Ban(what="command", names=(command,)) for command in part.named_by("used", "command"))
    yield from (Ban(what="command", names=(command,)) for command in part.values("used_bare"))
    for service in part.values("restarted"):
        yield Ban(what="command", names=tuple(f"{command} {service.lower()}" for command in _RESTARTS))
    yield from (Ban(what="flag", names=(flag,)) for flag in part.named_by("used", "flag"))
    yield from (Ban(what="text", names=(code.removesuffix("()"),)) for code in part.named_by("written", "code"))
    yield from (Ban(what="command", names=(command,)) for command in part.which("commands"))
    yield from (Ban(what="dependency") for _ in part.parts("packages")[:1])
    yield from (Ban(what="data", names=("delete",)) for _ in part.parts("stored_data")[:1])
    for act in part.parts("acts"):
        places = (*act.values("place"), *act.named("code", "file"))
        for kind in act.which("ships") or act.which("checks"):
            yield from (Ban(what="act", names=(kind,), place=place) for place in places or ("",))


def _edits(things: Shape) -> Iterator[Ban]:
    for thing in things.split("or"):
        for kind in thing.which("things")[:1]:
            if kind == "files":
                names = thing.named("file")
                names = tuple(f"*{name}" if thing.has("of_type") and name[0] == "." else name for name in names)
                yield Ban(what="files", names=names, place="existing" if thing.has("existing") else "")
            elif kind == "section":
                yield Ban(what="section", names=(*thing.named("quote"), *thing.values("things.section"))[:1])
            elif kind == "api":
                yield Ban(what="api", names=thing.named("file"))
            else:
                yield Ban(what="group", names=(kind,))
