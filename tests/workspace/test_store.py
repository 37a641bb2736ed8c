import numpy as np
import pytest

import embedx
from embedx.errors import EmbedxError
from embedx.workspace.store import Workspace
from tests.helpers import topic_text


@pytest.fixture
def text(write):
    return write(topic_text(), "a.txt")


def test_rename_and_delete(workspace, text):
    trained = embedx.train(text, "first")
    workspace.models.rename(workspace.models.find("first"), "../ü <b>")
    workspace.datasets.delete(workspace.datasets.find("a"))
    assert np.array_equal(embedx.load("../ü <b>").vectors, trained.vectors)
    workspace.models.delete(workspace.models.find("../ü <b>"))
    assert [path.name for path in workspace.home.rglob("*.*") if path.suffix != ".lock"] == ["workspace.json"]


def test_a_name_is_never_taken_over_unasked(workspace, text):
    embedx.train(text, "m", dim=4)
    with pytest.raises(EmbedxError, match="already exists"):
        embedx.train(text, "m")
    with pytest.raises(EmbedxError):
        embedx.train(text, "m", replace=True, min_count=10**6)
    assert embedx.load("m").dimension == 4
    embedx.train(text, "m", dim=6, replace=True)
    assert embedx.load("m").dimension == 6
    assert (len(workspace.models.entries()), len(workspace.datasets.entries())) == (1, 1)


def test_a_damaged_model_gets_a_message(workspace, text):
    embedx.train(text, "m")
    (workspace.models.find("m").folder / "vectors.npy").write_bytes(b"junk")
    with pytest.raises(EmbedxError, match="damaged"):
        embedx.load("m")


def test_a_newer_workspace_is_left_alone(workspace):
    (workspace.home / "workspace.json").write_text('{"format": 99}')
    with pytest.raises(EmbedxError, match="newer embedx"):
        Workspace()
