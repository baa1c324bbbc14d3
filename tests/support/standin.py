"""A scripted model on loopback that speaks the APIs of Claude Code, Codex and Gemini CLI.

A script is a list of steps, and each request that offers tools uses up the first step that fits it.

    say         the text of the reply
    tool        a tool to call, with `input`: an object, or a string for a free-form tool of Codex
    namespace   the Codex tool's namespace, if it has one
    if, unless  text that the request's headers or body must hold, or must not
    tokens      the input tokens to report; a large number sets off a compaction
"""

import json
import re
import threading
import uuid
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def standin():
    """The server has `url`, a `script` to fill, and `requests`: the body of each one that reached the model."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.script, server.requests = f"http://127.0.0.1:{server.server_port}", Script([]), []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:16]}"


def tool_calls(step):
    return [step] if "tool" in step else []


class Script:
    def __init__(self, steps):
        self.steps = list(steps)
        self.lock = threading.Lock()

    def take(self, request, side):
        with self.lock:
            for index, step in enumerate(self.steps):
                if not side and self.fits(step, request):
                    return self.steps.pop(index)
        return {"say": "ok" if side else "The script has no step left."}

    @staticmethod
    def fits(step, request):
        return step.get("if", "") in request and not ("unless" in step and step["unless"] in request)


def anthropic_message(step, body):
    """The Messages API reply, as one object."""
    content = [{"type": "text", "text": step["say"]}] if "say" in step else []
    for call in tool_calls(step):
        use = {"id": new_id("toolu"), "name": call["tool"], "input": call.get("input", {})}
        content.append({"type": "tool_use", **use})
    return {
        "id": new_id("msg"),
        "type": "message",
        "role": "assistant",
        "model": body.get("model"),
        "content": content,
        "stop_reason": "tool_use" if "tool" in step else "end_turn",
        "stop_sequence": None,
        "usage": {"input_tokens": step.get("tokens", 100), "output_tokens": 10},
    }


def anthropic_events(message):
    """The same reply as a stream."""
    yield {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            empty, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            empty = {"input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": {**block, **empty}}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    end = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": end, "usage": message["usage"]}
    yield {"type": "message_stop"}


def responses_events(step):
    """The OpenAI Responses API stream, as far as Codex reads it."""
    items = []
    if "say" in step:
        items.append(
            {
                "type": "message",
                "id": new_id("msg"),
                "role": "assistant",
                "phase": "commentary" if "tool" in step else "final_answer",
                "content": [{"type": "output_text", "text": step["say"]}],
            }
        )
    for call in tool_calls(step):
        item, value = {"call_id": new_id("call"), "name": call["tool"]}, call.get("input", {})
        if "namespace" in call:
            item["namespace"] = call["namespace"]
        if isinstance(value, str):
            items.append({"type": "custom_tool_call", **item, "input": value})
        else:
            items.append({"type": "function_call", **item, "arguments": json.dumps(value)})
    response, tokens = {"id": new_id("resp")}, step.get("tokens", 100)
    usage = {"input_tokens": tokens, "output_tokens": 10, "total_tokens": tokens + 10}
    yield {"type": "response.created", "response": response}
    for index, item in enumerate(items):
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    yield {"type": "response.completed", "response": {**response, "usage": usage}}


def gemini_reply(step):
    """One GenerateContentResponse; a stream is this object as a single event."""
    parts = [{"text": step["say"]}] if "say" in step else []
    for call in tool_calls(step):
        parts.append({"functionCall": {"name": call["tool"], "args": call.get("input", {})}})
    tokens = step.get("tokens", 100)
    usage = {"promptTokenCount": tokens, "candidatesTokenCount": 10, "totalTokenCount": tokens + 10}
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP", "index": 0}
    return {"candidates": [candidate], "usageMetadata": usage}


def offers_tools(body):
    """Newer Codex models get their tools as an input item, not in `tools`."""
    items = [item for item in body.get("input") or [] if isinstance(item, dict)]
    return bool(body.get("tools")) or any(item.get("tools") for item in items)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_json({"error": "not found"}, 404)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        path = self.path.split("?")[0]
        if path.endswith(("/count_tokens", ":countTokens")):
            self.send_json({"input_tokens": 100, "totalTokens": 100})
        elif path.endswith("/messages"):
            message = anthropic_message(self.next_step(body), body)
            if body.get("stream"):
                self.send_events(anthropic_events(message))
            else:
                self.send_json(message)
        elif path.endswith("/responses"):
            self.send_events(responses_events(self.next_step(body)))
        elif path.endswith(":streamGenerateContent"):
            self.send_events([gemini_reply(self.next_step(body))])
        elif path.endswith(":generateContent"):
            self.send_json(gemini_reply(self.next_step(body)))
        else:
            self.send_json({"error": "not found"}, 404)

    def next_step(self, body):
        secret = re.compile("authorization|api-key|cookie", re.IGNORECASE)
        headers = {k.lower(): v for k, v in self.headers.items() if not secret.search(k)}
        request = {"path": self.path, "headers": headers, "body": body}
        step = self.server.script.take(json.dumps(request), side=not offers_tools(body))
        if offers_tools(body):
            self.server.requests.append(json.dumps(body, ensure_ascii=False))
        return step

    def send_json(self, value, status=200):
        self.send_text(json.dumps(value), "application/json", status)

    def send_events(self, events):
        frames = []
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            frames.append(f"{name}data: {json.dumps(event)}\n\n")
        self.send_text("".join(frames), "text/event-stream", 200)

    def send_text(self, text, content_type, status):
        data = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *args):
        pass
