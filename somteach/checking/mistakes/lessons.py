"""Each mistake's code, short title and lesson. Codes never change. No lesson gives an answer."""

from typing import NamedTuple


class Lesson(NamedTuple):
    title: str
    text: str


_TABLE = {
    "root-taken": (
        "Took the square root",
        "This problem asks for the squared distance, with no root. Many books "
        "call that “Euclidean” too, so this is a matter of convention: the winner is the same.",
    ),
    "root-omitted": (
        "Left out the square root",
        "You stopped at the sum of squares, but this problem asks for its square root. That is a "
        "matter of convention: the winner is the same.",
    ),
    "absolute-differences": (
        "Added absolute differences",
        "You added the sizes of the differences, which is the Manhattan distance. "
        "Square each difference before you add.",
    ),
    "signed-differences": (
        "Added signed differences",
        "You added the differences with their signs, so they cancel one another. "
        "A distance must count a gap in either direction.",
    ),
    "sum-squared": (
        "Squared after adding",
        "You added the differences and then squared the sum. Square each one first, then add.",
    ),
    "other-measure": (
        "Used another measure",
        "You compared the sample and the unit by a different measure from the one that this "
        "problem asks for.",
    ),
    "component-dropped": (
        "Dropped a component",
        "The sum has a term for every feature, even where the sample has a zero.",
    ),
    "stale-weights": (
        "Used old weights",
        "You used weights from before an earlier update. Each step starts from where the last "
        "one left the units.",
    ),
    "wrong-sample": (
        "Used the wrong sample",
        "You worked with another sample. Check which one is shown at this step.",
    ),
    "transposed": (
        "Read the weights the wrong way",
        "Rows and columns have changed places. Check whether a unit is a row or a column of "
        "the matrix.",
    ),
    "units-swapped": (
        "Swapped the units",
        "Each unit has the other's figures. Check which weights belong to which unit.",
    ),
    "dot-product": (
        "Used the dot product",
        "You used the dot product of the sample and the weights. This problem asks for a "
        "distance; the two pick the same winner only when all weights are equally long.",
    ),
    "farthest-wins": (
        "Chose the worst match",
        "The winner is the unit most like the sample: the smallest distance or, among dot "
        "products and scores, the largest.",
    ),
    "two-winners": ("Marked several winners", "Only one unit wins. Mark it, not its neighbors."),
    "class-wins": (
        "Chose the winner by class",
        "You chose the nearest unit of the sample's class. The nearest unit of any class wins; "
        "its class then decides which way it moves.",
    ),
    "neighbor-missed": (
        "Left a neighbor where it was",
        "The winner does not learn alone. Its neighbors on the lattice "
        "move with it: that is what orders a map.",
    ),
    "loser-moved": (
        "Moved a unit that should stay",
        "This unit takes no part in the update, so it keeps its weights.",
    ),
    "weight-space-neighborhood": (
        "Found neighbors by their weights",
        "You measured the neighborhood between weight vectors. It is measured on the lattice, "
        "between the units' fixed places, whatever their weights are.",
    ),
    "gaussian-width": (
        "Misread the Gaussian",
        "Your Gaussian has the wrong width. It is exp(−d² / 2σ²): both d and σ are squared, "
        "and σ² is doubled.",
    ),
    "diagonals": (
        "Counted diagonals the other way",
        "You measured the lattice by another convention. Check how this problem counts the way "
        "to a diagonal neighbor.",
    ),
    "wrapped": (
        "Mistook the lattice's edges",
        "You treated the lattice's edges the other way. They are joined on a ring or a torus, "
        "and nowhere else.",
    ),
    "wrong-radius": (
        "Used the wrong radius",
        "You used a different radius. Check what the schedule gives for this step.",
    ),
    "h-omitted": (
        "Left out h",
        "You moved a unit as far as the winner. Its move is scaled by its own share h.",
    ),
    "leak-missed": (
        "Left the losers where they were",
        "The losers stayed put. In this problem they learn too, by a small share of the rate.",
    ),
    "not-repelled": (
        "Did not push the unit away",
        "This unit's class is not the sample's, so it moves away: w − η (x − w).",
    ),
    "runner-up-missed": (
        "Moved only the winner",
        "You treated this as LVQ1. Here the two nearest units move together, or neither does.",
    ),
    "window-ignored": (
        "Ignored the window",
        "You moved the pair although the sample is outside the window. Only a sample near the "
        "border between the two units moves them.",
    ),
    "window-squared": (
        "Tested the window on squares",
        "You tested the window on squared distances. Take their square roots before dividing.",
    ),
    "not-updated": (
        "Did not update",
        "These are the weights from before the step. Write the weights after the update.",
    ),
    "sign-reversed": (
        "Reversed the update",
        "Your update goes the opposite way. Check the order in x − w, and the sign before η.",
    ),
    "rate-omitted": (
        "Left out the rate",
        "You made the whole move, and not a share of it. Multiply the change by the rate η.",
    ),
    "rate-swapped": (
        "Swapped η and 1 − η",
        "The old weight keeps the share 1 − η, and the sample gets η.",
    ),
    "wrong-rate": (
        "Used the wrong rate",
        "Your update has the right form, but another learning rate. Check this step's rate.",
    ),
    "change-only": (
        "Wrote only the change",
        "This is Δw. Add it to the old weight to get the new one.",
    ),
    "weight-not-subtracted": (
        "Did not subtract the weight",
        "You added η x. The unit moves by a share of the gap, η (x − w), or it would grow "
        "without end.",
    ),
    "not-normalized": (
        "Did not normalize",
        "You stopped before the last part of the step: divide the new weights by their length.",
    ),
    "normalized": (
        "Normalized unasked",
        "You scaled the new weights to unit length, which this problem does not ask for.",
    ),
    "not-divided": (
        "Did not divide",
        "You stopped at the sum. Divide it by the count that it is a share of.",
    ),
    "divided-by-all": (
        "Divided by all the samples",
        "Count only the samples that went into this unit's sum, each by its share h.",
    ),
    "old-weight-averaged": (
        "Averaged in the old weight",
        "You put the old weight into the mean. A batch step uses the samples alone.",
    ),
    "mean-of-means": (
        "Averaged the means",
        "You averaged the neighbors' means. Average their samples, so that a unit that won more "
        "of them counts for more.",
    ),
    "empty-unit-zeroed": (
        "Zeroed a unit with no samples",
        "A unit with no samples in its neighborhood keeps its weights. It does not go to zero.",
    ),
    "output-omitted": (
        "Left out the output",
        "You left the output y out of the change. Hebbian learning multiplies input by output.",
    ),
    "decay-omitted": (
        "Left out the decay",
        "That is Hebb's plain rule. This one takes from x the part that is already explained.",
    ),
    "decay-added": (
        "Added a decay",
        "That is Oja's rule. Hebb's rule has no decay: the change is η y x.",
    ),
    "decay-not-squared": (
        "Used y for y² in the decay",
        "Your decay is y w. In η y (x − y w) the output comes in twice, so it is y² w.",
    ),
    "wrong-units-subtracted": (
        "Subtracted the wrong units",
        "In Sanger's rule a unit subtracts what it and the units before it explain: no fewer "
        "and no more.",
    ),
    "template-scored": (
        "Scored with the template",
        "You scored with the top-down template. Scores come from the bottom-up weights.",
    ),
    "divided-by-template": (
        "Divided by the template's size",
        "You divided by the number of ones in the template. The match is the share of the "
        "sample's ones that the template has.",
    ),
    "vigilance-ignored": (
        "Skipped the vigilance test",
        "You kept the highest score without testing it. A unit whose match is below the "
        "vigilance is reset, and the next best is tried.",
    ),
    "best-match-wins": (
        "Chose by match",
        "You chose the best match. Units are tried in order of score, and the first that "
        "passes the vigilance test wins.",
    ),
    "strict-vigilance": (
        "Reset a unit that just passes",
        "A match equal to the vigilance passes the test. Only a lower one is reset.",
    ),
    "input-copied": (
        "Copied the sample into the template",
        "You made the sample the new template. It keeps only the ones that both have: x AND t.",
    ),
    "template-grown": (
        "Joined with OR",
        "You joined the sample and the template with OR. A template only loses ones: x AND t.",
    ),
    "wrong-denominator": (
        "Used the wrong denominator",
        "Each bottom-up weight is L t / (L − 1 + ‖t‖), where t is the new template.",
    ),
    "truncated": (
        "Cut off digits",
        "Round instead: if the first digit that you drop is 5 or more, the one before it goes up.",
    ),
    "too-few-decimals": (
        "Rounded too far",
        "Keep as many decimals as the problem asks for, or at least two if it does not say.",
    ),
    "sign-lost": ("Lost a sign", "A minus sign was lost or gained along this line."),
    "digits-swapped": ("Swapped two digits", "The arithmetic is sound: check your copying."),
    "decimal-point": ("Misplaced the decimal point", "The digits are right, but the size is not."),
}
LESSONS = {code: Lesson(*texts) for code, texts in _TABLE.items()}
SLIP = Lesson(
    "Arithmetic slip", "No usual mistake of method gives this figure, so check the arithmetic."
)
