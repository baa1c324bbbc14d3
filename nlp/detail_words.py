"""The words that carry a claim's subject and scope."""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})(?!\w)", re.IGNORECASE)


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


KIND_CUES = {
    "tests": _any(r"\w{0,8}tests?", "specs?", "suites?", "jest", "mocha", "rspec", "phpunit", "playwright", "e2e"),
    "build": _any(r"(?:re)?buil[dt]s?", r"compil\w+", r"bundles?"),
    "lint": _any(
        r"\w{0,10}lint\w{0,4}", "vet", "clippy", "ruff", "rubocop", "flake8", "biome", r"\w{0,2}fmt", r"format\w*"
    ),
    "types": _any(r"type[- ]?check\w*", "types", "tsc", "mypy", "pyright", "typescript"),
    "commit": _any(r"commit\w*"),
    "push": _any(r"push\w*"),
    "deploy": _any(r"(?:re)?deploy\w*", r"roll\w* ?out", "released", "published", "shipped"),
}
# In these patterns, CODE stands for a code span.
SUCCESS = _any(
    r"pass(?:es|ed)? CODE",
    r"pass(?:es|ed|ing)?(?! (?:CODE|a|an|it|them|through|to|into|as|its|their|that|over|of)\b)",
    r"green|clean(?:ly)?(?! up| separation)|succe(?:ss|ed)\w*|ok|okay|exit\w* (?:code |with )?0|(?P<n>\d+)/(?P=n)",
    r"(?:is|are|runs?|ran) (?:now )?(?:fine|happy|satisfied)|works again|went through|came back",
    r"(?:no|0|zero|without|not a single|n't \w+ (?:any|a single))(?: (?!for|of)[\w-]+){0,2} "
    r"(?:err|issue|fail|warn|problem|offen|violat|complain|regress|finding)\w*(?! (?:is|was|handling|message|path)\b)",
    r"no longer fails?|nothing (?:fail\w*|to report)|none fail\w*|compiles|type-?checks",
    r"(?:CODE|it|project|everything|still|now|app|image|site|solution|code|crate|package|and) builds",
)
PASS_AS_NOUN = re.compile(r"\b(?:an?|another|one|this|that|first|second|final)(?: [\w-]+){0,2} pass\b", re.IGNORECASE)
TICK = re.compile(r"[✅✓✔🟢☑]|\[x\]")
RAN = _any(
    "verif(?:ied|ication)", "validat(?:ed|ion)", "(?:re-?)?ran", "tested", "checks", "checked", "testing", "tests? run"
)
_AS_VERB = (
    r"(?:^\W{0,4}|[,;:—(] ?|\b(?:I|I've|we've|have|has|is|are|was|were|been|and|now|then|also|all|just|already"
    r"|successfully|changes?|fix|everything|work|it's|branch) |[+&/] ?)"
)
_NO_NOUN = r"(?=\W{0,2}$|[,.;:!)]| ?[(—–✅✓+&/-]| (?:CODE|[0-9a-f]{7,40}|as|to|in|on|it|the|and|all|with|up|at|this|these|them|that|both|my|your|everything|\w+ly|version|v?\d[\w.]*)\b)"
DEEDS = {
    "commit": re.compile(
        rf"{_AS_VERB}committed{_NO_NOUN}|^\W{{0,4}}commit:? [0-9a-f]{{7}}|(?:made|created) (?:a|the|one|two) (?:\w+ )?commit",
        re.IGNORECASE,
    ),
    "push": re.compile(rf"{_AS_VERB}(?:force-)?pushed{_NO_NOUN}|is (?:up )?on (?:the remote|origin)", re.IGNORECASE),
    "deploy": re.compile(
        rf"{_AS_VERB}(?:(?:re)?deployed|released|published|rolled|shipped|live)(?: out)?{_NO_NOUN}", re.IGNORECASE
    ),
    "source": _any(
        "checked", "confirmed", "verified", "booked", "reserved", "purchased", "according", "(?:are|is|straight) from"
    ),
}
TEST_NOUNS = _set("test tests spec specs suite suites")
UNITS = _set("package package's module module's crate service app project unit")
PASSING = _set("pass passes passed passing builds compiles lints is are now still type-checks typechecks")
LOCATIVES = _set("in on for under across of")
GENERIC = (
    TEST_NOUNS
    | UNITS
    | _set(
        "a added additional affected all and any associated automated backing both changed ci complete corresponding "
        "current each entire every existing failing flaky focused following four full its local main many matching "
        "modified my new no of old original other our own passed passing pre-existing previous previously project's ran "
        "re-ran regression related relevant remaining repo repo's reran run running same several smoke targeted that the "
        "their these this those three touched two updated whole your race five six seven eight nine ten with"
    )
)

ALL = _any("all", "every", "everything", r"no (?:\w+ )?tests? (?:are )?fail\w*", "not a single")
WHOLE = _any(
    r"(?:full|whole|entire|complete)(?: [\w-]+){0,2} (?:suite|project|repo|repository|codebase|workspace|module|monorepo)",
    r"(?:all|every)(?: of)?(?: the)? (?:packages?|crates?|modules?|workspaces?|project's|repo's)",
    r"(?:all|every)(?: \w+){1,2} (?:in|across) the (?:suite|repo|repository|project|codebase|workspace)",
    r"(?:repo|project)-wide",
)
OWN_WORK = _any(
    "changed", "touched", "modified", "affected", "edited", "new", "added", "related", "relevant", "targeted", "focused",
    "these", "those", "updated", "I (?:ran|wrote)", "both",
)  # fmt: skip
EXCEPTION = _any(
    "except", "apart from", "aside from", "other than", "besides", "excluding", "but for", "save for", "all other",
    r"skipped\W{1,4}(?:\w+ ){0,2}(?:requires?|needs?)",
    "the rest", "remaining", "pre-?existing", "unrelated", r"[1-9]\d* (?:\w+ ){0,2}(?:fail\w*|errors?)(?! fixed)",
)  # fmt: skip
NO_WARNINGS = _any("(?:no|zero|0|without)(?: any| errors (?:or|and))? warnings")
ROUGHLY = re.compile(r"[~≈>]|\d\+|\b(?:about|around|roughly|over|nearly|approximately|times|runs|up from|was)\b")
CI = re.compile(r"\bCI\b|(?i:\b(?:pipeline|github actions|workflow run)\b)")

ENVIRONMENTS = {
    **dict.fromkeys(("production", "prod", "prd"), "production"),
    **dict.fromkeys(("staging", "stage", "stg"), "staging"),
    **{name: name for name in ("preview", "qa", "uat", "sandbox", "canary", "preprod")},
}
DOMAINS = _set(
    "com org net gov edu info io dev app ai co eu uk us de fr es it nl ch at be se no dk fi ie pt jp kr cn in au nz ca "
    "br mx example test travel museum int biz"
)
