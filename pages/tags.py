"""Tags: which are common, and how their counts are spread."""

import pyarrow as pa
import streamlit as st

from embedx.corpus.selecting import select
from embedx.datasets.roles import suggest_tags
from embedx.datasets.table import Table
from embedx.datasets.tags import SEPARATORS, suggest_separator
from embedx.frequency.cloud import Cloud, draw_cloud
from embedx.frequency.counts import TagCounts, count_tags
from embedx.maps import colors
from embedx.ui import figures, state
from embedx.ui.text import plain
from embedx.ui.widgets import download_table
from embedx.workspace.datasets import Dataset


@st.cache_resource(max_entries=64, show_spinner=False)
def separator_of(source: tuple[str, str], _table: Table) -> str:
    with select(_table) as rows:
        return suggest_separator(rows, source[1])


@st.cache_resource(max_entries=8, show_spinner="Counting")
def counts_of(source: tuple[str, str], separator: str, _table: Table) -> TagCounts:
    with select(_table) as rows:
        return count_tags(rows, source[1], separator)


@st.cache_resource(max_entries=8, show_spinner="Drawing the word cloud")
def cloud_of(source: tuple[str, str], separator: str, _counted: TagCounts) -> Cloud:
    return draw_cloud(dict(zip(_counted.tags, _counted.counts.tolist(), strict=True)), colors.PALETTE[:6])


st.title("Tags")
model = state.workspace().models.get(st.session_state.get("chosen_model"))
if model and not model.about["dataset"]:
    st.info(f"{plain(model.name)} was imported as vectors, so it has no rows to count. This page counts a dataset.")
first, second, third = st.columns(3)
with first if state.workspace().datasets.entries() else st.container():
    dataset = Dataset(state.workspace(), state.require_dataset())
recipe = dataset.recipe
tables = [dataset.table, dataset.joined(recipe.join.table)] if recipe and recipe.join else [dataset.table]
choices = {
    column if len(tables) == 1 else f"{column} ({table.source})": (table, column)
    for table in tables
    for column in table.columns
}
start = list(choices.values()).index(suggest_tags(tables))
key = f"tags_{dataset.entry.id}_{len(choices)}"
table, column = choices[second.selectbox("Column with the tags", choices, start, key=key, persist_state="session")]
source = (str(table.folder), column)
separator = third.selectbox(
    "Tags are separated by",
    SEPARATORS,
    list(SEPARATORS).index(separator_of(source, table)),
    lambda name: SEPARATORS[name][0],
    key=f"separator_{source}",
)

counted = counts_of(source, separator, table)
figures_shown = {"Rows": counted.rows, "Different tags": len(counted.tags), "Rows without tags": counted.untagged}
for place, (title, number) in zip(st.columns(3), figures_shown.items(), strict=True):
    place.metric(title, f"{number:,}", border=True)
if not counted.tags:
    st.info("This column is empty. Choose another above.")
    st.stop()

left, right = st.columns(2, gap="large")
with left:
    st.subheader("The top tags", anchor=False)
    figures.show(figures.top_tags_figure(counted, 20), "top_tags")
with right:
    st.subheader("How often tags are used (CDF)", anchor=False)
    figures.show(figures.cdf_figure(counted), "cdf")

st.subheader("Word cloud", anchor=False)
cloud = cloud_of(source, separator, counted)
if cloud.png:
    st.image(cloud.png, width="stretch", output_format="PNG", alt="A word cloud of the commonest tags")
if cloud.note:
    st.warning(plain(cloud.note))
download_table("Download all counts", "tag_counts", pa.table({"tag": counted.tags, "rows": counted.counts}))
