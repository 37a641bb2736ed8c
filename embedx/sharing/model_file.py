"""A whole model as one file: a zip of its folder in the workspace, without maps and findings."""

import json
import shutil
import zipfile
import zlib
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa

from embedx.datasets.archives import is_zip, open_zip
from embedx.datasets.limits import check_size
from embedx.embedding.model import Model
from embedx.errors import DAMAGE, EmbedxError, quoted
from embedx.sharing.privacy import for_others

SUFFIX, FORMAT = ".embedx", 1
_MANIFEST = "embedx-model.json"
_MEMBERS = ("model.json", "vectors.npy", "items.json", "items.parquet", "parts.json", "parts.npy", "parts.parquet")


def write_model_file(model: Model, file: IO[bytes], scratch: Path) -> None:
    for_others(model).save(scratch)
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_MANIFEST, json.dumps({"format": FORMAT}))
        for name in (name for name in _MEMBERS if (scratch / name).exists()):
            archive.write(scratch / name, name)


def is_model_file(path: Path) -> bool:
    if not path.is_file() or path.suffix.lower() == SUFFIX or not is_zip(path):
        return path.is_file() and path.suffix.lower() == SUFFIX
    with open_zip(path) as archive:
        return _MANIFEST in archive.namelist()


def read_model_file(path: Path, scratch: Path) -> Model:
    """Its arrays stay mapped from `scratch`."""
    try:
        with open_zip(path) as archive:
            members = [member for member in archive.infolist() if member.filename in (*_MEMBERS, _MANIFEST)]
            check_size(path.name, sum(member.file_size for member in members), path.stat().st_size)
            if json.loads(archive.read(_MANIFEST))["format"] > FORMAT:
                raise EmbedxError(f"{quoted(path.name)} was saved by a newer embedx. Upgrade embedx to open it.")
            for member in members:
                with archive.open(member) as packed, (scratch / member.filename).open("wb") as plain:
                    shutil.copyfileobj(packed, plain)
        return _checked(Model.load(scratch))
    except (zipfile.BadZipFile, zlib.error, FileNotFoundError, pa.ArrowException, *DAMAGE, RuntimeError) as error:
        raise EmbedxError(f"{quoted(path.name)} is damaged, or is not a saved model. Save it again.") from error


def _checked(model: Model) -> Model:
    from embedx.corpus.recipes import Recipe
    from embedx.training.settings import Settings

    if "recipe" in model.origin:
        Recipe.from_dict(model.origin["recipe"]), Settings(**model.origin["settings"])
    parts = model.parts
    fitting = not parts or (
        parts.vectors.shape[1] == model.dimension and parts.rows.max(initial=0) < len(parts.vectors)
    )
    if not (fitting and model.vocabulary.names and np.isfinite(model.vectors).all()):
        raise ValueError("the arrays do not fit together")
    return model
