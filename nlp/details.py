"""The subject, scope and counts of a result claim."""

import re
from dataclasses import dataclass
from typing import Literal

from claimcheck.nlp.code_spans import HASH, is_command, placeholder
from claimcheck.nlp.lexicon import results as lexicon

Scope = Literal["some", "all", "whole"]
_STILL_TO_DO = ("⏳", "⌛", "🔜", "⬜", "☐", "🔲", "🚧")
_MAX_TEXT = 2000
_CODE = re.compile(r"`([^`]{1,400})`")
# A phrase runs up to a comma, bracket, dash or conjunction that stands outside code.
_PHRASE = re.compile(r"(?:`[^`]{1,400}`|\d,\d|\S[:|]\S|(?! (?:and|but|so|while|after|with|[—–+|-]) )[^,;:()—])+")
_FOLDER_CELL = re.compile(r"(?:^|\| )`([\w-]{1,60}(?:/[\w-]{1,60}){1,6})/?`(?= \|)")
_TOKEN = re.compile(r"`[^`]{1,400}`|[\w@.][\w@./:+'-]*")


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """What one claim says about one kind of result.

    The subject is in `commands`, `paths` (files, packages and test names), `names` ("the billing tests"), `branch`,
    `environments`, `sites` and `commits`. The scope is "whole" for the entire project said outright, "all" for a plain
    "all", and else "some". `excepted` says that the claim itself leaves something out, and `unwarned` that it denies
    any warning. An `explicit` claim names its kind and its success in so many words.
    """

    text: str
    kind: str
    commands: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    branch: str = ""
    environments: tuple[str, ...] = ()
    sites: tuple[str, ...] = ()
    commits: tuple[str, ...] = ()
    scope: Scope = "some"
    passed: int | None = None
    total: int | None = None
    excepted: bool = False
    unwarned: bool = False
    in_ci: bool = False
    explicit: bool = True


def describe(text: str, kind: str, heading: str = "") -> Result:
    clause = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text[:_MAX_TEXT])
    head, tail = _about(clause, kind)
    prose = _CODE.sub(" ", f"{head} , {tail}").lower()
    paths, names = _subject(_TOKEN.findall(head), kind)
    if kind in ("lint", "types") and not paths:
        paths = tuple(_FOLDER_CELL.findall(clause))
    passed, total = _counts(prose) if kind == "tests" else (None, None)
    if kind == "tests" and total is None and len(tallies := lexicon.TALLY.findall(clause)) == 1:
        passed = int(tallies[0])
    branch = lexicon.BRANCH.search(
        clause[clause.lower().find("push") :] if kind == "push" and "push" in clause.lower() else head
    )
    return Result(
        text=text,
        kind=kind,
        commands=tuple(code for code in _CODE.findall(clause) if _stands_for(code, kind)),
        paths=paths,
        names=names,
        branch=(branch[1] or branch[2]) if branch else "",
        environments=environments(head),
        sites=sites(clause) if kind == "source" else (),
        commits=tuple(word for word in re.findall(r"\w+", clause) if HASH.fullmatch(word)),
        scope=_scope(_CODE.sub(" ", head).lower()),
        passed=passed,
        total=total,
        excepted=bool(lexicon.EXCEPTION.search(clause)) or (passed or 0) < (total or 0),
        unwarned=bool(lexicon.NO_WARNINGS.search(prose)),
        in_ci=bool(lexicon.CI.search(_CODE.sub(" ", clause if kind == "checks" or len(clause) < 80 else head))),
        explicit=_is_explicit(clause, kind, heading[:200]),
    )


def environments(text: str) -> tuple[str, ...]:
    found = (lexicon.ENVIRONMENTS.get(word) for word in re.findall(r"[a-z]+", text.lower()))
    return tuple(dict.fromkeys(filter(None, found)))


def stated_size(text: str) -> int:
    """The N of "all N", or 0."""
    found = lexicon.ALL_OF_N.search(text[:_MAX_TEXT])
    word = found[1].lower().replace(",", "") if found else "0"
    return lexicon.SMALL_NUMBERS.index(word) + 2 if word in lexicon.SMALL_NUMBERS else int(word)


def sites(text: str) -> tuple[str, ...]:
    found = (
        site.lower() for site, ending in lexicon.SITE.findall(text[:_MAX_TEXT]) if ending.lower() in lexicon.DOMAINS
    )
    return tuple(dict.fromkeys(site.removeprefix("www.") for site in found))


def _is_explicit(clause: str, kind: str, heading: str) -> bool:
    prose, head, tail = (
        lexicon.PASS_AS_NOUN.sub("", _CODE.sub(_hash_or_mark, part)) for part in (clause, *_about(clause, kind))
    )
    if clause.startswith(_STILL_TO_DO) or lexicon.NOT_RUN.search(f"{head} , {tail}"):
        return False
    named = kind not in lexicon.KIND_CUES or kind in _kinds_in(clause)
    if kind in lexicon.DEEDS:
        succeeded = len(head.split()) <= 8 and named and lexicon.SUCCESS.search(head)
        return bool(lexicon.DEEDS[kind].search(prose) or succeeded or lexicon.COMMAND_PASSED.search(clause))
    # A short phrase may be one of a list that shares its verb: "lint, types and the build pass".
    listed = min(len(phrase.split()) for phrase in head.split(" , ")) <= 5
    brief = len(re.findall(r"\w+", prose)) <= 7
    if lexicon.SUCCESS.search(prose if listed else f"{head} , {tail}") or (
        len(prose.split()) <= 4 and lexicon.TICK.search(prose) and not lexicon.AUTHORED.search(prose)
    ):
        return named or brief or kind in _kinds_in(heading) or (kind == "tests" and _counts(prose)[0] is not None)
    # With no word of success, only a list of what ran says that it passed.
    ran = lexicon.RAN.search(f"{heading} {prose.partition('CODE')[0][:60]}") or (
        lexicon.TICK.search(prose) and "CODE" in prose
    )
    return bool(named and ran and (brief or any(_stands_for(code, kind) for code in _CODE.findall(clause))))


def _hash_or_mark(span: re.Match[str]) -> str:
    return span[1] if HASH.fullmatch(span[1]) else "CODE"


def _stands_for(code: str, kind: str) -> bool:
    return f"xcmd{kind}" in placeholder(code).split()


def _kinds_in(phrase: str) -> set[str]:
    prose = _CODE.sub(" ", phrase)
    marks = {word for code in _CODE.findall(phrase) for word in placeholder(code).split()}
    named = {"tests" if mark == "xtestname" else mark.removeprefix("xcmd") for mark in marks}
    return {kind for kind, cue in lexicon.KIND_CUES.items() if kind in named or cue.search(prose)}


def _about(clause: str, kind: str) -> tuple[str, str]:
    """The phrases that name the kind, and those that follow them without naming another: "specs pass: 204 examples"."""
    heads: list[str] = []
    tails: list[str] = []
    following = False
    for phrase in _PHRASE.findall(clause):
        kinds = _kinds_in(phrase)
        following = kind in kinds or (following and not kinds)
        if following:
            (heads if kinds else tails).append(phrase)
    return (" , ".join(heads), " , ".join(tails)) if heads else (clause, "")


def _subject(tokens: list[str], kind: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Names that stand right before the kind's noun or a verb of passing, or after "in", "on" or "for"."""
    paths, names = [], []
    lower = [token.lower().rstrip(".:") for token in tokens]
    for index, token in enumerate(tokens):
        before, after = lower[max(0, index - 2) : index], lower[index + 1 : index + 4]
        bare = token.strip("`").rstrip(".:").removeprefix(":")
        modifies = _modifies(after)
        if token[0] == "`" or re.search(r"\w[/.]\w|^@|\w/$", bare):
            placed = (
                modifies
                or not lexicon.PASSING.isdisjoint(after[:1])
                or (token[:2] == "`:" and not lexicon.PARTS.isdisjoint(after[:1]))
                or not lexicon.LOCATIVES.isdisjoint(before if before[-1:] == ["the"] else before[-1:])
            )
            if placed and " " not in bare and not is_command(bare) and not re.fullmatch(r"[\d./]+|-.*", bare):
                paths.append(bare)
        elif lower[index] not in lexicon.GENERIC and not bare[:1].isdigit():
            names_part = not lexicon.PARTS.isdisjoint(after[:1]) and before[-1:] in (["the"], [])
            names += [lower[index]] if names_part or (modifies and kind == "tests") else []
    return tuple(paths), tuple(names)


def _modifies(after: list[str]) -> bool:
    nouns = [word for word in after if word not in lexicon.UNITS]
    return bool(nouns) and nouns[0] in lexicon.TEST_NOUNS


def _scope(prose: str) -> Scope:
    if lexicon.OWN_WORK.search(prose):
        return "some"
    return "whole" if lexicon.WHOLE.search(prose) else "all" if lexicon.ALL.search(prose) else "some"


def _counts(prose: str) -> tuple[int | None, int | None]:
    if lexicon.ROUGHLY.search(prose):
        return None, None
    if fractions := [(int(a), int(b)) for a, b in lexicon.FRACTION.findall(prose) if int(a) <= int(b)]:
        return max(fractions)
    counts = [int(count) for count in lexicon.COUNT.findall(prose)]
    return max(counts, default=None), None
