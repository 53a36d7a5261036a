"""The mistakes in an exemplar's score."""

from somteach.models.mistake import Ways, in_measure
from somteach.models.shared.competition_mistakes import units_swapped, wrong_sample
from somteach.models.values import StepValues


@in_measure(
    "Left out the bias",
    "The dot product is agreements less disagreements. Add n, the length of x, and halve the sum "
    "to count the agreements alone.",
    main=True,
)
def bias_omitted(v: StepValues) -> Ways:
    dot = (v.w * v.x).sum(axis=-1)
    yield v.changed(distances=dot)
    yield v.changed(distances=dot / 2)


@in_measure(
    "Did not halve the score",
    "You stopped at n + w · x, as some books do, so this is a matter of convention: the winner is "
    "the same. This problem halves it, to count the places that agree.",
    convention=True,
    main=True,
)
def not_halved(v: StepValues) -> Ways:
    # A convention lasts through the later steps as the network's measure: this one gives n + w · x.
    measure = v.net.distance._replace(measure=lambda x, w, gap: len(x) + 2 * (w * x).sum(axis=-1))
    yield v.changed(net=v.net.changed(distance=measure))


@in_measure(
    "Counted the differences",
    "You gave the Hamming distance. The score counts the places that agree: n less that distance.",
    main=True,
)
def differences_counted(v: StepValues) -> Ways:
    yield v.changed(distances=len(v.x) - v.distances)


OF_SCORES = (bias_omitted, not_halved, differences_counted, wrong_sample, units_swapped)
