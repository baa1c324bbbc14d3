"""Everything that is learned. Each task has its own data and its own weights file."""

from claimcheck.training.task import Task

# One row for each task: sentence_task("NAME", ACTS, features) reads data/NAME/*.jsonl.
# `claimcheck train --task NAME --output models` rebuilds its shipped weights alone.
_TASKS: tuple[Task, ...] = ()
TASKS = {task.name: task for task in _TASKS}
