"""Spearman's correlation, without the half second that scipy.stats takes to import."""

import numpy as np


def ranks(values: np.ndarray) -> np.ndarray:
    """From 0 to 1. Equal values share their mean rank."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts + 1) / 2)[places] / max(len(values) - 1, 1)


def rank_correlation(first: np.ndarray, second: np.ndarray) -> float | None:
    """Over the places where neither is NaN. None if there are under three, or either does not vary."""
    known = ~(np.isnan(first) | np.isnan(second))
    if known.sum() < 3 or not np.ptp(first[known]) or not np.ptp(second[known]):
        return None
    return float(np.corrcoef(ranks(first[known]), ranks(second[known]))[0, 1])
