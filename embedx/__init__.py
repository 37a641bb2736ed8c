"""embedx: from your own file to a trained embedding that you can explore."""

from embedx.api.making import import_vectors, train
from embedx.api.tables import predict, tags
from embedx.api.using import axis, card, export, load, neighbors, project, report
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
    "report",
    "serve",
    "tags",
    "train",
]
