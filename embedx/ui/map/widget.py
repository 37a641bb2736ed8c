"""The map in assets/map, as Streamlit components: one that draws, and two that pass messages."""

import base64
import hashlib
import json
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import streamlit as st

from embedx.maps.colors import Coloring
from embedx.maps.offline import script
from embedx.maps.scene import Scene
from embedx.server import asset


@cache
def _component(name: str) -> Callable[..., Any]:
    files = (
        {"js": script("dashboard"), "css": asset("map/map.css")} if name == "points" else {"js": asset("map/feed.js")}
    )
    return st.components.v2.component(f"embedx_{name}", isolate_styles=False, **files)


def _digest(content: bytes) -> str:
    return hashlib.sha1(content).hexdigest()[:16]


def _message(content: dict[str, Any]) -> bytes:
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode()
    return f"{_digest(text)}\n".encode() + text


@st.cache_resource(max_entries=6, show_spinner=False)
def _points(model_id: str, view: str, items: str, caption: tuple, _scene: Scene) -> bytes:
    return _message(_scene.points(view) | {"model": model_id, "items": items})


def show_map(
    model_id: str, view: str, scene: Scene, coloring: Coloring, selected: Callable[[np.ndarray], None]
) -> None:
    """`selected` shows the user's selection, given as places in the scene's rows. It runs as a fragment."""
    items = _digest(model_id.encode() + scene.rows[scene.shown].tobytes())
    points = _points(model_id, view, items, (scene.title, scene.caption, len(scene.clusters)), scene)
    _component("points")(key="map", data=points)
    _component("paint")(key="feed_paint", data=_message(scene.paint(coloring) | {"of": points[:16].decode()}))
    _selection(items, scene.shown, selected)


@st.fragment
def _selection(items: str, shown: np.ndarray, selected: Callable[[np.ndarray], None]) -> None:
    """It comes as a trigger, because state would be uploaded again with every rerun."""
    sent = _component("selection")(key="feed_selection", on_selected_change=lambda: None).selected
    kept = st.session_state["map_selection"] = sent or st.session_state.get("map_selection", {})
    if kept.get("items") == items and kept["mask"]:
        mask = np.unpackbits(
            np.frombuffer(base64.b64decode(kept["mask"]), np.uint8), count=len(shown), bitorder="little"
        )
        with st.container(key="selection"):
            selected(shown[mask.astype(bool)])
