"""Two models of the same items: their maps, and the items whose neighbors changed."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from embedx.evaluation.comparison import MOST_MAPPED, Change, aligned_maps, change, common_rows
from embedx.maps import colors
from embedx.plotting import cut, labelled_dots, plotted, spread
from embedx.ui import figures
from embedx.ui.card import refit_when_wanted
from embedx.ui.compare.tables import short_names
from embedx.ui.questions.asking import item_columns
from embedx.ui.text import plain
from embedx.ui.widgets import show_table
from embedx.workspace.findings import Findings


def _pair(models: list[Findings]) -> tuple[Findings, Findings]:
    first, others = models[0], {own.entry.id: own for own in models[1:]}
    if len(others) == 1:
        return first, models[1]
    return first, others[
        st.selectbox(
            "Against", others, format_func=lambda id: others[id].entry.name, key="against", persist_state="session"
        )
    ]


@st.cache_resource(max_entries=8, show_spinner="Making two maps that line up")
def _maps(ids: tuple[str, str], _first: Findings, _second: Findings) -> tuple[np.ndarray, tuple[np.ndarray, ...]]:
    rows = common_rows(_first.model, _second.model, MOST_MAPPED)
    return rows[0], aligned_maps(_first.model.vectors[rows[0]], _second.model.vectors[rows[1]])


def maps_tab(models: list[Findings]) -> None:
    first, second = _pair(models)
    rows, maps = _maps((first.entry.id, second.entry.id), first, second)
    names = [first.model.vocabulary.name(row) for row in rows.tolist()]
    legend: list[colors.Swatch] = []
    detail = next((detail for detail in first.model.details.values() if detail.shared), None)
    if detail:
        _, legend, codes = colors.by_detail(detail, rows, detail.ordered, len(colors.PALETTE)).of(np.arange(len(rows)))
        paint, key = [legend[code].color for code in codes], f"Colors show {plain(detail.name)}."
    else:
        turns = np.degrees(np.arctan2(*maps[0].T)) % 360
        paint, key = (
            [f"hsl({turn:.0f}, 55%, 50%)" for turn in turns],
            "Each dot has the color of its place on the left.",
        )
    both = np.vstack(maps)
    heights = np.column_stack([points[:, 1] for points in maps])
    labelled = spread(heights, (0.05, 0.05), in_each=True)  # one to a line, so that they fit at any width
    titles = [plotted(cut(title, 30)) for title in short_names([first, second])]
    figure = go.Figure().set_subplots(1, 2, subplot_titles=titles, horizontal_spacing=0.02)
    figure.update_annotations(yshift=4, font_size=14)
    for column, points in enumerate(maps, 1):
        thirds = np.digitize(points[:, 0], np.linspace(both[:, 0].min(), both[:, 0].max(), 4)[1:3])
        inwards = np.array(["top right", "top center", "top left"])[thirds]
        dots = labelled_dots(points, names, labelled, color=paint, size=6, opacity=0.8)
        figure.add_trace(dots.update(textposition=inwards), 1, column)
    for swatch in legend:
        figure.add_scatter(
            x=[None], y=[None], mode="markers", marker_color=swatch.color, name=plotted(cut(swatch.name, 24))
        )
    figure.update_layout(legend={"orientation": "h", "itemclick": False, "itemdoubleclick": False})
    frame = {"tickvals": [], "zeroline": False, "showline": True, "mirror": True, "linecolor": colors.OTHER}
    figure.update_xaxes(frame, matches="x", range=[1.1 * both[:, 0].min(), 1.1 * both[:, 0].max()])
    figure.update_yaxes(frame, matches="y").update_layout(height=560)
    caption = (
        f"t-SNE of the {len(rows):,} commonest {first.model.noun}s that both know. On the right, a dot keeps its "
        f"place unless its neighbors draw it away. Zooming moves both. {key} Another seed alone moves some dots, so "
        "check What changed."
    )
    figures.show(figure, "aligned_maps", caption=caption)


@st.cache_resource(max_entries=16, show_spinner="Comparing neighbors")
def _change(ids: tuple[str, str], seeded: bool, _first: Findings, _second: Findings) -> Change:
    return change(_first.model, _second.model, (_first.cache.load("refit") or {}).get("twin"))


def changes_tab(models: list[Findings]) -> None:
    first, second = _pair(models)
    found, model = _change((first.entry.id, second.entry.id), first.cache.has("refit"), first, second), first.model
    left, right = st.columns(2)
    left.metric(f"Neighbors that {plain(second.entry.name)} keeps", f"{found.kept.mean():.0%}", border=True)
    if found.kept_by_seed is None:
        with right:
            if not first.cache.has("refit"):
                st.caption("Some of that change may be luck. A training with another seed shows how much.")
            refit_when_wanted(first, "Measure how much the seed alone moves things")
    else:
        right.metric("Neighbors that another seed alone keeps", f"{found.kept_by_seed.mean():.0%}", border=True)
        beyond = found.kept_by_seed.mean() - found.kept.mean()
        verdict = "no more than" if beyond < 0.03 else "a little more than" if beyond < 0.1 else "clearly more than"
        st.markdown(f"**These two models differ {verdict} a change of seed would make them.**")
    order = found.most_changed()

    def listed(neighbors: np.ndarray) -> list[str]:
        return [" · ".join(map(model.vocabulary.name, rows)) for rows in found.rows[0][neighbors[order, :5]].tolist()]

    shares = {"Kept": found.kept} | ({} if found.kept_by_seed is None else {"Kept by another seed": found.kept_by_seed})
    columns = {name: values[order].round(2) for name, values in shares.items()} | {
        "Before": listed(found.before),
        "After": listed(found.after),
    }
    show_table(
        item_columns(model, found.rows[0][order].tolist(), columns),
        "changed_neighbors",
        f"The {found.before.shape[1]} nearest among the {len(order):,} "
        f"commonest {model.noun}s that both know. "
        "The most changed come first.",
        column_config=dict.fromkeys(shares, st.column_config.NumberColumn(format="percent")),
    )
