"""How quickly the widgets answer, beside `interact` with a new figure and a plain HTML update.

Needs Chromium on PATH, and the test extra. Run it with `python benchmarks/widgets.py`.
"""

import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from timing import table

import somteach as st

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browser.lab import chromium, find_chromium, jupyter_lab
from on_screen import click, send, spot

PRESSES, WARM_UP = 40, 5
SETUP = """
import ipywidgets as widgets
import matplotlib.pyplot as plt
import somteach as st
trace = st.playground(size=30, radius=12).trace
"""
PLAIN, EXPLORER, INTERACT = "plain HTML (the round trip alone)", "st.explore", "interact"
WAYS = {
    PLAIN: """
slider, text = widgets.IntSlider(1000, 1, 2000), widgets.HTML("Step")
slider.observe(lambda change: setattr(text, "value", f"Step {change.new}"), "value")
widgets.VBox([slider, text])
""",
    EXPLORER: "st.explore(trace, step=1000)",
    INTERACT: """
@widgets.interact(step=widgets.IntSlider(1000, 1, 2000))
def show(step):
    st.plot.mesh(trace[step - 1], ax=plt.subplots(figsize=(4.8, 4.8))[1])
    plt.show()
""",
}
# Resolves with the milliseconds from the next key press until the frame with its result is painted.
WATCH = """output => {
  const look = () => [output.querySelector("img")?.src,
    [...output.querySelectorAll(".widget-html-content")].map(part => part.textContent).join()];
  const before = look(), hasText = !!output.querySelector(".widget-html-content");
  window.painted = new Promise(resolve => {
    let pressed;
    addEventListener("keydown", event => pressed = event.timeStamp, {once: true, capture: true});
    const observer = new MutationObserver(async () => {
      const [picture, text] = look();
      if ((before[0] && (!picture || picture === before[0])) || (hasText && text === before[1]))
        return;
      observer.disconnect();
      const image = output.querySelector("img");
      if (image && !image.complete) await new Promise(loaded => image.onload = loaded);
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
    });
    observer.observe(output, {subtree: true, childList: true, attributes: true});
  });
}"""


def key_press_to_frame() -> dict[str, float]:
    """Each way's median in milliseconds. They take turns, so a busy moment hits them alike."""
    times: dict[str, list[float]] = {way: [] for way in WAYS}
    with (
        tempfile.TemporaryDirectory() as home,
        jupyter_lab(Path(home)) as lab,
        chromium() as browser,
        lab.notebook(browser, SETUP, *WAYS.values()) as page,
    ):
        page.locator(".widget-interact img").wait_for()
        for _ in range(WARM_UP + PRESSES):
            for cell, way in enumerate(WAYS, 1):
                output = page.locator(".jp-Cell-outputArea").nth(cell)
                output.evaluate("output => output.scrollIntoView()")
                output.locator(".noUi-handle").first.focus()
                page.wait_for_timeout(250)
                output.evaluate(WATCH)
                page.keyboard.press("ArrowRight")
                times[way].append(page.evaluate("painted"))
    return {way: statistics.median(each[WARM_UP:]) for way, each in times.items()}


# Notes when each picture has loaded.
COUNT = """image => {
  window.loads = [];
  image.addEventListener("load", () => loads.push(performance.now()));
}"""
# Moves the mouse from inside the page, since Playwright would wait for each move to be handled.
CIRCLES = """sheet => new Promise(done => {
  const box = sheet.getBoundingClientRect(), start = performance.now();
  const timer = setInterval(() => {
    const angle = (performance.now() - start) / 300;
    sheet.dispatchEvent(new PointerEvent("pointermove", {
      pointerId: 1,
      clientX: box.x + box.width * (0.5 + 0.3 * Math.cos(angle)),
      clientY: box.y + box.height * (0.5 + 0.3 * Math.sin(angle)),
    }));
    if (angle > 20) done(clearInterval(timer));
  }, 16);
})"""


def frames_in_a_drag(picture: str) -> float:
    """Frames a second, while the mouse leads a sample in circles at 60 moves a second."""
    code = f"import somteach as st\nst.explore(st.examples.neighbors(), picture={picture!r})"
    with (
        tempfile.TemporaryDirectory() as home,
        jupyter_lab(Path(home)) as lab,
        chromium() as browser,
        lab.notebook(browser, code) as page,
    ):
        page.locator(".st-pointer").wait_for()
        page.locator(".st-picture img").evaluate(COUNT)
        box = page.locator(".st-pointer").bounding_box()
        corner, size = np.array([box["x"], box["y"]]), box["width"]
        page.mouse.move(*corner + size * np.array([0.9, 0.17]))  # the first sample
        page.mouse.down()
        page.locator(".st-pointer").evaluate(CIRCLES)
        page.mouse.up()
        return page.evaluate("1000 * (loads.length - 1) / (loads.at(-1) - loads[0])")


def processor_time(action: Callable[[Any], object], values: Iterable[Any]) -> str:
    """The median milliseconds that the action takes, over these values."""
    times = []
    for value in values:
        start = time.thread_time()
        action(value)
        times.append(time.thread_time() - start)
    return f"{1000 * statistics.median(times):.0f}"


def drag_time(player: Any, start: Any) -> str:
    path = [
        spot(player, point) for point in [start, *((x, 0.5) for x in np.linspace(0.2, 0.8, 30))]
    ]
    send(player, path[:2], ended=False)
    return processor_time(lambda n: send(player, path[: n + 1], n - 1, ended=False), range(2, 31))


def inspector_times(rows: int) -> list[tuple[str, str]]:
    rng = np.random.default_rng(0)
    groups = rng.integers(3, size=rows)
    samples = rng.normal(size=(rows, 12)) + 4 * rng.normal(size=(3, 12))[groups]
    inspector = st.inspect(st.fit(samples, labels=groups, shape=(20, 20)), clusters=3)
    unit = processor_time(lambda cell: click(inspector, (cell, cell)), range(20))
    cluster = processor_time(lambda number: inspector.select(cluster=number), [1, 2, 3] * 4)
    return [(f"select a unit, {rows:,} × 12", unit), (f"select a cluster, {rows:,} × 12", cluster)]


def kernel_time(player: Any, control: str, values: list[float]) -> str:
    return processor_time(partial(setattr, player.controls[control], "value"), values)


def exports() -> list[tuple[str, str, str]]:
    """Two long exports' processor time, and the most memory that the process has held by then."""
    problem, rows = st.playground(radius=2).problem, []
    large = problem.replace(shape=[100, 100])
    work = {
        "a GIF of 2,000 frames, 10×10": (problem, "run.gif", 2000),
        "a page of 100 frames, 100×100, tangled": (large, "run.html", 100),
    }
    for name, (source, file, frames) in work.items():
        trace, start = source.run(progress=False), time.process_time()
        with tempfile.TemporaryDirectory() as folder:
            st.export(trace, Path(folder, file), frames=frames)
        kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # on Linux
        rows.append((name, f"{time.process_time() - start:.0f}", f"{kilobytes / 1000:.0f}"))
    return rows


def main() -> None:
    print(table(("Export", "seconds", "peak MB"), exports()), end="\n\n")
    small = st.explore(st.playground(steps=1000).problem, step=500)
    large = st.explore(st.playground(size=30, radius=12).trace)
    by_hand = st.explore(st.examples.fausett().replace(epochs=8))
    moves = {
        "a step of a 30×30 map": (large, "step", list(range(1000, 1064))),
        "a step of Fausett's example": (by_hand, "step", list(range(2, 31))),
        "a new rate, 1,000 steps on 10×10": (small, "rate", [n / 25 for n in range(1, 21)]),
        "a new radius, 1,000 steps on 10×10": (small, "radius", [n / 4 for n in range(1, 21)]),
    }
    rows = [(name, kernel_time(*move)) for name, move in moves.items()]
    drawing = st.playground(data="drawn", step="last")
    rows += [
        ("drag a sample, by hand", drag_time(st.explore(st.examples.neighbors()), (0.9, 0.8))),
        ("drag a weight, by hand", drag_time(st.explore(st.examples.neighbors()), (0.2, 0.4))),
        ("draw, 2,000 steps on 10×10", drag_time(drawing, (0.2, 0.5))),
        *inspector_times(5_000),
        *inspector_times(50_000),
    ]
    print(table(("In the kernel", "ms"), rows), end="\n\n")
    if not find_chromium():
        print("Chromium is not on PATH, so key presses were not timed.")
        return
    times = key_press_to_frame()
    rows = [(way, f"{ms:.0f}", f"{ms / times[PLAIN]:.2f}") for way, ms in times.items()]
    print(table(("Key press to painted frame, 30×30 map", "ms", "times plain HTML"), rows))
    for picture in ("mesh", "regions"):
        print(f"\nA sample dragged in {picture}: {frames_in_a_drag(picture):.0f} frames a second")


if __name__ == "__main__":
    main()
