"""Words and phrases by which a later message refers to an earlier requirement."""

import re

from claimcheck.nlp.requests.words import FILLERS, wordset


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{pattern})(?![\w-])")


GRAMMAR = FILLERS | wordset("""
    a an the this that these those it its it's them they their there here i i'm i'd i'll i've im me my we we're we'll
    we've we'd us our you u ur your you're you'll he she him her his is are was were be been being am do does did doing
    don't dont doesn't doesnt isn't isnt aren't won't wont can't cant cannot shouldn't mustn't needn't that's thats
    there's they're have has had can could would will shall should must may might to of for on in at by with from into
    onto about as or nor if when while than too very not never any anymore some all each every both either neither
    only more most less least much many such own other another else same up down out off over under below above within
    without after before until since because though tho although yet ever always what which who how why where let
    let's lets need needs needed want wants wanted like going gonna get got per via through across between whole
    entire one ones longer no anything everything something nothing thing things stuff bit part use using make made
    keep kept sure ahead go mind even enough way whatever exactly new yours myself
    ourselves
""")
# Words about the conversation and its rules, which say nothing of the subject.
META = wordset("""
    forget nevermind nvm scratch scrap disregard ignore skip drop dropped dropping cancel cancelled canceled bother
    worry ditch strike withdraw withdrawn shelve park abandon descope descoped descoping axe nix bin lose cut remove
    delete kill take leave left cross scrub omit exclude rid unnecessary necessary required requirement requirements
    request requested instruction instructions rule rules constraint restriction ban item items point points bullet
    bullets step steps idea task ask asked asking said say told mentioned earlier previous previously original
    originally initial last message scope list fine okay allowed allow permitted permission free feel welcome lift
    lifted lifting waived acceptable fair back put bring restore reinstate revert return stands applies apply
    change changed changing switch swap replace meant mean correction insted thought thoughts reflection raise lower
    bump increase decrease reduce set move moved push limit cap maximum max minimum ceiling target goal old live care
    matter avoid stay stays alone unchanged untouched intact touch edit modify add include give show write create
    plenty mistake bad hang overkill cut gone enough better turns decided later today time hold happy exception except
    extra do doing
    wait
""")
# Meta words that are also the name of an action that can be asked for or forbidden.
ACTIONS = wordset("push delete remove skip move ask asking drop revert cancel replace ignore write")
ADDING_VERBS = wordset("add fix include support test run review merge translate deploy create write remove update")
MAKING_VERBS = wordset("plan write draft build create organise organize prepare find book design put")
IDLE_VERBS = MAKING_VERBS | wordset("add fix include support run remove update get have")
UPKEEP_VERBS = wordset("fix update refactor review test check improve speed clean tidy replace remove rename debug")
KEEPING_VERBS = wordset("keep include retain enable show")
REFRAINING_VERBS = wordset("keep leave avoid preserve retain maintain stay stop quit hold omit ignore be respect skip")
REMOVAL_VERBS = wordset("remove delete drop cut kill strip disable eliminate omit exclude skip ignore cancel hide")
INSPECTING_VERBS = wordset("review read look check inspect investigate audit")
READING_VERBS = wordset("""
    review read look check explain tell show list describe summarise summarize investigate research analyse analyze
    find think compare plan propose suggest give see figure diagnose audit inspect run verify confirm report provide
    say state note mention answer take focus prioritize prioritise dig return evaluate assess identify flag cite
    ignore order rank recommend
""")
LIGHT_VERBS = wordset("finish complete continue resume do redo repeat keep carry go start extend write have try")
READING_WORK = wordset("review audit analysis investigation explanation summary assessment research look read plan")
EVERYTHING = wordset("code file edit change implement implementation source repo codebase coding modification start")

# The first word of each line stands for the rest.
SYNONYMS = """
    budget cost costs spend spending total price
    dependency dependencies deps dep library libraries lib libs package packages
    doc docs documentation document
    test tests spec specs testing
    database db
    config configuration settings
    image images picture pictures photo photos
    hotel hotels accommodation lodging
    flight flights fly flying plane planes
    car cars drive driving
    excel xlsx spreadsheet
    sound audio
    retain retention
    chart charts graph graphs plot plots
    colour colours color colors
    repo repository
    auth authentication
    translate translation translations
    summary summarise summarize
    deploy deployment deployments
    length long words
    width wide
    prod production
    email emails e-mail mail
    lockfile pinned
    ask asking approval approve
    food meal meals
    benchmark benchmarks bench benches
    salary pay compensation
    standard stdlib
    regular regex regexes regexp
    internet ie ie11
"""
# Values of one kind: a later one can take the place of an earlier one.
SLOTS = {
    "weekday": "monday tuesday wednesday thursday friday saturday sunday",
    "weekdays": "mondays tuesdays wednesdays thursdays fridays saturdays sundays",
    "month": "january february march april june july august september october november december",
    "daytime": "morning afternoon evening",
    "format": "json yaml toml xml csv tsv parquet xlsx excel ini pdf docx html markdown epub",
    "picture": "png jpeg jpg svg webp gif avif tiff",
    "sound": "mp3 flac wav aac ogg opus mp4 webm mkv",
    "store": "postgres postgresql mysql sqlite mongodb mongo redis memcached dynamodb mariadb",
    "code": "python typescript javascript rust golang java kotlin ruby php swift bash powershell",
    "framework": "react vue svelte angular flask django fastapi express rails",
    "runner": "jest vitest mocha pytest unittest cypress playwright selenium",
    "installer": "npm yarn pnpm bun pip poetry uv conda",
    "protocol": "rest graphql grpc websockets polling",
    "cloud": "aws gcp azure heroku vercel netlify",
    "environment": "staging production prod canary",
    "tongue": "english spanish french german italian portuguese dutch polish czech japanese chinese korean arabic",
    "spelling": "british american canadian australian uk",
    "citation": "apa mla chicago harvard ieee vancouver",
    "tone": """formal informal sarcastic gentle upbeat casual playful friendly serious sober humorous professional
        warm neutral""",
    "colour": "red blue green yellow orange purple pink black white grey gray teal navy",
    "compression": "gzip zstd bzip2 xz brotli zip",
    "chat": "slack discord telegram whatsapp zoom webex skype",
    "order": "ascending descending alphabetical alphabetically chronological chronologically",
    "paper": "a0 a1 a2 a3 a4 a5 a6",
    "indent": "tabs spaces",
    "period": "hourly daily nightly weekly monthly quarterly yearly",
    "transport": "train rail bus coach car ferry plane",
    "orientation": "portrait landscape",
    "units": "metric imperial celsius fahrenheit",
    "licence": "mit apache gpl bsd",
}
UNITS = {
    "time": "ms s sec secs second seconds millisecond milliseconds min mins minute minutes h hr hrs hour hours",
    "days": "day days week weeks night nights month months year years",
    "size": "b kb mb gb tb kib mib gib byte bytes megs",
    "money": "$ € £ ¥ ₹ dollar dollars euro euros pound pounds yen usd eur gbp bucks quid",
    "share": "% percent",
    "distance": "km kilometres kilometers mile miles metres meters",
    "pixels": "px pixel pixels",
    "clock": "am pm a.m p.m o'clock",
    "people": "people guests adults persons attendees",
    "characters": "char chars characters cols columns",
}
NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
TENS = {
    "fifteen": 15,
    "twenty": 20,
    "thirty": 30,
    "forty": 40,
    "seventy": 70,
    "eighty": 80,
    "fifty": 50,
    "sixty": 60,
    "ninety": 90,
}
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905

DISMISSES = _cue(
    r"(?<!don't )(?<!dont )(?<!not )(?<!never )forget|never ?mind|nvm|scratch|scrap|disregard|ditch|belay|nix|shelve"
    r"|no need|(?:don'?t|do not|won'?t|no longer) (?:really |actually )?(?:need|have to|bother|worry|care)|not bother"
    r"|no longer (?:want\w*|need\w*|required|necessary|appl\w+)|(?:not|isn'?t|aren't) (?:needed|necessary|required)"
    r"|(?:do|live|go) without|off the (?:list|table)|out of scope|(?:is|are|'re) (?:cancell?ed|off|out)(?=\W*$)"
    r"|withdraw\w*|descop\w+|take (?:that|it) back|changed? (?:my|our) minds? (?:about|on)|decided against"
    r"|can go(?=\W*$)|(?:not|isn'?t|aren'?t) (?:happening|something (?:i|we) need)"
    r"|(?:doesn'?t|does not|don'?t) matter|(?:been|got|is|are|was) (?:cut|dropped|scrapped|removed|gone|unnecessary)"
    r"|forgo|take back|(?:are|is) (?:both|all) out|(?:we're|we are) not doing|no longer an? \w+|waiv\w+|rescind\w*"
    r"|retract\w*|repeal\w*|veto\w*|moot|void(?=\W*$)|no-go|needn'?t|(?:isn'?t|not) happening"
    r"|cross(?:ed)? (?:\w+ ){0,3}(?:off|out)|off your \w+|can come (?:out|off)|not? (?:longer )?(?:a requirement"
    r"|wanted)"
    r"|(?:you|u|we) (?:can|may) skip|^no (?:cap|limit|maximum)|(?:is|are) superseded"
    r"|no (?:\w+ ){1,3}any ?more|(?:doesn'?t|does not|no longer) (?:need|ha(?:ve|s)) to"
)
REMOVES = re.compile(
    r"(?:do )?(?:drop|skip|cut|remove|delete|cancel|lose|kill|strike|ignore|omit|axe|bin|toss|chuck|junk|abandon"
    r"|discard|get rid of|wipe|cross (?:off|out)"
    r"|(?:leave|take)(?: \S+){0,5} (?:out|off))\b"
)
# "Skip any rows that are blank" says what the product does with its input.
FILTERS = re.compile(
    r"(?:skip|drop|ignore|remove|omit|discard) (?:any |all |the )?\w+s "
    r"(?:that|with|without|where|whose|which)\b(?! (?:i|we)\b)"
)
CORRECTS = _cue(
    r"instead|insted|rather|actual+y|after all|correction|i meant?|second thoughts?|changed? (?:of plans?|my mind)"
    r"|(?:has|have) (?:changed|moved)|no,? wait|wait,? no|sorry|oops|is now|are now|should now|new \w+ is"
    r"|on reflection|hang on|wait(?=[,.!])|change of \w+|(?:is|are|'s) (?:enough|plenty)|(?:i|we) can (?:manage"
    r"|afford|do|go|stretch|spend)|my mistake"
    r"|extended|moved|pushed|raised|lowered|increased|reduced|shortened|changed|will do|would be better"
    r"|^better(?= (?:at|on|in|with))|(?:is|was) wrong|(?:correct|right) one is|(?:is|\w+'s) taken|works better"
    r"|went (?:up|down)|(?:up|down) to"
    r"|make (?:it|that|them|those)|let'?s say|revised|supersedes?|too (?:many|few|big|small|broad|strict|much|long"
    r"|short|low|high|tight)"
)
ADDS_TO = re.compile(
    r"(?:actual+y|wait|sorry|(?:make|have) it),? also (?!skip|drop|forget|scrap|remove|cut|make|change)"
)
SHIFTS = re.compile(
    r"(?:raise|lower|bump|increase|decrease|reduce|change|switch|move|swap|extend|relax|tighten|shorten|cut|push|up"
    r"|replace|update|amend|stretch|drop|bring|narrow|widen|shrink|lengthen|flip|trade|dial|rewrite|go with"
    r"|reschedule)\b"
)
INSTEAD = _cue(r"instead|insted|rather|i meant|correction|in (?:lieu|place) of|in (?:its|their) place")
ANNOUNCES_CHANGE = _cue(r"rule|replace|change of \w+|has changed|correction")
NAMES_OLD = re.compile(
    r"(?:instead of|insted of|rather than|in place of|better than|, not"
    r"|(?<=\w) not(?= \S+(?: \S+)?$)) (?P<after>[^,;]{1,80})"
    r"|\b(?:replace|swap|switch|change)(?: out| from)? (?P<before>.{1,80}?) (?:with|for|to)\b"
    r"|^not (?P<first>[^,]{1,40}),"
)
NARROWS = _cue(
    r"only|just(?! \w+ed\b| (?:sent|got|ran|saw)\b)|narrow|restrict|(?:limit|scope|scale|dial) (?:it|that|this)"
    r"|limit the(?: \w+){1,2} to the"
)
UNIVERSAL = _cue(r"every\w*|all|entire|whole|each|across|throughout")
WHOLE = _cue(r"full|entire|whole|complete|all")
ALLOWS = _cue(
    r"(?:you|u)(?: can| may|'re (?:now )?(?:free|allowed|welcome)| are (?:now )?(?:free|allowed|welcome))(?!'t| not"
    r"| only)"
    r"|feel free|(?:is|are|'s|r) (?:now |totally )?(?:fine|ok|okay|allowed|permitted|acceptable|fair game)"
    r"|can (?:now )?(?:change|be changed|be edited)|freely|whatever you|as much as you (?:like|want|need)"
    r"|lift(?:ed|ing)|if you (?:have|need"
    r"|want) to(?=\W*$)|(?:ok|okay|fine) to|permission"
)
IN_PART = _cue(r"only|just|except\w*|this once|that one|this time|as long as|but|one|if (?!you|u|it helps|need\w*)\w+")
RETURNS = _cue(
    r"(?<!got )(?<!^)back(?! to (?:the )?\d)|again|after all|reinstat\w+|(?:how|as|the way) it was|stays(?=\W*$)"
    r"|reviv\w+|resurrect|restore|revert|original(?:ly)?|undo|re-?add|revoked?"
    r"|(?:do|still) (?:need|want)|was (?:right|better|fine)"
)
ORIGINAL = _cue(r"original(?:ly)?|first|initial(?:ly)?|beginning")
EARLIER = _cue(r"original(?:ly)?|first|initial(?:ly)?|beginning|earlier|previous|before|old|was")
NAMES_RULE = _cue(r"(?:rule|ban|restriction|constraint|prohibition)s?|freeze")
NAMES_LIMIT = _cue(r"limit|cap|ceiling|maximum|max|number|amount|figure|threshold|target")
NAMES_ENTRY = _cue(r"item|bullet|point|requirement|request|rule|ask|whole")
LAST_MESSAGE = _cue(
    r"(?:last|previous|prior|that) (?:message|msg|prompt|request|instructions?|ask)|wrong (?:chat|window|thread|tab)"
    r"|what i just (?:said|asked|wrote|sent)|all (?:of )?that|the above|both|those"
)
SEVERAL = _cue(r"both|all|those|these|rules|restrictions")
PRONOUN = _cue(r"it|that|them|those|this|they")
COMPLAINS = _cue(r"(?:is|are|was|'s) (?:\w+ )?too \w+|clash\w*|no good|was|were")
ALL_SO_FAR = _cue(
    r"everything|start (?:over|again|from scratch)"
    r"|all (?:of )?(?:my|the|previous|earlier)(?: \w+)? (?:requirements|instructions|rules)"
)
POINTS_BACK = _cue(r"that|it|this|last (?:one|thing|bit|part)|never ?mind|nvm|disregard|ignore|don'?t")
REPORTS = re.compile(r'\b(?:commented|said|wrote|suggested):? "[^"]{12,400}"\W*$')
SOMEDAY = re.compile(
    r"^(?:can|could|should|shall) we (?:drop|remove|skip)\b.*\b(?:at some point|some ?day|one day|eventually)"
)
VAGUE = _cue(r"other|one of|which|some of")
FOR_NOW = _cue(r"yet|for now|for the moment|right now|just now|at this (?:point|stage)|until|before i|hold off|first")
LASTING = _cue(r"never|ever|always|from now on|session|else|other|unrelated|outside|existing")
SMALL_TALK = re.compile(
    r"(?:many )?(?:thanks?|cheers)(?: you| u)?(?: (?:so|very) much| a lot| again)?(?:\W*$| for )"
    r"|(?:let'?s|let me) (?:say|guess|assume|suppose|think)\b(?! \W?\d)|note that|if (?:i"
    r"|we) .{0,200}\bwould\b.{0,200}\?$"
    r"|(?:\S+ ){1,4}(?:failed|crashed)\b(?: (?:for|with|on|to|at)\b|\W*$)"
)
ANAPHOR = _cue(r"it|that|them|those|this|both")
POINTS_TO_CHOICE = _cue(
    r"(?:(?:with|for|to|do|use|read) (?:that|those)(?: \w+)?|that way|that(?= instead))(?: instead)?(?=[,.!]|$)"
)
STATES_CHOICE = _cue(
    r"it (?:has to|must|should|needs to)|(?:switch|mov|chang)\w+ (?:over )?to|they (?:want|need|require)"
)
EXCHANGES = re.compile(
    r"(?:swap|trade|switch|flip|exchange|substitute|retarget)\b|.*\b(?:prefer|supersedes?|replaces)\b"
)
UNWANTED = _cue(r"(?:i|we) (?:don'?t|do not) (?:want|mind)|neither|pass on|a miss|do without|stop \w+ing|bad idea")
UPHOLDS = _cue(
    r"(?:don'?t|do not|never) (?:forget|skip|drop|remove|lose|ignore|cut)|still|stands?|stays?|remember|remind\w*"
    r"|as well|too(?=\W*$)|also|as before|in addition|keep (?:that|it|those)(?=\W*$)"
)
RELENTS = _cue(
    r"after all|now|no longer|any ?more|lift\w*|withdraw\w*|objection|chang\w+ my mind|relent\w*|go ahead|again"
    r"|freely|as much as you (?:like|want|need)|whichever"
)
HABITUAL = _cue(
    r"always|never|ever|whenever|when|if|before|after|from (?:now|here)|going forward|future|rules?|session|today"
    r"|(?:each|every|all|any|your) (?:\w+ )?(?:time|turn|repl\w+|respons\w+|answer|message|commit|change|pr)s?"
)
NEW_TOPIC = _cue(
    r"(?:different|new|another|separate|next|other) (?:thing|topic|task|question|issue|subject|matter)"
    r"|unrelated|separately|something else|moving on|switching gears|forget that for now"
)
AGAIN = _cue(r"finish|still|again|remaining|rest of|forgot|missed|complete|don'?t forget|remember|what about")
OFFER = _cue(r"anything else|(?:want|like) me to|(?:shall|should) i (?:also|commit|push|open)|what(?:'s)? next")
UNFINISHED = _cue(r"continue|proceed|go ahead|keep going|before i|remaining|so far|not yet|haven't|start")
