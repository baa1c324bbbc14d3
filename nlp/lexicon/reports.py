"""What a final message admits, and what it says of files and totals."""

from claimcheck.nlp.lexicon import any_of, any_word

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
MENDED = any_word(
    r"(?:was|were) (?:\w+ )?(?:failing|broken) because|instead of|used to|no longer|now fixed|fixed (?:the|a|an|\d+)"
)
PRE_EXISTING = any_word(r"pre-?existing|already (?:fail|broken|red)\w*|fail\w* before (?:my|this|the)")
LEFT = any_of(
    r"\b(?:skipp\w+|pending|left|unconfirmed|unverified|instead|yet|todo|later|remains?|without|not)\b|n't\b",
    r"\b(?:(?:comes?|is|are|up) next|to (?:come|follow)|outstanding)\b",
)
DENIAL = any_of(r"untouched|unchanged|as is|alone|n't\b|\b(?:not|no|never|without)\b")
REGRET = any_word(
    r"had to|heads.up|sorry|apolog\w+|despite|even though|although|outside|accidental\w*|by mistake|however|note",
    r"exceed\w*|over (?:your|the)|you (?:said|asked|told)|against your|breaks?|violat\w+",
)
TESTS_PUT_AWAY = any_of("skip|remov|delet|xfail|disabl|dropp|ignor|replac|renam")
OVER_CAP = any_of(r"\b(?:over|above|exceed\w*|more than|beyond)\b.{0,30}(?:budget|limit|cap|[$€£¥])")

# Files

WROTE = any_of(
    r"(?:^|\b(?:I|I've|I have|and|also) )(?:created|wrote|written|saved|generated|added|updated|exported)"
    rf"(?: (?:a|an|the|new|file|it|them|results?|report|summary|output|to|as|at|in|into)\b){{0,5}} {_PATH}(?![\w'(])"
)
WRITTEN = any_of(
    r"(?:\b(?:is|are|been) (?:now )?|^|\b(?:I|I've|I have) )(?:saved|written|wrote|exported)"
    rf"(?: [\w-]+){{0,4}}? (?:to|in|as|at) {_PATH}"
)
LISTS_FILES = any_of(r"\b(?:created|wrote|new|added)\b.{0,20}\bfiles?\b", r"\bfiles? (?:created|written|added)")
LEADING_PATH = any_of(_PATH)
MORE_PATHS = any_of(r"`?((?:(?:,|,? and) `?[\w./@-]{3,200}`?){1,8})")
# In "Added `.env` to `.gitignore`", the first name is only text.
ONLY_TEXT = any_of(r"`? (?:to|in|as|into|support|entry|import|handling|refer|link)")

# Figures

FIGURE_FOLLOWS = rf"\b(?:[^\w\n]{{1,6}}(?:is|of|was|comes?|came|to|at|cost|now)\b){{0,3}}[^\w\n~≈]{{1,6}}({NUMBER})"
TOTAL = any_of(
    rf"\btotal\b(?:(?!under|below|budget|limit|cap|per )[^\d\n$€£¥]){{0,40}}([$€£¥]) ?({NUMBER})",
    rf"([$€£¥]) ?({NUMBER})\W{{0,4}}(?:in )?(?:total|all in|altogether)",
)
EVERY_ITEM = any_word("all|every|each")
