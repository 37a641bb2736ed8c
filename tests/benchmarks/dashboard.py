"""Start-up, pages, controls and commands, beside an empty Streamlit app: python -m tests.benchmarks.dashboard"""

import os
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import sync_playwright

import embedx
from embedx.datasets.school import simulate_school
from embedx.workspace.store import Workspace
from embedx.workspace.warming import mark_warm
from tests.benchmarks.timing import machine, measure
from tests.serving import serving
from tests.visiting import visiting

SIZES = (6000, 400_000, 4_000_000)
EMPTY = """
import streamlit as st
def page():
    st.title("Empty")
    st.toggle("Control")
st.navigation([st.Page(page, title=name, url_path=name) for name in ("One", "Two")]).run()
"""
# Keeps the milliseconds from the last click to the first frame painted after the server's latest message.
STOPWATCH = """
let began = 0;
addEventListener("pointerdown", (event) => ((began = event.timeStamp), (window.took = null)), { capture: true });
window.WebSocket = class extends WebSocket {
    constructor(...given) {
        super(...given);
        const painted = () => (window.took = (window.last = performance.now()) - began);
        this.addEventListener("message", () => setTimeout(() => requestAnimationFrame(() => setTimeout(painted)), 12));
    }
};
"""
DONE = """window.took && performance.now() > window.last + 250
    && document.querySelector("[data-test-script-state=notRunning]") && window.took"""
# Each page, with two things to click in turn that move one of its controls.
PAGES = {
    "Home": None,
    "Data": None,
    "Train": ("text=Quick look", "text=Balanced"),
    "Map": ("role=radio[name='PCA']", "role=radio[name='t-SNE']"),
    "Neighbors and analogies": ("role=tab[name='Odd one out']", "role=tab[name='Neighbors']"),
    "For teachers": ("role=tab[name='Items to review']", "role=tab[name='Progression']"),
    "Report card": None,
    "Compare": ("text=Show the settings that", "text=Show the settings that"),
    "Share": ("text=Add the first 10", "text=Add the first 10"),
    "Tags": ("role=tab[name='Coverage']", "role=tab[name='Overview']"),
    "Predict": ("role=radio[name='Suggest tags']", "role=radio[name='Predict success']"),
}


def timed(page, target):
    page.locator(target).first.click()
    return page.wait_for_function(DONE, timeout=30_000, polling=100).json_value()


def link(name):
    return f"[data-testid=stSidebarNav] a:has-text('{name}')"


def launched(browser, folder, **how):
    """Yields the page and the seconds from launch until its heading is painted."""
    page, began = browser.new_page(viewport={"width": 1400, "height": 1000}), time.perf_counter()
    page.add_init_script(STOPWATCH)
    with serving(folder, **how) as (port, server):
        page.goto(f"http://127.0.0.1:{port}")
        page.locator("h1").wait_for()
        yield page, time.perf_counter() - began, port, server
    page.close()


def empty_app(browser, folder):
    (folder / "empty.py").write_text(EMPTY)
    starts = [seconds for _ in range(3) for _, seconds, *_ in launched(browser, folder, script=folder / "empty.py")]
    for page, *_ in launched(browser, folder, script=folder / "empty.py"):
        back = np.median([timed(page, link(name)) for name in ("Two", "One") * 4])
        control = np.median([timed(page, "text=Control") for _ in range(8)])
    print(
        f"empty app: first paint {np.median(starts):.2f} s; a page {back:.0f} ms; a control {control:.0f} ms",
        flush=True,
    )


def commands(folder, answers):
    files, out = simulate_school(folder, answers), folder / "out.csv"
    item = pd.read_csv(files[0], nrows=5000).exercise.mode()[0]
    lines = {
        "train": (
            f"train {files[0]} --name m --item exercise --group student --order time --join {files[1]} --on exercise"
        ),
        "--help": "--help",
        "neighbors": f"neighbors m {item}",
        "project": f"project m --clusters --out {out}",
        "card": "card m",
        "tags": f"tags {files[0]} --join {files[1]} --on exercise --tags tags",
        "export": f"export m --out {out}",
        "report": f"report m --out {folder / 'report.html'}",
    }
    print(
        "  "
        + "; ".join(f"{name} {measure('-m', 'embedx', *line.split()).seconds:.2f} s" for name, line in lines.items()),
        flush=True,
    )
    embedx.project("m", out=folder / "map.html", method="pca")
    embedx.train(files[0], "other", like="m", dim=20)


def pages(page):
    first = {name: timed(page, link(name)) for name in [*list(PAGES)[1:], "Home"]}
    page.wait_for_timeout(3000)  # for the jobs that pages start
    again = np.median([[timed(page, link(name)) for name in first] for _ in range(3)], axis=0)
    for (name, cold), back in zip(first.items(), again, strict=True):
        timed(page, link(name))
        moves = [timed(page, target) for target in (PAGES[name] or ()) * 3][2:]
        print(
            f"  {name}: first {cold:.0f} ms, again {back:.0f} ms"
            + (f", a control {np.median(moves):.0f} ms" if moves else ""),
            flush=True,
        )


def crowd(port, server):
    def explore(_):
        with visiting(port) as open_page:
            return [error for name in ("map", "neighbors", "card") for error in open_page(name)[1]]

    before, began = psutil.Process(server.pid).memory_info().rss, time.perf_counter()
    with ThreadPoolExecutor(30) as pool:
        errors = sum(map(len, pool.map(explore, range(30))))
    grown = (psutil.Process(server.pid).memory_info().rss - before) / 1e6
    print(
        f"  30 visitors, 3 pages each: {time.perf_counter() - began:.1f} s, {errors} errors, {grown:.0f} MB more",
        flush=True,
    )


if __name__ == "__main__":
    print(machine())
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        empty_app(browser, Path(scratch))
        for answers in [int(size) for size in sys.argv[1:] if size.isdecimal()] or SIZES:
            os.environ["EMBEDX_HOME"] = str(Path(scratch, str(answers)))
            print(f"{answers:,} simulated answers")
            commands(Path(scratch), answers)
            mark_warm(Workspace())  # so that nothing compiles meanwhile
            starts = [seconds for _ in range(3) for _, seconds, *_ in launched(browser, Path(scratch))]
            print(f"  first paint {np.median(starts):.2f} s")
            for page, _, port, server in launched(browser, Path(scratch)):
                pages(page)
                crowd(port, server)
