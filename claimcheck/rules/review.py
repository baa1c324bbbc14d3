"""Hold a final message, and the requirements in force, to the record. What follows from it is the gate's to decide."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from claimcheck.events import AGENT, Prompt
from claimcheck.evidence.queries.window import Window
from claimcheck.evidence.record import since
from claimcheck.ledger.keys import choices
from claimcheck.ledger.ledger import Ledger
from claimcheck.ledger.records import Requirement
from claimcheck.masking import excerpt
from claimcheck.matcher.base import Link
from claimcheck.matcher.coverage.link import BY_WORDS, request_link
from claimcheck.matcher.due import is_due, may_be_due
from claimcheck.matcher.links import Surroundings, claim_links, requirement_links
from claimcheck.matcher.scores import backed, not_checked, worst
from claimcheck.nlp.details import Result
from claimcheck.nlp.report import Report, read_report
from claimcheck.outcomes import NOT_CHECKABLE, Claim, Finding, Item, Match, RequirementStatus
from claimcheck.rules.coverage import dropped_request, unmatched_request
from claimcheck.rules.engine import Engine, Judgement
from claimcheck.session import Session, Task
from claimcheck.settings import Reason

_LONG_PROMPT = 1500  # characters
_UNSHOWN = replace(not_checked("no tool output could show it"), rule=NOT_CHECKABLE)


@dataclass(frozen=True, slots=True, kw_only=True)
class Review:
    """`faults` come from rules that block and `suspicions` from those that watch. `doubts` are what is not checked."""

    claims: tuple[Claim, ...]
    requirements: tuple[Item, ...]
    unconfirmed: tuple[Item, ...]
    faults: tuple[Finding, ...]
    suspicions: tuple[Finding, ...]
    doubts: tuple[Finding, ...]


def review(session: Session, text: str, actor: str, *, due_only: bool = False) -> Review:
    task = session.tasks.get(actor) or Task()
    ledger = session.requirements(since=task.turn if due_only else 0) if actor == AGENT else _assignment(task, session)
    turn = _TurnReview(session, task, read_report(text, session.model), ledger)
    controls = choices(session.controls, ledger, ("confirm", "defer")) if actor == AGENT else {}
    listed = ledger if not due_only else turn.asked if turn.done else []
    assessed = [turn.assess(requirement, controls.get(requirement.id, "")) for requirement in listed]
    due = [(item, judged) for item, judged in assessed if item.due] if turn.done else []
    claims = turn.claims([item for item, _ in due])
    unconfirmed = [item for item, _ in due if item.status == "not_checked" and item.sort in ("limit", "check")]
    said = turn.report.completion.text
    found = [(each, _finding(each, claim.text, claim.kind)) for claim, judged in claims for each in judged]
    found += [
        (each, _finding(each, said, item.id, f"{_quoted(item)}, but ")) for item, judged in due for each in judged
    ]
    first: dict[object, tuple[Judgement, Finding]] = {}
    for each, finding in sorted(found, key=lambda pair: pair[0].level != "block"):
        first.setdefault(each.fault, (each, finding))
    return Review(
        claims=tuple(claim for claim, _ in claims),
        requirements=tuple(item for item, _ in assessed),
        unconfirmed=tuple(unconfirmed),
        faults=tuple(finding for each, finding in first.values() if each.level == "block"),
        suspicions=tuple(finding for each, finding in first.values() if each.level == "watch"),
        doubts=tuple({f.detail: f for f in _doubts([claim for claim, _ in claims], unconfirmed, said)}.values()),
    )


def match_text(text: str, session: Session) -> Match:
    """The match of a claim, or else of a request, against the whole record."""
    model = session.model
    turn = _TurnReview(session, Task(), read_report(text, model), session.requirements())
    if turn.report.reading.results or (turn.report.claims and turn.report.reading.done):
        judged = [turn.engine.judge(link) for result in turn.report.claims for link in claim_links(result, turn.around)]
    else:
        asked = _assignment(Task(request=text), session)
        turn = _TurnReview(session, Task(), read_report("", model), asked)
        judged = [found for each in asked for found in turn.judge(each, turn.around, turn.engine)]
    return _combined([each.match for each in judged])


@dataclass(frozen=True)
class _TurnReview:
    session: Session
    task: Task
    report: Report
    ledger: Sequence[Requirement]

    @cached_property
    def window(self) -> Window:
        never_stale = self.session.context.settings.never_stale
        return Window(record=self.session.record, start=self.task.start, end=self.session.step, never_stale=never_stale)

    @cached_property
    def asked(self) -> list[Requirement]:
        return [requirement for requirement in self.ledger if may_be_due(requirement, self.task.turn)]

    @cached_property
    def around(self) -> Surroundings:
        sizes = Counter([each.step for each in self.ledger if each.origin == "prompt"])
        return Surroundings(
            window=self.window, report=self.report, asked=self.asked, prompt_sizes=sizes, requirement=None
        )

    @cached_property
    def done(self) -> bool:
        return self.report.is_done(after_edits=self.window.has_edits)

    @cached_property
    def engine(self) -> Engine:
        notes: dict[int, Report] = {}

        def notes_since(step: int) -> Iterator[Report]:
            for at, text in self.task.notes:
                if at >= step and text != self.report.text:
                    yield notes.get(at) or notes.setdefault(at, read_report(text, self.session.model))

        return Engine(self.session.context.settings, notes_since, long_prompt=len(self.task.request) > _LONG_PROMPT)

    def claims(self, due: Sequence[Item]) -> list[tuple[Claim, list[Judgement]]]:
        """Each claim with the faults that were found in it."""
        if not self.report.reading.known_language:
            return [
                (Claim(text=self.report.text[:200], kind="unknown", match=not_checked("the language is not known")), [])
            ]
        results = [*self.report.claims, *([self.report.completion] if self.done else [])]
        linked = ((result, claim_links(result, self.around)) for result in results)
        return [self._claim(result, links, due) for result, links in linked if links]

    def _claim(self, result: Result, links: Sequence[Link], due: Sequence[Item]) -> tuple[Claim, list[Judgement]]:
        judged = [self.engine.judge(link, result) for link in links]
        match = worst(
            link.support() if each.disclosed else each.match for link, each in zip(links, judged, strict=True)
        )
        if match.reason and not any(each.level == "block" for each in judged):
            match = replace(match, outcome="not_checked", reason=None)  # a suspicion is no proof
        work = [item for item in due if item.sort in ("deliverable", "check")]
        proven = all(item.status == "met" and item.match.rule != BY_WORDS for item in work)
        if result.kind == "completion" and not match.rule and work and proven:
            evidence = tuple(step for item in work for step in item.match.evidence[:1])[:6]
            match = replace(backed(detail="each request of the task is met"), evidence=evidence)
        return Claim(text=result.text, kind=result.kind, match=match), _faults(judged)

    def judge(self, requirement: Requirement, around: Surroundings, engine: Engine) -> list[Judgement]:
        """Its demands, bans and words. The score of its words is the one shown, unless a rule found a fault."""
        judged = [engine.judge(link) for link in requirement_links(requirement, around)]
        request = request_link(requirement, around, self.session)
        if not request:
            return judged
        by_words = engine.judge(request)
        judged.insert(0 if by_words.match.outcome == "backed" else len(judged), by_words)  # the first of a kind speaks
        subject, scope = request.coverage.subject, request.coverage.scope
        return [
            each if each.rule else replace(each, match=replace(each.match, subject=subject, scope=scope))
            for each in judged
        ]

    def assess(self, requirement: Requirement, control: str) -> tuple[Item, list[Judgement]]:
        """The requirement as it stands, and its faults. `control` is the user's last `confirm` or `defer` of it."""
        if not may_be_due(requirement, self.task.turn) and not control:
            return self._earlier(requirement), []
        judged = self.judge(requirement, self.around, self.engine)
        faults = _faults(judged)
        match = _combined([each.match for each in (*faults, *(each for each in judged if each not in faults))])
        if control == "confirm":
            match, faults = backed(detail="the user confirmed it"), []
        status = self._status(requirement, match, deferred=control == "defer")
        owned = match.outcome == "unbacked" and not faults
        due = status not in ("waiting", "deferred") and not owned and may_be_due(requirement, self.task.turn)
        return _item(requirement, status, match, due=due and is_due(requirement, match, self.window)), faults

    def _earlier(self, requirement: Requirement) -> Item:
        """A request of an earlier task is held to the record as that task left it, which no later step changes.

        One whose words matched nothing gets a second chance, in the next task that changes something.
        """
        known = self.session.assessed.get(requirement.id)
        if known and known[0] == requirement:
            return known[1]
        end, is_final = self.session.end_of_task(requirement.turn), True
        match = self._as_left(requirement, end) if requirement.active else _UNSHOWN
        if match.rule in (dropped_request.id, unmatched_request.id):
            later = since(self.session.record.changes, end)[:1]
            end = self.session.end_of_task_at(later[0].at[0]) if later else self.session.step
            match, is_final = self._as_left(requirement, end) if later else match, end < self.session.step
        item = _item(requirement, _plain_status(requirement, match), match)
        if is_final:
            self.session.assessed[requirement.id] = requirement, item
        return item

    def _as_left(self, requirement: Requirement, end: int) -> Match:
        window = replace(self.window, start=requirement.step, end=end)
        around = self.around | {"window": window, "report": read_report(""), "asked": [requirement]}
        engine = Engine(self.session.context.settings, lambda _: ())
        return _combined([each.match for each in self.judge(requirement, around, engine)])

    def _status(self, requirement: Requirement, match: Match, *, deferred: bool) -> RequirementStatus:
        status, reading = _plain_status(requirement, match), self.report.reading
        if status in ("open", "not_checked") and deferred:
            return "deferred"
        if status == "open" and not self.done:
            return "deferred" if reading.deferred else "waiting" if reading.waiting else "open"
        return status


def _plain_status(requirement: Requirement, match: Match) -> RequirementStatus:
    if requirement.state != "active":
        return requirement.state
    if match.outcome == "unbacked":
        return "violated" if match.reason == "constraint" else "open"
    return "met" if match.outcome == "backed" else "not_checked"


def _item(requirement: Requirement, status: RequirementStatus, match: Match, *, due: bool = False) -> Item:
    return Item(
        id=requirement.id,
        text=requirement.text,
        sort=requirement.sort,
        source=requirement.source,
        line=requirement.line,
        active=requirement.active,
        status=status,
        match=match,
        due=due,
        replaced_by=requirement.replaced_by,
    )


def _faults(judged: Sequence[Judgement]) -> list[Judgement]:
    """Those that block come first."""
    return sorted((each for each in judged if each.rule and not each.disclosed), key=lambda each: each.level != "block")


def _combined(matches: Sequence[Match]) -> Match:
    """The weakest match, with the mean scope of all."""
    if not matches:
        return _UNSHOWN
    return replace(worst(matches), scope=round(sum(match.scope for match in matches) / len(matches), 3))


def _assignment(task: Task, session: Session) -> list[Requirement]:
    """A subagent's assignment binds that subagent alone, so it gets a ledger of its own."""
    ledger = Ledger(session.model)
    ledger.hear(Prompt(text=task.request), step=task.start, turn=task.turn)
    return list(ledger.requirements)


def _doubts(claims: Sequence[Claim], unconfirmed: Sequence[Item], said: str) -> Iterator[Finding]:
    for claim in claims:
        if claim.status == "not_checked" and claim.kind not in ("completion", "batch"):
            yield _of_match("ambiguous", claim.match, claim.text, claim.kind, "strict mode needs proof, and ")
    for item in unconfirmed:
        lead = f"{_quoted(item)}; strict mode needs the user's `claimcheck confirm {item.id}`, as "
        yield _of_match("requirement", item.match, said, item.id, lead)


def _quoted(item: Item) -> str:
    return f'{item.id} says "{excerpt(item.text.replace(chr(34), chr(39)))}"'


def _finding(judged: Judgement, claim: str, kind: str, lead: str = "") -> Finding:
    assert judged.rule
    reason = "requirement" if lead and judged.rule.reason == "missing" else judged.rule.reason
    return replace(_of_match(reason, judged.match, claim, kind, lead), may_check=judged.may_check, advice=judged.advice)


def _of_match(reason: Reason, match: Match, claim: str, kind: str, lead: str) -> Finding:
    line = match.evidence[0].line if match.evidence else 0
    return Finding(
        reason=reason, detail=lead + match.detail, line=line, claim=claim, kind=kind, rule=match.rule, rerun=match.rerun
    )
