"""What a piece of code in a message stands for. The model sees that, never the project's own names."""

import re
from functools import lru_cache

from claimcheck.nlp.cues import CLASS_OF, COMMAND_KIND_OF, LAUNCHERS

HASH = re.compile(r"(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}")
_STEPS = re.compile(r"&&|;|\|\|")
_PREFIX = re.compile(r"^(?:[$>] |\w+=\S* |sudo |time |env )+")
_FILE = re.compile(r"/|\.[a-z]{1,5}(?::[\d-]+)?$")
_PARTS = re.compile(r"[A-Z]?[a-z][a-z0-9]*")
_TEST_NAME = re.compile(r"^(?:Test[A-Z]|test_)|[a-z](?:\.?Tests?|IT|Spec)\b|[._](?:test|spec)\.|(?:^|/)tests?/")
_PROSE = re.compile(r"[A-Za-z][\w ,:.!'-]*")


@lru_cache(maxsize=4096)
def placeholder(code: str) -> str:
    """Stand-in words: xcmd and a kind for each check that a command runs, or else what sort of thing it is."""
    code = _PREFIX.sub("", code.strip("` "))
    if HASH.fullmatch(code.partition(" ")[0]):
        return "xhash"
    steps = [words for step in _STEPS.split(code) if (words := step.split())]
    if kinds := [kind for words in steps for kind in _kinds(words)]:
        return " ".join(f"xcmd{kind}" for kind in dict.fromkeys(kinds))
    if any(_program(words) in LAUNCHERS and len(words) > 1 for words in steps) or " --" in code:
        return "xcmd"
    if " " in code:
        return "xprose" if _PROSE.fullmatch(code) else "xcode"
    if _TEST_NAME.search(code):
        return "xtestname"
    return "xpath" if _FILE.search(code) else "xcode"


def is_command(code: str) -> bool:
    return placeholder(code).startswith("xcmd")


def _program(words: list[str]) -> str:
    return words[0].rpartition("/")[2].lower()


def _kinds(words: list[str]) -> list[str]:
    program = _program(words)
    if program == "git":
        return [word for word in words[1:2] if word in ("commit", "push")]
    if program in LAUNCHERS:
        named = [word.rpartition("/")[2] for word in words[1:8] if not word.startswith("-") and "=" not in word]
        kinds = [kind for word in named if (kind := _kind_of_word(word))]
        if program == "cargo" and kinds[:1] == ["checks"]:
            return ["build"]
        if program in ("make", "just", "turbo", "gradlew", "gradle", "nx") or "turbo" in named:
            return kinds  # these take several targets
        return kinds[:1] or (["tests"] if "--test" in words else [])
    if words[1:2] in (["build"], ["lint"], ["test"]) and program not in COMMAND_KIND_OF and program not in CLASS_OF:
        return [COMMAND_KIND_OF[words[1]]]
    is_script = words[0].startswith("./") and program.endswith(".sh")
    kind = _kind_of_word(program.removesuffix(".sh") if is_script else program)
    if not kind or ("/" in words[0] and len(words) == 1 and not is_script and "bin/" not in words[0]):
        return []
    named_alone = program in COMMAND_KIND_OF or is_script or ":" in program or "-" in program
    is_prose = len(words) > 1 and program in ("test", "tests", "build", "deploy", "lint", "type", "package", "release")
    return [kind] if named_alone and not is_prose else []


def _kind_of_word(word: str) -> str:
    if "." in word or "(" in word:
        return ""
    kinds = [COMMAND_KIND_OF[part] for part in map(str.lower, _PARTS.findall(word)) if part in COMMAND_KIND_OF]
    return next((kind for kind in kinds if kind != "checks"), kinds[0] if kinds else "")
