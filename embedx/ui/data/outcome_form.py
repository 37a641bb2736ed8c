"""Let the user confirm what each outcome means."""

from dataclasses import replace

import streamlit as st

from embedx.corpus.marks import outcome_values
from embedx.corpus.recipes import Marking, Recipe
from embedx.datasets.outcomes import MEANINGS, is_mark, judged_scale, read_outcomes
from embedx.errors import counted
from embedx.ui.data.form import Form, index_of
from embedx.ui.text import plain

_SHOWN, _MOST_SHOWN, _ACROSS = 8, 40, 4


def ask_marking(form: Form, column: str, always: bool = True) -> Marking:
    """Unless `always`, it asks only if some value is unclear."""
    last = form.earlier("marking")
    marking = last if last and last.column == column else Marking(column)
    values = form.look(f"outcomes {column}", Recipe(), lambda rows: outcome_values(rows, column))
    known = read_outcomes(values, dict(marking.meanings), marking.pass_mark, marking.out_of)
    if not always and all(outcome.meaning for outcome in known.values()):
        return marking
    with st.container(border=True):
        st.markdown("**Check what each outcome means**")
        read = read_outcomes(values, {}, marking.pass_mark, marking.out_of)
        coded = any(outcome.meaning is None and is_mark(value) for value, outcome in read.items())
        if coded or marking.out_of or any(outcome.score not in (None, 0, 1) for outcome in read.values()):
            marking = _ask_scale(form, marking, judged_scale(values))
            read = read_outcomes(values, {}, marking.pass_mark, marking.out_of)
        doubtful = [value for value in values if read[value].score is None][:_MOST_SHOWN]
        shown, meanings = list(dict.fromkeys(values[:_SHOWN] + doubtful)), dict(marking.meanings)
        for i, value in enumerate(shown):
            if i % _ACROSS == 0:
                places = st.columns(_ACROSS)
            guess = read[value].meaning
            start, key = (
                index_of(list(MEANINGS), meanings.pop(value, guess)),
                form.key(f"meaning_{column}_{value}_{guess}"),
            )
            meaning = places[i % _ACROSS].selectbox(
                plain(value or "(empty)"), MEANINGS, start, key=key, placeholder="Choose"
            )
            if meaning and meaning != guess:
                meanings[value] = meaning
        if len(values) > len(shown):
            st.caption(f"{counted(len(values) - len(shown), 'rarer value')}: numbers follow the pass mark.")
    return replace(marking, meanings=tuple(meanings.items()))


def _ask_scale(form: Form, marking: Marking, judged: float) -> Marking:
    left, right = st.columns(2)
    key = form.key(f"scale_{marking.column}")
    out_of = left.number_input(
        "Plain numbers are out of", 0.001, None, float(marking.out_of or judged), 1.0, "%g", key=key
    )
    percent = right.slider(
        "A mark is right from", 1, 100, round(100 * marking.pass_mark), format="%d%%", key=f"{key}_pass"
    )
    return replace(marking, pass_mark=percent / 100, out_of=out_of)
