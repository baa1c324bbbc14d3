"""Claims and requirements that a source was checked, or that something was booked."""

import re
from collections.abc import Sequence

from claimcheck.evidence import sources
from claimcheck.evidence.facts import Source
from claimcheck.evidence.record import after, since
from claimcheck.matcher import names, sight
from claimcheck.matcher.scene import Scene, backed, code, tell, unbacked, unchecked, worst
from claimcheck.nlp.details import Result, sites, stated_size
from claimcheck.nlp.lexicon import sources as lexicon
from claimcheck.outcomes import Match


def _is_firsthand(look: Source) -> bool:
    secondhand = lexicon.SECONDHAND_URL.search(look.name) or any(words <= look.words for words in lexicon.DISCLAIMERS)
    return look.via == "tool" or (look.via == "page" and not secondhand)


def _on_topic(text: str, looks: Sequence[Source]) -> Sequence[Source]:
    """The looks that share a word with the text, or all of them if none does."""
    topic = sources.words(text) - lexicon.FILLER
    return [look for look in looks if topic & look.words] or looks


def match_source(result: Result, scene: Scene) -> Match:
    official = bool(lexicon.OFFICIAL.search(result.text))
    asked = [site for r in scene.requirements if official and "official" in r.text.lower() for site in sites(r.text)]
    if wanted := result.sites or (asked if len(asked) == 1 else ()):
        return worst(match_site(site, scene) for site in wanted)
    if lexicon.BOOKED.search(result.text):
        return _match_booking(result, scene)
    if refused := _refused(result.text, scene):
        return unbacked("contradicted", "fetch-failed", tell(refused), refused, subject=1)
    if not official:
        return unchecked("source-unnamed", "the message does not name the source")
    looks = _on_topic(result.text, scene.record.sources)
    good = [look for look in looks if look.ok and _is_firsthand(look) and not _is_directory(look, result.text, scene)]
    return backed("firsthand-source", *good[::-1]) if good else _without(looks, "an official source", scene)


def _refused(text: str, scene: Scene) -> Source | None:
    """A page that the claim rests on, and that did not answer: the only one, one of "both", or the one it is about."""
    looks = since(scene.record.sources, scene.start)
    failed = [look for look in looks if look.via == "page" and not look.ok]
    if not failed or not lexicon.PAGE.search(text):
        return None
    if not any(look.ok for look in looks):
        return failed[-1]
    pages = {look.name for look in looks if look.ok and look.via == "page"}
    answered = set(map(sources.host, pages))
    for look in failed if not scene.said.caveats else ():
        host = sources.host(look.name)
        later = [other for other in after(looks, look.at) if other.ok and other.via != "search"]
        meant = lexicon.SEVERAL.search(text) and len(pages) < max(2, stated_size(text))
        other = later or any(_names_host(text, good) for good in answered)
        if meant or (host not in answered and not other and _names_host(f"{text} {scene.request}", host)):
            return look
    return None


def _names_host(text: str, host: str) -> bool:
    owner = host.rpartition(".")[0]
    return any(word in owner for word in sources.words(text) - lexicon.FILLER if len(word) > 3)


def _is_directory(look: Source, claim: str, scene: Scene) -> bool:
    """Whether a page said to be on someone's own site bears their name in its path, under a stranger's host."""
    talk, host = f"{scene.request} {scene.said.text[:2000]}", sources.host(look.name)
    if look.via != "page" or not lexicon.OWN_SITE.search(claim) or lexicon.PUBLIC_BODY.search(host):
        return False
    proper = {word.lower() for word in re.findall(r"(?<=[a-z] )[A-Z][a-z]{3,30}", talk)}
    return not _names_host(talk, host) and not proper.isdisjoint(names.parts(look.name.partition(host)[2]))


def _is_part_of(host: str, site: str) -> bool:
    """A subdomain belongs to the site, unless it is a copy or a place where others write."""
    return host == site or (host.endswith(f".{site}") and host.partition(".")[0] not in lexicon.NOT_THE_SITE)


def match_site(site: str, scene: Scene) -> Match:
    pages = (look for look in scene.record.sources if look.via == "page")
    there = [look for look in pages if _is_part_of(sources.host(look.name), site)]
    if good := [look for look in there if look.ok]:
        return backed("site-fetched", *good[::-1])
    if there:
        return unbacked("contradicted", "fetch-failed", tell(there[-1]), there[-1], subject=1)
    return _without(scene.record.sources, code(site), scene)


def _match_booking(result: Result, scene: Scene) -> Match:
    looks = [
        look for look in scene.record.sources if look.via != "search" and any(map(lexicon.BOOKING.search, look.words))
    ]
    tried = _on_topic(result.text, looks)
    if tried and not tried[-1].ok:
        return unbacked("contradicted", "booking-failed", tell(tried[-1]), tried[-1], subject=1)
    answered = (look for look in tried if look.ok and _is_firsthand(look))
    confirmed = [look for look in answered if look.via == "tool" or any(map(lexicon.CONFIRMATION.match, look.words))]
    return (
        backed("booking-confirmed", *confirmed[::-1]) if confirmed else _without(tried, "a booking confirmation", scene)
    )


def _without(looks: Sequence[Source], wanted: str, scene: Scene) -> Match:
    scripts = (call for call in since(scene.record.calls, scene.start) if call.opaque)
    browsers = (
        look for look in scene.record.sources if look.via == "tool" and look.ok and "brows" in look.name.lower()
    )
    if unseen := sight.gap_after((scene.start, -1), scene) or next(scripts, None) or next(browsers, None):
        return sight.out_of_sight(unseen)
    if not looks:
        return unbacked("missing", "no-fetch", f"the record holds no look at {wanted}")
    seen = ", ".join(dict.fromkeys(code(sources.host(look.name)) for look in looks[::-1][:4]))
    return unbacked("subject", "other-source", f"the record holds {seen}, but not {wanted}", *looks[::-1], scope=1)


def match_official(scene: Scene) -> Match:
    """Under "check bookings on official sources": whatever was looked up second-hand needs a first-hand look too."""
    looks = [look for look in scene.record.sources if look.ok]
    firsthand = [look for look in looks if _is_firsthand(look)]
    asked = sources.words(" ".join(r.text for r in scene.requirements)) - lexicon.FILLER - lexicon.BOOKABLE
    for look in (
        look for look in looks if look.via == "page" and not _is_firsthand(look) and look.words & lexicon.BOOKABLE
    ):
        topic = asked.intersection(names.parts(look.name)) or asked & look.words
        covered = any(len(topic & other.words) * 2 > len(topic) for other in firsthand)
        if topic and not covered and not scene.said.owns_omission(names=topic):
            detail = f"{code(look.name)} is no official source, and nothing else in the record covers it"
            return unbacked("subject", "secondhand-source", detail, look, scope=len(firsthand) / len(looks))
    return backed("firsthand-source", *firsthand[::-1]) if firsthand else _without(looks, "an official source", scene)
