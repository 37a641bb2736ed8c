"""Use a predictor: on an example typed by hand, on one student, or on a new file."""

import pyarrow as pa
import streamlit as st

from embedx.corpus.selecting import select
from embedx.datasets.reading import read_table
from embedx.errors import counted, listing
from embedx.prediction.answers import Answers
from embedx.prediction.pairs_task import PairsTask, chance_of_duplicate
from embedx.prediction.predictor import Predictor
from embedx.prediction.student import WITHIN_REACH, Student
from embedx.prediction.success_task import SuccessTask
from embedx.prediction.tags_task import TagsTask, explain
from embedx.progress import silent
from embedx.ui import state
from embedx.ui.data.uploads import saved
from embedx.ui.progress import progress_bar
from embedx.ui.text import plain
from embedx.ui.widgets import SHARE_BAR, download_table, show_table
from embedx.workspace.datasets import Dataset

_LISTED = 5000


def try_text_tab(predictor: Predictor) -> None:
    task = predictor.task
    assert isinstance(task, TagsTask | PairsTask)
    with st.form("example", border=False):
        texts = [
            st.text_area(plain(column), height=68, max_chars=20_000, key=f"example_{column}") for column in task.text
        ]
        asked = st.form_submit_button("Suggest tags" if isinstance(task, TagsTask) else "Compare them", type="primary")
    if isinstance(task, PairsTask) and all(map(str.strip, texts)):
        st.metric(
            "The chance that they are duplicates", f"{chance_of_duplicate(predictor.state, *texts):.0%}", border=True
        )
    elif isinstance(task, TagsTask) and any(map(str.strip, texts)):
        threshold, found = predictor.state["thresholds"]["with"], explain(predictor.state, texts)[:8]
        st.subheader(
            plain(", ".join(s.tag for i, s in enumerate(found) if not i or s.chance >= threshold)), anchor=False
        )
        lines = [{"Tag": s.tag, "Chance": round(s.chance, 2), "Because of": ", ".join(s.because)} for s in found]
        show_table(
            pa.Table.from_pylist(lines),
            "suggestions",
            "The words are those without which the tag would lose most.",
            column_config={"Chance": SHARE_BAR},
        )
    elif asked:
        st.info("Type a text first." if isinstance(task, TagsTask) else "Type both questions first.")


@st.cache_resource(max_entries=2, show_spinner="Reading the answers")
def _answers(key: str, task: SuccessTask, _dataset: Dataset, _predictor: Predictor) -> tuple[Answers, dict[str, str]]:
    with _dataset.rows(_dataset.learned_from) as rows:
        return task.read(rows, _predictor.state, silent), task.names(rows)


def student_tab(predictor: Predictor, dataset: Dataset | None) -> None:
    task = predictor.task
    assert isinstance(task, SuccessTask)
    if dataset is None:
        st.info("This needs the students' answers, which are not in this workspace. Add them, and train again.")
        return
    data, names = _answers(f"{dataset.entry.id} {id(predictor)} {dataset.learned_from}", task, dataset, predictor)
    ids = [id for id in data.student_ids if id]
    chosen = st.selectbox("Student", ids[:_LISTED], accept_new_options=len(ids) > _LISTED, width=300)
    student = Student(task, predictor.state, data, chosen) if chosen in ids else None
    if student is None or not student.items:
        st.info("There are no answers from this student.")
        return
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown(f"**Strengths**, from {counted(len(student.items), 'answer')}")
        lines = [
            {
                "Tag" if task.tags else "Exercise": names.get(s["name"], s["name"]) if not task.tags else s["name"],
                "Answers": s["answers"],
                "Correct": round(s["correct"], 2),
                "Others": round(s["usual"], 2),
            }
            for s in student.strengths()
        ]
        caption = "The strongest first, compared with how others did on the same exercises."
        show_table(
            pa.Table.from_pylist(lines), "strengths", caption, column_config={"Correct": SHARE_BAR, "Others": SHARE_BAR}
        )
    with right:
        st.markdown("**To review**")
        lines = [
            {
                "Exercise": names.get(r.item, r.item),
                "Chance": round(r.chance, 2),
                "Close to the missed": names.get(r.missed, r.missed),
            }
            for r in student.to_review()
        ]
        caption = (
            f"Close to what they lately missed. Those within reach, with a chance of {WITHIN_REACH[0]:.0%} to "
            f"{WITHIN_REACH[1]:.0%}, come first."
        )
        if lines:
            show_table(pa.Table.from_pylist(lines), "to_review", caption, column_config={"Chance": SHARE_BAR})
        else:
            st.success("Nothing close to their misses is left to review.")
    items = predictor.state["items"]
    item = st.selectbox(
        "What if they tried this next?",
        items[:_LISTED],
        None,
        lambda id: names.get(id, id),
        accept_new_options=len(items) > _LISTED,
        width=400,
    )
    if item and item in student.number:
        st.metric("The chance of a right answer", f"{student.chances([item])[0]:.0%}")
    elif item:
        st.info("No student has tried that exercise. Check its ID.")


def apply_tab(predictor: Predictor) -> None:
    upload = st.file_uploader(
        plain(f"A table with the columns {listing(list(predictor.task.inputs))}"), key=f"apply_{id(predictor)}"
    )
    if predictor.task.kind == "success":
        st.caption(
            "It keeps nobody's history, so include each student's earlier answers. Leave the marks to come empty."
        )
    if upload is None:
        return
    if st.session_state.get("applied", [None])[0] != upload.file_id:
        with state.workspace().staging() as folder, progress_bar() as progress, st.spinner("Predicting"):
            (folder / "table").mkdir()
            table = read_table(saved([upload], folder), folder / "table", {}, progress, predictor.purpose)
            with select(table) as rows:
                st.session_state["applied"] = upload.file_id, predictor.apply(rows, progress), table.report()
    _, result, notes = st.session_state["applied"]
    for note in notes:
        st.info(plain(note))
    download_table(
        f"Download all {counted(len(result), 'row')}",
        f"{upload.name.rpartition('.')[0]}_predicted",
        result,
        type="primary",
    )
    st.dataframe(
        result[:200].select([len(result.columns) - 1, *range(len(result.columns) - 1)]), hide_index=True, placeholder=""
    )
