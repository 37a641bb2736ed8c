"""Charts of tag statistics, each with its numbers. `parts` maps a name, empty for the whole, to its profile."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go
import pyarrow as pa

from embedx.frequency.profile import Profile
from embedx.maps.colors import ACCENT, PALETTE
from embedx.plotting import BLUE_TO_RED, heat_map, plotted, ticks

Parts = dict[str, Profile]
QUANTILES = (0.25, 0.5, 0.75, 0.9)
_DRAWN = 700


class Chart(NamedTuple):
    figure: go.Figure
    numbers: Callable[[], pa.Table]


def _chart(
    parts: Parts, columns: Callable[[Profile], dict[str, Any]], trace: Callable[..., Any], **layout: Any
) -> Chart:
    """A trace for each part, made from the values of its `columns`."""
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom", "traceorder": "normal"}
    figure = go.Figure(layout={"showlegend": len(parts) > 1, "legend": legend, "height": 380} | layout)
    colors = PALETTE if len(parts) > 1 else [ACCENT]
    for (name, part), color in zip(parts.items(), colors, strict=False):
        figure.add_trace(trace(*columns(part).values()).update(name=plotted(name[:30]), marker_color=color))

    def numbers() -> pa.Table:
        tables = {name: pa.table(columns(part)) for name, part in parts.items()}
        named = [
            table.add_column(0, "group", pa.repeat(name, len(table))) if name else table
            for name, table in tables.items()
        ]
        return pa.concat_tables(named, promote_options="permissive")

    return Chart(figure, numbers)


def _thinned(x: np.ndarray, y: np.ndarray) -> dict[str, np.ndarray]:
    """Enough points of a long curve to look the same, on a linear or a logarithmic axis."""
    places = np.unique(
        np.r_[np.geomspace(1, len(x) or 1, _DRAWN), np.linspace(1, len(x) or 1, _DRAWN)].round().astype(int) - 1
    )
    return {"x": x[places[: len(x)]], "y": y[places[: len(x)]]}


def _axis(title: str, log: bool = False, **more: Any) -> dict[str, Any]:
    return {
        "title": title,
        **({"type": "log", "dtick": 1, "tickformat": ",d"} if log else {"rangemode": "tozero"}),
        **more,
    }


def _is_wide(parts: Parts, top: int | None) -> bool:
    """Do the counts span enough for a logarithmic axis, which is marked only at powers of ten?"""
    counts = np.concatenate([part.counts[:top] for part in parts.values()])
    return bool(len(counts) and counts.max() >= 20 * counts.min())


def top_tags(whole: Profile, parts: Parts, top: int, noun: str) -> Chart:
    tags = whole.tags[:top]

    def columns(part: Profile) -> dict[str, Any]:
        counts = dict(zip(part.tags, part.counts.tolist(), strict=True)) if part is not whole else None
        return {noun: tags, "rows": [counts.get(tag, 0) for tag in tags] if counts is not None else part.counts[:top]}

    def bars(_: list[str], rows: Any) -> go.Bar:
        return go.Bar(
            x=rows,
            y=np.arange(len(tags)),
            orientation="h",
            hovertext=list(map(plotted, tags)),
            hovertemplate="%{hovertext}: %{x:,} rows",
        )

    names = ticks(tags) | {"range": [len(tags) - 0.5, -0.5]}
    return _chart(
        parts,
        columns,
        bars,
        barmode="stack",
        yaxis=names,
        xaxis=_axis(f"Rows with the {noun}"),
        height=max(20 * len(tags) + 90, 220),
    )


def tags_per_row(parts: Parts, noun: str) -> Chart:
    def columns(part: Profile) -> dict[str, Any]:
        return {f"{noun}s": np.arange(len(part.per_row)), "rows": part.per_row}

    def bars(x: np.ndarray, y: np.ndarray) -> go.Bar:
        return go.Bar(x=x[y > 0], y=y[y > 0], hovertemplate=f"%{{y:,}} rows have %{{x}} {noun}s")

    few = max(part.most_tags for part in parts.values()) < 16
    return _chart(
        parts,
        columns,
        bars,
        barmode="stack",
        xaxis={"title": f"{noun.capitalize()}s on the row", "dtick": 1 if few else None},
        yaxis=_axis("Rows"),
    )


def by_rank(parts: Parts, top: int | None, log: bool, noun: str) -> Chart:
    def columns(part: Profile) -> dict[str, Any]:
        return {"rank": np.arange(1, len(part.counts[:top]) + 1), "rows": part.counts[:top], noun: part.tags[:top]}

    def line(ranks: np.ndarray, counts: np.ndarray, tags: list[str]) -> go.Scatter:
        drawn = _thinned(ranks, counts)
        hover = [plotted(tags[rank - 1][:60]) for rank in drawn["x"].tolist()]
        return go.Scatter(**drawn, mode="lines", hovertext=hover, hovertemplate="%{x:,}. %{hovertext}: %{y:,} rows")

    chart = _chart(
        parts,
        columns,
        line,
        xaxis=_axis(f"Rank, from the commonest {noun}", log),
        yaxis=_axis("Rows", log and _is_wide(parts, top)),
        height=420,
    )
    if len(parts) == 1 and len(counts := next(iter(parts.values())).counts[:top]) > 3:
        ranks = np.ceil(np.array(QUANTILES) * len(counts)).astype(int)
        texts = [f"{share:.0%}" for share in QUANTILES]
        marks = {
            "mode": "markers+text",
            "text": texts,
            "textposition": "top right",
            "marker": {"color": PALETTE[1], "size": 10},
        }
        hover = f"%{{text}} of these {noun}s are on %{{y:,}} rows or more<extra></extra>"
        chart.figure.add_scatter(x=ranks, y=counts[ranks - 1], hovertemplate=hover, **marks)
    return chart


def distribution(parts: Parts, top: int | None, noun: str) -> Chart:
    """In bands that double, because a few tags are thousands of times as common as most."""
    known = np.concatenate([part.counts[:top] for part in parts.values()])
    powers = np.arange(int(np.log2(known.min())), int(np.log2(known.max())) + 1)
    names = ["1" if power == 0 else f"{2**power:,}–{2 ** (power + 1) - 1:,}" for power in powers.tolist()]

    def columns(part: Profile) -> dict[str, Any]:
        tags = np.bincount(np.log2(part.counts[:top]).astype(int) - powers[0], minlength=len(powers))
        return {"from rows": 2**powers, "to rows": 2 ** (powers + 1) - 1, f"{noun}s": tags}

    def bars(_: np.ndarray, __: np.ndarray, tags: np.ndarray) -> go.Bar:
        return go.Bar(y=tags, hovertext=names, hovertemplate=f"%{{y:,}} {noun}s are on %{{hovertext}} rows")

    return _chart(
        parts,
        columns,
        bars,
        xaxis=ticks(names) | {"title": f"Rows with the {noun}"},
        yaxis=_axis(f"{noun.capitalize()}s"),
    )


def cdf(parts: Parts, top: int | None, noun: str) -> Chart:
    def columns(part: Profile) -> dict[str, Any]:
        return dict(zip(("rows", f"{noun}s", "share with at most that many"), part.distribution(top), strict=True))

    def steps(counts: np.ndarray, _: np.ndarray, share: np.ndarray) -> go.Scatter:
        hover = f"%{{y:.1%}} of the {noun}s are on at most %{{x:,}} rows"
        return go.Scatter(x=counts, y=share, line_shape="hv", mode="lines+markers", marker_size=3, hovertemplate=hover)

    share = _axis(f"{noun.capitalize()}s on at most that many", tickformat=".0%", range=[0, 1.02])
    return _chart(parts, columns, steps, xaxis=_axis(f"Rows with the {noun}", _is_wide(parts, top)), yaxis=share)


def coverage(parts: Parts, how: str, top: int, noun: str) -> Chart:
    def columns(part: Profile) -> dict[str, Any]:
        return {f"top {noun}s": np.arange(1, len(part.tags) + 1), f"share of rows {how} covered": part.coverage[how]}

    def line(x: np.ndarray, y: np.ndarray) -> go.Scatter:
        return go.Scatter(**_thinned(x, y), mode="lines", hovertemplate="The top %{x:,} cover %{y:.1%}")

    share = _axis("Rows", tickformat=".0%", range=[0, 1.02])
    chart = _chart(parts, columns, line, xaxis=_axis(f"Number of top {noun}s", True), yaxis=share, height=340)
    chart.figure.add_vline(top, line={"color": PALETTE[1], "dash": "dot"})
    return chart


def together(whole: Profile, top: int, by_lift: bool, noun: str) -> Chart:
    tags, ranks = whole.tags[:top], np.arange(len(whole.tags[:top]))
    counts = whole.pairs[:top, :top]
    lift, own = whole.lift(counts, ranks[:, None], ranks), np.eye(len(tags), dtype=bool)
    if by_lift:
        marks = {"tickvals": [-3, 0, 3], "ticktext": ["⅛ or less", "chance", "8× or more"], "thickness": 12}
        figure = heat_map(
            np.where(own, np.nan, np.log2(np.maximum(lift, 1 / 8))),
            tags,
            ".1f",
            np.where(own, np.nan, lift),
            colorscale=BLUE_TO_RED,
            zmin=-3,
            zmax=3,
        ).update_traces(colorbar=marks)
    else:
        figure = heat_map(
            np.where(own, np.nan, counts), tags, ",.0f", colorscale=[[0, BLUE_TO_RED[1][1]], [1, "#0b6a66"]], zmin=0
        )
    first, second = np.triu_indices(len(tags), 1)
    pairs = {noun: [tags[i] for i in first], f"other {noun}": [tags[i] for i in second]}
    return Chart(figure, lambda: pa.table(pairs | {"rows": counts[first, second], "lift": lift[first, second]}))


def results(whole: Profile, parts: Parts, places: np.ndarray, noun: str) -> Chart:
    """For the tags at these places in `whole.results`; the numbers hold all."""
    tags = [whole.results.tags[place] for place in places]
    line_of, nudges = {tag: i for i, tag in enumerate(tags)}, iter(np.linspace(-0.3, 0.3, len(parts) + 2)[1:-1])

    def columns(part: Profile) -> dict[str, Any]:
        return dict(zip((noun, "answers", "share correct", "from", "to"), part.results, strict=True))

    def dots(names: list[str], *numbers: np.ndarray) -> go.Scatter:
        own = [i for i, name in enumerate(names) if name in line_of]
        answers, share, low, high = (values[own] for values in numbers)
        return go.Scatter(
            x=share,
            y=np.array([line_of[names[i]] for i in own]) + next(nudges),
            mode="markers",
            marker_size=9,
            error_x={"array": high - share, "arrayminus": share - low, "width": 0, "color": "#8a9496"},
            customdata=answers,
            hovertemplate="%{x:.1%} of %{customdata:,} answers",
        )

    names = ticks(tags) | {"range": [len(tags) - 0.5, -0.5], "showgrid": True}
    height = (20 + 4 * len(parts)) * len(tags) + 110
    return _chart(
        parts,
        columns,
        dots,
        yaxis=names,
        xaxis={"title": "Answered correctly", "tickformat": ".0%", "showgrid": True},
        height=height,
    )
