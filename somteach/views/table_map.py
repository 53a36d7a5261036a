"""`somteach map`: a map of a user's own table, saved as a folder of results."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from somteach.analysis import maps
from somteach.analysis.fit import fit
from somteach.analysis.labels import classes_of
from somteach.analysis.placement import place
from somteach.analysis.summary import summary
from somteach.core import limits
from somteach.core.data import Data
from somteach.core.errors import InputError, listed
from somteach.core.matrices import empty_rows
from somteach.core.numbers import Array, ordinal
from somteach.core.settings import whole
from somteach.explain import render
from somteach.explain.blocks import Block, Text
from somteach.files.data_layout import data_table
from somteach.files.data_table import read_data
from somteach.files.reading import as_path
from somteach.files.writing import csv_bytes, write_new
from somteach.runs.trace import Trace
from somteach.views.pictures.map_folder import checked_format, save_map_pictures

TRAINING_ROWS = 30_000  # over 30 for each unit of the largest map that fit chooses
_READING_OPTIONS = ("label", "id", "decimal", "keep", "drop", "encode")
Columns = list[tuple[str, Any]]  # a list, as a user's feature may share a name with one of ours


def map_table(
    table: str | Path,
    out: str | Path | None = None,
    clusters: int | None = None,
    header: str | None = None,
    format: str = "png",
    dpi: int = 100,
    **options: Any,
) -> list[Block]:
    """Fit a map to a table, write its results into a new folder, and return the summary.

    `options` are those of `read_data` and `fit`.
    """
    folder = _empty_folder(table, out)
    if clusters is not None:
        whole("--clusters", clusters, 1, limits.UNITS)
    format, dpi = checked_format(format, dpi)
    typed = data_table(table, None if header is None else header == "yes")
    reading = {key: options.pop(key, None) for key in _READING_OPTIONS}
    data = read_data(typed, keep_empty=True, **reading)
    trace = fit(_training_rows(data), **options)
    blocks = summary(trace, clusters).blocks
    places, placed = _places(trace, clusters), place(trace, data)

    own = [
        (column.name, column.with_points() if column.name in data.features else column.cells)
        for column in typed.columns
        if column.heading or column.kind != "no values"
    ]
    found = [(name, placed.of_winners(values, blank="")) for name, values in places]
    found += [("distance", _digits(placed.per_sample(placed.distances_to_winners()), 6))]
    row, *found = _renamed([("row", typed.rows), *found], {name.casefold() for name, _ in own})
    _write(folder / "rows.csv", [row, *own, *found], len(data))

    units = [*places, ("hits", np.bincount(placed.winners, minlength=len(trace.weights)))]
    if classes_of(trace.problem.labels):
        units.append(("label", maps.unit_labels(trace)))
    units += zip(data.features, (_digits(w, 12) for w in trace.weights.T), strict=True)
    _write(folder / "units.csv", units, len(trace.weights))

    write_new(folder / "summary.txt", render(blocks, "text"))
    trace.save(folder / "run.npz")
    pictures = save_map_pictures(trace, folder, clusters, format, dpi)
    written = (
        f"{folder} has rows.csv (your table, with each row's unit and cluster), units.csv (each "
        "unit's weights), summary.txt and run.npz (open it in Python with somteach.load). "
        f"The pictures are {listed(picture.name for picture in pictures)}."
    )
    return [*blocks, Text(written, "Saved.", "good")]


def _empty_folder(table: str | Path, out: str | Path | None) -> Path:
    """The folder asked for if nothing is in it, or the first free one named after the table."""
    if out is None:
        first = f"{Path(table).stem}-map"
        names = chain([first], (f"{first}-{number}" for number in count(2)))
        return Path(next(name for name in names if not os.path.lexists(name)))
    folder = as_path(out)
    if os.path.lexists(folder) and (not folder.is_dir() or any(folder.glob("[!.]*"))):
        raise InputError(f"{out} already exists and was kept. Give --out a new or empty folder.")
    return folder


def _training_rows(data: Data) -> Data:
    """All of a table, or a random part of a long one: more rows would hardly change the map."""
    (full,) = np.nonzero(~empty_rows(data.samples))
    if len(full) <= TRAINING_ROWS:
        return data
    # A column that is nearly all blank must still have a value.
    needed = np.unique(np.isnan(data.samples).argmin(axis=0))
    others = np.random.default_rng(0).permutation(np.setdiff1d(full, needed, assume_unique=True))
    some = data.take(np.sort(np.concatenate([needed, others])[:TRAINING_ROWS]))
    note = (
        f"These were drawn at random from the {len(full):,} rows with values. This summary and "
        "the pictures describe them; rows.csv, and the hits in units.csv, cover every row."
    )
    return replace(some, notes=(note, *data.notes))


def _places(trace: Trace, clusters: int | None) -> Columns:
    """Each unit's number, its place on a lattice that has rows, and its cluster, all from 1."""
    cells = trace.problem.grid.cells.T
    axes = ("map_layer", "map_row", "map_column")[-len(cells) :] if len(cells) > 1 else ()
    indices = {"unit": np.arange(len(trace.weights)), **dict(zip(axes, cells, strict=False))}
    indices["cluster"] = maps.unit_clusters(trace, clusters)
    return [(name, ordinal(values)) for name, values in indices.items()]


def _digits(values: Array, digits: int) -> Iterator[float]:
    return (float(f"{value:.{digits}g}") for value in values)


def _renamed(columns: Columns, taken: set[str]) -> Iterator[tuple[str, Any]]:
    """Our columns, with som_ before any name that the table has too."""
    for name, values in columns:
        while name in taken:
            name = f"som_{name}"
        yield name, values


def _write(path: Path, columns: Columns, length: int) -> None:
    header, values = zip(*columns, strict=True)
    rows = tqdm(
        zip(*values, strict=True), "Saving", total=length, leave=False, delay=1, unit=" rows"
    )
    write_new(path, csv_bytes(chain([header], rows)))
