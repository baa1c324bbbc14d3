"""`claimcheck hook`: pass the host's payload to the resident service, and its answer back.

This runs at every stop, so the warm path imports nothing that Python has not already loaded but `_socket`.
`json` and `socket` alone would double its time.
"""

import _socket
import os
import sys
import time

from claimcheck import __version__

GREETING_SECONDS = 5
ANSWER_SECONDS = 45  # inside the time-out that `install` gives the hosts
PAYLOAD_BYTES = 64 << 20
STOP = b"stop"
_PATH_BYTES = 100  # a socket's path holds 103 bytes on macOS
_PLACES = ("HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME")


def main() -> None:
    """Exit 0 whatever happens: any other status can block the agent."""
    try:
        _leave(answer_stdin())
    finally:
        os._exit(0)


def answer_stdin() -> bytes:
    """The host's JSON, or nothing for a silent pass."""
    try:
        if sys.stdin.isatty():
            return _visible_pass("it reads a host's payload from stdin")
        payload = sys.stdin.buffer.read(PAYLOAD_BYTES + 1)
        if len(payload) > PAYLOAD_BYTES:
            return _visible_pass("the payload is over 64 MiB")
        deadline = time.monotonic() + ANSWER_SECONDS
        answer = _from_service(payload, deadline)
        return _in_process(payload, deadline) if answer is None else answer
    except Exception as error:
        return _visible_pass(f"it failed with {type(error).__name__}")


def address() -> str | None:
    """The socket's path, or None where no service can run.

    The name covers this installation and its state folder, so an upgrade or another home gets a service of its own.
    """
    if not hasattr(_socket, "AF_UNIX") or os.environ.get("CLAIMCHECK_NO_SERVICE", "0") not in ("", "0"):
        return None
    parts = [__version__, __file__, str(os.stat(__file__).st_mtime_ns), _chosen_state()]
    parts += [os.environ.get(name, "") for name in _PLACES]
    name = int.from_bytes(os.fsencode("\0".join(parts))) % 0xFFFFFFFFFFFFFFC5  # a hash that needs no import
    for base in (os.environ.get("XDG_RUNTIME_DIR"), os.environ.get("TMPDIR"), "/tmp"):
        folder = f"{base}/claimcheck-{os.getuid()}"
        path = f"{folder}/{name:016x}"
        if base and base.startswith("/") and len(os.fsencode(path)) <= _PATH_BYTES and _is_private(folder):
            return path
    return None


def connect(path: str) -> "tuple[_socket.socket, int]":
    """A connection that the service is ready to read from, and the service's process id."""
    connection = _dial(path)
    return connection, _greeting(connection)


def exchange(connection: _socket.socket, request: bytes, seconds: float) -> bytes:
    """An answer is one line, so a missing line feed shows that the service died while it wrote."""
    try:
        connection.settimeout(max(seconds, 0.001))
        connection.sendall(request)
        connection.shutdown(_socket.SHUT_WR)
        answer = b""
        while not answer.endswith(b"\n"):
            if not (chunk := connection.recv(1 << 16)):
                raise ConnectionResetError
            answer += chunk
        return answer.strip()
    finally:
        connection.close()


def _from_service(payload: bytes, deadline: float) -> bytes | None:
    """None when the service cannot be had. One that dies in the call is started once more."""
    path = address()
    if path is None:
        return None
    header = "".join(f"{name}={value}\0" for name, value in _environment().items())
    for retry in (False, True):
        if retry:
            time.sleep(0.25)  # a killed service can close this connection before it closes its socket
        try:
            connection = _dial_or_start(path)
            _greeting(connection)
        except ConnectionError:
            continue
        except OSError:
            return None
        try:
            return exchange(connection, os.fsencode(header) + b"\0" + payload, deadline - time.monotonic())
        except TimeoutError:
            return _too_slow()
        except OSError:
            continue
    return None


def _dial_or_start(path: str) -> _socket.socket:
    patience = time.monotonic() + GREETING_SECONDS
    while time.monotonic() < patience:
        try:
            return _dial(path)
        except (FileNotFoundError, ConnectionRefusedError, BlockingIOError):
            from claimcheck.service.launch import start

            if start(path, _chosen_state()):
                return _dial(path)
            time.sleep(0.02)  # another hook is starting it, or it is on its way out
    raise TimeoutError


def _dial(path: str) -> _socket.socket:
    connection = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
    try:
        connection.settimeout(GREETING_SECONDS)
        connection.connect(path)
    except OSError:
        connection.close()
        raise
    return connection


def _greeting(connection: _socket.socket) -> int:
    """Nothing is sent before this, so a frozen service cannot later act on a call that was answered without it."""
    try:
        greeting = connection.recv(32).strip()
        if not greeting.isdigit():
            raise ConnectionResetError
    except OSError:
        connection.close()
        raise
    return int(greeting)


def _in_process(payload: bytes, deadline: float) -> bytes:
    import threading

    watchdog = threading.Timer(deadline - time.monotonic(), lambda: _leave(_too_slow()))
    watchdog.daemon = True
    watchdog.start()
    try:
        from claimcheck.hook.respond import Responder

        return Responder().respond(payload, _environment())
    finally:
        watchdog.cancel()


def _environment() -> dict[str, str]:
    """What the service cannot know: it has the folder and the variables of its first caller."""
    chosen = {name: os.environ[name] for name in os.environ if name.endswith("_PROJECT_DIR")}
    try:
        return chosen | {"PWD": os.getcwd()}
    except OSError:  # the agent deleted the folder that it worked in
        return chosen


def _chosen_state() -> str:
    chosen = os.environ.get("CLAIMCHECK_STATE_DIR")
    return os.path.abspath(os.path.expanduser(chosen)) if chosen else ""


def _is_private(folder: str) -> bool:
    """Make `folder` if need be. It must be ours, closed to others, and not a link."""
    try:
        if not os.path.lexists(folder):
            os.makedirs(folder, 0o700, exist_ok=True)
        status = os.lstat(folder)
    except OSError:
        return False
    return status.st_uid == os.getuid() and status.st_mode & 0o170777 == 0o040700


def _too_slow() -> bytes:
    return _visible_pass(f"there was no verdict within {ANSWER_SECONDS} seconds")


def _visible_pass(cause: str) -> bytes:
    return b'{"systemMessage": "claimcheck checked nothing: %s. Run `claimcheck doctor`."}' % cause.encode()


def _leave(answer: bytes) -> None:
    """Python's own shutdown would take longer than the verdict did."""
    if answer:
        sys.stdout.buffer.write(answer + b"\n")
        sys.stdout.buffer.flush()
    os._exit(0)
