"""A map in a beginner's words: what was chosen for it, and how far it can be trusted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from somteach.analysis import maps, measures
from somteach.analysis.clustering import most_clusters
from somteach.analysis.labels import classes_of
from somteach.analysis.placement import prototypes, squared_errors
from somteach.core.errors import counted, listed
from somteach.core.network import SCALED_BY
from somteach.core.numbers import Array, fixed
from somteach.explain import bundle, render
from somteach.explain.blocks import Block, Heading, Text
from somteach.runs.problem import Problem
from somteach.runs.trace import Trace

WELL_ORDERED, MOSTLY_ORDERED = 0.1, 0.2  # the most topographic error, on unseen samples too
TWISTED = 0.1  # of the map's area
_STARTED = {
    "pca": "spread along the directions in which the samples vary most",
    "random": "at random",
    "samples": "at some of the samples",
    "given": "at the weights given",
}


@dataclass(frozen=True, repr=False)
class MapSummary:
    """Paragraphs that print as text, and show formatted in a notebook."""

    blocks: Sequence[Block]

    def __repr__(self) -> str:
        return render(self.blocks, "text")

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return bundle(self.blocks)


def summary(trace: Trace, clusters: int | None = None) -> MapSummary:
    """What a map was trained on, how well it fits, whether it is ordered, and its clusters.

    To measure order on unseen samples, this repeats the run up to five times.

    Parameters
    ----------
    trace : Trace
        A finished run, from `fit` or `Problem.run`.
    clusters : int, optional
        How many clusters to cut the map into. By default, as many as the samples clearly have.

    Returns
    -------
    MapSummary
        Print it, or leave it as the last line of a notebook cell.

    Examples
    --------
    >>> import somteach as st
    >>> "no clear clusters" in str(st.summary(st.fit(st.datasets.square(200))))
    True
    """
    prototypes(trace)
    problem, remarks = trace.problem, trace.table.notes if hasattr(trace, "table") else ()
    paragraphs = [
        Heading(f"A map of {problem.title}" if problem.title else problem.kind.title, 1),
        Text(" ".join([_data(problem), *remarks]), "Data."),
        Text(_scaling(problem), "Scaling."),
        Text(" ".join(_training(trace)), "Training."),
        Text(_fit(trace), "Fit."),
        _order(trace) if problem.takes("lattice") else None,
        Text(_clusters(trace, clusters), "Clusters."),
        Text(_purity(trace), "Labels.") if classes_of(problem.labels) else None,
        *(Text(note, "Note.", "warning") for note in trace.notes),
    ]
    return MapSummary([block for block in paragraphs if block])


def _data(problem: Problem) -> str:
    samples, features = problem.samples.shape
    text = f"{counted(samples, 'sample')} of {counted(features, 'feature')}"
    text += f": {listed(problem.feature_names, most=40)}."
    missing = int(np.isnan(problem.samples).sum())
    return f"{text} The map skips {counted(missing, 'missing value')}." if missing else text


def _scaling(problem: Problem) -> str:
    if problem.scale not in SCALED_BY:
        return "The features are not scaled, so those with large numbers count the most."
    return (
        "The features are scaled to count equally: distances divide each one by its "
        f"{SCALED_BY[problem.scale]}. Weights and pictures keep the original units."
    )


def _training(trace: Trace) -> Iterator[str]:
    problem, is_online = trace.problem, trace.problem.takes("rate")
    ordering = getattr(trace, "ordering", None)
    yield counted(problem.units, "unit")
    if problem.takes("lattice"):
        yield f"({problem.grid})"
    yield f"started {_STARTED[(ordering or trace).problem.start]},"
    if problem.kind.grows_to:
        yield f"grew to {len(trace.weights):,},"
    if ordering:
        yield f"were put in order by {len(ordering):,} steps with one sample each,"
    yield f"and learned for {counted(len(trace), 'step' if is_online else 'batch step')},"
    yield "each with one sample." if is_online else "each with all the samples."
    if problem.takes("lattice") and problem.takes("radius"):
        name = "Gaussian" if problem.neighborhood == "gaussian" else f'"{problem.neighborhood}"'
        yield f"The neighborhood was {name}, and its radius {_course(trace.radii)}."
    elif problem.takes("lattice") and not isinstance(problem.neighborhood, str):
        yield f"The neighborhood was h = {listed(f'{h:g}' for h in problem.neighborhood)}."
    if is_online:
        yield f"The learning rate {_course(trace.rates)}."


def _course(values: Array) -> str:
    first, last = map(_short, values[[0, -1]])
    return f"stayed at {first}" if first == last else f"went from {first} to {last}"


def _fit(trace: Trace) -> str:
    problem = trace.problem
    values = np.count_nonzero(~np.isnan(problem.samples))
    gap = np.sqrt(squared_errors(trace).sum() / values)
    spread = np.sqrt(np.nanmean(np.nanvar(problem.network.scaled(problem.samples), axis=0)))
    error = measures.quantization_error(trace)
    if gap < 1e-6 * spread:  # float error, with a unit on every sample
        gap = error = 0
    unit = f" {SCALED_BY[problem.scale]}s" if problem.scale in SCALED_BY else ""
    return (
        f"The samples land on {counted(int(np.count_nonzero(maps.hits(trace))), 'unit')}. "
        f"Per feature, a sample is typically {_short(gap)}{unit} from its unit, against "
        f"{_short(spread)} from the mean of all the samples. The quantization error, which "
        f"takes the features together, is {error:.3g}."
    )


def _order(trace: Trace) -> Text:
    own, unseen = measures.topographic_error(trace), measures.held_out_topographic_error(trace)
    found = (
        "The topographic error is the share of samples whose two best units are not neighbors. "
        f"It is {_percent(own)} on the map's own samples"
    )
    if np.isnan(unseen):
        return Text(f"{found}, which are too few to say whether the map is ordered.", "Order.")
    found += f", and {_percent(unseen)} on unseen ones, held out of repeats of the run."
    error = max(own, unseen)
    if (turned := measures.twist(trace)) > TWISTED:
        verdict = f"The map is twisted: {_percent(turned)} of it is a mirror image of the rest."
    elif error > MOSTLY_ORDERED:
        verdict = "The map has folds, so similar samples can lie far apart."
    elif error > WELL_ORDERED:
        return Text(f"{found} The map is mostly ordered, with some folds.", "Order.")
    else:
        return Text(f"{found} The map is well ordered.", "Order.")
    return Text(f"{found} {verdict} {_cure(trace, own)}", "Order.", "warning")


def _cure(trace: Trace, own_error: float) -> str:
    """The likeliest cause of a disordered map, and what to change."""
    problem, radii = trace.problem, trace.radii
    if not problem.takes("radius"):
        return 'A table of h never shrinks. Try neighborhood = "gaussian", with a falling radius.'
    if radii.max() < max(problem.shape) / 4 and not getattr(trace, "ordering", None):
        return (
            f"The radius was never above {_short(radii.max())}, too narrow to order this map. "
            f"Start it at about {_short(max(problem.shape) / 2)}, and let it shrink."
        )
    if len(trace) < 10 * problem.units and problem.takes("rate"):
        return f"The run is short for {counted(problem.units, 'unit')}. Train it for more steps."
    if own_error > WELL_ORDERED and radii[-1] < 0.5:
        return f"The radius ended at {_short(radii[-1])}. One that ends near 1 folds the map less."
    if len(problem.samples) < 5 * problem.units:
        return "With so few samples to a unit, the map bends to fit each. A smaller map folds less."
    return "Try a radius that starts wider and ends wider, or another seed."


def _clusters(trace: Trace, asked: int | None) -> str:
    sizes = np.bincount(maps.sample_clusters(trace, asked)).tolist()
    no_clusters = "The samples have no clear clusters: they part no better than noise does."
    if not asked and len(sizes) == 1:
        if most_clusters(trace.problem) == 1:
            return f"{no_clusters} Groups that overlap look like this too."
        return "All the samples land on one unit, so the map shows no clusters."
    samples = listed(f"{size:,}" for size in sizes) + (" sample" if sizes == [1] else " samples")
    found = f"{counted(len(sizes), 'cluster')}, of {samples}."
    if not asked:
        return f"The samples part clearly better than noise does. The clearest cut has {found}"
    cut = f"As asked, the map is cut into {found}"
    return cut if most_clusters(trace.problem) > 1 else f"{cut} {no_clusters}"


def _purity(trace: Trace) -> str:
    text = (
        f"{_percent(measures.purity(trace))} of the samples have the most common label on their "
        f"unit (the purity). By chance, with the labels shuffled, "
        f"{_percent(measures.chance_purity(trace))} would."
    )
    return text if trace.problem.unit_labels else f"{text} The labels played no part in training."


def _short(value: float) -> str:
    """To two significant figures."""
    return f"{float(f'{value:.2g}'):g}"


def _percent(share: float) -> str:
    return f"{fixed(100 * share, 1).removesuffix('.0')}%"
