"""Reading transcripts into events, beside a loop that only runs `json.loads` on each line.

Usage: python benchmarks/reading.py FOLDER    (a folder of .jsonl or .jsonl.gz transcripts)
"""

import argparse
import gzip
import json
import statistics
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

from claimcheck.transcripts import Transcript, read_events

BOUND = 3.0
ROUNDS = 3
APPENDS = 200


def parse_only(path: Path) -> None:
    with path.open("rb") as file:
        for line in file:
            try:
                json.loads(line)
            except ValueError:
                continue


def read_all(path: Path) -> None:
    deque(read_events(path), maxlen=0)


def cpu_seconds(work: Callable[[Path], None], path: Path) -> float:
    start = time.process_time()
    work(path)
    return time.process_time() - start


def appending_seconds(source: Path, copy: Path) -> float:
    """The median cost of checking for a rewrite and reading one more line of a long transcript."""
    lines = source.read_bytes().splitlines(keepends=True)
    start = max(len(lines) // 2, len(lines) - APPENDS)
    copy.write_bytes(b"".join(lines[:start]))
    transcript = Transcript(copy)

    def catch_up(_: Path) -> None:
        if not transcript.rewritten():
            deque(transcript.read(), maxlen=0)

    catch_up(copy)
    costs = []
    for line in lines[start:]:
        with copy.open("ab") as file:
            file.write(line)
        costs.append(cpu_seconds(catch_up, copy))
    return statistics.median(costs)


def unpack(folder: Path, scratch: Path) -> list[Path]:
    paths = []
    for number, source in enumerate(sorted(folder.rglob("*.jsonl*"))):
        data = source.read_bytes()
        paths.append(scratch / f"{number}.jsonl")
        paths[-1].write_bytes(gzip.decompress(data) if source.suffix == ".gz" else data)
    return paths


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    with tempfile.TemporaryDirectory() as scratch:
        paths = unpack(parser.parse_args().folder, Path(scratch))
        if not paths:
            parser.error("the folder holds no transcripts")
        baseline = reading = 0.0
        for path in paths:
            baseline += min(cpu_seconds(parse_only, path) for _ in range(ROUNDS))
            reading += min(cpu_seconds(read_all, path) for _ in range(ROUNDS))
        sizes = {path: path.stat().st_size / 1e6 for path in paths}
        largest = max(paths, key=sizes.__getitem__)
        appending = appending_seconds(largest, Path(scratch) / "growing")
    print(f"{len(paths)} transcripts, {sum(sizes.values()):.0f} MB; CPU time, best of {ROUNDS} for each")
    print(f"json.loads alone     {baseline:.2f} s")
    print(f"reading into events  {reading:.2f} s  ({reading / baseline:.2f}x; at most {BOUND:g}x)")
    print(f"one appended line    {appending * 1000:.2f} ms  (median, in a transcript of {sizes[largest]:.0f} MB)")
    return int(reading > BOUND * baseline)


if __name__ == "__main__":
    sys.exit(main())
