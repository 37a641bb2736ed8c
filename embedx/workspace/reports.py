"""Gather what a model's report shows."""

from collections.abc import Sequence

from embedx.corpus.recipes import Recipe, TagSets, Text
from embedx.datasets.names import hinted, names_people
from embedx.datasets.tags import NOUNS, suggest_separator
from embedx.frequency.profile import Profile
from embedx.frequency.uses import Question, read_uses
from embedx.maps.settings import usual_map
from embedx.progress import Progress, silent
from embedx.sharing.privacy import quotes_rows, without_rare_words
from embedx.sharing.report import Report, Tags
from embedx.workspace.atlas import Atlas
from embedx.workspace.datasets import Dataset
from embedx.workspace.findings import Findings

_ROWS = 10
_MOST_WORDS = 30_000_000


def build_report(
    findings: Findings, queries: Sequence[str], with_rows: bool = False, progress: Progress = silent
) -> Report:
    """Only `with_rows` lets in the table's first rows, and items that are documents or people."""
    model = findings.model if with_rows else without_rare_words(findings.model)
    settings = usual_map(len(model))
    named = with_rows or not quotes_rows(model)
    for query in queries if named else ():
        model.direction(query)  # a mistake is named before the wait
    data, tags, rows, drawn = {}, None, None, None
    if named and len(model) > 1:
        atlas = Atlas(findings.entry, findings.model, settings.top)
        drawn = (
            atlas.scene(atlas.layout(settings, progress), atlas.clusters(settings, progress)),
            atlas.graph(settings, progress),
        )
    if findings.has_source:
        (dataset, recipe), corpus = findings.source(), findings.corpus(progress)
        data = {
            "File": dataset.table.source,
            "Rows": f"{dataset.table.rows:,}",
            "Learned from": (
                f"{len(corpus.tokens):,} {corpus.vocabulary.noun}s in {len(corpus):,} "
                f"{'sets' if corpus.unordered else 'sentences'}"
            ),
            "Columns used": ", ".join(_columns(recipe)),
        } | {f"Left out: {why}": f"{number:,} rows" for why, number in corpus.left_out.items()}
        tags = _tags(dataset, recipe, list(model.details), len(corpus.tokens) <= _MOST_WORDS and named, progress)
        rows = dataset.table.head(_ROWS) if with_rows else None
    return Report(
        findings.entry.name,
        len(findings.model),
        model,
        findings.card(),
        data,
        tags,
        drawn,
        queries if named else (),
        rows,
    )


def _columns(recipe: Recipe) -> list[str]:
    single = (getattr(recipe, role, None) for role in ("item", "group", "order", "tags", "column"))
    return [*getattr(recipe, "columns", ()), *filter(None, single)]


def _tags(dataset: Dataset, recipe: Recipe, details: list[str], words_too: bool, progress: Progress) -> Tags | None:
    """Of the column of tags, or else of categories, or else the words of the text.

    Only the items' details count as categories: any other column, such as "subject", might name people.
    """
    with dataset.rows(recipe) as rows:
        own = [recipe.column] if isinstance(recipe, TagSets) else list(filter(None, [getattr(recipe, "tags", None)]))
        others = [name for name in rows.columns if name != getattr(recipe, "group", None)]
        described = [name for name in others if name in details]
        columns = own + hinted(others, "tags") + hinted(described, "part") + hinted(described, "level")
        text = list(recipe.columns) if isinstance(recipe, Text) and words_too else []
        column = next((name for name in columns + text if not names_people(name)), None)
        if column is None:
            return None
        separator = (
            "words"
            if column not in columns
            else (getattr(recipe, "separator", None) if own else None) or suggest_separator(rows, column)
        )
        profile = Profile(read_uses(rows, Question(column, separator, (column,)), progress))
    return Tags(column, NOUNS.get(separator, "tag"), profile)
