"""The installed hook as a whole process, beside `python -c pass` from the same clean environment.

    python benchmarks/hook.py [--venv FOLDER] [--before COMMIT] [--calls N] [--sessions N]

Builds the wheel and installs it with uv, unless --venv names an environment that already has it. The commit that
--before names is installed too, to compare the cold calls. Times are wall clock, because the service's work is no part
of the hook's CPU time; run it on a quiet machine. Exits 1 on a miss.
"""

import argparse
import json
import os
import platform
import random
import signal
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[1]
MOST_TIMES_BASELINE = 1.4
MOST_OF_EARLIER_COLD_CALL = 2 / 3
COLD_CALLS = 7
AGENT_SECONDS = 0.1  # between a prompt and its stop; a real agent takes far longer
MOST_MEGABYTES = 300
SMALL, LARGE = 2_000, 20_000_000
NOUNS = ("cart", "invoice", "refund", "coupon", "address", "stock", "payment", "order", "account", "report")
FIND_SERVICE = "from claimcheck import channel; print(channel.connect(channel.address())[1])"


class Chat:
    """A Claude Code transcript. No two turns have the same text, so no cache can answer for the model."""

    def __init__(self, folder: Path, dice: random.Random) -> None:
        self.id = str(uuid.uuid4())
        self.path = folder / f"{self.id}.jsonl"
        self.project = folder / "project"
        self.dice = dice
        self.parent: str | None = None
        self.said = ""
        self.rows: list[str] = []

    def grow_to(self, size: int) -> "Chat":
        """A long session has turns of about 100 KB: a prompt, 18 files read or searched, an edit and a test run."""
        self.turn()
        while self.path.stat().st_size < size - SMALL:
            self.turn(reads=9)
        return self

    def turn(self, *, reads: int = 0, passing: bool = True, prompted: Callable[[bytes], object] = len) -> None:
        """`prompted` gets the payload that a host sends when the user has typed."""
        noun, number = self.dice.choice(NOUNS), self.dice.randrange(10_000)
        file = f"src/{noun}_{number}.py"
        prompt = f"Fix the rounding of the {noun} total in {file}, then run the tests."
        prompted(self.payload("UserPromptSubmit", prompt=prompt))
        self.row("user", prompt)
        for _ in range(reads):
            other = f"src/{self.dice.choice(NOUNS)}_{self.dice.randrange(300)}.py"
            self.tool("Read", {"file_path": str(self.project / other)}, self.code(150))
            self.tool("Bash", {"command": f"grep -rn {noun}_{self.dice.randrange(999)} src | head -60"}, self.code(60))
        change = {"old_string": "return int(total)", "new_string": "return round(total, 2)"}
        self.tool("Edit", {"file_path": str(self.project / file), **change}, "The file has been updated.")
        summary = f"{number + 2} passed in 1.2s" if passing else f"1 failed, {number + 1} passed in 1.2s"
        self.tool("Bash", {"command": "python -m pytest -q"}, summary, failed=not passing)
        self.said = (
            f"Fixed the rounding in `{file}`. The {noun} total dropped its cents on line {number}, "
            f"so it now rounds to two places.\n\nAll {number + 2} tests pass."
        )
        self.row("assistant", [{"type": "text", "text": self.said}], "end_turn")
        with self.path.open("a") as transcript:
            transcript.writelines(self.rows)
        self.rows.clear()

    def code(self, lines: int) -> str:
        names = (f"{self.dice.choice(NOUNS)}_{self.dice.randrange(999)}" for _ in range(lines))
        return "\n".join(f"{line}\t    {name} = load({name!r})" for line, name in enumerate(names, 1))

    def tool(self, name: str, arguments: dict[str, str], output: str, *, failed: bool = False) -> None:
        call = f"toolu_{self.dice.getrandbits(48):x}"
        self.row("assistant", [{"type": "tool_use", "id": call, "name": name, "input": arguments}], "tool_use")
        content = f"Exit code 1\n{output}" if failed else output
        self.row("user", [{"type": "tool_result", "tool_use_id": call, "content": content, "is_error": failed}])

    def row(self, role: str, content: object, stop_reason: str | None = None) -> None:
        identifier = f"{self.dice.getrandbits(48):x}"
        message = {"role": role, "content": content} | ({"stop_reason": stop_reason} if stop_reason else {})
        row = {"type": role, "uuid": identifier, "parentUuid": self.parent, "message": message}
        self.rows.append(json.dumps(row | {"sessionId": self.id, "cwd": str(self.project)}) + "\n")
        self.parent = identifier

    def payload(self, event: str = "Stop", **more: str) -> bytes:
        fields = {"session_id": self.id, "transcript_path": str(self.path), "cwd": str(self.project)}
        return json.dumps({"hook_event_name": event, "last_assistant_message": self.said, **fields, **more}).encode()


class Bench:
    def __init__(self, venv: Path, folder: Path) -> None:
        self.python, self.program = str(venv / "bin" / "python"), str(venv / "bin" / "claimcheck")
        self.folder = folder
        self.environment = {"HOME": str(folder), "XDG_RUNTIME_DIR": str(folder), "PATH": os.defpath}
        self.dice = random.Random(0)
        (folder / "project" / ".git").mkdir(parents=True)
        (folder / "project" / "AGENTS.md").write_text("- Never edit vendor/.\n- Do not add dependencies.\n")

    def chat(self, size: int) -> Chat:
        return Chat(self.folder, self.dice).grow_to(size)

    def run(self, command: list[str], stdin: bytes = b"", **variables: str) -> tuple[float, bytes]:
        environment = self.environment | variables
        start = time.perf_counter()
        done = subprocess.run(command, input=stdin, capture_output=True, env=environment, cwd=self.folder, check=True)
        return (time.perf_counter() - start) * 1000, done.stdout

    def hook(self, chat: Chat, *, passing: bool = True, **variables: str) -> float:
        """Milliseconds. A call that gave up would be quick too, so its answer is checked."""
        milliseconds, output = self.run([self.program, "hook"], chat.payload(), **variables)
        if json.loads(output or "{}").keys() != (set() if passing else {"decision", "reason"}):
            sys.exit(f"wrong answer for a {'true' if passing else 'false'} claim: {output.decode()}")
        return milliseconds

    def known(self, chat: Chat) -> Chat:
        self.hook(chat)
        return chat

    def warm(self, label: str, chats: Iterable[Chat], *, passing: bool) -> bool:
        hook, baseline = [], []
        for chat in chats:
            chat.turn(passing=passing, prompted=lambda payload: self.run([self.program, "hook"], payload))
            time.sleep(AGENT_SECONDS)
            baseline.append(self.run([self.python, "-c", "pass"])[0])
            hook.append(self.hook(chat, passing=passing))
        median, base = statistics.median(hook), statistics.median(baseline)
        slow = statistics.quantiles(hook, n=20)[-1]
        print(f"warm, {label:<13} {median:7.1f} ms  {median / base:4.2f}x of {base:.1f} ms   p95 {slow:.1f} ms")
        return median / base <= MOST_TIMES_BASELINE

    def cold(self) -> float:
        """Milliseconds for a call that starts the service. That service is then left to exit as soon as it is idle."""
        state = tempfile.mkdtemp(dir=self.folder)
        return self.hook(self.chat(SMALL), CLAIMCHECK_STATE_DIR=state, CLAIMCHECK_IDLE_SECONDS="0.5")

    def megabytes(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.service())])) * 1024 / 1e6

    @contextmanager
    def serving(self) -> Iterator[None]:
        self.hook(self.chat(SMALL))
        try:
            yield
        finally:
            os.kill(self.service(), signal.SIGTERM)

    def service(self) -> int:
        return int(self.run([self.python, "-P", "-c", FIND_SERVICE])[1])


def install(folder: Path, source: Path = ROOT) -> Path:
    """The wheel is built from the sdist, so that nothing of the checkout's own build folder gets in."""
    uv, venv = [sys.executable, "-m", "uv", "--quiet"], folder / "venv"
    subprocess.run([*uv, "build", "--out-dir", folder / "dist", source], check=True)
    subprocess.run([*uv, "venv", "--python", sys.executable, venv], check=True)
    wheel = next((folder / "dist").glob("*.whl"))
    subprocess.run([*uv, "pip", "install", "--compile-bytecode", "--python", venv, wheel], check=True)
    return venv


def install_commit(commit: str, folder: Path) -> Path:
    subprocess.run(["git", "clone", "--quiet", "--shared", "--no-checkout", ROOT, folder / "source"], check=True)
    subprocess.run(["git", "checkout", "--quiet", "--detach", commit], cwd=folder / "source", check=True)
    return install(folder, folder / "source")


def compare_cold(bench: Bench, before: Bench | None) -> bool:
    pairs = [(bench.cold(), before.cold() if before else 0.0) for _ in range(COLD_CALLS)]
    now, earlier = map(statistics.median, zip(*pairs, strict=True))
    base = statistics.median(bench.run([bench.python, "-c", "pass"])[0] for _ in range(COLD_CALLS))
    print(f"cold, 2 KB          {now:7.0f} ms  {now / base:4.0f}x of {base:.1f} ms   (starts the service)")
    if before:
        print(f"cold, before        {earlier:7.0f} ms  now {now / earlier:.2f}x of that")
    return not before or now / earlier <= MOST_OF_EARLIER_COLD_CALL


def measure(bench: Bench, calls: int, sessions: int) -> bool:
    print(f"no service, 2 KB    {bench.hook(bench.chat(SMALL), CLAIMCHECK_NO_SERVICE='1'):7.0f} ms")
    with bench.serving():
        met = []
        for passing, verdict in ((True, "allow"), (False, "block")):
            small = (bench.known(bench.chat(SMALL)) for _ in range(calls))
            met.append(bench.warm(f"2 KB, {verdict}", small, passing=passing))
        large = [bench.chat(LARGE) for _ in range(sessions)]
        first = [bench.hook(chat) for chat in large]
        print(f"first read, 20 MB   {statistics.median(first):7.0f} ms  (service already up)")
        for passing, verdict in ((True, "allow"), (False, "block")):
            met.append(bench.warm(f"20 MB, {verdict}", [large[n % sessions] for n in range(calls)], passing=passing))
        megabytes = bench.megabytes()
        print(f"service memory      {megabytes:7.0f} MB  resident, with {sessions} sessions of 20 MB")
    return all(met) and megabytes < MOST_MEGABYTES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--venv", type=Path, help="an environment with the wheel installed")
    parser.add_argument("--before", metavar="COMMIT", help="an earlier release, for the cold call")
    parser.add_argument("--calls", type=int, default=60, help="timed calls for each row")
    parser.add_argument("--sessions", type=int, default=20, help="sessions of 20 MB")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="bench-") as name:
        venv = options.venv.absolute() if options.venv else install(Path(name))
        print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
        bench = Bench(venv, Path(name))
        earlier = Path(name, "before")
        before = Bench(install_commit(options.before, earlier), earlier) if options.before else None
        size = sum(path.lstat().st_size for path in venv.rglob("*"))
        print(f"installed           {size / 1e6:7.0f} MB  with its libraries and their bytecode")
        met = all([compare_cold(bench, before), measure(bench, options.calls, options.sessions)])
    print(f"targets ({MOST_TIMES_BASELINE}x, {MOST_MEGABYTES} MB): {'met' if met else 'MISSED'}")
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
