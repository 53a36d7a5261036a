"""A problem stated in full: its data and every convention, with no answers."""

from somteach.core.errors import counted, listed
from somteach.core.numbers import ordinal
from somteach.explain.blocks import Block, Table, Text
from somteach.explain.tables import hand_sized, matrix_table
from somteach.runs.loop import State, first_state
from somteach.runs.problem import Problem

_STARTS = {
    "random": "drawn at random",
    "samples": "taken from the samples",
    "pca": "along the principal axes",
}


def problem_blocks(problem: Problem, whole: bool = False, state: State = None) -> list[Block]:
    """The question. Long tables show only their start, unless they are wanted `whole`.

    With a `state`, it starts from that, and not from the problem's own.
    """
    samples, features = problem.samples.shape
    size = (
        f"{counted(samples, 'sample')} of {counted(features, 'feature')}, and "
        f"{counted(problem.units, 'unit')}."
    )
    data = [matrix_table(problem, problem.samples, "Samples", "x", whole=whole)]
    if problem.kind.settles:  # its sample is its starting state
        size, data = f"{counted(problem.units, 'unit')}.", []
    return [
        Text(size, f"{problem.kind.title}."),
        *data,
        *problem.kind.tables(problem, whole),
        *_starting_state(problem, state, whole),
        *(Text(text, f"{name}.") for name, text in conventions(problem).items()),
    ]


def _starting_state(problem: Problem, state: State, whole: bool) -> list[Table]:
    tables: list[Table] = []
    for stage in problem.state_stages:
        caption = stage.name.capitalize() if stage.is_fixed else f"Starting {stage.name}"
        if not tables and not state and problem.start != "given":
            caption += f", {_STARTS.get(problem.start, problem.start)}"
        part = getattr(state or first_state(problem), stage.replaces)
        tables.append(matrix_table(problem, part, caption, stage.replaces, whole=whole))
    if problem.units_in == "columns" and hand_sized(problem):
        weights = tables[0]
        header = ["weight", *(f"unit {row[0].text}" for row in weights.cells)]
        columns = list(zip(weights.header, *weights.rows, strict=True))[1:]
        tables[0] = Table(header, columns, f"{weights.caption}, a column for each unit")
    return tables


def conventions(problem: Problem) -> dict[str, str]:
    """All that must be said for the problem to have one answer, by subject."""
    said = {"Order": _order(problem)}
    for stage in problem.stages:
        said |= stage.statement
    if problem.decimals is not None:
        carry = {
            "exact": "Keep more digits as you work",
            "rounded": f"Go on from the rounded {problem.state_stages[0].name}",
        }
        places = counted(problem.decimals, "decimal")
        said["Rounding"] = f"Give {places}, rounding halves away from zero. {carry[problem.carry]}."
    return said


def _order(problem: Problem) -> str:
    length = counted(problem.steps, "step")
    if problem.kind.all_samples:
        return f"{length}, each an epoch: one pass through all the samples."
    if not problem.takes("order"):
        return f"{length}."
    if isinstance(problem.epochs, int):
        length = f"{counted(problem.epochs, 'epoch')} ({length})"
    if isinstance(problem.order, tuple):
        return f"{length}. An epoch takes samples {listed(problem.order, most=40)}, one a step."
    if problem.order == "given":
        return f"{length}, taking the samples in the order given, one a step."
    how = "shuffled for each epoch" if problem.order == "shuffled" else "drawn at random"
    if problem.steps > 40:
        return f"{length}, with the samples {how} (seed {problem.seed})."
    return f"{length}, with the samples {how}: {listed(ordinal(problem.sample_order()), most=40)}."
