"""Reading what a picture is given: a run or its samples, some features, the shape of its images."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from somteach.analysis.tables import as_data
from somteach.core.data import Data
from somteach.core.errors import InputError, choice, counted
from somteach.core.matrices import as_rows
from somteach.core.numbers import index_of
from somteach.core.settings import sequence, whole
from somteach.runs.problem import Problem
from somteach.runs.trace import Trace

Features = str | int | Sequence[str | int] | None


def as_trace(source: Any) -> Trace:
    if isinstance(source, Trace):
        return source
    advice = "problem.run()" if isinstance(source, Problem) else "st.fit(data) or problem.run()"
    raise InputError(f"This needs a finished run, not a {type(source).__name__}. Give it {advice}.")


def data_of(source: Any, labels: Any = None) -> Data:
    """The samples of a Trace or a Problem, or any that `fit` takes, with these labels if given."""
    if isinstance(source, Trace):
        source = source.problem
    if isinstance(source, Problem):
        source = Data(source.samples, source.features, source.labels or None, title=source.title)
    if isinstance(source, np.ndarray | list | tuple):  # no column is taken for an id
        source = Data(as_rows("samples", source, missing_allowed=True, empty_rows_allowed=True))
    return as_data(source, labels=labels)


def feature_indices(features: Features, names: tuple[str, ...]) -> list[int]:
    """The indices of one feature or several, each given by its name or by its number, from 1."""

    def index(feature: Any) -> int:
        if not isinstance(feature, str):
            return index_of(whole("The feature's number", feature, 1, len(names)))
        return names.index(feature if feature in names else choice("The feature", feature, names))

    wanted = [features] if np.isscalar(features) else sequence("features", features, '["x1", 2]')
    return [index(feature) for feature in wanted]


def is_color(problem: Problem) -> bool:
    return [name.lower() for name in problem.features] == ["red", "green", "blue"]


def pixel_shape(names: tuple[str, ...]) -> tuple[int, int] | None:
    """The (height, width) of a data set's pictures: its last feature is named "pixel 8,8"."""
    last = re.fullmatch(r"pixel (\d+),(\d+)", names[-1])
    if last is None or int(last[1]) * int(last[2]) != len(names):
        return None
    return int(last[1]), int(last[2])


def image_shape(shape: Any, features: int) -> tuple[int, int]:
    """A (height, width) that holds exactly so many features. Without one, they must be a square."""
    if shape is None:
        sides, wanted = [math.isqrt(features)] * 2, "a square picture"
    else:
        sides = [whole("shape", side) for side in sequence("shape", shape, "(8, 8)")]
        wanted = f"a picture of {'×'.join(map(str, sides))}"
    if len(sides) != 2 or math.prod(sides) != features:
        raise InputError(
            f"{counted(features, 'feature')} do not make {wanted}. "
            f"Give shape=(height, width), with height × width = {features:,}."
        )
    return sides[0], sides[1]
