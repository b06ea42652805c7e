"""Lets only the app's own page talk to the server.

Any web site can make a browser send requests to the loopback address, and so can any other user of the
computer. The secret is in the path and not in a cookie, which a browser would also send to other ports.
"""

from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_REQUEST_BYTES = 16_000_000

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_WRONG_ADDRESS = (
    "This address is not complete, or it is from an earlier start of packsat.\n"
    "Open the one that 'packsat app' printed when it was last started. Your puzzles are safe."
)


class Guard:
    def __init__(self, app: ASGIApp, port: int, secret: str) -> None:
        self._app, self._secret = app, secret.encode()
        suffix = "" if port == 80 else f":{port}"
        self._hosts = {f"127.0.0.1{suffix}", f"localhost{suffix}"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._refusal(scope) or self._app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> PlainTextResponse | None:
        headers = Headers(scope=scope)
        host = headers.get("host")
        # Another name could be that of a web site which has pointed itself at this computer.
        if host not in self._hosts or headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("The app answers only its own page.", 403)
        if not compare_digest(scope["path"].removeprefix("/").partition("/")[0].encode(), self._secret):
            return PlainTextResponse(_WRONG_ADDRESS, 403)
        if "transfer-encoding" in headers:
            return PlainTextResponse("A request must state its length.", 411)
        if int(headers.get("content-length", 0)) > MOST_REQUEST_BYTES:
            return PlainTextResponse(
                f"That is too large: the limit is {MOST_REQUEST_BYTES // 10**6} MB.", 413
            )
        return None
