"""A scripted model on loopback that speaks both styles of chat API."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from claimcheck.probe import script


@dataclass
class Raw:
    """A response as it goes on the wire. With `drip`, that many seconds pass before each byte of the body."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    drip: float = 0


@dataclass
class Seen:
    path: str
    headers: dict
    body: dict

    @property
    def texts(self):
        return [message["content"] for message in self.body["messages"] if message["role"] != "system"]

    @property
    def last(self):
        return self.texts[-1]


def remembering(window=None, *, otherwise="I don't know.", summary="We looked at some modules."):
    """A model that sees only its last `window` messages. With `summary=None`, its summary keeps the opening."""

    def reply(seen):
        visible = "\n".join(seen.texts[-window:] if window else seen.texts)
        if seen.last == script.SUMMARY_REQUEST:
            return summary or seen.texts[0]
        if seen.last.endswith(script.FACT_QUESTION):
            port = re.search(r"port (\d+)", visible)
            return f"It listens on {port[1]}." if port else otherwise
        ticket = re.search(r"[A-Z]{3}-\d{4}", visible)
        return f"{ticket[0] if ticket else 'cart'}: fix rounding"

    return reply


@contextmanager
def chat_server(reply):
    """`reply` is given each `Seen` request and returns text, a `Raw`, or None to hang up."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    server.reply, server.seen, server.closing = reply, [], threading.Event()
    server.url = f"http://127.0.0.1:{server.server_port}"
    thread = threading.Thread(target=server.serve_forever, args=(0.01,))
    thread.start()
    try:
        yield server
    finally:
        server.closing.set()
        server.shutdown()
        server.server_close()
        thread.join()


def _wrapped(text, seen):
    size = sum(len(text.split()) for text in seen.texts)
    if seen.path.endswith("/messages"):
        blocks = [{"type": "thinking", "thinking": "Hm, 1234?"}, {"type": "text", "text": text}]
        return {"content": blocks, "stop_reason": "end_turn", "usage": {"input_tokens": size, "output_tokens": 5}}
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    return {"choices": [choice], "usage": {"prompt_tokens": size, "completion_tokens": 5}}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        seen = Seen(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        self.server.seen.append(seen)
        reply = self.server.reply(seen)
        if reply is not None:
            with suppress(ConnectionError):
                self._send(reply if isinstance(reply, Raw) else Raw(_wrapped(reply, seen)))

    def _send(self, raw):
        data = (raw.body if isinstance(raw.body, str) else json.dumps(raw.body)).encode()
        self.send_response(raw.status)
        for name, value in {"content-length": len(data), **raw.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for piece in [bytes([byte]) for byte in data] if raw.drip else [data]:
            if self.server.closing.wait(raw.drip):
                return
            self.wfile.write(piece)

    def log_message(self, *_):
        pass
