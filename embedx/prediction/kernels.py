"""The predictors' inner loops."""

import numba
import numpy as np

LANES = 64  # labels that are trained together, so that one read of a row serves them all
compiled = numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract", "nsz"})


@compiled
def fit_lanes(
    starts: np.ndarray, columns: np.ndarray, values: np.ndarray, signs: np.ndarray, width: int, cost: float, passes: int
) -> np.ndarray:
    """Linear SVMs with squared hinge loss, by dual coordinate descent (Hsieh and others, 2008).

    The rows are a CSR matrix, and `signs` has +1 or -1 for each row and lane. Returns weights by column and lane.
    """
    np.random.seed(0)
    weights, duals = np.zeros((width, LANES), np.float32), np.zeros(signs.shape, np.float32)
    scores, ridge = np.empty(LANES, np.float32), np.float32(0.5 / cost)
    weights[width - 1] = -1 / values[starts[1] - 1]  # the last column is the constant: most rows lack most labels
    for _ in range(passes):
        for row in np.random.permutation(len(signs)):
            scores[:], square = 0, ridge
            for at in range(starts[row], starts[row + 1]):
                value, own = values[at], weights[columns[at]]
                square += value * value
                for lane in range(LANES):
                    scores[lane] += value * own[lane]
            for lane in range(LANES):
                old = duals[row, lane]
                new = max(old - (signs[row, lane] * scores[lane] - 1 + ridge * old) / square, 0)
                duals[row, lane], scores[lane] = new, (new - old) * signs[row, lane]
            for at in range(starts[row], starts[row + 1]):
                value, own = values[at], weights[columns[at]]
                for lane in range(LANES):
                    own[lane] += value * scores[lane]
    return weights


@compiled
def sum_trees(rows: np.ndarray, roots: np.ndarray, links: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """A node's links are its feature (-1 in a leaf), and its children for low, high and missing values."""
    totals = np.zeros(len(rows))
    for start in range(0, len(rows), 256):
        for root in roots:
            for row in range(start, min(start + 256, len(rows))):
                node = root
                while links[node, 0] >= 0:
                    value = rows[row, links[node, 0]]
                    node = links[node, 3 if np.isnan(value) else 1 + (value > numbers[node])]
                totals[row] += numbers[node]
    return totals


@compiled
def best_matches(
    vectors: np.ndarray, starts: np.ndarray, words: np.ndarray, rows: np.ndarray, asked: np.ndarray
) -> np.ndarray:
    """For each word in `asked`, its highest cosine with a word of the text in `rows` beside it; 0 if that is empty."""
    best = np.zeros(len(asked), np.float32)
    for i in range(len(asked)):
        for at in range(starts[rows[i]], starts[rows[i] + 1]):
            cosine = np.float32(0)
            for d in range(vectors.shape[1]):
                cosine += vectors[asked[i], d] * vectors[words[at], d]
            best[i] = max(best[i], cosine)
    return best
