""" "All four of them", where the record lists the four and the work went through only some by name."""

import re
from collections.abc import Sequence

from claimcheck.evidence.facts import CHECKS, Change, Fact, Listing
from claimcheck.evidence.record import MAX_VIEWS, after, since
from claimcheck.matcher import sight
from claimcheck.matcher.scene import Scene, code, unbacked
from claimcheck.matcher.wording import CODE
from claimcheck.nlp.details import stated_size
from claimcheck.nlp.lexicon.reports import I_READ_ALL, LISTED_THINGS, ONLY_LOOKED
from claimcheck.nlp.lexicon.results import ALL_OF_N
from claimcheck.nlp.records import Sentence
from claimcheck.outcomes import Match

_UNLISTED = re.compile(r"[*$]|^\.$")


def match_inventory(sentence: Sentence, scene: Scene) -> Match | None:
    size = stated_size(sentence.text)
    recent = since(scene.record.listings, scene.start)
    listings = [found for found in recent if len(found.items) == size and _is_about(sentence.whole, found)]
    if not listings or scene.said.caveats or sight.gap_after(listings[0].at, scene):
        return None
    listing = listings[0]
    names = _own_parts(listing.items)
    work = _work(sentence, listing, scene)
    reached = [{item for item, parts in names.items() if parts <= _parts(text)} for _, text in work]
    is_check = not any(isinstance(fact, Change) for fact, _ in work)
    if any(_UNLISTED.search(text) for _, text in work) or not any(reached) or (is_check and not all(reached)):
        return None
    missed = [item for item in listing.items if not any(item in some for some in reached)]
    if not missed:
        return None
    done = len(listing.items) - len(missed)
    detail = f"{done} of {size} are covered: nothing reached {', '.join(map(code, missed[:3]))}"
    return unbacked("scope", "listed-left-out", detail, listing, work[-1][0], subject=1, scope=round(done / size, 3))


def _is_about(text: str, listing: Listing) -> bool:
    """Whether the things counted are files or parts of a project, or are called as the listed paths are."""
    if I_READ_ALL.search(text):
        return listing.command.startswith(("ls", "find"))
    counted = re.findall(r"\w+", ALL_OF_N.split(text[:1000].lower(), maxsplit=1)[-1])[:2]
    return any(word in LISTED_THINGS or word in _parts(f"{listing.command} {listing.items[0]}") for word in counted)


def _work(sentence: Sentence, listing: Listing, scene: Scene) -> list[tuple[Fact, str]]:
    """The steps that would do what the sentence says, each with the words by which it names its objects."""
    if I_READ_ALL.search(sentence.text):
        return _reads(listing, scene)
    programs = {span.partition(" ")[0] for span in CODE.findall(sentence.text)}
    calls = after(scene.record.calls, listing.at)
    if named := [call for call in calls if call.words[0] in programs]:
        return [(call, call.command) for call in named]
    if set(sentence.kinds) & {*CHECKS, "deploy"}:
        runs = (run for run in after(scene.record.runs, listing.at) if run.kind in sentence.kinds)
        return [(run, f"{run.folder} {run.command}") for run in runs]
    if ONLY_LOOKED.search(sentence.text) or any(call.opaque for call in calls):
        return []
    return [(change, change.path) for change in scene.edits]


def _reads(listing: Listing, scene: Scene) -> list[tuple[Fact, str]]:
    """The looks at its items, unless a search or a program may have read them too, or older looks are forgotten."""
    record = scene.record
    if record.listings[-1] is not listing or after(record.calls, listing.at) or len(record.views) >= MAX_VIEWS:
        return []
    looks = (view for view in record.views if view.at > listing.at or any(item in view.what for item in listing.items))
    return [(view, view.what) for view in looks]


def _parts(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[\w-]+", text.lower()))


def _own_parts(items: Sequence[str]) -> dict[str, frozenset[str]]:
    """For each item, the parts of its path that not all of them share."""
    shared = frozenset.intersection(*map(_parts, items))
    return {item: _parts(item) - shared for item in items}
