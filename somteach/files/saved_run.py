"""Saved runs: a NumPy .npz of plain arrays, with the settings as JSON beside them. No pickle."""

import io
import json
import math
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from somteach.core import limits
from somteach.core.errors import InputError
from somteach.core.loop import first_state, laid_out
from somteach.core.numbers import Array
from somteach.core.problem import Problem
from somteach.core.settings import plain
from somteach.core.trace import Trace
from somteach.files.reading import PathLike, open_zip, refuse_newer
from somteach.files.writing import write_atomic, write_new

FORMAT = 1
_HEADER = "somteach.json"
_MATRICES = ("samples", "weights", "top_down")


def save_run(trace: Trace, path: PathLike, overwrite: bool = False) -> None:
    keys = trace.problem.as_written()
    arrays = {key: keys.pop(key) for key in _MATRICES if isinstance(keys.get(key), np.ndarray)}
    arrays |= {
        "order": trace.order,
        "winners": trace.winners,
        "checkpoints": trace.checkpoints,
        "state": trace.state,
    }
    header = {"format": FORMAT, "problem": plain(keys), "interval": trace.interval}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:  # undated, so that equal runs are equal files
        archive.writestr(zipfile.ZipInfo(_HEADER), json.dumps(header))
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                np.save(member, array, allow_pickle=False)
    (write_atomic if overwrite else write_new)(path, file.getvalue())


def read_run(path: PathLike) -> Trace:
    name = Path(path).name
    with open_zip(path, name, limits.RUN_BYTES) as archive:  # which checks what it unpacks to
        if _HEADER not in archive.namelist():
            raise InputError(f"{name} is neither a problem file (.toml) nor a saved run.")
    try:
        with np.load(path, allow_pickle=False) as saved:
            header = json.loads(saved[_HEADER])
            refuse_newer(header["format"], FORMAT, name)
            return _trace(header, saved)
    except InputError:
        raise
    except Exception as error:  # a damaged file can fail anywhere in zipfile, json and NumPy
        raise InputError(f"{name} is a damaged run ({error}). Save it again.") from None


def _trace(header: dict[str, Any], arrays: Mapping[str, Array]) -> Trace:
    """The run, if its arrays fit its problem so that every step can be replayed."""
    matrices = {key: arrays[key] for key in _MATRICES if key in arrays}
    problem = Problem(**header["problem"] | matrices)
    order, winners, interval = arrays["order"], arrays["winners"], header["interval"]
    checkpoints, state = arrays["checkpoints"], arrays["state"]
    steps, shape = len(order), first_state(problem).shape
    per_step = (len(problem.samples),) if problem.kind.family == "batch" else ()
    fits = (
        isinstance(interval, int)
        and interval > 0
        and order.ndim == 1
        and order.dtype.kind == winners.dtype.kind == "i"
        and checkpoints.dtype.kind == state.dtype.kind == "f"
        and winners.shape == (steps, *per_step)
        and 0 <= order.min() <= order.max() < len(problem.samples)
        and (-1 if problem.kind.family in ("pca", "art") else 0) <= winners.min()
        and winners.max() < problem.units
        and checkpoints.shape == (math.ceil(steps / interval), *shape)
        and state.shape == shape
        and np.isfinite(checkpoints).all()
        and np.isfinite(state).all()
    )
    if not fits:
        raise ValueError("its arrays do not fit its problem")
    return Trace(problem, order, winners, interval, checkpoints, laid_out(state))
