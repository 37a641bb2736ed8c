"""Limit a model's items by their details."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from embedx.embedding.details import MOST_LISTED, Detail, Wanted
from embedx.ui.text import plain


def filter_form(details: Mapping[str, Detail], key: str, start: Mapping[str, Any] | None = None) -> dict[str, Wanted]:
    """`start` may come from a link, so whatever in it does not fit these details is ignored."""
    start = {name: wanted for name, wanted in (start or {}).items() if name in details}
    names = st.multiselect(
        "Show only items with a certain",
        list(details),
        list(start),
        key=key,
        persist_state="session",
        placeholder="Choose a detail",
    )
    chosen = {name: _condition(name, details[name], f"{key}_{name}", start.get(name)) for name in names}
    return {name: wanted for name, wanted in chosen.items() if wanted}


def _condition(name: str, detail: Detail, key: str, start: Any) -> Wanted:
    kept: dict[str, Any] = {"key": key, "persist_state": "session"}
    if detail.kind == "number" and detail.numbers is not None:
        ends = {"low": float(detail.numbers[0]), "high": float(detail.numbers[-1])}
        given = (
            {end: float(n) for end, n in start.items() if end in ends and isinstance(n, int | float)}
            if isinstance(start, dict)
            else {}
        )
        left, right = st.columns(2)
        wanted = {
            end: place.number_input(
                f"{plain(name)} {word}",
                value=(ends | given)[end],
                format="%g",
                key=f"{end}_{key}",
                persist_state="session",
            )
            for end, place, word in (("low", left, "from"), ("high", right, "to"))
        }
        return wanted if wanted != ends else {}
    if len(detail.values) > MOST_LISTED:
        return st.text_input(f"{plain(name)} contains", start if isinstance(start, str) else "", **kept).strip()
    linked = [value for value in detail.values if isinstance(start, list) and value in start]
    return st.multiselect(plain(name), detail.values, linked, placeholder="Any", **kept)
