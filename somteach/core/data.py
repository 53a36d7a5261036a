"""A data set: the samples, and the names that go with them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from somteach.core.errors import InputError, counted
from somteach.core.numbers import Array, ordinal

_PER_SAMPLE = ("labels", "ids", "groups", "rows")


@dataclass(frozen=True, eq=False, repr=False)
class Data:
    """Samples with their names. It can be used wherever an array of samples can."""

    samples: Array  # one row a sample, NaN where a value is missing
    features: tuple[str, ...] = ()  # x1, x2, ... unless given
    labels: tuple[str, ...] | None = None  # each sample's class
    ids: tuple[str, ...] | None = None  # each sample's own name
    title: str = ""
    notes: tuple[str, ...] = ()  # what was assumed or made up, in words
    image_shape: tuple[int, int] | None = None  # (height, width), if each sample is a picture
    groups: tuple[str, ...] | None = None  # who or what made each sample: a speaker, a font
    rows: tuple[int, ...] | None = None  # each sample's row in the file that it came from

    def __post_init__(self) -> None:
        samples = np.array(self.samples, dtype=float)
        if samples.ndim != 2:
            raise InputError(f"samples has shape {samples.shape}. Give one row for each sample.")
        samples.flags.writeable = False
        count, width = samples.shape
        features = tuple(map(str, self.features)) or tuple(f"x{ordinal(i)}" for i in range(width))
        if len(features) != width:
            raise InputError(f"features has {len(features)} names for {counted(width, 'column')}.")
        object.__setattr__(self, "samples", samples)
        object.__setattr__(self, "features", features)
        for key in _PER_SAMPLE:
            if (values := getattr(self, key)) is None:
                continue
            if len(values) != count:
                raise InputError(f"{key} has {len(values)} entries for {counted(count, 'sample')}.")
            object.__setattr__(self, key, tuple(map(int if key == "rows" else str, values)))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.samples, dtype=dtype, copy=copy)

    def __len__(self) -> int:
        return len(self.samples)

    def __repr__(self) -> str:
        facts = [counted(len(self), "sample"), counted(len(self.features), "feature")]
        if self.labels is not None:
            facts.append(counted(len(set(self.labels)), "label"))
        if missing := int(np.isnan(self.samples).sum()):
            facts.append(counted(missing, "missing value"))
        return "\n".join([f"{self.title or 'Data'}: {', '.join(facts)}", *self.notes])

    @property
    def images(self) -> Array:
        """The samples as pictures, with shape (samples, height, width)."""
        if self.image_shape is None:
            raise InputError(f"The samples of {self.title or 'this data'} are not pictures.")
        return self.samples.reshape(len(self), *self.image_shape)

    def take(self, indices: ArrayLike | slice) -> "Data":
        """The samples at these indices, or where a mask is true, with their names."""
        wanted: Any = indices
        kept = np.atleast_1d(np.arange(len(self))[wanted])
        names: dict[str, Any] = {
            key: [values[i] for i in kept]
            for key in _PER_SAMPLE
            if (values := getattr(self, key)) is not None
        }
        return replace(self, samples=self.samples[kept], **names)

    def split(self, test_share: float = 0.25, seed: int = 0) -> tuple["Data", "Data"]:
        """(train, test), with the same share of each label held out for the test.

        Data with `groups` is split by whole groups, so that a test is on new speakers or fonts.
        """
        if not 0 < test_share < 1:
            raise InputError(f"test_share is {test_share}. Give a share between 0 and 1, as 0.25.")
        rng = np.random.default_rng(seed)
        if self.groups is not None and len(set(self.groups)) > 1:
            held_out = np.isin(self.groups, _share_of(np.unique(self.groups), test_share, rng))
        else:
            labels = np.array(self.labels or [""] * len(self))
            held_out = np.zeros(len(self), dtype=bool)
            for label in np.unique(labels):
                held_out[_share_of(np.flatnonzero(labels == label), test_share, rng)] = True
        if not held_out.any():
            raise InputError("Nothing can be held out: a split needs two samples with one label.")
        return self.take(~held_out), self.take(held_out)


def _share_of(items: Array, share: float, rng: "np.random.Generator") -> Array:
    """A random share of the items: at least one, but never all."""
    count = min(max(1, round(share * len(items))), len(items) - 1)
    return rng.permutation(items)[:count]
