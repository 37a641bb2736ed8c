"""Map: the model's items in two or three dimensions."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from embedx.embedding.details import MOST_LISTED, matching_all
from embedx.errors import EmbedxError
from embedx.maps import colors
from embedx.maps.offline import map_page
from embedx.maps.settings import METHODS, TUNING, MapSettings, usual_map
from embedx.ui import state
from embedx.ui.detail_filter import filter_form
from embedx.ui.map.jobs import best_scene
from embedx.ui.map.link import linked, linked_settings, write_link
from embedx.ui.map.selection import map_alone, show_selection
from embedx.ui.map.widget import show_map
from embedx.ui.text import plain
from embedx.ui.widgets import download, download_table, download_vectors, option_input
from embedx.workspace.atlas import Atlas

PLAIN = "\n"  # no detail can have this name

st.title("Map")
entry, model = state.require_model()
for note in model.origin.get("notes", []):
    st.info(plain(note))
if len(model) < 2:
    state.nothing_yet("A map needs at least two items, and this model has one. Add a file with more.")

link, key, usual = linked(entry.id), f"map_{entry.id}", usual_map(len(model))
start = linked_settings(link, usual)
with st.container(horizontal=True, vertical_alignment="bottom"):
    color_place = st.container(horizontal=True, vertical_alignment="bottom")
    chosen = {name: option_input(start, name, key) for name in ("method", "dims")}
    filter_place = st.popover("Filter", icon=":material/filter_alt:", key="map_filter")
    with (more := st.popover("More", icon=":material/tune:", key="map_more")):
        chosen |= {name: option_input(start, name, key) for name in ("top", *TUNING[chosen["method"]])}
chosen["top"] = min(chosen["top"], usual.top)
settings = MapSettings(**chosen)

only = st.session_state.setdefault(f"only_{entry.id}", link.get("only"))
try:
    atlas = Atlas(entry, model, settings.top, only)
except EmbedxError as error:
    st.warning(plain(str(error)))
    atlas = Atlas(entry, model, settings.top, only := st.session_state.update({f"only_{entry.id}": None}))
with st.container(horizontal=True, vertical_alignment="center"):
    if only:
        st.button(
            "Back to the whole map",
            icon=":material/arrow_back:",
            on_click=st.session_state.update,
            args=[{f"only_{entry.id}": None}],
        )
    with st.container():
        scene, view = best_scene(atlas, settings)

details = scene.choices()
with filter_place:
    filters = filter_form(details, f"{key}_filter_{only}", link["filter"]) if details else {}
    if not details:
        st.caption("These items have no details to filter by. Join a file of them on the Data page.")
shown = np.flatnonzero(matching_all(details, filters, len(model))[scene.rows])
if not len(shown):
    st.warning("No item passes the filter, so all are shown. Change it under Filter.")
scene = replace(scene, shown=shown) if len(shown) else scene

with color_place:
    titles = {name: name for name in details} | {PLAIN: "Times seen" if model.vocabulary.counted else "Nothing"}
    # The visitor's choice outlasts the moments when it is not on offer, as clusters are not until they are found.
    wanted = st.session_state.setdefault(f"{key}_wanted", link.get("color"))
    st.session_state["map_color"] = wanted if wanted in titles else next(iter(titles))
    color = st.selectbox(
        "Color by",
        titles,
        format_func=titles.__getitem__,
        key="map_color",
        on_change=lambda: st.session_state.update({f"{key}_wanted": st.session_state["map_color"]}),
    )
    detail, values, ordered = details.get(color), [], None
    from_link = link if link.get("color") == color else {"values": []}
    if detail and (detail.kind == "tags" or (not detail.ordered and len(detail.values) > colors.MOST_COLORED)):
        offered = detail.commonest(MOST_LISTED)
        values = st.multiselect(
            "Pick out",
            offered,
            [value for value in offered if value in from_link["values"]][:9] or offered[: detail.kind == "tags"],
            key=f"{key}_values_{color}_{atlas.name if detail in scene.clusters else ''}",
            max_selections=9,
            placeholder=f"The {colors.MOST_COLORED} commonest" if detail.kind != "tags" else "Choose tags",
            persist_state="session",
        )
if detail is None:
    coloring = colors.by_frequency(model.vocabulary, scene.rows)
elif values or detail.kind == "tags":
    coloring = colors.by_values(detail, scene.rows, values)
else:
    ordered = more.toggle(
        "Color on a scale",
        detail.ordered != bool(from_link.get("flip")),
        key=f"{key}_ordered_{color}",
        help="From light to dark, for values that have an order.",
        persist_state="session",
    )
    coloring = colors.by_detail(detail, scene.rows, ordered)
flipped = detail is not None and ordered not in (None, detail.ordered)
named = color if values or flipped else wanted
write_link(settings, usual, color=named, values=values, flip=int(flipped), filter=filters, only=only)

with st.container():
    show_map(entry.id, view, scene, coloring, partial(show_selection, atlas, scene))

name = f"{entry.name}_{METHODS[scene.layout.method]}"
with st.container(horizontal=True):
    download(
        "Download interactive map",
        f"{name}.html",
        lambda file: file.write(map_page(scene, atlas.graph(MapSettings()), [coloring, *scene.usual_colorings()])),
        help="One file that opens without embedx or a network. It holds the items shown and their details.",
    )
    download_table("Download coordinates", name, scene.table)
    download_vectors(entry)
    map_alone(atlas, scene.rows[scene.shown], "Map the filtered items alone")
