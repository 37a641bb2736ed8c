"""The task of telling duplicate questions from others, and without labels, of finding rows that are alike."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from embedx import arrays
from embedx.datasets.outcomes import read_outcomes
from embedx.datasets.rows import Rows
from embedx.errors import EmbedxError, listing, quoted
from embedx.prediction.learners import State
from embedx.prediction.pairing import fit_pairing, pair_chances
from embedx.prediction.scoring import yes_or_no
from embedx.prediction.task import Run, Task, cells, has_column, numbered, text_cell
from embedx.prediction.texts import Texts, fit_columns, tfidf, word_table
from embedx.progress import Progress, Step

TITLES = {
    "constant": "The same guess for all",
    "overlap": "Lengths, word counts and shared words",
    "lsa": "TF-IDF and LSA",
    "embedding": "The embedding alone",
    "without": "Best combination, without the embedding",
    "with": "Best combination, with the embedding",
}
MOST_COMPARED = 500_000
_LABELS = dict.fromkeys(("duplicate", "same", "dup"), "right") | dict.fromkeys(
    ("different", "distinct", "unique", "not duplicate", "not_duplicate", "non-duplicate"), "wrong"
)
_COMMON = 300  # a word in more texts than this does not bring two together, though it counts in their similarity


_OPERATORS = {
    r"\+": "plus",
    "[-−]": "minus",
    "[*×]": "times",
    "[/÷]": "over",
    "<": "below",
    ">": "above",
    r"\^": "power",
}


def _read(*columns: pa.Array) -> list[Texts]:
    """Words leave out signs, but 2+2 and 2-2 are different questions."""

    def spelled(column: pa.Array) -> pa.Array:
        for sign, word in _OPERATORS.items():
            column = pc.replace_substring_regex(column, rf"(\d|\b\pL|\)) ?{sign} ?(\d|\pL\b[^>]|\()", rf"\1 {word} \2")
        return column

    return Texts.read(*map(spelled, columns))


class Pairs(NamedTuple):
    first: Texts
    second: Texts
    labels: np.ndarray  # 1, 0, or NaN if there is none


@dataclass(frozen=True)
class PairsTask(Task[Pairs]):
    kind, unit, most_rows = "pairs", "pair", 150_000
    text: tuple[str, ...]
    label: str

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.text

    def read(self, rows: Rows, trained: State | None, progress: Progress) -> Pairs:
        if len(self.text) != 2 or len({name.casefold() for name in (*self.text, self.label)}) != 3:
            raise EmbedxError(
                "Choose two different columns of text, and a third that says whether they are duplicates."
            )
        label = rows.cell(self.label) if not trained or has_column(rows, self.label) else "NULL"
        table = cells(
            rows, a=text_cell(rows, self.text[0]), b=text_cell(rows, self.text[1]), label=f"coalesce({label}, '')"
        )
        encoded = table["label"].chunk(0).dictionary_encode()
        values = encoded.dictionary.to_pylist()
        read = read_outcomes(values, {v: _LABELS[v.lower()] for v in values if v.lower() in _LABELS}, 0.5, 1)
        if odd := [
            v
            for v, o in read.items()
            if o.meaning is None or o.score not in (None, 0, 1) or (v.isdigit() and int(v) > 1)
        ]:
            raise EmbedxError(
                f"{quoted(self.label)} holds {listing(odd, most=3)}. "
                "Write 1 or yes for a duplicate, and 0 or no otherwise."
            )
        labels = np.array([read[value].score for value in values], float)[arrays.to_numpy(encoded.indices)]
        first, second = _read(table["a"].chunk(0), table["b"].chunk(0))
        return Pairs(first, second, labels)

    def keys(self, data: Pairs) -> list[Any]:
        return [tuple(sorted(pair)) for pair in zip(data.first.spelled(), data.second.spelled(), strict=True)]

    def answered(self, data: Pairs) -> np.ndarray:
        return ~np.isnan(data.labels)

    def take(self, data: Pairs, rows: np.ndarray) -> Pairs:
        return Pairs(data.first.take(rows), data.second.take(rows), data.labels[rows])

    def fit(self, data: Pairs, run: Run) -> State:
        data = self.take(data, np.flatnonzero(self.answered(data)))
        if len(np.unique(data.labels)) < 2 or len(np.union1d(data.first.ids, data.second.ids)) < 2:
            raise EmbedxError(
                f"There is nothing to learn: {quoted(self.label)} needs both answers, and the texts some words."
            )

        def table(texts: Texts) -> State:
            return word_table(texts, run.embedding, run.seed, run.threads)

        return fit_pairing(
            data.first, data.second, data.labels > 0, numbered(self.keys(data)), table, run.seed, run.progress
        )

    def predict(self, state: State, data: Pairs) -> dict[str, np.ndarray]:
        batches = (
            self.take(data, own) for own in np.array_split(np.arange(len(data.labels)), len(data.labels) // 30_000 + 1)
        )
        found = [pair_chances(state, batch.first, batch.second) for batch in batches]
        return {name: np.concatenate([own[name] for own in found]) for name in found[0]}

    def score(
        self, state: State, predicted: dict[str, np.ndarray], data: Pairs, scored: np.ndarray, training: Pairs, run: Run
    ) -> State:
        chances = {name: own[scored] for name, own in predicted.items()}
        return yes_or_no(chances, data.labels[scored] > 0, numbered(self.keys(data))[scored], TITLES) | {"notes": []}

    def columns(self, state: State, predicted: dict[str, np.ndarray]) -> dict[str, pa.Array]:
        return {"probability": arrays.from_numpy(predicted["with"].astype(np.float32))}


def chance_of_duplicate(state: State, first: str, second: str) -> float:
    one, other = _read(arrays.from_texts([first]), arrays.from_texts([second]))
    return float(pair_chances(state, one, other)["with"][0])


def most_alike(rows: Rows, column: str, progress: Progress, most: int = 5000) -> pa.Table:
    """Pairs of rows by the cosine of their TF-IDF, the most alike first. Each row is paired with its best match."""
    if rows.count() > MOST_COMPARED:
        raise EmbedxError(
            f"Rows can be compared up to {MOST_COMPARED:,}, and there are {rows.count():,}. Filter them first."
        )
    table = cells(rows, text=text_cell(rows, column))
    [texts] = _read(table["text"].chunk(0))
    kinds = numbered(texts.spelled())
    firsts = np.unique(kinds, return_index=True)[1]
    repeats = np.flatnonzero((firsts[kinds] != np.arange(len(kinds))) & (texts.lengths > 0))
    counts = texts.take(firsts).counts("stems") + texts.take(firsts).counts("pairs")
    vectors = tfidf(counts, fit_columns(counts, 1, counts.shape[1]))
    near = _best_partners(vectors, progress)
    pairs = np.vstack([np.column_stack([firsts[kinds[repeats]], repeats]), firsts[near]])
    cosines = np.r_[np.ones(len(repeats)), vectors[near[:, 0]].multiply(vectors[near[:, 1]]).sum(axis=1).clip(0, 0.999)]
    best = np.argsort(-cosines, kind="stable")[:most]
    columns = {"similarity": arrays.from_numpy(cosines[best].round(3))}
    for name, own in zip(("first", "second"), pairs[best].T, strict=True):
        columns |= {
            name: table["text"].take(arrays.from_numpy(own)),
            f"{name} row": arrays.from_numpy(arrays.to_numpy(table["place"])[own] + 1),
        }
    return pa.Table.from_arrays(list(columns.values()), list(columns))


def _best_partners(vectors: Any, progress: Progress) -> np.ndarray:
    """A block of rows at a time, and only through uncommon words, so the products stay sparse."""
    rare = vectors[:, np.flatnonzero(np.bincount(vectors.indices, minlength=vectors.shape[1]) <= _COMMON)]
    by_word, found = rare.T.tocsr(), []
    for start in range(0, vectors.shape[0], 1000):
        progress(Step("Comparing the rows", start / vectors.shape[0]))
        products = rare[start : start + 1000] @ by_word
        products = products - products.multiply(sparse.eye_array(*products.shape, k=start))
        matched = np.flatnonzero(np.diff(products.indptr))
        found.append(np.column_stack([start + matched, products.argmax(axis=1)[matched]]))
    return np.unique(np.sort(np.vstack(found), axis=1), axis=0)
