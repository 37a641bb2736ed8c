"""A trained embedding, and the questions that it answers."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from embedx import arrays
from embedx.corpus.cleaning import words_of
from embedx.embedding import formula
from embedx.embedding.parts import Parts
from embedx.embedding.tagged import Tagged, read_label
from embedx.embedding.vocabulary import RARE, Vocabulary, typed
from embedx.errors import EmbedxError, listing, quoted

if TYPE_CHECKING:
    from embedx.embedding.details import Detail, Wanted


class Neighbor(NamedTuple):
    item: str
    similarity: float
    name: str
    uncertain: bool
    row: int


@dataclass(frozen=True, eq=False)
class Model:
    vocabulary: Vocabulary
    vectors: np.ndarray = field(repr=False)  # float32, a row for each item
    parts: Parts | None = field(default=None, repr=False)
    origin: dict[str, Any] = field(default_factory=dict)  # the recipe and settings that made it, and how it went

    def __len__(self) -> int:
        return len(self.vectors)

    def __repr__(self) -> str:
        return f"<Model of {len(self):,} {self.noun}s in {self.dimension} dimensions>"

    @property
    def dimension(self) -> int:
        return self.vectors.shape[1]

    @property
    def items(self) -> list[str]:
        return self.vocabulary.items

    @property
    def noun(self) -> str:
        return "document" if self.of_documents else self.vocabulary.noun

    @property
    def of_documents(self) -> bool:
        return bool(self.parts and self.parts.cleaning)

    @cached_property
    def unit_vectors(self) -> np.ndarray:
        return unit(self.vectors)

    @cached_property
    def details(self) -> "dict[str, Detail]":
        from embedx.embedding.details import details_of

        return details_of(self.vocabulary)

    def vector(self, item: str) -> np.ndarray:
        """An item's vector, by ID or name.

        A subword model makes one for a word that it never saw, a model of tags for `tags 51, 131: right`,
        and a model of documents for any sentence.
        """
        if self.parts and self.vocabulary.lookup(item) is None:
            if self.parts.cleaning:
                if (vector := self.document(item)) is None:
                    raise EmbedxError(f"This model knows none of the words in {quoted(item)}. Try other words.")
                return vector
            if self.parts.ngrams and self.vocabulary.words:
                composed = self.parts.compose(self.parts.ngrams.of([self.vocabulary.as_word(typed(item))])[1])
                if composed is not None:
                    return composed
            elif tagged := self._tagged(item):
                return self.compose(tagged.tags, tagged.outcome)
        return np.asarray(self.vectors[self.vocabulary.find(item)])

    def compose(self, tags: Sequence[str], outcome: str | None = None) -> np.ndarray:
        """The vector of any combination of tags, seen or not, in a model whose items are made of tags."""
        if self.parts is None or self.vocabulary.parts is None:
            raise EmbedxError("This model's items are not made of tags. Train one with a column of tags.")
        names = Tagged(tuple(map(str, tags)), outcome).parts
        vector = self.parts.compose(np.array(names, object))
        if (unknown := self._unknown_parts(names)) or vector is None:
            raise EmbedxError(
                f"This model has no {listing(unknown or ['empty set of tags'], 'or')}. Name tags that it learned."
            )
        return vector

    def document(self, text: str) -> np.ndarray | None:
        """In a model of documents, the vector of any text; None if it knows none of its words."""
        assert self.parts and self.parts.cleaning
        words, counts = np.unique(np.array(words_of(text, self.parts.cleaning), object), return_counts=True)
        return self.parts.compose(words, 1 + np.log(counts))

    def unknown_words(self, text: str) -> list[str]:
        """The words of a typed sentence that a model of documents has to ignore."""
        assert self.parts and self.parts.cleaning
        words = np.array(list(dict.fromkeys(words_of(text, self.parts.cleaning))), object)
        return words[~self.parts.has(words)].tolist()

    def caveat(self, term: str) -> str | None:
        """What to tell the user about a term that is not an item, but has a vector all the same."""
        if self.vocabulary.lookup(term) is not None:
            return None
        if not self.of_documents:
            return f"{quoted(term)} was not in the data, so its vector is made from its parts."
        unknown = self.unknown_words(term)
        return f"This model does not know {listing(unknown, 'or')}, so the search goes without." if unknown else None

    def _unknown_parts(self, names: list[str]) -> list[str]:
        return [name for name in names if not (self.parts and self.parts.has(np.array([name], object))[0])]

    def _tagged(self, text: str) -> Tagged | None:
        return read_label(typed(text)) if self.vocabulary.parts is not None else None

    def knows(self, text: str) -> bool:
        tagged = self._tagged(text)
        return self.vocabulary.lookup(text) is not None or bool(tagged and not self._unknown_parts(tagged.parts))

    def terms(self, query: str) -> formula.Terms:
        if self.of_documents and query.strip():
            return ((1, query.strip()),)
        return formula.parse(query, self.knows)

    def direction(self, query: str | formula.Terms) -> np.ndarray:
        """The unit vector of an item or a formula. The terms count equally, whatever the length of their vectors."""
        terms = query if isinstance(query, tuple) else self.terms(str(query))  # 3 means the ID "3", never row 3
        return _aimed(np.sum([sign * unit(self.vector(item)) for sign, item in terms], axis=0))

    def similarity(self, first: str, second: str) -> float:
        """The cosine between two items or formulas."""
        return float(self.direction(first) @ self.direction(second))

    def neighbors(self, query: str, k: int = 10, where: "Mapping[str, Wanted] | None" = None) -> list[Neighbor]:
        """The `k` items nearest by cosine to an item, or to a formula such as `king - man + woman`.

        `where` limits them by details, as in `{"grade": ["7"]}`.
        """
        return self._answer(self.terms(str(query)), k, where)

    def analogy(
        self, a: str, b: str, c: str, k: int = 10, where: "Mapping[str, Wanted] | None" = None
    ) -> list[Neighbor]:
        """`a` is to `b` as `c` is to what?"""
        return self._answer(self.proportion(a, b, c), k, where)

    def proportion(self, a: str, b: str, c: str) -> formula.Terms:
        """The terms of b - a + c, each of which may be a formula."""
        return tuple(
            (sign * own, item) for sign, part in formula.analogy(a, b, c) for own, item in self.terms(str(part))
        )

    def _answer(self, terms: formula.Terms, k: int, where: "Mapping[str, Wanted] | None") -> list[Neighbor]:
        """The terms are left out of the answer."""
        asked, among = {self.vocabulary.lookup(item) for _, item in terms}, None
        if where:
            from embedx.embedding.details import matching_all

            among = matching_all(self.details, where, len(self))
        return self.nearest(self.direction(terms), k, [row for row in asked if row is not None], among)

    def cosines(self, target: np.ndarray) -> np.ndarray:
        """Between a vector and every item."""
        cosines = self.vectors @ _aimed(target)
        cosines /= self._lengths
        return cosines

    @cached_property
    def _lengths(self) -> np.ndarray:
        return lengths(self.vectors)

    @cached_property
    def _blank(self) -> np.ndarray:
        """The rows of which nothing was learned, which are near nothing."""
        return np.flatnonzero(self._lengths < 1e-20)

    def nearest(
        self, target: np.ndarray, k: int = 10, without: list[int] | None = None, among: np.ndarray | None = None
    ) -> list[Neighbor]:
        """The `k` items nearest to a vector, apart from the rows `without`, and within the mask `among`."""
        if k < 1:
            raise EmbedxError(f"The number of neighbors is {k}; it must be at least 1.")
        cosines = self.cosines(target) if among is None else np.where(among, self.cosines(target), -np.inf)
        cosines[without or []] = cosines[self._blank] = -np.inf
        vocabulary, best = self.vocabulary, [row for row in arrays.largest(cosines, k).tolist() if cosines[row] > -2]
        return [
            Neighbor(
                vocabulary.column[i].as_py(),
                float(cosines[i]),
                vocabulary.name(i),
                bool(vocabulary.support[i] < RARE),
                i,
            )
            for i in best
        ]

    def save(self, folder: Path) -> None:
        self.vocabulary.save(folder)
        np.save(folder / "vectors.npy", self.vectors)
        if self.parts:
            self.parts.save(folder)
        (folder / "model.json").write_text(json.dumps({"origin": self.origin, "parts": bool(self.parts)}), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Model":
        described = json.loads((folder / "model.json").read_text("utf-8"))
        parts = Parts.load(folder) if described["parts"] else None
        vectors = np.asarray(np.load(folder / "vectors.npy", "c"))  # mapped, so that processes share one copy
        vocabulary = Vocabulary.load(folder)
        if vectors.dtype != np.float32 or vectors.ndim != 2 or len(vectors) != len(vocabulary):
            raise ValueError("the vectors do not fit the items")
        return cls(vocabulary, vectors, parts, described["origin"])


def lengths(vectors: np.ndarray) -> np.ndarray:
    """Along the last axis, and never quite 0."""
    return np.maximum(np.sqrt(np.einsum("...i,...i", vectors, vectors)), np.float32(1e-30))


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scaled to length 1 along the last axis; a zero vector stays zero."""
    return (vectors / lengths(vectors)[..., None]).astype(np.float32, copy=False)


def _aimed(target: np.ndarray) -> np.ndarray:
    if lengths(target) < 1e-6:
        raise EmbedxError("This query has no direction: its terms cancel out, or nothing was learned of it.")
    return unit(target)
