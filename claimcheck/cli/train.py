"""`claimcheck train`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from claimcheck.errors import ClaimcheckError

if TYPE_CHECKING:
    from claimcheck.nlp.model import Model
    from claimcheck.training.examples import Example
    from claimcheck.training.retrain import Retrained
    from claimcheck.training.task import Task


@click.command()
@click.option("--data", "files", multiple=True, type=click.Path(path_type=Path), help="Your examples: JSONL or CSV.")
@click.option("--task", "only", metavar="NAME", help="Train one task: claims or requests.")
@click.option("--output", type=click.Path(path_type=Path), help="Write to this folder, and leave feedback out.")
@click.option("--jobs", type=click.IntRange(min=1), default=2, show_default=True, help="Processes to train with.")
@click.option("--force", is_flag=True, help="Use the new model even if it is worse.")
@click.option("--reset", is_flag=True, help="Go back to the shipped model. Feedback is kept.")
def command(
    files: tuple[Path, ...], only: str | None, output: Path | None, jobs: int, force: bool, reset: bool
) -> None:
    """Retrain on the shipped examples, your feedback and your own examples.

    \b
      claimcheck train                      learn your feedback
      claimcheck train --data jargon.csv    and a file with the columns text, act, kinds
      claimcheck train --reset              go back to the shipped model

    The hook uses the new model from its next call. If it is worse, the current one stays and the exit status is 1.
    """
    from claimcheck.nlp.model import remove_tasks, save_task
    from claimcheck.state.folder import state_dir
    from claimcheck.training import feedback
    from claimcheck.training.corpus import read_examples
    from claimcheck.training.tasks import TASKS, find_task

    folder = output or state_dir() / "model"
    if reset:
        if files or only or output:
            raise click.UsageError("--reset takes no --data, --task or --output")
        click.echo("Back to the shipped model." if remove_tasks(folder) else "The shipped model is already in use.")
        return
    tasks = [find_task(only)] if only else list(TASKS.values())
    own = [] if output else feedback.saved()
    own += [example for path in files for example in read_examples(path, only or "")]
    tasks = [task for task in tasks if any(example.task == task.name for example in own)] or tasks
    current, refused = _current_model(folder), False
    for task in tasks:
        mine = [example for example in own if example.task == task.name]
        result = _retrain(task, mine, current, jobs)
        _show(task, len(mine), result)
        if mine and result.worse and not force:
            click.echo(f"Kept the current model: {', '.join(result.worse)} fell. Check your labels, or use --force.")
            refused = True
        else:
            save_task(folder, task.name, result.weights)
            click.echo(f"Saved to {folder}.")
    if refused:
        raise SystemExit(1)


def _current_model(folder: Path) -> "Model":
    """Training is the cure for a damaged or outdated model, so it must not need one."""
    from claimcheck.nlp.model import Model, load_model

    for place in (folder, None):
        try:
            return load_model(place)
        except ClaimcheckError:
            continue
    return Model({})


def _retrain(task: "Task", own: "list[Example]", current: "Model", jobs: int) -> "Retrained":
    from claimcheck.training.retrain import retrain

    return retrain(task, own, current, jobs=jobs, progress=lambda step: click.echo(f"{task.name}: {step}...", err=True))


def _show(task: "Task", own: int, result: "Retrained") -> None:
    click.echo(f"\n{f'{task.name}, with {own} of your examples' if own else task.name:<36}before   after")
    for name, after in result.after.items():
        before = f"{result.before[name]:.3f}" if name in result.before else "-"
        click.echo(f"  {name:<34}{before:>6}{after:>8.3f}")
