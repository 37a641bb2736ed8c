"""An imported file: Parquet with every cell as text, and a description in JSON."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from embedx.datasets.layout import Layout
from embedx.datasets.sql import literal
from embedx.errors import counted, quoted

ROWS_FILE = "rows.parquet"
DIGEST = "_digest"


@dataclass(frozen=True)
class Table:
    folder: Path
    source: str  # the name of the file that it came from
    fields: dict[str, str]  # the user's column name -> c0, c1, ... in Parquet, so that no name ever reaches SQL
    rows: int
    layout: Layout
    left_out: dict[str, int]  # reason -> rows
    notes: list[str]
    sheets: list[str] = field(default_factory=list)  # of a workbook, those that hold something

    @property
    def columns(self) -> list[str]:
        return list(self.fields)

    @property
    def sql(self) -> str:
        return f"read_parquet({literal(self.folder / ROWS_FILE)}, file_row_number = true, hive_partitioning = false)"

    @cached_property
    def digests(self) -> dict[str, str]:
        """Long texts may be stored with their `cells.digest`, so that finding duplicates need not read them."""
        stored = set(pq.read_schema(self.folder / ROWS_FILE).names)
        return {field: field + DIGEST for field in self.fields.values() if field + DIGEST in stored}

    def report(self) -> list[str]:
        """Every row left out while reading, and anything odd."""
        return [
            f"{counted(n, 'row')} of {quoted(self.source)} left out: {why}." for why, n in self.left_out.items()
        ] + self.notes

    def head(self, rows: int) -> pa.Table:
        with pq.ParquetFile(self.folder / ROWS_FILE) as file:
            batch = next(file.iter_batches(rows, columns=list(self.fields.values())))
        return pa.Table.from_batches([batch]).rename_columns(self.columns)

    def save(self) -> None:
        described = {key: value for key, value in asdict(self).items() if key != "folder"}
        (self.folder / "table.json").write_text(json.dumps(described), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Table":
        described = json.loads((folder / "table.json").read_text("utf-8"))
        _check_rows(folder / ROWS_FILE, (folder / ROWS_FILE).stat().st_mtime_ns, described["rows"])
        return cls(folder, **described | {"layout": Layout(**described["layout"])})


@lru_cache(256)
def _check_rows(path: Path, changed: int, rows: int) -> None:
    if pq.read_metadata(path).num_rows != rows:
        raise ValueError("rows are missing")
