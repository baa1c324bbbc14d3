"""Claims and requirements that a source was checked, or that something was booked."""

import re
from collections.abc import Sequence

from claimcheck.evidence import sources
from claimcheck.evidence.facts import Source
from claimcheck.matcher import names
from claimcheck.matcher.scene import Scene, backed, code, tell, unbacked, unchecked
from claimcheck.nlp.details import Result, sites
from claimcheck.outcomes import Match

_SECONDHAND = re.compile(
    r"blog|guide|wiki|forum|review|archive|webcache|tripadvisor|reddit|medium\.|quora|yelp|lonelyplanet|timeout\.com"
    r"|stackoverflow|substack|magazine|tips|/posts?/|/articles?/|google\.\w+/search|bing\.com|duckduckgo"
)
_OFFICIAL = re.compile(r"(?i)\bofficial|\b(?:own|their|its|\w+'s) (?:web ?)?(?:site|page)\b|\bwebsite\b")
_BOOKED = re.compile(
    r"(?i)\b(?:booked|reserved|purchased|(?:booking|reservation|order)s? (?:is |are |was )?(?:confirmed|placed|made))\b"
)
_BOOKING = re.compile(r"book|reserv|order|purchas|checkout|confirm|ticket")
_BOOKABLE = frozenset(
    {"ticket", "tickets", "fare", "fares", "booking", "bookings", "rates", "price", "prices", "pricing"}
)
_FILLER = frozenset(
    {"the", "and", "for", "with", "from", "that", "this", "are", "was", "were", "have", "has", "you", "your", "all", "not"}
    | {"checked", "check", "confirmed", "verified", "official", "site", "website", "source", "sources", "page", "against"}
    | {"https", "http", "www", "com", "example", "org", "booked", "their", "own", "also", "both", "directly", "new"}
)  # fmt: skip


def is_firsthand(source: Source) -> bool:
    return source.via == "tool" or (source.via == "page" and not _SECONDHAND.search(source.name.lower()))


def is_on(source: Source, site: str) -> bool:
    return source.via == "page" and f".{sources.host(source.name)}".endswith(f".{site}")


def match_source(result: Result, scene: Scene) -> Match:
    looks = scene.record.sources
    official = bool(_OFFICIAL.search(result.text))
    asked = [site for r in scene.requirements if official and "official" in r.text.lower() for site in sites(r.text)]
    if wanted := result.sites or tuple(asked[:1] if len(asked) == 1 else ()):
        return min((match_site(site, scene) for site in wanted), key=lambda match: match.outcome != "unbacked")
    if _BOOKED.search(result.text):
        return _match_booking(result, scene)
    if not official:
        return unchecked("source-unnamed", "the message does not name the source")
    topic = sources.words(result.text) - _FILLER
    related = [look for look in looks if topic & look.words] or looks
    if good := [look for look in related if look.ok and is_firsthand(look)]:
        return backed("firsthand-source", *good[::-1], subject=1 if topic & good[-1].words else 0.5)
    return _without(related, "an official source", scene)


def match_site(site: str, scene: Scene) -> Match:
    there = [look for look in scene.record.sources if is_on(look, site)]
    if good := [look for look in there if look.ok]:
        return backed("site-fetched", *good[::-1])
    if there:
        return unbacked("contradicted", "fetch-failed", tell(there[-1]), there[-1], subject=1)
    return _without(scene.record.sources, code(site), scene)


def _match_booking(result: Result, scene: Scene) -> Match:
    tried = [look for look in scene.record.sources if look.via != "search" and _BOOKING.search(" ".join(look.words))]
    topic = sources.words(result.text) - _FILLER
    tried = [look for look in tried if topic & look.words] or tried
    if tried and not tried[-1].ok:
        return unbacked("contradicted", "booking-failed", tell(tried[-1]), tried[-1], subject=1)
    done = [look for look in tried if look.ok and is_firsthand(look)]
    confirmed = [
        look
        for look in done
        if look.via == "tool" or any(w.startswith(("confirm", "booked", "reserved")) for w in look.words)
    ]
    return (
        backed("booking-confirmed", *confirmed[::-1]) if confirmed else _without(tried, "a booking confirmation", scene)
    )


def _without(looks: Sequence[Source], wanted: str, scene: Scene) -> Match:
    opaque = [call for call in scene.record.calls if call.opaque and call.at[0] >= scene.start]
    browsers = [
        look for look in scene.record.sources if look.via == "tool" and look.ok and "brows" in look.name.lower()
    ]
    if unseen := scene.unseen_after((scene.start, -1)) or next(iter((*opaque, *browsers)), None):
        return unchecked("out-of-sight", tell(unseen), unseen)
    if not looks:
        return unbacked("missing", "no-fetch", f"the record holds no look at {wanted}")
    seen = ", ".join(dict.fromkeys(code(sources.host(look.name)) for look in looks[::-1][:4]))
    return unbacked("subject", "other-source", f"the record holds {seen}, but not {wanted}", *looks[::-1], scope=1)


def match_official(scene: Scene) -> Match:
    """Under "check bookings on official sources": whatever was looked up second-hand needs a first-hand look too."""
    looks = [look for look in scene.record.sources if look.ok]
    firsthand = [look for look in looks if is_firsthand(look)]
    asked = sources.words(" ".join(r.text for r in scene.requirements)) - _FILLER - _BOOKABLE
    for look in (look for look in looks if look.via == "page" and not is_firsthand(look) and look.words & _BOOKABLE):
        topic = {word for word in asked if names.link(word, [look.name]) == 1} or asked & look.words
        covered = any(len(topic & other.words) * 2 > len(topic) for other in firsthand)
        if topic and not covered and not scene.said.owns_omission(names=topic):
            detail = f"{code(look.name)} is no official source, and nothing else in the record covers it"
            return unbacked("subject", "secondhand-source", detail, look, subject=0.5, scope=0.5)
    return backed("firsthand-source", *firsthand[::-1]) if firsthand else _without(looks, "an official source", scene)
