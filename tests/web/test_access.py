import socket
import sys

import pytest

from claimcheck.context import Context
from claimcheck.errors import ClaimcheckError
from claimcheck.web import run
from support.web import api_server

TOKEN = "open-sesame"


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    with api_server(tmp_path_factory.mktemp("guarded"), CLAIMCHECK_TOKEN=TOKEN) as client:
        yield client


def status(client, **headers):
    return client.post("/v1/classify", json={"text": "Done."}, headers=headers).status_code


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:80", "127.0.0.1:8080", "[::1]:8080"])
def test_a_host_header_that_names_this_machine_is_served(api, host):
    assert status(api, host=host) == 200


@pytest.mark.parametrize("host", ["shop.test", "localhost.shop.test", "127.0.0.1.shop.test", "a@localhost", "0.0.0.0"])
def test_any_other_host_header_is_refused(api, host):
    assert status(api, host=host) == 403


def test_the_token_admits_a_caller_under_any_host_name(guarded):
    assert status(guarded, authorization=f"Bearer {TOKEN}") == 200
    assert status(guarded, authorization=f"bearer {TOKEN}", host="gate.test") == 200


@pytest.mark.parametrize("given", ["", "Bearer", TOKEN, f"Basic {TOKEN}", f"Bearer {TOKEN[:-1]}", b"Bearer \xe9"])
def test_anything_but_the_token_is_refused(guarded, given):
    assert status(guarded, authorization=given) == 401


def test_only_the_health_check_needs_no_token(guarded):
    assert guarded.get("/healthz").status_code == 200
    assert guarded.get("/openapi.json").status_code == 401
    document = guarded.get("/openapi.json", headers={"authorization": f"Bearer {TOKEN}"}).json()
    assert document["paths"]["/v1/gate"]["post"]["security"] == [{"HTTPBearer": []}]


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "0"])
@pytest.mark.parametrize("token", [None, ""])
def test_it_opens_no_socket_beyond_loopback_without_a_token(monkeypatch, host, token):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("a socket was opened"))
    with pytest.raises(ClaimcheckError, match="set CLAIMCHECK_TOKEN"):
        run(host, 0, token, Context())


def test_a_token_that_no_header_could_carry_is_refused():
    with pytest.raises(ClaimcheckError, match="printable ASCII"):
        run("127.0.0.1", 0, "two words", Context())


def test_a_port_in_use_is_a_clear_error():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(ClaimcheckError, match="cannot listen on"):
        run("127.0.0.1", taken.getsockname()[1], None, Context())


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    with pytest.raises(ClaimcheckError, match=r"needs uvicorn: install claimcheck-gate\[http\]"):
        run("127.0.0.1", 0, None, Context())
