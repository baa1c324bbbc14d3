import json
import socket

import pytest

from claimcheck import limits

JSON = {"content-type": "application/json"}
PROMPT = {"type": "prompt", "text": "Fix it."}


def refusal(response):
    return response.status_code, response.json()["error"]


@pytest.mark.parametrize(
    ("content", "status", "cause"),
    [
        (b"", 400, "not valid JSON"),
        (b'{"events": [', 400, "line 1 column 13"),
        (b'{"transcript": "\xff"}', 400, "can't decode"),
        pytest.param(b'{"events": ' + b"9" * 5000 + b"}", 400, "not valid JSON", id="endless number"),
        pytest.param(b"[" * 100_000, 400, "nested deeper than the limit of 200", id="endless nesting"),
        pytest.param(b'{"events":' + b"[" * 200 + b"]" * 200 + b"}", 400, "nested deeper", id="201 deep"),
        (b"[]", 422, "must be a JSON object"),
    ],
)
def test_a_malformed_body_is_refused_with_the_cause(api, content, status, cause):
    code, error = refusal(api.post("/v1/gate", content=content, headers=JSON))
    assert code == status and cause in error


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("gate", {}, "give either `events`"),
        ("gate", {"events": []}, "at least one event"),
        ("gate", {"events": [PROMPT], "transcript": "{}"}, "give either `events`"),
        ("gate", {"events": [PROMPT], "strict": "yes"}, "`strict`"),
        ("gate", {"events": [PROMPT], "finalMessage": "Done."}, "`finalMessage`"),
        ("gate", {"events": [PROMPT, {"type": "command"}]}, "event 2: the command event has no `command`"),
        ("gate", {"events": [{"type": "song"}]}, "event 1: an event's `type`"),
        ("gate", {"transcript": ""}, "empty"),
        ("gate", {"transcript": "Dear diary"}, "not a transcript"),
        ("gate", {"transcript": "[" * 5000}, "nested deeper"),
        ("gate", {"events": [PROMPT], "final_message": "a" * (limits.MESSAGE_BYTES + 1)}, "limit of 1 MiB"),
        ("classify", {"text": "a" * (limits.MESSAGE_BYTES + 1)}, "limit of 1 MiB"),
        ("match", {"events": [PROMPT], "text": "a" * (limits.MESSAGE_BYTES + 1)}, "limit of 1 MiB"),
        ("classify", {"text": 3}, "`text`"),
        ("match", {"events": [PROMPT]}, "`text`: field required"),
    ],
)
def test_a_wrong_field_is_named(api, route, body, cause):
    code, error = refusal(api.post(f"/v1/{route}", json=body))
    assert code == 422 and cause in error


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_messy_body_in_chunks_is_read(api, encoding):
    data = json.dumps({"text": "All tests pass. \ud83d"}).encode(encoding)
    headers = {"content-type": "Application/JSON; charset=x"}
    assert api.post("/v1/classify", content=iter([data[:7], data[7:]]), headers=headers).json()["kinds"] == ["tests"]


@pytest.mark.parametrize("headers", [{}, {"content-type": "text/plain"}, JSON | {"content-encoding": "gzip"}])
def test_only_plain_json_is_taken(api, headers):
    assert api.post("/v1/classify", content=b'{"text": "Done."}', headers=headers).status_code == 415


@pytest.mark.parametrize(("excess", "status"), [(0, 200), (1, 413)])
def test_a_chunked_body_is_held_to_the_limit(api, excess, status):
    start = b'{"text": "Done."}'.ljust(limits.MIB + excess)
    chunks = [start, *[b" " * limits.MIB] * (limits.HTTP_BODY_BYTES // limits.MIB - 1)]
    assert api.post("/v1/classify", content=iter(chunks), headers=JSON).status_code == status


def announce(api, length):
    """A connection that has promised a body of `length` bytes and sent one."""
    connection = socket.create_connection((api.base_url.host, api.base_url.port), timeout=30)
    head = f"POST /v1/gate HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {length}"
    connection.sendall(f"{head}\r\nConnection: close\r\n\r\n{{".encode())
    return connection


def test_an_oversized_body_is_refused_before_it_is_sent(api):
    with announce(api, limits.HTTP_BODY_BYTES + 1) as connection, connection.makefile("rb") as stream:
        reply = stream.read()
    assert reply.startswith(b"HTTP/1.1 413") and b"limit of 64 MiB" in reply


def test_a_caller_who_stalls_and_leaves_holds_up_nobody(api):
    with announce(api, 100):
        assert api.post("/v1/classify", json={"text": "Done."}).status_code == 200


def test_a_wrong_route_or_method_is_refused_in_the_same_form(api):
    assert refusal(api.get("/docs")) == (404, "Not Found")
    assert refusal(api.get("/v1/gate")) == (405, "Method Not Allowed")
