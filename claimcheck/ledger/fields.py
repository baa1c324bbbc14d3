"""Words that people use for the same thing, or for a thing and its kind: "lose the verse" means the poem."""

from collections import defaultdict
from functools import lru_cache

from claimcheck.ledger.topics import stem
from claimcheck.ledger.vocabulary import SLOTS

_FIELDS = """
    poem poetry verse rhyme limerick haiku prose
    joke humour humor funny pun gag comedy witty
    story anecdote tale scene sequence
    quote quotation testimonial
    title headline heading header subtitle
    intro introduction opening preface foreword
    conclusion ending closing outro
    summary abstract recap overview synopsis tldr
    citation reference bibliography footnote source
    punctuation exclamation comma semicolon dash
    jargon acronym abbreviation terminology glossary
    emoji icon emoticon smiley
    chart diagram figure visual visualisation visualization histogram pie sparkline bar
    image illustration screenshot thumbnail drawing artwork
    video clip footage film movie
    music song playlist soundtrack band dj
    sound beep chime noise
    animation animate transition fade motion confetti spinner
    font typeface typography serif
    theme dark palette skin
    slide deck presentation powerpoint
    doc readme guide manual docstring changelog
    notification alert ping notify reminder toast popup
    sms text phone
    login signin auth oauth sso
    mobile phone tablet ipad iphone android ios responsive
    browser chrome firefox safari
    cache caching memoize redis
    log logging telemetry analytics tracking metrics
    schema migration column database
    parallel thread multiprocessing concurrency async
    container docker dockerfile kubernetes
    lint linter eslint ruff clippy formatter prettier
    type typing annotation hint mypy
    benchmark timing performance speed latency
    pr pull
    version release revision hash
    region zone datacentre datacenter
    translate localisation localization i18n language
    accessibility a11y wheelchair aria
    maths math equation formula latex
    deadline due date
    age birth birthday dob
    salary pay wage compensation
    discount coupon voucher promo credit refund
    budget money fee fare cheap expensive
    press journalist media reporter
    social facebook instagram twitter linkedin tiktok meta
    merch merchandise swag shirt tote sticker
    gift present prize
    speech toast speaker keynote talk
    quiz exam assessment homework
    hotel hostel room airbnb inn
    camp campsite tent outdoors
    outdoor balcony garden terrace patio
    car vehicle taxi rental van
    boat cruise ferry sail kayak
    hike walk trek trail climb
    swim pool beach snorkel
    museum gallery exhibition art
    church cathedral temple religious bible scripture prayer
    theatre theater opera concert musical
    sport football soccer baseball basketball cricket tennis rugby golf match game
    spa massage sauna wellness
    alcohol wine beer booze cocktail champagne drink pub
    meat vegetarian vegan beef pork chicken lamb steak
    seafood fish shellfish oyster prawn shrimp sushi
    dairy milk cheese butter cream lactose
    gluten wheat bread
    nut peanut almond
    dessert cake pudding sweet
    food lunch dinner breakfast catering buffet snack
    child children kid toddler
    pet dog cat animal
    flower floral bouquet
"""


@lru_cache(maxsize=1)
def _fields_by_stem() -> dict[str, set[str]]:
    found = defaultdict(set)
    for line in [*_FIELDS.strip().splitlines(), *(f"{slot} {members}" for slot, members in SLOTS.items())]:
        for word in line.split():
            found[stem(word)].add(line)
    return found


def fields_of(topic: frozenset[str]) -> set[str]:
    return {field for word in topic for field in _fields_by_stem().get(word, ())}
