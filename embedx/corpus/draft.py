"""What a recipe hands back once it has written its tokens and offsets."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa


@dataclass(frozen=True)
class Draft:
    items: pa.Array  # the commonest first
    counts: np.ndarray
    details: dict[str, pa.Array]
    left_out: dict[str, int]
    all_alone: str  # what to tell the user if no sentence has two tokens
    unordered: bool = False
    parts: pa.Array | None = None
    notes: list[str] = field(default_factory=list)
