"""The arithmetic behind an answer, for a class on embeddings."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import streamlit as st

from embedx.embedding.formula import Terms, written
from embedx.embedding.model import Model, unit
from embedx.embedding.questions import parts_of
from embedx.ui.text import plain
from embedx.ui.widgets import show_table


def show_workings(model: Model, terms: Terms, others: Sequence[str], key: str) -> None:
    """A fold-out with the cosine between the query and one of `others`."""
    with (fold := st.expander("Show the numbers behind this", key=f"workings_{key}", on_change="rerun")):
        if not fold.open or not others:
            return
        other = st.selectbox("Compared with", others) if len(others) > 1 else others[0]
        listed: list[tuple[str, np.ndarray | None]] = []
        first, second = (_vector(model, own, listed) for own in (terms, model.terms(other)))
        a, b, dot = np.linalg.norm(first), np.linalg.norm(second), first @ second
        st.markdown(
            f"The **dot product** multiplies the two vectors place by place, and adds up: "
            f"{' + '.join(f'({x:.3f} × {y:.3f})' for x, y in zip(first[:3], second[:3], strict=True))}"
            f"{' + …' * (len(first) > 3)} = **{dot:.4f}**.  \n"
            f"The **length** of {plain(written(terms))} is **{a:.4f}**, and that of {plain(other)} is **{b:.4f}**.  \n"
            f"The **cosine** is the dot product over the lengths: {dot:.4f} / ({a:.4f} × {b:.4f}) = "
            f"**{dot / (a * b):.4f}**, an angle of {np.degrees(np.arccos(np.clip(dot / (a * b), -1, 1))):.0f}°."
        )
        numbers = np.array([np.zeros(model.dimension) if v is None else v for _, v in listed], np.float32)
        columns = {"Vector": [name for name, _ in listed], "Length": np.linalg.norm(numbers, axis=1)}
        parts = "A token's vector is the mean of its parts, and a part never seen counts as zeros." * bool(
            model.parts and not model.of_documents
        )
        show_table(pa.table(columns | {f"d{i + 1}": own for i, own in enumerate(numbers.T)}), f"vectors_{key}", parts)


def _vector(model: Model, terms: Terms, listed: list[tuple[str, np.ndarray | None]]) -> np.ndarray:
    """Adds the query's terms and their parts to `listed`."""
    for _, term in terms:
        listed.append((term, model.vector(term)))
        listed += [(f"    part: {part.name}", part.vector) for part in parts_of(model, term)]
    if len(terms) == 1:
        return model.vector(terms[0][1])
    total = np.sum([sign * unit(model.vector(term)) for sign, term in terms], axis=0)
    listed.append((f"{written(terms)} (each at length 1)", total))
    return total
