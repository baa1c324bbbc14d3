"""How a request names a file to change, a command to run or a source to check."""

from claimcheck.nlp.lexicon import any_of, any_word, word_set

CONDITION = any_word(
    r"(?:if|when|whenever)(?! (?:[\w']+ ){0,2}(?:done|finish|ready|happy|complete)| you (?:change|edit|touch|modify)"
    r"| you(?:'re| are) through| you(?:'ve| have) made)",
    "unless|in case|as needed|except",
    r"where (?:needed|appropriate|possible|relevant)|optional\w*|maybe|consider|could(?! you)|might",
    r"e\.g|such as|for example",
)
NOT_THE_AGENT = any_word(r"I(?:'ll| will| can| ran| have|'ve| am|'m)|myself|how (?:to|do|can)")
ADOPTS_PLAN = any_of(
    r"(?:^|[.,!] )(?:(?:ok|yes|please|now|go|then)\W+)*(?:implement|execute|carry out|go ahead with|follow)"
    r" (?:the|that|this|your) plan\W*(?:now|please)?\W*$"
)
WISHES = any_word(r"wants?|needs?|expect|must|should|until|(?:make sure|get|keep|have to|has to)(?= )")
FOLLOW = r"\b(?:follow|obey|stick to|respect|per|according to|rules in)\b"
WHOLE_LIST = any_of(
    r"\b(?:everything|all|what(?:'s| is)|implement|build|complete)\b(?: (?:of|in|the|listed|per))* `?\w+\.md"
)
BINDS = r"`? is (?:our|the|your) (?:contract|definition of done|rule ?book)"
OBLIGES = any_word("always|whenever|must|before|after|required|mandatory|make sure|ensure|every|definition of done")
BEFORE_SHIPPING = any_of(
    r"\b(?:before|prior to|pre)\b(?:[ -]\w+){0,2}?[ -](commit|push|PR\b|pull request|merg|releas|deploy)"
)

# Files. DIRECTLY and INTO match the words just before a path.

CHANGES = any_word(
    "add|append|bump|change|convert|create|document|edit|export|finish|fix|generate|insert|list|log|mention|modify",
    "note|output|put|record|remove|delete|rename|replace|rewrite|save|translate|update|write|set|describe|need|want",
    r"turn(?= .{1,60} into)",
)
# An item that only names a thing and its place: "A usage line in README.md".
THING_IN = any_of(
    r"^(?:an?|new|one|the new|implementation|entry|tests?|docs?)\b(?: [^\s,:;]{1,40}){0,8} (?:in|to|at) $"
)
ALL_OF = any_of(
    r"(?:\b(?:add|put|change|replace|rename|set|bump)\b.{1,120} (?:to|in)"
    r"|^(?:\w+ )?(?:need|update|edit|write|create|move|port|migrate|convert|fix))"
    r" (?:the )?"
    r"(?:all|both|each|these|following|two|three|four|five|six|[2-9])(?: [\w:.-]{1,30}){0,8}(?:: | ?\( ?)$"
)
CONVERTS = any_of(r"\b(?:translate|convert|port|migrate) (?:the )?$")
WANTS = any_of(r"^(?:I |we )?(?:need|want|make)\b(?! (?:you |to ))")
READS = any_word("read|look|see|check|open|run|use|try|test")
DIRECTLY = any_of(
    r"\b(?:create|delete|edit|finish|generate|modify|rewrite|update|write|bump|add|change|fix|translate|convert|need"
    r"|want|produce|scaffold|port|migrate|refactor|patch|regenerate|(?:name|call) it|make(?: me)?"
    r"|(?:switch|move|point|upgrade)(?= both))"
    r"(?: (?:a|an|the|new|file|both|also|up))* $"
)
INTO = any_of(
    r"(?:\b(?:in|into|to|at|inside)|\b(?:save|need|want|export)(?: \w+){0,3} as)(?: "
    r"(?:a|an|the|new|separate|(?:file|script|module|page|doc),?|both|called|named))* $"
)
JOINED = any_of(r"(?:\([^)]{1,80}\) ?|for(?: [\w-]+){1,3} ?)?(?:,|(?:, )?and|&|\+)(?: in| to| the| an?)? $")
ONLY_POINTS = any_word(
    "like|as in|same|similar|see|based on|following|according|described|defined|listed|shown|found|used|that|which",
    r"errors?|fail\w*|issues?|tests? for|(?:the|failing) tests? in|link|reference|path|point\w*|import\w*"
    r"|comments?|feedback|todos?",
)
WELL_KNOWN_FILE = any_of(
    r"^(?:\w+ ){0,2}(?:update|(?:add|document|mention|note|put)(?: [\w-]+){0,5} (?:in|to)|add(?= a changelog))"
    r" (?:the |a )?(readme|changelog)\b(?!\.\w)"
)
WRITE_TESTS = any_of(
    r"^(?:\w+ ){0,2}(?:add|write) (?:a |an |some )?(?:(?:unit|regression|new) )?tests?"
    r"(?= (?:for|that|to cover|covering)|\W*$)"
)
NOT_A_PATH = any_of(r"and/or|\w/\w|n/a|ci/cd|read/write|input/output|\d+/\d+(?:/\d+)?")
FOLDER_FOLLOWS = any_of(r"(?:`|\b(?:under|inside|in|from|touch|edit|modify) )$")
USUAL_FOLDERS = word_set("src lib app apps test tests docs packages internal cmd pkg config")
SYSTEM_FOLDERS = ("/var/", "/etc/", "/srv/", "/opt/", "/mnt/", "/data/", "/usr/", "/home/", "~/")
TRIMS_REQUIREMENTS = any_word(
    r"(?:(?:remove|delete|drop|strike|cut|take)\b.{1,120} (?:from|out of)|empty|clear|trim|reword|shorten|tidy"
    r"|clean up) (?:the )?`?requirements"
)

# Commands

ASKS_TO_RUN = any_of(
    r"(?:^|\b(?:and|then|also|always|please|pls|must|you|just|now(?: on)?|first|finished|done|"
    r"(?:forget|need|you|sure|remember) to)\b|[,:;] ?)"
    r"\W{0,3}(?:re-?)?run\b"
)
SWAPS_COMMAND = any_of(r"make (?:it|that) `\w+ (?:test|run|check|build)\b[^`]{0,200}`\W*$")
IN_EACH = any_of(r"\btests (?:for|in) ((?:`?[\w-]{1,40}/[\w/-]{1,80}`?(?:,? and |, )?){2,8})")
RUN_WHAT = any_of(
    r"\b(?:re-?)?run(?:ning)?\b((?: [\w'/,.&+@-]{1,40}){1,8})",
    r"\b(?:make sure|ensure|verify|confirm|check|get)\b((?: [\w'/,.-]{1,40}){1,8}) (?:still )?"
    r"(?:pass|green|clean|succe)",
    r"\b(?:want|need|keep)((?: [\w'/-]{1,40}){1,5}) (?:to )?(?:pass|green)",
    r"^((?:[\w'/,-]{1,30} ){1,6})(?:must|should|ha(?:s|ve) to|needs? to) (?:still |all )?"
    r"(?:pass|be green|be clean|succe)",
)
RUN_FOLLOWS = any_of(
    r"\b(?:run|execute)(?: both)? (?:`[^`]{1,80}`,? (?:and |then |also )*)*$",
    r"\b(?:validate|verify|check)\b.{0,30} with $",
)
BARE_COMMAND = any_of(
    r"\b(?:run|running|execute|use|using|call|via|with) ((?:[\w./:@=&+-]{1,60},? ){0,13}[\w./:@=-]{1,60})"
)
ENDS_COMMAND = word_set(
    "and then before after to on in for when once first too at again please pls so or with yourself here afterwards as "
    "ever against from anymore now instead the it because without until today if sure tests commands directly"
)
OTHER_PROGRAMS = word_set("prisma alembic drizzle-kit supabase knex sequelize flyway pip brew apt psql aws gcloud az")
NEEDS_EYES = any_word(r"dev|start|serve|(?<!no-)watch(?!=false)|preview|up|open|localhost|manual\w*|visual\w*|browser")
SHIP = any_of(
    r"(?:^|\b(?:then|and|please|pls|now|also|just|you)\b|[+&,;.])\s{0,3}(commit|push)\b(?=[.,!?]|$"
    r"| (?:it|this|that|them|these|the (?:change|fix|branch|work|result)\w*|your|everything|all|changes|when|once"
    r"|please|pls|after|(?:and|\+|&) (?:push|open|create|tell|let)"
    r"|to (?:CODE|main|master|origin|github|(?:the )?(?:remote|branch)))\b)"
)
DEPLOY = any_of(r"^(?:(?:then|and|please|now) )?deploy (?:it |this )?to (?:staging|prod\w*)")

# Lists and sources

ITEMS = any_of(r": ((?:[\w-]{2,30}, ){1,11}[\w-]{2,30},? and [\w-]{2,30})\.?$")
CONSULT_SITE = any_of(r"(?:check|consult|verify (?:\w+ ){1,4}(?:on|against)) [\w.-]{1,80}\.[a-z]{2,12}\b")
CONSULT = any_word(r"(?:check|verif|confirm|look|use|source|consult|read)\w*")
