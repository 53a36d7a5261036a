"""Whether samples fall into clusters at all, as any method will cut up noise; and if so, which.

Samples are clustered if, for some k, k-means fits them clearly better than it fits noise of the
same covariance (as in the gap statistic), and there is a valley between two of those clusters.
The second test is for a skewed cloud, which passes the first without having any gaps.
A plain gap in one of a few features is enough by itself: once scaled, k-means easily misses it.
"""

from collections.abc import Collection, Iterator
from itertools import combinations

import numpy as np

from somteach.core.chunks import chunks
from somteach.core.numbers import Array
from somteach.runs.problem import Problem

MOST_CLUSTERS = 12  # more than this cannot be told apart by color
MOST_SAMPLES, MOST_AXES = 1_000, 12  # that are looked at
NOISE_TABLES = 12  # Gaussian ones, and as many that are uniform in a box
FEW_FEATURES = 10  # among more, a gap in just one hardly shows on a map
BETTER_FIT, DEEP_VALLEY, PLAIN_GAP = 3.5, 2.0, 4.0  # in standard errors


def most_clusters(problem: Problem) -> int:
    """The most clusters that the problem's scaled samples give reason for: 1 if they have none."""
    rng, samples = np.random.default_rng(0), problem.samples
    some = samples[rng.permutation(len(samples))[:MOST_SAMPLES]]
    if len(some) < 6 or not np.any(np.fmax.reduce(some) > np.fmin.reduce(some)):
        return 1
    points = problem.network.scaled(np.column_stack([_continuous(f, rng) for f in some.T]))
    if _part_better_than_noise(points, rng):
        return MOST_CLUSTERS
    return 1 + max(map(_gaps, points.T)) if points.shape[1] <= FEW_FEATURES else 1


def _part_better_than_noise(points: Array, rng: np.random.Generator) -> bool:
    axes, spreads, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    spreads = spreads[: min(MOST_AXES, len(points) // 3)] / spreads[0]
    points = axes[:, : len(spreads)] * spreads

    size = (NOISE_TABLES, *points.shape)
    noise = _whitened(np.concatenate([rng.normal(size=size), rng.uniform(size=size)])) * spreads
    for clusters, errors in _k_means(np.concatenate([[points], noise]), rng):
        of_noise = np.log(errors[1:]).reshape(2, NOISE_TABLES)
        limit = np.min(of_noise.mean(axis=1) - BETTER_FIT * of_noise.std(axis=1, ddof=1))
        pairs = combinations((points[clusters[0] == c] for c in np.unique(clusters[0])), 2)
        if errors[0] < np.exp(limit) and any(_has_valley(points, *pair) for pair in pairs):
            return True
    return False


def _continuous(feature: Array, rng: np.random.Generator) -> Array:
    """A feature without missing values, and without the gaps that rounding leaves (1, 2, 3)."""
    known = feature[~np.isnan(feature)]
    steps = np.diff(np.unique(known))
    if not len(steps):
        return np.zeros(len(feature))
    filled = np.where(np.isnan(feature), rng.choice(known, len(feature)), feature)
    blurred = filled + min(steps.min(), 1) * rng.uniform(-0.5, 0.5, len(feature))
    return blurred * known.std() / blurred.std()


def _gaps(feature: Array) -> int:
    """How many stretches of the feature's histogram are far lower than a bar on each side."""
    found = []
    for bars in (3, 7, 15):
        counts, _ = np.histogram(feature, bars)
        peaks = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
        low = _dip(peaks, counts) > PLAIN_GAP
        found.append(int(np.sum(low[1:] & ~low[:-1])))
    return max(found)


def _dip(peak: Array, valley: Array) -> Array:
    """How far one count is below another, in standard errors."""
    return (peak - valley) / np.sqrt(np.maximum(peak + valley, 1))


def _whitened(tables: Array) -> Array:
    """Each table with its columns centered, of length 1 and uncorrelated."""
    u, _, vt = np.linalg.svd(tables - tables.mean(axis=1, keepdims=True), full_matrices=False)
    return u @ vt


def _k_means(tables: Array, rng: np.random.Generator) -> Iterator[tuple[Array, Array]]:
    """For k = 2, 3, ...: the clusters of every table's rows, and each table's squared error."""
    count = tables.shape[1]
    lengths = np.sum(tables**2, axis=2, keepdims=True)

    def squared_distances(centers: Array) -> Array:
        return lengths - 2 * tables @ centers.mT + np.sum(centers**2, axis=2)[:, None]

    centers, errors = tables.mean(axis=1, keepdims=True), lengths
    for k in range(2, min(MOST_CLUSTERS, count // 3) + 1):
        # The new center starts on whichever of some rows lowers the error most.
        candidates = tables[:, rng.permutation(count)[:40]]
        best = np.minimum(squared_distances(candidates), errors).sum(axis=1).argmin(axis=1)
        centers = np.hstack([centers, candidates[np.arange(len(tables)), best, None]])
        for _ in range(6):
            members = np.eye(k)[squared_distances(centers).argmin(axis=2)].mT
            centers = members @ tables / np.maximum(members.sum(axis=2, keepdims=True), 1)
        distances = squared_distances(centers)
        errors = distances.min(axis=2, keepdims=True)
        yield distances.argmin(axis=2), errors.sum(axis=(1, 2))


def _has_valley(points: Array, first: Array, second: Array) -> bool:
    """Whether clearly fewer points lie midway between two clusters than at either."""
    start, span = first.mean(axis=0), second.mean(axis=0) - first.mean(axis=0)

    def along_and_aside(x: Array) -> tuple[Array, Array]:
        along = (x - start) @ span / (span @ span)  # 0 at one center, and 1 at the other
        return along, np.linalg.norm(x - start - along[:, None] * span, axis=1)

    width = max(np.quantile(along_and_aside(group)[1], 0.9) for group in (first, second)) + 1e-9
    along, aside = along_and_aside(points)
    in_line = along[aside <= width]
    at_first, midway, at_second = (np.sum(abs(in_line - place) < 0.2) for place in (0, 0.5, 1))
    return bool(_dip(np.minimum(at_first, at_second), midway) > DEEP_VALLEY)


def ward(points: Array, sizes: Array, spreads: Array, counts: Collection[int]) -> Array:
    """Each point's cluster by Ward's method, for whichever of the counts has the best silhouette.

    A point stands for `sizes` samples, which lie at a mean squared distance of `spreads` from it.
    With no count that can be met, all are one cluster.
    """
    points, clusters, cuts = points - points.mean(axis=0), np.arange(len(points)), []
    for done, (_, first, second) in enumerate(sorted(_merges(points, sizes))):
        if len(points) - done in counts:
            cuts.append(np.unique(clusters, return_inverse=True)[1])
        clusters[clusters == clusters[second]] = clusters[first]
    if len(cuts) < 2:
        return cuts[0] if cuts else np.zeros_like(clusters)
    return max(reversed(cuts), key=lambda cut: silhouette(points, sizes, spreads, cut))


def _merges(points: Array, sizes: Array) -> Iterator[tuple[float, int, int]]:
    """The spread that each merge adds, and a point from each of its two clusters.

    Following nearest neighbors until two are each other's needs no table of all the pairs.
    """
    centers, sizes = points.copy(), sizes.astype(float)
    merged = np.zeros(len(points), dtype=bool)
    chain: list[int] = []
    while np.count_nonzero(~merged) > 1:
        chain = chain or [int(merged.argmin())]
        last = chain[-1]
        gap = centers - centers[last]
        costs = np.einsum("ij,ij->i", gap, gap) * (sizes * sizes[last] / (sizes + sizes[last]))
        costs[merged] = costs[last] = np.inf
        if len(chain) == 1 or costs.min() < costs[chain[-2]]:
            chain.append(int(costs.argmin()))
            continue
        *chain, other, _ = chain
        yield costs[other], last, other
        sizes[last] += sizes[other]
        centers[last] += gap[other] * sizes[other] / sizes[last]
        merged[other] = True


def silhouette(points: Array, sizes: Array, spreads: Array, clusters: Array) -> float:
    """How much nearer a sample is to its own cluster than to the next.

    The mean of (b − a) / max(a, b), where a and b are its mean distances to those two clusters.
    Without the spreads, a would be 0 wherever a cluster is one point, and the most would be best.
    """
    lengths = np.sum(points**2, axis=1) + spreads
    members = np.eye(clusters.max() + 1)[clusters] * sizes[:, None]  # points × clusters
    totals, counts = np.empty(members.shape), members.sum(axis=0)
    for part in chunks(len(points), len(points)):
        squares = lengths[part, None] - 2 * points[part] @ points.T + lengths
        totals[part] = np.sqrt(np.maximum(squares, 0)) @ members
    a = (totals[members > 0] - np.sqrt(2 * spreads)) / np.maximum(counts[clusters] - 1, 1)
    b = np.where(members > 0, np.inf, totals / counts).min(axis=1)
    widths = np.where(counts[clusters] > 1, b - a, 0) / np.maximum(np.maximum(a, b), 1e-300)
    return float(np.average(widths, weights=sizes))
