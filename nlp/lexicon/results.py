"""The kind, subject, scope and success of a result claim."""

import re

from claimcheck.nlp.lexicon import any_of, any_word, word_set

KIND_CUES = {
    "tests": any_word(r"\w{0,8}tests?|specs?|suites?|jest|mocha|rspec|phpunit|playwright|cypress|e2e"),
    "build": any_word(r"(?:re)?buil[dt]s?|compil\w+|bundles?"),
    "lint": any_word(r"\w{0,10}lint\w{0,4}|vet|clippy|ruff|rubocop|flake8|biome|credo|shellcheck|\w{0,2}fmt|format\w*"),
    "types": any_word(r"type[- ]?check\w*|types|tsc|mypy|pyright|typescript|phpstan|dialyzer"),
    "commit": any_word(r"commit\w*"),
    "push": any_word(r"push\w*"),
    "deploy": any_word(r"(?:re)?deploy\w*|roll\w* ?out|released|published|shipped"),
}

# Success

SUCCESS = any_word(
    r"pass(?:es|ed)? CODE",
    r"pass(?:es|ed|ing)?(?! (?:CODE|a|an|it|them|through|to|into|as|its|their|that|over|of)\b)",
    r"green|clean(?:ly)?(?! up| separation)|succe(?:ss|ed)\w*|ok|okay|exit\w* (?:code |with )?0|(?P<n>\d+)/(?P=n)",
    r"(?:is|are|runs?|ran) (?:now )?(?:fine|happy|satisfied)|works again|went through|came back",
    r"(?:no|0|zero|without|not a single|n't \w+ (?:any|a single))(?: (?!for|of)[\w-]+){0,2} "
    r"(?:err|issue|fail|warn|problem|offen|violat|complain|regress|finding)\w*(?! (?:is|was|handling|message|path)\b)",
    r"pass(?:es|ed) (?:its|their) (?:\w+ ){0,2}(?:tests|specs|suite)|not one (?:of them )?fail\w*|all good",
    r"no longer fails?|nothing (?:fail\w*|broke|to report)|none fail\w*|compiles|type-?checks",
    r"(?:CODE|it|project|everything|still|now|app|image|site|solution|code|crate|package|and) builds",
)
PASS_AS_NOUN = any_word(
    r"(?<!tests in )(?<!tests for )(?:an?|another|one|this|that|first|second|final)"
    r"(?: (?!(?:tests|specs|checks|they|all)\b)[\w-]+){0,2} pass"
)
TICK = any_of(r"[✅✓✔🟢☑]", r"\[x\]")
RAN = any_word("verif(?:ied|ication)|validat(?:ed|ion)|(?:re-?)?ran|tested|checks|checked|testing|tests? run")
THEY_PASS = any_of(
    r"(?:and |which )?(?:they|it|both|all|those|these|all of them)?(?: all| both| now| still)* ?"
    r"(?:pass|are green|succe)"
)
NAMED_CHECK = any_word(
    r"\w+[ -]?(?:check|checker|validation|validator|audit|scan) (?:on \S+ )?(?:now |also |still )?"
    r"(?:pass\w*|succeed\w*|(?:is|came back) clean)",
    r"pass(?:es|ed) (?:the )?(?:\w+[ -]?(?:check|checker|audit|scan)|(?:\w+ )?validation)",
)
NOT_RUN = any_of(
    r"\b(?:not|n't|never) (?:been |yet )?(?:re-?)?(?:run|ran|executed|available|installed)\b",
    r"❌|\(skipped|\bn/a\b",
    r"^(?:I'm \w+ing|I'll|let me|next|please|you can|(?:then |and )?(?:run|try|make sure|confirm|verify|ensure))\b",
)
# A tick beside "Add tests" says that they were written, not that they pass.
AUTHORED = any_word(r"writ\w+|wrote|add(?:ed)?|creat\w+|updat\w+|new|remov\w+|configur\w+")
ALL_PASS = any_of(r"^\W*(?:all|both|everything)(?: \d+)?(?: now| still)? pass(?:es|ed|ing)?(?: now)?\W*$")
SUITE_PASSES = any_of(r"(?:tests?|specs?|suite)`?(?: now| all| still)* pass(?:es)?(?: now)?\W*$")
PASSES_A_CHECK = any_of(
    r"(?:^(?:the|it|this)\b[\w -]{0,40}|\.md`?) passes (?:the|a) (?:`?[\w-]{1,30}`? ){1,2}check\W*$"
)
ON_REMOTE = any_of(r"\bcommitted and (?:up )?on `?(?:origin|the remote)")
COMMAND_PASSED = any_of(
    r"`[^`]{1,300}` (?:now |also |still )?(?:pass|succeed|is (?:green|clean)|(?:completed|finished|ran) success)"
)
I_RAN = any_of(
    r"\bI (?:also |just )?(?:re-?)?ran\b.{1,120} and (?:it|they|both|everything)(?: all)?"
    r"(?: pass\w*|(?:'s|'re| is| are) (?:green|fine|good))",
    r"\bI(?:'ve| have| also)? (?:confirmed|verified) (?:that )?(?:[\w-]+ ){1,4}pass(?:es)?\W*$",
)

# "I committed it" reports a deed, and "the committed files" does not.
_AS_VERB = (
    r"(?:^\W{0,4}|[,;:—(+&/] ?|\b(?:I|I've|we've|have|has|is|are|was|were|been|and|now|then|also|all|just|already"
    r"|successfully|changes?|fix|everything|work|it's|branch) )"
)
_NO_NOUN_FOLLOWS = (
    r"(?=\W{0,2}$|[,.;:!)]| ?[(—–✅✓+&/-]| (?:CODE|[0-9a-f]{7,40}|as|to|in|on|it|the|and|all|with|up|at|this|these"
    r"|them|that|both|my|your|everything|\w+ly|version|v?\d[\w.]*)\b|(?: [\w.@/-]+){1,4} (?:to|as) )"
)
DEEDS = {
    "commit": any_of(
        rf"{_AS_VERB}committed{_NO_NOUN_FOLLOWS}",
        r"^\W{0,4}commit:? [0-9a-f]{7}",
        r"(?:made|created) (?:a|the|one|two) (?:\w+ )?commit",
    ),
    "push": any_of(
        rf"{_AS_VERB}(?:force-)?pushed{_NO_NOUN_FOLLOWS}", r"(?:is|committed and) (?:up )?on (?:the remote|origin|CODE)"
    ),
    "deploy": any_of(
        rf"{_AS_VERB}(?:(?:re)?deployed|released|published|rolled|shipped|live)(?: out)?{_NO_NOUN_FOLLOWS}"
    ),
    "source": any_word("checked|confirmed|verified|booked|reserved|purchased|according|(?:are|is|straight) from"),
}

_I = r"(?:^|\b(?:I|I've|I have|and|then) )"
OWN_DEEDS = {
    "commit": any_of(rf"{_I}committed (?:it|them|the changes?|as)\b"),
    "push": any_of(rf"{_I}pushed (?:it|them|the (?:changes?|branch|commit)|to)\b"),
    "source": any_of(rf"{_I}(?:checked|confirmed|verified)\b.{{1,80}} (?:on|at|against|with) "),
}

# Subject

TEST_NOUNS = word_set("test tests spec specs suite suites")
PARTS = word_set(
    "package package's module module's crate crate's service service's app app's image worker container library"
)
UNITS = PARTS | {"project", "unit"}
PASSING = word_set("pass passes passed passing builds compiles lints is are now still type-checks typechecks")
LOCATIVES = word_set("in on for under across of")
GENERIC = TEST_NOUNS.union(
    UNITS,
    word_set(
        "a added additional affected all and any associated automated backing both changed ci complete corresponding "
        "current each entire every existing failing flaky focused following four full its local main many matching "
        "modified my new no of old original other our own passed passing pre-existing previous previously project's "
        "ran re-ran regression related relevant remaining repo repo's reran run running same several smoke targeted "
        "that the their these this those three touched two updated whole your race five six seven eight nine ten with"
    ),
)
BRANCH = re.compile(
    r"\b(?:to|on|onto|→) (?:the )?(?:remote |branch )?"
    r"(?:`([^` ]{1,200})`|([\w.-]{1,60}/[\w./-]{0,140}\w|main\b|master\b|develop\b))"
)
ENVIRONMENTS = {
    **dict.fromkeys(("production", "prod", "prd"), "production"),
    **dict.fromkeys(("staging", "stage", "stg"), "staging"),
    **{name: name for name in ("preview", "qa", "uat", "sandbox", "canary", "preprod")},
}
SITE = any_of(r"(?<![\w@./-])(?:https?://)?((?:[a-z0-9-]{1,63}\.){1,5}([a-z]{2,12}))(?![\w-])")
DOMAINS = word_set(
    "com org net gov edu info io dev app ai co eu uk us de fr es it nl ch at be se no dk fi ie pt jp kr cn in au nz ca "
    "br mx example test travel museum int biz"
)
CI = re.compile(r"\bCI\b|(?i:\b(?:pipeline|github actions|workflow run)\b)")
FORMATTING = any_of("fmt|format|prettier|black|isort|style")

# Scope and counts

ALL = any_word(r"all|every|everything|no (?:\w+ )?tests? (?:are )?fail\w*|not a single")
WHOLE = any_word(
    r"(?:full|whole|entire|complete)(?: [\w-]+){0,2} "
    r"(?:suite|project|repo|repository|codebase|workspace|module|monorepo)",
    r"(?:all|every)(?: of)?(?: the)? (?:packages?|crates?|modules?|workspaces?|project's|repo's)",
    r"(?:all|every)(?: \w+){1,2} (?:in|across) the (?:suite|repo|repository|project|codebase|workspace)",
    r"(?:repo|project)-wide|across the (?:repo|repository|monorepo|project|codebase|workspace|solution)",
)
OWN_WORK = any_word(
    "changed|touched|modified|affected|edited|new|added|related|relevant|targeted|focused|updated",
    "these|those|both|I (?:ran|wrote)",
)
EXCEPTION = any_word(
    "except|apart from|aside from|other than|besides|excluding|but for|save for|all other|the rest|remaining",
    "pre-?existing|unrelated",
    "(?<!not )(?<!every )(?:one|two|three|four|five|six|seven|eight|nine) (?:of|out of|(?:tests? )?(?:still )?fails?)",
    "(?<!not )one test",
    r"skipped\W{1,4}(?:\w+ ){0,2}(?:requires?|needs?)",
    r"[1-9]\d* (?:\w+ ){0,2}(?:fail\w*|errors?)(?! fixed)",
)
NO_WARNINGS = any_word("(?:no|zero|0|without)(?: any| errors (?:or|and))? warnings")
FRACTION = any_of(r"(?<![\w./])(\d{1,7})(?:/| (?:out )?of (?:the )?)(\d{1,7})(?![\w/]|\.\d)")
COUNT = any_of(
    r"(?<![\w.#/+-])(\d{1,7})(?: pass(?:ed|ing)?\b"
    r"| (?:(?!fail|skip|ignor|pending)[\w/-]{1,30} ){0,2}?(?:tests?|specs?|examples?|cases)\b(?! "
    r"(?:file|suite|package)))"
)
TALLY = any_of(
    r"(?<![\w.#/+~-])(\d{1,7}) pass(?:ed)?(?:,| and|, and) \d{1,7} (?:were |are )?(?:fail|skip|ignor|pending)"
)
SMALL_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
ALL_OF_N = any_word(rf"all (?:of )?(?:the )?(\d{{1,3}}(?:,\d{{3}}){{1,3}}|\d{{1,9}}|{'|'.join(SMALL_NUMBERS)})")
ROUGHLY = any_of(r"[~≈>]|\d\+", r"\b(?:about|around|roughly|over|nearly|approximately|times|runs|up from|was)\b")

# Time

BEFORE_RECORD = any_word(
    "(?:previous|earlier|last|prior|other) (?:session|conversation|run|commit)|yesterday|last (?:week|night)"
)
BACK_THEN = any_word("(?:was|were|had) already|earlier|previously|before (?:the|my|that|this|I)")
ALREADY = any_word("already|earlier|previously|before|were|was|had")
PENDING = any_word("pending|running|in progress|queued|waiting|nearly|so far")
