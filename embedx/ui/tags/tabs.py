"""The tabs of the Tags page."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import streamlit as st

from embedx.datasets.names import hinted
from embedx.errors import counted
from embedx.frequency import charts
from embedx.frequency.cloud import MOST_WORDS, draw_cloud
from embedx.frequency.profile import FEW_ANSWERS, MOST_PAIRED, Profile
from embedx.frequency.uses import example_rows
from embedx.ui import figures
from embedx.ui.recent import Recent
from embedx.ui.tags.source import Study
from embedx.ui.text import plain
from embedx.ui.widgets import download, show_table

_CLOUDS, _EXAMPLES = Recent(24), Recent(64)
_LISTED = 2000


def _show(title: str, chart: charts.Chart, key: str, caption: str = "") -> None:
    st.markdown(f"**{title}**")
    figures.show(chart.figure, key, chart.numbers, caption)


def _slider(label: str, most: int, start: int, key: str) -> int:
    return st.slider(label, 1, most, min(start, most), key=f"{key}_{most}", persist_state="session") if most > 1 else 1


def overview_tab(study: Study) -> None:
    whole, parts, noun = study.whole, study.parts, study.noun
    left, right = st.columns(2, gap="large")
    with left:
        top = _slider(f"How many top {noun}s?", min(len(whole.tags), 100), 20, "top_tags")
        _show(f"The top {counted(top, noun)}", charts.top_tags(whole, parts, top, noun), "top_tags")
    with right:
        st.markdown("\n".join(f"- {plain(sentence)}" for sentence in whole.sentences(noun)))
        _show(f"{noun.capitalize()}s per row", charts.tags_per_row(parts, noun), "tags_per_row")
    if len(parts) > 1:
        titles = ("Rows", "Duplicates", f"Without {noun}s", f"Different {noun}s", "Mean a row", "Most a row")
        lines = [
            (p.rows, p.duplicates, p.untagged, len(p.tags), round(p.mean_tags, 2), p.most_tags) for p in parts.values()
        ]
        columns = [pa.array(values) for values in (list(parts), *zip(*lines, strict=True))]
        show_table(pa.Table.from_arrays(columns, ["Group", *titles]), "tags_by_group", height="content")


def cloud_tab(study: Study) -> None:
    parts = {name: part for name, part in study.parts.items() if part.tags}
    places = [place for _ in range(0, len(parts), 2) for place in st.columns(min(len(parts), 2), gap="large")]
    for place, (name, part) in zip(places, parts.items(), strict=False):
        with place:
            _cloud(study, name, part)
    little = " Little English words, such as the and of, are left out." * (study.noun == "word")
    st.caption(f"The more rows have a {study.noun}, the larger it is. Colors mean nothing.{little}")


def _cloud(study: Study, name: str, part: Profile) -> None:
    dark = st.context.theme.type == "dark"
    counts = dict(zip(part.tags[: 3 * MOST_WORDS], part.counts.tolist(), strict=False))
    with st.spinner("Drawing the word cloud"):
        cloud = _CLOUDS.get((study.key, name, dark), lambda: draw_cloud(counts, dark, study.noun == "word"))
    if name:
        st.markdown(f"**{plain(name)}**")
    if cloud.png:
        st.image(cloud.png, width="stretch", output_format="PNG", alt=f"A word cloud of the commonest {study.noun}s")
        with st.container(horizontal=True):
            download("PNG", "word_cloud.png", lambda file: file.write(cloud.png), key=f"png_{name}", type="tertiary")
            download("SVG", "word_cloud.svg", lambda file: file.write(cloud.svg()), key=f"svg_{name}", type="tertiary")
    if cloud.note:
        st.warning(plain(cloud.note))


def frequency_tab(study: Study) -> None:
    parts, noun = study.parts, study.noun
    tops = {0: "All"} | {top: f"Top {top:,}" for top in (1000, 200, 100) if top < len(study.whole.tags)}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        top = st.segmented_control("Which", tops, default=0, format_func=tops.__getitem__, required=True) or None
        log = st.segmented_control("Scale", ["Logarithmic", "Linear"], default="Logarithmic", required=True)
    marks = f"The marks show where a quarter, half, three quarters and 90% of these {noun}s have passed." * (
        len(parts) == 1
    )
    _show("Frequency by rank", charts.by_rank(parts, top, log == "Logarithmic", noun), "by_rank", marks)
    left, right = st.columns(2, gap="large")
    with left:
        _show(f"How many {noun}s are how common", charts.distribution(parts, top, noun), "distribution")
    with right:
        _show("The same, added up (CDF)", charts.cdf(parts, top, noun), "cdf")


def coverage_tab(study: Study) -> None:
    whole, noun, size = study.whole, study.noun, len(study.whole.tags)
    first, second, third = st.columns(3, border=True)
    with first:
        share = st.slider(f"How many {noun}s do I need to cover", 1, 100, 90, format="%d%% of rows", key="wanted_share")
        partly, fully = (whole.needed(share / 100, how) for how in ("partly", "fully"))
        st.markdown(
            f"**{partly:,}** to give each at least one, and **{fully:,}** to give each all of its own."
            if partly and fully
            else f"No number will do: only {1 - whole.untagged / whole.rows:.2%} of the rows have {noun}s."
        )
    with second:
        top = st.number_input(
            "What if I keep only the top", 1, size, min(partly or size, size), key=f"kept_{size}_{partly}"
        )
        st.markdown(
            f"**{whole.coverage['partly'][top - 1]:.1%}** of the rows keep at least one {noun}, "
            f"and **{whole.coverage['fully'][top - 1]:.1%}** keep all theirs."
        )
    with third:
        times = st.number_input(f"How many {noun}s occur more times than", 0, None, 10, key="more_than")
        st.markdown(f"**{whole.more_than(times):,}** of the {size:,}, or {whole.more_than(times) / size:.1%}.")
    titles = {"partly": f"Rows with at least one of the top {noun}s", "fully": f"Rows with only top {noun}s"}
    for place, (how, title) in zip(st.columns(2, gap="large"), titles.items(), strict=True):
        with place:
            _show(title, charts.coverage(study.parts, how, top, noun), f"covered_{how}")


def together_tab(study: Study) -> None:
    whole, noun = study.whole, study.noun
    if whole.most_tags > 1:
        with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
            top = _slider(f"How many top {noun}s?", min(len(whole.tags), MOST_PAIRED), 15, "paired")
            by_lift = st.segmented_control("Show", ["Count", "Lift"], default="Count", required=True) == "Lift"
        caption = (
            f"Lift is how many times as often two {noun}s share a row as they would by chance."
            if by_lift
            else f"The number of rows that have both {noun}s."
        )
        _show(f"{noun.capitalize()}s that go together", charts.together(whole, top, by_lift, noun), "together", caption)
    tag = st.selectbox(
        f"Look at one {noun}", whole.tags[:_LISTED], accept_new_options=len(whole.tags) > _LISTED, width=360
    )
    if tag not in whole.tags:
        st.info(f"No row has {plain(tag or '')}. Check the spelling.")
        return
    rank = whole.tags.index(tag)
    left, right = st.columns([2, 3], gap="large")
    with left:
        ranks, rows = whole.companions(rank)
        st.markdown(f"**Its companions** on {counted(whole.counts[rank], 'row')}")
        lift = whole.lift(rows, rank, ranks).round(1)
        show_table(
            pa.table(
                {noun: pa.array([whole.tags[i] for i in ranks], pa.string()), "rows with both": rows, "lift": lift}
            ),
            "companions",
        )
    with right:
        st.markdown("**Example rows**")
        show_table(_EXAMPLES.get((study.key, tag), lambda: _examples(study, rank)), "example_rows")


def _examples(study: Study, rank: int) -> pa.Table:
    with study.source.rows() as rows:
        return example_rows(rows, np.sort(study.whole.uses.places[study.whole.lines_with(rank)])[:10])


def results_tab(study: Study) -> None:
    marking = study.question.marking
    assert marking
    columns, column = study.source.columns(), study.question.column
    choices = list(
        dict.fromkeys([column, *(name for role in ("part", "level", "item", "tags") for name in hinted(columns, role))])
    )
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        chosen = st.selectbox("The share answered correctly, by", choices, width=300)
        hardest = st.segmented_control("Show", ["Hardest", "Easiest"], default="Hardest", required=True) == "Hardest"
    if chosen != column:
        study = replace(
            study, question=replace(study.question, column=chosen, separator=study.source.separator(chosen))
        )
    found = study.whole.results
    if not found.tags:
        st.info("None of these rows has a mark that embedx can read. Say what the marks mean on the Data page.")
        return
    places = (np.arange(len(found.tags)) if hardest else np.lexsort((-found.low, found.answers < FEW_ANSWERS)))[:20]
    caption = (
        "Each line spans the 95% interval, which is long where there are few answers. The order goes by its far end, "
        f"and those with under {FEW_ANSWERS} answers come last. Partial credit counts, and unanswered rows do not."
    )
    title = (
        f"The {len(places)} {'hardest' if hardest else 'easiest'} of {len(found.tags):,}, by the marks in "
        f"{plain(marking.column)}"
    )
    _show(title, charts.results(study.whole, study.parts, places, study.noun), "results", caption)
