"""DuckDB, set up to stay offline, spill inside the workspace and report progress."""

import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

import duckdb
import pyarrow as pa

from embedx.progress import Progress, Step

Connection = duckdb.DuckDBPyConnection
InvalidInput = duckdb.InvalidInputException
T = TypeVar("T")
MEMORY_LIMIT = "2GB"


@contextmanager
def connect(near: Path) -> Iterator[Connection]:
    """An empty database. What does not fit in memory goes to a folder inside `near`, never the system's."""
    with (
        tempfile.TemporaryDirectory(dir=near, prefix=".spill-", ignore_cleanup_errors=True) as spill,
        duckdb.connect(
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "enable_external_file_cache": False,  # it would keep a copy of each file read
                "memory_limit": MEMORY_LIMIT,
                "temp_directory": spill,
            }
        ) as database,
    ):
        database.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false; SET TimeZone = 'UTC'")
        yield database


def literal(value: str | Path) -> str:
    return "'" + str(value).replace("'", "''") + "'"


def one_row(database: Connection, query: str) -> tuple:
    return database.execute(query).fetchall()[0]


def run(database: Connection, statement: str, label: str, progress: Progress) -> None:
    """Execute a long statement, reporting as it goes. It stops if `progress` raises."""
    _watch(database, lambda: database.execute(statement), label, progress)


def stream(
    database: Connection, query: str, label: str, progress: Progress, rows: int = 1 << 20
) -> Iterator[pa.RecordBatch]:
    """The result in batches, reporting during the wait for the first, which is where a sort takes its time."""

    def start() -> Iterator[pa.RecordBatch]:
        batches = iter(database.sql(query).to_arrow_reader(rows))
        return chain(list(islice(batches, 1)), batches)

    return _watch(database, start, label, progress)


def _watch(database: Connection, work: Callable[[], T], label: str, progress: Progress) -> T:
    progress(Step(label, 0))
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        try:
            while not wait([running], timeout=0.2).done:
                progress(Step(label, max(database.query_progress(), 0) / 100))
        except BaseException:
            database.interrupt()
            raise
        return running.result()
