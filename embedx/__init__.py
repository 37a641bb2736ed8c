"""embedx: from your own file to a trained embedding that you can explore."""

from embedx.api import axis, card, export, import_vectors, load, neighbors, predict, project, tags, train
from embedx.errors import EmbedxError
from embedx.server import serve

__all__ = [
    "EmbedxError",
    "axis",
    "card",
    "export",
    "import_vectors",
    "load",
    "neighbors",
    "predict",
    "project",
    "serve",
    "tags",
    "train",
]
