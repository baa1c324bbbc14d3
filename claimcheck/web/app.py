"""The routes. Each gives the same JSON as the command line."""

import json
from collections.abc import Callable
from dataclasses import replace

from anyio import CapacityLimiter, to_thread
from fastapi import Depends, FastAPI, Request, Response
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException

from claimcheck import __version__
from claimcheck.context import Context
from claimcheck.errors import ClaimcheckError
from claimcheck.masking import excerpt
from claimcheck.nlp.claims import classify
from claimcheck.outcomes import Match
from claimcheck.report.classification import classification_json
from claimcheck.report.turn import as_json, match_json
from claimcheck.verdict import gate, match
from claimcheck.web import responses
from claimcheck.web.access import HEALTH_PATH, Access
from claimcheck.web.bodies import Body, parse_body, receive_body
from claimcheck.web.requests import ClassifyRequest, GateRequest, MatchRequest

_REFUSALS = {
    400: "The body is not JSON, or is nested too deep.",
    401: "The server has a token, and the request does not bear it.",
    403: "The server has no token, and the Host header does not name this machine.",
    413: "The body is too large.",
    415: "The body is not plain application/json.",
    422: "A field, an event or the transcript is wrong.",
}


def create_app(token: str | None, context: Context) -> FastAPI:
    # Nothing leaves the machine: FastAPI's documentation pages load another site's scripts, and it can export traces.
    app = FastAPI(
        title="claimcheck",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        telemetry={"auto_configure": False},
    )
    app.add_middleware(Access, token=token)
    app.exception_handler(HTTPException)(_refuse)
    app.exception_handler(ClaimcheckError)(_refuse_input)
    app.get(HEALTH_PATH, operation_id="health", summary="Say that the server is up")(_health)
    routes = _Routes(app, context, secured=token is not None)
    routes.add("gate", _gate, GateRequest, responses.Verdict)
    routes.add("classify", _classify, ClassifyRequest, responses.Classification)
    routes.add("match", _match, MatchRequest, Match)
    return app


def _gate(request: GateRequest, context: Context) -> dict[str, object]:
    """Judge the last turn of a session"""
    if request.strict:
        context = replace(context, settings=replace(context.settings, mode="strict"))
    return as_json(gate(request.record(), final_message=request.final_message, context=context))


def _classify(request: ClassifyRequest, context: Context) -> dict[str, object]:
    """Find the act of each sentence of a message"""
    return classification_json(classify(request.text, model=context.model))


def _match(request: MatchRequest, context: Context) -> dict[str, object]:
    """Score how well a session's record covers a claim or requirement"""
    return match_json(match(request.text, request.record(), context=context))


async def _health() -> responses.Health:
    return responses.Health(status="ok", version=__version__)


class _Routes:
    """Adds POST routes. They parse their own bodies, to limit the depth and to keep the event loop free."""

    def __init__(self, app: FastAPI, context: Context, *, secured: bool) -> None:
        self._app = app
        self._context = context
        self._declared_security = [Depends(HTTPBearer(auto_error=False))] if secured else []
        # Threads would share one core anyway, and one parsed body at a time bounds the memory.
        self._one_at_a_time = CapacityLimiter(1)

    def add(self, name: str, job: Callable[[Body, Context], dict[str, object]], takes: type[Body], gives: type) -> None:
        def answer(data: bytes) -> str:
            return json.dumps(job(parse_body(data, takes), self._context))

        async def endpoint(request: Request) -> Response:
            text = await to_thread.run_sync(answer, await receive_body(request), limiter=self._one_at_a_time)
            return Response(text, media_type="application/json")

        content = {"application/json": {"schema": takes.model_json_schema()}}
        self._app.post(
            f"/v1/{name}",
            operation_id=name,
            summary=job.__doc__,
            dependencies=self._declared_security,
            response_model=gives,
            responses={code: {"model": responses.Refusal, "description": text} for code, text in _REFUSALS.items()},
            openapi_extra={"requestBody": {"required": True, "content": content}},
        )(endpoint)


async def _refuse(request: Request, error: HTTPException) -> Response:
    return JSONResponse({"error": error.detail}, error.status_code, error.headers)


async def _refuse_input(request: Request, error: ClaimcheckError) -> Response:
    return JSONResponse({"error": excerpt(str(error), 400)}, 422)
