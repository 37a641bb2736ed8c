"""For the Documents recipe: the row behind each sentence, with its name and details."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from embedx import arrays
from embedx.corpus.details import impersonal
from embedx.corpus.draft import Draft
from embedx.corpus.recipes import Documents
from embedx.corpus.words import without_html
from embedx.datasets.limits import check_vocabulary
from embedx.datasets.names import hinted, name_words
from embedx.datasets.rows import Rows
from embedx.embedding.vocabulary import Vocabulary
from embedx.errors import EmbedxError
from embedx.files import unique_name

_NAME_LENGTH = 120


def with_documents(draft: Draft, rows: Rows, recipe: Documents, wordless: np.ndarray) -> Draft:
    """A document's ID is the table's own where it has one, and otherwise its row number."""
    if recipe.cleaning.phrases:
        raise EmbedxError("Documents cannot use joined phrases. Turn them off, or use a word model without them.")
    check_vocabulary(rows.count())
    columns = suggested_details(rows, recipe) if recipe.details is None else [rows.column(c) for c in recipe.details]
    title = rows.column(recipe.label or next(iter(hinted(list(recipe.columns), "name")), recipe.columns[0]))
    own_id = next((column for column in rows.columns if name_words(column) == {"id"}), None)
    cells = {f"d{i}": rows.cell(column) for i, column in enumerate(columns)}
    name = f"coalesce(left(coalesce({rows.cell(title)}, {rows.text(recipe.columns)}), 1000), '')"
    selected = rows.query(number="(t.file_row_number + 1)::VARCHAR", id=rows.cell(own_id or title), name=name, **cells)
    rows.database.register("wordless", pa.Table.from_arrays([arrays.from_numpy(wordless)], ["place"]))
    table = rows.database.sql(f"FROM {selected} ANTI JOIN wordless USING (place) ORDER BY place").to_arrow_table()
    ids = table["id"].combine_chunks()
    ids = ids if own_id and len(ids.drop_null().unique()) == len(ids) else table["number"].combine_chunks()
    details = {column: table[field].combine_chunks() for column, field in zip(columns, cells, strict=True)}
    label = unique_name(title, details)
    names = (" ".join(text.split()) for text in without_html(table["name"].combine_chunks()).to_pylist())
    details[label] = arrays.from_texts([name[:_NAME_LENGTH] + "…" * (len(name) > _NAME_LENGTH) for name in names])
    return replace(
        draft, method="average" if recipe.word_model else "lsa", documents=Vocabulary.uncounted(ids, details, label)
    )


def suggested_details(rows: Rows, recipe: Documents) -> list[str]:
    """Only columns that are clearly categories: a row's others may say who wrote it."""
    others = [column for column in rows.columns if column not in map(rows.column, recipe.columns)]
    return impersonal(list(dict.fromkeys(name for role in ("part", "level", "tags") for name in hinted(others, role))))
