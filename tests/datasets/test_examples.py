import io
import socket
import tarfile
import zipfile

import pandas as pd
import pytest

from embedx.datasets.school import simulate_school
from embedx.errors import EmbedxError
from embedx.workspace.examples import train_example
from tests.helpers import detail_agreement, topic_text


def test_the_simulation_repeats_with_its_seed(tmp_path):
    runs = [simulate_school(tmp_path, 3000, seed)[0].read_bytes() for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]
    assert runs[0].count(b"\n") == 3001


def test_simulated_students_improve(tmp_path):
    answers = pd.read_csv(simulate_school(tmp_path, 100_000)[0])
    late = answers["time"] > "2026-01"
    assert answers["correct"][late].mean() > answers["correct"][~late].mean() + 0.03


def test_structure_emerges_in_the_school_example(workspace):
    entry = train_example(workspace, "school")
    model = workspace.model(entry)
    assert "simulated" in entry.name and len(model) == 672
    assert detail_agreement(model, "chapter") > 0.7  # chance is 0.02
    assert "durations" in model.neighbors("Subtract: durations")[0].name


def test_the_wikipedia_sample_is_english_without_markup(workspace):
    model = workspace.model(train_example(workspace, "wikipedia"))
    assert model.items[:2] == ["the", "of"] and not {"ref", "http", "nbsp"} & set(model.items[:500])


def test_downloads_report_progress(workspace, mirror):
    with zipfile.ZipFile(mirror / "text8.zip", "w") as archive:
        archive.writestr("text8", topic_text().replace("\n", " "))
    lines = "".join(f"__label__fruit __label__c++ {line}\n" for line in topic_text().splitlines()).encode()
    with tarfile.open(mirror / "cooking.stackexchange.tar.gz", "w:gz") as archive:
        member = tarfile.TarInfo("cooking.stackexchange.txt")
        member.size = len(lines)
        archive.addfile(member, io.BytesIO(lines))
    for key in ("text8", "cooking"):
        steps = []
        assert len(workspace.model(train_example(workspace, key, steps.append))) == 14
        assert [step.done for step in steps if step.label == "Downloading"][-1] == 1


def test_a_sign_in_page_is_not_an_archive(workspace, mirror):
    (mirror / "text8.zip").write_text("<html>Sign in</html>")
    with pytest.raises(EmbedxError, match="not the example's archive"):
        train_example(workspace, "text8")


def test_offline_gets_a_message(workspace, mirror, monkeypatch):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        monkeypatch.setenv("EMBEDX_EXAMPLES_URL", f"http://127.0.0.1:{unanswered.getsockname()[1]}")
        with pytest.raises(EmbedxError, match="Check the internet connection"):
            train_example(workspace, "text8")
    assert workspace.datasets.entries() == []
