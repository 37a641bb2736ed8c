"""The items selected on the map: what sets them apart, and their table."""

import numpy as np
import streamlit as st

from embedx.embedding.traits import Traits, typical
from embedx.errors import counted
from embedx.maps.scene import Scene
from embedx.ui.text import plain
from embedx.ui.widgets import download_table
from embedx.workspace.atlas import Atlas

_LISTED = 2000


def map_alone(atlas: Atlas, rows: np.ndarray, label: str, **more: str) -> None:
    if len(rows) < len(atlas.rows) and st.button(label, icon=":material/zoom_in:", disabled=len(rows) < 2, **more):  # type: ignore[arg-type]
        st.session_state[f"only_{atlas.entry.id}"] = atlas.set_apart(rows)
        st.rerun()


def show_selection(atlas: Atlas, scene: Scene, places: np.ndarray) -> None:
    model, rows = scene.model, scene.rows[places]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(f"{counted(len(rows), model.noun)} selected", anchor=False, width="stretch")
        map_alone(atlas, rows, "Map these alone", type="primary")
        download_table("Download selection", f"{scene.title}_selection", lambda: scene.table(places))
    left, right = st.columns([2, 3], gap="large")
    with left:
        st.markdown("**What sets them apart** from the rest of this map")
        st.markdown("\n".join(f"- {line}" for line in _summary(scene, rows)))
    table = scene.table(places[:_LISTED])
    table = table.drop_columns(list("xyz"[: scene.layout.coordinates.shape[1]]))
    if model.vocabulary.label:
        first = [name for name in table.column_names if name == model.vocabulary.label]
        table = table.select(list(dict.fromkeys(first + table.column_names)))
    right.dataframe(table, hide_index=True, placeholder="")
    if len(rows) > _LISTED:
        right.caption(f"The first {_LISTED:,} are listed. The download has them all.")


def _summary(scene: Scene, rows: np.ndarray) -> list[str]:
    model, everything = scene.model, scene.rows[scene.shown]
    traits = Traits(model, everything)
    lines = [
        f"{plain(t.detail.name)}: **{plain(t.detail.values[t.code])}** in {t.inside:.0%}, against {t.outside:.0%}"
        for t in traits.of(rows, 6)
    ]
    lines += [
        f"{plain(name)}: typically **{inside:,.6g}**, against {outside:,.6g}"
        for name, inside, outside in traits.amounts(rows)
    ]
    lines = lines or ["No detail is much more or less common among them."] * bool(model.details)
    return [*lines, f"Most typical: {plain(' · '.join(name[:60] for name in typical(model, rows, 5)))}"]
