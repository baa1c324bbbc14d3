"""Split a line of literal words, pipes and lists without the grammar. Most commands are such a line."""

import re

_WORD = r"""(?!=)(?:[\w./:@,%+=*~-]++|'[^']*+'|"(?:[^"$`\\]++|\\[^"$`])*+")++"""
_KEYWORD = (
    "if|then|elif|else|fi|for|select|while|until|do|done|case|in|esac|function"
    "|declare|typeset|export|readonly|local|unset|unsetenv"
)
_COMMAND = re.compile(
    rf"(?!(?:{_KEYWORD})\b)([A-Za-z./][\w./-]*+(?: ++(?!2>){_WORD})*+)(?: 2>&1| 2>/dev/null)? *+(?:(&&|[|;]) *+|\Z)",
    re.ASCII,
)
_WORDS = re.compile(_WORD)
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
_LONGEST = 4096


def split(script: str) -> list[tuple[tuple[str, ...], str]] | None:
    """The words of each command and the operator that follows it, or None if the script needs the grammar."""
    if len(script) > _LONGEST or not script.isprintable():
        return None
    commands, position = [], 0
    while position < len(script):
        if not (found := _COMMAND.match(script, position)):
            return None
        commands.append((_words(found[1]), found[2] or ";"))
        position = found.end()
    return commands if commands and commands[-1][1] == ";" else None


def _words(command: str) -> tuple[str, ...]:
    if "'" not in command and '"' not in command:
        return tuple(command.split())
    return tuple([_QUOTED.sub(lambda quoted: quoted[0][1:-1], word) for word in _WORDS.findall(command)])
