"""The Interactions recipe: each answer is a token made of its question's tags and its outcome."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from embedx import arrays
from embedx.corpus.details import commonest_values, label_of
from embedx.corpus.draft import Draft
from embedx.corpus.events import Events
from embedx.corpus.marks import note_uneven_scales
from embedx.corpus.recipes import Interactions
from embedx.corpus.sequences import SHARE_CORRECT, all_alone, is_uniform, share_correct
from embedx.corpus.tagging import split_cells
from embedx.datasets.rows import Rows
from embedx.embedding.tagged import Tagged
from embedx.errors import counted
from embedx.files import unique_name
from embedx.progress import Progress

_ANSWERS = "answers JOIN tokens USING (subject, meaning)"


def write_interactions(rows: Rows, recipe: Interactions, folder: Path, progress: Progress) -> Draft:
    events, database = Events(rows, recipe, progress), rows.database
    questions = _questions(events, recipe)
    subjects = {question: i for i, question in enumerate(dict.fromkeys(questions))}
    numbers = [np.arange(len(questions)), np.array([subjects[question] for question in questions])]
    database.register("subjects", pa.Table.from_arrays(list(map(arrays.from_numpy, numbers)), ["question", "subject"]))
    database.execute(
        """CREATE TEMP TABLE answers AS SELECT item, value, question, subject, meaning, kinds.n, place
            FROM kinds JOIN items USING (item) JOIN subjects ON question = id JOIN marks USING (value);
        CREATE TEMP TABLE tokens AS SELECT subject, meaning, sum(n)::BIGINT AS uses,
            (row_number() OVER (ORDER BY sum(n) DESC, min(place)) - 1)::INTEGER AS id
            FROM answers GROUP BY subject, meaning"""
    )
    events.write(folder, f"(SELECT item, value, id FROM {_ANSWERS})")
    found = database.sql("SELECT subject, meaning, uses FROM tokens ORDER BY id").to_arrow_table()
    listed = list(subjects)
    tokens = [listed[row["subject"]]._replace(outcome=row["meaning"]) for row in found.to_pylist()]
    note_uneven_scales(rows, recipe.marking)
    described = events.details()
    details = _details(events, described, found["meaning"].combine_chunks())
    label = label_of(recipe.label, described) if tokens[0].item else None
    if label:
        named = zip(tokens, details[label].to_pylist(), strict=True)
        details[label] = arrays.from_texts([f"{name or token.item}: {token.outcome}" for token, name in named])
    return Draft(
        arrays.from_texts([token.label for token in tokens]),
        arrays.to_numpy(found["uses"]),
        details,
        all_alone(recipe),
        recipe.unordered,
        arrays.from_lists([token.parts for token in tokens]),
        label,
        uniform=is_uniform(folder, arrays.to_numpy(found["subject"]), recipe.unordered),
    )


def _questions(events: Events, recipe: Interactions) -> list[Tagged]:
    """For each item, what its tokens are made of apart from the outcome."""
    ids = [item for (item,) in events.database.execute("SELECT item FROM items ORDER BY id").fetchall()]
    if recipe.tags is None:
        return [Tagged(item=item) for item in ids]
    tags = split_cells(recipe.tags, events.detail(recipe.tags), recipe.separator)
    if untagged := tags.count(()):
        events.rows.notes.append(
            f"{counted(untagged, 'question')} without tags: only the outcome{' and the ID' * recipe.own_id} is known."
        )
    return [Tagged(own, item=item if recipe.own_id else None) for own, item in zip(tags, ids, strict=True)]


def _details(events: Events, described: dict[str, pa.Array], outcomes: pa.Array) -> dict[str, pa.Array]:
    """A token has the commonest details of the questions that it stands for, and their share correct."""
    details, database = {}, events.database
    for name, values in described.items():
        database.register(
            "known", pa.Table.from_arrays([arrays.from_numpy(np.arange(len(values))), values], ["question", "detail"])
        )
        tallies = f"(SELECT id, detail AS value, n FROM {_ANSWERS} JOIN known USING (question))"
        details[name] = commonest_values(database, tallies, len(outcomes))
    details[unique_name("outcome", details)] = outcomes
    details[unique_name(SHARE_CORRECT, details)] = share_correct(
        events.rows, "tokens", "answers kinds JOIN tokens USING (subject)"
    )
    return details
