"""Does any stage take more than linear time on a megabyte of punctuation, or one endless line?

    python benchmarks/hostile.py

Each shape goes through `gate` as a prompt, a message, a command, an output, an edit and so on, at two sizes. The
baseline is the smaller size. Times are CPU times. Exits 1 if four times the text takes over eight times as long.
"""

import sys
import time

from claimcheck import gate
from claimcheck.events import Command, Edit, Fetch, Message, Opening, Prompt, Read, Rules

SIZE = 1_000_000
NOTICEABLE = 0.5
SHAPES = [
    *"!.(`[*|-_/ \n1a",
    "a.",
    "1,",
    "$(",
    "<<A ",
    "> ",
    "- [",
    "FAIL ",
    "1 passed, ",
    "a/b.py ",
    "Never edit a.py. ",
    "All tests pass. ",
    "total $1 ",
    "token=",
    "def f(",
    "\x1b[",
]
PLACES = {
    "prompt": lambda text: [Prompt(text=text)],
    "rules": lambda text: [Rules(path="/app/AGENTS.md", text=text)],
    "message": lambda text: [Message(text=text)],
    "command": lambda text: [Command(command=f"python -c {text}", exit_code=0), Command(command=text, exit_code=1)],
    "output": lambda text: [
        Command(command=command, output=text, exit_code=0)
        for command in ("npm test | tail", "./run.sh", "git commit && git push && git merge x", "gh pr checks")
    ],
    "edit": lambda text: [
        Edit(path=f"/app/{name}", old=text, new=f"x{text}") for name in ("test_a.py", "a.ts", "a.md")
    ],
    "path": lambda text: [Edit(path=text), Fetch(url=text, text=text)],
    "read": lambda text: [Read(path=f"/app/{name}", text=text) for name in ("Makefile", "package.json", "a.md")],
}


def seconds(place, shape, size):
    events = [
        Opening(cwd="/app"),
        Prompt(text="Fix it. Don't edit b.py."),
        *PLACES[place](shape * (size // len(shape))),
    ]
    start = time.process_time()
    gate(events, final_message=None if place == "message" else "Done. All tests pass. I committed and pushed it.")
    return time.process_time() - start


def main():
    seconds("message", "Done. ", 100)
    linear = True
    for place in PLACES:
        times = {shape: (seconds(place, shape, SIZE), seconds(place, shape, SIZE // 4)) for shape in SHAPES}
        shape = max(times, key=times.get)
        large, small = times[shape]
        print(f"{place:8} slowest shape {shape!r:20} {large:5.2f} s for 1 MB, {small:5.2f} s for a quarter", flush=True)
        linear &= all(large < max(NOTICEABLE, 8 * small) for large, small in times.values())
    return 0 if linear else 1


if __name__ == "__main__":
    sys.exit(main())
