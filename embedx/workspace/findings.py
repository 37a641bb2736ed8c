"""What is worked out about a model and kept with it: scores, refits, its progression and all its neighbors."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from embedx.embedding.details import Detail
from embedx.embedding.model import Model
from embedx.errors import EmbedxError
from embedx.evaluation import comparison
from embedx.evaluation.card import Card, measure, report_card
from embedx.evaluation.progression import Progression, progression, typical_positions
from embedx.evaluation.teaching_order import TeachingOrder
from embedx.maps.graph import Graph, neighbor_graph, shared_neighbors
from embedx.progress import Progress, Step, silent
from embedx.workspace.cache import Cache
from embedx.workspace.shelf import Entry
from embedx.workspace.store import Workspace

if TYPE_CHECKING:
    import pyarrow as pa

    from embedx.corpus.corpus import Corpus
    from embedx.corpus.recipes import Recipe
    from embedx.workspace.datasets import Dataset

_TWIN_ROWS = 20_000


class Findings:
    def __init__(self, workspace: Workspace, entry: Entry, model: Model) -> None:
        self.workspace, self.entry, self.model = workspace, entry, model
        self.cache = Cache(entry.folder, "findings")

    @classmethod
    def named(cls, workspace: Workspace, name: str) -> "Findings":
        entry = workspace.models.find(name)
        return cls(workspace, entry, workspace.model(entry))

    @property
    def has_source(self) -> bool:
        return "recipe" in self.model.origin and self.workspace.datasets.get(self.entry.about["dataset"]) is not None

    def source(self) -> "tuple[Dataset, Recipe]":
        from embedx.corpus.recipes import Recipe
        from embedx.workspace.datasets import Dataset

        if "recipe" not in self.model.origin:
            raise EmbedxError("This needs the data that the model learned from, and imported vectors come without it.")
        stored = self.workspace.datasets.get(self.entry.about["dataset"])
        if stored is None:
            raise EmbedxError("This needs the data that the model learned from, which is gone. Add it and train again.")
        return Dataset(self.workspace, stored), Recipe.from_dict(self.model.origin["recipe"])

    def corpus(self, progress: Progress = silent) -> "Corpus":
        dataset, recipe = self.source()
        return dataset.corpus(recipe, progress)

    def scores(self) -> dict[str, Any]:
        return self.cache.get("scores", lambda: {"about": measure(self.model)})["about"]

    def card(self) -> Card:
        """With the refits' figures, if those have been made."""
        return report_card(self.model, self.scores(), (self.cache.load("refit") or {}).get("about"))

    def refit(self, progress: Progress = silent) -> dict[str, Any]:
        """Two more trainings: with another seed, and without a tenth of the sentences. The model stays as it is."""
        return self.cache.get("refit", lambda: self._refit(progress))

    def _refit(self, progress: Progress) -> dict[str, Any]:
        from embedx.evaluation.held_out import agreement_of_halves, held_out_scores
        from embedx.training.settings import Settings
        from embedx.training.train import train_model

        def named(label: str) -> Progress:
            return lambda step: progress(Step(label, step.done))

        corpus, settings = self.corpus(progress), Settings(**self.model.origin["settings"])
        if corpus.method != "sentences":  # a matrix gives the same vectors whatever the seed
            return {"about": {"halves": agreement_of_halves(corpus, settings) if corpus.method == "results" else None}}
        with self.workspace.staging() as scratch:
            twin = train_model(
                corpus, replace(settings, seed=settings.seed ^ 1 << 20), scratch, named("Training with another seed")
            )
        near = [comparison.nearest_among(model.vectors[: comparison.MOST_COMPARED]) for model in (self.model, twin)]
        seed = {"kept": float(shared_neighbors(*near).mean()), "k": near[0].shape[1], "items": len(near[0])}
        with self.workspace.staging() as scratch:
            held_out = held_out_scores(corpus, settings, scratch, named("Training without a tenth of the data"))
        return {"about": {"seed": seed, "twin": measure(twin), "held_out": held_out}, "twin": twin.vectors[:_TWIN_ROWS]}

    def teaching_order(self, level: Detail | None, progress: Progress = silent) -> TeachingOrder:
        name = "progression" if self.has_source or self.cache.has("progression") else "progression-without-data"
        kept = self.cache.get(name, lambda: self._progression(progress))
        return TeachingOrder.of(Progression(kept["scores"], *kept["about"]), level, kept["positions"])

    def _progression(self, progress: Progress) -> dict[str, Any]:
        corpus = self.corpus(progress) if self.has_source else None
        progress(Step("Looking for an order"))
        found, positions = progression(self.model, corpus), np.full(len(self.model), np.nan)
        if corpus and not (corpus.unordered or corpus.documents):
            positions = typical_positions(corpus, len(self.model))
        return {"about": found[1:], "scores": found.scores, "positions": positions}

    def write_rows(
        self, order: TeachingOrder | None, write: "Callable[[pa.RecordBatchReader], None]", progress: Progress = silent
    ) -> None:
        """Give `write` the user's table, with this progression or else the vectors added as columns."""
        from embedx.corpus.enriching import Added, enriched

        dataset, recipe = self.source()
        vectors = Added([f"d{i + 1}" for i in range(self.model.dimension)], self.model.vectors)
        with dataset.rows(replace(recipe, distinct=None, sample=1.0)) as rows:
            write(
                enriched(
                    rows,
                    recipe,
                    self.model,
                    Added(["progression"], order.scores[:, None]) if order else vectors,
                    progress,
                )
            )

    def all_neighbors(self, k: int, progress: Progress = silent) -> Graph:
        if not 1 <= k <= 1000 or len(self.model) < 2:
            raise EmbedxError("The number of neighbors must be from 1 to 1,000, in a model of at least two items.")
        return Graph(
            **self.cache.get(
                f"neighbors-{k}", lambda: neighbor_graph(self.model.unit_vectors, k, progress, exact=True)._asdict()
            )
        )
