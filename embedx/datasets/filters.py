"""Choose rows: by value, range or date, without duplicates, or a sample."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from embedx.datasets import sql
from embedx.datasets.cells import tidy
from embedx.datasets.ordering import DateOrder, as_number, date_key, number_key
from embedx.datasets.rows import Rows
from embedx.errors import EmbedxError, listing, quoted

COMPARISONS = (">=", "<=", ">", "<")


@dataclass(frozen=True)
class Filter:
    """Keep the rows whose cell is "in" or "not in" the values, or compares so with the one number or ISO date."""

    column: str
    values: tuple[str, ...]  # an empty cell is ""
    test: str = "in"


def keep(rows: Rows, rule: Filter, dates: DateOrder | None) -> None:
    if rule.test in COMPARISONS:
        condition = _comparison(rows, rule, dates)
    else:
        values = ", ".join(f"coalesce({tidy(sql.literal(value))}, '')" for value in rule.values)
        condition = f"coalesce({rows.cell(rule.column)}, '') {'IN' if rule.test == 'in' else 'NOT IN'} ({values})"
    if not rows.narrow(condition, "filtered out"):
        raise EmbedxError(
            f"The filter on {quoted(rule.column)} leaves no rows. "
            f"That column holds values such as {listing(rows.commonest(rule.column, 5))}; change the filter."
        )


def _comparison(rows: Rows, rule: Filter, dates: DateOrder | None) -> str:
    bound = rule.values[0].strip()
    if sql.one_row(rows.database, f"SELECT {as_number(sql.literal(bound))}")[0] is not None:
        return f"{number_key(rows, rule.column)} {rule.test} {as_number(sql.literal(bound))}"
    try:
        moment = datetime.fromisoformat(bound)
    except ValueError:
        raise EmbedxError(
            f"{quoted(bound)} cannot bound {quoted(rule.column)}. Give a number, or a date such as 2026-03-31."
        ) from None
    if len(bound) <= 10 and rule.test in ("<=", ">"):  # a day lasts until its end
        moment += timedelta(days=1, microseconds=-1)
    return f"{date_key(rows, rule.column, dates)} {rule.test} epoch_us({sql.literal(moment.isoformat())}::TIMESTAMPTZ)"


def drop_duplicates(rows: Rows, columns: tuple[str, ...]) -> None:
    """Keep the first of the rows that agree in these columns, or with none given, in all."""
    rows.database.execute(f"CREATE TEMP TABLE firsts AS {first_rows(rows, columns or rows.table.columns)}")
    rows.narrow("t.file_row_number IN (FROM firsts)", "duplicates")


def first_rows(rows: Rows, columns: Sequence[str]) -> str:
    return f"SELECT min(place) AS place FROM {rows.query(mark=rows.fingerprint(columns))} GROUP BY mark"


def sample(rows: Rows, share: float, group: str | None) -> None:
    """Keep this share of the groups, whole, or of the rows. The same ones are kept every time."""
    if not 0 < share <= 1:
        raise EmbedxError(f"The sample is {share:g}; it must be a share above 0 and at most 1.")
    unit = rows.cell(group) if group else "t.file_row_number"
    units = f"(SELECT DISTINCT unit FROM {rows.query(unit=unit)} WHERE unit NOTNULL)"
    wanted = math.ceil(round(share * sql.one_row(rows.database, f"SELECT count(*) FROM {units}")[0], 6))
    rows.database.execute(f"CREATE TEMP TABLE drawn AS FROM {units} ORDER BY md5_number(unit::VARCHAR) LIMIT {wanted}")
    rows.narrow(f"{unit} IN (FROM drawn)", "not in the sample")
