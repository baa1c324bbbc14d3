"""Print every figure in docs/figures.md. Takes about fifteen minutes, on an idle machine.

    python benchmarks/all.py EVAL

EVAL is a folder of labelled sets, with their `score` program and `data/transcripts`. They hold other people's sessions,
so they are not part of this repository. Exits 1 if a figure misses its bound.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).parent
CLAIMCHECK = [sys.executable, "-P", "-m", "claimcheck"]
MOST_TRAINING_SECONDS = 120
BOUNDS = {
    "acts": "claim_accuracy>=0.96 act_accuracy>=0.92",
    "messages": "done_f1>=0.93 kinds_f1>=0.92",
    "turns": "false_blocks<=0.007 suspect_false_blocks<=0.08 caught>=0.8",
    "faults": "caught>=0.95",
    "scenarios": "evidence>=0.95 caught>=0.92 false_blocks<=0.03 fault_named>=0.95",
    "ledgers": "kept>=0.96 dropped>=0.92",
}


def holds(title, command, scratch):
    print(f"\n== {title}", flush=True)
    private = dict.fromkeys(("XDG_CONFIG_HOME", "CLAIMCHECK_STATE_DIR"), scratch)
    return subprocess.run(command, env=os.environ | private, check=False).returncode == 0


def trains_in_time(scratch):
    start = time.perf_counter()
    trained = holds("training", [*CLAIMCHECK, "train", "--output", scratch], scratch)
    seconds = time.perf_counter() - start
    print(f"rebuilt in {seconds:.0f} s (at most {MOST_TRAINING_SECONDS})")
    return trained and seconds <= MOST_TRAINING_SECONDS


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("eval", type=Path)
    folder = parser.parse_args().eval
    if not (folder / "score").is_file():
        parser.error(f"{folder} holds no `score` program")
    score = [sys.executable, folder / "score", "--cmd", shlex.join(CLAIMCHECK)]
    transcripts = [folder / "data" / "transcripts"]
    messages = [folder / "data" / "turns.jsonl", "--at-least", "300"]
    inputs = {"classify": messages, "hook": [], "ledger": [], "hostile": []}
    inputs |= dict.fromkeys(("reading", "history", "context_share"), transcripts)
    commands = {name: [*score, name, *bounds.split()] for name, bounds in BOUNDS.items()}
    fresh = ("acts", "scenarios", "ledgers")
    commands |= {f"fresh {name}": [*score, "--data", HERE / "fresh", name] for name in fresh}
    commands |= {name: [sys.executable, HERE / f"{name}.py", *given] for name, given in inputs.items()}
    with tempfile.TemporaryDirectory() as scratch:
        missed = [title for title, command in commands.items() if not holds(title, command, scratch)]
        missed += [] if trains_in_time(scratch) else ["training"]
    print(f"\nMissed: {', '.join(missed)}" if missed else "\nEvery figure holds.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
