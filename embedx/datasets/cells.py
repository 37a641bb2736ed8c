"""SQL for a cell as it is compared."""


def tidy(field: str) -> str:
    """Without surrounding space, accents composed, NULL when empty."""
    return f"nullif(nfc_normalize(trim({field})), '')"


def digest(field: str) -> str:
    """A 64-bit hash that is equal for cells that are equal when tidy.

    DuckDB's hash lets changes to every eighth byte cancel out, so the cell goes in twice, once moved along by a byte.
    Tidying is slow, so long texts count as they are, and so do those that it cannot change: no letter below U+0300
    composes with another.
    """
    is_tidy = rf"""{field} >= '!' AND NOT suffix({field}, ' ')
        AND (strlen({field}) = length({field}) OR NOT regexp_matches({field}, '[^\x00-\x9f\xa1-\x{{2ff}}]'))"""
    twice = "hash({0}, ' ' || {0})".format
    return f"CASE WHEN strlen({field}) > 200 OR ({is_tidy}) THEN {twice(field)} ELSE {twice(tidy(field))} END"
