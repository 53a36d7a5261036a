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
        part = getattr(trace.state, stage.replaces)
        places = problem.decimals if (part % 1).any() else None
        blocks.append(
            matrix_table(problem, part, f"Final {stage.name}", stage.replaces, decimals=places)
        )
    if problem.kind.predict:
        outputs = trace.predict(problem.samples[shown_rows(len(problem.samples))])
        blocks += [_clusters(trace)] if trace.clusters.ndim == 1 else []
        blocks += [_outputs(problem, outputs)] if outputs.ndim == 2 else []
    return [*blocks, *(Text(note, "Note.", "warning") for note in trace.notes)]


def _caption(what: str, shown: int, total: int) -> str:
    text = f"Each sample's {what}, by the final weights"
    return text if shown == total else f"{text} ({shown} of {counted(total, 'sample')})"


def _clusters(trace: Trace) -> Table:
    problem = trace.problem
    units = range(len(trace.weights) if len(trace.weights) <= MOST_COLUMNS else 0)
    rows: list[list[str | Cell]] = []
    for sample in shown_rows(len(problem.samples)):
        x, winner = problem.samples[sample], int(trace.clusters[sample])
        values = problem.step_values(sample, trace.state._asdict() | {"x": x})
        scores = values[problem.stages[0].key]
        cluster = "none" if winner == NO_WINNER else f"unit {ordinal(winner)}"
        if problem.unit_labels:
            cluster += f", class {problem.unit_labels[winner]}"
        cells = [
            Cell(show(scores[u], problem.decimals), "marked" if u == winner else "") for u in units
        ]
        rows.append([str(ordinal(sample)), vector(x), *cells, cluster])
    header = ["sample", "x", *(score_symbol(problem, unit) for unit in units), "cluster"]
    return Table(header, rows, _caption("cluster", len(rows), len(problem.samples)))


def _outputs(problem: Problem, outputs: Array) -> Table:
    outputs = outputs[:, :MOST_COLUMNS]
    rows = [
        [
            str(ordinal(i)),
            vector(problem.samples[i]),
            *(show(y, problem.decimals) for y in outputs[i]),
        ]
        for i in shown_rows(len(problem.samples))
    ]
    header = ["sample", "x", *(symbol("y", column) for column in range(outputs.shape[1]))]
    return Table(header, rows, _caption("outputs", len(rows), len(problem.samples)))
