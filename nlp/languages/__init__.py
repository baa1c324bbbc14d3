"""What each human language is known by: named cue patterns, kept as data.

A language is the file `CODE.toml`, or the folder `CODE/` of such files. Its `marks` is a pattern that single words of
it show. A language with no `marks` is always read, because developers mix English into every other. Each other key is a
cue: a pattern, or a list of them, named by its tables and key, as in `claims.all`. Patterns ignore case, an apostrophe
in one matches the curly one too, and their repeats are bounded. A language that lacks a cue never shows it.
"""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from importlib.resources import files

_CLASS_OR_APOSTROPHE = re.compile(r"(?<!\\)\[[^\]]*\]|'")
_CASED = re.compile(r"\(\?-i|\(\?P|\\[xuUN]")  # a part that minds case, or that lower case would spoil
_ESCAPE_OR_LETTERS = re.compile(r"(\\.)|\w+")
_MOST_CHARACTERS = 20_000  # of a text, that are searched for the marks of a language
_LONGEST_WORD = 40  # that is worth remembering


class _Cue:
    """Most searches are of ASCII text and find nothing. In lower case, they take under half the time."""

    def __init__(self, source: str) -> None:
        self._source = _CLASS_OR_APOSTROPHE.sub(_with_curly, source)
        self._minds_case = bool(_CASED.search(source))

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self._source, re.IGNORECASE)

    @cached_property
    def _lower_ascii(self) -> re.Pattern[str]:
        return re.compile(_ESCAPE_OR_LETTERS.sub(lambda part: part[1] or part[0].lower(), self._source), re.ASCII)

    def is_in(self, text: str) -> bool:
        if self._minds_case or not text.isascii():
            return self.pattern.search(text) is not None
        return self._lower_ascii.search(text.lower()) is not None

    def find_all(self, text: str) -> Iterable[re.Match[str]]:
        if self._minds_case or not text.isascii():
            return self.pattern.finditer(text)
        first = self._lower_ascii.search(text.lower())
        return self.pattern.finditer(text, first.start()) if first else ()


class Cues:
    """The cues of the languages that one message is written in."""

    def __init__(self, languages: tuple[str, ...]) -> None:
        self.languages = languages

    def search(self, name: str, text: str) -> re.Match[str] | None:
        """The first place where any of the languages shows the cue."""
        found = [hit for cue in _cues(self.languages, name) if (hit := next(iter(cue.find_all(text)), None))]
        return min(found, key=re.Match.start) if found else None

    def has(self, name: str, text: str) -> bool:
        for cue in _cues(self.languages, name):  # noqa: SIM110 - a generator would cost more than most searches
            if cue.is_in(text):
                return True
        return False

    def find_all(self, name: str, text: str) -> list[re.Match[str]]:
        found = [hit for cue in _cues(self.languages, name) for hit in cue.find_all(text)]
        return sorted(found, key=re.Match.start) if len(self.languages) > 1 else found

    def values(self, name: str, text: str) -> list[str]:
        """For each place that shows the cue, the first group that took part, or else the whole match."""
        return [next(filter(None, hit.groups()), hit[0]) for hit in self.find_all(name, text)]

    def remove(self, name: str, text: str) -> str:
        for cue in _cues(self.languages, name):
            text = cue.pattern.sub(" ", text) if cue.is_in(text) else text
        return text

    def which(self, table: str, text: str) -> list[str]:
        """The keys of a table of cues that the text shows."""
        return list(dict.fromkeys([key for key, cue in _keyed(self.languages, table) if cue.is_in(text)]))


def every_language() -> Cues:
    return Cues(tuple(_languages()))


def table(code: str, name: str) -> dict[str, str]:
    """One language's table as it is written, for lists of words that are no patterns."""
    entries = _languages().get(code, {}).items()
    return {key.removeprefix(f"{name}."): " ".join(value) for key, value in entries if key.startswith(f"{name}.")}


def cues_for(text: str, language: str = "") -> Cues:
    """`language` is one that the text is known to be in, whether or not it shows the marks."""
    words = set(text[:_MOST_CHARACTERS].split())
    telling = " ".join([word for word in words if len(word) > _LONGEST_WORD or _shows_marks(word)])
    marked = {code for code, marks in _marks().items() if marks.is_in(telling)} if telling else ()
    return Cues(tuple([code for code in _languages() if code not in _marks() or code == language or code in marked]))


@lru_cache(maxsize=1 << 15)
def _shows_marks(word: str) -> bool:
    """Few words do, and most of the others come again and again."""
    return _any_marks().is_in(word)


@cache
def _marks() -> dict[str, _Cue]:
    return {code: _cue(code, "marks") for code, cues in _languages().items() if "marks" in cues}


@cache
def _any_marks() -> _Cue:
    return _Cue("|".join(source for code in _marks() for source in _languages()[code]["marks"]))


@cache
def _languages() -> dict[str, dict[str, list[str]]]:
    found: dict[str, dict[str, list[str]]] = {}
    for entry in sorted(files(__package__).iterdir(), key=lambda entry: entry.name):
        for file in entry.iterdir() if entry.is_dir() else (entry,):
            if file.name.endswith(".toml"):
                cues = _flatten(tomllib.loads(file.read_text(encoding="utf-8")))
                found.setdefault(entry.name.removesuffix(".toml"), {}).update(cues)
    return found


def _flatten(table: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, list[str]]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, list(map(str, value)) if isinstance(value, list) else [str(value)]


@cache
def _keyed(languages: tuple[str, ...], table: str) -> tuple[tuple[str, _Cue], ...]:
    names = dict.fromkeys(name for code in languages for name in _languages()[code] if name.startswith(f"{table}."))
    return tuple((name.removeprefix(f"{table}."), cue) for name in names for cue in _cues(languages, name))


@cache
def _cues(languages: tuple[str, ...], name: str) -> tuple[_Cue, ...]:
    if not any(name in cues for cues in _languages().values()):
        raise KeyError(f"no language has the cue {name!r}")
    return tuple(_cue(code, name) for code in languages if name in _languages()[code])


@cache
def _cue(code: str, name: str) -> _Cue:
    """Each is compiled at its first use, which keeps a cold start short."""
    return _Cue("|".join(_languages()[code][name]))


def _with_curly(found: re.Match[str]) -> str:
    return "['’]" if found[0] == "'" else found[0].replace("'", "'’")
