"""Read a column of numbers, dates or numbered labels as something to sort by."""

from functools import partial
from typing import Literal, get_args

from embedx.datasets import sql
from embedx.datasets.cells import tidy
from embedx.datasets.rows import Rows
from embedx.errors import AmbiguousDatesError, EmbedxError, quoted

DateOrder = Literal["day", "month"]

_TIMES = ["", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p"]
_NAMED_MONTHS = ["%d %b %y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"]


def _dates(cell: str, days: list[str]) -> str:
    formats = ", ".join(sql.literal(day + time) for day in days for time in _TIMES)
    # Dots, dashes, slashes and commas between a date's parts all mean the same.
    spaced = rf"regexp_replace({cell}, '^(\w+)[-./, ]+(\w+)[-./, ]+(\w+),?', '\1 \2 \3')"
    return f"try_strptime({spaced}, [{formats}])"


def as_number(cell: str) -> str:
    """SQL for a number with a decimal point or comma, and perhaps spaces between its thousands."""
    spaces = " \u00a0\u202f"
    return f"coalesce(try_cast({cell} AS DOUBLE), try_cast(translate({cell}, ',−{spaces}', '.-') AS DOUBLE))"


def _readings(rows: Rows, raw: str) -> dict[str, str]:
    """Each way to read the cell, cheapest first, as SQL that gives NULL where it does not apply."""
    cell = tidy(raw)
    plain = f"{raw} LIKE '____-%' AND strlen({raw}) IN (10, 16, 19) AND NOT contains({raw}, '+')"
    iso = rf"if(regexp_matches({cell}, '^\d{{4}}\D'), epoch_us(try_cast({cell} AS TIMESTAMPTZ)), NULL)"
    # Where semicolons separate the cells, commas are decimal and points group the thousands.
    mark, point = (".", ",") if rows.table.layout.separator == ";" else (",", ".")
    grouped = rf"regexp_full_match({cell}, '-?(0|[1-9]\d{{0,2}}([{mark}]\d{{3}})*)([{point}]\d+)?')"
    thousands = f"if({grouped}, translate({cell}, '{point}{mark}', '.'), NULL)"
    day, month = ["%d %m %y", "%d %m %Y"], ["%m %d %y", "%m %d %Y"]
    return {
        # Casting alone would round 1.5, and a double would confuse long IDs.
        "whole": f"if(contains({raw}, '.') OR contains({raw}, 'e'), NULL, try_cast({raw} AS BIGINT))",
        "plain iso": f"if({plain}, try_cast({raw} AS TIMESTAMP), NULL)",  # without a time zone, three times as fast
        "thousands": f"try_cast({thousands} AS DOUBLE)",
        "number": as_number(cell),
        "iso": iso,
        "time": rf"if(regexp_matches({cell}, '^\d\d?:'), try_cast({cell} AS TIME), NULL)",
        "day": f"coalesce({iso}, epoch_us({_dates(cell, day + _NAMED_MONTHS)}))",
        "month": f"coalesce({iso}, epoch_us({_dates(cell, month + _NAMED_MONTHS)}))",
    }


def _values(rows: Rows, column: str) -> str:
    return f"(SELECT v FROM {rows.query(v=rows.raw(column), filled=rows.filled(column))} WHERE filled)"


def _misfit(rows: Rows, column: str, reading: str) -> str | None:
    """A value that cannot be read this way."""
    query = f"FROM {_values(rows, column)} WHERE ({_readings(rows, 'v')[reading]}) IS NULL LIMIT 1"
    return next((value for (value,) in rows.database.execute(query).fetchall()), None)


def number_key(rows: Rows, column: str) -> str:
    """SQL for the column's numbers; NULL for a cell that holds none."""
    return _readings(rows, rows.raw(column))["thousands" if _misfit(rows, column, "thousands") is None else "number"]


def date_key(rows: Rows, column: str, dates: DateOrder | None) -> str:
    """SQL for the column's dates, in microseconds."""
    fits = [name for name in ([dates] if dates else ["day", "month"]) if _misfit(rows, column, name) is None]
    if not fits:
        odd = _misfit(rows, column, dates or "day") or ""
        raise EmbedxError(f"{quoted(column)} holds {quoted(odd)}, which is not a date like the rest. Filter it out.")
    if len(fits) == 2:
        day, month = _readings(rows, "v")["day"], _readings(rows, "v")["month"]
        _refuse_ambiguity(rows, column, f"SELECT min(v) FROM {_values(rows, column)} WHERE {day} <> {month}")
    return _readings(rows, rows.raw(column))[fits[0]]


def date_order(rows: Rows, column: str) -> DateOrder | None:
    """Which comes first, if the column holds dates that read only one way."""
    if _misfit(rows, column, "whole") is None or _misfit(rows, column, "iso") is None:
        return None
    fits = [name for name in get_args(DateOrder) if _misfit(rows, column, name) is None]
    return fits[0] if len(fits) == 1 else None


def sort_key(rows: Rows, column: str, dates: DateOrder | None) -> str:
    """SQL for a value that sorts the column as its reader would; NULL for an empty cell."""
    cell, values, readings = rows.raw(column), _values(rows, column), _readings(rows, "v")
    misfit = partial(_misfit, rows, column)

    fits = (name for name in readings if name not in {"day", "month"} - {dates or name} and misfit(name) is None)
    reading = next(fits, None)
    if reading == "day" and dates is None and misfit("month") is None:
        _refuse_if_order_differs(rows, column, values, readings)
    if reading:
        return _readings(rows, cell)[reading]
    if sql.one_row(rows.database, rf"SELECT count(DISTINCT regexp_replace(v, '\d+', '0')) FROM {values}")[0] == 1:
        return rf"coalesce(try_cast(regexp_extract({cell}, '\d+') AS DOUBLE), length({cell}))"  # Week 9, Week 10
    tally = ", ".join(f"count({expression})" for expression in readings.values())
    counts = sql.one_row(rows.database, f"SELECT {tally} FROM (FROM {values} LIMIT 1000)")
    odd = misfit(list(readings)[counts.index(max(counts))]) or ""
    raise EmbedxError(
        f"{quoted(column)} cannot give an order, because {quoted(odd)} is not a number or a date like the rest. "
        "Correct that value, filter it out, or use the order of the rows."
    )


def _refuse_if_order_differs(rows: Rows, column: str, values: str, readings: dict[str, str]) -> None:
    ranks = ", ".join(f"rank() OVER (ORDER BY {readings[name]}) AS by_{name}" for name in ("day", "month"))
    query = f"SELECT min(v) FROM (SELECT v, {ranks} FROM (SELECT DISTINCT v FROM {values})) WHERE by_day <> by_month"
    _refuse_ambiguity(rows, column, query)


def _refuse_ambiguity(rows: Rows, column: str, query: str) -> None:
    if example := sql.one_row(rows.database, query)[0]:
        raise AmbiguousDatesError(
            f"Dates in {quoted(column)}, such as {quoted(example)}, could have the day or the month first. "
            "Say which comes first."
        )
