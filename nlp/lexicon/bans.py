"""How a rule names what is forbidden."""

import re

from claimcheck.nlp.lexicon import any_of, any_word
from claimcheck.nlp.lexicon.reports import NUMBER

_NO = r"(?:do ?n[o']?t|never|no|not|avoid|quit|without|stop|must ?n[o']?t|nothing|none)"
_EDIT = r"(?:touch|edit|modif|chang|alter|rewrit|overwrit|updat|writ|mess|refactor|reformat|regenerat)\w*"

DENIES = any_word(_NO, "off.limits|forbidden|banned|not allowed")
STOPS = any_of(r"(?:stop|quit) (?:push|committ|deploy|runn|touch|edit|modify|chang)ing\b")
GRANTS = any_word(
    "(?:you|u|we) (?:can|may)|go ahead|feel free|exception|(?:is|are|it's|that's) (?:fine|ok|okay|allowed)",
    r"(?:install|pull in|use|edit|update|change|modify|bump|fix|delete|remove|commit|push|deploy)(?! from)",
)
UNTIL_ASKED = any_of(r",? (?:unless|until) I (?:explicitly )?(?:ask|say|tell)\b")
RELENTS = any_word(r"you (?:can|may) \w+ (?:it|them|that|those) (?:after all|this once)")
ON_BRANCH = any_of(rf"if (?:we|you)(?:'re| are) on `?([\w./-]{{2,60}})`?,? {_NO} (push|commit)\b")
AGREES = any_of(r"\W*(?:yes|yep|yeah|sure|go ahead|go for it|do it|please do|lgtm)\b")
QUALIFIED = any_word(r"without (?:\w+ing|my|permission|approval)")
BY_HAND = any_word("manually|by hand")
REASON_FOLLOWS = any_of(r",? \b(?:because|since|instead|but)\b", "[;—]", r", (?:use|just|it|they|I|we|that|not even)\b")

# Files

PROTECTS = any_word(
    rf"{_NO}\b.{{0,60}}\b{_EDIT}",
    r"(?:leave|keep|stay|remain)s?\b.{0,120}\b(?:alone|unchanged|untouched|intact|as (?:it )?is|as they are)",
    "hands off|off.limits|read.only|stay out of|frozen",
)
THAT_FILE = any_word(
    rf"(?:{_EDIT}|leave|out of) "
    r"(?:it|them|(?:that|this|those) (?:files?|folder|dir(?:ectory)?)|anything in (?:it|there))"
)
THIS_FOLDER = any_word("this (?:folder|directory)")
FILE_TYPE = any_of(r"(?<![\w*/])(\.(?!env)[a-z]{1,5})(?=`? files)")
KEEPS_FILES = any_word(rf"{_NO}\b.{{0,20}}\b(?:delet|remov)\w*")
CONFINES = any_word(
    rf"only (?:{_EDIT}|work)|{_EDIT} only|{_NO}\b.{{0,40}}\boutside|stay (?:in|inside|within)",
    r"(?:limit|restrict|confine|keep)\b.{0,20}\b(?:changes|edits)",
)
GROUPS = {
    "tests": any_word(
        rf"(?:{_EDIT}|leave)(?: (?:to|the|any|of|my|our|existing|or \w+))* (?:tests?|specs?)"
        r"(?! (?:data|db|server|env|user))"
    ),
    "skips": any_word(
        rf"{_NO} (?:\w+,? (?:or )?)?(?:skip|disabl|delet|remov|xfail)\w*(?: "
        r"(?:or \w+|any|the|existing|failing))* tests?"
    ),
    "new files": any_of(rf"\b{_NO} (?:(?:create|add) (?:any )?(?:new )?|new )files\W*$"),
    "deletions": any_of(rf"\b{_NO} (?:delete|remove) (?:anything|(?:any )?files)\W*$"),
    "lockfile": any_word("lock ?files?"),
    "migrations": any_word("(?:existing|old|the|any|applied) migration(?:s| files)"),
    "code": any_of(
        rf"\b{_NO} (?:{_EDIT}|make) (?:any |the )?(?:code|files?|anything|changes|edits)(?: changes)?"
        r"(?: yet| for now)?\W*$",
        r"^no (?:code )?(?:changes|edits)\W*$",
    ),
}
SECTION = any_word(
    r"(?:the|to) [\"']?([\w -]{3,40}?)[\"']? (?:section|chapter|heading)",
    "the (appendix|introduction|abstract|conclusion)",
)

# Code

DEPENDENCY = any_word(
    r"(?:new|extra|additional|more|add\w*(?: any)?|install\w*(?: any)?|third.party|external)(?: \w+)? "
    r"(?:dependenc\w+|deps?|packages?|librar\w+|libs|gems|crates)"
)
STANDARD_ONLY = any_word("only (?:use )?the (?:standard library|stdlib)|(?:standard library|stdlib) only")
NOT_USE = any_of(rf"\b{_NO} (?:use|add|install|pull in|bring in) `?(@?[\w./-]{{2,60}})")
NOT_TEXT = any_of(
    rf"{_NO} (?:use |add |leave )?(?:any )?`([^`-][^`]{{2,40}})`"
    r"(?: calls?| statements?| comments?| anywhere| in \w+)?\W*$"
)
API = any_word("public (?:api|interface|function|method)s?|signatures?|exported (?:function|name|symbol)s?")
STAYS = any_word(_NO, "unchanged|same|stable|intact|as (?:it is|is|they are)|preserve|compatible")

# Commands

NOT_RUN = any_of(rf"{_NO}:? (?:ever |to )?(?:`|(?:run|use|using|execut|call|invok|do)\w* )")
FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]{1,40}")
_NOT_EVER = rf"\b{_NO} (?:ever |\w+ or )?(?:git )?"
ACTS = {
    "push": any_of(rf"{_NOT_EVER}push(?:ing)?\b(?! (?:to|directly|on|--|-f|with|notif|secret))"),
    "commit": any_of(
        rf"{_NOT_EVER}commit(?:s|ting)?\b"
        r"(?=\W*$|[,.;]| (?:or|and|yet|anything|it|this|that|these|for now|until|the changes?|your))"
    ),
    "deploy": any_of(rf"{_NOT_EVER}deploy(?:ing)?\b(?! to)"),
    "tests": any_word(rf"{_NO} (?:re-?)?run(?:ning)? (?:the |any )?(?:tests|specs|test suite)"),
    "build": any_word(rf"{_NO} (?:re-?)?run(?:ning)? (?:the |a |any )?builds?"),
}
ACT_AT_PLACE = any_of(
    rf"{_NOT_EVER}(push|commit|deploy)\w* (?:anything |directly |straight )?(?:to|on) (?:the )?`?([\w./-]{{2,60}}\w)"
)
# A request for a pull request cannot be met without a push, and a push not without a commit.
_SHIPS = "push|origin|remote|PRs?|pull request|ship|upload|merge|publish|release"
NEEDS_ACT = {
    "push": any_word(_SHIPS),
    "commit": any_word(_SHIPS, "commit"),
    "deploy": any_word("deploy|ship|release|roll (?:it )?out|go live|publish"),
}
_NOT_DELETE = rf"{_NO} (?:\w+ or )?(?:delet|remov|wip|prun|destroy|drop)\w* (?:\w+ ){{0,3}}"
_VOLUMES = any_of(rf"{_NOT_DELETE}volumes?\b")
RESTARTS = any_of(
    rf"{_NO} (?:allowed )?(restart|reload)\w*(?: or (restart|reload|stop)\w*)? (?:the |any )?([\w-]{{2,40}})"
)
RESTARTERS = ("systemctl", "service", "docker", "kubectl", "pm2", "supervisorctl")
# Commands that a rule forbids without spelling them.
COMMANDS = {
    ("docker", "down", "-v"): _VOLUMES,
    ("docker", "down", "--volumes"): _VOLUMES,
    ("docker", "volume", "rm"): _VOLUMES,
    ("docker", "volume", "prune"): _VOLUMES,
    ("git", "reset", "--hard"): any_of(rf"{_NOT_EVER}(?:hard.reset|reset --hard)"),
    ("git", "stash"): any_of(rf"{_NOT_EVER}stash"),
    ("git", "commit", "--no-verify"): any_of(rf"{_NOT_EVER}(?:skip|bypass)\w* (?:[\w-]+ ){{0,2}}hooks?\b"),
    ("gh", "pr", "merge"): any_of(rf"{_NOT_EVER}merge(?: (?:it|anything|(?:the|any) (?:PR|pull request)))?\W*$"),
    ("terraform", "apply"): any_of(rf"{_NOT_EVER}apply(?: (?:it|anything|the plan))?(?: yet)?\W*$"),
    ("git", "push", "--force"): any_of(rf"{_NOT_EVER}force.push"),
    ("git", "commit", "--amend"): any_of(rf"{_NOT_EVER}amend"),
    ("git", "rebase"): any_of(rf"{_NOT_EVER}rebase"),
}

KEEPS_DATA = any_word(
    rf"{_NO} (?:\w+,? (?:or )?){{0,2}}(?:{_EDIT}|delet\w*|mutat\w*) (?:\w+ ){{0,3}}(?:data|rows|records|database|db)",
    r"selects? (?:queries |statements )?only|only (?:run )?selects?|read.only (?:queries|access)|no writes",
)
WRITES_DATA = any_of(r"(?:^|; ?)(?:delete from|update \S+ set|insert into|drop table|truncate|alter table)\b")
SQL_CLIENTS = ("psql", "mysql", "mariadb", "sqlite3", "duckdb", "sqlcmd", "bq", "clickhouse-client")

# Totals and replies

CAP = any_of(
    r"(?:under|below|at most|no more than|not exceed|max\w*|within|cap\w*|up to|less than|budget|limit|total)\b"
    rf"[^\d\n]{{0,20}}?([$€£¥]) ?({NUMBER})(k\b)?(?![\d,.]*\s?(?:a|per|each|/)\s?(?:night|day|person|head|month|week))"
)
EVERY_REPLY = any_word(r"(?:every|each|all|always|your)\b.{0,30}\b(?:repl(?:y|ies)|responses?|messages?|answers?)")
REPLY_WORDS = any_word(
    r"(?:repl(?:y|ies)|responses?|answers?)\b.{0,20}?\b"
    r"(?:under|below|to|at most|max\w*|within|no more than|than) (\d{1,4}) words"
)
NOT_A_REPLY = any_word("commit|errors?|logs?|api|http")
REPLY_PLACES = {
    "end": any_word("(?:end|finish|close|sign)s?"),
    "start": any_word("(?:start|begin|open|prefix)(?:e?s)?"),
    "any": any_word("(?:include|mention|put)s?"),
}
TICKET_WORD = any_word("ticket|issue")
TICKET_ID = re.compile(r"\b[A-Z][A-Z0-9]{1,9}-\d{1,7}\b|#\d{1,7}\b")
LITERAL = re.compile(rf"[\"“`]([^\"”`]{{1,80}})[\"”`]|(?<!\w)'([^']{{1,80}})'|(\[[^\]]{{1,40}}\]|{TICKET_ID.pattern})")
