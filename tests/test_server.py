import asyncio
import http.client

import psutil
import pytest

from embedx.server import LocalOnly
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
    ("origin", "admitted"),
    [("http://localhost:8501", True), ("http://localhost:9", False), ("https://other.example", False), ("null", False)],
)
def test_only_its_own_pages_open_a_websocket(origin, admitted):
    events = []

    async def record(event, *_):
        events.append(event["type"])

    scope = {"type": "websocket", "headers": [(b"host", b"localhost:8501"), (b"origin", origin.encode())]}
    asyncio.run(LocalOnly(record)(scope, None, record))
    assert events == ["websocket" if admitted else "websocket.close"]
