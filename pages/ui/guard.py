"""Keeps other websites out. This app has no login, and it can spend money and send mail."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOCAL_NAMES = ("localhost", "127.0.0.1")
# Even if model text slipped an image into the page, the browser would not fetch it.
POLICY = (
    "img-src 'self' data: blob:; media-src 'self' data: blob:; connect-src 'self' data: blob:; "
    "font-src 'self' data:; frame-ancestors 'none'"
)


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["content-security-policy"] = POLICY
            await send(message)

        if scope["type"] == "lifespan" or _is_our_own_page(scope):
            await self.app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            refusal = PlainTextResponse("Glassloop answers only its own page, on localhost.", 403)
            await refusal(scope, receive, send)


def _is_our_own_page(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    host, origin = headers.get("host", ""), headers.get("origin")
    if host.partition(":")[0] not in LOCAL_NAMES:  # a foreign name pointed at this computer
        return False
    if origin is None:
        return bool(scope["type"] == "http")  # browsers always name a WebSocket's origin
    return origin.partition("://")[2] == host
