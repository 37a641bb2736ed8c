"""A few items whose neighbors show how training is going."""

from collections.abc import Sequence
from typing import Any

from threadpoolctl import threadpool_limits

from embedx.embedding.model import Model
from embedx.embedding.vocabulary import Vocabulary


def telling_items(vocabulary: Vocabulary, most: int = 3) -> list[str]:
    """Common items, but not the commonest words: those are little ones, whose neighbors say nothing."""
    names = [vocabulary.name(row) for row in range(min(len(vocabulary), 2000))]
    if vocabulary.words:
        names = [word for word in names[len(names) // 20 :] if len(word) > 5] or names
    return names[: 10 * most : 10] if len(names) >= 10 * most else names[:most]


def usable_items(model: Model) -> list[str]:
    """Those telling items of which something was learned."""
    return [name for name in telling_items(model.vocabulary) if model.vector(name).any()]


def glimpse(model: Model, watched: Sequence[str]) -> dict[str, Any]:
    """The loss curve so far, and the nearest items to each watched one, as JSON holds them."""
    known = [item for item in watched if model.vocabulary.lookup(item) is not None]
    with threadpool_limits(1):  # BLAS's other threads would go on spinning, on the cores that train
        neighbors = {item: [n.name for n in model.neighbors(item, 5)] for item in known}
    return {"loss": model.origin.get("loss", []), "neighbors": neighbors}
