"""The open steps of a plan written in Markdown."""

import re

from claimcheck.nlp.markdown import Block, blocks

_DONE = re.compile(
    r"[✅✔✓☑]|\bDONE\b|(?i:[(\[](?:done|complete|completed|finished)[)\]]|(?:^|[|:—–-] ?)(?:done|completed?)[.!]?$"
    r"|^(?:done|completed):)"
)
_DONE_HEADING = re.compile(r"(?i)(?:already )?(?:done|completed|finished|shipped)(?: (?:steps|tasks|work|so far))?:?")
_STEP_HEADING = re.compile(r"(?i)(?:step|phase|task|milestone) \d")
_LIST_HEADING = re.compile(r"(?i)\b(?:plan|steps|tasks|to[ -]?do|next|remaining)\b")


def open_steps(plan: str) -> list[str]:
    """Its unticked boxes. A plan with no boxes has numbered items or "Step 1" headings, or else a list of tasks."""
    found = [block for block in blocks(plan) if block.kind != "code" and not block.quoted]
    if any(block.checked is not None for block in found):
        return [block.text for block in found if block.checked is False]
    items = [block for block in found if block.kind == "item" and block.depth == 1]
    steps = (
        [block for block in found if block.kind == "heading" and _STEP_HEADING.match(block.text)]
        or [block for block in items if block.ordered]
        or [block for block in items if not block.heading or _LIST_HEADING.search(block.heading)]
    )
    return [block.text for block in steps if not _is_done(block)]


def _is_done(step: Block) -> bool:
    if _DONE.search(step.text):
        return True
    return step.kind == "item" and bool(_DONE.search(step.heading) or _DONE_HEADING.fullmatch(step.heading))
