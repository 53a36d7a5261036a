import numpy as np

import somteach as st

# The first chain sorts itself within the picture, and stays sorted.
sorted_at = [is_ordered(weights[:, None]) for weights in history]
assert 20 < sorted_at.index(True) < 200 and all(sorted_at[sorted_at.index(True) :])
assert np.allclose(three.run().weights.ravel(), [0.02, 0.275, 0.6])
trials = st.run_all(three.replace(samples=[[x]]) for x in np.linspace(-1, 2, 61))
assert all(is_ordered(trial.weights) for trial in trials)

assert round(np.exp(-(9**2) / (2 * 40**2)), 3) == 0.975
halfway = {sigma: np.sort(steps)[49] for sigma, steps in times.items()}
assert np.isfinite(times[0.5]).sum() < 10 and round(halfway[1], -2) == 900
assert [round(halfway[sigma], -1) for sigma in (2, 5, 40)] == [110, 40, 70]

for sigma in 1, 2, 5, 40:  # no chain loses its order again
    in_order = [is_ordered(step.after) for step in runs[sigma][1]]
    assert in_order == sorted(in_order)

narrow, middling, wide = (runs[sigma][0].weights for sigma in (0.5, 5, 40))
assert not is_ordered(narrow) and is_ordered(middling) and is_ordered(wide) and np.ptp(wide) < 0.01

assert np.allclose(list(measured.values()), [1 / 3, 0.6, 0.641, 0.661], atol=0.025)


def exponent_of_a_long_chain(radius, steps):
    """For 100 units, with the means of the density 2x integrated exactly."""
    w, units = ramp(100)[:, 0], np.arange(100)
    first, last = np.maximum(units - radius, 0), np.minimum(units + radius + 1, 100)
    for _ in range(steps):
        borders = np.concatenate([[0], (w[:-1] + w[1:]) / 2, [1]])
        a, b = borders[first], borders[last]
        w = 2 / 3 * (b**3 - a**3) / (b**2 - a**2)
    w = w[25:-25]
    return np.polyfit(np.log(w[:-1] + w[1:]), -np.log(np.diff(w)), 1)[0]


limits = [exponent_of_a_long_chain(r, 25_000 // (1 + 4 * r)) for r in (0, 1, 2, 5)]
assert np.allclose(limits, [1 / 3, 0.6, 0.641, 0.661], atol=0.005)

# Break it.
assert still_ordered([1, 0.5, 0.2], 0.99) == still_ordered([1], 0.5) == 100
assert still_ordered([1, 0, 0.9], 0.5) < 10
