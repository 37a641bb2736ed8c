"""Study a table, and predict for one."""

import dataclasses
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from embedx.api.inputs import FilePath, checked_rows, read_tables, refuse_unknown
from embedx.files import replacing, write_csv
from embedx.progress import Progress, silent
from embedx.training.settings import Settings
from embedx.workspace.store import Workspace

if TYPE_CHECKING:
    import pyarrow as pa

    from embedx.corpus.recipes import Recipe
    from embedx.datasets.rows import Rows


def tags(
    file: FilePath | Sequence[FilePath],
    tags: str,
    *,
    by: str | None = None,
    join: FilePath | None = None,
    join_sheet: str | None = None,
    progress: Progress = silent,
    **options: Any,
) -> dict[str, Any]:
    """The figures of the Tags page for a column, as `embedx tags --json` prints them. Nothing is kept."""
    from embedx.corpus.arguments import Choices, take
    from embedx.datasets.layout import Layout, Purpose
    from embedx.datasets.roles import suggest_identity
    from embedx.datasets.tags import suggest_separator
    from embedx.frequency.profile import Profile
    from embedx.frequency.uses import Question, read_uses

    corrections, choices = take(options, Layout), Choices(**take(options, Choices))
    refuse_unknown(options)
    recipe, distinct = choices.selection("second" if join else None), choices.distinct is not None
    purpose = Purpose((tags, *filter(None, [by]), *choices.columns), only=True)
    with Workspace().staging() as scratch:
        table, second = read_tables(scratch, file, corrections, join, join_sheet, choices, progress, purpose)
        with checked_rows(table, second, dataclasses.replace(recipe, distinct=None), progress) as rows:
            separator = choices.tag_separator or suggest_separator(rows, tags)
            identity = recipe.distinct or tuple(suggest_identity(table))
            uses = read_uses(rows, Question(tags, separator, identity, by, choices.marking), progress)
    whole = Profile(uses, (), distinct)
    groups = {"groups": {name: Profile(uses, (name,), distinct).summary() for name in uses.groups[:100]}} if by else {}
    return {"separator": separator, "sentences": whole.sentences()} | whole.summary() | groups


def predict(
    task: str,
    *,
    test: FilePath,
    train: FilePath | None = None,
    out: FilePath | None = None,
    name: str | None = None,
    embedding: str | None = None,
    fasttext: bool = False,
    seed: int = Settings.seed,
    threads: int = Settings.threads,
    progress: Progress = silent,
    **options: Any,
) -> "tuple[pa.Table, dict[str, Any]]":
    """The test file's rows with predictions added, and the scores if it has answers.

    `task` is "tags", "pairs" or "success", to learn from `train`; "apply", for the kept predictor `name`; or "alike".
    """
    from embedx.corpus.arguments import Choices, take
    from embedx.datasets.layout import Layout, Purpose
    from embedx.prediction.pairs_task import most_alike
    from embedx.prediction.predictor import chosen_task, learn_and_apply
    from embedx.workspace.predictors import keep_predictor, load_predictor, running

    workspace, join, scores = Workspace(), options.pop("join", None), {}
    corrections, sheet, choices = (
        take(options, Layout),
        options.pop("join_sheet", None),
        Choices(**take(options, Choices)),
    )
    refuse_unknown(options)
    recipe = choices.selection("second" if join else None)
    with ExitStack() as stack:

        def rows_of(file: FilePath, purpose: Purpose, *chosen: "Recipe") -> "list[Rows]":
            folder = stack.enter_context(workspace.staging())
            tables = read_tables(folder, file, corrections, join, sheet, choices, progress, purpose)
            return [
                stack.enter_context(checked_rows(*tables, own, silent if i else progress))
                for i, own in enumerate(chosen)
            ]

        file = stack.enter_context(replacing(Path(out))) if out else None
        every_row = dataclasses.replace(recipe, where=(), distinct=None, sample=1.0)
        named, lined_up = Purpose(choices.columns), Purpose(choices.columns, every_row=True)
        if task == "alike":
            table = most_alike(rows_of(test, lined_up, recipe)[0], "".join(choices.text), progress)
        elif task == "apply":
            kept = load_predictor(workspace.predictors.find(name or ""))
            table = kept.apply(rows_of(test, kept.purpose, every_row)[0], progress)
        else:
            asked, name = chosen_task(task, choices, train), name and workspace.predictors.check_name(name)
            run = stack.enter_context(running(workspace, asked, embedding, progress, seed, threads, fasttext))
            training, (every, wanted) = (
                rows_of(train or "", named, recipe)[0],
                rows_of(test, lined_up, every_row, recipe),
            )
            predictor, table = learn_and_apply(asked, training, every, wanted, run)
            scores = {key: value for key, value in predictor.scores.items() if key != "held"}
            if name:
                keep_predictor(workspace, predictor, name)
        if file:
            write_csv(table, file)
    return table, scores
