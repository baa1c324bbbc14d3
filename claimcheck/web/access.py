"""Who may call: anyone with the token, or without one, only programs on this machine."""

import re
from hmac import compare_digest
from ipaddress import ip_address

from fastapi import Request, Response
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

HEALTH_PATH = "/healthz"

_HOST = re.compile(r"(?:\[([^\]]+)\]|([^:]+))(?::\d{1,5})?")


class Access:
    """Middleware that refuses a caller before any of the body is read."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, request: Request) -> Response | None:
        if self._token is None:
            # A web page can point its own name at 127.0.0.1 (DNS rebinding), but the browser still sends that name.
            if _names_this_machine(request.headers.get("host", "")):
                return None
            return JSONResponse({"error": "the Host header must be localhost or a loopback address"}, 403)
        if request.scope["path"] == HEALTH_PATH or _bears(request.headers.get("authorization", ""), self._token):
            return None
        cause = "the token is missing or wrong: send `Authorization: Bearer TOKEN`"
        return JSONResponse({"error": cause}, 401, {"WWW-Authenticate": "Bearer"})


def is_loopback(address: str) -> bool:
    try:
        return ip_address(address).is_loopback
    except ValueError:
        return False


def _names_this_machine(host: str) -> bool:
    found = _HOST.fullmatch(host)
    name = (found[1] or found[2]).lower() if found else ""
    return name == "localhost" or is_loopback(name)


def _bears(authorization: str, token: str) -> bool:
    scheme, _, given = authorization.partition(" ")
    return scheme.lower() == "bearer" and compare_digest(given.strip().encode(), token.encode())
