import json
import zipfile

import numpy as np
import pytest

import embedx
from embedx.sharing.privacy import quotes_rows
from embedx.workspace.datasets import Dataset
from embedx.workspace.deleting import consequence, delete_dataset
from embedx.workspace.findings import Findings
from embedx.workspace.jobs import Jobs
from embedx.workspace.predictors import alike_rows
from embedx.workspace.store import Workspace
from tests.helpers import answer_rows, topic_text

NOTES = "student,comment\n" + "".join(
    f"pupil{i},secret remark {i} on {line}\n" for i, line in enumerate(topic_text(40).splitlines())
)


def train_answers(write):
    return embedx.train(
        write(answer_rows()),
        "m",
        item="exercise",
        group="student",
        outcome="correct",
        tags="skill",
        where="student!=pupil0-7",
    )


def everything_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_a_report_names_no_student_unless_asked(write, tmp_path):
    train_answers(write)
    embedx.report("m", tmp_path / "r.html", ["tag k0: right"])
    text = (tmp_path / "r.html").read_text("utf-8")
    assert all(
        title in text
        for title in ("The data", "The map", "tag k0: right", "column “skill”", "How far to trust", "Dimension")
    )
    assert "pupil" not in text and '"showSendToCloud": false' in text
    embedx.report("m", tmp_path / "r.html", with_rows=True)
    assert "pupil0-1" in (tmp_path / "r.html").read_text("utf-8")


@pytest.mark.parametrize(
    "rows, options, secret",
    [
        (NOTES, {"text": "comment", "documents": True}, "secret remark"),
        (answer_rows(), {"item": "student", "group": "exercise"}, "pupil0"),
        (answer_rows().replace("student,exercise", "Name,Sheet"), {"item": "Name", "group": "Sheet"}, "pupil0"),
    ],
)
def test_texts_and_people_stay_out_of_reports_and_view_only_mode(write, tmp_path, rows, options, secret):
    embedx.train(write(rows), "m", **options)
    for with_rows in (False, True):
        embedx.report("m", tmp_path / "r.html", with_rows=with_rows, refit=False)
        assert (secret in (tmp_path / "r.html").read_text("utf-8")) == with_rows
    with pytest.raises(embedx.EmbedxError, match="must not see"):
        embedx.serve(view_only=["m"])


@pytest.mark.parametrize(
    "title", ["studentid", "USERID", "Pupils", "First Name", "respondent", "children", "Aluno", "Имя ученика", "学生ID"]
)
def test_columns_of_people_are_known_by_their_titles(write, title):
    rows = answer_rows().replace("student", title, 1)
    assert quotes_rows(embedx.train(write(rows), "people", item=title, group="exercise"))
    assert quotes_rows(embedx.import_vectors(write(f"{title},d1,d2\nann,0.1,0.2\nbob,0.3,0.1\n"), "imported"))
    assert not quotes_rows(embedx.train(write(rows), "exercises", item="exercise", group=title))


def test_a_report_charts_no_column_that_belongs_to_the_rows(write, tmp_path):
    embedx.train(
        write(answer_rows().replace("student,exercise,skill", "subject,item,k")), "m", item="item", group="subject"
    )
    embedx.report("m", tmp_path / "r.html", refit=False)
    assert "pupil0" not in (tmp_path / "r.html").read_text("utf-8")


def test_a_rare_word_stays_out_of_a_report(write, tmp_path):
    lines = ["zebediah apple", *topic_text(60).splitlines()]
    embedx.train(write("student_answer,n\n" + "".join(f"{line},1\n" for line in lines)), "m", text="student_answer")
    embedx.report("m", tmp_path / "r.html", refit=False)
    assert "zebediah" not in (text := (tmp_path / "r.html").read_text("utf-8")) and "hammer" in text


def test_a_model_moves_to_another_workspace(write, tmp_path, monkeypatch):
    model = train_answers(write)
    embedx.export("m", tmp_path / "m.embedx")
    assert b"pupil" not in (tmp_path / "m.embedx").read_bytes()
    monkeypatch.setenv("EMBEDX_HOME", str(tmp_path / "other"))
    copy = embedx.import_vectors((tmp_path / "m.embedx").rename(tmp_path / "renamed.zip"), "copy")
    assert copy.neighbors("tags k0, k1: wrong") == model.neighbors("tags k0, k1: wrong")
    assert copy.origin["settings"] == model.origin["settings"] and embedx.card("copy").figures


@pytest.mark.parametrize("member", ["vectors.npy", "items.parquet", "model.json", "parts.npy", "embedx-model.json"])
def test_a_tampered_model_file_is_refused(write, tmp_path, workspace, member):
    train_answers(write)
    embedx.export("m", tmp_path / "m.embedx")
    np.save(tmp_path / "pickled.npy", np.array([{}]), allow_pickle=True)
    with zipfile.ZipFile(tmp_path / "m.embedx") as good, zipfile.ZipFile(tmp_path / "bad.embedx", "w") as bad:
        for name in good.namelist():
            wrong = json.dumps({"format": 2}) if name.endswith(".json") else (tmp_path / "pickled.npy").read_bytes()
            bad.writestr(name, wrong if name == member else good.read(name))
    with pytest.raises(embedx.EmbedxError, match=r"damaged|newer embedx"):
        embedx.import_vectors(tmp_path / "bad.embedx", "copy")
    assert len(workspace.models.entries()) == 1


def test_a_view_holds_only_its_models_and_changes_nothing(write, workspace):
    train_answers(write)
    embedx.train(write(topic_text(), "a.txt"), "hidden")
    entry, hidden = workspace.models.find("m"), workspace.models.find("hidden")
    view = Workspace(shown=(entry.id,))
    assert view.models.entries() == [entry] and not view.models.get(hidden.id) and not view.datasets.entries()
    assert not Findings.named(view, "m").has_source and "pupil" not in str(view.model(entry).origin)
    for change in (
        lambda: view.models.delete(entry),
        lambda: Jobs(view).submit("refit", "", "training", model=entry.id),
    ):
        with pytest.raises(embedx.EmbedxError, match="view-only"):
            change()


def test_deleting_a_dataset_leaves_none_of_its_rows(write, workspace):
    path = write(NOTES)
    embedx.train(path, "documents", text="comment", documents=True)
    embedx.project("documents", clusters=True)
    embedx.train(path, "words", text="comment", where="student!=pupil3")
    [entry] = workspace.datasets.entries()
    alike_rows(Dataset(workspace, entry), "comment")
    job = Jobs(workspace).submit(
        "train", "t", "training", dataset=entry.id, recipe={"where": "pupil3"}, settings={}, name="t", watched=[]
    )
    assert b"secret remark" in everything_in(workspace.home)
    assert "deleted with it: “documents”" in consequence(workspace, entry.id)
    delete_dataset(workspace, entry.id)
    assert [model.name for model in workspace.models.entries()] == ["words"] and embedx.neighbors("words", "apple")
    assert (
        not any(text in everything_in(workspace.home) for text in (b"secret remark", b"pupil"))
        and not job.folder.exists()
    )
