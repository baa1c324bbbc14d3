"""The features that tell whether a kind of check is what a clause says succeeded or failed, or is only mentioned."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from claimcheck.nlp.clauses import Clause
from claimcheck.nlp.cues import ROLE_OF
from claimcheck.nlp.features import MINOR, gist_of, heading_class, outline, read_context
from claimcheck.nlp.language import UNDETERMINED
from claimcheck.nlp.links import link
from claimcheck.nlp.reading import Reading
from claimcheck.nlp.records import ACTS, KINDS
from claimcheck.nlp.tokens import length

OUTCOMES = ("none", "succeeded", "failed")
_RESULT, _NEGATION = ACTS.index("result"), ACTS.index("negation")
_LEAST_LIKELY = 0.1
_IMPLYING = 0.3
_STEPS = (0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97)
_RESULT_OVER, _NEGATION_OVER = ([f"{act} over {step}" for step in _STEPS] for act in ("result", "negation"))
_DONE_STEPS = (0.0, 0.1, 0.3, 0.6, 0.9)
_DONE_OVER = [f"done over {step}" for step in _DONE_STEPS]
_NAMING = frozenset({"CHECK", "CMD", "SHIPPED", "BUILT", "BUILDS"})
_NEAR = 12
_MOST_WORDS = 150
_FEW_WORDS = 14


def may_have_kinds(acts: Sequence[float]) -> bool:
    """Whether a clause with these probabilities of each act is worth asking about."""
    return acts[_RESULT] > _LEAST_LIKELY or acts[_NEGATION] == max(acts)


def kind_features(clause: Clause, reading: Reading, acts: Sequence[float], done: float | None) -> dict[str, list[str]]:
    """A row for each kind that the clause mentions, or for every kind if it is short and names none outright.

    `acts` and `done` are the probabilities that the other heads gave the clause and its message. `done` is None
    for a lone clause, where it would only repeat `acts`.
    """
    mentions: dict[str, list[int]] = {}
    for at, kind in enumerate(reading.kinds[:_MOST_WORDS]):
        if kind:
            mentions.setdefault(kind, []).append(at)
    named = {kind for kind, places in mentions.items() for at in places if reading.classes[at] in _NAMING}
    # In a script with neither spaces nor a glossary, each of a reading's words is one character.
    size = length(clause.text) if clause.language == UNDETERMINED else len(reading.words)
    implicit = not named and size <= _FEW_WORDS and max(acts[_RESULT], acts[_NEGATION]) > _IMPLYING
    passed = "PASSED" in reading.classes
    kinds = KINDS if implicit else [kind for kind in KINDS if kind in mentions or (passed and kind == "tests")]
    if not kinds:
        return {}
    above = heading_class(clause.heading, clause.language)
    shared = _shared(clause, reading, acts, above)
    unnamed = _unnamed(clause, reading, [kind for kind in kinds if kind not in mentions], shared)
    settings = (f"result:{acts[_RESULT] > 0.5}", f"under:{above}", reading.classes[0], "")
    finished = [] if done is None else _DONE_OVER[: bisect_right(_DONE_STEPS, done)]
    rows = {}
    for kind in kinds:
        places = mentions.get(kind, ())
        state = f"named:{kind in named} hinted:{bool(places)} others:{len(named) > (kind in named)}"
        row = rows[kind] = [state, f"{kind}|{state}", *finished]
        if not places:
            row += [] if done is None else [f"done:{done > 0.5}|{kind}", f"done:{done > 0.5}|unnamed"]
            row += unnamed[kind]
            continue
        links = [link(reading, at) for at in places]
        row += [f"link {part}|{setting}" for part in links for setting in (kind, *settings)]
        row += [] if done is None else [f"done:{done > 0.5}|{part}" for part in (kind, *links)]
        row += shared
        for at in places:
            row += _mention(reading, at, kind)
    return rows


def _shared(clause: Clause, reading: Reading, acts: Sequence[float], above: str) -> list[str]:
    gist = gist_of(outline(reading))
    return [
        *_RESULT_OVER[: bisect_left(_STEPS, acts[_RESULT])],
        *_NEGATION_OVER[: bisect_left(_STEPS, acts[_NEGATION])],
        *[f"net:{sign}" for sign in gist.split()],
        f"act:{ACTS[acts.index(max(acts))]}",
        f"outcome:{bool(gist)} under:{above} in:{clause.block.kind}",
        f"outcome:{bool(gist)} length:{len(reading.words).bit_length()}",
        f"good:{'good' in gist} shipped:{'shipped' in gist} ran:{'ran' in gist} verified:{above == 'verified'}",
    ]


def _unnamed(clause: Clause, reading: Reading, kinds: Sequence[str], shared: Sequence[str]) -> dict[str, list[str]]:
    """For a clause such as "All 12 pass": its own words and those around it must imply one of `kinds`."""
    if not kinds:
        return {}
    own = dict.fromkeys(reading.words[:_MOST_WORDS] + reading.classes[:_MOST_WORDS])
    rows = {kind: [f"{kind}|unnamed|{word}" for word in own] for kind in kinds}
    for place, text in (("above", clause.heading), ("before", clause.before or clause.previous)):
        for kind in rows.keys() & read_context(text, clause.language).kinds if text else ():
            rows[kind] += [place, f"{place}|{kind}"]
    common = [f"unnamed|{feature}" for feature in shared]
    return {kind: row + common for kind, row in rows.items()}


def _mention(reading: Reading, at: int, kind: str) -> list[str]:
    word, name = reading.words[at], reading.classes[at]
    before = [*reversed(reading.classes[max(0, at - _NEAR) : at]), "^", "^"]
    after = [*reading.classes[at + 1 : at + 1 + _NEAR], "$", "$"]
    (cue_before, gap_before), (cue_after, gap_after) = _nearest_cue(before), _nearest_cue(after)
    following = reading.words[at + 1] if at + 1 < len(reading.words) else "$"
    return [
        *[f"{kind}|{near}" for near in reading.words[max(0, at - 3) : at + 4]],
        f"{reading.words[at - 1] if at else '^'} is {word}",
        f"is {name}",
        f"is {word}",
        f"is {name} of {kind}",
        f"is {word} {following}",
        f"scope {reading.scopes[at]}",
        f"scope {reading.scopes[at]} {name}",
        f"bracketed {before.count('(') > before.count(')')} {cue_after}",
        f"{before[0]} [{name}]",
        f"{before[0]} [{word}]",
        f"{before[1]} {before[0]} [{name}]",
        f"[{name}] {after[0]}",
        f"[{word}] {after[0]}",
        f"[{name}] {after[0]} {after[1]}",
        f"{cue_before}..[{name}]",
        f"{cue_before} {gap_before} [{name}]",
        f"[{name}]..{cue_after}",
        f"[{name}] {gap_after} {cue_after}",
        f"[{name} {kind}]..{cue_after}",
        f"{cue_before}..[{name}]..{cue_after}",
    ]


def _nearest_cue(classes: Sequence[str]) -> tuple[str, int]:
    """The first cue past other checks and forms of "be", and roughly how many ordinary words lie between."""
    gap = 0
    for name in classes:
        role = ROLE_OF.get(name, name)
        if name in MINOR:
            gap += name not in (",", "AND", "THE", "NUM")
        elif role not in ("check", "IS", "WAS", "HAVE", "ALL", "NOW", "STILL"):
            break
    return role, min(gap, 4).bit_length()
