"""The tabs of the For teachers page."""

import shlex

import numpy as np
import streamlit as st

from embedx.embedding.model import Model
from embedx.errors import EmbedxError, counted
from embedx.evaluation.agreement import Oddity, oddities
from embedx.evaluation.progression import level_of
from embedx.evaluation.ranks import rank_correlation
from embedx.files import write_csv
from embedx.ui import figures, progression_charts
from embedx.ui.progress import progress_bar
from embedx.ui.questions.asking import item_columns
from embedx.ui.text import plain
from embedx.ui.widgets import download, show_table
from embedx.workspace.findings import Findings

_MOST_CELLS = 100_000_000
_SHARE = "share correct"


def progression_tab(findings: Findings) -> None:
    model, level = findings.model, level_of(findings.model)
    st.markdown(
        f"One number for each {model.noun}, from 0 at the start of teaching to 1 at its end. It comes from the "
        "embedding and from what occurs together. Levels only say which end is the start."
    )
    try:
        with st.spinner("Looking for an order"), progress_bar() as progress:
            order = findings.teaching_order(level, progress)
    except EmbedxError as error:
        st.info(plain(str(error)))
        return
    choices = [
        name for name, detail in model.details.items() if detail.kind != "tags" and detail.shared and name != _SHARE
    ]
    left, right = st.columns([3, 2], gap="large") if _SHARE in model.details else (st.container(), None)
    with left:
        key, first = f"level_{findings.entry.id}", choices.index(level.name) if level and level.name in choices else 0
        by = (
            model.details.get(st.selectbox("Show it by", choices, first, key=key, persist_state="session"))
            if choices
            else None
        )
        if by and by.ordered and by is not level:
            order = findings.teaching_order(by)
        st.markdown(f"**{plain(order.summary)}**")
        if by:
            figure, sampled = progression_charts.by_level(model, order.scores, by)
            caption = f"Each dot is one {model.noun}." + " They are a sample." * sampled
            figures.show(figure, "progression", caption=caption)
    if right:
        with right:
            _beside_difficulty(model, order.scores)
    with (fold := st.expander(f"Every {model.noun}, in order", key="progression_table", on_change="rerun")):
        if fold.open:
            rows = np.argsort(order.scores, kind="stable")
            table = item_columns(model, rows.tolist(), {"Progression": order.scores[rows].round(4)})
            show_table(table, f"{findings.entry.name}_progression")


def _beside_difficulty(model: Model, scores: np.ndarray) -> None:
    shares = np.where(model.vocabulary.uncertain, np.nan, model.details[_SHARE].amounts)
    if (correlation := rank_correlation(scores, shares)) is None:
        return
    luck = max(0.15, 2 / np.sqrt(np.count_nonzero(~np.isnan(shares))))
    trend = "neither harder nor easier" if abs(correlation) < luck else "easier" if correlation > 0 else "harder"
    st.markdown(
        f"**Teaching order is not difficulty.** Later exercises meet students who know more. Here the later ones "
        f"come out {trend}: the rank correlation with the share answered correctly is {correlation:.2f}."
    )
    rows = np.flatnonzero(~np.isnan(shares))
    caption = f"The line is the typical {model.noun}; half of them lie in the band."
    figures.show(progression_charts.beside_shares(scores[rows], shares[rows]), "difficulty", caption=caption)


@st.cache_resource(max_entries=16, show_spinner="Comparing each item with its neighbors")
def _oddities(model_id: str, name: str, _model: Model) -> list[Oddity]:
    return oddities(_model, _model.details[name])


def review_tab(findings: Findings) -> None:
    model, level = findings.model, level_of(findings.model)
    choices = [name for name, detail in model.details.items() if detail.kind in ("category", "level") and detail.shared]
    if not choices:
        st.info(
            "This needs a detail such as a level or chapter. Join a file of them on the Data page, and train again."
        )
        return
    first = choices.index(level.name) if level and level.name in choices else 0
    name = st.selectbox("Find items that sit among another", choices, first, key=f"odd_{findings.entry.id}", width=360)
    found = _oddities(findings.entry.id, name, model)
    if not found:
        st.success(f"No well-known item sits among those of another {plain(name)}.")
        return
    st.markdown(
        f"**{counted(len(found), model.noun)} to review**, the oddest first. "
        "They may be filed in the wrong place, or used for revision."
    )
    columns = {
        f"Its neighbors' {name}": [odd.usual for odd in found],
        "Share of neighbors": [round(odd.share, 2) for odd in found],
        "Nearest": [" · ".join(map(model.vocabulary.name, odd.nearest)) for odd in found],
    }
    share = {"Share of neighbors": st.column_config.NumberColumn(format="percent")}
    show_table(
        item_columns(model, [odd.row for odd in found], columns, name),
        f"{findings.entry.name}_to_review",
        column_config=share,
    )


def own_table_tab(findings: Findings) -> None:
    model, table = findings.model, findings.source()[0].table
    st.markdown(
        f"Your own table, {plain(table.source)}, with numbers added to each of its {table.rows:,} rows. Another model "
        "can use them in place of a column with too many different values. Rows with nothing known get empty cells."
    )
    kinds = {
        "vectors": f"The embedding: {counted(model.dimension, 'column')}",
        "progression": "The progression: 1 column",
    }
    kind = st.radio("What to add", list(kinds)[: 1 if model.of_documents else 2], format_func=kinds.__getitem__)
    if table.rows * (len(table.columns) + (model.dimension if kind == "vectors" else 1)) > _MOST_CELLS:
        st.info(f"That is over {_MOST_CELLS:,} cells, too many for a browser. This command writes it:")
        st.code(shlex.join(["embedx", "export", findings.entry.name, "--rows", kind, "--out", "table.parquet"]), "sh")
        return
    with st.spinner("Looking for an order"):
        order = findings.teaching_order(level_of(model)) if kind == "progression" else None
    download(
        "Download my table",
        f"{findings.entry.name}_with_{kind}.csv",
        lambda file: findings.write_rows(order, lambda rows: write_csv(rows, file)),
        type="primary",
    )
