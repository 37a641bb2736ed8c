import numpy as np
import pytest
from sklearn.decomposition import PCA

from embedx.embedding.model import unit
from embedx.maps.projection import pca, project
from embedx.maps.settings import METHODS, MapSettings
from tests.helpers import agreement

random = np.random.default_rng(0)
LABELS = np.arange(300) % 4
NOISE = random.normal(size=(300, 20))
CLUSTERS = unit(3 * random.normal(size=(4, 20))[LABELS] + NOISE)
every_map = pytest.mark.parametrize(
    "settings", [MapSettings(m, d) for m in METHODS for d in (2, 3)], ids=lambda s: s.key
)


@every_map
def test_clusters_survive_and_noise_makes_none(settings):
    points = project(CLUSTERS, settings)
    assert points.shape == (300, settings.dims)
    assert agreement(points, LABELS) > 0.95 and agreement(project(unit(NOISE), settings), LABELS) < 0.4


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
    points = project(unit(vectors), settings)
    assert points.shape == (len(vectors), settings.dims) and np.isfinite(points).all()


def test_pca_equals_scikit_learns():
    assert pca(CLUSTERS, 3) == pytest.approx(PCA(3).fit_transform(CLUSTERS), abs=1e-4)
