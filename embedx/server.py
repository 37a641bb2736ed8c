"""Start the dashboard, for this computer only."""

import socket
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from embedx.errors import EmbedxError, quoted

LOCAL_HOSTS = ("127.0.0.1", "localhost", "::1")
_PACKAGE = Path(__file__).parent
# app.py, pages/ and assets/: inside the package when installed from a wheel, and beside it in a checkout.
DASHBOARD = _PACKAGE / "dashboard" if (_PACKAGE / "dashboard" / "app.py").exists() else _PACKAGE.parent


def asset(name: str) -> str:
    return (DASHBOARD / "assets" / name).read_text("utf-8")


def serve(host: str = "127.0.0.1", port: int | None = None, browser: bool = True) -> None:
    """Serve the dashboard until interrupted."""
    if host not in LOCAL_HOSTS:
        raise EmbedxError(
            f"embedx has no password yet, so it will not serve on {quoted(host)}, where others could read your data. "
            "Use 127.0.0.1."
        )
    address = "127.0.0.1" if host == "localhost" else host
    port = _free_port(address, port)
    from streamlit.web.cli import main

    from embedx.workspace.store import Workspace

    Workspace().sweep()
    # Flags outrank the user's own Streamlit configuration and environment.
    flags = {
        "server.address": address,
        "server.port": port,
        "server.headless": not browser,
        "server.enableCORS": True,
        "server.enableXsrfProtection": True,
        "browser.gatherUsageStats": False,
        "global.developmentMode": False,
    }
    main(["run", str(DASHBOARD / "app.py"), *(f"--{k}={v}" for k, v in flags.items())], standalone_mode=False)


def _free_port(address: str, wanted: int | None) -> int:
    if wanted is not None and not 0 < wanted < 65536:
        raise EmbedxError(f"The port is {wanted}; it must be from 1 to 65535.")
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    for port in [wanted] if wanted else range(8501, 8601):
        try:
            socket.create_server((address, port), family=family).close()
        except OSError:
            continue
        return port
    raise EmbedxError(f"Port {wanted or 8501} is in use or not allowed. Choose another with --port.")


class LocalOnly:
    """ASGI middleware that refuses requests addressed to another name or sent by another site's page.

    The first stops DNS rebinding. The second also keeps Streamlit from looking up this computer's public address,
    which it does for a WebSocket of unknown origin.
    """

    def __init__(self, app: Callable[..., Awaitable[None]]) -> None:
        self.app = app

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        if scope["type"] == "lifespan" or _is_local({k: v.decode("latin-1") for k, v in scope["headers"]}):
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await send({"type": "http.response.start", "status": 403, "headers": [(b"content-type", b"text/plain")]})
            await send({"type": "http.response.body", "body": b"embedx answers only at 127.0.0.1 or localhost."})


def _is_local(headers: dict[bytes, str]) -> bool:
    host = headers.get(b"host", "")
    try:
        return urlsplit(f"//{host}").hostname in LOCAL_HOSTS and headers.get(b"origin") in (None, f"http://{host}")
    except ValueError:
        return False
