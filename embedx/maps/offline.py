"""A map as one HTML file that needs no server and no network."""

import html
import json
from collections.abc import Sequence

import numpy as np

from embedx.maps.colors import Coloring
from embedx.maps.graph import Graph
from embedx.maps.scene import Scene, packed
from embedx.server import asset

NEIGHBORS = 10
_SCRIPTS = ("data", "camera", "dots", "labels", "panel", "gestures", "pictures", "address", "map")


def script(host: str) -> str:
    """The map's code, ending with the file that connects it to its surroundings."""
    return "\n".join(asset(f"map/{name}.js") for name in (*_SCRIPTS, host))


def map_element(scene: Scene, graph: Graph, colorings: Sequence[Coloring]) -> str:
    """The map with its style, data and code. Of colorings with the same title, the first is kept."""
    place_of = np.full(len(scene.rows), -1)
    place_of[scene.shown] = np.arange(len(scene.shown))
    near = graph.nearest(NEIGHBORS)
    titles = [coloring.title for coloring in colorings]
    data = {
        "points": scene.points("file"),
        "colorings": [scene.paint(c) for i, c in enumerate(colorings) if c.title not in titles[:i]],
        "neighbors": packed(place_of[near.indices[scene.shown]], "i4"),
        "similarities": packed(np.round(near.similarities[scene.shown] * 10_000), "i2"),
        "whole": len(scene.shown) == len(scene.model),
    }
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c")
    return (
        f'<style>{asset("map/map.css")}</style><div id="map"></div>'
        f'<script id="map-data" type="application/json">{text}</script>'
        f'<script type="module">{script("offline")}</script>'
    )


def page(title: str, body: str) -> str:
    """Its policy lets the browser load nothing from anywhere."""
    policy = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src blob: data:"
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{html.escape(title)}</title>'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        f'<meta name="viewport" content="width=device-width"><style>{asset("offline.css")}</style>{body}</html>'
    )


def map_page(scene: Scene, graph: Graph, colorings: Sequence[Coloring]) -> bytes:
    body = f'<body class="alone"><h1>{html.escape(scene.title)}</h1>{map_element(scene, graph, colorings)}</body>'
    return page(scene.title, body).encode()
