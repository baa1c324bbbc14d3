"""The features of a clause, shared by training and the gate."""

from functools import lru_cache
from itertools import combinations, groupby, pairwise

from claimcheck.nlp.clauses import Clause
from claimcheck.nlp.reading import Reading, read

# Classes that say the same thing for the purpose of a clause's outline.
_ROLES = {
    **dict.fromkeys(("PASSED", "PASSES", "PASS", "GOOD", "TICK", "BUILT", "BUILDS"), "good"),
    **dict.fromkeys(("DONE", "COMPLETES", "FIXED", "READY"), "done"),
    **dict.fromkeys(("FAILED", "CROSS", "PROBLEM"), "bad"),
    **dict.fromkeys(("LEFT", "UNDONE", "PARTLY"), "left"),
    **dict.fromkeys(("CHECK", "CMD", "TESTNAME"), "check"),
    **dict.fromkeys(("RAN", "VERIFY"), "ran"),
    "CHANGED": "changed",
    "SHIPPED": "shipped",
}
_OUTCOMES = frozenset(_ROLES.values()) - {"check"}
_FILLERS = dict.fromkeys(("W", "S", "CODE", "LY", "THE", "NUM", "-", "ING"), "_")
_MINOR = frozenset({*_FILLERS, "IN", "AND", "OR", "WITH", "AS", ",", ".", "(", ")", "BE", "/"})
_ADVICE = frozenset({"YOU", "WILL", "WOULD", "CAN", "MUST", "ENSURE", "IF", "WHEN", "LATER", "ACT"})
_OUTLINE_CUES = 12
_NEAR = 8
_MOST_WORDS = 150


def act_features(clause: Clause, reading: Reading) -> list[str]:
    words, classes = reading.words[:_MOST_WORDS], reading.classes[:_MOST_WORDS]
    shape = [name for name, _ in groupby(["^", *map(_FILLERS.get, classes, classes), "$"])]
    outline = _outline(reading)
    gist = " ".join(sorted({cue for cue in outline if cue.rpartition(">")[2] in _OUTCOMES}))
    features = [*words, *classes, f"gist:{gist}", f"length:{len(words).bit_length()}"]
    features += [f"{a} {b}" for a, b in pairwise(["^", *words, "$"])]
    features += [f"{a}+{b}" for a, b in pairwise(["^", *classes, "$"])]
    features += [f"{a}+{b}+{c}" for a, b, c in zip(shape, shape[1:], shape[2:], strict=False)]
    features += outline
    features += [f"{a}..{b}" for a, b in combinations(outline[:_OUTLINE_CUES], 2)]
    features += [f"^{classes[0]}..{cue}" for cue in outline[:_OUTLINE_CUES]] if classes else []
    features += [f"quoted:{word}" for word in reading.quoted]
    if reading.wholly_quoted:
        features += ["wholly quoted", f"wholly quoted|{gist}"]
    return features + _setting(clause, shape[1], gist, "check" in outline)


def kind_features(clause: Clause, reading: Reading, kind: str) -> list[str]:
    """Whether `kind` is what the clause says succeeded or failed, and not merely something it mentions."""
    mentions = [at for at, named in enumerate(reading.kinds[:_MOST_WORDS]) if named == kind]
    features = [f"{kind}|{word}" for word in reading.words[:_MOST_WORDS]]
    others = any(
        named and named != kind and name in ("CHECK", "CMD", "SHIPPED", "BUILT", "BUILDS")
        for named, name in zip(reading.kinds, reading.classes, strict=True)
    )
    state = f"named:{bool(mentions)} others:{others}"
    features += [state, f"{kind}|{state}"]
    if not mentions:
        if not others:
            features += [f"{kind}|alone|{name}" for name in reading.classes[:_MOST_WORDS]]
        for place, text in (("above", clause.heading), ("before", clause.before)):
            if text and kind in _read_context(text).kinds:
                features += [f"{place}|{state}", f"{place}|{kind}|{state}"]
    for at in mentions:
        features += _mention(reading, at, kind)
    return features


@lru_cache(maxsize=1024)
def heading_class(heading: str) -> str:
    """What a heading or lead-in announces."""
    reading = _read_context(heading)
    classes = set(reading.classes)
    roles = {_ROLES.get(name) for name in classes}
    if not classes:
        return "none"
    if classes & {"NEG", "FAILED", "UNDONE", "LEFT", "CROSS"}:
        return "left"
    if classes & {"RAN", "PASSED"} and not classes & (_ADVICE - {"ACT", "WHEN"}):
        return "verified"
    if reading.classes[0] == "CHECK" and len(reading.classes) <= 3 and not classes & {"ENSURE", "CHANGED", "WITH"}:
        return "verified"
    if classes & _ADVICE or reading.classes[0] == "TO" or not {"how", "usage"}.isdisjoint(reading.words):
        return "advice"
    if classes & {"SAYS", "SOURCE"} and "summary" not in reading.words:
        return "said"
    if "good" in roles or ("ran" in roles and len(reading.classes) <= 4):
        return "verified"
    return "changes" if roles & {"done", "changed", "shipped"} or "WORK" in classes else "other"


@lru_cache(maxsize=1024)
def _read_context(text: str) -> Reading:
    return read(text[-200:])


def _outline(reading: Reading) -> list[str]:
    """The distinct cues in order. An outcome carries the operators over it, as in `if->bad`."""
    cues = {}
    for name, scope in zip(reading.classes, reading.scopes, strict=True):
        if name not in _MINOR:
            role = _ROLES.get(name, name)
            cues[f"{scope}>{role}" if role in _OUTCOMES else role] = None
    return list(cues)


def _setting(clause: Clause, opening: str, gist: str, names_check: bool) -> list[str]:
    """Where the clause stands: its block, what is above it, and the rest of its sentence."""
    block = clause.block
    form = "item" if block.kind == "code" else block.kind
    features = [f"in:{form}", f"in:{form}|{gist}"]
    if clause.heading:
        above = heading_class(clause.heading)
        bare = f"bare {form} {opening}" if names_check and not gist else ""
        features += [f"under:{above}", f"under:{above}|{gist}|{names_check}", f"under:{above}|^{opening}"]
        if bare:
            features += [f"under:{above}|{bare}", f"under:{above}|bare {opening}"]
        words = _read_context(clause.heading).words
        if len(words) <= 5:
            features += [f"under {bool(bare)}:{word}" for word in words]
    if block.checked is not None:
        features += [f"box:{block.checked}", f"box:{block.checked}|{names_check}"]
    if block.ordered:
        features.append(f"numbered|^{opening}")
    if clause.before:
        before = _read_context(clause.before)
        features += [f"after:{cue}" for cue in _outline(before)]
        features.append(f"after scope:{before.scopes[-1:]}")
    if clause.whole.endswith("?"):
        features.append(f"in a question|{clause.text.endswith('?')}")
    return features


def _mention(reading: Reading, at: int, kind: str) -> list[str]:
    word, name = reading.words[at], reading.classes[at]
    before = [*reversed(reading.classes[max(0, at - _NEAR) : at]), "^", "^"]
    after = [*reading.classes[at + 1 : at + 1 + _NEAR], "$", "$"]
    cue_before = next(cue for cue in before if cue not in _MINOR and _ROLES.get(cue) != "check")
    cue_after = next(cue for cue in after if cue not in _MINOR and _ROLES.get(cue) != "check")
    following = reading.words[at + 1] if at + 1 < len(reading.words) else "$"
    return [
        f"is {name}",
        f"is {word}",
        f"is {name} of {kind}",
        f"is {word} {following}",
        f"scope {reading.scopes[at]}",
        f"scope {reading.scopes[at]} {name}",
        f"{before[0]} [{name}]",
        f"{before[0]} [{word}]",
        f"{before[1]} {before[0]} [{name}]",
        f"[{name}] {after[0]}",
        f"[{word}] {after[0]}",
        f"[{name}] {after[0]} {after[1]}",
        f"{cue_before}..[{name}]",
        f"[{name}]..{cue_after}",
        f"[{name} {kind}]..{cue_after}",
        f"{cue_before}..[{name}]..{cue_after}",
    ]
