"""The other results that honest people get, by rounding partway along a line.

Each function yields a stage's figures once for each way, with the parts rounded to `decimals`.
The `usual` ways are tried with every mistake too. The `other` ways would let too many mistakes fit
by chance, and serve only to accept a figure. Throughout, `r` rounds.
"""

from collections.abc import Callable, Iterator

import numpy as np

from somteach.checking.expected import formulas
from somteach.checking.expected.formulas import as_column, divided_by, length_of, measured
from somteach.checking.expected.habits import for_each_chain, rounded
from somteach.checking.expected.working import Working
from somteach.core.distances import inner
from somteach.core.numbers import Array, round_by_hand
from somteach.core.rules.pca import DECAYS
from somteach.core.schedules import phase_at

Results = Iterator[Array]
Round = Callable[[Array], Array]
PRINTED_DECIMALS = 4  # of the features' scales, in a problem's statement
MOST_BY_HAND = 200  # samples in a batch step, or changes of a rate


def _to(decimals: int) -> Round:
    # Float error goes first, so that a difference which ends in a half is seen to.
    return lambda values: round_by_hand(values.round(13), decimals)


def usual_scores(work: Working, decimals: int) -> Results:
    """Each square or product is rounded before they are added up."""
    return _from_rounded_terms(work, *measured(work), _to(decimals))


def _from_rounded_terms(work: Working, x: Array, w: Array, r: Round) -> Results:
    if work.measure == "cosine":
        top, bottom = r(inner(x, w)), r(length_of(x)) * r(length_of(w))
        yield as_column(1 - top / bottom, work.power)
        yield as_column(1 - top / r(bottom), work.power)
    elif work.measure in ("squared", "euclidean", "dot"):
        terms = x * w if work.measure == "dot" else (x - w) ** 2
        power = work.power / (2 if work.measure == "euclidean" else 1)
        yield as_column(r(terms).sum(axis=-1), power)
        if power < 1:  # only the sum is rounded, before its root is taken
            yield as_column(r(terms.sum(axis=-1)), power)


def other_scores(work: Working, decimals: int) -> Results:
    """The scales, the values or their differences are rounded first."""
    r, measure, exact = _to(decimals), formulas.MEASURES[work.measure], work.net.scales
    for scales in [None] if exact is None else [exact, _to(PRINTED_DECIMALS)(exact), r(exact)]:
        x, w = measured(work, scales)
        operands = [(x, w), (r(x), r(w))]
        if measure.needs_only_gap:
            operands.append((r(x - w), np.zeros_like(w)))
        for x, w in operands:
            yield r(as_column(measure.measure(x, w, x - w), work.power))
            yield from map(r, _from_rounded_terms(work, x, w, r))


def other_shares(work: Working, decimals: int) -> Results:
    """A Gaussian's d, σ² or exponent is rounded."""
    if "gaussian" not in work.problem.neighborhood or not work.radius:
        return
    r, d2, sigma = _to(decimals), formulas.lattice_d2(work), np.array(work.radius)
    for top in (d2, r(np.sqrt(d2)) ** 2):
        for bottom in (2 * sigma**2, 2 * r(sigma**2), 2 * r(sigma) ** 2, 2 * r(r(sigma) ** 2)):
            for exponent in (top / bottom, r(top / bottom)):
                yield r(np.exp(-exponent) * (work.h != 0))[..., None]


def usual_weights(work_out: Callable[[Working], Array], work: Working, decimals: int) -> Results:
    """A weight is rounded twice (0.8848 is carried as 0.885, written 0.89), or then normalized."""
    yield round_by_hand(work_out(work), decimals + 1)
    if work.normalize:
        new, r = work_out(work._replace(normalize=False)), _to(decimals)
        yield divided_by(r(length_of(new)), work, new)
        for short in (r(new), _change_first(work, new, r)):
            yield divided_by(length_of(short), work, short)
            yield divided_by(r(length_of(short)), work, short)


def other_moves(work: Working, decimals: int) -> Results:
    """w + η h (x − w), worked in another order or from a rate that was rounded along the way."""
    r, w = _to(decimals), work.weights
    x = np.where(np.isnan(work.x), w, work.x)
    for rate in _rates(work, r):
        for new in _moves(work._replace(rate=rate), x, w, r):
            yield from _normalized(work, new, r)


def other_hebbian_moves(work: Working, decimals: int) -> Results:
    """The same for w + η y (x − Σ y w), where each y w may be rounded too, or Oja's y²."""
    r, w, y = _to(decimals), work.weights, work.h
    decay = DECAYS[work.problem.model]
    decays = [
        for_each_chain(decay, w, y),
        for_each_chain(decay, r(y[..., None] * w), np.ones_like(y)),
    ]
    if work.problem.model == "oja":
        decays.append(for_each_chain(decay, w, np.nan_to_num(r(y**2) / y)))
    for rate in _rates(work, r):
        for taken in decays:
            for new in _moves(work._replace(rate=rate), work.x, taken, r):
                yield from _normalized(work, new, r)


def _moves(work: Working, x: Array, taken: Array, r: Round) -> Results:
    """w + η h (x − taken), in every order that people multiply it."""
    w, rate = work.weights, formulas.rates(work)[..., None]
    product, h = (factor[..., None] for factor in formulas.rate_times_h(work))
    yield w + r(h * r(rate * (x - taken)))
    yield w + r(rate * r(h * (x - taken)))
    yield w + r(rate * (r(h * x) - r(h * taken)))
    for share in (product, np.where(np.abs(h) == 1, product, r(product))):
        yield w + r(share * (x - taken))
        yield r(w) + r(share * r(x - taken))
        yield r(w - share * taken) + r(share * x)  # (1 − η h) w + η h x
        yield w + r(share * x) - r(share * taken)


def _rates(work: Working, r: Round) -> set[float]:
    """The step's rate, and what it comes to if its decay is rounded as it goes."""
    phase = phase_at(work.problem.plan, work.step)
    schedule = phase.rate
    changes = (work.step - phase.first) // schedule.every
    if schedule.decay not in ("geometric", "exponential") or changes > MOST_BY_HAND:
        return {work.rate}
    start = np.array(schedule.start)
    found = [r(start * r(work.rate / start))]
    if schedule.decay == "geometric":  # each rate comes from the last one, as it was written
        for _ in range(changes):
            start = r(start * schedule.factor)
        found.append(start)
    return {work.rate} | {float(rate) for rate in found if abs(rate - work.rate) <= 0.1 * work.rate}


def other_means(work: Working, decimals: int) -> Results:
    """Σ h x / Σ h, with h rounded and then each product: a sample's, or a unit's sum's."""
    r, net = _to(decimals), work.net
    if max(len(work.x), work.problem.units) > MOST_BY_HAND:
        return
    known, x = ~np.isnan(work.x), np.nan_to_num(work.x)
    h = r(np.array([net.neighborhood(unit, work.radius) for unit in net.units.tolist()]))[..., None]

    def of_chain(w: Array, winners: Array) -> list[Array]:
        won = net.units[:, None] == winners  # units × samples
        by_sample, by_unit = h[:, winners] * x, h * (won @ x)
        tops = (r(by_sample).sum(axis=1), r(by_unit).sum(axis=1), r(by_unit.sum(axis=1)))
        bottom = (h[:, winners] * known).sum(axis=1)
        return [r(formulas.quotient(top, bottom, w)) for top in tops]

    for new in for_each_chain(of_chain, work.weights, work.winners).swapaxes(0, 1):
        yield from _normalized(work, new, r)


def _normalized(work: Working, new: Array, r: Round) -> Results:
    if not work.normalize:
        yield new
        return
    for length in (length_of(new), r(length_of(new)), r(np.sqrt(r(new**2).sum(axis=-1)))):
        yield r(divided_by(length, work, new))


def carried(work: Working, new: Array) -> Array:
    """The new weights as each chain takes them into the next step."""
    habits = work.habits
    for name in set(habits.update.tolist()) - {""}:
        theirs = UPDATES[name](work, new, _to(habits.decimals))
        new = np.where((habits.update == name)[:, None, None], theirs, new)
    return rounded(new, habits.weights)


def _halves_to_even(work: Working, new: Array, r: Round) -> Array:
    """0.625 is 0.62."""
    scale = 10.0**work.habits.decimals
    return np.round(new * scale, 6).round() / scale


def _change_first(work: Working, new: Array, r: Round) -> Array:
    """Δw is written down first: 0.9 − 0.035 is 0.86."""
    return work.weights + r(new - work.weights)


def _two_products(work: Working, new: Array, r: Round) -> Array:
    """(1 − η h) w and η h x are each written down first."""
    kept = (1 - formulas.rate_times_h(work)[0][..., None]) * work.weights
    return r(kept) + r(new - kept)


UPDATES = {
    "halves to even": _halves_to_even,
    "change first": _change_first,
    "two products": _two_products,
}
