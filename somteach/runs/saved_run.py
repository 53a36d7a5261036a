"""Saved runs: a NumPy .npz of plain arrays, with the settings as JSON beside them. No pickle."""

import io
import json
import math
import zipfile
from collections.abc import Mapping
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from somteach.core.numbers import Array
from somteach.core.problem_data import ProblemData
from somteach.core.settings import plain
from somteach.files.reading import PathLike
from somteach.files.writing import write_atomic, write_new
from somteach.models import MODELS
from somteach.runs.loop import Recording, State, first_state, laid_out

FORMAT = 1
HEADER = "somteach.json"
RUN_ARRAYS = ("order", "winners", "checkpoints", "state")  # any others are the problem's matrices


def save_run(
    keys: dict[str, Any], order: Array, recording: Recording, path: PathLike, overwrite: bool
) -> None:
    arrays = {key: keys.pop(key) for key in list(keys) if isinstance(keys[key], np.ndarray)}
    states = (_joined(recording.checkpoints), _joined([recording.state])[0])
    arrays |= dict(zip(RUN_ARRAYS, (order, recording.winners, *states), strict=True))
    header = {"format": FORMAT, "problem": plain(keys), "interval": recording.interval}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:  # undated, so that equal runs are equal files
        archive.writestr(zipfile.ZipInfo(HEADER), json.dumps(header))
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                np.save(member, array, allow_pickle=False)
    (write_atomic if overwrite else write_new)(path, file.getvalue())


def _joined(states: list[State]) -> Array:
    """A table for each state, with its parts side by side. A short part ends in NaN."""
    rows = max(len(part) for state in states for part in state)
    tables = np.full((len(states), rows, _columns(states[0])[-1].stop), np.nan)
    for table, state in zip(tables, states, strict=True):
        for columns, part in zip(_columns(state), state, strict=True):
            table[: len(part), columns] = part if part.ndim > 1 else part[:, None]
    return tables


def _parted(table: Array, like: State) -> State:
    """The state in such a table. Its parts have the shapes and types of those of `like`."""
    parts = []
    for columns, own in zip(_columns(like), like, strict=True):
        rows = table[~np.isnan(table[:, columns.start]), columns]
        parts.append(rows.reshape(-1, *own.shape[1:]).astype(own.dtype))
    return like._make(parts)


def _columns(state: State) -> list[slice]:
    ends = accumulate((math.prod(part.shape[1:]) for part in state), initial=0)
    return [slice(start, stop) for start, stop in pairwise(ends)]


def recording_in(arrays: Mapping[str, Array], interval: Any, problem: ProblemData) -> Recording:
    """The saved recording, if it fits its problem so that every step can be replayed."""
    order, winners, checkpoints, state = (arrays[name] for name in RUN_ARRAYS)
    start, model = first_state(problem), MODELS[problem.model]
    steps, shape = len(order), _joined([start]).shape[1:]
    if model.grows_to:  # it may have any number of rows, and NaN fills those that are not used
        rows_fit = checkpoints.shape[2:] == state.shape[1:] == shape[1:]
        are_numbers = not (np.isinf(checkpoints).any() or np.isinf(state).any())
    else:
        rows_fit = checkpoints.shape[1:] == state.shape == shape
        are_numbers = bool(np.isfinite(checkpoints).all() and np.isfinite(state).all())
    fits = (
        isinstance(interval, int)
        and interval > 0
        and order.ndim == 1
        and order.dtype.kind == winners.dtype.kind == "i"
        and checkpoints.dtype.kind == state.dtype.kind == "f"
        and winners.shape == ((steps, len(problem.samples)) if model.all_samples else (steps,))
        and 0 <= order.min() <= order.max() < len(problem.samples)
        and (0 if model.has_prototypes else -1) <= winners.min()
        and winners.max() < (model.grows_to(problem) if model.grows_to else problem.units)
        and len(checkpoints) == math.ceil(steps / interval)
        and rows_fit
        and are_numbers
    )
    if not fits:
        raise ValueError("its arrays do not fit its problem")
    states = [_parted(table, start) for table in checkpoints]
    return Recording(winners, interval, states, laid_out(_parted(state, start)))
