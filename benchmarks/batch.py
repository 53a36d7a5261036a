"""Batch training beside XPySom, python-som and R's kohonen: python benchmarks/batch.py

All start from the same weights and shrink the same Gaussian. Each time covers setting up and
training. kohonen times itself inside R, so starting R and passing it the data are free.
"""

import contextlib
import io
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
import python_som
from timing import best_times, table

import somteach as st

with contextlib.redirect_stdout(io.StringIO()):  # it warns that there is no GPU
    from xpysom import XPySom

# samples, features, the map's side, epochs
CASES = [
    (150, 4, 10, 50),
    (2_000, 3, 20, 20),
    (1_797, 64, 10, 20),
    (5_000, 16, 20, 20),
    (20_000, 3, 30, 20),
    (20_000, 64, 20, 10),
    (2_000, 784, 20, 10),
    (20_000, 784, 20, 10),
]
# Where a step has little to do for each unit, which suits somteach least.
FEW_SAMPLES = [(150, 3, 5, 50), (150, 64, 10, 20), (150, 784, 10, 20)]
# Samples × features × units × epochs. Past this, the compiled loops take minutes, and are skipped.
MOST_FOR_LOOPS = 1e10
PEERS = ["XPySom", "python-som", "R kohonen", "python-som with Numba"]

KOHONEN = """
suppressMessages(library(kohonen))
a <- commandArgs(TRUE); n <- as.integer(a[-1])
read <- function(name, rows) matrix(
  readBin(file.path(a[1], name), "double", rows * n[2]), rows, byrow = TRUE)
x <- read("x", n[1]); w <- read("w", n[3]^2)
grid <- somgrid(n[3], n[3], "rectangular", "gaussian")
run <- function() supersom(x, grid, rlen = n[4], radius = c(n[3] / 2, 1), init = w,
  mode = "batch", keep.data = FALSE, normalizeDataLayers = FALSE)
times <- c()
while (sum(times) < 1) {
  begun <- Sys.time(); run(); times <- c(times, as.numeric(Sys.time() - begun, units = "secs"))
}
cat(min(times))
"""


def clustered(count: int, features: int) -> np.ndarray:
    """Ten overlapping clouds, spread along some features more than others, as real data is."""
    rng = np.random.default_rng(0)
    centers = 2 * rng.normal(size=(10, features))
    points = centers[rng.integers(10, size=count)] + rng.normal(size=(count, features))
    return points / np.arange(1, features + 1) ** 0.75


def ours(x: np.ndarray, w: np.ndarray, side: int, epochs: int) -> np.ndarray:
    radius = {"decay": "linear", "start": side / 2, "end": 1}
    keys = {"shape": (side, side), "neighborhood": "gaussian", "radius": radius, "epochs": epochs}
    return st.Problem(model="batch", samples=x, weights=w, **keys).run(progress=False).weights


def xpysom(x: np.ndarray, w: np.ndarray, side: int, epochs: int) -> np.ndarray:
    som = XPySom(side, side, x.shape[1], side / 2, 1, decay_function="linear", std_coeff=1, xp=np)
    som._weights = w.reshape(side, side, -1).copy()
    som.train(x, epochs)
    return som.get_weights().reshape(w.shape)


def python_som_numba(x: np.ndarray, w: np.ndarray, side: int, epochs: int) -> np.ndarray:
    som = python_som.SOM(
        side,
        side,
        x.shape[1],
        neighborhood_radius=side / 2,
        neighborhood_radius_decay=lambda start, t, n: start + (1 - start) * t / (n - 1),
    )
    som._weights = w.reshape(side, side, -1).copy()
    som.train(x, epochs, mode="batch")
    return som.get_weights().reshape(w.shape)


def python_som_plain(x: np.ndarray, w: np.ndarray, side: int, epochs: int) -> np.ndarray:
    """As it installs. It compiles a kernel if it finds Numba, which numbasom brings along."""
    with mock.patch("python_som._som.bmu_kernel", lambda: None):
        return python_som_numba(x, w, side, epochs)


def kohonen_seconds(x: np.ndarray, w: np.ndarray, side: int, epochs: int) -> float | None:
    """None without R and its kohonen package."""
    if not shutil.which("Rscript"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        x.tofile(Path(folder, "x"))
        w.tofile(Path(folder, "w"))
        Path(folder, "run.R").write_text(KOHONEN)
        sizes = map(str, (*x.shape, side, epochs))
        command = ["Rscript", f"{folder}/run.R", folder, *sizes]
        done = subprocess.run(command, capture_output=True, text=True)
    if "no package called" in done.stderr:
        return None
    done.check_returncode()
    return float(done.stdout)


def compare(count: int, features: int, side: int, epochs: int) -> tuple[float, list[float | None]]:
    """Our seconds, and each peer's."""
    x = clustered(count, features)
    w = x[np.random.default_rng(1).choice(count, side * side, replace=False)]
    job = (x, w, side, epochs)
    expected = ours(*job)
    np.testing.assert_allclose(python_som_plain(*job), expected, atol=1e-8)
    # XPySom works in single precision, so a few close calls go another way and runs drift apart.
    assert np.abs(xpysom(x, w, side, 2) - ours(x, w, side, 2)).mean() < 1e-2
    short = x.size * len(w) * epochs <= MOST_FOR_LOOPS
    runs = [ours, xpysom, python_som_plain, *([python_som_numba] if short else [])]
    repeats = 2 if x.size > 1e7 else 5
    times = best_times({run.__name__: partial(run, *job) for run in runs}, repeats)
    kohonen = kohonen_seconds(*job) if short else None
    peers = [times["xpysom"], times["python_som_plain"], kohonen, times.get("python_som_numba")]
    return times["ours"], peers


def report(cases: list[tuple[int, int, int, int]]) -> list[list[float]]:
    """Print a table, and give our lead over each peer in each case."""
    rows, leads = [], []
    for count, features, side, epochs in cases:
        mine, peers = compare(count, features, side, epochs)
        leads.append([peer / mine if peer else np.nan for peer in peers])
        rows.append(
            [
                f"{count:,} × {features}, {side}×{side}, {epochs} epochs",
                f"{mine * 1000:,.1f}",
                *(f"{peer / mine:.1f}×" if peer else "not run" for peer in peers),
            ]
        )
    print(table(["Samples × features, map", "somteach (ms)", *PEERS], rows), end="\n\n")
    summarize(leads, "these rows")
    return leads


def summarize(leads: list[list[float]], which: str) -> None:
    for name, among in ("as they install", np.s_[:, :-1]), ("with Numba too", np.s_[:]):
        least = np.nanmin(np.array(leads)[among], axis=1)
        print(
            f"Against the fastest peer in each of {which}, {name}: "
            f"{np.exp(np.log(least).mean()):.2f}× (geometric mean), {least.min():.2f}× at least."
        )
    print()


def main() -> None:
    summarize(report(CASES) + report(FEW_SAMPLES), "both tables' rows")


if __name__ == "__main__":
    main()
