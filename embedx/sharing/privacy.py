"""What in a model comes from particular rows or people, and so is not shown to others unasked."""

from dataclasses import replace
from typing import Any

from embedx.datasets.names import BARE_NAMES, hinted, name_words, names_people
from embedx.embedding.model import Model
from embedx.embedding.vocabulary import RARE

_PROSE = {"answer", "answers", "review", "reviews", "comment", "comments", "feedback", "text", "essay", "question"}


def quotes_rows(model: Model) -> bool:
    """Are its items documents, named by their text, or people, or made of or described by people?"""
    recipe = model.origin.get("recipe", {})
    item = recipe.get("item") or model.origin.get("item column") or ""
    texts = [column for column in recipe.get("columns", ()) if not name_words(column) & _PROSE]
    columns = [item, recipe.get("column") or "", recipe.get("tags") or "", *texts, *model.vocabulary.details]
    # A bare "name" is a product's or an exercise's only if what groups it is known to be baskets or people.
    group = [recipe.get("group") or ""]
    turned = name_words(item) in BARE_NAMES and any(group) and not hinted(group, "group")
    turned |= bool(name_words(item) & {"name", "nom"} and hinted(group, "item"))
    return model.of_documents or turned or any(map(names_people, columns))


def impersonal_origin(origin: dict[str, Any]) -> dict[str, Any]:
    """Without any filter that might name someone: all but ranges, and those on kinds, levels and marks."""
    if "recipe" not in origin:
        return origin

    def harmless(column: str, test: str, **_: Any) -> bool:
        known = "type" in name_words(column) or any(hinted([column], role) for role in ("part", "level", "outcome"))
        return (known or not test.endswith("in")) and not names_people(column)

    rules = origin["recipe"]["where"]
    kept = [rule for rule in rules if harmless(**rule)]
    withheld = origin.get("withheld", 0) + len(rules) - len(kept)
    return origin | {"recipe": origin["recipe"] | {"where": kept}} | ({"withheld": withheld} if withheld else {})


def for_others(model: Model) -> Model:
    return replace(model, origin=impersonal_origin(model.origin))


def without_rare_words(model: Model) -> Model:
    """A word that is in a text once or twice may be somebody's name."""
    size = max(int((model.vocabulary.counts >= RARE).sum()), 1) if model.vocabulary.words else len(model)
    return (
        model
        if size == len(model)
        else replace(model, vocabulary=model.vocabulary.head(size), vectors=model.vectors[:size])
    )
