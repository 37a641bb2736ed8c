"""The shape of a column of tags: counts, coverage, companions and results."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from embedx import arrays
from embedx.corpus.tagging import by_count
from embedx.errors import counted, quoted
from embedx.frequency.uses import Uses

MOST_PAIRED = 40
FEW_ANSWERS = 10


class Results(NamedTuple):
    """The surely hardest first: by its interval's upper end. Little-tried ones come last."""

    tags: list[str]
    answers: np.ndarray
    shares: np.ndarray
    low: np.ndarray
    high: np.ndarray


class Profile:
    """Of some of the rows. Tags are ranked from the commonest, and each counts once for every row that has it."""

    def __init__(self, uses: Uses, groups: tuple[str, ...] = (), distinct: bool = False) -> None:
        self.uses, self.weights, self._lengths = uses, uses.weights(groups, distinct), np.diff(uses.has.indptr)
        everything = int(uses.weights(groups).sum())
        self.rows, self.duplicates = int(self.weights.sum()), everything - int(uses.weights(groups, True).sum())
        self.duplicate_share = self.duplicates / max(everything, 1)
        counts = self._totals(self.weights).astype(np.int64)
        self._order = by_count(uses.tags, counts)[: np.count_nonzero(counts)]
        self.tags: list[str] = uses.tags.take(arrays.from_numpy(self._order)).to_pylist()
        self.counts = counts[self._order]
        self.per_row = np.trim_zeros(
            np.bincount(self._lengths, self.weights).astype(np.int64), "b"
        )  # by number of tags

    def _totals(self, weights: np.ndarray) -> np.ndarray:
        """For each tag, the sum over the lines that have it."""
        lines, totals = np.flatnonzero(weights), np.zeros(self.uses.has.shape[1])
        for start in range(0, len(lines), 1 << 18):  # SciPy would copy the whole matrix as floats
            some = lines[start : start + (1 << 18)]
            totals += weights[some].astype(float) @ self.uses.has[some]
        return totals

    @property
    def untagged(self) -> int:
        return int(self.per_row[:1].sum())

    @property
    def mean_tags(self) -> float:
        return float(self.counts.sum() / max(self.rows, 1))

    @property
    def most_tags(self) -> int:
        return max(len(self.per_row) - 1, 0)

    def distribution(self, top: int | None = None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each count that occurs among the `top` tags, how many have it, and the share that have at most that."""
        counts, tags = np.unique(self.counts[:top], return_counts=True)
        return counts, tags, np.cumsum(tags) / max(tags.sum(), 1)

    @cached_property
    def coverage(self) -> dict[str, np.ndarray]:
        """At `n - 1`, the share of all rows with at least one of the top `n` tags, and with tags but no others."""
        rank, tagged = np.full(len(self.uses.tags), len(self.tags), np.int32), self._lengths > 0
        rank[self._order] = np.arange(len(self.tags))
        ranks, starts = rank[self.uses.has.indices], self.uses.has.indptr[:-1][tagged]
        reached = {"partly": np.minimum.reduceat(ranks, starts), "fully": np.maximum.reduceat(ranks, starts)}
        sizes = {name: np.bincount(own, self.weights[tagged], len(self.tags) + 1) for name, own in reached.items()}
        return {name: np.cumsum(own[:-1]) / max(self.rows, 1) for name, own in sizes.items()}

    def needed(self, share: float, how: str) -> int | None:
        """The fewest top tags that cover this share of the rows "partly" or "fully"; None if all of them do not."""
        number = int(np.searchsorted(self.coverage[how], share - 1e-12)) + 1
        return number if number <= len(self.tags) else None

    def more_than(self, times: int) -> int:
        return int((self.counts > times).sum())

    @cached_property
    def pairs(self) -> np.ndarray:
        """The rows that have both of two tags, for the top ones."""
        top = self.uses.has[:, self._order[:MOST_PAIRED]]
        return (top.T @ top.multiply(self.weights[:, None].astype(np.int64))).toarray()

    def lift(self, together: np.ndarray, first: Any, second: Any) -> np.ndarray:
        """How many times as often tags of these ranks share a row as they would by chance."""
        return together * float(self.rows) / self.counts[first] / self.counts[second]

    def lines_with(self, rank: int) -> np.ndarray:
        has = self.uses.has
        lines = np.searchsorted(has.indptr, np.flatnonzero(has.indices == self._order[rank]), "right") - 1
        return lines[self.weights[lines] > 0]

    def companions(self, rank: int) -> tuple[np.ndarray, np.ndarray]:
        """The ranks of the tags that share a row with this one, the most frequent first, and how many rows."""
        lines = self.lines_with(rank)
        together = (self.weights[lines].astype(np.int64) @ self.uses.has[lines])[self._order]
        together[rank] = 0
        ranks = np.argsort(-together, kind="stable")[: np.count_nonzero(together)]
        return ranks, together[ranks]

    @cached_property
    def results(self) -> Results:
        """The mean score, with Wilson's 95% interval."""
        assert self.uses.scores is not None
        answers = self._totals(self.weights * ~np.isnan(self.uses.scores))[self._order]
        marks, ranks = (
            self._totals(self.weights * np.nan_to_num(self.uses.scores))[self._order],
            np.flatnonzero(answers),
        )
        n, share, z = answers[ranks], marks[ranks] / answers[ranks], 1.96
        middle, reach = (
            share + z * z / (2 * n),
            z * np.sqrt(np.maximum(share * (1 - share), 0) / n + z * z / (4 * n * n)),
        )
        low, high = ((middle + sign * reach) / (1 + z * z / n) for sign in (-1, 1))
        order = np.lexsort((high, n < FEW_ANSWERS))
        return Results(
            [self.tags[i] for i in ranks[order]],
            n[order].astype(np.int64),
            share[order],
            low[order].clip(0),
            high[order].clip(None, 1),
        )

    def sentences(self, noun: str = "tag") -> list[str]:
        if not self.tags:
            return []
        half, once = (
            int(np.searchsorted(np.cumsum(self.counts), self.counts.sum() / 2)) + 1,
            int((self.counts == 1).sum()),
        )
        needed, typical = self.needed(0.9, "partly"), np.median(self.counts)
        said = [
            f"The commonest {noun}, {quoted(self.tags[0])}, is on {self.counts[0] / self.rows:.1%} of the rows.",
            f"{half:,} of the {counted(len(self.tags), noun)} ({half / len(self.tags):.1%}) make up half of all uses.",
            f"The typical {noun} is on {typical:,.0f} of the rows"
            + f", and {once:,} are used only once" * (once > 1)
            + ".",
        ]
        return [*said, f"It takes the top {needed:,} to give 90% of the rows at least one."] if needed else said

    def summary(self) -> dict[str, Any]:
        """As JSON holds it."""
        return {
            "rows": self.rows,
            "duplicate_rows": self.duplicates,
            "rows_without_tags": self.untagged,
            "distinct_tags": len(self.tags),
            "mean_tags_per_row": self.mean_tags,
            "most_tags_per_row": self.most_tags,
            "tags_per_row": {str(number): rows for number, rows in enumerate(self.per_row.tolist()) if rows},
            "tags_for_90_percent": {how: self.needed(0.9, how) for how in ("partly", "fully")},
            "counts": dict(zip(self.tags, self.counts.tolist(), strict=True)),
        } | ({} if self.uses.scores is None else {"results": self._listed_results()})

    def _listed_results(self) -> dict[str, dict[str, float]]:
        tags, *columns = self.results
        lines = zip(*(column.tolist() for column in columns), strict=True)
        return {
            tag: dict(zip(("answers", "correct", "low", "high"), own, strict=True))
            for tag, own in zip(tags, lines, strict=True)
        }
