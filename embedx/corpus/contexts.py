"""Why two items are close: what they were seen with, and sentences that show it."""

from typing import NamedTuple

import numpy as np

from embedx import arrays
from embedx.corpus.corpus import Corpus, release

_MOST_PLACES = 50_000
_BLOCK = 1 << 24
_REACH = 12  # tokens shown on each side


class Shared(NamedTuple):
    row: int
    uses: tuple[int, int]  # beside each of the two items
    lift: float  # how many times chance that is, for the one that it suits less


class Passage(NamedTuple):
    rows: list[int]
    cut: tuple[bool, bool]  # whether the sentence goes on before and after


class Reasons(NamedTuple):
    shared: list[Shared]
    together: int  # sentences that hold both
    sentences: tuple[int, int]  # that hold each
    passages: list[Passage]


def why_close(corpus: Corpus, first: int, second: int, window: int) -> Reasons:
    places = [_places(corpus, row) for row in (first, second)]
    holders = [np.searchsorted(corpus.offsets, own, "right") - 1 for own in places]
    beside = [_beside(corpus, *pair, window) for pair in zip(places, holders, strict=True)]
    chance = corpus.vocabulary.counts / len(corpus.tokens)
    lift = np.minimum(*(counts / max(counts.sum(), 1) / chance for counts in beside))
    uses = np.minimum(*beside)
    merit = np.log(np.maximum(lift, 1)) * np.log1p(uses) * (uses >= min(uses.max(), 2))
    merit[[first, second]] = 0
    best = [row for row in arrays.largest(merit, 12).tolist() if merit[row] > 0]
    shared = [Shared(row, (int(beside[0][row]), int(beside[1][row])), float(lift[row])) for row in best]
    sentences = [np.unique(own) for own in holders]
    return Reasons(
        shared,
        len(np.intersect1d(sentences[0], sentences[1], assume_unique=True)),
        (len(sentences[0]), len(sentences[1])),
        _passages(corpus, places, holders, merit),
    )


def _places(corpus: Corpus, row: int) -> np.ndarray:
    found = []
    for start in range(0, len(corpus.tokens), _BLOCK):
        found.append(start + np.flatnonzero(corpus.tokens[start : start + _BLOCK] == row))
        release(corpus.tokens)
    return np.concatenate(found)


def _spans(corpus: Corpus, places: np.ndarray, holders: np.ndarray, reach: int) -> tuple[np.ndarray, np.ndarray]:
    return np.maximum(places - reach, corpus.offsets[holders]), np.minimum(
        places + reach + 1, corpus.offsets[holders + 1]
    )


def _beside(corpus: Corpus, places: np.ndarray, holders: np.ndarray, window: int) -> np.ndarray:
    """How often each token is within the window of these places, or for sets, in the same one."""
    step = len(places) // _MOST_PLACES + 1
    starts, ends = _spans(corpus, places[::step], holders[::step], 100 if corpus.unordered else min(window, 100))
    return step * np.bincount(corpus.tokens[arrays.runs(starts, ends - starts)[0]], minlength=len(corpus.vocabulary))


def _passages(corpus: Corpus, places: list[np.ndarray], holders: list[np.ndarray], merit: np.ndarray) -> list[Passage]:
    """Two with both items, if there are any, and for each item those richest in the contexts that they share."""
    passages: list[Passage] = []
    reach = 10**9 if corpus.unordered else _REACH
    close = np.diff(np.searchsorted(places[1], _spans(corpus, places[0], holders[0], reach)), axis=0)[0] > 0
    for which, chosen in ((0, close), (0, ~close), (1, ~np.isin(holders[1], holders[0][close]))):
        own, sentences = places[which][chosen][:2000], holders[which][chosen][:2000]
        starts, ends = _spans(corpus, own, sentences, reach)
        spans = [corpus.tokens[start:end] for start, end in zip(starts, ends, strict=True)]
        richness = [merit[np.unique(span)].sum() / (len(span) + 25) * (len(span) <= 60) for span in spans]
        room = len(passages) + 2
        for i in np.argsort(richness, kind="stable")[::-1]:
            whole = corpus.offsets[sentences[i] : sentences[i] + 2]
            rows = spans[i].tolist()
            is_new = all(len({*rows} & {*other.rows}) < 0.8 * len({*rows}) for other in passages)
            if is_new and len(rows) <= 60:
                passages.append(Passage(rows, (bool(starts[i] > whole[0]), bool(ends[i] < whole[1]))))
            if len(passages) == room:
                break
    return passages


def shared_words(corpus: Corpus, first: int, second: int) -> list[str]:
    """The words that two documents have in common, the rarest first."""
    return [
        corpus.vocabulary.items[row] for row in np.intersect1d(corpus.sentence(first), corpus.sentence(second))[::-1]
    ]


def paired_scores(corpus: Corpus, first: int, second: int) -> np.ndarray:
    """For each student who answered both items, their mean score on each."""
    assert corpus.scores is not None
    means = []
    for row in (first, second):
        places = _places(corpus, row)
        places = places[~np.isnan(corpus.scores[places])]
        students = np.searchsorted(corpus.offsets, places, "right") - 1
        tries = np.bincount(students, minlength=len(corpus))
        means.append(np.bincount(students, corpus.scores[places], len(corpus)) / np.where(tries, tries, np.nan))
    return np.column_stack(means)[~np.isnan(means).any(axis=0)]
