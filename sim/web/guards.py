"""What every request must pass, so that no other site can use a player's server."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_REQUEST = 32 * 2**20

_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?")
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
        " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    # What one side was shown must not wait in a cache for the other.
    "cache-control": "no-store",
}
_TOO_LARGE = 413, f"that is over the limit of {LARGEST_REQUEST // 2**20} MB"


def _refusal(scope: Scope) -> tuple[int, str] | None:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    if not _OWN_HOST.fullmatch(host):
        return 403, "this server answers only to 127.0.0.1 and localhost"
    # Another site may link to the page, but not reach anything behind it.
    foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and scope["path"] != "/"
    if foreign or headers.get("origin", f"http://{host}") != f"http://{host}":
        return 403, "this server answers only its own page"
    # No other site can send JSON without asking first, and it is never told that it may.
    kind = headers.get("content-type", "").partition(";")[0]
    if scope["method"] == "POST" and kind != "application/json":
        return 415, "a request must be application/json"
    length = headers.get("content-length", "0")
    return _TOO_LARGE if length.isdecimal() and int(length) > LARGEST_REQUEST else None


async def _body(receive: Receive) -> bytes | None:
    """None if it is too large, whatever its length was said to be."""
    body = bytearray()
    while len(body) <= LARGEST_REQUEST:
        message = await receive()
        body += message.get("body", b"")
        if not message.get("more_body"):
            break
    return bytes(body) if len(body) <= LARGEST_REQUEST else None


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _refusal(scope)
        if refusal or (body := await _body(receive)) is None:
            status, why = refusal or _TOO_LARGE
            await JSONResponse({"error": why}, status)(scope, receive, sending)
            return
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receiving() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, receiving, sending)
