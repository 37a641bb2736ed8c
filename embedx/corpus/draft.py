"""What a recipe hands back once it has written its tokens and offsets."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from embedx.embedding.vocabulary import Vocabulary


@dataclass(frozen=True)
class Draft:
    items: pa.Array  # the commonest first
    counts: np.ndarray
    details: dict[str, pa.Array]
    all_alone: str  # what to tell the user if no sentence has two tokens
    unordered: bool = False
    parts: pa.Array | None = None
    label: str | None = None
    method: str = "sentences"
    uniform: bool = False
    documents: Vocabulary | None = None
