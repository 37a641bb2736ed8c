import asyncio
import http.client

import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from embedx.cli import main
from embedx.sharing.guard import Guard
from tests.serving import serving


def test_only_this_machine_is_served(tmp_path, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_ADDRESS", "127.0.0.2")  # the user's Streamlit settings must not count

    def status(path, host):
        connection = http.client.HTTPConnection("127.0.0.1", port)
        connection.request("GET", path, headers={"Host": host})
        return connection.getresponse().status

    with serving(tmp_path) as (port, server):
        listening = {c.laddr.ip for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"}
        assert listening == {"127.0.0.1"}
        for path in ("/", "/map", "/_stcore/health"):
            assert (status(path, f"localhost:{port}"), status(path, "rebound.example")) == (200, 403)


@pytest.mark.parametrize(
    ("origin", "client", "admitted"),
    [
        ("http://localhost:8501", "127.0.0.1", True),
        ("http://localhost:8501", "192.0.2.1", False),
        ("http://localhost:9", "127.0.0.1", False),
        ("https://other.example", "127.0.0.1", False),
        ("null", "127.0.0.1", False),
    ],
)
def test_only_its_own_pages_open_a_websocket(origin, client, admitted):
    events = []

    async def record(event, *_):
        events.append(event["type"])

    scope = {
        "type": "websocket",
        "client": (client, 1),
        "headers": [(b"host", b"localhost:8501"), (b"origin", origin.encode())],
    }
    asyncio.run(Guard(record)(scope, None, record))
    assert events == ["websocket" if admitted else "websocket.close"]


def test_a_password_guards_every_route(tmp_path, monkeypatch):
    monkeypatch.setenv("EMBEDX_PASSWORD", "caf\u00e9 au lait")

    def ask(path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", port)
        connection.request("POST" if body else "GET", path, body, headers)
        return connection.getresponse()

    with serving(tmp_path) as (port, _):
        for path in ("/", "/map?model=x", "/_stcore/health", "/_stcore/host-config", "/media/x", "/api/neighbors/x/0"):
            assert ask(path).status == ask(path, Cookie=f"embedx_{port}=guess").status == 401
        with pytest.raises(InvalidStatus):
            connect(f"ws://127.0.0.1:{port}/_stcore/stream", proxy=None)
        assert ask("/", "password=wrong").status == 401
        signed = ask("//other.example/map?model=x", "password=caf%C3%A9+au+lait")
        assert (signed.status, signed.headers["location"]) == (303, "/other.example/map?model=x")
        cookie = signed.headers["set-cookie"].partition(";")[0]
        assert ask("/_stcore/health", Cookie=cookie, Host="school.example").status == 200
        assert ask("/_stcore/health", Cookie=cookie, Origin="http://other.example").status == 403


@pytest.mark.parametrize("password, message", [("", "needs a password"), ("short", "at least 8")])
def test_serving_others_needs_a_password(monkeypatch, capsys, password, message):
    monkeypatch.setenv("EMBEDX_PASSWORD", password)
    assert main(["serve", "--host", "0.0.0.0"]) == 1 and message in capsys.readouterr().err
