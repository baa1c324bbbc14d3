import numpy as np
import pytest

from claimcheck.evidence.index import Passage
from claimcheck.matcher.coverage.lines import GAP, Lines, mentions
from claimcheck.nlp.topics import Term


def passage(kind, text, *paths):
    return Passage(at=(0, 0), line=0, actor="agent", kind=kind, text=text, paths=paths)


TASK = [
    passage("prompt", "+make the retry configurable"),
    passage("edit", "-attempt once\n+config retries attempts", "src/retryPolicy.py"),
    passage("command", ""),
    passage("message", "+want me to retry\n+it is configured"),
]


@pytest.mark.parametrize("seen", range(len(TASK) + 1))
def test_a_line_counts_for_its_best_word_however_the_task_is_fed(seen):
    lines = Lines()
    lines.extend(TASK[:seen])
    lines.extend(TASK[seen:])
    hits = lines.holding([Term("retri", ("attempt",)), Term("configur"), Term("absent")])
    assert hits[:, lines.roles != GAP] == pytest.approx(np.array([[1, 0.5, 1, 0], [0, 0, 0.8, 1], [0, 0, 0, 0]]))
    assert not hits[:, lines.roles == GAP].any()


@pytest.mark.parametrize(("name", "found"), [("RETRY_POLICY", True), ("configRetries", True), ("pyLib", False)])
def test_a_name_is_found_within_one_line_or_path(name, found):
    assert mentions(passage("edit", "+config retries", "src/retryPolicy.py", "lib/a.py"), name) is found
