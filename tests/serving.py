"""Run a real server on a free port of this machine."""

import socket
import subprocess
import sys
from contextlib import contextmanager

from tests.helpers import wait_for


@contextmanager
def serving(folder, env=None, script=None, flags=()):
    """Yields the port and the process. With `script`, that Streamlit app runs in place of embedx."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "embedx", "serve", "--port", str(port), "--no-browser", *flags]
    if script:
        own = f"--server.port={port} --server.address=127.0.0.1 --server.headless=true --browser.gatherUsageStats=false"
        command = [sys.executable, "-m", "streamlit", "run", str(script), *own.split()]
    with subprocess.Popen(command, cwd=folder, env=env) as server:

        def listening():
            assert server.poll() is None, "the server ended"
            with socket.socket() as client:
                return client.connect_ex(("127.0.0.1", port)) == 0

        try:
            wait_for(listening)
            yield port, server
        finally:
            server.kill()
