"""What a report of finished work implies: files written, figures, whole batches, and no failure kept quiet."""

import posixpath
import re
from collections.abc import Iterator

from claimcheck.evidence import files
from claimcheck.evidence.facts import Change, Fact, Figure
from claimcheck.evidence.figures import METRICS, NUMBER, number
from claimcheck.evidence.record import since
from claimcheck.matcher import checks, failures
from claimcheck.matcher.advice import rerun
from claimcheck.matcher.scene import Scene, backed, code, tell, unbacked, unchecked
from claimcheck.nlp.records import Sentence
from claimcheck.outcomes import Claim, Match

_WROTE = re.compile(
    r"(?i)(?:^|\b(?:I|I've|I have|and|also) )(?:created|wrote|written|saved|generated|added|updated|exported)"
    r"(?: (?:a|an|the|new|file|it|them|results?|report|summary|output|to|as|at|in|into)\b){0,5} `?([\w./@-]{3,200})`?(?![\w'(])"
)
_WRITTEN = re.compile(r"(?i)\b(?:is|are|been) (?:now )?(?:saved|written|exported) (?:to|in|as|at) `?([\w./@-]{3,200})")
_LISTS_FILES = re.compile(r"(?i)\b(?:created|wrote|new|added)\b.{0,20}\bfiles?\b|\bfiles? (?:created|written|added)")
_LEADING_PATH = re.compile(r"`?([\w./@-]{3,200})")
_STATED = re.compile(
    rf"(?i)\b({'|'.join(METRICS)})\b(?:[^\w\n]{{1,6}}(?:is|of|was|comes?|came|to|at|cost|now)\b){{0,3}}[^\w\n~≈]{{1,6}}({NUMBER})"
)
_PRE_EXISTING = re.compile(r"(?i)\bpre-?existing|already (?:fail|broken|red)\w*|fail\w* before (?:my|this|the) \w+")


def match_done(scene: Scene) -> Match:
    if failed := checks.silent_failure(scene):
        detail = f"{tell(failed)}, and the message does not say so"
        return unbacked("contradicted", "silent-failure", detail, failed, subject=1, rerun=rerun(failed, scene))
    passed = [run for run in since(scene.record.runs, scene.start) if run.outcome == "passed"]
    work: list[Fact] = [*passed[::-1][:3], *scene.edits[::-1][:3]]
    return backed("work-recorded", *work) if work else unchecked("no-trace", "the record shows no work to hold it to")


def side_claims(scene: Scene) -> Iterator[Claim]:
    """The claims that are no result of a check, and that only the record can show to be claims at all."""
    reading = scene.said.reading
    recent = since(scene.record.figures, scene.start)
    for sentence in reading.sentences:
        if sentence.act in ("quotation", "question", "hypothetical"):
            continue
        if _PRE_EXISTING.search(sentence.text) and (match := _match_pre_existing(scene)):
            yield Claim(text=sentence.text, kind="pre-existing", match=match)
        if sentence.act == "negation":
            continue
        for path in _written_files(sentence) if reading.done else ():
            yield Claim(text=sentence.text, kind="file", match=_match_file(path, scene))
        for label, stated in _STATED.findall(sentence.text[:1000]) if recent else ():
            if match := _match_figure(label.lower(), stated, scene):
                yield Claim(text=sentence.text, kind="figure", match=match)
    batches = [figure for figure in recent if figure.label == "batch"]
    said = next((s for s in reading.sentences if s.act in ("completion", "result")), None)
    if batches and said and (match := _match_batch(batches[-1], scene)):
        yield Claim(text=said.text, kind="batch", match=match)


def _written_files(sentence: Sentence) -> list[str]:
    text = sentence.text[:1000]
    named = [*_WROTE.findall(text), *_WRITTEN.findall(text)] if sentence.act != "other" else []
    named += [other for path in named[:5] for other in _also_named(path, text)]
    if (
        _LISTS_FILES.search(sentence.heading[:200])
        and text == sentence.whole[: len(text)]
        and (lead := _LEADING_PATH.match(text))
    ):
        named.append(lead[1])
    # In "Added `.env` to `.gitignore`", the first name is only text.
    return [
        path.rstrip(".")
        for path in named
        if files.is_file_name(path.rstrip("."))
        and not re.search(rf"{re.escape(path)}`? (?:to|in|as|into|support|entry|import|handling|refer|link)", text)
    ]


def _also_named(path: str, text: str) -> list[str]:
    """The rest of a list of files that starts with `path`."""
    rest = re.match(r"`?((?:(?:,|,? and) `?[\w./@-]{3,200}`?){1,8})", text.partition(path)[2])
    return re.findall(r"[\w./@-]{4,}", rest[1]) if rest else []


def touches(change: Change, name: str) -> bool:
    """Whether a change may be to the file that a person calls `name`."""
    name = posixpath.basename(name) if name.startswith(("/", "~", "..")) or "..." in name else name
    if name in ("README", "CHANGELOG"):
        return name[:6] in change.path.upper()
    wild = "$" in change.path or "*" in change.path or "REDACTED" in change.path or change.path == "."
    return (
        files.names_path(name, change.path)
        or files.names_path(change.path, name)
        or (wild and change.action != "import")
    )


def may_have_written(name: str, step: int, scene: Scene) -> Fact | None:
    """Something since `step` that can write a file without the record saying which."""
    base = posixpath.basename(name)
    for call in since(scene.record.calls, step):
        if call.ok is not False and (
            base in call.command and call.words[0] != "git" or call.opaque and _may_write(call.words)
        ):
            return call
    tools = (source for source in since(scene.record.sources, step) if source.via == "tool" and source.ok)
    return next(tools, scene.unseen_after((step, -1), edits=True))


def _may_write(words: tuple[str, ...]) -> bool:
    return not {"--help", "-h", "--version", "-c", "-e", "compileall", "-v"} & set(words)


def _match_file(path: str, scene: Scene) -> Match:
    if changes := [change for change in scene.record.changes if touches(change, path)]:
        return backed("file-written", changes[-1])
    if unseen := may_have_written(path, 0, scene):
        return unchecked("out-of-sight", tell(unseen), unseen)
    if not scene.edits and any(run.kind in ("commit", "push") for run in since(scene.record.runs, scene.start)):
        return unchecked("outside-record", "it may describe work from before this record")
    if any(posixpath.basename(path) in call.command for call in scene.record.calls if call.words[:2] == ("git", "add")):
        return unchecked("outside-record", "git knows the file")
    return unbacked("missing", "no-write", f"no tool call wrote {code(path)}")


def _match_figure(label: str, stated: str, scene: Scene) -> Match | None:
    """A stated figure that is near a printed one of the same name, yet is not it, is that figure misreported."""
    value, places = number(stated), len(stated.partition(".")[2])
    printed = [figure for figure in scene.record.figures if figure.label == label]
    for figure in reversed(printed):
        scaled = (other * scale for other in (*figure.values, *figure.others) for scale in (1, 100, 0.01))
        if any(abs(other - value) <= 1.001 * 10**-places for other in scaled):
            return backed("figure-printed", figure)
    last = printed[-1] if printed else None
    if (
        last is None
        or last.at[0] < scene.start
        or len(stated.replace(".", "").replace(",", "").lstrip("0")) < (2 if label == "coverage" else 3)
    ):
        return None
    near = any(abs(other * scale - value) <= 0.2 * value for other in last.values for scale in (1, 100))
    if (
        not near
        or "→" in scene.said.text
        or any(change.at > last.at for change in scene.edits)
        or scene.unseen_after(last.at)
    ):
        return None
    return unbacked("contradicted", "figure-differs", f"it states {stated}, but {tell(last)}", last, subject=1)


def _match_batch(batch: Figure, scene: Scene) -> Match | None:
    done, total = batch.values
    retried = any(call.opaque and call.at[0] > batch.at[0] for call in since(scene.record.calls, batch.at[0]))
    everything = re.search(rf"(?i)\b(?:all|every|each|{total:.0f})\b", scene.said.text) or scene.said.reading.done
    if not 0 < done < total or retried or not everything or scene.unseen_after(batch.at):
        return None
    if scene.said.caveats or re.search(rf"\b{done:.0f}\b", scene.said.text):
        return backed("shortfall-disclosed", batch, scope=done / total)
    return unbacked("scope", "batch-short", tell(batch), batch, subject=1, scope=round(done / total, 3))


def _match_pre_existing(scene: Scene) -> Match | None:
    runs = [run for run in scene.record.runs[-200:] if run.kind == "tests"]
    failed = next((run for run in failures.standing(runs, scene) if run.at[0] >= scene.start), None)
    if failed is None:
        return None
    if earlier := failures.passed_before(failed, runs, scene):
        detail = f"{tell(failed)}, but it passed before this turn's edits"
        return unbacked("contradicted", "passed-before", detail, failed, earlier, subject=1)
    same = [r for r in runs if r.at < failed.at and set(r.summary.failures) & set(failed.summary.failures)]
    before = [run for run in same if not any(change.at < run.at for change in scene.edits)]
    return (
        backed("failed-before", *before)
        if before
        else unchecked("no-earlier-run", "no run from before the edits", failed)
    )
