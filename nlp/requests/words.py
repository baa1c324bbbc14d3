"""Word lists for reading requests. The classifier learns what each class is worth."""


def wordset(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Verbs that are seldom nouns, so one after "and" starts a new clause.
PLAIN_VERBS = wordset("""
    apologise apologize borrow celebrate congratulate decorate donate earn educate encourage entertain hang
    marinate memorise negotiate praise recruit rehearse retire rinse sing sit sleep speak spread swim
    abandon accept acknowledge activate adapt add adjust adopt aggregate allocate allow alter amend analyse analyze
    animate annotate announce anonymise anonymize append apply arrange ask assemble assert assess assign assume attach
    authenticate automate avoid bake be begin bind brainstorm bring browse bump buy calculate capitalise capitalize
    categorise categorize choose cite clarify classify clean collapse collect combine come compare compile compress
    compute conclude condense configure confirm connect consolidate construct consult continue convert create crop
    customise customize debounce debug decide declare decode decouple decrease decrypt dedupe deduplicate defer define
    delegate delete demonstrate denormalise deprecate derive describe deserialize detect determine diagnose dig
    disable disallow discard dispatch disregard distribute ditch divide do double-check eat elaborate eliminate embed
    emit emphasise emphasize enable encode encrypt enforce enlarge enqueue ensure enter establish evaluate examine
    exclude execute expand expire explain explore expose extend extract feed fetch figure fill finalise finalize find
    finish flush follow forbid forget gather generate get give go grab halve handle harden have hide hire identify
    ignore illustrate implement improve include increase inform initialise initialize inject insert inspect install
    instrument integrate interpolate introduce invalidate invert investigate invite isolate iterate join justify keep
    learn leave lengthen let listen localise localize locate look lower lowercase maintain make manage maximise
    maximize meet memoize mention migrate minimise minimize modernise modify move multiply normalise normalize notify
    obey obfuscate omit optimise optimize organise organize overwrite paraphrase parse pay persist pick populate
    precompute predict prefer preload prepare prepend preserve prevent prioritise prioritize proceed produce promote
    proofread propagate propose protect provide prune publish put quantify raise re-add re-enable re-run reapply
    rebase rebuild recalculate receive recommend recompute reconcile recover recreate redact redeploy redesign redo
    reduce refactor refine reformat regenerate reimplement reindex reinstate reject relax relocate rely remember
    remind remove rename render reopen reorder reorganise reorganize repair rephrase replace reproduce rerun
    reschedule resize resolve respect respond restore restrict restructure retain retrain retrieve reuse reverse
    revert revise revoke rewire reword rework rewrite rotate sanitise sanitize save say scrap see seek sell send
    serialise serialize serve set settle shorten show shrink simplify simulate skip soften specify spend split squash
    standardise standardize stay stick stop streamline strip submit subscribe substitute subtract suggest summarise
    summarize suppress swap synchronise tabulate take tell terminate think throttle throw tidy tighten transcribe
    transform translate treat trim truncate try turn tweak unblock undo unify uninstall unpack unsubscribe unzip
    upsert use validate verify visualise visualize wait walk warn widen wipe wire wrap write
""")
# Verbs that are nouns too: "and test coverage" starts no clause, "and test it" does.
NOUN_VERBS = wordset("""
    replay emit spawn impute geocode arrive beep grey gray materialize materialise
    advertise award board brand camp charter chill coach dress fund garnish grill
    hike itemise pack park phone photograph plant practise roast seat season shop span tour trade
    account address aim alert alias align answer archive audit back backfill balance base batch benchmark bill block
    blur bold book boost bootstrap bounce branch break brief broadcast buffer build bundle burn cache call cancel cap
    caption capture catch center centre chain change charge chart check cherry-pick chunk clamp clear clone close
    cluster code color colour comment commit compose contact contrast cook copy correct count cover credit cross cut
    decline default deliver deploy design dim display document double download draft drag drain draw drive drop dump
    echo edit email end escape estimate exit export factor fade fail fall feature file filter fit fix flag flatten fly
    focus fold force fork format forward frame freeze gate grade grant graph greet grep group guard hash help
    highlight hit hold hook host import indent index inherit inline interview key kill label land launch lay lead
    level lift limit line link lint list load lock log loop lose mail map mark mask match measure merge message mirror
    mix mock model monitor mount mute name narrow nest note number offer open order outline output override package
    pad page paginate paint pair pass paste patch pause pin ping pipe pitch place plan play plot point polish poll
    pool port post power prefix present preview price print probe process profile prompt provision proxy pull purge
    push query queue quit quote rank rate rate-limit read record redirect reference refresh register release reload
    rent repeat reply report request require research reserve reset restart resume retry return review roll round
    route run sample scaffold scale scan schedule scope score scrape scratch screen scroll search section seed select
    separate setup shade share shift ship shuffle sign silence sketch slice slow smooth snapshot sort source space
    speed spell spin stack stage stamp start stash state step stitch store stream stress strike structure stub study
    style sum support surface swipe switch sync tackle tag tally target teach test text thank thread tie time title
    toggle tone top total touch trace track train transfer travel triage trigger tune type typecheck underline update
    upgrade upload view visit walk watch watermark weight work zip zoom
""")
VERBS = PLAIN_VERBS | NOUN_VERBS
# Steps of the agent's own work. They stand alone as a clause, and never continue a description of the product.
WORKFLOW_VERBS = wordset("commit push deploy rebase merge lint rerun re-run run test document verify ship publish")
OBJECT_STARTS = wordset("""
    the a an it them this that these those all each every any everything anything my our your its their some both
    me us sure up out to on in for with off back over whether if how what which why only again one two three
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
# Phrases that say when or how an order holds, and may stand before its verb with no comma.
SCENE_SETTERS = (
    r"from (?:now|here) on|going forward|in (?:the )?future|this time|for now|as an exception|whatever you do",
    r"for (?:the rest of )?(?:this|the) (?:whole )?(?:session|task)|politely|briefly|quickly|carefully",
)
# Polite or modal openings before the verb of a request.
FRAMES = (
    r"(?:can|could|would|will) (?:you|u|ya|we)(?: mind)?",
    r"(?:i|we)(?: ?'?d| would)? (?:want|need|like|love)(?: for)? (?:you|u) to",
    r"(?:i think |i guess )?(?:you|u|we)(?: ?'?ll)?(?: also)? (?:need to|have to|should|must|want to)",
    r"(?:i|we)(?: ?'?d| would)? (?:want|like|need) to",
    r"would it be possible to|any chance (?:you|u|we) (?:could|can)|is there any way (?:you|we) (?:could|can)",
    r"it(?: would|'d)(?: also)? be (?:great|good|nice|helpful) (?:to|if you(?: could)?)|why don't (?:you|we)",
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
QUESTION_WORDS = wordset("what why how which where who whats wat")
MODALS = wordset("must should shall need needs has have ought gotta shoud shud may cannot ca")
AUXILIARIES = wordset("is are was were 's 're 'm am does did do has have had 've will would could can might 'll wo")
# Words that stand for themselves in the shape of a clause.
GRAMMAR = wordset("""
    i we you u it they that this these those there the a an my our your to of for on in is are was were be been do
    does did n't nt not no never can could would will 'll 'd 's 'm 've 're should must may need needs want has have
    only all any every if when what why how me them xnum xcode xpath xquote ? : , instead back now
""")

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
        strike withdraw withdrawn shelve abandon descope descoped axe nix bin unnecessary lose dropped
        cut retract gone rescind rescinded waive repeal repealed void moot toss vetoed scrapped killed shelved omit""",
    "past": "anymore more longer earlier previous previously said asked mentioned mind",
    "item": "item items point points bullet bullets requirement requirements step request instruction rule constraint",
    "swap": "instead rather actually actualy insted meant correction sorry",
    "shift": "raise lower bump increase decrease reduce change switch move swap up extend relax tighten stretch",
    "allow": """can may allowed allow fine ok okay free permitted permission welcome acceptable lifted lifting lift
        waived cleared authorised authorized exception fair""",
    "back": "back again original originally restore reinstate revert reinstated stands",
    "go": "ahead continue proceed going carry resume go yes yeah yep",
    "need": "need needed necessary required want matter care worry interested",
    "ask": "what why how which where who when whats",
    "aux": "is are was were does did do has am",
    "muse": "wonder wondering someday eventually maybe perhaps might curious guess suspect seems feels day",
    "tell": "explain tell show remind understand thoughts think",
    "say": "says said wrote told suggested saying according thinks claims",
    "fault": "fails failing failed broken broke crashes error wrong slow stuck hangs bug",
}
