"""The Python API. Each function imports what it needs when called, so that `import embedx` is instant."""

import threading
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from embedx.errors import EmbedxError
from embedx.files import replacing, write_csv
from embedx.maps.settings import MapSettings
from embedx.progress import Progress, Step, silent
from embedx.workspace.store import Workspace

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from embedx.embedding.model import Model, Neighbor

FilePath = str | PathLike[str]


def train(
    file: FilePath,
    name: str,
    *,
    text: str | Sequence[str] = (),
    item: str | None = None,
    group: str | None = None,
    order: str | None = None,
    unordered: bool = False,
    dates: str | None = None,
    tags: str | None = None,
    join: FilePath | None = None,
    on: str | None = None,
    where: str | Sequence[str] | Mapping[str, object] = (),
    details: str | Sequence[str] | None = None,
    label: str | None = None,
    skip_bad_rows: bool = False,
    preset: str = "balanced",
    replace: bool = False,
    progress: Progress = silent,
    **settings: Any,
) -> "Model":
    """Train on a file and keep the model in the workspace. The arguments are those of `embedx train`."""
    from embedx.corpus import arguments
    from embedx.training.presets import check_chosen, choose_settings
    from embedx.training.train import warm_up
    from embedx.workspace.datasets import Dataset
    from embedx.workspace.models import train_and_keep

    workspace = Workspace()
    name = workspace.models.check_name(name, may_exist=replace)
    check_chosen(settings)
    filters = arguments.filters(where)
    if (join is None) != (on is None):
        raise EmbedxError("A join needs both the second file (--join FILE) and its key columns (--on LEFT=RIGHT).")
    corrections = {"skip_bad_rows": True} if skip_bad_rows else None
    if settings.get("engine", "native") == "native" and Path(file).is_file():
        threading.Thread(target=warm_up).start()  # on a core that reading leaves idle
    dataset = Dataset.add(workspace, Path(file), corrections=corrections, progress=progress)
    joined = arguments.join(dataset.add_joined(Path(join), corrections, progress), on) if join and on else None
    shared = {"where": filters, "join": joined, "details": arguments.names(details), "label": label}
    recipe = arguments.recipe(dataset.table, arguments.names(text), item, group, order, unordered, dates, tags, shared)
    corpus = dataset.corpus(recipe, progress)
    dataset.remember(recipe)
    for note in dataset.report(recipe, corpus):
        progress(Step(note))
    return train_and_keep(dataset, recipe, choose_settings(corpus, preset, **settings), name, progress, replace)[1]


def load(name: str) -> "Model":
    workspace = Workspace()
    return workspace.model(workspace.models.find(name))


def neighbors(name: str, query: str, k: int = 10) -> list["Neighbor"]:
    """The items nearest to an item or a formula. To ask many questions, `load` the model once."""
    return load(name).neighbors(query, k)


def project(
    name: str,
    method: str = MapSettings.method,
    dims: int = MapSettings.dims,
    top: int | None = None,
    seed: int = MapSettings.seed,
    out: FilePath | None = None,
    progress: Progress = silent,
) -> "pd.DataFrame":
    """A map of the `top` commonest items, or of all, with the columns item, x, y and perhaps z."""
    return map_table(name, method, dims, top, seed, out, progress).to_pandas()


def map_table(
    name: str, method: str, dims: int, top: int | None, seed: int, out: FilePath | None, progress: Progress
) -> "pa.Table":
    from embedx.maps.projection import coordinate_table
    from embedx.workspace.models import map_of

    workspace = Workspace()
    entry = workspace.models.find(name)
    model = workspace.model(entry)
    settings = MapSettings(method, dims, len(model) if top is None else top, seed)
    table = coordinate_table(model.vocabulary.column, map_of(entry, model, settings, progress))
    if out is not None:
        with replacing(Path(out)) as file:
            write_csv(table, file)
    return table


def export(name: str, out: FilePath) -> None:
    """Write the vectors in the format that the file's ending names: .vec, .bin, .csv or .parquet."""
    from embedx.embedding.export import writer_for

    write, model = writer_for(Path(out)), load(name)
    with replacing(Path(out)) as file:
        write(model, file)
