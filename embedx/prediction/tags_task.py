"""The task of suggesting tags for a text."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from embedx import arrays
from embedx.corpus.tagging import by_count, read_tags
from embedx.datasets.rows import Rows
from embedx.datasets.tags import suggest_separator
from embedx.errors import EmbedxError, quoted
from embedx.prediction.learners import State
from embedx.prediction.scoring import gain, suggested, tag_figures
from embedx.prediction.tagger import PROPOSED, Proposals, fit_tagger, propose
from embedx.prediction.task import Run, Task, cells, has_column, numbered, text_cell
from embedx.prediction.texts import Texts, word_table
from embedx.progress import Progress, Step

MOST_TAGS = 1000
TITLES = {
    "commonest": "Always the commonest tags",
    "fasttext": "fastText's classifier",
    "svm": "A linear SVM on TF-IDF",
    "without": "embedx, without the embedding",
    "with": "embedx, with the embedding",
}
_WRITTEN = {"comma": ", ", "semicolon": "; ", "bar": "|", "angle": "><", "list": ", ", "none": "|"}
_WRAPPED = {"angle": "<{}>", "list": "[{}]"}
_FASTTEXT_ROWS = 50_000
_EXPLAINED_WORDS = 150


class Tagged(NamedTuple):
    columns: list[Texts]
    tags: list[str]
    has: Any  # sparse, rows by tags
    separator: str


@dataclass(frozen=True)
class TagsTask(Task[Tagged]):
    kind, unit, most_rows = "tags", "text", 100_000
    text: tuple[str, ...]
    tags: str
    separator: str | None = None

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.text

    def read(self, rows: Rows, trained: State | None, progress: Progress) -> Tagged:
        if not self.text or self.tags.casefold() in map(str.casefold, self.text):
            raise EmbedxError("Choose at least one column of text, and another for the tags.")
        table = cells(rows, **{f"t{i}": text_cell(rows, column) for i, column in enumerate(self.text)})
        columns = Texts.read(*(column.chunk(0) for column in table.columns[1:]))
        if trained and not has_column(rows, self.tags):
            return Tagged(columns, [], sparse.csr_array((len(table), 0), dtype=bool), trained["separator"])
        separator = trained["separator"] if trained else self.separator or suggest_separator(rows, self.tags)
        tags, has, _ = read_tags(
            rows, f"FROM {rows.query(cell=rows.raw(self.tags))} ORDER BY place", separator, progress
        )
        return Tagged(columns, tags.to_pylist(), has, separator)

    def keys(self, data: Tagged) -> list[Any]:
        return list(zip(*(column.spelled() for column in data.columns), strict=True))

    def answered(self, data: Tagged) -> np.ndarray:
        return np.diff(data.has.indptr) > 0

    def take(self, data: Tagged, rows: np.ndarray) -> Tagged:
        return data._replace(columns=[column.take(rows) for column in data.columns], has=data.has[rows])

    def fit(self, data: Tagged, run: Run) -> State:
        data = self.take(data, np.flatnonzero(self.answered(data)))
        counts, whole = np.bincount(data.has.indices, minlength=len(data.tags)), Texts.joined(data.columns)
        kept = by_count(arrays.from_texts(data.tags), counts)[: min(MOST_TAGS, np.count_nonzero(counts))]
        if len(kept) < 2 or len(np.unique(whole.ids)) < 2:
            raise EmbedxError(
                f"There is nothing to learn: {quoted(self.tags)} needs two different tags, and the text two words."
            )
        run.progress(Step("Learning the words' embedding"))
        table, has = word_table(whole, run.embedding, run.seed, run.threads), data.has[:, kept]
        order = np.argsort([column.lengths.mean() or np.inf for column in data.columns]).tolist()
        tags, columns = [data.tags[i] for i in kept], [data.columns[i] for i in order]
        state, judged, proposals = fit_tagger(
            columns, tags, has, numbered(self.keys(data)), table, run.seed, run.threads, run.progress
        )
        real = int(data.has[judged].sum())
        thresholds = {name: _best_threshold(own, _hits(has[judged], own.tags), real) for name, own in proposals.items()}
        return state | {
            "order": order,
            "thresholds": thresholds,
            "separator": data.separator,
            "mean": data.has.nnz / has.shape[0],
            "left out": int(np.count_nonzero(counts)) - len(kept),
        }

    def predict(self, state: State, data: Tagged) -> dict[str, Proposals]:
        return propose(state, [data.columns[i] for i in state["order"]])

    def score(
        self,
        state: State,
        predicted: dict[str, Proposals],
        data: Tagged,
        scored: np.ndarray,
        training: Tagged,
        run: Run,
    ) -> State:
        """A tag that it never learned counts as missed."""
        data, k = self.take(data, scored), min(PROPOSED, len(state["tags"]))
        number = {tag: i for i, tag in enumerate(dict.fromkeys(state["tags"] + data.tags))}
        columns = np.array([number[tag] for tag in data.tags])[data.has.indices]
        has = sparse.csr_array((data.has.data, columns, data.has.indptr), (len(scored), len(number)))
        rivals = {
            "commonest": Proposals(
                *(np.tile(own, (len(scored), 1)) for own in (np.arange(k), state["known"]["shares"][:k]))
            )
        }
        rivals |= _fasttext(state["tags"], training, data, k, run) if run.fasttext else {}
        # The rivals suggest as many tags as the training rows have on average.
        thresholds = state["thresholds"] | {
            name: np.quantile(own.chances, max(1 - state["mean"] / k, 0)) for name, own in rivals.items()
        }
        found = rivals | {name: Proposals(own.tags[scored], own.chances[scored]) for name, own in predicted.items()}
        hits, uses = (
            {name: _hits(has, own.tags) for name, own in found.items()},
            np.bincount(columns, minlength=len(number)),
        )
        better = hits["with"][:, 0].astype(float) - hits["without"][:, 0]
        notes = [
            f"Only the {MOST_TAGS:,} commonest tags are suggested; the other {state['left out']:,} count as missed."
        ]
        return {
            "methods": {
                TITLES[name]: tag_figures(*own, hits[name], uses, thresholds[name]) for name, own in found.items()
            },
            "gain": gain(better, numbered(self.keys(data)), "precision at 1"),
            "notes": notes * bool(state["left out"]),
            "held": {
                "names": list(number),
                "tags": found["with"].tags,
                "chances": found["with"].chances,
                "hits": hits["with"],
                "uses": uses,
            },
        }

    def columns(self, state: State, predicted: dict[str, Proposals]) -> dict[str, pa.Array]:
        (tags, chances), separator = predicted["with"], state["separator"]
        chosen = suggested(chances, state["thresholds"]["with"] if separator != "none" else 2)
        lists = ([state["tags"][tag] for tag in own[mask]] for own, mask in zip(tags, chosen, strict=True))
        written = [_WRAPPED.get(separator, "{}").format(_WRITTEN.get(separator, " ").join(own)) for own in lists]
        return {"predicted_tags": arrays.from_texts(written)}


def _hits(has: Any, tags: np.ndarray) -> np.ndarray:
    return has[np.repeat(np.arange(len(tags)), tags.shape[1]), tags.ravel()].reshape(tags.shape)


def _best_threshold(proposals: Proposals, hits: np.ndarray, real: int) -> float:
    def f1(threshold: float) -> float:
        chosen = suggested(proposals.chances, threshold)
        return (chosen & hits).sum() / (chosen.sum() + real)

    return max((step / 100 for step in range(90, 4, -1)), key=f1)


def _fasttext(tags: list[str], training: Tagged, data: Tagged, k: int, run: Run) -> dict[str, Proposals]:
    """With the settings that its tutorial arrives at by hand."""
    import fasttext

    run.progress(Step("Training fastText's classifier, to compare"))
    number, path = {tag: i for i, tag in enumerate(tags)}, run.scratch / "tagged.txt"
    with path.open("w", encoding="utf-8") as file:
        for text, own in zip(
            Texts.joined(training.columns).spelled()[:_FASTTEXT_ROWS],
            np.split(training.has.indices, training.has.indptr[1:-1]),
            strict=False,
        ):
            file.write(
                "".join(f"__label__{number[training.tags[i]]} " for i in own if training.tags[i] in number)
                + f"{text}\n"
            )
    try:
        model = fasttext.train_supervised(
            str(path), lr=1.0, epoch=25, wordNgrams=2, bucket=200_000, dim=50, thread=run.threads, verbose=0
        )
    except RuntimeError:  # it diverged
        return {}
    labels, chances = model.predict(Texts.joined(data.columns).spelled(), k=k)
    found = Proposals(np.zeros((len(labels), k), int), np.zeros((len(labels), k)))
    for row, (own, values) in enumerate(zip(labels, chances, strict=True)):
        found.tags[row, : len(own)], found.chances[row, : len(own)] = [int(label[9:]) for label in own], values
    return {"fasttext": found}


class Suggestion(NamedTuple):
    tag: str
    chance: float
    because: list[str]


def explain(state: State, texts: list[str]) -> list[Suggestion]:
    """The likeliest tags for one row, each with the words whose removal lowers it most."""
    columns = Texts.read(*(arrays.from_texts([texts[i]]) for i in state["order"]))
    words = list(dict.fromkeys(Texts.joined(columns).ids.tolist()))[:_EXPLAINED_WORDS]
    kept = [[column.ids[column.ids != word] for word in [-1, *words]] for column in columns]
    varied = [
        Texts(columns[0].words, np.concatenate(own), arrays.offsets_of(np.array(list(map(len, own))))) for own in kept
    ]
    tags, chances = propose(state, varied)["with"]
    found = []
    for tag, chance in zip(tags[0], chances[0], strict=True):
        drops = chance - (chances[1:] * (tags[1:] == tag)).sum(axis=1)
        because = [columns[0].words[words[i]] for i in np.argsort(-drops)[:4] if drops[i] > 0.1 * chance]
        found.append(Suggestion(state["tags"][tag], float(chance), because))
    return found
