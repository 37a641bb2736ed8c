"""The Tag sets recipe: one row's tags are an unordered sentence."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from embedx import arrays
from embedx.corpus.corpus import OFFSETS_FILE, TOKENS_FILE
from embedx.corpus.details import commonest_values
from embedx.corpus.draft import Draft
from embedx.corpus.recipes import TagSets
from embedx.corpus.tagging import by_count, read_tags
from embedx.datasets.names import hinted
from embedx.datasets.rows import Rows
from embedx.datasets.tags import suggest_separator
from embedx.errors import EmbedxError, quoted
from embedx.progress import Progress


def write_tag_sets(rows: Rows, recipe: TagSets, folder: Path, progress: Progress) -> Draft:
    wanted = suggested_details(rows, recipe) if recipe.details is None else list(map(rows.column, recipe.details))
    query = f"FROM {rows.query(cell=rows.raw(recipe.column))} ORDER BY place"
    tags, has, others = read_tags(rows, query, recipe.separator or suggest_separator(rows, recipe.column), progress)
    if not len(tags):
        raise EmbedxError(f"{quoted(recipe.column)} holds no tags. Choose another column.")
    counts, lengths = np.bincount(has.indices, minlength=len(tags)), np.diff(has.indptr)
    order = by_count(tags, counts)
    has = has[:, order].sorted_indices()
    arrays.offsets_of(lengths[lengths > 0]).tofile(folder / OFFSETS_FILE)
    has.indices.astype("<i4").tofile(folder / TOKENS_FILE)
    rows.left_out["no tags"], details = int((lengths == 0).sum()), {}
    for column in wanted:
        uses = [has.indices, np.repeat(arrays.to_numpy(others["place"]), lengths)]
        rows.database.register("uses", pa.Table.from_arrays(list(map(arrays.from_numpy, uses)), ["id", "place"]))
        tallies = f"(SELECT id, value, 1 AS n FROM {rows.query(value=rows.cell(column))} JOIN uses USING (place))"
        details[column] = commonest_values(rows.database, tallies, len(tags))
    return Draft(
        tags.take(arrays.from_numpy(order)),
        counts[order],
        details,
        f"No row has two tags in {quoted(recipe.column)}, so none are ever seen together. Check what separates them.",
        unordered=True,
    )


def suggested_details(rows: Rows, recipe: TagSets) -> list[str]:
    others = [column for column in rows.columns if column != rows.column(recipe.column)]
    return list(dict.fromkeys(hinted(others, "part") + hinted(others, "level")))
