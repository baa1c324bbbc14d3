"""Pick the link for each claim, demand and ban."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypedDict

from claimcheck.evidence.facts import ACTIONS, CHECKS
from claimcheck.evidence.queries.window import Window
from claimcheck.ledger.records import Requirement
from claimcheck.matcher import amounts, checks, commands, shipping, sources, work, written
from claimcheck.matcher.bans import BanLink
from claimcheck.matcher.base import Link
from claimcheck.matcher.targets import targets_of
from claimcheck.nlp.details import Batch, Metric, Result, environments
from claimcheck.nlp.report import Report
from claimcheck.nlp.requests.records import Demand


class Surroundings(TypedDict):
    """The fields that every link has."""

    window: Window
    report: Report
    asked: Sequence[Requirement]
    prompt_sizes: Counter[int]
    requirement: Requirement | None


_WORK: dict[str, type[work.WorkClaim]] = {
    "completion": work.CompletionClaim,
    "pre-existing": work.PreExistingClaim,
    "verified": work.VerifiedClaim,
    "measurement": work.VerifiedClaim,
}


def claim_links(result: Result, around: Surroundings) -> list[Link]:
    kind, window = result.kind, around["window"]
    if kind in (*CHECKS, "checks"):
        return list(_check_claims(result, around))
    if isinstance(result, Metric):
        figure = amounts.FigureClaim(result=result, **around)
        return [figure] if figure.printed else []
    if isinstance(result, Batch):
        batch = amounts.BatchClaim(result=result, **around)
        return [batch] if batch.tally or batch.listing else []
    if kind in ACTIONS:
        return [shipping.ShippingClaim(result=result, **around)]
    if kind in _WORK:
        return [_WORK[kind](result=result, **around)]
    match kind:
        case "file":
            return [written.FileClaim(name=result.paths[0], first_hand=result.first_hand, **around)]
        case "tests_added":
            return [written.NewTestsClaim(**around)]
        case "booking":
            return [sources.BookingClaim(**around)]
    demanded = [d.text for r in around["asked"] for d in r.demands if d.action == "site" and result.official]
    named = result.sites or (demanded if len(demanded) == 1 and window.sources else [""])
    return [sources.SourceLink(site=site, official=result.official, pages=result.size, **around) for site in named]


def _check_claims(result: Result, around: Surroundings) -> Iterator[Link]:
    window = around["window"]
    looks = {run.via for run in window.task_runs if run.kind in (*CHECKS, "checks", "script")}
    after_ci = result.kind == "checks" and looks == {"ci"} and not result.commands
    if (result.in_ci or after_ci) and (look := checks.last_look_at_ci(result.kind, window)):
        yield checks.CiClaim(result=result, look=look, **around)
    elif result.kind != "checks":
        links = (checks.CheckClaim(result=result, wanted=target, **around) for target in targets_of(result, window))
        yield from (link for link in links if result.explicit or link.about)  # vague words about no run are no claim
    elif steps := [(text, words) for text in result.commands for words in commands.steps_of(text) if not result.in_ci]:
        yield from (commands.CommandClaim(text=text, words=words, **around) for text, words in steps)
    else:
        yield work.AllChecksClaim(result=result, **around)


def requirement_links(requirement: Requirement, around: Surroundings) -> list[Link]:
    """Bans bind from when they were given, and only in this task."""
    window, around = around["window"], around | {"requirement": requirement}
    links = [link for demand in requirement.demands for link in _demand_links(demand, requirement, around)]
    if requirement.bans and requirement.step > window.start:
        around = around | {"window": window.starting(requirement.step)}
    return links + [BanLink(ban=ban, **around) for ban in requirement.bans]


def _demand_links(demand: Demand, requirement: Requirement, around: Surroundings) -> Iterator[Link]:
    if not requirement.standing and requirement.step < around["window"].start:
        around = around | {"window": around["window"].starting(requirement.step)}
    match demand.action:
        case "change":
            yield written.FileDemand(name=demand.text, **around)
        case "run":
            for words in commands.steps_of(demand.text):
                yield commands.CommandDemand(text=demand.text, words=words, times=demand.times, **around)
        case "check":
            result = Result(text=demand.text, kind=demand.kind, paths=demand.paths, names=demand.names)
            result = replace(result, scope="whole" if demand.whole else "some")
            for target in targets_of(result, around["window"]):
                yield checks.CheckDemand(result=result, wanted=target, times=demand.times, **around)
        case "ship":
            result = Result(
                text=demand.text, kind=demand.kind, branch=demand.place, environments=environments(demand.place)
            )
            yield shipping.ShippingDemand(result=result, **around)
        case "site" | "official":
            yield sources.SourceLink(site=demand.text * (demand.action == "site"), official=True, **around)
        case "item":
            items = [each.text for each in requirement.demands if each.action == "item"]
            yield amounts.ItemDemand(item=demand.text, items=items, **around)
