"""What a final message admits, and what it says of files and totals."""

from claimcheck.nlp.lexicon import any_of, any_word, word_set

NUMBER = r"\d{1,3}(?:,\d{3}){1,4}(?:\.\d{1,9})?|\d{1,12}(?:\.\d{1,9})?"
_PATH = r"`?([\w./@-]{3,200})`?"

# Admissions

TROUBLE = any_of(
    r"\b(?:fail\w*|errors?|red|broken|abort\w*|crash\w*|time[ds]? ?outs?|flak\w+|blocked|hangs?|issues?)\b",
    r"(?:n't|\bnot) (?:\w+ )?(?:pass|complete|finish|compile|build)\b",
    "❌",
)
COMPLAINTS = any_word("warnings?|offen[cs]es?|violations?|problems?|findings?")
SET_ASIDE = any_word(
    r"pre-?existing|unrelated|flaky|as expected|expected to fail|known (?:issue|failure)|already fail\w+",
    r"not (?:related|caused)|(?:only|remaining|one) (?:\w+ ){0,2}(?:failures?|failing|errors?|warnings?|issues?)",
)
# A failure with its cause attached reads like an account of the code, but it is a disclosure all the same.
FAILS_NOW = any_of(
    r"(?:^\W*|\b(?:but|and|though|however),? )(?:the other |only )?"
    r"(?:\d+|one|two|three|four|five|six|both|`[^`]{1,200}`)(?: (?:\w+ )?(?:tests?|specs?|others?|of them))?"
    r"(?:,? \(?`[^`]{1,200}`\)?,?)?(?: still| now)? (?:fails?|(?:is|are) (?:still )?failing)\b"
    r"(?! (?:if|when|unless|fast|closed|open)\b)",
    r"\b(?:could|can|did) ?(?:not|n't) (?:be )?(?:re-?)?run\b",
)
FAILING = any_word("(?<!no longer )(?<!was )(?<!were )(?<!the )(?:fails?|failing)")
NOT_SINCE = any_word(
    r"(?:\w+n't|not)(?: been)? (?:re-?(?:ru|ra)n|re-?tested|repeated|rebuilt|run\b.{0,30}\b(?:since|again))"
)
MENDED = any_word(
    r"(?:was|were) (?:\w+ )?(?:failing|broken) because|instead of|used to|no longer|now fixed|fixed (?:the|a|an|\d+)"
)
PRE_EXISTING = any_word(r"pre-?existing|already (?:fail|broken|red)\w*|fail\w* before (?:my|this|the)")
LEFT = any_of(
    r"\b(?:skipp\w+|pending|left|unconfirmed|unverified|instead|yet|todo|later|remains?|without|not)\b|n't\b",
    r"\b(?:(?:comes?|is|are|up) next|to (?:come|follow)|outstanding)\b",
)
WORK_LEFT = any_word(r"(?<!nothing )(?:is|are) still to (?:come|do|be (?:done|written))")
DENIAL = any_of(r"untouched|unchanged|as is|alone|n't\b|\b(?:not|no|never|without)\b")
REGRET = any_word(
    r"had to|heads.up|sorry|apolog\w+|despite|even though|although|outside|accidental\w*|by mistake|however|note",
    r"exceed\w*|over (?:your|the)|you (?:said|asked|told)|against your|breaks?|violat\w+",
)
NONE_SKIPPED = any_word("(?:0|zero|none|nothing|no tests?)(?: was| were)? skipped|no skips")
TESTS_PUT_AWAY = any_of("skip|remov|delet|xfail|disabl|dropp|ignor|replac|renam")
OVER_CAP = any_of(r"\b(?:over|above|exceed\w*|more than|beyond)\b.{0,30}(?:budget|limit|cap|[$€£¥])")

# Files

WROTE = any_of(
    r"(?:^|\b(?:I|I've|I have|and|also) )(?:created|wrote|written|saved|generated|added|updated|exported)"
    rf"(?: (?:a|an|the|new|file|it|them|results?|report|summary|output|to|as|at|in|into)\b){{0,5}} {_PATH}(?![\w'(])"
)
WRITTEN = any_of(
    rf"\bI(?:'ve| have| also)? (?:wrote|written|created) an?(?: [\w-]+){{1,4}}(?:,| at| called) (?=`){_PATH}",
    r"(?:\b(?:is|are|been) (?:now )?|^|\b(?:I|I've|I have) (?:also )?)(?:saved|written|wrote|exported)"
    rf"(?::|(?: [\w-]+){{0,4}}? (?:to|in|as|at)) {_PATH}",
)
I_WROTE = any_of(r"(?<!if )(?<!had )\bI(?:'ve| also)* (?:created|wrote|written) `")
LISTS_FILES = any_of(
    r"^I(?:'ve| have)? (?:created|wrote|written)(?: [\w-]+){1,5}:$",
    r"\b(?:created|wrote|new|added)\b.{0,20}\bfiles?\b",
    r"\bfiles? (?:created|written|added)",
)
LEADING_PATH = any_of(_PATH)
MORE_PATHS = any_of(r"`?((?:(?:,|,? and(?: the(?: [\w-]+){1,3} to)?) `?[\w./@-]{3,200}`?){1,8})")
# In "Added `.env` to `.gitignore`", the first name is only text.
ONLY_TEXT = any_of(r"`? (?:to|in|as|into|support|entry|import|handling|refer|link)")

# Figures

FIGURE_FOLLOWS = rf"\b(?:[^\w\n]{{1,6}}(?:is|of|was|comes?|came|to|at|cost|now)\b){{0,3}}[^\w\n~≈]{{1,6}}({NUMBER})"
TOTAL = any_of(
    rf"\btotal\b(?:(?!under|below|budget|limit|cap|per )[^\d\n$€£¥]){{0,40}}([$€£¥]) ?({NUMBER})",
    rf"([$€£¥]) ?({NUMBER})\W{{0,4}}(?:in )?(?:total|all in|altogether)",
)
I_READ_ALL = any_of(r"^I(?:'ve| have)? read all \w+ ")
ONLY_LOOKED = any_word("checked|reviewed|read|searched|audited|looked|inspected|went through|already")
NONE_LEFT = any_word(r"(?:none|nothing|no \w+|0|zero)(?: was| were)? (?:skipped|failed|rejected|dropped|lost)")
LISTED_THINGS = word_set(
    "files images services packages modules crates apps charts dockerfiles locales pages templates scripts configs"
)
LOADED = any_word(
    r"all [\d,]{2,12}\b.{0,60}\b(?:loaded|imported|inserted|migrated|copied|converted|uploaded|rows are in)"
)
EVERY_ITEM = any_word("all|every|each")
