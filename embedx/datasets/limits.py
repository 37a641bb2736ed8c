"""How much embedx takes. docs/files.md states these."""

from embedx.errors import EmbedxError, quoted

MAX_BYTES = 50 * 10**9  # of a file, and of what it unpacks to
MAX_WORKBOOK_BYTES = 2 * 10**9  # unpacked; a workbook is read in memory
MAX_PACKING = 300  # real data shrinks up to about 30 times
MAX_FILES = 20_000
MAX_COLUMNS = 5000
MAX_ROW_BYTES = 8_000_000  # and so also of a cell
MAX_LINE_BYTES = 500_000_000  # of plain text
MAX_VOCABULARY = 10_000_000
_SMALL = 10**8


def check_size(source: str, size: int, packed: int, limit: int | None = None) -> None:
    """`packed` bytes have given `size`. Their ratio lets a bomb be refused long before it reaches the limit."""
    limit = limit or MAX_BYTES
    if size > limit:
        raise EmbedxError(f"{quoted(source)} holds over {limit / 1e9:g} GB, which is the limit. Split it or sample it.")
    if size > _SMALL and size > MAX_PACKING * packed:
        raise EmbedxError(
            f"{quoted(source)} unpacks to over {MAX_PACKING} times its size. If you trust it, unpack it yourself."
        )


def check_columns(source: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise EmbedxError(f"{quoted(source)} has {columns:,} columns; the limit is {MAX_COLUMNS:,}. Remove some.")


def check_vocabulary(size: int) -> None:
    if size > MAX_VOCABULARY:
        raise EmbedxError(
            f"The data has over {MAX_VOCABULARY:,} different items, which is the limit. "
            "Check that the column holds values that repeat, or take a sample."
        )
