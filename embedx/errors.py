"""Errors meant for users to read."""

import re

# What reading a garbled file raises.
DAMAGE = (ValueError, KeyError, IndexError, EOFError, TypeError, AttributeError)


class EmbedxError(Exception):
    """A problem that the user can fix. The message is plain text that names the cause and the remedy."""


class BadRowsError(EmbedxError):
    """Some rows do not fit the table; reading it again with `skip_bad_rows` leaves them out."""


class AmbiguousDatesError(EmbedxError):
    """Dates read both day first and month first, and the two give different orders."""


class UnknownOutcomesError(EmbedxError):
    """Some values of the outcome column have no meaning yet."""


class NoSpacesError(EmbedxError):
    """The text is in a script that is written without spaces."""


class UnknownItemError(EmbedxError):
    def __init__(self, item: str, close: list[str]) -> None:
        hint = f"Did you mean {listing(close, 'or')}?" if close else "Check the spelling, or search for part of it."
        super().__init__(f"{quoted(item)} was not found in this model. {hint}")
        self.close = close


def quoted(text: str) -> str:
    return f"“{text if len(text) <= 80 else text[:79] + '…'}”"


def listing(texts: list[str], last: str = "and", most: int = 12) -> str:
    """`“a”, “b” and “c”`, cut short after `most`."""
    shown = [quoted(text) for text in texts[:most]]
    if len(texts) > most:
        shown.append(f"{len(texts) - most:,} more")
    return f" {last} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def explain(error: BaseException) -> str | None:
    """The message for a user, or None for an error that is embedx's own fault."""
    if isinstance(error, EmbedxError):
        return str(error)
    from_duckdb = type(error).__name__ if "duckdb" in type(error).__module__ else ""  # by name, to spare its import
    if isinstance(error, MemoryError) or from_duckdb == "OutOfMemoryException":
        return "This computer ran out of memory. Use fewer rows or a smaller dimension, or close other programs."
    if (from_duckdb or isinstance(error, OSError)) and re.search("(?i)thrift|decompress|corrupt|TProtocol", str(error)):
        return "The stored copy of this dataset is damaged. Delete the dataset, and add the file again."
    if isinstance(error, OSError) and error.strerror:
        where = f" ({error.filename})" if error.filename else ""
        return f"{error.strerror}{where}. Check the path, its permissions and the free disk space."
    if isinstance(error, OSError) or from_duckdb == "IOException":
        return (
            f"A file could not be read or written: {str(error).splitlines()[0][:200].rstrip('.')}. "
            "Check the free disk space."
        )
    return None
