"""How a run ended: the final weights, each sample's cluster, and anything to worry about."""

from somteach.core.distances import NO_WINNER
from somteach.core.errors import counted
from somteach.core.numbers import Array, ordinal
from somteach.explain.arithmetic import show, symbol, vector
from somteach.explain.blocks import Block, Cell, Heading, Table, Text
from somteach.explain.tables import matrix_table, shown_rows
from somteach.models.shared.competition import score_symbol
from somteach.runs.problem import Problem
from somteach.runs.trace import Trace

MOST_COLUMNS = 6


def summary_blocks(trace: Trace) -> list[Block]:
    problem = trace.problem
    blocks: list[Block] = [Heading(f"Result after {counted(len(trace), 'step')}")]
    for stage in problem.changing_stages:
        part, caption = getattr(trace.state, stage.replaces), f"Final {stage.name}"
        places = problem.decimals if (part % 1).any() else None
        blocks.append(matrix_table(problem, part, caption, stage.replaces, decimals=places))
    if problem.kind.predict:
        samples = problem.samples[shown_rows(len(problem.samples))]
        if trace.clusters.ndim == 1:
            blocks.append(_clusters(trace, samples))
        if (outputs := trace.predict(samples)).ndim == 2:
            rows = [[show(y, problem.decimals) for y in row[:MOST_COLUMNS]] for row in outputs]
            header = [symbol("y", column) for column in range(len(rows[0]))]
            blocks.append(_by_sample(problem, "outputs", header, rows))
    return [*blocks, *(Text(note, "Note.", "warning") for note in trace.notes)]


def _clusters(trace: Trace, samples: Array) -> Table:
    problem, rows = trace.problem, []
    units = range(len(trace.weights) if len(trace.weights) <= MOST_COLUMNS else 0)
    for sample, (x, winner) in enumerate(zip(samples, trace.clusters, strict=False)):
        values = problem.step_values(sample, trace.state._asdict() | {"x": x})
        scores = values[problem.stages[0].key]
        cluster = "none" if winner == NO_WINNER else f"unit {ordinal(winner)}"
        if problem.unit_labels:
            cluster += f", class {problem.unit_labels[winner]}"
        row = (
            Cell(show(scores[u], problem.decimals), "marked" if u == winner else "") for u in units
        )
        rows.append([*row, cluster])
    header = [*(score_symbol(problem, unit) for unit in units), "cluster"]
    return _by_sample(problem, "cluster", header, rows)


def _by_sample(problem: Problem, what: str, header: list[str], rows: list[list]) -> Table:
    """A table with one of these rows for each of the first samples."""
    caption = f"Each sample's {what}, by the final weights"
    if len(rows) < len(problem.samples):
        caption += f" ({len(rows)} of {counted(len(problem.samples), 'sample')})"
    rows = [[str(ordinal(i)), vector(problem.samples[i]), *row] for i, row in enumerate(rows)]
    return Table(["sample", "x", *header], rows, caption)
