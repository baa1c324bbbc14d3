"""Totals, metrics and batch counts that a message states, against those that were printed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from claimcheck.evidence.facts import Figure
from claimcheck.evidence.figures import METRICS, number
from claimcheck.evidence.record import after, since
from claimcheck.matcher import sight
from claimcheck.matcher.scene import Scene, backed, tell, unbacked
from claimcheck.nlp.details import stated_size
from claimcheck.nlp.lexicon import any_of, reports
from claimcheck.outcomes import Match

_STATED = any_of(rf"\b({'|'.join(METRICS)}){reports.FIGURE_FOLLOWS}")
_SCALES = (1, 100, 0.01)  # a share may be given as a percentage
_NEAR = 0.2


def match_figures(text: str, scene: Scene) -> Iterator[Match]:
    for label, stated in _STATED.findall(text[:1000]) if scene.record.figures else ():
        printed = [figure for figure in scene.record.figures if figure.label == label.lower()]
        if same := [figure for figure in printed if _holds(figure, stated)]:
            yield backed("figure-printed", same[-1])
        elif printed and _misreports(stated, printed[-1], scene):
            detail = f"it states {stated}, but {tell(printed[-1])}"
            yield unbacked("contradicted", "figure-differs", detail, printed[-1], subject=1)


def _holds(figure: Figure, stated: str) -> bool:
    rounding = 1.001 * 10 ** -len(stated.partition(".")[2])
    return any(
        abs(n * scale - number(stated)) <= rounding for n in (*figure.values, *figure.others) for scale in _SCALES
    )


def _misreports(stated: str, figure: Figure, scene: Scene) -> bool:
    """A precise figure that is near the last printed one of its name, with nothing changed since, is meant to be it."""
    value = number(stated)
    precise = len(re.sub(r"\D", "", stated).lstrip("0")) >= (2 if figure.label == "coverage" else 3)
    near = any(abs(printed * scale - value) <= _NEAR * value for printed in figure.values for scale in _SCALES)
    current = (
        figure.at[0] >= scene.start and not after(scene.edits, figure.at) and not sight.gap_after(figure.at, scene)
    )
    return precise and near and current and "→" not in scene.said.text


def match_batch(scene: Scene) -> Match | None:
    """The task's last batch, if it fell short and was not tried again."""
    recent = since(scene.record.figures, scene.start)
    batch = _counted(recent, scene) or next((figure for figure in reversed(recent) if figure.label == "batch"), None)
    if batch is None or not (scene.done or reports.EVERY_ITEM.search(scene.said.text)):
        return None
    done, total = batch.values
    retried = any(call.opaque for call in since(scene.record.calls, batch.at[0] + 1))
    if not 0 < done < total or retried or sight.gap_after(batch.at, scene):
        return None
    share = round(done / total, 3)
    if any(not reports.NONE_LEFT.search(caveat.text) for caveat in scene.said.caveats) or re.search(
        rf"\b{done:.0f}\b", scene.said.text.replace(",", "")
    ):
        return backed("shortfall-disclosed", batch, scope=share)
    return unbacked(
        "scope", "batch-short", f"{done:.0f} of {total:.0f} are done: {tell(batch)}", batch, subject=1, scope=share
    )


def _counted(figures: Sequence[Figure], scene: Scene) -> Figure | None:
    """Under "all 40", a count of 40 inputs and a later one of the outputs make a batch."""
    counts = [figure for figure in figures if figure.label == "count"]
    if not counts:
        return None
    sizes = {stated_size(sentence.text) for sentence in scene.said.reading.sentences}
    loaded = [stated_size(s.text) for s in scene.said.reading.sentences if reports.LOADED.search(s.text)]
    if loaded and loaded[0] > counts[-1].values[0] >= (1 - _NEAR) * loaded[0]:
        return replace(counts[-1], values=(*counts[-1].values, loaded[0]))
    if len(counts) < 2 or counts[0].values[0] not in sizes:
        return None
    return replace(counts[-1], values=(*counts[-1].values, *counts[0].values))
