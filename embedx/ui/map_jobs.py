"""Get the map that was asked for, and the best that there is to show until then."""

from dataclasses import asdict, replace

import streamlit as st

from embedx.maps.projection import FEWEST_POINTS
from embedx.maps.scene import Scene
from embedx.maps.settings import METHODS, MapSettings
from embedx.ui import state
from embedx.ui.progress import watch
from embedx.ui.text import show_error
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
    scene = _scene(str(atlas.folder), ready.key if ready else None, wanted.dims, atlas.has_clusters(), atlas, ready)
    if scene is None:
        st.rerun()
    return replace(scene, title=atlas.entry.name), f"{atlas.name}-{(ready or stand_ins[-1]).key}"


@st.cache_resource(max_entries=8, show_spinner=False, validate=lambda scene: scene is not None)
def _scene(
    folder: str, key: str | None, dims: int, clustered: bool, _atlas: Atlas, _ready: MapSettings | None
) -> Scene | None:
    """None if a file turned out to be damaged, and so was dropped."""
    layout = _atlas.stored_layout(_ready) if _ready else _atlas.sketch(dims)
    clusters = _atlas.stored_clusters() if clustered else []
    return None if layout is None or clusters is None else _atlas.scene(layout, clusters)


def _follow(atlas: Atlas, settings: MapSettings) -> None:
    jobs, arguments = state.jobs(), {"model": atlas.entry.id, "settings": asdict(settings), "only": atlas.only}
    job = next((job for job in reversed(jobs.all()) if job.arguments == arguments), None)
    if job and job.status in ("failed", "cancelled"):
        if job.status == "failed":
            show_error(job.message)
        if not st.button(f"Start {METHODS[settings.method]} again"):
            return
    if not (job and job.active):
        _abandon()
        job = jobs.submit("map", atlas.entry.name, f"{settings.method} {atlas.entry.id}", **arguments)
        st.session_state["map_job"] = job.id
    clustered = atlas.has_clusters()

    def show_clusters_early(_: Job) -> None:
        if atlas.has_clusters() != clustered:
            st.rerun()

    watch(job, show_clusters_early)


def _abandon() -> None:
    """Stop a map that this visitor started and no longer waits for. One that is nearly done may finish."""
    job = state.jobs().get(st.session_state.pop("map_job", None))
    if job and job.active and (job.done or 0) < 0.8:
        state.jobs().dismiss(job)
