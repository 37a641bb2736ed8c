"""Make a model."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from embedx.api.inputs import FilePath, check_join, paths_of, second_file
from embedx.errors import EmbedxError
from embedx.progress import Progress, Step, silent
from embedx.workspace.store import Workspace

if TYPE_CHECKING:
    from embedx.embedding.model import Model


def train(
    file: FilePath | Sequence[FilePath],
    name: str,
    *,
    join: FilePath | None = None,
    join_sheet: str | None = None,
    like: str | None = None,
    preset: str = "balanced",
    replace: bool = False,
    progress: Progress = silent,
    **options: Any,
) -> "Model":
    """Train on a file, or several, and keep the model in the workspace.

    The options are those of `embedx train`: how to read the file, the recipe and the settings.
    """
    from embedx.corpus.arguments import Choices, take
    from embedx.corpus.cleaning import Cleaning
    from embedx.datasets.layout import Layout
    from embedx.training.presets import check_chosen, choose_settings
    from embedx.training.train import warm_up
    from embedx.workspace.datasets import Dataset
    from embedx.workspace.models import earlier_recipe, train_and_keep, word_model_cleaning

    workspace = Workspace()
    name = workspace.models.check_name(name, may_exist=replace)
    corrections, cleaning, chosen = take(options, Layout), take(options, Cleaning), take(options, Choices)
    choices = Choices(cleaning=Cleaning(**cleaning), **chosen)
    check_chosen(options)
    check_join(join, choices)
    if like and (chosen or cleaning):
        raise EmbedxError("--like brings its own recipe, so leave out the columns, filters and cleaning.")
    if choices.word_model:
        entry = workspace.models.find(choices.word_model)
        choices.word_model, choices.cleaning = entry.id, word_model_cleaning(workspace.model(entry))
    earlier = earlier_recipe(workspace, like) if like else None
    paths = paths_of(file)
    if options.get("engine", "native") == "native" and all(path.exists() for path in paths):
        threading.Thread(target=warm_up).start()  # on a core that reading leaves idle
    corrections = (earlier.corrections if earlier else {}) | corrections
    dataset = Dataset.add(workspace, paths, corrections=corrections, progress=progress)
    if earlier:
        recipe, options = earlier.recipe, earlier.settings | options
        dataset.adopt(recipe, earlier.dataset)
    else:
        second = second_file(corrections, join_sheet)
        recipe = choices.recipe(dataset.table, dataset.add_joined(Path(join), second, progress) if join else None)
    recipe = dataset.resolve(recipe)
    corpus = dataset.corpus(recipe, progress)
    dataset.remember(recipe)
    for note in dataset.report(recipe, corpus):
        progress(Step(note))
    model = train_and_keep(dataset, recipe, choose_settings(corpus, preset, **options), name, progress, replace)[1]
    for note in model.origin.get("notes", []):
        progress(Step(note))
    return model


def import_vectors(
    file: FilePath,
    name: str,
    *,
    metadata: FilePath | None = None,
    columns: Sequence[str] = (),
    replace: bool = False,
    progress: Progress = silent,
) -> "Model":
    """Keep vectors made elsewhere as a model. For a table, `columns` overrules which ones hold the numbers."""
    from embedx.workspace.models import import_and_keep

    workspace = Workspace()
    name, details = workspace.models.check_name(name, may_exist=replace), Path(metadata) if metadata else None
    return workspace.model(import_and_keep(workspace, Path(file), name, details, columns, progress, replace))
