"""Progress bars, for work done by the page and for jobs."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from embedx.progress import Progress, Step
from embedx.sharing.access import ACCESS
from embedx.ui import state
from embedx.ui.text import plain, show_error
from embedx.workspace.jobs import Job


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Appears only if the work lasts. Each update lets Streamlit stop the work when the user changes something."""
    place, shown = st.empty(), time.monotonic() + 0.2

    def report(step: Step) -> None:
        nonlocal shown
        if time.monotonic() > shown + 0.2:
            shown = time.monotonic()
            place.progress(min(step.done or 0.0, 1.0), plain(step.label))

    try:
        yield report
    finally:
        place.empty()


def watch(job: Job, details: Callable[[Job], None] | None = None, every: float = 0.4) -> None:
    """A live bar with Cancel. The whole page runs again when the job ends."""

    @st.fragment(run_every=every)
    def live() -> None:
        now = state.jobs().get(job.id)
        if now is None or not now.active:
            st.rerun()
        text = ", ".join(filter(None, [now.label + (f": {now.done:.0%}" if now.done else ""), now.left]))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.progress(min(now.done or 0.0, 1.0), plain(text))
            if not ACCESS.view_only and st.button("Cancel", key=f"cancel_{job.id}"):
                state.jobs().cancel(now)
                st.rerun()
        if details:
            details(now)

    live()


def follow(
    task: str,
    title: str,
    lane: str,
    arguments: dict[str, Any],
    details: Callable[[Job], None] | None = None,
    ask: str = "",
) -> Job | None:
    """Start a job, or with `ask` offer a button that does, and show how it goes. One that stopped is offered again."""
    jobs = state.jobs()
    job = jobs.latest(task, arguments)
    if job and job.status in ("failed", "cancelled"):
        ask = f"Start {title} again"
        if job.status == "failed":
            show_error(job.message)
    if not (job and job.active):
        place = st.empty()
        if ask and not place.button(ask, key=f"start_{task}_{arguments}"):
            return None
        place.empty()
        job = jobs.submit(task, title, lane, **arguments)
    watch(job, details)
    return job


def watch_training() -> None:
    """Trainings under way, for the sidebar; one that ended since the last look is announced."""
    watched = st.session_state.setdefault("watched", set())
    for job in state.jobs().all():
        if job.makes_model and job.active and job.id != st.session_state.get("tag_map"):
            watched.add(job.id)
            st.caption(plain(job.title))
            watch(job, every=1)
        elif job.id in watched:
            watched.remove(job.id)
            if job.status == "done":
                st.success(f"{plain(job.title)} is ready. Choose it above.")
            elif job.status == "failed":
                show_error(job.message)
