import gzip
import re
import resource
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

import embedx
from embedx.cli import main
from embedx.datasets import limits
from embedx.workspace.store import Workspace
from tests.helpers import ROOT, answer_rows, question_rows, topic_rows

ROLES = ["--item", "exercise", "--group", "homework"]
# Kills the process, as a power cut would, just before its nth change to a file or folder.
KILLED = """
import os, sys
from embedx.cli import main
left = int(sys.argv[1])
def watch(event, given):
    global left
    if event in ("os.rename", "os.mkdir") or (event == "open" and "w" in str(given[1])):
        if os.environ["EMBEDX_HOME"] in str(given[0]) and (left := left - 1) < 0:
            os.kill(os.getpid(), 9)
sys.addaudithook(watch)
sys.exit(main(sys.argv[2:]))
"""


def command(*arguments, limit=None):
    def lower():
        resource.setrlimit(limit[0], (limit[1], limit[1]))

    given = [sys.executable, "-m", "embedx", *map(str, arguments)]
    return subprocess.run(given, capture_output=True, text=True, timeout=120, preexec_fn=lower if limit else None)


def test_a_kill_at_any_step_harms_nothing(write, workspace):
    before, steps = embedx.train(write(topic_rows()), "m", item="exercise", group="homework").vectors, 0
    for steps in range(5, 200, 3):
        train = ["train", write(topic_rows(20, seed=steps)), "--name", "m", "--replace", *ROLES, "--dim", "3"]
        if subprocess.run([sys.executable, "-c", KILLED, str(steps), *train], capture_output=True).returncode == 0:
            break
        kept = embedx.load("m").vectors
        assert kept.shape[1] == 3 or (kept == before).all()
        assert not workspace.models.damaged() + workspace.datasets.damaged()
    workspace.sweep()
    assert 15 < steps < 190 and embedx.load("m").dimension == 3 and not list((workspace.home / "staging").iterdir())


@pytest.mark.parametrize("room", [2000, 60_000, 1_000_000], ids=["reading", "the corpus", "the model"])
def test_a_full_disk_gets_one_sentence(write, workspace, room):
    """A limit on the size of files makes writes fail as they do on a full disk."""
    embedx.train(write(topic_rows()), "first", item="exercise", group="homework")
    done = command(
        "train",
        write(topic_rows(3000, 30), "more.csv"),
        "--name",
        "m",
        *ROLES,
        "--dim",
        2000,
        "--epochs",
        1,
        limit=(resource.RLIMIT_FSIZE, room),
    )
    assert done.returncode == 1 and "free disk space" in done.stderr and "Traceback" not in done.stderr
    assert [entry.name for entry in workspace.models.entries()] == ["first"] and embedx.neighbors("first", "e1")
    assert not list((workspace.home / "staging").iterdir())


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: b"", lambda data: b"[]"], ids=["cut", "empty", "other"]
)
def test_any_damaged_file_gets_a_message_or_is_made_again(tmp_path, monkeypatch, capsys, damage):
    home, out = tmp_path / "stored", str(tmp_path / "out.csv")
    shutil.copytree(ROOT / "tests" / "workspace" / "format-1", home)
    monkeypatch.setenv("EMBEDX_HOME", str(home))
    commands = [
        ["project", "answers", "--clusters", "--out", out],
        ["card", "answers"],
        ["export", "answers", "--rows", "vectors", "--out", out],
    ]
    assert [main(own) for own in commands] == [0, 0, 0]
    model = Workspace().models.find("answers")
    paths = [
        home / "workspace.json",
        *model.folder.rglob("*.*"),
        *(home / "datasets" / model.about["dataset"]).rglob("*.*"),
    ]
    for path, whole in {path: path.read_bytes() for path in paths if path.is_file()}.items():
        path.write_bytes(damage(whole))
        capsys.readouterr()
        if any([main(own) for own in commands]):  # noqa: C419
            assert re.search("damaged|is gone", capsys.readouterr().err), path
        path.write_bytes(whole)


def test_two_processes_share_a_workspace(write, workspace):
    path = write(topic_rows())
    with ThreadPoolExecutor(3) as pool:
        done = list(pool.map(lambda name: command("train", path, "--name", name, *ROLES), "abc"))
    assert [own.returncode for own in done] == [0, 0, 0] and len(workspace.datasets.entries()) == 1
    assert all(embedx.neighbors(name, "e1") for name in "abc")


def test_settings_that_would_not_fit_are_refused_with_what_would(write):
    flags = ["--subwords", "--engine", "fasttext", "--buckets", 20_000_000, "--dim", 2000]
    done = command("train", write(topic_rows()), "--name", "m", *ROLES, *flags, limit=(resource.RLIMIT_AS, 12 * 10**9))
    assert done.returncode == 1 and "GB of memory" in done.stderr and "would fit" in done.stderr


@pytest.mark.parametrize("kind", ["zip", "gz", "xlsx", "embedx", "size", "columns", "row", "files"])
def test_input_past_a_limit_is_refused_in_little_memory(tmp_path, kind):
    path = tmp_path / f"large.{kind if kind in ('zip', 'gz', 'xlsx', 'embedx') else 'csv'}"
    if kind == "gz":
        path.write_bytes(gzip.compress(b"a,b\n" * 2_500_000) * 300)
    elif kind in ("zip", "xlsx", "embedx"):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(
                {"zip": "a.csv", "xlsx": "xl/worksheets/sheet1.xml", "embedx": "vectors.npy"}[kind], bytes(150_000_000)
            )
            archive.writestr("[Content_Types].xml" if kind == "xlsx" else "b.csv", "")
    elif kind == "size":
        with path.open("wb") as file:
            file.truncate(limits.MAX_BYTES + 1)
    elif kind == "files":
        with zipfile.ZipFile(path, "w") as archive:
            for i in range(limits.MAX_FILES + 1):
                archive.writestr(f"{i}.txt", "a")
    else:
        wide = ",".join(f"c{i}" for i in range(limits.MAX_COLUMNS + 1)) + "\n"
        path.write_text(wide * 3 if kind == "columns" else "a,b\n1,2\n" * 50 + "3," + "x" * (2 * limits.MAX_ROW_BYTES))
    done = command(
        "import" if kind == "embedx" else "train", path, "--name", "m", limit=(resource.RLIMIT_DATA, 1500 * 10**6)
    )
    assert done.returncode == 1 and any(word in done.stderr.splitlines()[-1] for word in ("limit", "over"))


def test_a_workspace_of_format_1_opens_whole(tmp_path, monkeypatch, write):
    shutil.copytree(ROOT / "tests" / "workspace" / "format-1", tmp_path / "stored")
    monkeypatch.setenv("EMBEDX_HOME", str(tmp_path / "stored"))
    assert {entry.name for entry in Workspace().models.entries()} == {"answers", "words", "documents", "imported"}
    assert embedx.neighbors("words", "aaa1x")[0].item.startswith("aaa") and embedx.neighbors("documents", "bbb1 bbb2")
    assert embedx.load("imported").items == ["new york", "\xa0", "paris"] and len(embedx.project("answers")) == 6
    embedx.export("answers", tmp_path / "rows.csv", rows="vectors")
    assert [line.split(",")[:5] for line in (tmp_path / "rows.csv").read_text().splitlines()] == [
        line.split(",") for line in answer_rows(8).splitlines()
    ]
    assert embedx.train(write(answer_rows(9)), "again", like="answers").dimension == 4
    assert embedx.predict("apply", name="tagger", test=write(question_rows(20, 1)))[0]["predicted_tags"].null_count == 0
