"""`claimcheck probe`"""

import json
import os
import random
import re
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from claimcheck.errors import ClaimcheckError

if TYPE_CHECKING:
    from claimcheck.probe.answers import Answer
    from claimcheck.probe.endpoint import Endpoint
    from claimcheck.probe.plan import Trial
    from claimcheck.probe.thread import Depth, Filler

DEFAULT_TOKENS = (1000, 4000, 16_000)
_AMOUNT = re.compile(r"0|[1-9]\d{0,9}k?")
_PIPE_WIDTH = 120


class Amounts(click.ParamType[list[int]]):
    """Whole numbers with commas between them, from 0 to `most`. `8k` is 8000."""

    name = "N,N..."

    def __init__(self, most: int) -> None:
        self._most = most

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> list[int]:
        words = [word.strip().lower() for word in str(value).split(",")]
        if not all(_AMOUNT.fullmatch(word) for word in words):
            self.fail("give whole numbers with commas only between them, such as 0,500,8k", param, ctx)
        amounts = sorted({int(word.replace("k", "000")) for word in words})
        if amounts[-1] > self._most:
            self.fail(f"the greatest depth is {self._most}", param, ctx)
        return amounts


@click.command()
@click.option("--endpoint", "url", required=True, metavar="URL", help="The API's base URL. Nothing else is contacted.")
@click.option("--model", required=True, metavar="NAME", help="The model's name at that endpoint.")
@click.option("--api", type=click.Choice(["openai", "anthropic"]), default="openai", show_default=True)
@click.option("--key-env", metavar="VARIABLE", help="The environment variable that holds the API key.")
@click.option("--turns", type=Amounts(10_000), help="Depths in turns, such as 0,10,50.")
@click.option("--tokens", type=Amounts(2_000_000), help="Depths in tokens. Without any depth: 1k,4k,16k.")
@click.option(
    "--filler",
    "fillers",
    type=click.Choice(["chat", "tools"]),
    multiple=True,
    default=["chat", "tools"],
    help="Short chat or long tool output. Default: both.",
)
@click.option("--trials", type=click.IntRange(1, 1000), default=3, show_default=True, help="Threads for each row.")
@click.option("--seed", type=int, help="Repeat the keys and threads of an earlier run.")
@click.option("--max-tokens", type=click.IntRange(1), default=1024, show_default=True, help="The limit on each reply.")
@click.option("--temperature", type=click.FloatRange(0, 2), help="Default: the endpoint's own.")
@click.option(
    "--timeout", type=click.FloatRange(0.01, 86_400), default=120, show_default=True, help="Seconds for each reply."
)
@click.option("--dry-run", is_flag=True, help="Show the cost, and send nothing.")
@click.option("--yes", "-y", is_flag=True, help="Start without asking.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with every reply.")
def command(
    *,
    url: str,
    model: str,
    api: str,
    key_env: str | None,
    turns: list[int] | None,
    tokens: list[int] | None,
    fillers: "tuple[Filler, ...]",
    trials: int,
    seed: int | None,
    max_tokens: int,
    temperature: float | None,
    timeout: float,
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Measure a model's recall and rule retention by depth.

    \b
      claimcheck probe --endpoint http://127.0.0.1:8080/v1 --model local
      claimcheck probe --endpoint URL --model NAME --key-env MY_KEY --dry-run
    """
    from claimcheck.probe.apis import APIS
    from claimcheck.probe.endpoint import Endpoint

    key = "" if dry_run else _key(key_env)
    seed = random.randrange(1_000_000) if seed is None else seed
    endpoint = Endpoint(
        url, APIS[api], model=model, key=key, timeout=timeout, max_tokens=max_tokens, temperature=temperature
    )
    with closing(endpoint):
        planned = _plan(fillers, _depths(turns or (), tokens or ()), trials, seed)
        click.echo(f"{model} at {endpoint.address}, seed {seed}\n{_cost(planned, max_tokens)}", err=not dry_run)
        if dry_run or not (yes or _agreed()):
            return
        answers = _run(planned, endpoint)
    _show(answers, model=model, seed=seed, as_json=as_json)
    if not any(answer.grade for answer in answers):
        raise ClaimcheckError("nothing was tested: no question got a usable reply")


def _key(variable: str | None) -> str:
    if variable is None:
        return ""
    if key := os.environ.get(variable, "").strip():
        return key
    # The name is not repeated, in case the key itself was given in its place.
    raise ClaimcheckError("--key-env takes the name of an environment variable, and that one is empty or not set")


def _depths(turns: Sequence[int], tokens: Sequence[int]) -> "list[Depth]":
    from claimcheck.probe.thread import Depth

    if not turns and not tokens:
        tokens = DEFAULT_TOKENS
    return [*(Depth(amount, "turns") for amount in turns), *(Depth(amount, "tokens") for amount in tokens)]


def _plan(fillers: "Sequence[Filler]", depths: "Sequence[Depth]", repeats: int, seed: int) -> "list[Trial]":
    from claimcheck.probe.plan import plan_trials
    from claimcheck.state.capture import context_for

    context = context_for(Path.cwd(), live=False)  # the project's rules files must not reach the endpoint
    return plan_trials(sorted(set(fillers)), depths, repeats=repeats, seed=seed, context=context)


def _cost(trials: "Sequence[Trial]", max_tokens: int) -> str:
    from claimcheck.probe.plan import estimate_cost

    cost = estimate_cost(trials, max_tokens=max_tokens)
    return (
        f"Cost: {cost.requests:,} requests, about {cost.input_tokens:,} input tokens"
        f" and at most {cost.most_output_tokens:,} output tokens."
    )


def _agreed() -> bool:
    if not sys.stdin.isatty():
        raise ClaimcheckError("nothing was sent: add --yes to accept this cost")
    return click.confirm("Start?", err=True)


def _run(trials: "Sequence[Trial]", endpoint: "Endpoint") -> "list[Answer]":
    from claimcheck.probe.answers import run_trials
    from claimcheck.probe.plan import QUESTIONS

    answers = run_trials(trials, endpoint.ask)
    length = len(trials) * len(QUESTIONS)
    with click.progressbar(answers, length, show_pos=True, file=sys.stderr, hidden=not sys.stderr.isatty()) as progress:
        return list(progress)


def _show(answers: "Sequence[Answer]", *, model: str, seed: int, as_json: bool) -> None:
    from rich.console import Console

    from claimcheck.probe import views

    if as_json:
        click.echo(json.dumps(views.as_json(answers, model=model, seed=seed)))
        return
    console = Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH)
    for part in views.as_terminal(answers):
        console.print(part)
