"""What sets a group of items apart: values of details, tags, words in their names, and its typical members."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from embedx import arrays
from embedx.embedding.details import Detail
from embedx.embedding.model import Model

NAME_WORDS = "word in the name"


class Trait(NamedTuple):
    detail: Detail
    code: int
    inside: float  # the share of the group that has it
    outside: float  # and of the other items

    @property
    def text(self) -> str:
        return self.detail.described(self.code)


class Traits:
    """Compares groups with the rest of `rows`."""

    def __init__(self, model: Model, rows: np.ndarray) -> None:
        self.model, self.rows = model, rows
        details = [*model.details.values(), *_name_words(model)]
        self.details = [d for d in details if d.kind != "number" and d.name != model.vocabulary.label and d.values]
        self.starts = arrays.offsets_of(np.array([len(detail.values) for detail in self.details], np.int64))

    @cached_property
    def _has(self) -> Any:
        """A sparse matrix of items by traits."""
        from scipy import sparse

        blocks = [detail.matrix for detail in self.details]
        return sparse.hstack([sparse.csr_array((len(self.model), 0), dtype=bool), *blocks], "csr")

    @cached_property
    def _totals(self) -> np.ndarray:
        return self._count(self.rows)

    def _count(self, rows: np.ndarray) -> np.ndarray:
        return np.bincount(self._has[rows].indices, minlength=self.starts[-1])

    def of(self, group: np.ndarray, most: int) -> list[Trait]:
        """Those that are both common in the group and clearly rarer outside it, the most telling first."""
        others = len(self.rows) - len(group)
        if not others:
            return []
        counts = self._count(group)
        found = np.flatnonzero(counts >= max(2, 0.04 * len(group)))
        inside, outside = counts[found] / len(group), (self._totals - counts)[found] / others
        strength = inside * np.log(inside * len(self.rows) / self._totals[found])
        best = [i for i in np.argsort(-strength, kind="stable") if inside[i] > 1.5 * outside[i]][:most]
        owners = np.searchsorted(self.starts, found, "right") - 1
        return [Trait(self.details[owners[i]], found[i] - self.starts[owners[i]], inside[i], outside[i]) for i in best]

    def covered(self, group: np.ndarray, traits: list[Trait]) -> float:
        """The share of the group that has at least one of these."""
        columns = [self.starts[self.details.index(trait.detail)] + trait.code for trait in traits]
        return float(np.mean(self._has[group][:, columns].sum(axis=1) > 0))

    def amounts(self, group: np.ndarray) -> list[tuple[str, float, float]]:
        """The numbers that run clearly higher or lower in the group: their names, and medians inside and outside."""
        numbers = {"times seen": self.model.vocabulary.counts.astype(float)}
        numbers |= {name: detail.amounts for name, detail in self.model.details.items() if detail.kind == "number"}
        rest, found = np.setdiff1d(self.rows, group, assume_unique=True), []
        for name, values in numbers.items():
            inside, outside = (some[~np.isnan(some)] for some in (values[group], values[rest]))
            if len(inside) and len(outside):
                low, usual, high = np.quantile(outside, [0.35, 0.5, 0.65])
                if not low <= np.median(inside) <= high:
                    found.append((name, float(np.median(inside)), float(usual)))
        return found


def typical(model: Model, group: np.ndarray, most: int) -> list[str]:
    """The commonest members among those near the group's center."""
    vectors = model.unit_vectors[group]
    central = np.argsort(-vectors @ vectors.mean(axis=0), kind="stable")
    near = np.sort(central[: max(most, len(group) // 2)]) if model.vocabulary.counted else central
    return [model.vocabulary.names[row] for row in group[near[:most]]]


def _name_words(model: Model) -> list[Detail]:
    vocabulary = model.vocabulary
    if vocabulary.label is None:
        return []
    lists = pc.split_pattern_regex(pc.utf8_lower(vocabulary.details[vocabulary.label]), r"[^\pL\pM]+")
    long = pc.match_substring_regex(lists.flatten(), "...")
    words = lists.flatten().filter(long).dictionary_encode()
    rows, codes = arrays.to_numpy(pc.list_parent_indices(lists).filter(long)), arrays.to_numpy(words.indices)
    return [Detail(NAME_WORDS, "tags", words.dictionary.to_pylist(), rows, codes, len(model))]
