"""The HTTP API, for agents that have no hooks. It needs the `http` extra."""

from importlib.util import find_spec

from claimcheck.context import Context
from claimcheck.errors import ClaimcheckError


def run(host: str, port: int, token: str | None, context: Context) -> None:
    """Serve until a signal comes. Port 0 takes a free one. Beyond loopback, a token is required."""
    if missing := [name for name in ("fastapi", "uvicorn") if find_spec(name) is None]:
        raise ClaimcheckError(f"the HTTP API needs {' and '.join(missing)}: install claimcheck-gate[http]")
    from claimcheck.web.server import serve

    serve(host, port, token or None, context)
