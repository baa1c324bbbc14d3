"""The subject, scope and counts of a claim."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from claimcheck import files
from claimcheck.nlp.code_spans import HASH, is_command, placeholder
from claimcheck.nlp.languages import Cues, cues_for
from claimcheck.nlp.tokens import length

Scope = Literal["some", "all", "whole"]
CODE = re.compile(r"`([^`]{1,400})`")
DIGIT = re.compile(r"\d")
_MAX_TEXT = 2000
_CHECKS = ("tests", "build", "lint", "types")
_BRIEF = 7  # words
_PLAIN = 16
_LONG = 20
_PAUSE = re.compile(r"(?<!\d),|,(?!\d)|[;()—，、；：（）]|:(?!\S)| [–+|-] ")
_NAME = re.compile(r"`[^`]{1,400}`|[A-Za-z0-9_@.][A-Za-z0-9_@./:+-]*")
_PATH_SHAPE = re.compile(r"\w[/.]\w|^@|\w/$")
_FOLDER_CELL = re.compile(r"(?:^|\| )`([\w-]{1,60}(?:/[\w-]{1,60}){1,6})/?`(?= \|)")
_MARKS = re.compile(r"(?<!\S)[^\w\s]+(?!\S)")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_TERM = re.compile(r"[a-z0-9][a-z0-9_-]*(?:\.[0-9]+)*")
_SITE = re.compile(r"(?<![\w@./-])(?:https?://)?(?:www\.)?((?:[a-z0-9-]{1,63}\.){1,5}[a-z]{2,12})(?![\w(-])", re.ASCII)
_DOMAIN = re.compile(r".*\.(?:com|org|net|gov|edu|info|dev|app|example|test|travel|museum|int|biz|[a-z]{2})")


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """What one claim says about one kind of result or deed.

    The subject is in `commands`, `paths` (files, packages and test names), `names` ("the billing tests"), `branch`,
    `environments`, `sites` and `commits`; `terms` are all its words in Latin letters, among which a tool or a version
    may be. The scope is "whole" for the entire project said outright, "all" for a plain "all", and else "some".
    `size` is the N of "all N". `excepted` says that the claim itself leaves something out, `unwarned` that it denies
    any warning, and `unskipped` any skipped test.

    An `explicit` claim names its kind and its success in so many words, and `probability` is the classifier's.
    It may speak of a time `before_record`, of an `earlier` time, or of a check that is still `pending`.
    It is `first_hand` if the speaker says that they did it. `variants` are the families, such as "browser", of which
    it claims every member. A `plain` claim is short, or quotes its command, and needs no heading or neighbour
    to be understood.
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
    terms: tuple[str, ...] = ()
    scope: Scope = "some"
    passed: int | None = None
    total: int | None = None
    size: int = 0
    excepted: bool = False
    unwarned: bool = False
    unskipped: bool = False
    in_ci: bool = False
    formatting: bool = False
    official: bool = False
    explicit: bool = True
    probability: float = 1.0
    before_record: bool = False
    earlier: bool = False
    pending: bool = False
    first_hand: bool = False
    plain: bool = True
    variants: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Metric(Result):
    """A stated figure, such as an accuracy. `value` is as it was written."""

    metric: str
    value: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Batch(Result):
    """A claim about all of `size` things: that they were changed, that they pass checks of `kinds`, or `only_read`.

    Its `terms` are those that follow the number, and so start with what is counted.
    """

    kinds: tuple[str, ...] = ()
    of_files: bool = False
    only_read: bool = False


def describe(text: str, kind: str, heading: str = "", cues: Cues | None = None) -> Result:
    """`cues` are those of the whole message, if the clause is part of one."""
    cues = cues or cues_for(text)
    clause = _THOUSANDS.sub("", text[:_MAX_TEXT])
    head, tail = _phrases_about(clause, kind, cues)
    succeeded = [phrase for phrase in head.split(" , ") if cues.has("claims.success", prose(phrase))]
    subject = " , ".join(succeeded) or head  # in "the tests pass, the slow tests aside", only the first are meant
    bare_head, bare = CODE.sub(" ", head), CODE.sub(" ", f"{head} , {tail}")
    passed, total = _counts(bare, cues) if kind == "tests" else (None, None)
    terms = terms_of(clause)
    return Result(
        text=text,
        kind=kind,
        commands=tuple(code for code in CODE.findall(clause) if _stands_for(code, kind)),
        paths=_paths(subject, cues) or tuple(_FOLDER_CELL.findall(clause)),
        names=_names(subject, kind, cues),
        branch=next(iter(cues.values("claims.branch", f"{head} {tail}" if kind == "push" else head)), ""),
        environments=tuple(cues.which("claims.environments", head)),
        sites=sites(clause) if kind == "source" else (),
        commits=tuple(term for term in terms if HASH.fullmatch(term)),
        terms=terms,
        scope=_scope(bare_head, cues),
        passed=passed,
        total=total,
        size=stated_size(clause, cues) or 2 * (kind == "source" and cues.has("claims.pages", clause)),
        excepted=leaves_out(clause, cues),
        unwarned=cues.has("claims.no_warnings", bare),
        unskipped=cues.has("claims.none_skipped", clause),
        in_ci=cues.has("claims.ci", CODE.sub(" ", clause) if kind == "checks" or len(clause) < 80 else bare_head),
        formatting=cues.has("claims.formatting", clause),
        official=cues.has("claims.official", clause),
        explicit=_is_explicit(clause, (head, tail), kind, heading[:200], cues),
        plain=_is_plain(clause, kind, heading[:200], cues),
        before_record=cues.has("claims.before_record", clause),
        earlier=cues.has("claims.back_then", clause),
        variants=tuple(cues.which("claims.variants", clause)),
        pending=cues.has("claims.pending", clause),
    )


def terms_of(text: str) -> tuple[str, ...]:
    """Its words in Latin letters and its numbers, in lower case."""
    return tuple(_TERM.findall(text.lower()))


def environments(text: str) -> tuple[str, ...]:
    return tuple(cues_for(text).which("claims.environments", text))


def tells_of_booking(words: Iterable[str]) -> bool:
    """Whether a page with these words gives prices or takes bookings."""
    text = " ".join(words)
    return cues_for(text).has("claims.bookable", text)


def sites(text: str) -> tuple[str, ...]:
    found = _SITE.findall(text[:_MAX_TEXT].lower())
    return tuple(dict.fromkeys(site for site in found if _DOMAIN.fullmatch(site) and not files.is_file_name(site)))


def prose(text: str) -> str:
    """The text with the word CODE for each code span but a commit's hash."""
    return CODE.sub(lambda span: span[1] if HASH.fullmatch(span[1]) else "CODE", text)


def kinds_named(text: str, cues: Cues) -> set[str]:
    """The kinds that the text names, in words or by a command."""
    if "`" not in text:
        return set(cues.which("claims.kinds", text))
    marks = {word for code in CODE.findall(text) for word in placeholder(code).split()}
    by_code = {"tests" if mark == "xtestname" else mark[4:] for mark in marks if mark.startswith(("xcmd", "xtest"))}
    return {*by_code, *cues.which("claims.kinds", CODE.sub(" ", text))} - {""}


def _stands_for(code: str, kind: str) -> bool:
    return is_command(code) if kind == "checks" else f"xcmd{kind}" in placeholder(code).split()


def _phrases_about(clause: str, kind: str, cues: Cues) -> tuple[str, str]:
    """The phrases that name the kind, and those that follow them without naming another: "specs pass: 204 examples"."""
    shape = CODE.sub(lambda span: "_" * len(span[0]), clause)
    joints = sorted(hit.span() for hit in (*_PAUSE.finditer(shape), *cues.find_all("claims.joint", shape)))
    heads: list[str] = []
    tails: list[str] = []
    start, following = 0, False
    for end, resume in (*joints, (len(clause), 0)):
        phrase, start = clause[start:end].strip(), resume
        if not phrase:
            continue
        kinds = kinds_named(phrase, cues) - {"checks"}
        following = kind in kinds or (following and not kinds)
        if following:
            (heads if kinds else tails).append(phrase)
    return (" , ".join(heads), " , ".join(tails[:3])) if heads else (clause, "")


def _is_explicit(clause: str, about: tuple[str, str], kind: str, heading: str, cues: Cues) -> bool:
    whole, head, tail = (cues.remove("claims.other_sense", prose(part)) for part in (clause, *about))
    if cues.has("claims.not_run", f"{head} , {tail}") or cues.has("claims.attributed", f"{heading} {head}"):
        return False
    if kind == "checks" and clause.endswith((":", "：")):
        return False  # it only leads in a list, whose items are the claims
    is_check = kind in (*_CHECKS, "checks")
    if not is_check and kind in cues.which("claims.deeds", whole):
        return _words(whole) <= _LONG or kind in ("commit", "push") or cues.has("claims.own_deed", clause)
    named, brief = kind == "checks" or kind in kinds_named(clause, cues), _words(whole) <= _BRIEF
    if not is_check:
        return named and _words(head) <= _BRIEF and cues.has("claims.success", head)
    # A short phrase may be one of a list that shares its verb: "lint, types and the build pass".
    listed = min(map(_words, head.split(" , "))) <= 5 and _words(whole) <= _LONG
    ticked = cues.has("claims.tick", whole)
    if cues.has("claims.success", whole if listed else f"{head} , {tail}") or (
        ticked and _words(whole) <= 3 and not cues.has("claims.authored", whole)
    ):
        return named or brief or kind in kinds_named(heading, cues) or _counts(whole, cues)[0] is not None
    # With no word of success, only a list of what ran says that it passed.
    ran = cues.has("claims.ran", f"{heading} {whole.partition('CODE')[0][:60]}") or (ticked and "CODE" in whole)
    return named and ran and (brief or any(_stands_for(code, kind) for code in CODE.findall(clause)))


def _is_plain(clause: str, kind: str, heading: str, cues: Cues) -> bool:
    if any(_stands_for(code, kind) for code in CODE.findall(clause)):
        return True
    text = prose(clause)
    if _words(text) > (2 * _PLAIN if cues.has("claims.own_deed", clause) else _PLAIN):
        return False
    if kind not in _CHECKS:
        return True
    succeeded = cues.has("claims.success", text) or cues.has("claims.tick", text)
    return succeeded and (kind in kinds_named(f"{heading} {clause}", cues) or _counts(text, cues)[0] is not None)


def _words(text: str) -> int:
    return length(_MARKS.sub("", text))


def _paths(head: str, cues: Cues) -> tuple[str, ...]:
    found = []
    for token in _NAME.finditer(head):
        name = token[0].strip("`").rstrip(".:").removeprefix(":")
        is_path = token[0][0] == "`" or _PATH_SHAPE.search(name)
        if not is_path or " " in name or is_command(name) or not name.strip("0123456789./") or name[0] == "-":
            continue
        before, after = head[: token.start()][-40:], head[token.end() :][:60]
        if cues.has("claims.before_subject", before) or cues.has("claims.after_subject", after):
            found.append(name)
    return tuple(found)


def _names(head: str, kind: str, cues: Cues) -> tuple[str, ...]:
    text = CODE.sub("`", head).lower()
    found = cues.values("claims.part_name", text) + (cues.values("claims.test_name", text) if kind == "tests" else [])
    return tuple(dict.fromkeys(name for name in found if not cues.has("claims.no_name", name)))


def _scope(text: str, cues: Cues) -> Scope:
    if cues.has("claims.own_work", text):
        return "some"
    return "whole" if cues.has("claims.whole", text) else "all" if cues.has("claims.all", text) else "some"


def _counts(text: str, cues: Cues) -> tuple[int | None, int | None]:
    """How many tests are said to pass, and of how many."""
    if not DIGIT.search(text) or cues.has("claims.roughly", text):
        return None, None
    pairs = ([int(group) for group in hit.groups() if group] for hit in cues.find_all("claims.fraction", text))
    if fractions := [(pair[0], pair[1]) for pair in pairs if pair[0] <= pair[1]]:
        return max(fractions)
    return max((int(count) for count in cues.values("claims.count", text) if count.isdecimal()), default=None), None


def leaves_out(text: str, cues: Cues) -> bool:
    """Whether a claim makes an exception, in words or by a count such as "11 of 13"."""
    passed, total = _counts(CODE.sub(" ", text), cues)
    return cues.has("claims.exception", text) or (passed or 0) < (total or 0)


def stated_size(text: str, cues: Cues) -> int:
    """The N of "all N", or 0."""
    for word in cues.values("claims.all_of", text):
        if sizes := [word] if word.isdecimal() else cues.which("claims.numbers", word):
            return int(sizes[0])
    return 0
