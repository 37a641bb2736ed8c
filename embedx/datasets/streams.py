"""From a file on disk, packed or not, to blocks of text."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from isal import igzip, isal_zlib

from embedx import arrays
from embedx.datasets.limits import MAX_LINE_BYTES, check_size
from embedx.errors import EmbedxError, quoted
from embedx.progress import Progress, Step, silent

BLOCK = 1 << 18
_BATCH_BYTES = 4 << 20
_DAMAGED: tuple[Any, ...] = (igzip.BadGzipFile, EOFError, isal_zlib.error)


@contextmanager
def unpacked(path: Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """The file's content, and the file itself, whose position tells the progress."""
    with path.open("rb") as file:
        try:
            yield (cast(IO[bytes], igzip.GzipFile(fileobj=file)) if file.peek(2)[:2] == b"\x1f\x8b" else file), file
        except _DAMAGED as error:
            raise EmbedxError(f"{quoted(path.name)} is damaged or cut short. Download or pack it again.") from error


def detect_encoding(path: Path, progress: Progress = silent) -> str:
    with unpacked(path) as (content, file):

        def read() -> bytes:
            check_size(path.name, content.tell(), file.tell())
            progress(Step("Looking at the file", file.tell() / max(path.stat().st_size, 1)))
            return content.read(BLOCK)

        blocks = iter(read, b"")
        first = next(blocks, b"")
        # Plain ASCII fits nearly every encoding, so the telling part may lie far into the file.
        sample = next((b for b in blocks if not b.isascii()), first) if first.isascii() else first
    encoding = chardet.detect(sample, max_bytes=BLOCK, prefer_superset=True, compat_names=False)["encoding"]
    if encoding is None:
        raise EmbedxError(f"{quoted(path.name)} is not a text file. Save it as CSV or plain text and try again.")
    return "ascii" if encoding == "cp1252" and sample.isascii() else encoding  # it needs no superset, and reads faster


def text_blocks(path: Path, encoding: str, progress: Progress = silent) -> Iterator[str]:
    """The text in pieces, with every kind of line end as a newline."""
    size, length = max(path.stat().st_size, 1), 0
    with unpacked(path) as (content, file):
        try:
            text = io.TextIOWrapper(content, encoding)
            while block := text.read(BLOCK):
                block = block if length else block.removeprefix("\ufeff")
                length += len(block)
                check_size(path.name, length, file.tell())
                progress(Step("Reading the file", file.tell() / size))
                yield block
        except (UnicodeError, LookupError) as error:
            raise EmbedxError(
                f"{quoted(path.name)} cannot be read as {encoding} throughout. Choose its encoding, or use UTF-8."
            ) from error


def whole_lines(blocks: Iterable[str], source: str) -> Iterator[pa.Array]:
    """The text's lines, a few megabytes at a time."""
    pending = bytearray()
    for block in blocks:
        searched = len(pending)
        pending += block.encode()
        if len(pending) > _BATCH_BYTES and (cut := pending.rfind(b"\n", searched)) >= 0:
            yield _split(bytes(pending[:cut]))
            del pending[: cut + 1]
        if len(pending) > MAX_LINE_BYTES:
            raise EmbedxError(f"{quoted(source)} has a line of over {MAX_LINE_BYTES / 1e6:g} MB. Break it into lines.")
    if pending:
        yield _split(bytes(pending.removesuffix(b"\n")))


def _split(data: bytes) -> pa.Array:
    return pc.split_pattern(arrays.from_utf8(data, np.array([0, len(data)], np.int64)), "\n").flatten()
