"""What a map can be asked to be."""

from dataclasses import dataclass

from embedx.options import check_options, option

METHODS = {"tsne": "t-SNE", "umap": "UMAP", "pca": "PCA"}
TUNING = {"tsne": ("perplexity", "steps", "seed"), "umap": ("neighbors", "min_dist", "steps", "seed"), "pca": ()}
MOST_SHOWN = 250_000


@dataclass(frozen=True)
class MapSettings:
    method: str = option(
        "tsne",
        "Method",
        "t-SNE and UMAP keep close items together; PCA is instant and shows only the broadest differences.",
        choices=METHODS,
    )
    dims: int = option(2, "View", "A flat map, or one that can be turned.", choices={2: "2D", 3: "3D"})
    top: int = option(
        MOST_SHOWN, "Items shown", "How many of the commonest items are on the map.", low=2, high=10_000_000
    )
    seed: int = option(1, "Seed", "Fixes the random choices of t-SNE and UMAP.", low=0, high=2**31 - 1)
    perplexity: int = option(
        15, "Perplexity", "About how many neighbors t-SNE keeps close to each item.", low=2, high=100
    )
    neighbors: int = option(15, "Neighbors", "How many neighbors UMAP keeps close to each item.", low=3, high=200)
    min_dist: float = option(
        0.1, "Minimum distance", "How far apart UMAP holds the closest items; 0 packs them tightly.", low=0.0, high=1.0
    )
    steps: int = option(0, "Steps", "How long the map is refined; 0 chooses to suit its size.", low=0, high=5000)

    def __post_init__(self) -> None:
        check_options(self)

    @property
    def key(self) -> str:
        """The same for settings that arrange the same items in the same way."""
        return "-".join([self.method, f"{self.dims}d", *(str(getattr(self, name)) for name in TUNING[self.method])])


def usual_map(items: int) -> MapSettings:
    """Of as many of a model's items as can be shown."""
    return MapSettings(top=min(max(items, 2), MOST_SHOWN))
