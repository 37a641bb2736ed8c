"""Read a log of answers: who answered what, in which order, and how well."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from embedx import arrays
from embedx.corpus.marks import outcome_values
from embedx.corpus.recipes import Marking
from embedx.corpus.tagging import split_cells
from embedx.datasets import sql
from embedx.datasets.ordering import date_order, sort_key
from embedx.datasets.outcomes import judged_scale, read_outcomes
from embedx.datasets.rows import Rows
from embedx.datasets.tags import suggest_separator
from embedx.errors import EmbedxError, UnknownOutcomesError, listing, quoted
from embedx.prediction.learners import State
from embedx.prediction.task import has_column

if TYPE_CHECKING:
    from embedx.prediction.success_task import SuccessTask


class Answers(NamedTuple):
    """Arrays in the table's order."""

    students: np.ndarray
    student_ids: list[str]
    items: np.ndarray
    item_ids: list[str]
    item_tags: list[tuple[str, ...]]
    turns: np.ndarray  # sorts each student's answers; -1 for a row that is no answer of its own
    repeats: np.ndarray  # for a row that only writes an attempt again, that attempt's turn; otherwise -1
    moments: np.ndarray  # equal for the answers that a student gave at once
    scores: np.ndarray
    reading: State  # how marks, dates and tags were read, so that a later file is read the same way


def read_answers(task: "SuccessTask", rows: Rows, reading: State | None) -> Answers:
    if len({rows.column(name) for name in (task.item, task.student, task.marking.column)}) < 3:
        raise EmbedxError("The exercise, the student and the outcome must be three different columns.")
    tagged = task.tags if task.tags and (not reading or has_column(rows, task.tags)) else None
    reading = reading or _reading(task, rows)
    named = {"student": task.student, "item": task.item, "value": task.marking.column, "tags": tagged}
    texts = {name: f"coalesce({rows.cell(column) if column else 'NULL'}, '')" for name, column in named.items()}
    texts["value"] = _on_known_scales(
        texts["value"], texts["item"], reading["scales"] if rows.table.layout.gradebook else {}
    )
    source = rows.query(
        **texts, given=sort_key(rows, task.order, task.dates or reading["dates"]) if task.order else "0"
    )
    table = rows.database.sql(_in_turn(source)).to_arrow_table()
    encoded = {name: table[name].combine_chunks().dictionary_encode() for name in texts}
    codes = {name: arrays.to_numpy(own.indices) for name, own in encoded.items()}
    ids = {name: own.dictionary.to_pylist() for name, own in encoded.items()}
    scores, unusable = (own[codes["value"]] for own in _scores(task.marking, ids["value"], reading))
    for name in ("student", "item"):
        unusable |= np.array([not id for id in ids[name]])[codes[name]]
    turns, attempts = arrays.to_numpy(table["turn"]), arrays.to_numpy(table["attempt"])
    lists, item_tags = (
        split_cells("", encoded["tags"].dictionary, reading["separator"]),
        [tuple[str, ...]()] * len(ids["item"]),
    )
    for pair in np.unique(codes["item"].astype(np.int64) * len(lists) + codes["tags"]).tolist():
        item, cell = divmod(pair, len(lists))
        item_tags[item] = tuple(sorted({*item_tags[item], *lists[cell]}))
    own, repeats = (
        np.where(unusable | (attempts != turns), -1, turns),
        np.where(~unusable & (attempts != turns), attempts, -1),
    )
    moments = arrays.to_numpy(table["since"])
    return Answers(
        codes["student"], ids["student"], codes["item"], ids["item"], item_tags, own, repeats, moments, scores, reading
    )


def _in_turn(source: str) -> str:
    """A row without a moment follows the student's row before it.

    Some files write one attempt on several rows, say one for each skill, and the first would give the others away.
    So a row that repeats the one before in exercise and moment but has other tags is the same attempt.
    If the student's moments vary at all, the answers of one moment were given at once, and `since` is the first's turn.
    """
    by_student = "PARTITION BY student"
    return f"""
        WITH timed AS (SELECT *, last_value(given IGNORE NULLS) OVER ({by_student} ORDER BY place) AS moment
            FROM {source}),
        ordered AS (SELECT *, row_number() OVER (ORDER BY student, moment NULLS FIRST, place) AS turn,
            min(moment) OVER ({by_student}) < max(moment) OVER ({by_student}) AS varies FROM timed),
        marked AS (SELECT *, lag((student, item, moment)) OVER turns IS NOT DISTINCT FROM (student, item, moment)
            AND lag(tags) OVER turns <> tags AS again,
            varies AND lag(student) OVER turns = student AND lag(given) OVER turns = given AS at_once
            FROM ordered WINDOW turns AS (ORDER BY turn))
        SELECT student, item, value, tags, turn, max(if(again, 0, turn)) OVER turns AS attempt,
            max(if(at_once, 0, turn)) OVER turns AS since
        FROM marked WINDOW turns AS (ORDER BY turn) ORDER BY place"""


def _reading(task: "SuccessTask", rows: Rows) -> State:
    marking, values, scales = task.marking, outcome_values(rows, task.marking.column), {}
    if rows.table.layout.gradebook:
        slashed = rows.query(item=rows.cell(task.item), scale=f"regexp_extract({rows.cell(marking.column)}, '/.*')")
        scales = dict(
            rows.database.execute(f"SELECT item, coalesce(max(scale), '') FROM {slashed} GROUP BY item").fetchall()
        )
    return {
        "dates": task.dates or (date_order(rows, task.order) if task.order else None),
        "values": values[:1000],
        "out of": marking.out_of or judged_scale(values, dict(marking.meanings)),
        "scales": list(scales.items()),
        "separator": suggest_separator(rows, task.tags) if task.tags else "none",
    }


def _on_known_scales(value: str, item: str, scales: Iterable[tuple[str, str]]) -> str:
    """Reading a gradebook guesses each column's full mark from its students. Those of the training file stand."""
    cases = " ".join(
        f"WHEN {sql.literal(own)} THEN split_part({value}, '/', 1) || {sql.literal(scale)}" for own, scale in scales
    )
    return (
        f"if(regexp_matches({value}, '^[0-9.,]+(/|$)'), CASE {item} {cases} ELSE {value} END, {value})"
        if cases
        else value
    )


def _scores(marking: Marking, values: list[str], reading: State) -> tuple[np.ndarray, np.ndarray]:
    """For each value, its score, and whether it marks a row that is no answer."""
    read = read_outcomes([*values, *reading["values"]], dict(marking.meanings), marking.pass_mark, reading["out of"])
    if unknown := [value for value in values if read[value].meaning is None]:
        raise UnknownOutcomesError(
            f"It is not clear whether {listing(unknown, most=5)} in {quoted(marking.column)} means right, wrong or "
            "unanswered. Say which."
        )
    return np.array([read[v].score for v in values], float), np.array([read[v].meaning == "left out" for v in values])
