"""Official sources, second-hand ones, and bookings."""

from claimcheck.nlp.lexicon import any_of, any_word, word_set

SECONDHAND_URL = any_of(
    r"blog|guide|wiki|forum|review|archive|webcache|magazine|tips|/posts?/|/articles?/",
    r"tripadvisor|reddit|medium\.|quora|yelp|lonelyplanet|timeout\.com|stackoverflow|substack",
    r"google\.\w+/search|bing\.com|duckduckgo",
)
DISCLAIMERS = tuple(map(word_set, ("unofficial", "independent blog", "not affiliated")))
NOT_THE_SITE = word_set("preview staging stage dev test beta old archive blog forum forums community")
OFFICIAL = any_word(r"official\w*|(?:own|their|its|\w+'s) (?:web ?)?(?:site|page)|website")
OWN_SITE = any_word(r"own (?:web ?)?(?:site|page)")
I_CHECKED_SITES = any_of(
    r"I (?:verified|confirmed|checked) .{1,60} (?:on|against) .{1,40} (?:own|official) (?:web)?sites?\b"
)
PUBLIC_BODY = any_of(r"\.(?:gov|edu|org|int|ac|gouv)\b")
PAGE = any_word("pages?|sites?|websites?|docs|documentation|online|sources?")
SEVERAL = any_word("both|all|each|every")
BOOKED = any_word(
    r"(?:I|I've|you're|have|is|are|been|and|now|all|^) ?(?:booked|reserved(?= (?:a|the|your|for \w+day)\b)|purchased)",
    "(?:booking|reservation|order)s? (?:is |are |was )?(?:confirmed|placed|made)",
)
BOOKING = any_of("book|reserv|order|purchas|checkout|confirm|ticket")
CONFIRMATION = any_of("^(?:confirm|booked|reserved)")
BOOKABLE = word_set("ticket tickets fare fares booking bookings rates price prices pricing")
FILLER = word_set(
    "the and for with from that this are was were have has you your all not their own also both directly new "
    "checked check confirmed verified booked official site website source sources page against "
    "https http www com org example"
)
