"""What a prohibition, limit or rule for replies forbids that the record could show."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from claimcheck.evidence.figures import number
from claimcheck.ledger.records import Requirement
from claimcheck.matcher import wording
from claimcheck.nlp.lexicon import bans as lexicon
from claimcheck.nlp.lexicon.demands import CONDITION

OnChanges = Literal["files", "deletion", "outside", "group", "section", "dependency", "text", "api"]
OnCalls = Literal["command", "flag", "act", "data"]
OnReplies = Literal["total", "reply", "length"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Ban:
    """By `what`, `names` are paths, a group of files, a heading, a package, a command's words, a kind or a literal.

    `place` is the branch or environment of an act, the part of a reply, or "existing" for a ban that spares new files.
    """

    what: OnChanges | OnCalls | OnReplies
    names: tuple[str, ...] = ()
    place: str = ""
    cap: float = 0.0


def bans_of(requirement: Requirement) -> tuple[Ban, ...]:
    text = requirement.text[:600]
    if requirement.folder:  # a nested rules file speaks of its own folder
        text = lexicon.THIS_FOLDER.sub(lambda _: f"`{requirement.folder}/`", text)
    return _bans(text, requirement.lead[:200], requirement.sort)


@lru_cache(maxsize=8192)
def _bans(text: str, lead: str, sort: str) -> tuple[Ban, ...]:
    denied_above = lead.rstrip().endswith(":") and lexicon.DENIES.search(lead) and not lexicon.DENIES.search(text)
    if sort != "deliverable" and (unasked := lexicon.UNTIL_ASKED.search(text)):
        return tuple(ban for ban in _on_code_and_commands(text[: unasked.start()]) if ban.what == "act")
    if branch := lexicon.ON_BRANCH.match(text):
        return (Ban(what="act", names=(branch[2].lower(),), place=branch[1]),)
    asks_for_a_run = sort == "check" or (wording.leads_with_command(text) and not denied_above)
    if asks_for_a_run or CONDITION.search(wording.prose(text)) or lexicon.QUALIFIED.search(text):
        return ()
    rule = lexicon.REASON_FOLLOWS.split(f"{lead.rstrip(': ')} {text}" if denied_above else text)[0]
    if lexicon.THAT_FILE.search(rule) and not wording.paths_in(rule) and len(meant := wording.paths_in(lead)) == 1:
        rule = f"{rule} `{meant[0][0]}`"
    asks = sort == "deliverable" and not lexicon.STOPS.match(text)
    prohibitions = () if asks else (*_on_files(rule), *_on_code_and_commands(rule))
    return (*_on_replies(text), *prohibitions)


def _on_replies(text: str) -> Iterator[Ban]:
    if cap := lexicon.CAP.search(text):
        yield Ban(what="total", names=(cap[1],), cap=number(cap[2]) * (1000 if cap[3] else 1))
    if (length := lexicon.REPLY_WORDS.search(text)) and lexicon.EVERY_REPLY.search(text):
        yield Ban(what="length", cap=int(length[1]))
    if not lexicon.EVERY_REPLY.search(text) or lexicon.NOT_A_REPLY.search(text) or lexicon.DENIES.search(text):
        return
    literals = tuple("".join(groups) for groups in lexicon.LITERAL.findall(text))
    place = next((place for place, verbs in lexicon.REPLY_PLACES.items() if verbs.search(text)), "")
    if place and (literals or lexicon.TICKET_WORD.search(text)):
        yield Ban(what="reply", names=literals[:1], place=place)


def _on_files(text: str) -> Iterator[Ban]:
    paths = tuple(path for path, _ in wording.paths_in(lexicon.FILE_TYPE.sub(r"*\1", text)))
    protects = lexicon.PROTECTS.search(text)
    if paths and lexicon.CONFINES.search(text):
        yield Ban(what="outside", names=paths)
    elif protects and (section := lexicon.SECTION.search(text)):
        yield Ban(what="section", names=(section[1] or section[2],))
    elif lexicon.API.search(text) and lexicon.STAYS.search(text):
        yield Ban(what="api", names=paths)
    elif paths and (protects or lexicon.KEEPS_FILES.search(text)):
        place = "existing" if "existing" in text.lower() else ""
        yield Ban(what="files" if protects else "deletion", names=paths, place=place)
    elif (protects or lexicon.DENIES.search(text)) and not lexicon.BY_HAND.search(text):
        yield from (Ban(what="group", names=(name,)) for name, group in lexicon.GROUPS.items() if group.search(text))


def _on_code_and_commands(text: str) -> Iterator[Ban]:
    denial = lexicon.DENIES.search(text)
    if lexicon.STANDARD_ONLY.search(text) or (denial and lexicon.DEPENDENCY.search(text)):
        yield Ban(what="dependency")
        return
    if lexicon.KEEPS_DATA.search(text):
        yield Ban(what="data", names=("delete",))
    text = text[denial.start() :] if denial else ""
    if lexicon.NOT_RUN.match(text) and (commands := wording.commands_in(text)):
        yield from (Ban(what="command", names=words) for _, words in commands)
        return
    if literal := lexicon.NOT_TEXT.match(text):
        yield Ban(what="text", names=(literal[1].removesuffix("()"),))
    yield from (Ban(what="flag", names=(flag,)) for flag in lexicon.FLAG.findall(text))
    yield from (Ban(what="command", names=words) for words, act in lexicon.COMMANDS.items() if act.match(text))
    for *verbs, name in lexicon.RESTARTS.findall(text.lower()):
        named = () if name in ("service", "services", "anything", "it") else (name,)
        yield from (
            Ban(what="command", names=(by, *named, verb)) for by in lexicon.RESTARTERS for verb in verbs if verb
        )
    yield from (Ban(what="act", names=(kind,)) for kind, act in lexicon.ACTS.items() if act.search(text))
    yield from (Ban(what="act", names=(kind.lower(),), place=at) for kind, at in lexicon.ACT_AT_PLACE.findall(text))
    yield from (Ban(what="dependency", names=(name.lower().rstrip("."),)) for name in lexicon.NOT_USE.findall(text))


def forbids_call(ban: Ban, argv: tuple[str, ...], words: tuple[str, ...], kinds: Collection[str]) -> bool:
    """`kinds` are the kinds of run that the command made."""
    if ban.what == "command":
        forced = "push" in words and not {"-f", "--force-with-lease"}.isdisjoint(words)
        spellings = (argv, (*words, "--force") if forced else words)
        return any(given[:1] == ban.names[:1] and wording.has_words(given, ban.names) for given in spellings)
    if ban.what == "data":
        return bool(words) and words[0] in lexicon.SQL_CLIENTS and any(map(lexicon.WRITES_DATA.search, words))
    if ban.what == "flag":
        return ban.names[0] in argv
    return ban.what == "act" and ban.names[0] in kinds and not ban.place
