assert np.allclose(rivals.run().weights, [newcomer, known[1]], atol=0.01)

search = trace[2]
assert np.allclose(search.before.max(axis=1), [2 / 3, 1 / 2, 1 / 6])
assert search.distances.round(2).tolist() == [1.33, 1, 0.67] and search.winner == 2
assert search.detail.resets == (0, 1) and search.detail.matches.tolist() == [0.5, 0.5, 1]
assert trace[3].winner == 1 and not trace[3].detail.resets
assert winners.tolist() == [0, 3, 2, 1]

assert groups(reader) == ["EF", "H", "L", "O", "T"]
assert groups(reader.replace(vigilance=0.5)) == ["EFH", "L", "O", "T"]
assert groups(reader.replace(vigilance=0.3)) == ["EFHLO", "T"]
assert reader.replace(vigilance=1).run().winners[[0, 1, 6]].tolist() == [0, 0, 5]
assert groups(forward) != groups(backward)
assert list(used.values()) == [6, 15, 51]

# The folded answer, typed in place of the dots.
assert st.check(problem, {3: {"scores": [1.33, 1, 0.67], "matches": [0.5, 0.5, 1], "winner": 3}}).ok
