"""Get the map that was asked for, and the best that there is to show until then."""

from dataclasses import asdict, replace

import streamlit as st

from embedx.maps.projection import FEWEST_POINTS
from embedx.maps.scene import Scene
from embedx.maps.settings import METHODS, MapSettings
from embedx.ui import state
from embedx.ui.progress import follow
from embedx.workspace.atlas import Atlas
from embedx.workspace.jobs import Job
from embedx.workspace.warming import is_warm, warm_in_background


def best_scene(atlas: Atlas, wanted: MapSettings) -> tuple[Scene, str]:
    """With the name of its layout. If it is not the one wanted, that is started, and its progress shown."""
    if len(atlas.rows) < FEWEST_POINTS:
        wanted = replace(wanted, method="pca")
    tsne = MapSettings("tsne", wanted.dims, wanted.top)
    if atlas.has(wanted):
        _abandon()
        warm_in_background(state.jobs())
    elif wanted.method == "umap" and not is_warm(state.workspace()):
        st.caption("UMAP takes a minute or two to set itself up the first time. You can explore t-SNE meanwhile.")
        _follow(atlas, wanted if atlas.has(tsne) else tsne)
    else:
        _follow(atlas, wanted)
    stand_ins = [tsne] * (wanted.method != "pca") + [replace(wanted, method="pca")]
    ready = next((settings for settings in [wanted, *stand_ins] if atlas.has(settings)), None)
    scene = _scene(
        str(atlas.cache.folder), ready.key if ready else None, wanted.dims, atlas.has_clusters(), atlas, ready
    )
    return replace(scene, title=atlas.entry.name), f"{atlas.name}-{(ready or stand_ins[-1]).key}"


@st.cache_resource(max_entries=8, show_spinner="Opening the map")
def _scene(
    folder: str, key: str | None, dims: int, clustered: bool, _atlas: Atlas, _ready: MapSettings | None
) -> Scene:
    layout = _atlas.layout(_ready) if _ready else _atlas.sketch(dims)
    return _atlas.scene(layout, _atlas.clusters(MapSettings()) if clustered else [])


def _follow(atlas: Atlas, settings: MapSettings) -> None:
    clustered = atlas.has_clusters()

    def show_clusters_early(_: Job) -> None:
        if atlas.has_clusters() != clustered:
            st.rerun()

    arguments = {"model": atlas.entry.id, "settings": asdict(settings), "only": atlas.only}
    job = follow("map", METHODS[settings.method], f"{settings.method} {atlas.entry.id}", arguments, show_clusters_early)
    if job and job.id != st.session_state.get("map_job"):
        _abandon()
        st.session_state["map_job"] = job.id


def _abandon() -> None:
    """Stop the map that this visitor no longer waits for. One that is nearly done may finish."""
    job = state.jobs().get(st.session_state.pop("map_job", None))
    if job and job.active and (job.done or 0) < 0.8:
        state.jobs().dismiss(job)
