"""What the three tasks have in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
import pyarrow as pa

from embedx.datasets.layout import folded
from embedx.datasets.rows import Rows
from embedx.embedding.model import Model
from embedx.prediction.learners import State
from embedx.progress import Progress

Data = TypeVar("Data")


@dataclass(frozen=True)
class Run:
    seed: int
    threads: int
    embedding: Model | None  # None: one is learned from the training rows
    scratch: Path
    progress: Progress
    fasttext: bool = True


@dataclass(frozen=True)
class Task(ABC, Generic[Data]):
    """Its fields name the columns. Its data has a line for each row that was read, in the table's order."""

    kind: ClassVar[str]
    unit: ClassVar[str]  # what is held out whole
    most_rows: ClassVar[int]  # to learn from

    @property
    def group(self) -> str | None:
        """The column whose rows a sample keeps together."""
        return None

    @property
    @abstractmethod
    def inputs(self) -> tuple[str, ...]:
        """The columns that a file needs to be predicted for."""

    @abstractmethod
    def read(self, rows: Rows, trained: State | None, progress: Progress) -> Data:
        """With `trained`, the answers' column may be absent."""

    @abstractmethod
    def keys(self, data: Data) -> list[Any]:
        """Rows with the same key never straddle a split."""

    @abstractmethod
    def answered(self, data: Data) -> np.ndarray:
        """A mask of the rows that can be learned from, or scored."""

    @abstractmethod
    def take(self, data: Data, rows: np.ndarray) -> Data: ...

    @abstractmethod
    def fit(self, data: Data, run: Run) -> State: ...

    @abstractmethod
    def predict(self, state: State, data: Data) -> Any:
        """By every method."""

    @abstractmethod
    def score(self, state: State, predicted: Any, data: Data, scored: np.ndarray, training: Data, run: Run) -> State:
        """`methods` maps each one's title to its figures, and `gain` says what the embedding adds."""

    @abstractmethod
    def columns(self, state: State, predicted: Any) -> dict[str, pa.Array]:
        """To add to the user's table."""


def cells(rows: Rows, **expressions: str) -> pa.Table:
    return rows.database.sql(f"FROM {rows.query(**expressions)} ORDER BY place").to_arrow_table().combine_chunks()


def text_cell(rows: Rows, column: str) -> str:
    return f"left(coalesce({rows.raw(column)}, ''), 20000)"


def has_column(rows: Rows, column: str) -> bool:
    return folded(column) in map(folded, rows.columns)


def numbered(keys: list[Any]) -> np.ndarray:
    numbers: dict[Any, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)
