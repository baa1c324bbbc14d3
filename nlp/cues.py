"""The word lists of cues.toml as look-up tables."""

import tomllib
from importlib.resources import files

_LISTS: dict[str, dict[str, str]] = tomllib.loads(files("claimcheck.nlp").joinpath("cues.toml").read_text("utf-8"))


def _table(section: str) -> dict[str, str]:
    return {word.replace("_", " "): name for name, words in _LISTS[section].items() for word in words.split()}


CLASS_OF = dict.fromkeys(_table("kinds"), "CHECK") | _table("classes")
ROLE_OF = _table("roles")
KIND_OF = _table("hints") | _table("kinds")
COMMAND_KIND_OF = _table("commands")
FOREIGN = frozenset(_table("foreign"))
RUN_NOUNS = frozenset(_LISTS["other"]["run_nouns"].split())
LAUNCHERS = frozenset(_LISTS["other"]["launchers"].split())


def words_of(*classes: str) -> frozenset[str]:
    return frozenset(word for word, name in CLASS_OF.items() if name in classes)
