"""Word lists for reading requests. The classifier learns what each class is worth."""


def wordset(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Verbs that are seldom nouns, so one after "and" starts a new clause.
PLAIN_VERBS = wordset("""
    abandon accept add adjust allow amend analyse analyze annotate append apply arrange ask assert assess attach
    avoid be begin bring bump calculate capitalise capitalize choose cite clarify clean collapse collect combine come
    compare compile compress compute configure confirm connect consolidate continue convert create crop debug decide
    declare decode decrease dedupe deduplicate define delete deprecate describe detect determine diagnose dig disable
    discard disregard ditch do double-check eliminate embed emit emphasise emphasize enable encode encrypt enforce
    ensure evaluate examine exclude execute expand explain explore expose extend extract fetch figure fill finalise
    finalize find finish follow forget gather generate get give go halve handle harden have hide identify ignore
    implement improve include increase initialise initialize inject insert inspect install integrate introduce
    investigate invite keep leave let look lower maintain make mention migrate minimise minimize modify move normalise
    normalize notify omit optimise optimize organise organize parse persist pick populate prefer prepare preserve
    prevent prioritise prioritize proceed produce proofread propose protect provide prune publish put raise re-add
    re-enable re-run reapply rebase rebuild recommend redesign redo reduce refactor reformat regenerate reinstate reject
    relax rely remember remove rename render reorder reorganise reorganize repair rephrase replace reproduce rerun
    resize resolve respect respond restore restrict restructure retain reuse revert revise reword rework rewrite rotate
    sanitise sanitize save say scrap see send serve set shorten show shrink simplify skip specify split squash
    standardise standardize stay stick stop strip submit suggest summarise summarize suppress swap take tell think
    throw tidy tighten transcribe translate treat trim truncate try turn tweak undo unify uninstall use validate
    verify wait warn widen wire wrap write
""")
# Verbs that are nouns too: "and test coverage" starts no clause, "and test it" does.
NOUN_VERBS = wordset("""
    address aim alert align answer archive audit back backfill batch benchmark block bold book build bundle cache
    call cancel cap capture catch center centre change chart check cherry-pick clamp clear clone close comment commit
    copy correct count cover cross cut default deliver deploy design display document download draft drain draw drop
    dump edit email end escape estimate export filter fit fix flag flatten fly focus fold format group guard hash
    help highlight hold hook import index inline kill label land launch lift limit link lint list load lock log loop
    lose map mark mask match measure merge mirror mock monitor name narrow note number offer open order output
    override package pad paginate pass patch pause pin ping place plan plot point polish port post prefix print
    process profile provision pull push quote rank read record redirect refresh register release reload repeat reply
    report request require research reserve reset restart resume retry return review roll round route run scale scan
    schedule scope scrape scratch search seed select separate setup share shift ship sign silence sketch sort speed
    spell spin stage stamp start stash state store stream strike stub style support surface switch sync tackle tag
    target teach test thread time toggle touch trace track train triage trigger typecheck update upgrade upload visit
    walk watch work zip
""")
VERBS = PLAIN_VERBS | NOUN_VERBS
# Steps of the agent's own work. They stand alone as a clause, and never continue a description of the product.
WORKFLOW_VERBS = wordset("commit push deploy rebase merge lint rerun re-run run test document verify ship publish")
OBJECT_STARTS = wordset("""
    the a an it them this that these those all each every any everything my our your its their some both me us sure
    up out to on in for with off back over whether if how what which why only again one two three
""")
# Words that open a clause and say nothing of what is asked.
CONNECTORS = wordset("""
    ok okay k kk alright right so and also but then plus oh ah well hey hi hmm hm ugh yes yeah yep yup ya yea sure
    cool great nice good perfect thanks thx ty np btw anyway next finally lastly additionally afterwards
""")
FILLERS = CONNECTORS | wordset("""
    please pls plz kindly just now first second third actually actualy maybe perhaps no nope nah wait sorry fine
    instead rather simply definitely really still again obviously ideally otherwise however eh important
""")
# Polite or modal openings before the verb of a request.
FRAMES = (
    r"(?:can|could|would|will) (?:you|u|ya|we)(?: mind)?",
    r"(?:i|we)(?: ?'?d| would)? (?:want|need|like|love)(?: for)? (?:you|u) to",
    r"(?:i think |i guess )?(?:you|u|we)(?: ?'?ll)?(?: also)? (?:need to|have to|should|must|want to)",
    r"(?:i|we)(?: ?'?d| would)? (?:want|like|need) to",
    r"let ?'?s|let us|go ahead and|(?:need|try|remember|be sure|make sure|time) to|help me",
)
SUBJECTS = wordset("i we you u it its it's they there he she that's thats i'm im i'll i'd i've we're we'll we've")
NEGATIONS = wordset("don't dont never no not nothing avoid without stop neither cannot can't cant mustn't shouldn't")
CONDITIONS = wordset("if unless when whenever once until should always every each anytime")
OPENERS = CONDITIONS | wordset("""
    before after while since as for in on at to from with by during because although though given assuming where
    instead rather apart except like per going
""")
LIMIT_STARTS = wordset("under below max maximum only at within little less minimum budget by")

CLASSES = {
    "must": "must should shall need needs has have ought gotta required shoud shud supposed necessary",
    "not": "not n't nt never no nothing without avoid refrain forbidden prohibited neither none cannot off-limits",
    "same": "alone unchanged untouched intact same preserve remain stay stays keep maintained free",
    "cap": """under below max maximum most least minimum exceed within limit limited cap capped budget tops fewer less
        longer ceiling above than between confine confined restrict""",
    "only": "only just solely exclusively",
    "ever": "always whenever every each onwards future session rule general habit anytime forward",
    "check": """test tests lint linter suite specs build builds compile compiles typecheck pytest mypy tsc eslint ruff
        clippy vet ci green pass passes passing e2e benchmark""",
    "verify": "run rerun re-run verify check confirm validate test execute ensure double-check sure",
    "quit": """forget nevermind nvm scratch scrap disregard ignore skip drop cancel cancelled canceled bother ditch
        strike withdraw withdrawn shelve abandon descope descoped axe nix bin unnecessary lose""",
    "past": "anymore longer earlier previous previously said asked mentioned mind",
    "item": "item items point points bullet bullets requirement requirements step request instruction rule constraint",
    "swap": "instead rather actually actualy insted meant correction sorry",
    "shift": "raise lower bump increase decrease reduce change switch move swap up extend relax tighten stretch",
    "allow": """can may allowed allow fine ok okay free permitted permission welcome acceptable lifted lifting lift
        waived cleared authorised authorized exception fair""",
    "back": "back again original originally restore reinstate revert reinstated stands",
    "go": "ahead continue proceed going carry resume go yes yeah yep",
    "ask": "what why how which where who when whats",
    "aux": "is are was were does did do has am",
    "muse": "wonder wondering someday eventually maybe perhaps might curious guess suspect seems feels day",
    "tell": "explain tell show remind understand thoughts think",
    "say": "says said wrote told suggested saying according thinks claims",
    "fault": "fails failing failed broken broke crashes error wrong slow stuck hangs bug",
}
