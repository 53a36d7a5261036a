"""`fit` as scikit-learn estimators, for pipelines and searches. Each keeps its run in `trace_`."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from somteach.analysis.fit import fit
from somteach.analysis.measures import quantization_error
from somteach.analysis.placement import place
from somteach.core.data import Data
from somteach.core.numbers import Array
from somteach.core.settings import whole
from somteach.runs.keys import KEYS

try:
    from sklearn import base
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError('st.estimators needs: pip install "scikit-learn>=1.6"') from error

__all__ = ["LVQ", "SOM", "SOMClassifier"]


# The fields of these dataclasses are the estimators' parameters.
@dataclass(eq=False, repr=False, kw_only=True)
class _Estimator(base.BaseEstimator):
    model: str | None = None
    scale: str = "standard"
    rate: Any = None
    epochs: int | None = None
    random_state: Any = None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _train(self, samples: Array, labels: Any = None, **keys: Any) -> None:
        keys |= {key: value for key, value in self.get_params().items() if key in KEYS}
        seed = self.random_state
        seed = seed.randint(10**6) if isinstance(seed, np.random.RandomState) else seed
        data = Data(samples, tuple(getattr(self, "feature_names_in_", ())), labels)
        self.trace_ = fit(data, seed=seed, **keys)  # as Data, every column is a feature

    def _new_samples(self, X: Any) -> Array:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, ensure_all_finite="allow-nan")


@dataclass(eq=False, repr=False)
class _Map(_Estimator):
    shape: Any = None
    lattice: str | None = None
    neighborhood: Any = None
    radius: Any = None


class _Classifier(base.ClassifierMixin, _Estimator):
    _votes: Array  # of each unit, for each class

    def _labeled_samples(self, X: Any, y: Any) -> tuple[Array, Array]:
        """The samples, and the index of each one's class."""
        samples, y = validate_data(self, X, y, ensure_all_finite="allow-nan")
        check_classification_targets(y)
        self.classes_, indices = np.unique(y, return_inverse=True)
        return samples, indices

    def predict_proba(self, X: Any) -> Array:
        """Each class's share of the winning unit, or of the whole map if a row has no values."""
        samples, has_class = self._new_samples(X), self._votes.sum(axis=1) > 0
        placed = place(self.trace_, samples, among=has_class)
        votes = np.tile(self._votes.sum(axis=0), (len(samples), 1))
        votes[placed.has_place] = self._votes[has_class][placed.winners]
        return votes / votes.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> Array:
        """The class of the nearest unit that has one."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


class SOM(base.ClassNamePrefixFeaturesOutMixin, base.TransformerMixin, _Map):
    """A self-organizing map. It predicts a sample's unit, and transforms it into its distances.

    Parameters
    ----------
    shape, lattice, neighborhood, radius, model, scale, rate, epochs : optional
        As for `st.fit`, which chooses those that are None.
    random_state : int or RandomState, optional
        The seed. Without one, too, the same samples always give the same map.

    Attributes
    ----------
    trace_ : Trace
        The run, for `st.plot`, `st.maps` and `st.summary`.

    Examples
    --------
    >>> import somteach as st
    >>> st.estimators.SOM((3, 4)).fit_transform(st.datasets.iris().samples).shape
    (150, 12)
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        """Train the map on the rows of X. `y` is ignored."""
        self._train(validate_data(self, X, ensure_all_finite="allow-nan"))
        self._n_features_out = len(self.trace_.weights)
        return self

    def predict(self, X: Any) -> Array:
        """The index of each row's unit, or -1 for a row with no values."""
        samples = self._new_samples(X)
        return self.trace_.predict(samples)

    def fit_predict(self, X: Any, y: Any = None) -> Array:
        """`fit`, then `predict`."""
        return self.fit(X).predict(X)

    def transform(self, X: Any) -> Array:
        """Each row's distance from every unit, in scaled units: rows × units."""
        samples = self._new_samples(X)
        placed = place(self.trace_, samples)
        columns = [placed.distances_to(unit) for unit in range(len(placed.weights))]
        return placed.per_sample(np.column_stack(columns))

    def score(self, X: Any, y: Any = None) -> float:
        """Minus the quantization error, as a search looks for the highest score."""
        samples = self._new_samples(X)
        return -quantization_error(self.trace_, samples)


class SOMClassifier(_Classifier, _Map):
    """A map, trained without the classes, whose units then take those of the samples they win.

    Parameters
    ----------
    shape, lattice, neighborhood, radius, model, scale, rate, epochs, random_state : optional
        As for `SOM`.

    Attributes
    ----------
    trace_ : Trace
        The run, with the classes as its labels.
    classes_ : ndarray
        The classes, in the order of the columns of `predict_proba`.

    Examples
    --------
    >>> import somteach as st
    >>> st.estimators.SOMClassifier(2).fit([[0], [1], [9]], [7, 7, 8]).predict([[6]]).tolist()
    [8]
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Train the map on the rows of X, and count the classes y on each unit."""
        samples, indices = self._labeled_samples(X, y)
        self._train(samples, self.classes_[indices])
        placed = place(self.trace_, samples)
        self._votes = np.zeros((len(placed.weights), len(self.classes_)))
        np.add.at(self._votes, (placed.winners, indices[placed.has_place]), 1)
        return self


@dataclass(eq=False, repr=False)
class LVQ(_Classifier):
    """Learning vector quantization: units that each have a class, and learn from the labels.

    Parameters
    ----------
    units_per_class : int, default 3
        Each starts on a sample of its class, so a class with fewer samples gets fewer.
    model : {"lvq1", "lvq2", "lvq2.1", "lvq3"}, default "lvq1"
        The rule.
    scale, rate, epochs, random_state : optional
        As for `SOM`.

    Attributes
    ----------
    trace_, classes_
        As for `SOMClassifier`.

    Examples
    --------
    >>> import somteach as st
    >>> st.estimators.LVQ(1).fit([[0], [1], [9]], ["a", "a", "b"]).predict([[6]]).tolist()
    ['b']
    """

    units_per_class: int = 3

    def fit(self, X: Any, y: Any) -> Self:
        """Train the units on the rows of X and their classes y."""
        samples, indices = self._labeled_samples(X, y)
        counts = np.minimum(np.bincount(indices), whole("units_per_class", self.units_per_class))
        unit_labels = self.classes_.repeat(counts).tolist()
        self._train(samples, self.classes_[indices], unit_labels=unit_labels)
        self._votes = np.eye(len(counts)).repeat(counts, axis=0)
        return self
