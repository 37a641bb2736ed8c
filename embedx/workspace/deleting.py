"""Delete a dataset, and every copy of its rows."""

from contextlib import suppress

from embedx.errors import DAMAGE, listing
from embedx.sharing.privacy import impersonal_origin
from embedx.workspace.jobs import Jobs
from embedx.workspace.shelf import Entry, Shelf, read_json, write_json
from embedx.workspace.store import Workspace


def _made_from(shelf: Shelf, dataset: str, personal: bool) -> list[Entry]:
    """A personal model or predictor quotes rows or names people."""
    own = (entry for entry in shelf.entries() if entry.about["dataset"] == dataset)
    return [entry for entry in own if entry.about.get("personal", entry.about.get("noun") == "document") == personal]


def consequence(workspace: Workspace, dataset: str) -> str:
    models, predictors = workspace.models, workspace.predictors
    personal = _made_from(models, dataset, True) + _made_from(predictors, dataset, True)
    said = {
        "These quote its rows, and are deleted with it: {}.": personal,
        "These models stay, but can no longer show sentences or be trained again: {}.": _made_from(
            models, dataset, False
        ),
        "These predictors stay, and hold none of its rows: {}.": _made_from(predictors, dataset, False),
    }
    listed = [text.format(listing([entry.name for entry in entries])) for text, entries in said.items() if entries]
    damaged = ["A damaged model may hold its rows too; remove that on Home."] * bool(models.damaged())
    return " ".join([*(listed or ["Nothing depends on it."]), *damaged, "Your original file stays."])


def delete_dataset(workspace: Workspace, dataset: str) -> None:
    """By its id. The dataset goes last, so that if this is cut short it can be done again."""
    jobs, models = Jobs(workspace), [e.id for e in workspace.models.entries() if e.about["dataset"] == dataset]
    for job in jobs.all():
        if job.arguments.get("dataset") == dataset or (job.task == "refit" and job.arguments["model"] in models):
            jobs.dismiss(job)
    for shelf in (workspace.models, workspace.predictors):
        for entry in _made_from(shelf, dataset, True):
            shelf.delete(entry)
    for entry in _made_from(workspace.models, dataset, False):
        with suppress(FileNotFoundError, *DAMAGE):
            stored = read_json(entry.folder / "model.json")
            write_json(entry.folder / "model.json", stored | {"origin": impersonal_origin(stored["origin"])})
    workspace.datasets.delete(Entry(workspace.datasets.folder / dataset, "", 0, {}))
