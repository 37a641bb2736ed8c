"""What a map can be asked to be."""

from dataclasses import dataclass

from embedx.options import check_options, option

METHODS = {"tsne": "t-SNE", "umap": "UMAP", "pca": "PCA"}


@dataclass(frozen=True)
class MapSettings:
    method: str = option(
        "tsne",
        "Method",
        "t-SNE and UMAP keep close items together; PCA is instant and shows only the broadest differences.",
        choices=METHODS,
    )
    dims: int = option(2, "View", "A flat map, or one that can be turned.", choices={2: "2D", 3: "3D"})
    top: int = option(10_000, "Items shown", "How many of the commonest items are on the map.", low=2, high=10_000_000)
    seed: int = option(1, "Seed", "Fixes the random choices of t-SNE and UMAP.", low=0, high=2**31 - 1)

    def __post_init__(self) -> None:
        check_options(self)

    @property
    def key(self) -> str:
        return f"{self.method}-{self.dims}d-{self.top}-{self.seed}"
