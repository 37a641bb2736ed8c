"""Start the dashboard."""

import os
import socket
import sys
from collections.abc import Sequence
from functools import cache
from getpass import getpass
from pathlib import Path

from embedx.errors import EmbedxError, quoted
from embedx.sharing.access import ACCESS

LOCAL_HOSTS = ("127.0.0.1", "localhost", "::1")
SHORTEST_PASSWORD = 8
_PACKAGE = Path(__file__).parent
# app.py, pages/ and assets/: inside the package when installed from a wheel, and beside it in a checkout.
DASHBOARD = _PACKAGE / "dashboard" if (_PACKAGE / "dashboard" / "app.py").exists() else _PACKAGE.parent


@cache
def asset(name: str) -> str:
    return (DASHBOARD / "assets" / name).read_text("utf-8")


def serve(
    host: str = "127.0.0.1",
    port: int | None = None,
    browser: bool = True,
    password: str | None = None,
    view_only: Sequence[str] = (),
) -> None:
    """Serve the dashboard until interrupted. With `view_only`, visitors can only explore the models of those names."""
    from embedx.workspace.store import Workspace

    workspace, address = Workspace(), "127.0.0.1" if host == "localhost" else host
    ACCESS.password = _password(host, password or os.environ.pop("EMBEDX_PASSWORD", None) or None)
    ACCESS.shown = tuple(_showable(name) for name in view_only) or None
    port = _free_port(address, port)
    workspace.sweep()
    # Flags outrank the user's own Streamlit configuration and environment.
    flags = {
        "server.address": address,
        "server.port": port,
        "server.headless": not browser,
        "server.enableCORS": True,
        "server.enableXsrfProtection": True,
        "server.enableStaticServing": False,
        "server.allowedHosts": "*",  # the guard decides
        "logger.hideWelcomeMessage": True,  # for which Streamlit would look up this computer's public address
        "browser.gatherUsageStats": False,
        "global.developmentMode": False,
    } | ({"server.maxUploadSize": 1} if ACCESS.view_only else {})
    print(f"embedx is at {' and '.join(_addresses(address, port))}. Press Ctrl+C to stop it.", flush=True)
    from streamlit.web.cli import main

    arguments = ["run", str(DASHBOARD / "app.py"), *(f"--{k}={v}" for k, v in flags.items())]
    main(arguments, standalone_mode=False, windows_expand_args=False)


def _password(host: str, given: str | None) -> str | None:
    if given is None and host not in LOCAL_HOSTS:
        if not sys.stdin.isatty():
            raise EmbedxError(
                f"Serving on {quoted(host)} lets others in, so it needs a password. Put one in EMBEDX_PASSWORD."
            )
        given = getpass("Choose the password that visitors will type: ")
    if given is not None and len(given) < SHORTEST_PASSWORD:
        raise EmbedxError(f"The password needs at least {SHORTEST_PASSWORD} characters.")
    return given


def _showable(name: str) -> str:
    from embedx.sharing.privacy import quotes_rows
    from embedx.workspace.store import Workspace

    entry = Workspace().models.find(name)
    if quotes_rows(Workspace().model(entry)):
        raise EmbedxError(
            f"The items of {quoted(name)} are texts or people, which view-only visitors must not see. Leave it out."
        )
    return entry.id


def _addresses(address: str, port: int) -> list[str]:
    hosts = [address]
    if address in ("0.0.0.0", "::"):
        import psutil

        family = socket.AF_INET if "." in address else socket.AF_INET6
        hosts = [own.address for card in psutil.net_if_addrs().values() for own in card if own.family == family]
    return [f"http://{f'[{host}]' if ':' in host else host}:{port}" for host in hosts if "%" not in host]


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
    raise EmbedxError(
        f"Port {wanted or 8501} on {quoted(address)} is in use or not allowed. Choose another --port or --host."
    )
