"""A progression, turned to run from the start of teaching to its end, and what it agrees with."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from embedx import arrays
from embedx.embedding.details import Detail
from embedx.embedding.model import Model
from embedx.errors import EmbedxError
from embedx.evaluation.progression import Progression
from embedx.evaluation.ranks import rank_correlation

POSITION = "typical position in the sequences"


@dataclass(frozen=True)
class TeachingOrder:
    scores: np.ndarray
    guide: str | None  # what set the direction
    correlation: float | None  # with that

    @classmethod
    def of(cls, found: Progression, level: Detail | None, positions: np.ndarray) -> "TeachingOrder":
        if found.problem:
            raise EmbedxError(
                f"This model shows no order: {found.problem}. A progression needs items that are worked through in "
                "about the same sequence; if yours are, check the column that orders them, or try a wider window."
            )
        guides = ({level.name: level.amounts} if level else {}) | {POSITION: positions}
        known = {
            name: r for name, values in guides.items() if (r := rank_correlation(found.scores, values)) is not None
        }
        if not known:
            return cls(found.scores, None, None)
        guide = max(known, key=lambda name: min(abs(known[name]), 0.4))  # levels, unless it does not follow them
        return cls(found.scores if known[guide] >= 0 else 1 - found.scores, guide, abs(known[guide]))

    @property
    def summary(self) -> str:
        if self.correlation is None:
            return "There are no levels or sequences to say which end is the start, so it may run backwards."
        verdict = "closely" if self.correlation >= 0.8 else "loosely" if self.correlation >= 0.4 else "hardly at all"
        caution = " The order may be of something other than teaching, and may run backwards." * (
            self.correlation < 0.4
        )
        return f"It follows {self.guide} {verdict}: the rank correlation is {self.correlation:.2f}.{caution}"

    def table(self, model: Model) -> pa.Table:
        return pa.Table.from_arrays(
            [model.vocabulary.column, arrays.from_numpy(self.scores.astype(np.float32))], ["item", "score"]
        )
