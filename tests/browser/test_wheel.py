import os
import subprocess
import sys
import zipfile

import pytest

from tests.helpers import ROOT


@pytest.fixture
def server_environment(tmp_path):
    """The built wheel, unpacked outside the checkout and ahead of it on the path."""
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    return os.environ | {"PYTHONPATH": str(tmp_path / "site")}


def test_the_wheel_serves_and_trains_in_its_own_theme(visitor, server_environment, tmp_path):
    script = "import embedx.server; print(embedx.server.DASHBOARD)"
    served = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=server_environment, text=True)
    assert served.startswith(str(tmp_path / "site"))
    for scheme, background in {"dark": "rgb(17, 25, 28)", "light": "rgb(253, 252, 250)"}.items():
        visitor.page.emulate_media(color_scheme=scheme)
        visitor.open()
        visitor.sees("Or open an example")
        assert visitor.page.get_by_test_id("stApp").evaluate("e => getComputedStyle(e).backgroundColor") == background
    visitor.page.locator(".st-key-example_school button").click()
    visitor.sees("of all 672 items")
