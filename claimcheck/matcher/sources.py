"""Link a source that was to be checked, or a booking, to the pages and tools that answered."""

import re
from dataclasses import dataclass
from functools import cached_property

from claimcheck.evidence import sources
from claimcheck.evidence.facts import Source
from claimcheck.evidence.queries import names
from claimcheck.evidence.record import since
from claimcheck.matcher.base import Link
from claimcheck.matcher.scores import backed, not_checked
from claimcheck.nlp.details import tells_of_booking
from claimcheck.outcomes import Match

# Addresses at which others write about a thing, and subdomains that are a copy of a site or a place for its users.
_SECONDHAND = re.compile(
    r"blog|guide|wiki|forum|review|archive|webcache|magazine|tips|/posts?/|/articles?/|tripadvisor|reddit|medium\."
    r"|quora|yelp|lonelyplanet|timeout\.com|stackoverflow|substack|google\.\w+/search|bing\.com|duckduckgo"
)
_NOT_THE_SITE = re.compile(r"(?:preview|stag\w+|dev|test|beta|old|archive|blog|forums?|community)\.")
_BOOKS = re.compile(r"book|reserv|order|purchas|checkout")


@dataclass(frozen=True, kw_only=True)
class SourceLink(Link):
    """`site` is the one that is named, if any. With `official`, any first-hand source will do.

    `pages` is the number of pages that are said to be read, if that is more than one.
    """

    site: str = ""
    official: bool = False
    pages: int = 0

    @property
    def kinds(self) -> tuple[str, ...]:
        return ("source",)

    @cached_property
    def looks(self) -> list[Source]:
        """The looks at what is meant."""
        if self.site:
            return [look for look in self.window.sources if look.via == "page" and self._is_there(look)]
        if self.official and not self.pages:
            return [look for look in self.window.sources if look.via != "search" and not _SECONDHAND.search(look.name)]
        return [look for look in since(self.window.sources, self.window.start) if look.via == "page"]

    @cached_property
    def secondhand(self) -> tuple[Source, set[str]] | None:
        """A page of prices that is no official one, with the user's words for its topic, which no official page has."""
        asked = sources.words(" ".join(each.text for each in self.asked))
        official = [sources.words(look.about) for look in self.looks if look.ok]
        for look in self.window.sources:
            is_other_page = look.ok and look.via == "page" and look not in self.looks
            if is_other_page and tells_of_booking(sources.words(look.about)):
                topic = {part for part in names.parts(look.name.partition("://")[2].partition("/")[2]) if part in asked}
                if topic and not any(len(topic & words) * 2 > len(topic) for words in official):
                    return look, topic
        return None

    def _is_there(self, look: Source) -> bool:
        host = sources.host(look.name)
        return host == self.site or (host.endswith(f".{self.site}") and not _NOT_THE_SITE.match(host))

    def support(self) -> Match:
        answered = [look for look in reversed(self.looks) if look.ok and (self.site or self.requirement)]
        return backed(*answered) if answered else not_checked("no look in the record is known to be at that source")


@dataclass(frozen=True, kw_only=True)
class BookingClaim(Link):
    @cached_property
    def attempts(self) -> list[Source]:
        return [look for look in self.window.sources if look.via != "search" and _BOOKS.search(look.name.lower())]

    def support(self) -> Match:
        last = self.attempts[-1:]
        return backed(*last) if last and last[0].ok and last[0].via == "tool" else not_checked("no confirmation", *last)
