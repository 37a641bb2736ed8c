"""Making models and their maps in the workspace."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from embedx.embedding.model import Model
from embedx.files import replacing
from embedx.maps.projection import project
from embedx.maps.settings import MapSettings
from embedx.progress import Progress, Step, silent
from embedx.workspace.shelf import Entry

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
        model = train_model(corpus, settings, scratch, progress)
    model.origin["recipe"] = recipe.to_dict()
    progress(Step("Saving the model"))
    about |= {"dataset": dataset.entry.id, "items": len(model), "noun": model.vocabulary.noun, "dim": model.dimension}
    with workspace.staging() as staged:
        model.save(staged)
        return workspace.models.add(staged, name, about, replace=replace), model


def map_path(entry: Entry, settings: MapSettings) -> Path:
    return entry.folder / "maps" / f"{replace(settings, top=min(settings.top, entry.about['items'])).key}.npy"


def stored_map(entry: Entry, settings: MapSettings) -> np.ndarray | None:
    try:
        return np.load(map_path(entry, settings))
    except (OSError, ValueError, EOFError):
        return None


def map_of(entry: Entry, model: Model, settings: MapSettings, progress: Progress = silent) -> np.ndarray:
    """The model's map, computed the first time that it is asked for and then kept with the model."""
    coordinates = stored_map(entry, settings)
    if coordinates is None:
        coordinates = project(model.unit_vectors, settings, progress)
        path = map_path(entry, settings)
        path.parent.mkdir(exist_ok=True)
        with replacing(path) as file:
            np.save(file, coordinates)
    return coordinates
