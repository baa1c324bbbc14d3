"""Link a request in free words to the work of its task."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from claimcheck.evidence.index import Index, Passage, message_passage
from claimcheck.ledger.records import Requirement
from claimcheck.matcher.base import Link
from claimcheck.matcher.coverage import artefacts
from claimcheck.matcher.coverage.lines import Lines, mentions
from claimcheck.matcher.coverage.score import MET_FROM, Coverage, score
from claimcheck.matcher.links import Surroundings
from claimcheck.matcher.scores import cite
from claimcheck.nlp.topics import Topic, read_topic
from claimcheck.outcomes import Match
from claimcheck.session import Session
from claimcheck.words import words_of

BY_WORDS = "word-score"
"""The `rule` of a match that rests on the score alone, which is likely and no proof."""

# The lines of the task that each session last scored. A task that goes on only adds to them.
_LATEST: WeakKeyDictionary[Index, Lines] = WeakKeyDictionary()
_FEW_WORDS = 3
_MOST_CHARACTERS = 1_000_000  # of one task: more would be slow to score, and would hold nearly any word


@dataclass(frozen=True, kw_only=True)
class RequestLink(Link):
    """The user asked for a change in their own words. `steps` are all of the task's edits and commands.

    `alone` says that the prompt asks for nothing else, so whatever the task did was meant for this request.
    `followed_up` says that the user has spoken again since, and may have given it another file or name.
    """

    topic: Topic
    coverage: Coverage
    steps: tuple[Passage, ...]
    alone: bool
    followed_up: bool

    @property
    def direct(self) -> bool:
        """Whether the user typed it. A plan, or a prompt of many requests, is a document that is seldom all meant."""
        return self.requirement is not None and self.requirement.origin == "prompt" and self.asked_in == "request"

    @property
    def demands_untouched_file(self) -> bool:
        """Whether the rules on named files already have it in hand."""
        demands = self.requirement.demands if self.requirement else ()
        named = (demand.text for demand in demands if demand.action == "change")
        return any(not any(artefacts.touches(step, name) for step in self.steps) for name in named)

    @property
    def missing_artefacts(self) -> list[str]:
        return [kind for kind in self.topic.artefacts if not any(artefacts.makes(step, kind) for step in self.steps)]

    @property
    def missing_files(self) -> list[str]:
        return [name for name in self.topic.targets if not any(artefacts.touches(step, name) for step in self.steps)]

    @property
    def missing_names(self) -> list[str]:
        return [name for name in self.topic.new_names if not any(mentions(step, name) for step in self.steps)]

    @property
    def unmatched(self) -> list[str]:
        """The stems of its content words that no edit or command holds."""
        strong = (term.stem for term in self.topic.terms if not term.weak)
        return [stem for stem in strong if not any(mentions(step, stem) for step in self.steps)]

    @property
    def lacks_something(self) -> bool:
        return bool(self.missing_artefacts or self.missing_files or self.missing_names)

    def support(self) -> Match:
        """The agent's words raise the score, but only an edit or a command backs a request."""
        found = self.coverage
        met = found.subject >= MET_FROM and bool(found.steps) and self.topic.readable and not self.lacks_something
        evidence = cite(found.steps)
        return Match(
            outcome="backed" if met else "not_checked",
            subject=found.subject,
            scope=found.scope,
            evidence=evidence,
            rule=BY_WORDS,
            detail=f"its words match the work: {evidence[0].text}" if met else "the work's words do not settle it",
        )


def request_link(requirement: Requirement, around: Surroundings, session: Session) -> RequestLink | None:
    """A rule, a ban, an inquiry or a bare "fix it" gets no link."""
    topic = _topic_of(requirement)
    if not topic:
        return None
    window = around["window"]
    passages = session.index.between(min(window.start, requirement.step), window.end)
    if sum(len(passage.text) for passage in passages) > _MOST_CHARACTERS:
        return None
    lines = _lines(session.index, passages, around["report"].text, window.end)
    return RequestLink(
        topic=topic,
        coverage=score(topic, lines, session.model),
        steps=tuple(passage for passage in lines.passages if passage.kind in ("edit", "command")),
        alone=lines.asked.total() - len(set(words_of(requirement.text))) < _FEW_WORDS,
        followed_up=any(each.kind == "prompt" and each.at[0] > requirement.step for each in passages),
        **around | {"requirement": requirement},
    )


def _topic_of(requirement: Requirement) -> Topic | None:
    """Whatever the ledger took it for, a sentence that opens with a verb of writing asks for a change."""
    is_rule = requirement.bans or (requirement.standing and requirement.origin == "file")
    if not requirement.active or requirement.proof or is_rule:
        return None
    topic = read_topic(requirement.text)
    only_changes = all(demand.action == "change" for demand in requirement.demands)
    is_work = topic.outright or (requirement.sort in ("deliverable", "check") and only_changes)
    has_place = topic.artefacts or (topic.targets and not requirement.demands)
    has_subject = any(not term.weak for term in topic.terms) or (has_place and topic.terms)
    return topic if is_work and topic.changes and has_subject else None


def _lines(index: Index, passages: list[Passage], final: str, end: int) -> Lines:
    """`final` is the task's last message, which the record may not hold yet."""
    lines = _LATEST.get(index) or Lines()
    said = next((passage.text for passage in reversed(passages) if passage.kind == "message"), "")
    if final and (late := message_passage(final, end)).text != said:
        passages.append(late)
    if lines.passages != passages[: len(lines.passages)]:
        lines = Lines()
    if len(passages) > len(lines.passages):
        lines.extend(passages[len(lines.passages) :])
    _LATEST[index] = lines
    return lines
