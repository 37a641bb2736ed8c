"""Apply a recipe's Marking to its rows."""

from embedx.corpus.recipes import Marking
from embedx.datasets import sql
from embedx.datasets.outcomes import MEANINGS, judged_scale, read_outcomes
from embedx.datasets.rows import Rows
from embedx.errors import EmbedxError, UnknownOutcomesError, listing, quoted

MAX_OUTCOME_VALUES = 100_000


def outcome_values(rows: Rows, column: str) -> list[str]:
    """The commonest first."""
    values = rows.commonest(column, MAX_OUTCOME_VALUES + 1)
    if len(values) > MAX_OUTCOME_VALUES:
        raise EmbedxError(f"{quoted(column)} has over {MAX_OUTCOME_VALUES:,} values. Choose a column of marks.")
    return values


def apply_marking(rows: Rows, marking: Marking, distinct: list[str], strict: bool) -> None:
    """Make the temporary table `marks(value, meaning, score)` for the column's `distinct` values.

    When outcomes are what is learned from (`strict`), each must have a meaning, and rows that are no answers go.
    """
    outcomes = read_outcomes(distinct, dict(marking.meanings), marking.pass_mark, marking.out_of)
    values = ", ".join(
        f"({sql.literal(value)}, {sql.literal(o.meaning or '')}, {'NULL' if o.score is None else o.score}::FLOAT)"
        for value, o in outcomes.items()
    )
    rows.database.execute(f"CREATE TEMP TABLE marks AS FROM (VALUES {values}) v(value, meaning, score)")
    meant = {meaning: [value for value, o in outcomes.items() if o.meaning == meaning] for meaning in (*MEANINGS, None)}
    if not strict:
        if meant["left out"]:
            rows.notes.append(
                f"Rows with {listing(meant['left out'])} in {quoted(marking.column)} are still in. "
                "If they are lectures, filter them out, or their IDs will be taken for questions."
            )
        return
    if meant[None]:
        raise UnknownOutcomesError(
            f"It is not clear whether {listing(meant[None], most=5)} in {quoted(marking.column)} means right, wrong, "
            "unanswered or left out. Say which."
        )
    if meant["left out"]:
        dropped = ", ".join(map(sql.literal, meant["left out"]))
        reason = f"not answers ({marking.column} is {listing(meant['left out'], 'or', most=3)})"
        if not rows.narrow(f"{outcome_cell(rows, marking)} NOT IN ({dropped})", reason):
            raise EmbedxError(f"Every value of {quoted(marking.column)} is left out. Let some mean right or wrong.")
    summary = "; ".join(f"{m}: {listing([v or '(empty)' for v in meant[m]], most=4)}" for m in MEANINGS[:3] if meant[m])
    scale = marking.out_of or judged_scale(distinct, dict(marking.meanings))
    rows.notes.append(f"Outcomes{f', with marks out of {scale:g}' if scale != 1 else ''} — {summary}.")


def note_uneven_scales(rows: Rows, marking: Marking) -> None:
    """One full mark serves all items, which is wrong if some are out of less. Needs the table `kinds` of Events."""
    low = """SELECT item FROM kinds JOIN marks USING (value) WHERE score NOTNULL AND NOT contains(value, '/')
        GROUP BY item HAVING count(DISTINCT score) > 2 AND max(score) <= 0.3"""
    if items := [item for (item,) in rows.database.execute(f"{low} ORDER BY item").fetchall()]:
        rows.notes.append(
            f"No mark for {listing(items, most=3)} passes 30% of the full mark. If they are out of less, "
            f"write the marks in {quoted(marking.column)} as fractions, such as 7/10."
        )


def outcome_cell(rows: Rows, marking: Marking | None) -> str:
    return f"coalesce({rows.cell(marking.column)}, '')" if marking else "''"
