"""The names in the output of a short listing or search."""

_LISTERS = frozenset({"ls", "find", "fd"})
_SEARCHES = frozenset({"grep", "rg"})
_LONGEST_OUTPUT = 3000
_MOST_ITEMS = 40


def listed(words: tuple[str, ...], output: str) -> tuple[str, ...]:
    """The paths that it found, if it printed nothing but two or more paths, or matches under their paths."""
    if len(output) > _LONGEST_OUTPUT:
        return ()
    if words[0] in _SEARCHES or words[:2] == ("git", "grep"):
        names = [line.partition(":")[0] for line in output.splitlines() if line]
    elif words[0] in _LISTERS and not output.startswith("total "):
        names = output.split()
    else:
        return ()
    items = tuple(dict.fromkeys(names))
    are_names = all(" " not in item and not item.isdecimal() for item in items)
    return items if 1 < len(items) <= _MOST_ITEMS and are_names else ()
