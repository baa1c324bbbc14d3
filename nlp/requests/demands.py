"""What a clause asks for outright. A demand can block, so whatever is in doubt gives none."""

from collections.abc import Iterator

from claimcheck import files
from claimcheck.nlp.requests.records import Demand
from claimcheck.nlp.requests.shapes import Shape


def demands_in(clause: Shape, lead: Shape, *, is_check: bool, spoken: bool) -> tuple[Demand, ...]:
    """`lead` introduces the clause. `spoken` is false for plans and rules files, which say much in passing."""
    clause = clause.without("forbidden", "protected", "aside")
    found = [*_runs(clause, lead, is_check=is_check, spoken=spoken), *_sources(clause)]
    if not is_check:
        found += (Demand(action="change", text=path) for path in changed_files(clause, lead) if _is_place(path))
    if spoken:
        found += _shipping(clause)
        for listed in clause.parts("listed_names"):
            found += (Demand(action="item", text=name.text) for name in listed.split("and"))
    return tuple(dict.fromkeys(found))


def changed_files(clause: Shape, lead: Shape) -> tuple[str, ...]:
    """The files that a clause says to change, as against those that it only points at."""
    if not clause.named("file"):
        return ()
    if lead.has("lists_files") and clause.has("bare_item"):
        return clause.named_by("bare_item", "file")
    return clause.without("only_points").named_by("changes_file", "file")


def _is_place(path: str) -> bool:
    return "*" not in path and "..." not in path and (files.is_file_name(path) or path.endswith("/") or path.isupper())


def _runs(clause: Shape, lead: Shape, *, is_check: bool, spoken: bool) -> Iterator[Demand]:
    commands, checks = clause.named("command"), []
    if commands:
        is_listed = clause.has("bare_item") and (lead.has("lists_commands") or (is_check and spoken))
        commands = clause.named_by("bare_item" if is_listed else "runs", "command")
    else:
        checks = clause.parts("asks_check")
    if not (commands or checks) or clause.has("needs_eyes") or lead.has("needs_eyes"):
        return
    times = int(next(iter(clause.which("times")), 1))
    for command in commands:
        is_means = not spoken and command.startswith(("git ", "cd "))
        if not is_means and not clause.cues.has("requests.needs_eyes", command):
            yield Demand(action="run", text=command, times=times)
    for part in checks:
        for kind in part.which("checks"):
            yield Demand(
                action="check",
                text=" ".join((part.text.replace("<file>", "").replace("<code>", "").strip(), *part.named("file"))),
                kind=kind,
                paths=part.named("file"),
                names=(*part.named("code"), *map(str.lower, part.values("suite"))) if kind == "tests" else (),
                whole=part.has("whole"),
                times=times,
            )


def _shipping(clause: Shape) -> Iterator[Demand]:
    for part in () if clause.named("command") else clause.parts("asks_ship"):
        kinds = part.which("ships")
        for kind in [kind for kind in kinds if kind != "pr" or "merge" not in kinds]:
            place = next(iter(part.values("place")), "") if kind in ("push", "deploy") else ""
            yield Demand(action="ship", text=kind, kind=kind, place=place)


def _sources(clause: Shape) -> Iterator[Demand]:
    for part in clause.parts("consults"):
        yield from (Demand(action="site", text=site) for site in part.named("site"))
        if not part.named("site") and part.has("official"):
            yield Demand(action="official", text=part.text)
