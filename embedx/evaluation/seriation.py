"""Put groups in a row so that linked ones lie close, by simulated annealing.

A link costs its weight times the square root of its length. Spectral layouts charge the square, so a few chance links
between distant groups can fold the whole row; here they are simply left long.
"""

import numba
import numpy as np

from embedx.maps.graph import Graph

_LINKS_EACH = 8
_HEAT = 0.2


def seriate(links: np.ndarray, sizes: np.ndarray, seed: int) -> np.ndarray:
    """For a symmetric matrix of weights between groups of these sizes, the middle of each group's stretch."""
    first, second = np.triu_indices(len(links), 1)
    strongest = np.argsort(-links[first, second], kind="stable")[: _LINKS_EACH * len(links)]
    first, second = first[strongest], second[strongest]
    costs, steps = np.sqrt(np.arange(sizes.sum() + 1)), 14 * len(links) ** 2 + 2000
    order = _anneal(first, second, links[first, second].astype(np.float64), sizes, costs, steps, seed)
    return (np.cumsum(sizes[order]) - sizes[order] / 2)[np.argsort(order)]


@numba.njit(cache=True, nogil=True, fastmath=True)
def _anneal(
    first: np.ndarray,
    second: np.ndarray,
    weights: np.ndarray,
    sizes: np.ndarray,
    costs: np.ndarray,
    steps: int,
    seed: int,
) -> np.ndarray:
    np.random.seed(seed)
    size, cost = len(sizes), 1e30
    order, tried, place, middle = np.arange(size), np.arange(size), np.arange(size), np.arange(size)
    np.random.shuffle(order)
    for step in range(steps):
        link = int(len(weights) * np.random.random() ** 2)  # mostly a strong one
        _propose(order, tried, place[first[link]], place[second[link]])
        reached, total = 0, 0.0
        for group in tried:
            middle[group] = reached + sizes[group] // 2
            reached += sizes[group]
        for link in range(len(weights)):
            total += weights[link] * costs[abs(middle[first[link]] - middle[second[link]])]
        if total < cost * (1 - _HEAT / size * (1 - step / steps) * np.log(1 - np.random.random())):
            order, tried, cost = tried, order, total
            for at in range(size):
                place[order[at]] = at
    return order


@numba.njit(cache=True, nogil=True)
def _propose(order: np.ndarray, tried: np.ndarray, one: int, other: int) -> None:
    """With cuts beside the two places and at a third, reverse a stretch, or swap two and perhaps reverse one."""
    size, kind = len(order), np.random.randint(0, 5)
    start, end = min(one, other) + np.random.randint(0, 2), max(one, other) + np.random.randint(0, 2)
    third = size * np.random.randint(0, 2) if np.random.random() < 0.2 else np.random.randint(0, size + 1)
    if kind == 4:
        start, end = min(start, third), max(start, third)
    if kind in (0, 4):
        middle, kind = start, 1
    else:
        start, middle, end = min(start, third), max(start, min(end, third)), max(end, third)
    for at in range(size):
        tried[at] = order[at]
    for i in range(end - middle):
        tried[start + i] = order[end - 1 - i] if kind == 1 else order[middle + i]
    for i in range(middle - start):
        tried[start + end - middle + i] = order[middle - 1 - i] if kind == 2 else order[start + i]


def thread(graph: Graph) -> np.ndarray | None:
    """Each point's steps from one end of the shortest tree that joins them all; None if the graph falls apart.

    This finds a path that is too long and thin to be cut into a hundred groups.
    """
    from scipy.sparse import csgraph, csr_array

    size, k = graph.indices.shape
    links = csr_array((1 + graph.distances.ravel(), graph.indices.ravel(), np.arange(size + 1) * k), (size, size))
    tree, steps = csgraph.minimum_spanning_tree(links), np.zeros(size)
    for _ in range(2):
        steps = csgraph.dijkstra(tree, directed=False, indices=steps.argmax(), unweighted=True)
    return steps if np.isfinite(steps).all() else None
