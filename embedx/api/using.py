"""Ask a kept model, and write out what it knows."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from embedx.api.inputs import FilePath
from embedx.errors import EmbedxError
from embedx.files import replacing, write_csv, write_table
from embedx.maps.settings import MOST_SHOWN, MapSettings
from embedx.progress import Progress, Step, silent
from embedx.workspace.store import Workspace

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from embedx.embedding.details import Wanted
    from embedx.embedding.model import Model, Neighbor
    from embedx.evaluation.card import Card
    from embedx.evaluation.teaching_order import TeachingOrder
    from embedx.workspace.findings import Findings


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


def report(
    name: str,
    out: FilePath,
    queries: Sequence[str] = (),
    with_rows: bool = False,
    refit: bool = True,
    progress: Progress = silent,
) -> None:
    """Write one HTML file. Only `with_rows` lets in rows of the data, and items that are texts or people."""
    from embedx.sharing.privacy import without_rare_words
    from embedx.training.watching import usable_items
    from embedx.workspace.reports import build_report

    findings = _findings(name)
    with replacing(Path(out)) as file:
        if refit and findings.has_source:
            findings.refit(progress)
        file.write(
            build_report(
                findings, queries or usable_items(without_rare_words(findings.model)), with_rows, progress
            ).html()
        )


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
    from embedx.embedding.formats.export import write_projector_metadata, writer_for
    from embedx.sharing.model_file import SUFFIX, write_model_file

    if rows or neighbors is not None:
        return _export_table(_findings(name), Path(out), rows, neighbors, progress)
    if Path(out).suffix.lower() == SUFFIX:
        with Workspace().staging() as scratch, replacing(Path(out)) as file:
            return write_model_file(load(name), file, scratch)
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
