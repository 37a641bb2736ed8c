"""What the map asks the server for directly, because a rerun of a page would take ten times as long."""

from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from embedx.errors import EmbedxError
from embedx.ui import state


def _neighbors(request: Request) -> JSONResponse:
    """The true neighbors of a row, among all the model's items."""
    from embedx.maps.offline import NEIGHBORS

    entry, row = state.visible_workspace().models.get(request.path_params["model"]), request.path_params["row"]
    if entry is None or row >= entry.about["items"]:
        return JSONResponse({"problem": "This model is no longer here. Reload the page."}, 404)
    try:
        model = state.load(entry)
        found = model.nearest(model.vectors[row], NEIGHBORS, [row])
    except EmbedxError as error:
        return JSONResponse({"problem": str(error)}, 422)
    return JSONResponse(
        {"neighbors": [{"row": n.row, "name": n.name[:120], "similarity": n.similarity} for n in found]}
    )


ROUTES = [Route("/api/neighbors/{model}/{row:int}", _neighbors)]
