"""The Tag sets recipe: one row's tags are an unordered sentence."""

from pathlib import Path

from embedx import arrays
from embedx.corpus.corpus import OFFSETS_FILE, TOKENS_FILE
from embedx.corpus.details import commonest_values
from embedx.corpus.draft import Draft
from embedx.corpus.recipes import TagSets
from embedx.datasets import sql
from embedx.datasets.limits import check_vocabulary
from embedx.datasets.names import hinted
from embedx.datasets.rows import Rows
from embedx.datasets.tags import suggest_separator, tag_list
from embedx.errors import EmbedxError, quoted
from embedx.progress import Progress


def write_tag_sets(rows: Rows, recipe: TagSets, folder: Path, progress: Progress) -> Draft:
    database, lists = (
        rows.database,
        tag_list(rows.cell(recipe.column), recipe.separator or suggest_separator(rows, recipe.column)),
    )
    statement = f"CREATE TEMP TABLE uses AS SELECT place, unnest(tags) AS tag FROM {rows.query(tags=lists)}"
    sql.run(database, statement, "Splitting the tags", progress)
    numbered = "(row_number() OVER (ORDER BY count(*) DESC, tag) - 1)::INTEGER AS id"
    database.execute(f"CREATE TEMP TABLE tags AS SELECT {numbered}, tag, count(*) AS n FROM uses GROUP BY tag")
    tags = database.sql("SELECT tag, n FROM tags ORDER BY id").to_arrow_table()
    if not len(tags):
        raise EmbedxError(f"{quoted(recipe.column)} holds no tags. Choose another column.")
    check_vocabulary(len(tags))
    lengths = database.sql("SELECT count(*) AS n FROM uses GROUP BY place ORDER BY place").to_arrow_table()["n"]
    arrays.offsets_of(arrays.to_numpy(lengths)).tofile(folder / OFFSETS_FILE)
    ordered = "SELECT id FROM uses JOIN tags USING (tag) ORDER BY place, id"
    with (folder / TOKENS_FILE).open("wb") as file:
        for batch in sql.stream(database, ordered, "Writing the sentences", progress):
            file.write(arrays.to_numpy(batch["id"]).data)
    rows.left_out["no tags"] = rows.count() - len(lengths)
    details = {}
    for column in suggested_details(rows, recipe) if recipe.details is None else map(rows.column, recipe.details):
        values = rows.query(value=rows.cell(column))
        tallies = f"(SELECT id, value, 1 AS n FROM {values} JOIN uses USING (place) JOIN tags USING (tag))"
        details[column] = commonest_values(database, tallies, len(tags))
    return Draft(
        tags["tag"].combine_chunks(),
        arrays.to_numpy(tags["n"]),
        details,
        f"No row has two tags in {quoted(recipe.column)}, so none are ever seen together. Check what separates them.",
        unordered=True,
    )


def suggested_details(rows: Rows, recipe: TagSets) -> list[str]:
    others = [column for column in rows.columns if column != rows.column(recipe.column)]
    return list(dict.fromkeys(hinted(others, "part") + hinted(others, "level")))
