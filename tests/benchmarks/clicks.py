"""From a click on the map to highlighted neighbors, in Chromium: python -m tests.benchmarks.clicks DATA"""

import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import TimeoutError, sync_playwright

import embedx
from embedx.embedding.model import Model
from embedx.workspace.models import keep_model
from embedx.workspace.store import Workspace
from embedx.workspace.warming import mark_warm
from tests.benchmarks.timing import machine
from tests.serving import serving

SIZES = (50_000, 200_000)
# Resolves with the milliseconds from the next release of the button until other labels have been painted.
STOPWATCH = """labels => {
    const read = () => [...document.querySelectorAll(labels)].map((label) => label.textContent);
    const before = `${read()}`;
    window.took = null;
    addEventListener("pointerup", ({ timeStamp }) => {
        const look = () => read().length > 3 && `${read()}` !== before
            ? requestAnimationFrame(() => (window.took = performance.now() - timeStamp))
            : requestAnimationFrame(look);
        look();
    }, { once: true, capture: true });
}"""


def time_clicks(browser, address, picture, labels):
    """The median seconds and kilobytes, both ways, of up to 11 clicks. A click that hits no point does not count."""
    page, frames, results = browser.new_page(viewport={"width": 1400, "height": 900}), [], []
    page.on(
        "websocket",
        lambda socket: [socket.on(way, lambda f: frames.append(len(f))) for way in ("framesent", "framereceived")],
    )
    page.on("requestfinished", lambda request: frames.append(sum(request.sizes().values())))
    page.goto(address)
    box = page.locator(picture).first.bounding_box(timeout=120_000)
    page.wait_for_timeout(8000)
    random = np.random.default_rng(0)
    for _ in range(12):
        across, down = random.uniform(0.3, 0.7, 2)
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"], steps=2)
        page.wait_for_timeout(1000)
        page.evaluate(STOPWATCH, labels)
        frames.clear()
        page.mouse.down()
        page.mouse.up()
        try:
            seconds = page.wait_for_function("window.took", timeout=10_000).json_value() / 1000
        except TimeoutError:
            continue
        page.wait_for_timeout(1000)
        results.append((seconds, sum(frames) / 1000))
    page.close()
    return np.median(results[1:], axis=0)


if __name__ == "__main__":
    print(machine(), "\n| Points | Seconds | Ratio | KB a click |")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        os.environ["EMBEDX_HOME"] = scratch
        words = embedx.train(Path(sys.argv[1]) / "text" / "enwiki_100mb.txt.gz", "all", min_count=1)
        mark_warm(Workspace())  # so that nothing compiles meanwhile
        flags = ["--disable-background-networking", "--disable-component-update", "--enable-unsafe-swiftshader"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        for size in SIZES:
            keep_model(Workspace(), Model(words.vocabulary.head(size), words.vectors[:size]), "wiki", replace=True)
            began = time.perf_counter()
            embedx.project("wiki", clusters=True)
            print(f"The map of {size:,} took {time.perf_counter() - began:.0f} s", file=sys.stderr)
            with serving(scratch) as (port, _):
                ours = time_clicks(browser, f"http://127.0.0.1:{port}/map#show=labels", ".stage", "text.neighbor")
            with serving(scratch, script=Path(__file__).with_name("plain_map.py")) as (port, _):
                plain = time_clicks(browser, f"http://127.0.0.1:{port}/", ".nsewdrag", ".textpoint text")
            print(
                f"| {size:,} | {ours[0]:.3f} / {plain[0]:.2f} | {plain[0] / ours[0]:.0f}x "
                f"| {ours[1]:.1f} / {plain[1]:,.0f} |",
                flush=True,
            )
