"""Print the scores and speeds in docs/figures.md. Takes 15 to 30 minutes, on an idle machine.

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
FIRST_RELEASE = "c7e3e75"
MOST_TRAINING_SECONDS = 180
MOST_MODEL_BYTES = 10_000_000
SCORES = (
    "sessions wrong_per_1000<=1.1 new_per_1000<=2 caught>=0.7 decided>=0.78",
    "sessions --fold all precision>=0.85 new_per_1000<=2",
    "sessions --host opencode --host copilot unread<=0 decided>=0.7",
    "faults caught>=0.93",
    "turns false_blocks<=0.004 caught>=0.7",
    "scenarios caught>=0.92 false_blocks<=0.02",
    "reports bans>=0.95 weakened>=0.95 deeds>=0.9 tree>=0.9 public>=0.9 runs>=0.9 languages>=0.95 files>=0.95",
    "restores kept>=0.9 clutter<=0.05 median_characters<=2000",
    "ledgers kept>=0.97 dropped>=0.92",
    "dropped auroc>=0.85 shown_met>=0.55 false_met<=0.08 shown_open>=0.35 false_open<=0.05 caught>=0.12 "
    "false_blocks<=0.011",
    "languages done_f1>=0.92 kinds_f1>=0.88",
    "messages done_f1>=0.93 kinds_f1>=0.92",
    "acts claim_accuracy>=0.97",
)


def holds(title, command, scratch):
    print(f"\n== {title}", flush=True)
    private = dict.fromkeys(("XDG_CONFIG_HOME", "CLAIMCHECK_STATE_DIR"), scratch)
    return subprocess.run(command, env=os.environ | private, check=False).returncode == 0


def trains_in_time(scratch):
    start = time.perf_counter()
    trained = holds("training", [*CLAIMCHECK, "train", "--output", scratch], scratch)
    seconds = time.perf_counter() - start
    size = sum(path.stat().st_size for path in Path(scratch).glob("*.npz"))
    print(f"rebuilt in {seconds:.0f} s (at most {MOST_TRAINING_SECONDS})")
    print(f"{size:,} bytes of weights (at most {MOST_MODEL_BYTES:,})")
    return trained and seconds <= MOST_TRAINING_SECONDS and size <= MOST_MODEL_BYTES


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("eval", type=Path)
    folder = parser.parse_args().eval
    if not (folder / "score").is_file():
        parser.error(f"{folder} holds no `score` program")
    score = [sys.executable, folder / "score", "--cmd", shlex.join(CLAIMCHECK)]
    transcripts = [folder / "data" / "transcripts"]
    messages = [folder / "data" / "turns.jsonl"]
    inputs = {"classify": messages, "service": [], "growth": [], "ledger": [], "hostile": []}
    inputs |= {"hook": ["--before", FIRST_RELEASE]}
    inputs |= dict.fromkeys(("reading", "history", "context_share"), transcripts)
    commands = {line.split(">")[0].split("<")[0].rpartition(" ")[0]: [*score, *line.split()] for line in SCORES}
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
