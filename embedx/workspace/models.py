"""Making models in the workspace."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from embedx.corpus.cleaning import Cleaning
from embedx.embedding.model import Model
from embedx.errors import EmbedxError, quoted
from embedx.progress import Progress, Step, silent
from embedx.sharing.privacy import quotes_rows
from embedx.workspace.shelf import Entry
from embedx.workspace.store import Workspace

if TYPE_CHECKING:
    from embedx.corpus.recipes import Recipe
    from embedx.training.settings import Settings
    from embedx.workspace.datasets import Dataset


def train_and_keep(
    dataset: "Dataset",
    recipe: "Recipe",
    settings: "Settings",
    name: str,
    progress: Progress = silent,
    replace: bool = False,
    **about: Any,
) -> tuple[Entry, Model]:
    from embedx.training.train import train_model

    workspace, corpus = dataset.workspace, dataset.corpus(recipe, progress)
    with workspace.staging() as scratch:
        word_model = getattr(recipe, "word_model", None)
        model = train_model(
            corpus, settings, scratch, progress, word_model and workspace.model(workspace.models.find(word_model))
        )
    model.origin["recipe"] = recipe.to_dict()
    progress(Step("Saving the model"))
    return keep_model(workspace, model, name, replace, dataset=dataset.entry.id, **about), model


def import_and_keep(
    workspace: Workspace,
    path: Path,
    name: str,
    metadata: Path | None,
    columns: Sequence[str],
    progress: Progress,
    replace: bool = False,
) -> Entry:
    from embedx.embedding.formats.importing import read_vectors
    from embedx.sharing.model_file import is_model_file, read_model_file

    with workspace.staging() as scratch:
        whole = is_model_file(path)
        model = read_model_file(path, scratch) if whole else read_vectors(path, scratch, metadata, columns, progress)
        for note in model.origin.get("notes", []):
            progress(Step(note))
        return keep_model(workspace, model, name, replace)


def keep_model(
    workspace: Workspace, model: Model, name: str, replace: bool = False, dataset: str | None = None, **about: Any
) -> Entry:
    """`dataset` is the id of the one that it was trained on; an imported model has none."""
    about |= {"dataset": dataset, "items": len(model), "noun": model.noun, "dim": model.dimension}
    about["personal"] = quotes_rows(model)
    about["subwords"] = bool(model.parts and model.parts.ngrams)
    with workspace.staging() as staged:
        model.save(staged)
        entry = workspace.models.add(staged, name, about, replace=replace)
    if dataset and workspace.datasets.get(dataset) is None:
        workspace.models.delete(entry)
        raise EmbedxError("The dataset was deleted during training, so the model was not kept. Add the file again.")
    return entry


class Earlier(NamedTuple):
    """What it takes to make a model again from a newer file."""

    recipe: "Recipe"
    settings: dict[str, Any]
    dataset: "Dataset | None"
    corrections: dict[str, Any]


def earlier_recipe(workspace: Workspace, name: str) -> Earlier:
    from embedx.corpus.recipes import Recipe
    from embedx.workspace.datasets import Dataset

    entry = workspace.models.find(name)
    origin, stored = workspace.model(entry).origin, workspace.datasets.get(entry.about["dataset"])
    if "recipe" not in origin:
        raise EmbedxError(f"{quoted(name)} was imported, so it has no recipe. Name a model that was trained here.")
    if origin.get("withheld"):
        raise EmbedxError(
            f"{quoted(name)} had filters that were removed for privacy. Give the columns and filters again."
        )
    dataset = Dataset(workspace, stored) if stored else None
    return Earlier(
        Recipe.from_dict(origin["recipe"]), origin["settings"], dataset, stored.about["corrections"] if stored else {}
    )


def word_model_cleaning(model: Model) -> Cleaning:
    """The cleaning that gives this model's words."""
    return replace(model.vocabulary.cleaning or Cleaning(), phrases=False)
