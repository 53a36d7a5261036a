"""Starting a line from the wrong sample or the wrong weights, which any stage can do."""

from somteach.checking.expected.working import Working
from somteach.checking.mistakes import Mistake, Ways, mistake
from somteach.core.numbers import ordinal

NEARBY = 12  # how many other samples are worth trying
# The mistakes that can keep a unit where it was, when it should have moved.
LEAVING_BLANK = (
    "diagonals",
    "wrapped",
    "wrong-radius",
    "neighbor-missed",
    "leak-missed",
    "not-repelled",
    "runner-up-missed",
    "window-squared",
)


@mistake("weights", needs="one figure", reach="step")
def stale_weights(work: Working) -> Ways:
    for weights in work.earlier:
        yield work._replace(weights=weights)


def left_blank(code: str) -> Mistake:
    """A unit's weights were left blank, and a later figure shows that it never moved."""

    def ways(work: Working) -> Ways:
        if units := [unit for unit, unmoved in work.unmoved.items() if code in unmoved.codes]:
            weights = work.weights.copy()
            for unit in units:
                weights[:, unit] = work.unmoved[unit].weights
            note = "You left this unit's weights blank earlier, and this figure fits the old ones."
            yield work._replace(weights=weights, note=note)

    return Mistake(code, ways, "weights", needs="one figure", reach="weights")


@mistake("sample", needs="two figures", reach="step")
def wrong_sample(work: Working) -> Ways:
    samples, own = work.problem.samples, work.sample or 0
    around = range(max(own - NEARBY, 0), min(own + NEARBY, len(samples)))
    for other in sorted(around, key=lambda other: abs(other - own))[1:NEARBY]:
        note = f"Your figures fit sample {ordinal(other)}, not sample {ordinal(own)}."
        yield work._replace(x=samples[other], note=note)


@mistake("weights", reach="weights")
def transposed(work: Working) -> Ways:
    chains, units, features = work.weights.shape
    if units > 1 < features and (units == features or work.step == 0):
        yield work._replace(weights=work.weights.swapaxes(1, 2).reshape(chains, units, features))
        if units != features:
            turned = work.weights.reshape(chains, features, units).swapaxes(1, 2)
            yield work._replace(weights=turned)


LEFT_BLANK = tuple(left_blank(code) for code in LEAVING_BLANK)
