from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

from embedx.embedding.model import unit
from embedx.maps import graph
from embedx.maps.graph import neighbor_graph, shared_neighbors
from embedx.maps.projection import kept_share, neighbors_needed, pca, project
from embedx.maps.settings import METHODS, TUNING, MapSettings
from tests.helpers import agreement

random = np.random.default_rng(0)
LABELS = np.arange(300) % 4
NOISE = random.normal(size=(300, 20))
CLUSTERS = unit(3 * random.normal(size=(4, 20))[LABELS] + NOISE)
every_map = pytest.mark.parametrize(
    "settings", [MapSettings(m, d) for m in METHODS for d in (2, 3)], ids=lambda s: s.key
)


def layout_of(points, settings, **more):
    return project(points, neighbor_graph(points, neighbors_needed(settings)), settings, **more)


def arranged(points, settings):
    return layout_of(points, settings).coordinates


@every_map
def test_clusters_survive_and_noise_makes_none(settings):
    points = arranged(CLUSTERS, settings)
    assert points.shape == (300, settings.dims)
    assert agreement(points, LABELS) > 0.95 and agreement(arranged(unit(NOISE), settings), LABELS) < 0.4


@every_map
@pytest.mark.parametrize(
    "vectors",
    [
        NOISE[:2],
        NOISE[:3],
        NOISE[:4],
        NOISE[:8],
        NOISE[:20, :1],
        np.ones((1000, 5)),
        np.r_[np.ones((50, 5)), -np.ones((1, 5))],
    ],
    ids=["2", "3", "4", "8", "one dimension", "identical", "one far"],
)
def test_degenerate_models_give_finite_maps(settings, vectors):
    points = arranged(unit(vectors), settings)
    assert points.shape == (len(vectors), settings.dims) and np.isfinite(points).all()


def test_pca_equals_scikit_learns():
    layout, theirs = pca(CLUSTERS, 3), PCA(3).fit(CLUSTERS)
    assert layout.coordinates == pytest.approx(theirs.transform(CLUSTERS), abs=1e-4)
    assert layout.variance == pytest.approx(theirs.explained_variance_ratio_.sum(), abs=1e-5)


def true_neighbors(points, k):
    return NearestNeighbors(n_neighbors=k).fit(points).kneighbors(return_distance=False)


def test_the_kept_share_equals_a_plain_count():
    layout = layout_of(CLUSTERS, MapSettings())
    pairs = zip(true_neighbors(CLUSTERS, 15), true_neighbors(layout.coordinates, 15), strict=True)
    assert layout.kept == pytest.approx(np.mean([len({*a} & {*b}) / 15 for a, b in pairs]), abs=0.002)
    assert layout.kept > 0.4 and kept_share(NOISE[::-1, :2], neighbor_graph(CLUSTERS, 15)) < 0.08


@pytest.mark.parametrize("spread", [0, 4], ids=["noise", "clusters"])
def test_a_large_graph_finds_nearly_all_true_neighbors(monkeypatch, spread):
    monkeypatch.setattr(graph, "EXACT_UP_TO", 1000)
    random = np.random.default_rng(1)
    points = unit(spread * random.normal(size=(40, 24))[np.arange(4000) % 40] + random.normal(size=(4000, 24)))
    assert shared_neighbors(true_neighbors(points, 15), neighbor_graph(points, 45).nearest(15).indices).mean() > 0.95


def test_equal_points_are_not_their_own_neighbors():
    assert (neighbor_graph(unit(np.ones((100, 3))), 5).indices != np.arange(100)[:, None]).all()


@pytest.mark.parametrize("method", ["tsne", "umap"])
def test_settings_take_effect_and_progress_is_reported(method):
    steps, settings = [], MapSettings(method, steps=100)
    first = layout_of(CLUSTERS, settings, progress=steps.append).coordinates
    assert max(step.done for step in steps) > 0.7 and (first == arranged(CLUSTERS, settings)).all()
    for name in TUNING[method]:
        changed = replace(settings, **{name: getattr(settings, name) * 2})
        assert changed.key != settings.key and (first != arranged(CLUSTERS, changed)).any()
