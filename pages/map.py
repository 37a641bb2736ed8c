"""Map: the model's items in two or three dimensions."""

from dataclasses import asdict, replace

import streamlit as st

from embedx.errors import counted
from embedx.maps.projection import FEWEST_POINTS, coordinate_table
from embedx.maps.settings import METHODS, MapSettings
from embedx.ui import colors, figures, state
from embedx.ui.progress import watch
from embedx.ui.text import plain, show_error
from embedx.ui.widgets import download_table, download_vectors, option_input
from embedx.workspace.models import map_of, stored_map

MOST_SHOWN = 100_000
BY_TAG = "\n"  # no column can have this name

st.title("Map")
entry, model = state.require_model()
vocabulary = model.vocabulary
for note in model.origin.get("notes", []):
    st.info(plain(note))
if len(model) < 2:
    state.nothing_yet("A map needs at least two items, and this model has one. Add a file with more.")
start = MapSettings(top=min(len(model), 5_000 if vocabulary.words else 20_000))

with st.container(horizontal=True, vertical_alignment="bottom"):
    tags = colors.tags_of(vocabulary) if vocabulary.parts is not None else {}
    choices = {name: name for name in colors.color_choices(vocabulary)} | ({BY_TAG: "Chosen tags"} if tags else {})
    choices[""] = "Times seen" if vocabulary.counted else "Nothing"
    color = st.selectbox("Color by", choices, 0, choices.__getitem__, key=f"color_{entry.id}", persist_state="session")
    method, dims = (option_input(start, name, "map") for name in ("method", "dims"))
    with st.popover("More", icon=":material/tune:"):
        labels = st.toggle(
            "Label some items",
            len(model) < 300 or any(map(str.isalpha, "".join(vocabulary.names[:20]))),
            key=f"labels_{entry.id}",
        )
        top, seed = (option_input(start, name, f"map_{entry.id}") for name in ("top", "seed"))
settings = MapSettings(method, dims, min(top, len(model), MOST_SHOWN), seed)


def follow_job() -> None:
    """Start the projection in a worker, or say how it is going."""
    jobs, arguments = state.jobs(), {"model": entry.id, "settings": asdict(settings)}
    job = next((job for job in reversed(jobs.all()) if job.arguments == arguments), None)
    if job and job.status in ("failed", "cancelled"):
        if job.status == "failed":
            show_error(job.message)
        if not st.button(f"Start {METHODS[method]} again"):
            return
    watch(jobs.submit("map", entry.name, method, **arguments))


points = stored_map(entry, settings)
with st.container():
    if points is None:
        if method != "pca" and settings.top >= FEWEST_POINTS:
            follow_job()
        settings = replace(settings, method="pca")
        points = map_of(entry, model, settings)

if color == BY_TAG:
    chosen = st.multiselect("Tags", list(tags)[:2000], list(tags)[:3], key=f"tags_{entry.id}", max_selections=12)
    groups = colors.tag_groups({tag: tags[tag] for tag in chosen}, len(points))
elif color:
    groups = colors.detail_groups(vocabulary, color, len(points))
else:
    groups = colors.frequency_groups(vocabulary, len(points))
figure = figures.map_figure(vocabulary, points, groups, choices[color], labels).update_layout(
    showlegend=bool(color) or vocabulary.counted
)
tools = ["resetCameraLastSave3d"] if dims == 3 else ["zoomIn2d", "zoomOut2d", "resetScale2d"]
figures.show(figure, f"map_{entry.id}_{settings.key}", tools, scrollZoom=True)

shown = counted(len(model), model.noun)
shown = (
    f"all {shown}"
    if len(points) == len(model)
    else f"the {len(points):,} {'commonest' if vocabulary.counted else 'first'} of {shown}"
)
notes = [
    f"{METHODS[settings.method]} of {shown} in {plain(entry.name)}. Those used alike sit close; the axes mean nothing."
]
if settings.method != method and settings.top < FEWEST_POINTS:
    notes.append(f"{METHODS[method]} needs at least {FEWEST_POINTS}.")
if rare := int(vocabulary.uncertain[: len(points)].sum()):
    notes.append(f"Small dots ({rare:,}) have little data, so their places are uncertain.")
if "imported" in model.origin and not vocabulary.counted:
    notes.append("These vectors were imported, so how often each item occurs is unknown.")
st.caption(" ".join(notes))
with st.container(horizontal=True):
    if st.button("Find neighbors", icon=":material/hub:"):
        state.open_model(entry, "neighbors")
    download_table(
        "Download coordinates", f"{entry.name}_{settings.method}", coordinate_table(vocabulary.column, points)
    )
    download_vectors(entry)
