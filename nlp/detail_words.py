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
    "deploy": _any(r"(?:re)?deploy\w*", r"roll\w* ?out", "released", "published", "live", "shipped"),
}
SUCCESS = re.compile(
    r"\b(?:pass(?:es|ed)? CODE|pass(?:es|ed|ing)?\b(?! (?:CODE|a|an|it|them|through|to|into|as|its|their|that|over|of)\b)"
    r"|green|clean(?:ly)?\b(?! up| separation)|succe(?:ss|ed)\w*|ok\b|okay|(?:is|are|runs?|ran) (?:now )?(?:fine|happy|satisfied)|exit\w* (?:code |with )?0"
    r"|(?:no|0|zero|without|not a single|n't \w+ (?:any|a single))(?: (?!for|of|inject)[\w-]+){0,2} (?:err|issue|fail|warn|problem|offen|"
    r"violat|complain|regress|finding)\w*|no longer fail|nothing (?:fail|to report)|none fail|(\d+)/\1\b"
    r"|compiles|builds(?=\W*$|[,.;]| (?:and|again|now|fine|with)\b)|type-?checks\b|works again|went through|came back)",
    re.IGNORECASE,
)
TICK = re.compile(r"[✅✓✔🟢☑]|\[x\]")
RAN = re.compile(
    r"\b(?:verif(?:ied|ication)|validat(?:ed|ion)|(?:re-?)?ran|tested|checks|checked|testing|tests? run)\b",
    re.IGNORECASE,
)
DEEDS = {
    "commit": _any(
        r"committed(?! (?:session|file|code|state|data|row|transaction))",
        r"commit:? [0-9a-f]{7,40}",
        "(?:made|created) (?:a|the|one|two) (?:\w+ )?commits?",
    ),
    "push": _any(r"(?<!we )(?<!get )(?<!gets )(?<!being )(?<!be )pushed", "is (?:up )?on (?:the remote|origin)"),
    "deploy": _any(
        "(?:re)?deployed", "released", "published", "rolled (?:it )?out", "(?:is|are) (?:now )?live", "shipped to"
    ),
    "source": _any("checked", "confirmed", "verified", "booked", "reserved", "purchased", "according", "straight from"),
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
    "the rest", "remaining", "pre-?existing", "unrelated", r"[1-9]\d* (?:\w+ ){0,2}(?:fail\w*|errors?)(?! fixed)",
)  # fmt: skip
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
