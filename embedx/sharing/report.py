"""A model's story as one HTML file that needs no network."""

import base64
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from html import escape
from typing import Any

import plotly.offline
import pyarrow as pa

from embedx.embedding.model import Model
from embedx.embedding.vocabulary import RARE
from embedx.errors import counted, quoted
from embedx.evaluation.card import Card
from embedx.frequency import charts
from embedx.frequency.cloud import draw_cloud
from embedx.frequency.profile import Profile
from embedx.maps.graph import Graph
from embedx.maps.offline import map_element, page
from embedx.maps.scene import Scene
from embedx.options import options_of
from embedx.plotting import CONFIG
from embedx.training.settings import Settings
from embedx.training.variations import applies, shown


@dataclass(frozen=True)
class Tags:
    column: str
    noun: str
    profile: Profile


@dataclass(frozen=True)
class Report:
    title: str
    size: int
    model: Model  # with only the items that may be shown
    card: Card
    data: dict[str, str]
    tags: Tags | None
    map: tuple[Scene, Graph] | None
    queries: Sequence[str]
    rows: pa.Table | None

    def html(self) -> bytes:
        size = f"{counted(self.size, self.model.noun)}, each described by {counted(self.model.dimension, 'number')}"
        sections = {
            "The data": _table([], self.data.items()) if self.data else "",
            "The map": self._map(),
            "What is near what": _side_by_side(map(self._answers, self.queries)),
            f"What is in the column {quoted(self.tags.column)}" if self.tags else "": self._tags(),
            "How far to trust it": self._card(),
            "The first rows": _table(self.rows.column_names, (row.values() for row in self.rows.to_pylist()))
            if self.rows
            else "",
            "Settings": self._settings(),
        }
        body = "".join(f"<h2>{escape(title)}</h2>{content}" for title, content in sections.items() if content)
        heading = f"<h1>{escape(self.title)}</h1>"
        heading += _aside(f"An embedding of {size}. Made with embedx on {date.today():%d %B %Y}.")
        return page(self.title, f'<body class="report">{heading}{body}</body>').encode()

    def _map(self) -> str:
        if self.map is None:
            return ""
        scene, graph = self.map
        return _aside(f"Each dot is one {self.model.noun}. Those used alike sit close together.") + map_element(
            scene, graph, scene.usual_colorings()
        )

    def _answers(self, query: str) -> str:
        lines = [
            (answer.name + " (little data)" * answer.uncertain, f"{answer.similarity:.2f}")
            for answer in self.model.neighbors(query, 8)
        ]
        caveats = filter(None, (self.model.caveat(term) for _, term in self.model.terms(query)))
        return f"<h3>{escape(query)}</h3>{_table(['Nearest', 'Similarity'], lines)}{''.join(map(_aside, caveats))}"

    def _tags(self) -> str:
        if self.tags is None or not self.tags.profile.tags:
            return ""
        whole, noun = self.tags.profile, self.tags.noun
        common = whole.more_than(RARE - 1) if noun == "word" else len(whole.tags)  # a rare word may be a name
        if not common:
            return ""
        drawn = {
            f"The top {noun}s": charts.top_tags(whole, {"": whole}, min(15, common), noun),
            f"How common {noun}s are (CDF)": charts.cdf({"": whole}, None, noun),
        }
        cloud = draw_cloud(
            dict(zip(whole.tags[: min(400, common)], whole.counts.tolist(), strict=False)), of_text=noun == "word"
        )
        picture = f'<img alt="A word cloud" src="data:image/png;base64,{base64.b64encode(cloud.png).decode()}">' * bool(
            cloud.png
        )
        figures = (f"<h3>{title}</h3>{_chart(chart.figure, i)}" for i, (title, chart) in enumerate(drawn.items()))
        library = f"<script>{plotly.offline.get_plotlyjs()}</script>"
        return f"{_list(whole.sentences(noun))}{library}{_side_by_side(figures)}{picture}"

    def _card(self) -> str:
        lines = [
            (
                f.title,
                f.shown(f.value),
                "; ".join(f"{name} {f.shown(value)}" for name, value in f.baselines.items()),
                f.meaning,
            )
            for f in self.card.figures
        ]
        return f"<p>{escape(self.card.verdict)}</p>{_list(self.card.advice)}" + _table(
            ["", "This model", "Baseline", "Meaning"], lines
        ) * bool(lines)

    def _settings(self) -> str:
        origin, options = self.model.origin, options_of(Settings)
        if "recipe" not in origin:
            return _aside("These vectors were imported, so how they were trained is unknown.")
        method = {"documents": "lsa", "results": "results"}.get(origin["recipe"]["kind"], "sentences")
        used = {
            name: value
            for name, value in origin["settings"].items()
            if applies(name, method, False, origin["settings"]["subwords"])
        }
        return _table(
            [], ((options[name][0].title, shown(name, value), options[name][0].help) for name, value in used.items())
        )


def _aside(text: str) -> str:
    return f'<p class="aside">{escape(text)}</p>'


def _list(lines: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in lines)}</ul>"


def _side_by_side(parts: Iterable[str]) -> str:
    inner = "".join(f"<div>{part}</div>" for part in parts)
    return inner and f'<div class="side-by-side">{inner}</div>'


def _table(titles: Sequence[str], lines: Iterable[Iterable[Any]]) -> str:
    rows = [
        [f"<th>{escape(title)}</th>" for title in titles],
        *([f"<td>{escape(str(cell or '')[:300])}</td>" for cell in line] for line in lines),
    ]
    return f"<table>{''.join('<tr>' + ''.join(row) + '</tr>' for row in rows if row)}</table>"


def _chart(figure: Any, number: int) -> str:
    clear = {
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "margin": {"l": 0, "r": 0, "t": 24, "b": 0},
    }
    content = json.loads(figure.update_layout(template="plotly_white", height=380, **clear).to_json())
    given = json.dumps(content | {"config": CONFIG | {"responsive": True}}).replace("<", r"\u003c")
    return f'<div id="chart{number}"></div><script type="module">Plotly.newPlot("chart{number}", {given})</script>'
