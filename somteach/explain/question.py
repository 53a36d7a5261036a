"""A problem stated in full: its data and every convention, with no answers."""

from collections.abc import Iterator

from somteach.core.chance import sample_order
from somteach.core.errors import counted, listed
from somteach.core.numbers import ordinal
from somteach.core.problem import Problem
from somteach.core.schedules import Schedule
from somteach.explain import pca
from somteach.explain.arithmetic import show, vector
from somteach.explain.blocks import Block, Table, Text
from somteach.explain.lines import (
    DECAY_FORMULAS,
    DECAY_KEYS,
    DISTANCE_FORMULAS,
    NEIGHBORHOOD_FORMULAS,
    period_name,
)
from somteach.explain.parts import hand_sized, matrix_table

_PAIR = (
    "Take the two nearest units. If just one has the sample's class, and the nearer distance over "
    "the farther (both unsquared) is above (1 − {window}) / (1 + {window}), that one becomes "
    "w + η (x − w) and the other w − η (x − w). "
)
_UPDATES = {
    "som": "Each unit becomes w + η h (x − w).",
    "competitive": "The winner becomes w + η (x − w).",
    "batch": "A step takes all the samples. Each finds its winner; then each unit becomes "
    "Σ h x / Σ h over the samples, with h between that unit and the sample's winner. A unit with "
    "Σ h = 0 stays.",
    "lvq1": "The winner becomes w + η (x − w) if it has x's class, and w − η (x − w) if not.",
    "lvq2.1": _PAIR + "Otherwise nothing moves.",
    "lvq3": _PAIR + "If both have the sample's class, both become w + {epsilon} η (x − w), in the "
    "window or not. Otherwise nothing moves.",
    "art1": "Try the units from the highest score down. The first whose match ‖x ∧ t‖ / ‖x‖ is at "
    "least the vigilance, {vigilance}, wins: its template t becomes x ∧ t, and its weights "
    "L t / (L − 1 + ‖t‖), with L = {L}. ‖ ‖ counts ones. If no unit matches, nothing changes.",
} | {
    model: f"Each unit has the output y = w · x, and becomes {formula}."
    for model, formula in pca.FORMULAS.items()
}
_LATTICE_DISTANCES = {
    "rings": "counts rings around the winner",
    "euclidean": "is the straight-line distance from the winner, with neighbors 1 apart",
    "manhattan": "counts the steps from the winner, with no diagonal steps",
}
_STARTS = {
    "random": ", drawn at random",
    "samples": ", taken from the samples",
    "pca": ", along the principal axes",
}


def problem_blocks(problem: Problem, whole: bool = False) -> list[Block]:
    """The question. Long tables show only their start, unless they are wanted `whole`."""
    samples, features = problem.samples.shape
    size = (
        f"{counted(samples, 'sample')} of {counted(features, 'feature')}, and "
        f"{counted(problem.units, 'unit')}."
    )
    tables = [
        matrix_table(problem, problem.samples, "Samples", row_name="sample", whole=whole),
        _starting_weights(problem, whole),
    ]
    if problem.top_down is not None:
        tables.append(
            matrix_table(problem, problem.top_down, "Starting templates", letter="t", whole=whole)
        )
    conventions = [Text(text, f"{name}.") for name, text in _conventions(problem)]
    return [Text(size, f"{problem.kind.title}."), *tables, *conventions]


def _starting_weights(problem: Problem, whole: bool) -> Table:
    caption = "Starting weights" + _STARTS.get(problem.start, "")
    if problem.start == "uncommitted":
        caption += f", each exactly 1/{1 + problem.samples.shape[1]}"
    table = matrix_table(problem, problem.weights, caption, whole=whole)
    if problem.units_in == "rows" or not hand_sized(problem):
        return table
    header = ["weight", *(f"unit {row[0].text}" for row in table.cells)]
    columns = list(zip(table.header, *table.rows, strict=True))[1:]
    return Table(header, columns, f"{caption}, a column for each unit")


def _conventions(problem: Problem) -> Iterator[tuple[str, str]]:
    keys = problem.kind.keys
    yield "Order", _order(problem)
    if problem.kind.family != "pca":
        yield "Winner", _winner(problem)
    alone = problem.only_winner_moves
    if "radius" in keys and alone:
        yield "Neighborhood", "Radius 0: only the winner moves."
    elif "radius" in keys:
        yield "Neighborhood", _neighborhood(problem)
        yield "Radius", _schedules(problem, "radius")
    if "rate" in keys:
        yield "Learning rate", _schedules(problem, "rate")
    numbers = {
        key: show(getattr(problem, key) or 0) for key in ("window", "epsilon", "vigilance", "L")
    }
    update = _UPDATES["competitive" if alone else problem.model].format(**numbers)
    if problem.leak:
        update += f" Every other unit becomes w + {show(problem.leak)} η (x − w)."
    if problem.normalize:
        update += " Then each unit that moved is divided by its length."
    yield "Update", update
    if problem.decimals is not None:
        carry = {
            "exact": "Keep more digits as you work",
            "rounded": "Go on from the rounded weights",
        }
        places = counted(problem.decimals, "decimal")
        yield "Rounding", f"Give {places}, rounding halves away from zero. {carry[problem.carry]}."


def _order(problem: Problem) -> str:
    if problem.kind.family == "batch":
        return f"{counted(problem.steps, 'step')}, each an epoch: one pass through all the samples."
    length = counted(problem.steps, "step")
    if isinstance(problem.epochs, int):
        length = f"{counted(problem.epochs, 'epoch')} ({length})"
    if isinstance(problem.order, tuple):
        return f"{length}. An epoch takes samples {listed(problem.order, most=40)}, one a step."
    if problem.order == "given":
        return f"{length}, taking the samples in the order given, one a step."
    how = "shuffled for each epoch" if problem.order == "shuffled" else "drawn at random"
    if problem.steps > 40:
        return f"{length}, with the samples {how} (seed {problem.seed})."
    drawn = ordinal(sample_order(problem.order, len(problem.samples), problem.steps, problem.seed))
    return f"{length}, with the samples {how}: {listed(drawn, most=40)}."


def _winner(problem: Problem) -> str:
    name, formula = DISTANCE_FORMULAS[problem.distance]
    best = "largest" if problem.network.distance.largest_wins else "smallest"
    wins = "is tried first" if problem.kind.family == "art" else "wins"
    text = f"The unit with the {best} {name} {wins}: {formula}. A tie goes to the lowest unit."
    if (scales := problem.network.scales) is not None:
        scale = {"standard": "standard deviation", "range": "range"}[problem.scale]
        text += f" For this, each feature is divided by its {scale}: {vector(scales)}."
    if problem.network.missing:
        text += " A missing value (?) is left out of distances and updates."
    return text


def _neighborhood(problem: Problem) -> str:
    grid = problem.grid
    layout = f"The units lie on a {grid}" + (", numbered row by row" if len(grid.shape) > 1 else "")
    if grid.kind == "hexagon":
        layout += ", with rows 2, 4, … half a unit to the right"
    measure = _LATTICE_DISTANCES[problem.lattice_distance]
    if len(grid.shape) == 1:
        measure = "counts the steps from the winner"
    elif problem.lattice_distance == "rings" and grid.kind == "rectangle":
        measure += ", so a diagonal neighbor has d = 1"
    return f"{layout}. On it, d {measure}; {NEIGHBORHOOD_FORMULAS[problem.neighborhood].words}."


def _schedules(problem: Problem, key: str) -> str:
    name = {"rate": "η"}.get(key, key)
    texts = [_schedule(name, getattr(phase, key), problem.epoch_length) for phase in problem.plan]
    if len(texts) == 1:
        return texts[0]
    return " ".join(
        f"Steps {ordinal(phase.first):,} to {phase.first + phase.steps:,}: {text}"
        for phase, text in zip(problem.plan, texts, strict=True)
    )


def _schedule(name: str, schedule: Schedule, epoch_length: int) -> str:
    period = period_name(schedule, epoch_length)
    floor = f", but never below {show(schedule.floor)}" if schedule.floor else ""
    if schedule.decay == "constant":
        return f"{name} = {show(schedule.start)} throughout."
    if schedule.decay == "table":
        values = listed(map(show, schedule.values), "and then", most=40)
        return f"{name} = {values}: one value for each {period}, and the last one holds{floor}."
    numbers = {k: show(getattr(schedule, k)) for k in DECAY_KEYS}
    counts = {"n": "n", "power": "ⁿ", "last": max(schedule.periods - 1, 1)}
    formula = DECAY_FORMULAS[schedule.decay].format(**numbers, **counts)
    return f"{name} = {formula}{floor}, where n = 0, 1, 2, … counts {period}s."
