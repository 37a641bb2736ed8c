import os
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from embedx.workspace.warming import mark_warm
from tests.browser.visitor import Visitor
from tests.serving import serving

PATIENCE = 1000 * int(os.environ.get("EMBEDX_TEST_PATIENCE", 90))
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("EMBEDX_CHROMIUM") or next(
        filter(None, map(shutil.which, ["chromium", "google-chrome"])), None
    )
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH or in EMBEDX_CHROMIUM")
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-3d-apis"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture
def server_environment():
    """Overridden by tests that run another installation."""
    return None


@pytest.fixture
def server_flags():
    return ()


@pytest.fixture
def new_install():
    """A new install starts compiling UMAP as soon as it shows a map, which slows a test for nothing."""
    return False


@pytest.fixture
def visitor(browser, tmp_path, workspace, new_install, server_environment, server_flags):
    """A new browser profile on a server that has just started. No request may leave this machine."""
    if not new_install:
        mark_warm(workspace)
    hosts = set()
    with serving(tmp_path, server_environment, flags=server_flags) as (port, _), browser.new_context() as context:
        context.set_default_timeout(PATIENCE)
        context.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        yield Visitor(context.new_page(), f"http://127.0.0.1:{port}")
    assert hosts - {None} == {"127.0.0.1"}
