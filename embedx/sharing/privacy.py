"""What in a model comes from particular rows or people, and so is not shown to others unasked."""

from dataclasses import replace
from typing import Any

from embedx.datasets.names import hinted
from embedx.embedding.model import Model


def quotes_rows(model: Model) -> bool:
    """Are its items documents, named by their text, or people, or described by people?"""
    recipe = model.origin.get("recipe", {})
    columns = [
        recipe.get("item") or "",
        recipe.get("column") or "",
        *recipe.get("columns", ()),
        *model.vocabulary.details,
    ]
    return model.of_documents or bool(hinted(columns, "private"))


def impersonal_origin(origin: dict[str, Any]) -> dict[str, Any]:
    """Without the filters on people, which name them."""
    if "recipe" not in origin:
        return origin
    recipe = origin["recipe"]
    kept = [
        r
        for r in recipe["where"]
        if r["column"] != recipe.get("group") and not hinted([r["column"]], "person") + hinted([r["column"]], "private")
    ]
    return origin | {"recipe": recipe | {"where": kept}}


def for_others(model: Model) -> Model:
    return replace(model, origin=impersonal_origin(model.origin))
