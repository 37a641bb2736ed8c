"""From a file on disk, packed or not, to blocks of text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

import chardet
from isal import igzip, isal_zlib

from embedx.errors import EmbedxError, quoted
from embedx.progress import Progress, Step, silent

BLOCK = 1 << 18
MAX_UNPACKED_BYTES = 50 * 10**9
_DAMAGED: tuple[Any, ...] = (igzip.BadGzipFile, EOFError, isal_zlib.error)


@contextmanager
def _unpacked(path: Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """The file's content, and the file itself, whose position tells the progress."""
    with path.open("rb") as file:
        try:
            yield (cast(IO[bytes], igzip.GzipFile(fileobj=file)) if file.peek(2)[:2] == b"\x1f\x8b" else file), file
        except _DAMAGED as error:
            raise EmbedxError(f"{quoted(path.name)} is damaged or cut short. Download or pack it again.") from error


def detect_encoding(path: Path) -> str:
    with _unpacked(path) as (content, _):
        blocks = iter(lambda: content.read(BLOCK), b"")
        first = next(blocks, b"")
        # Plain ASCII fits nearly every encoding, so the telling part may lie far into the file.
        sample = next((b for b in blocks if not b.isascii()), first) if first.isascii() else first
    encoding = chardet.detect(sample, max_bytes=BLOCK, prefer_superset=True, compat_names=False)["encoding"]
    if encoding is None:
        raise EmbedxError(f"{quoted(path.name)} is not a text file. Save it as CSV or plain text and try again.")
    return encoding


def text_blocks(path: Path, encoding: str, progress: Progress = silent) -> Iterator[str]:
    """The text in pieces, with every kind of line end as a newline."""
    size, unpacked = max(path.stat().st_size, 1), 0
    with _unpacked(path) as (content, file):
        try:
            text = io.TextIOWrapper(content, encoding)
            while block := text.read(BLOCK):
                unpacked += len(block)
                if max(size, unpacked) > MAX_UNPACKED_BYTES:
                    raise EmbedxError(f"{quoted(path.name)} holds over {MAX_UNPACKED_BYTES / 1e9:g} GB. Split it.")
                progress(Step("Reading the file", file.tell() / size))
                yield block
        except (UnicodeError, LookupError) as error:
            raise EmbedxError(
                f"{quoted(path.name)} cannot be read as {encoding} throughout. Save it again as UTF-8."
            ) from error
