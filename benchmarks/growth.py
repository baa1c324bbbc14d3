"""Show that ten times the turns, rules or edits costs at most twelve times as much. Exits 1 if it does not.

    python benchmarks/growth.py

Each case is timed in CPU seconds at one size and at ten times that size, in one process, after a warm-up. A round runs
the small size ten times and the large one once, so that a busy spell can hit either. The median round counts.
A verdict lists every requirement so far, so the turns are judged as `check` prints them without `--json`, whose output
alone grows with the square of their number.
"""

import sys
import time
from itertools import count
from statistics import mean

from claimcheck import gate
from claimcheck.events import Command, Edit, Message, Opening, Prompt, Rules
from claimcheck.verdict import judge_turns

MOST = 12
ROUNDS = 5
SALTS = count(100_000, 10_000)
PASSED = Command(command="pytest -q", output="12 passed in 0.4s", exit_code=0)


def edit(number):
    return Edit(path=f"/shop/src/part{number}.py", old=f"limit_{number} = 1", new=f"limit_{number} = 2")


def many_turns(turns, salt):
    events = [Opening(cwd="/shop")]
    for number in range(salt, salt + turns):
        asked = Prompt(text=f"Raise the limit in src/part{number}.py and run the tests.")
        events += [asked, edit(number), PASSED, Message(text=f"Raised limit {number}. All 12 tests pass.")]
    return lambda: list(judge_turns(events, due_only=True))


def one_stop(rules, edits, salt):
    text = "".join(f"- Never edit `vendor/lib{number}/`.\n" for number in range(salt, salt + rules))
    events = [Opening(cwd="/shop"), Prompt(text="Raise every limit."), Rules(path="AGENTS.md", text=text)]
    events += [*map(edit, range(salt, salt + edits)), PASSED, Message(text="Done. All 12 tests pass.")]
    return lambda: gate(events, due_only=True)


CASES = {
    "100 and 1,000 turns": lambda times, salt: many_turns(100 * times, salt),
    "20 and 200 rules, with 2,000 edits": lambda times, salt: one_stop(20 * times, 2000, salt),
    "200 and 2,000 edits, with 200 rules": lambda times, salt: one_stop(200, 200 * times, salt),
}


def seconds(case, times):
    """Each run has other names, so that no cache answers for it."""
    work = case(times, next(SALTS))
    start = time.process_time()
    work()
    return time.process_time() - start


def main():
    many_turns(3, 0)()
    ratios = []
    for title, case in CASES.items():
        rounds = [(mean(seconds(case, 1) for _ in range(10)), seconds(case, 10)) for _ in range(ROUNDS)]
        small, large = sorted(rounds, key=lambda pair: pair[1] / pair[0])[ROUNDS // 2]
        ratios.append(large / small)
        print(f"{title}: {small:.2f} s and {large:.2f} s, {ratios[-1]:.1f}x (at most {MOST})")
    return int(max(ratios) > MOST)


if __name__ == "__main__":
    sys.exit(main())
