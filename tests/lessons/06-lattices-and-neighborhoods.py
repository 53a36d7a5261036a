import numpy as np

rings = [np.bincount(p.grid.distances_from(12).astype(int)) for p in (squares, hexagons)]
assert rings[0].tolist() == [1, 8, 16] and rings[1][:3].tolist() == [1, 6, 12]
assert np.allclose(step.distances, [0.65, 0.26, 0.34, 0.05])
assert np.allclose(step.after[2:], [[0.72, 0.50], [0.78, 0.74]])
assert bell.run()[0].h[[18, 17, 12]].round(2).tolist() == [1, 0.61, 0.37]

# Break it.
assert [squares.replace(radius=r).run()[0].h.sum() for r in (1, 1.9, 2)] == [9, 9, 16]
assert np.allclose(squares.replace(radius=3, rate=1).run().weights, [0.8, 0.8])
assert bell.replace(neighborhood="mexican-hat").run()[0].h.min() < 0

# The folded answer, typed in place of the dots.
moved = {1: [..., ...], 2: [..., ...], 3: [0.72, 0.50], 4: [0.78, 0.74]}
assert st.check(line, {1: {"winner": 4, "weights": moved}}).ok
forgotten = {"winner": 4, "weights": moved | {3: [0.6, 0.3]}}
assert "neighbor-missed" in st.check(line, {1: forgotten}).mistakes
