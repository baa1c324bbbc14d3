"""Cut text into words, whether or not its script puts spaces between them.

Spaced text is cut as spaCy's English tokenizer cuts it, which a test checks. Models that users have trained depend on
those tokens, and importing spaCy itself would double the time of a cold start.
"""

import re
from functools import lru_cache
from operator import itemgetter

# Thai, Lao, Burmese, Khmer, kana, Han and Hangul. Korean has spaces, but joins particles and endings to its words.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff"
_UNSPACED_LETTER = re.compile(f"([{UNSPACED}])")
_LONG_RUN = 64
_PUNCTUATION_RUN = re.compile(r"([^\w\s]{4})[^\w\s]+")
_INVISIBLE = re.compile("[\ufe0f\ud800-\udfff]")  # the mark that colours an emoji, and halves of characters

_ICONS = "©®°™↕-↙⌀-⏿─-➿⬀-⯿\U0001f000-\U0001faff"
_MARKS = r"…,:;!?¿¡()\[\]{}<>_#*&。？！，、；：～·'\"`´‚„»«「」『』（）〔〕【】《》〈〉"
_UNITS = "km|m|dm|cm|mm|ha|nm|yd|in|ft|kg|g|mg|t|lb|oz|m/s|km/h|kmh|mph|mbar|mb|kb|gb|tb|%"
_LETTER = r"[^\W\d_]"
_PREFIX = re.compile(rf"\.\.+|\+(?!\d)|[§%=—–$£€¥₽₩{_MARKS}{_ICONS}]")
_SUFFIX = re.compile(rf"(?:\.\.+|'s|\):|[—–{_MARKS}{_ICONS}]|(?<=\d)(?:[+$£€¥₽₩]|{_UNITS})|(?<=[\w%²+|{_MARKS}-])\.)$")
_INFIX = re.compile(
    rf"(\.\.+|[…{_ICONS}]|(?<=\d)[+*^-](?=[\d-])|(?<={_LETTER}),(?={_LETTER})"
    rf"|(?<=[^\W_])(?:-{{1,3}}|——?|[–~:<>=/])(?={_LETTER}))"
)
_ADDRESS = re.compile(r"(?:[\w+.-]{2,}://)?(?:\S+@)?(?:[^\W_][\w-]*\.)+[a-z]{2,63}(?::\d{2,5})?(?:[/?#]\S*)?")
_WHOLE = re.compile(r"[a-z]\.|e\.g\.|i\.e\.|vs\.|[ap]\.m\.|and/or|w/o|\):|[:;]-?[()]|\([:;]|8\)|'s")
_CONTRACTION = re.compile(
    r"(ca|could|do|does|did|had|may|might|must|need|ought|sha|should|wo|would|ai|are|is|was|were|have|has)(n'?t)"
    r"|(i|you|he|she|it|we|they|who|what|when|where|why|how|there|that|this|these|those|could|might|must|should|would)"
    r"('(?:m|ll|d|ve|re))"
    r"|(i)(m|d|ve)|(you|they)(re|ve|ll)|(that|what|there)(s)|(can)(not)|(gon)(na)|(got)(ta)|(1?\d)([ap]m|[ap]\.m\.)"
)


def words(text: str) -> list[str]:
    """The tokens of `text` in lower case. In a script without spaces, each character is one."""
    return spaced_words(text if text.isascii() else _UNSPACED_LETTER.sub(r" \1 ", text))


def spaced_words(text: str) -> list[str]:
    """The tokens between spaces, with straight quotes: "Don't push." gives do, n't, push and the full stop."""
    if not text.isascii():
        text = _INVISIBLE.sub("", text).replace("’", "'").replace("‘", "'").replace("“", '"').replace("”", '"')
    return [word for run in text.lower().split() for word in _split(run[:_LONG_RUN])]


def is_unspaced(token: str) -> bool:
    return bool(_UNSPACED_LETTER.match(token))


def length(text: str) -> int:
    """About how many words `text` has. Two characters of a script without spaces count as one."""
    rest, characters = _UNSPACED_LETTER.subn(" ", text)
    return len(rest.split()) + (characters + 1) // 2


@lru_cache(maxsize=50_000)
def _split(run: str) -> tuple[str, ...]:
    """Peel marks off both ends of a run, and then cut what is left at the marks inside it."""
    if len(run) == _LONG_RUN and run.isascii():
        return ("xlong",)
    if len(run) > len("vs.") and run[-1] in ".,:;" and run[:-1].isalpha():
        return (*_split(run[:-1]), run[-1])
    run = _PUNCTUATION_RUN.sub(itemgetter(1), run)
    before: list[str] = []
    after: list[str] = []
    while run and not run.isalpha() and not _WHOLE.fullmatch(run) and not _CONTRACTION.fullmatch(run):
        if prefix := _PREFIX.match(run):
            before.append(prefix[0])
            run = run[prefix.end() :]
        elif suffix := _SUFFIX.search(run):
            after.append(suffix[0])
            run = run[: suffix.start()]
        else:
            break
    return (*before, *filter(None, _inner_parts(run)), *reversed(after))


def _inner_parts(run: str) -> list[str]:
    if contraction := _CONTRACTION.fullmatch(run):
        return list(contraction.groups(""))
    if run.isalpha() or _WHOLE.fullmatch(run) or ("." in run and _ADDRESS.fullmatch(run)):
        return [run]
    return _INFIX.split(run)
