"""Turn an example into a dataset and a model."""

from dataclasses import replace

from embedx.corpus.recipes import Sequences, Text
from embedx.datasets.examples import EXAMPLES
from embedx.datasets.joins import Join
from embedx.progress import Progress, silent
from embedx.training.presets import choose_settings
from embedx.workspace.datasets import Dataset
from embedx.workspace.models import train_and_keep
from embedx.workspace.shelf import Entry
from embedx.workspace.store import Workspace


def train_example(workspace: Workspace, key: str, progress: Progress = silent) -> Entry:
    example = EXAMPLES[key]
    recipe = Sequences(**example.recipe) if "item" in example.recipe else Text(**example.recipe)
    with workspace.staging() as folder:
        main, *others = example.write(folder, progress)
        dataset = Dataset.add(workspace, [main], example.title, progress=progress, keep_source=True)
        if example.join_on:
            recipe = replace(recipe, join=Join(dataset.add_joined(others[0]), example.join_on, example.join_on))
    dataset.remember(recipe)
    settings = choose_settings(dataset.corpus(recipe, progress), **example.settings)
    return train_and_keep(dataset, recipe, settings, example.title, progress, example=key)[0]
