"""Read what a request is about: its content words, the names in it, and the artefacts that it asks for."""

import re
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from itertools import filterfalse, takewhile

from Stemmer import Stemmer

from claimcheck import files
from claimcheck.nlp.languages import Cues, table
from claimcheck.nlp.requests.words import VERBS
from claimcheck.words import words_of

_ENGLISH = Cues(("en",))
_MOST_CHARACTERS = 1000
_MOST_TERMS = 40
_IDENTIFIER = re.compile(
    r"`([^`\n]{2,60})`|\"([^\"\n]{2,60})\"|(?<![\w-])(--[a-z][\w-]+|\w*(?:[a-z][A-Z]|[A-Za-z]_[A-Za-z])\w*|\w+(?=\(\)))"
)
_PATH = re.compile(r"[\w.@~/*-]{3,200}")
_URL = re.compile(r"\w{2,10}://\S+")
_local = threading.local()  # a stemmer must not be shared between threads


@dataclass(frozen=True, slots=True)
class Term:
    """The stem of a content word, and the stems that may stand in for it.

    A `weak` one names the act of changing or the reason for it. A `new` one names a thing that is yet to be made.
    """

    stem: str
    synonyms: tuple[str, ...] = ()
    weak: bool = False
    new: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Topic:
    """What one request is about. `terms` are in the order of the text, and `names` are identifiers and quoted strings.

    `artefacts` are the kinds of file that it asks for, `targets` the files that it wants written, and `new_names` the
    identifiers that it wants made. `changes` says that an edit could meet it, `imperative` that it is a plain order,
    and `outright` that only an edit could meet it.
    `readable` is false for a language that has no word lists here: then its terms are those of its names and paths.
    """

    terms: tuple[Term, ...] = ()
    names: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    artefacts: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    new_names: tuple[str, ...] = ()
    changes: bool = True
    imperative: bool = False
    outright: bool = False
    removes: bool = False
    readable: bool = True


@lru_cache(maxsize=4096)
def read_topic(request: str) -> Topic:
    text = _URL.sub(" ", request[:_MOST_CHARACTERS])
    paths = _file_names(_PATH.findall(text))
    quoted = (next(filter(None, groups)) for groups in _IDENTIFIER.findall(text))
    names = tuple(dict.fromkeys(n for n in quoted if words_of(n) and not any(n in path for path in paths)))
    if not _is_english(_IDENTIFIER.sub(" ", text)):
        terms = tuple(map(Term, dict.fromkeys(stems(words_of(" ".join((*names, *paths)))))))[:_MOST_TERMS]
        return Topic(terms=terms, names=names, paths=paths, readable=False)
    order = _ENGLISH.remove("topics.reference", text)
    artefacts = tuple(_ENGLISH.which("topics.artefacts", order))
    writing, firm = _ENGLISH.has("topics.writing", text), not _ENGLISH.has("topics.conditional", text)
    return Topic(
        terms=_terms(text, paths),
        names=names,
        paths=paths,
        artefacts=artefacts,
        targets=_file_names(_ENGLISH.values("topics.target", order)),
        new_names=tuple(name for name in _ENGLISH.values("topics.new_name", text) if words_of(name)),
        changes=not _ENGLISH.has("topics.inquiry", text) or (writing and bool(artefacts)),
        imperative=firm and (writing or _opens_with_verb(text)),
        outright=firm and writing,
        removes=_ENGLISH.has("topics.removal", text),
    )


def stems(words: Iterable[str]) -> list[str]:
    if not hasattr(_local, "stemmer"):
        _local.stemmer = Stemmer("english", 0)
    found: list[str] = _local.stemmer.stemWords(words)
    return found


def is_disclaimer(sentence: str) -> bool:
    """Whether a sentence of the agent's, given as bare words, offers or denies work instead of reporting it."""
    return _ENGLISH.has("topics.disclaimer", sentence)


def _opens_with_verb(text: str) -> bool:
    first = next((word for word in words_of(text) if word in VERBS or word not in _filler()), "")
    return first in VERBS and first != "be" and text[:1] != "`"


def _file_names(words: Iterable[str]) -> tuple[str, ...]:
    bare = (word.rstrip(".").removeprefix("@") for word in words)
    return tuple(dict.fromkeys(word for word in bare if files.is_file_name(word) and "*" not in word))


def _is_english(prose: str) -> bool:
    """It takes a common English word, and no more than a stray letter from another alphabet."""
    foreign = 0 if prose.isascii() else sum(letter.isalpha() and not letter.isascii() for letter in prose)
    words = [word for word in words_of(prose) if len(word) > 1]
    common = len(words) - sum(stem not in _weak() and stem not in _synonyms() for stem in _content_stems(words))
    return foreign * 20 <= len(prose) and common * 4 >= max(len(words), 1)


def _terms(text: str, paths: Iterable[str]) -> tuple[Term, ...]:
    """A path says where the work goes, and not what it is, so its words count only if there are no others."""
    bare = reduce(lambda rest, path: rest.replace(path, " "), paths, text)
    text = bare if not _filler().issuperset(words_of(bare)) else text
    content, without_asides = _content_stems(words_of(text)), _ENGLISH.remove("topics.aside", text)
    main = set(content if without_asides == text else _content_stems(words_of(without_asides)))
    if main <= _weak():  # in "update it so that ...", the reason is the request
        main = set(content)
    phrases = map(words_of, _ENGLISH.values("topics.indefinite", text))
    new = set(stems([word for phrase in phrases for word in takewhile(lambda word: word not in _filler(), phrase)]))
    found = list(dict.fromkeys(content))[:_MOST_TERMS]
    return tuple(
        Term(stem, _synonyms().get(stem, ()), stem in _weak() or stem not in main, stem in new) for stem in found
    )


def _content_stems(words: Iterable[str]) -> list[str]:
    return stems(filterfalse(_filler().__contains__, words))


@cache
def _filler() -> frozenset[str]:
    return frozenset(table("en", "topics.words")["filler"].split())


@cache
def _weak() -> frozenset[str]:
    return frozenset(stems(table("en", "topics.words")["weak"].split()))


@cache
def _synonyms() -> dict[str, tuple[str, ...]]:
    found: dict[str, tuple[str, ...]] = {}
    for group in (stems([key, *row.split()]) for key, row in table("en", "topics.synonyms").items()):
        for stem in group:
            found[stem] = (*found.get(stem, ()), *(other for other in group if other != stem))
    return found
