"""The requirements in text that is mostly prose: a plan, a rules file or a long account."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from claimcheck.ledger.message import SORTS
from claimcheck.ledger.records import Requirement, Sort
from claimcheck.ledger.topics import gist
from claimcheck.nlp.model import Model
from claimcheck.nlp.requests.clauses import is_clause
from claimcheck.nlp.requests.read import Clause, read_plan, read_rules_file

_LONG_PROMPT = 14  # clauses
_MOSTLY_REQUESTS = 0.45
_BARE_ITEM = 40  # characters
_LIKELY = 0.35
_CERTAIN = 0.9
_ORDERS = ("command", "negated", "only command", "always command", "modal", "modal not")
_NEGATIVE = re.compile(
    r"(?i)n't|\b(?:not|no|never|nothing|avoid\w*|keep|leave|preserve|stay|remain|forbid\w*|out of|non)\b"
)
_SURE = 0.55  # a document is mostly prose, so a sentence must be more than likely to count
_BACKGROUND = re.compile(
    r"\W*(?:\d+\W+)?(?:context|background|problem|motivation|root cause|current|why|analysis|findings|alternatives?"
    r"|risks?|future|open questions|references?|follow-?ups?|rationale|trade-?offs|expected|examples?|assumptions)\b",
    re.IGNORECASE,
)
_DESCRIBES = re.compile(
    r"(?i)\b(?:flow|verified|investigation|how it works|today"
    r"|no (?:\w+ )?changes?)\W*(?:needed|required)?$"
)
_LISTS_WORK = re.compile(
    r"(?i)\b(?:chang|file|modif|creat|step|task|implement|verif|test|check|valid|accept|require|constraint|rule|scope"
    r"|goal|guard|deliver)"
)
_TERSE = re.compile(r"(?!(?:\w+(?:ed|ing|[^s]s|ly)|[Tt]h(?:e|at)|[Mm]y|[Oo]ur) )[A-Za-z]+(?: \S+){1,7}\.")
_HOST_FOLDERS = frozenset({".claude", ".codex", ".gemini", ".github"})


def plan_steps(text: str, model: Model) -> list[Clause]:
    """The steps, files, checks and rules of a plan, without its background."""
    return [clause for clause in read_plan(text, model) if _binds(clause) and _is_step(clause)]


def _is_step(clause: Clause) -> bool:
    """Under a heading that describes, only an outright ban counts. What gives no order needs a heading that does."""
    if _BACKGROUND.match(clause.heading) or _DESCRIBES.search(clause.heading):
        return clause.form == "negated"
    return clause.form in _ORDERS or bool(_LISTS_WORK.search(clause.lead) or gist(clause.lead).verb)


def without_digressions(clauses: Sequence[Clause]) -> Sequence[Clause]:
    """Of a long prompt that mostly tells, such as a review pasted with no word of warning, only the plain requests."""
    requests = sum(_asking(c) for c in clauses if c.form in (*_ORDERS, "framed", "none") or len(c.text) < _BARE_ITEM)
    if len(clauses) < _LONG_PROMPT or requests > len(clauses) * _MOSTLY_REQUESTS:
        return clauses
    return [c for c in clauses if c.form == "framed" or c.is_order or (c.form in _ORDERS and _asking(c) > _CERTAIN)]


def among_requests(clauses: Sequence[Clause]) -> list[bool]:
    """Which clauses stand in a row of requests, where a doubtful one is likely a request too.

    The row is a list, a sentence of constraints ("a week in Oslo, under $900, by train only") or a terse prompt.
    """
    balance: dict[int, float] = defaultdict(float)
    for clause in clauses:
        balance[clause.series] += _asking(clause) - 1 / 2
    limits = Counter(_row(clause) for clause in clauses if clause.act == "limit" and not is_clause(clause.text))
    asked = {clause.sentence for clause in clauses if clause.act in SORTS}
    sizes = Counter(clause.sentence for clause in clauses)
    # A list that opens with a command and holds no statement is one of things to do.
    to_do = {c.series for c in clauses if c.item == 1 and c.form == "command" and c.act in SORTS}
    to_do -= {c.series for c in clauses if c.form.startswith(("statement", "question")) or _BACKGROUND.match(c.lead)}
    found = []
    for at, clause in enumerate(clauses):
        if limits[_row(clause)] > 1:
            found.append(True)
        elif clause.series:
            is_asked = balance[clause.series] > 0 or clause.series in to_do
            found.append(is_asked and (not at or clauses[at - 1].item != clause.item))
        else:
            follows_request = at > 0 and clauses[at - 1].sentence in asked and sizes[clause.sentence] == 1
            likely = _asking(clause) > _LIKELY and clause.form == "fragment" and clause.text.count(" ") < 8
            is_terse = likely or bool(_TERSE.fullmatch(clause.text))
            found.append(follows_request and len(asked) > 1 and balance[0] > 0 and is_terse)
    return found


def _row(clause: Clause) -> tuple[int, int]:
    return clause.series, 0 if clause.series else clause.sentence


@lru_cache(maxsize=64)
def file_rules(path: str, text: str, model: Model, root: str) -> tuple[Requirement, ...]:
    """The rules in a file, without ids. Work that AGENTS.md or the like asks for is a standing rule."""
    source, folder = locate(path, root)
    lasting = posixpath.basename(source).lower() != "requirements.md"
    found: dict[tuple[str, str], Requirement] = {}
    for clause in filter(_binds, read_rules_file(text, model)):
        sort: Sort = max(SORTS, key=clause.odds.__getitem__)
        if lasting and sort in ("deliverable", "check"):
            sort = "standing"
        elif (
            not lasting and sort == "standing" and not re.search(r"(?i)\b(?:always|every|before|after)\b", clause.text)
        ):
            sort = "deliverable"
        rule = Requirement(
            id="", text=clause.text, sort=sort, source=source, lead=clause.lead, line=clause.line, folder=folder
        )
        found.setdefault((rule.text, rule.lead), rule)
    return tuple(found.values())


def locate(path: str, root: str) -> tuple[str, str]:
    """A rules file's path within the project, and the folder that it governs ("" for all of it)."""
    path, root = posixpath.normpath(path.replace("\\", "/")), root.replace("\\", "/").rstrip("/")
    if root and path.startswith(f"{root}/"):
        path = path[len(root) + 1 :]
    if path.startswith(("/", "../", "~")) or path[1:2] == ":":
        return path, ""
    parts = path.split("/")[:-1]
    own = next((at for at, part in enumerate(parts) if part in _HOST_FOLDERS), len(parts))
    return path, "/".join(parts[:own])


def _binds(clause: Clause) -> bool:
    if clause.text.endswith(":") and not gist(clause.text).topic:
        return False
    if clause.act == "prohibition" and not _NEGATIVE.search(f"{clause.lead} {clause.text}"):
        return False
    return _asking(clause) > (_CERTAIN if clause.form == "statement" and not clause.item else _SURE)


def _asking(clause: Clause) -> float:
    return sum(clause.odds[sort] for sort in SORTS)
