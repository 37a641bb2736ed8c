"""ASGI middleware in front of every page, route, file and WebSocket."""

import asyncio
import hmac
import ipaddress
import secrets
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import parse_qs, urlsplit

from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response

from embedx.server import LOCAL_HOSTS, asset
from embedx.sharing.access import ACCESS

_MOST_FORM_BYTES = 4096


class Guard:
    """Without a password it admits only this computer, by its own name, which stops DNS rebinding.

    Either way it refuses what another site's page sends. That also keeps Streamlit from looking up this computer's
    public address, which it does for a WebSocket of unknown origin.
    """

    def __init__(self, app: Callable[..., Awaitable[None]]) -> None:
        self.app, self.token, self.guessing = app, secrets.token_urlsafe(32), asyncio.Lock()

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        visit = HTTPConnection(scope)
        host, cookie = visit.headers.get("host", ""), f"embedx_{(scope.get('server') or [0])[-1]}"
        welcome = visit.headers.get("origin") in (None, f"http://{host}", f"https://{host}") and bool(
            ACCESS.password or _is_local(visit)
        )
        if welcome and (not ACCESS.password or _same(visit.cookies.get(cookie, ""), self.token)):
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        elif welcome:
            await (await self._sign_in(Request(scope, receive), cookie))(scope, receive, send)
        else:
            await PlainTextResponse("embedx does not answer at this address, or to other sites.", 403)(
                scope, receive, send
            )

    async def _sign_in(self, request: Request, cookie: str) -> Response:
        """The form posts to the address that was asked for, so a deep link survives it."""
        problem, size = "", request.headers.get("content-length", "")
        if request.method == "POST" and size.isdecimal() and int(size) <= _MOST_FORM_BYTES:
            given = parse_qs((await request.body()).decode("latin-1")).get("password", [""])[0]
            async with self.guessing:  # one wrong guess in half a second, from everyone together
                if _same(given, ACCESS.password or ""):
                    query = request.scope["query_string"].decode("latin-1")
                    response = RedirectResponse(
                        "/" + request.scope["path"].lstrip("/\\") + f"?{query}" * bool(query), 303
                    )
                    secure = request.headers.get("origin", "").startswith("https:")
                    response.set_cookie(cookie, self.token, httponly=True, samesite="lax", secure=secure)
                    return response
                await asyncio.sleep(0.5)
            problem = "That is not the password. Ask whoever gave you this address."
        page = asset("sign_in.html").format(style=asset("offline.css"), problem=problem)
        return HTMLResponse(page, 401, {"cache-control": "no-store", "x-frame-options": "DENY"})


def _same(first: str, second: str) -> bool:
    return hmac.compare_digest(first.encode(errors="replace"), second.encode(errors="replace"))


def _is_local(visit: HTTPConnection) -> bool:
    try:
        named = urlsplit(f"//{visit.headers.get('host', '')}").hostname
        return named in LOCAL_HOSTS and visit.client is not None and ipaddress.ip_address(visit.client.host).is_loopback
    except ValueError:
        return False
