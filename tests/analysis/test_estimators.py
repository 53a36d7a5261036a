import doctest
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import pairwise_distances
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import somteach as st
from somteach.analysis.estimators import LVQ, SOM, SOMClassifier

X, Y = load_wine(return_X_y=True)


@pytest.mark.parametrize("estimator", [SOM(), SOMClassifier(), LVQ()], ids=repr)
def test_scikit_learns_own_checks_pass(estimator):
    check_estimator(estimator, on_skip=None)


def test_the_examples_hold():
    failed, attempted = doctest.testmod(st.estimators)
    assert attempted and not failed


def test_a_map_is_fits_and_gives_units_and_distances():
    som = SOM(shape=(4, 5), lattice="hexagon").fit(X)
    assert np.array_equal(som.trace_.weights, st.fit(X, (4, 5), lattice="hexagon").weights)
    distances = pairwise_distances(X / X.std(axis=0), som.trace_.weights / X.std(axis=0))
    np.testing.assert_allclose(som.transform(X), distances)
    assert som.predict(X).tolist() == distances.argmin(axis=1).tolist()
    assert som.score(X) == pytest.approx(-distances.min(axis=1).mean())


def test_a_map_works_in_a_pipeline_and_a_search():
    pipeline = make_pipeline(StandardScaler(), SOM(), LogisticRegression(max_iter=1000))
    search = GridSearchCV(pipeline, {"som__shape": [1, (3, 3)]}, cv=3).fit(X, Y)
    assert search.best_params_ == {"som__shape": (3, 3)} and search.best_score_ > 0.9


@pytest.mark.parametrize(
    "estimator",
    [SOMClassifier((4, 4)), *(LVQ(model=model) for model in ("lvq1", "lvq2", "lvq2.1", "lvq3"))],
    ids=repr,
)
def test_wines_are_classified(estimator):
    names = np.array(["barolo", "grignolino", "barbera"])[Y]
    assert cross_val_score(estimator, X, names, cv=3).mean() > 0.85


@pytest.mark.parametrize("estimator", [SOMClassifier(4), LVQ(2)], ids=repr)
def test_every_column_counts_and_rows_may_be_empty(estimator):
    table = pd.DataFrame({"id": np.arange(12.0), "target": [1.0, np.nan] * 6})
    table.loc[12], classes = np.nan, [True] * 9 + [False] * 3 + [True]
    estimator.fit(table, classes)
    assert estimator.trace_.problem.features == ("id", "target")
    assert estimator.predict(table)[[0, 11]].tolist() == [True, False]
    assert estimator.predict_proba(table)[12].sum() == 1


def test_nothing_else_needs_scikit_learn():
    code = (
        "import sys; sys.modules['sklearn'] = None; from somteach import *;"
        "summary(fit([0, 1, 5])); print('fitted'); import somteach; somteach.estimators.SOM"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "fitted\n" and "pip install" in done.stderr
