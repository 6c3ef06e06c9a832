"""Answers as JSON, and mistakes as messages."""

import json
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError

from sim.engine.errors import IllegalAnswerError


def reply(value: Any, status: int = 200) -> Response:
    """In ASCII, since a name may hold half a character."""
    text = json.dumps(value, separators=(",", ":"), allow_nan=False)
    return Response(text, status, media_type="application/json")


def is_mistake(error: Exception) -> bool:
    """Whether it is one of the project's own errors, which are written to be read."""
    own = type(error).__module__.partition(".")[0] in ("geometry", "terrain", "sim")
    return own and isinstance(error, ValueError)


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError | ValidationError):
        fault = error.errors()[0]
        return reply({"error": f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}"}, 422)
    if not is_mistake(error):
        raise error
    if isinstance(error, IllegalAnswerError):
        return reply({"error": str(error), "rule": error.rule, "fault": error.fault}, 400)
    return reply({"error": str(error)}, getattr(error, "status", 400))


async def _own_up(request: Request, error: Exception) -> Response:
    """A fault's own message could hold a secret, so only the terminal has it."""
    return reply({"error": "Hulldown has a fault. The terminal that runs it has the details."}, 500)


def answer_mistakes(app: FastAPI) -> None:
    app.add_exception_handler(RequestValidationError, _refuse)
    app.add_exception_handler(ValueError, _refuse)
    app.add_exception_handler(Exception, _own_up)
