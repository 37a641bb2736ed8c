"""The Python API. Each function imports what it needs when called, so that `import embedx` is instant."""

import dataclasses
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, nullcontext
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from embedx.errors import EmbedxError, quoted
from embedx.files import replacing, write_csv, write_table
from embedx.maps.settings import MOST_SHOWN, MapSettings
from embedx.progress import Progress, Step, silent
from embedx.training.settings import Settings
from embedx.workspace.store import Workspace

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from embedx.corpus.arguments import Choices
    from embedx.corpus.recipes import Recipe
    from embedx.datasets.rows import Rows
    from embedx.datasets.table import Table
    from embedx.embedding.details import Wanted
    from embedx.embedding.model import Model, Neighbor
    from embedx.evaluation.card import Card
    from embedx.evaluation.teaching_order import TeachingOrder
    from embedx.workspace.findings import Findings

FilePath = str | PathLike[str]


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
    _check_join(join, choices)
    if like and (chosen or cleaning):
        raise EmbedxError("--like brings its own recipe, so leave out the columns, filters and cleaning.")
    if choices.word_model:
        entry = workspace.models.find(choices.word_model)
        choices.word_model, choices.cleaning = entry.id, word_model_cleaning(workspace.model(entry))
    earlier = earlier_recipe(workspace, like) if like else None
    paths = _paths(file)
    if options.get("engine", "native") == "native" and all(path.exists() for path in paths):
        threading.Thread(target=warm_up).start()  # on a core that reading leaves idle
    corrections = (earlier.corrections if earlier else {}) | corrections
    dataset = Dataset.add(workspace, paths, corrections=corrections, progress=progress)
    if earlier:
        recipe, options = earlier.recipe, earlier.settings | options
        dataset.adopt(recipe, earlier.dataset)
    else:
        second = _second_file(corrections, join_sheet)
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
    from embedx.embedding.importing import read_vectors
    from embedx.workspace.models import keep_model

    workspace = Workspace()
    name = workspace.models.check_name(name, may_exist=replace)
    with workspace.staging() as scratch:
        model = read_vectors(Path(file), scratch, Path(metadata) if metadata else None, columns, progress)
    for note in model.origin["notes"]:
        progress(Step(note))
    keep_model(workspace, model, name, replace)
    return model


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
    from embedx.corpus.selecting import select
    from embedx.datasets.layout import Layout
    from embedx.datasets.roles import suggest_identity
    from embedx.datasets.tags import suggest_separator
    from embedx.frequency.profile import Profile
    from embedx.frequency.uses import Question, read_uses

    corrections, choices = take(options, Layout), Choices(**take(options, Choices))
    _refuse_unknown(options)
    with Workspace().staging() as scratch:
        table, second = _tables(scratch, file, corrections, join, join_sheet, choices, progress)
        recipe, distinct = choices.selection("second" if join else None), choices.distinct is not None
        with select(table, dataclasses.replace(recipe, distinct=None), second) as rows:
            separator = choices.tag_separator or suggest_separator(rows, tags)
            identity = recipe.distinct or tuple(suggest_identity(table))
            uses = read_uses(rows, Question(tags, separator, identity, by, choices.marking), progress)
    for note in (note for own in filter(None, (table, second)) for note in own.report()):
        progress(Step(note))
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
    from embedx.corpus.selecting import select
    from embedx.datasets.layout import Layout
    from embedx.prediction.pairs_task import most_alike
    from embedx.prediction.predictor import chosen_task, learn_and_apply
    from embedx.workspace.predictors import keep_predictor, load_predictor, running

    workspace, join, scores = Workspace(), options.pop("join", None), {}
    corrections, sheet, choices = (
        take(options, Layout),
        options.pop("join_sheet", None),
        Choices(**take(options, Choices)),
    )
    _refuse_unknown(options)
    recipe = choices.selection("second" if join else None)
    with ExitStack() as stack:

        def rows_of(file: FilePath, chosen: "Recipe") -> "Rows":
            table, second = _tables(
                stack.enter_context(workspace.staging()), file, corrections, join, sheet, choices, progress
            )
            for note in table.report():
                progress(Step(note))
            return stack.enter_context(select(table, chosen, second))

        file = stack.enter_context(replacing(Path(out))) if out else None
        every_row = dataclasses.replace(recipe, where=())
        if task == "alike":
            table = most_alike(rows_of(test, recipe), "".join(choices.text), progress)
        elif task == "apply":
            table = load_predictor(workspace.predictors.find(name or "")).apply(rows_of(test, every_row), progress)
        else:
            asked, name = chosen_task(task, choices, train), name and workspace.predictors.check_name(name)
            run = stack.enter_context(running(workspace, asked, embedding, progress, seed, threads, fasttext))
            predictor, table = learn_and_apply(asked, rows_of(train or "", recipe), rows_of(test, every_row), run)
            scores = {key: value for key, value in predictor.scores.items() if key != "held"}
            if name:
                keep_predictor(workspace, predictor, name)
        if file:
            write_csv(table, file)
    return table, scores


def _refuse_unknown(options: dict[str, Any]) -> None:
    if options:
        raise EmbedxError(f"There is no option {quoted(next(iter(options)))}. See the command's --help.")


def _paths(file: FilePath | Sequence[FilePath]) -> list[Path]:
    return [Path(file)] if isinstance(file, str | PathLike) else [Path(path) for path in file]


def _second_file(corrections: dict[str, Any], sheet: str | None) -> dict[str, Any]:
    return ({"skip_bad_rows": True} if corrections.get("skip_bad_rows") else {}) | ({"sheet": sheet} if sheet else {})


def _check_join(join: FilePath | None, choices: "Choices") -> None:
    if (join is None) != (choices.on is None):
        raise EmbedxError("A join needs both the second file (--join FILE) and its key columns (--on LEFT=RIGHT).")


def _tables(
    scratch: Path,
    file: FilePath | Sequence[FilePath],
    corrections: dict[str, Any],
    join: FilePath | None,
    sheet: str | None,
    choices: "Choices",
    progress: Progress,
) -> "tuple[Table, Table | None]":
    from embedx.datasets.reading import read_table

    _check_join(join, choices)
    for name in ("first", "second"):
        (scratch / name).mkdir()
    second = {"gradebook": False} | _second_file(corrections, sheet)
    table = read_table(_paths(file), scratch / "first", corrections, progress)
    return table, read_table([Path(join)], scratch / "second", second, progress) if join else None


def load(name: str) -> "Model":
    workspace = Workspace()
    return workspace.model(workspace.models.find(name))


def neighbors(name: str, query: str, k: int = 10, where: "Mapping[str, Wanted] | None" = None) -> list["Neighbor"]:
    """The items nearest to an item or a formula. To ask many questions, `load` the model once."""
    return load(name).neighbors(query, k, where)


def axis(
    name: str, out: FilePath | None = None, level: str | None = None, progress: Progress = silent
) -> "pd.DataFrame":
    """The progression, with the columns item and score. `level` names the detail that sets its direction."""
    return axis_table(name, out, level, progress).to_pandas()


def axis_table(
    name: str, out: FilePath | None = None, level: str | None = None, progress: Progress = silent
) -> "pa.Table":
    findings = _findings(name)
    table = _teaching_order(findings, level, progress).table(findings.model)
    if out is not None:
        write_table(table, Path(out))
    return table


def _findings(name: str) -> "Findings":
    from embedx.workspace.findings import Findings

    return Findings.named(Workspace(), name)


def _teaching_order(findings: "Findings", level: str | None, progress: Progress) -> "TeachingOrder":
    from embedx.embedding.details import detail_named
    from embedx.evaluation.progression import level_of

    model = findings.model
    order = findings.teaching_order(detail_named(model.details, level) if level else level_of(model), progress)
    progress(Step(order.summary))
    return order


def card(name: str, refit: bool = True, test: FilePath | None = None, progress: Progress = silent) -> "Card":
    """The report card. `refit` trains twice more, for unseen sentences and seeds; `test` is a file of your own."""
    from embedx.evaluation.card import own_figure

    findings = _findings(name)
    own = [own_figure(findings.model, Path(test))] if test else []
    if refit and findings.has_source:
        findings.refit(progress)
    found = findings.card()
    found.figures.extend(own)
    return found


def project(
    name: str,
    method: str = MapSettings.method,
    dims: int = MapSettings.dims,
    top: int | None = None,
    seed: int = MapSettings.seed,
    out: FilePath | None = None,
    progress: Progress = silent,
    **options: Any,
) -> "pd.DataFrame":
    """A map of the `top` commonest items, or of all, with the columns item, x, y and perhaps z.

    The options are those of `embedx project`.
    """
    return map_table(name, top, out, progress, method=method, dims=dims, seed=seed, **options).to_pandas()


def map_table(
    name: str,
    top: int | None = None,
    out: FilePath | None = None,
    progress: Progress = silent,
    clusters: bool = False,
    **options: Any,
) -> "pa.Table":
    from embedx.maps.offline import map_page
    from embedx.workspace.atlas import Atlas

    workspace = Workspace()
    entry = workspace.models.find(name)
    model, as_page = workspace.model(entry), Path(out or "").suffix.lower() in (".html", ".htm")
    settings = MapSettings(top=(MOST_SHOWN if as_page else max(len(model), 2)) if top is None else top, **options)
    if as_page and min(settings.top, len(model)) > MOST_SHOWN:
        raise EmbedxError(f"A map shows at most {MOST_SHOWN:,} items. Lower --top, or write the coordinates as CSV.")
    atlas = Atlas(entry, model, settings.top)
    with replacing(Path(out)) if out is not None else nullcontext() as file:
        layout = (
            atlas.sketch(settings.dims)
            if settings.method == "pca" and not as_page
            else atlas.layout(settings, progress)
        )
        scene = atlas.scene(layout, atlas.clusters(settings, progress) if clusters or as_page else [])
        progress(Step(scene.summary))
        table = scene.table(details=False)
        if file and as_page:
            file.write(map_page(scene, atlas.graph(settings, progress), scene.usual_colorings()))
        elif file:
            write_csv(table, file)
    return table


def export(
    name: str, out: FilePath, rows: str | None = None, neighbors: int | None = None, progress: Progress = silent
) -> None:
    """Write the vectors in the format that the file's ending names. With F.tsv comes F_metadata.tsv.

    Or write a table: your own `rows` with "vectors" or "progression" added, or so many `neighbors` of every item.
    """
    from embedx.embedding.export import write_projector_metadata, writer_for

    if rows or neighbors is not None:
        return _export_table(_findings(name), Path(out), rows, neighbors, progress)
    write, model = writer_for(Path(out)), load(name)
    with replacing(Path(out)) as file:
        write(model, file)
    if Path(out).suffix.lower() == ".tsv":
        with replacing(Path(out).with_stem(f"{Path(out).stem}_metadata")) as file:
            write_projector_metadata(model, file)


def _export_table(findings: "Findings", out: Path, rows: str | None, k: int | None, progress: Progress) -> None:
    from embedx.embedding.questions import neighbor_table

    if rows not in ((None,) if k is not None else ("vectors", "progression")) or out.suffix.lower() not in (
        ".csv",
        ".parquet",
    ):
        raise EmbedxError(
            "Ask for either --neighbors K, or --rows vectors or progression, and end the file in .csv or .parquet."
        )
    if k is not None:
        return write_table(neighbor_table(findings.model, findings.all_neighbors(k, progress)), out)
    order = _teaching_order(findings, None, progress) if rows == "progression" else None
    findings.write_rows(order, lambda table: write_table(table, out), progress)
