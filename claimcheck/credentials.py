"""Find the keys, tokens and passwords in a text, by their own shape or by what stands before them."""

import re
from collections.abc import Iterator

Span = tuple[int, int]

_TOKENS = re.compile(
    r"\b(?:sk-(?=[\w-]{0,80}?\w{16})[\w-]{16,}|[sr]k_(?:live|test)_\w{10,}|whsec_\w{16,}"  # OpenAI, Anthropic, Stripe
    r"|gh[pousr]_\w{20,}|github_pat_\w{20,}|gl(?:pat|dt|rt|ptt)-[\w-]{16,}|ATATT[\w=-]{30,}"  # code hosts
    r"|x(?:ox[abeprs]|app)-[\w-]{10,}|SG\.[\w-]{16,64}\.[\w-]{16,}|SK[0-9a-f]{32}|key-[0-9a-f]{32}"  # chat and mail
    r"|(?:AKIA|ASIA)[0-9A-Z]{16}|AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}|hv[sb]\.[\w-]{20,}"  # clouds
    r"|pypi-[\w-]{30,}|dckr_pat_[\w-]{20,}|AGE-SECRET-KEY-\w{40,}|dapi[0-9a-f]{32}"
    r"|(?:npm|hf|gsk|r8|sbp|do[opr]_v1|shp(?:at|ss|ca)|lin_api|ntn|glsa|sntry[su])_(?=\w{0,40}?[A-Za-z0-9]{20})\w{24,}"
    r"|(?:bot)?\d{8,10}:AA[\w-]{30,}|eyJ[\w-]{8,2000}\.[\w-]{8,4000}\.[\w-]{8,})"  # Telegram, JSON web tokens
)
_LONG_WORD = re.compile(r"[\w.:=-]{18,}", re.ASCII)

# A value stands in quotes, which a cut may have left open, or runs to the next space.
_VALUE = (
    r"""(?:(?:\\|'"'")?(?P<quote>["'`])(?:(?P=quote){1,2}(?=\w))?(?P<quoted>(?!\s)(?:(?!\\?(?P=quote))(?:\\.|.)){1,4096}+)"""
    r"""|(?P<bare>[^\s"'`]{1,4096}+))"""
)
_REST_OF_COMMAND = r"\b[^\n|;]{0,300}?\s"

# Programs, and what stands before a password among their arguments.
_PASSWORD_OPTIONS = {
    "redis-cli": "-a ",
    "sqlcmd mosquitto_pub mosquitto_sub zip": "-P ?",
    "twine": "-p ?",
    "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami": "-w ?",
    "ssh-keygen": "-[NP] ",
    "keytool jarsigner": r"-\w{0,4}(?:store|key)pass ",
    "openssl": "[\"']?pass:",
    "htpasswd": r"-\w{0,4}b\w{0,4} \S{1,256} \S{1,128} ",
    "smbclient": r"(?:-U ?|--user=)[^\s%]{1,128}%",
    "http https": r"(?:-a |--auth[ =])[^\s:]{1,128}:",
}
_IN_OTHER_LANGUAGES = "passwort kennwort passe contraseña senha пароль パスワード 密码 密碼 비밀번호"

# Places where any value is a secret. Each has words of which the lower-case text must hold one, to save the search.
_PLACES = [
    (word, pattern)
    for words, pattern in (
        ("-----begin", r"(?P<bare>-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[^-]|-(?!----))*+)"),
        ("://", r"://[^\s:/@]{0,128}:(?!\d{1,5}[/?#,)])(?P<bare>[^\s\"`]{1,256})@(?=[\w\[$])"),
        ("://", r"://(?P<bare>\w{20,256})@"),
        ("hook", r"hooks\.(?:slack|zapier)\.com/\w{1,20}/(?P<bare>[\w/-]{8,})"),
        ("hook", r"://[^\s\"'`]{1,120}?/(?:web)?hooks?(?:b2)?/(?=[\w/@-]{0,200}?[a-z0-9]{12})"
                 r"(?P<bare>[\w/@-]{20,}+)(?!\.[a-z]{1,4}\b)"),
        ("authorization", r"authorization\\?[\"']?\s?[:=]\s?\\?[\"'`]?(?:basic|bearer|token|bot|api-?key) " + _VALUE),
        ("bearer", r"\bbearer (?=[a-z]{0,40}[\d_.-]\w)(?P<bare>[^\s\"'`]{12,})"),
        ("cookie", r"(?:cookie: ?|--cookie [\"']?)[\w.-]{1,64}=(?P<bare>[^\n\"'`]{4,})"),
        ("curl", rf"\bcurl{_REST_OF_COMMAND}(?:-[a-z]{{0,4}}u ?|--(?:proxy-)?user[ =])[^\s:\"']{{0,128}}:{_VALUE}"),
        ("curl", rf"\bcurl{_REST_OF_COMMAND}(?:-u ?|--user[ =])([\"'])[^\s:]{{0,128}}:(?P<bare>(?:(?!\1).){{1,256}})"),
        ("mysql mariadb", rf"\b(?:mysql|mariadb)\w{{0,8}}{_REST_OF_COMMAND}(?-i:-p){_VALUE}"),
        ("mysql mariadb", rf"\b(?:mysql|mariadb)\w{{0,8}}{_REST_OF_COMMAND}'(?-i:-p)(?P<bare>[^'\n]{{1,256}})"),
        ("pass secret", r"(?:-e |env |arg |var |set |export |(?=.--))([\"'])[\w-]{0,64}(?:pass(?:word|phrase)?|secret)="
                        r"(?P<bare>(?:(?!\1).){1,256})"),
        ("sshpass login mongo", rf"(?<![/.])\b(?:sshpass|mongo(?:sh|dump|restore)?|(?:docker|podman|az|oc|registry)"
                                rf" login)(?= ){_REST_OF_COMMAND}(?-i:-p) ?{_VALUE}"),
        *((names, rf"\b(?:{names.replace(' ', '|')})(?= ){_REST_OF_COMMAND}(?-i:{option}){_VALUE}")
          for names, option in _PASSWORD_OPTIONS.items()),
        ("secret", rf"\bgh secret set{_REST_OF_COMMAND}(?:-b|--body)[ =]{_VALUE}"),
        (":_auth", rf":_auth {_VALUE}"),
        ("auth=(", rf"auth=\([^,()\n]{{1,160}}, ?(?=[\"'\\]){_VALUE}"),
        ("value:", rf"name: [\"']?\w{{0,64}}(?:password|secret|token|_key)[\"']?\s{{1,64}}value: {_VALUE}"),
        (_IN_OTHER_LANGUAGES, rf"(?:{_IN_OTHER_LANGUAGES.replace(' ', '|')})\** ?[:：=]\** ?(?=[!-~]{{4}}){_VALUE}"),
        ("sudo -stdin", rf"\becho {_VALUE}[\"']? ?\| ?(?:sudo (?-i:-S)|[^\n|;]{{0,200}}--password-stdin)"),
        ("identified password", rf"\b(?:identified by|(?-i:PASSWORD)|with password) (?='){_VALUE}"),
        ("</", r"<(password|secret|token|api_?key)>(?P<bare>[^<\n]{1,256})</\1>"),
    )
    for word in words.split()
]  # fmt: skip

# A label is the end of a name or a phrase. A plain one says "secret"; a vague one is also used for other things.
_LABELLED = re.compile(
    r"(?:(?P<plain>pass(?:word|wd|phrase)|secret|(?:api|access|private|secret|account|license)[ _-]?key)"
    r"|token|credentials?|authorization|(?P<vague>key|pass|pwd?|auth|pat|salt|sig(?:nature)?))"
    r"(?(vague)|(?P<suffix>(?:[_-][a-z0-9]{1,20}){1,2})?)"
    r"(?=[\\\"'`\]*]{0,3}(?P<link> {0,8}(?:=>|:?=(?!=)|:(?!:))(?:\*\*)? {0,8}| is:? | (?:set )?to | )"
    rf"{_VALUE})",
    re.IGNORECASE,
)
_LABEL_START = re.compile("pass|secret|api|acc|private|license|token|credential|auth|key|pw|pat|salt|sig")
_NAME = re.compile(r"[\w-]{0,64}\Z")
_NO_MORE_WORDS = re.compile(r"""[ .]?(?:[\r\n`"')]|\Z)""")
_ABOUT_A_SECRET = re.compile(r"[_-](?:file|path|dir|name|ur[il]|env|stdin|count|len|length|limit|type|ttl)\Z", re.I)
_STAND_IN = re.compile(r"\$(?:[({].*|[A-Z_][A-Z0-9_]*)|\{.*\}|<.*>|\[masked.*|\*+|(?i:true|false|none|null)")
_PATH_OR_CODE = re.compile(
    r"[.~]{0,2}/[\w./-]*|[\w./-]+\.[a-z]{1,4}(?::.*)?|[A-Za-z_.]+[(\[].*|\w+(?:://|=[^=]).*|test_\w+"
)
_EXPRESSION = re.compile(r"[A-Za-z_]+(?:(?:\.\w+)+[(\[].*|[(\[])|await")
_RANDOM = re.compile(r"(?=.*[A-Za-z])(?=.*(?:\d|[!@#$%^&*+]\w)).{6}|(?:.*?[a-z][A-Z]){4}|\d{8}")


def find_secrets(text: str) -> list[Span]:
    """Where each secret starts and ends, in order and without overlaps."""
    spans: list[Span] = []
    for start, end in sorted(_candidates(text)):
        if spans and start < spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return spans


def _candidates(text: str) -> Iterator[Span]:
    for word in _LONG_WORD.finditer(text):
        yield from (found.span() for found in _TOKENS.finditer(text, *word.span()))
    lower = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    for pattern in {pattern for word, pattern in _PLACES if word in lower}:
        yield from filter(None, map(_value, re.finditer(pattern, text, re.IGNORECASE)))
    end = 0
    for word in _LABEL_START.finditer(lower):
        found = _LABELLED.match(text, word.start()) if word.start() >= end else None
        if found and (span := _value(found)) and _labels_a_secret(found, *span):
            end = span[1]
            yield span


def _value(found: re.Match[str]) -> Span | None:
    """The value without its quotes or the sentence's punctuation. None for a variable or a placeholder."""
    if found.groupdict().get("quoted"):
        start, end = found.span("quoted")
    else:
        start = found.start("bare")
        end = start + len(found["bare"].rstrip(".,;:)\\"))
    return (start, end) if end > start and not _STAND_IN.fullmatch(found.string, start, end) else None


def _labels_a_secret(found: re.Match[str], start: int, end: int) -> bool:
    """The less a label says, the more its value must look like a secret."""
    text, link, value = found.string, found["link"].strip(" *"), found.string[start:end]
    before = _NAME.search(text, max(0, found.start() - 64), found.start())
    prefix = before[0] if before else ""
    if len(value) < 4 or value.startswith(("-", "**", "2>")) or _ABOUT_A_SECRET.search(found["suffix"] or ""):
        return False
    if found["bare"] and found["link"].startswith(" ") and _EXPRESSION.fullmatch(value):  # `token = lexer.next()`
        return False
    assigned, flag = link in ("=", ":", ":=", "=>"), prefix.startswith("--") and not prefix.startswith("--no-")
    random = bool(_RANDOM.match(value[:200])) and not _PATH_OR_CODE.fullmatch(value)
    if found["vague"]:
        label = found["vague"]
        if prefix[-1:].isalpha() and not label[0].isupper():  # "monkey", "bypass"
            return False
        if assigned and prefix.isupper() and label.isupper():
            return True
        if prefix:
            return random and (assigned or flag)
        if label.lower() == "key":
            return random and len(value) >= 16
        return random and assigned and (link != ":" or bool(found["quoted"]))
    if flag or (assigned and (link != ":" or found["quoted"] or prefix.isupper())):
        return True
    if found["plain"] and link and (found["quoted"] or (assigned and _NO_MORE_WORDS.match(text, end))):
        return True
    return random
