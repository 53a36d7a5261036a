"""The student's line and the right one, written out from the student's own earlier figures."""

from dataclasses import replace
from typing import Any

import numpy as np

from somteach.checking.cells import Cell, Finding
from somteach.checking.expected.formulas import batch_totals, rate_times_h
from somteach.checking.expected.working import Working
from somteach.checking.mistakes.slips import near
from somteach.checking.mistakes.updates import keep_change, reverse_change, whole_sample
from somteach.checking.stages import STAGES
from somteach.core.models import NO_WINNER
from somteach.core.numbers import Array, index_of, ordinal
from somteach.core.rules.art1 import art1, art1_search
from somteach.core.rules.pca import DECAYS
from somteach.core.step import Step, moved_units
from somteach.explain import worked_line
from somteach.explain.arithmetic import show, shown_features, summed, symbol, worked, wrapped
from somteach.explain.blocks import Line
from somteach.explain.lines import distance_line, normalizing_lines, score_symbol, update_line
from somteach.files.sheet_layout import layout_of, read_figure

_MODEL_OF_DECAY: dict[Any, str] = {decay: model for model, decay in DECAYS.items()}
_ROOTED = {("squared", 0.5): "euclidean", ("euclidean", 2): "squared"}


@np.errstate(all="ignore")  # a student's figures may be anything
def side_by_side(cell: Cell, finding: Finding) -> list[Line]:
    """What the student did, marked ✗, and then what was needed, marked ✓."""
    right = _right_lines(cell, finding.right)
    theirs = _their_line(cell, finding)
    if theirs is None:
        theirs = _what_was_written(cell, right[-1].name)
    elif _ends_in(theirs, cell):
        theirs = replace(theirs, note="your line")
    else:
        theirs = replace(theirs, note=f"your line: you wrote {_text(cell)}")
    return [
        replace(theirs, name=f"✗ {theirs.name}", tone="bad"),
        *(replace(line, name=f"✓ {line.name}", tone="good") for line in right),
    ]


def _what_was_written(cell: Cell, name: str) -> Line:
    if cell.column == "winner":
        how = "what you marked" if cell.text else "the unit that you moved"
        return Line("winner", (f"= {_unit(cell.unit)}",), how)
    if cell.column.startswith("t"):  # the right line has the whole template
        name = symbol("t", *_indices(cell))
    return Line(name, (f"= {_text(cell)}",), "what you wrote")


def _text(cell: Cell) -> str:
    return cell.text.replace("-", "−")


def _ends_in(line: Line, cell: Cell) -> bool:
    """Whether a line's result is the written figure, give or take trailing digits."""
    result, figure = read_figure(line.parts[-1][2:]), read_figure(cell.text)
    return bool(near(np.array(result.value), figure.value, 10.0 ** -max(figure.decimals, 2)))


def _unit(number: float | None) -> str:
    return f"unit {number:g}" if number else "no unit"


def _indices(cell: Cell) -> tuple[int, int]:
    """The cell's unit and, for a weight, its feature."""
    return index_of(cell.unit or 1), index_of(int(cell.column[1:])) if cell.is_weight else 0


def _is_score(cell: Cell, work: Working) -> bool:
    return cell.column == layout_of(work.problem).working[0]


def _right_lines(cell: Cell, work: Working) -> list[Line]:
    problem, chain = work.problem, work.habits.as_written
    unit, feature = _indices(cell)
    step = _as_step(work, chain)
    if _is_score(cell, work):
        return [distance_line(problem, work.x, step.before[unit], unit)]
    if cell.column == "winner" and problem.kind.family == "art":
        return [*_search(work, chain), Line("winner", (f"= {_unit(cell.expected)}",))]
    line = worked_line(step, unit, cell.column)
    if not (problem.normalize and cell.is_weight):
        return [line]
    updated = STAGES[problem.model][-1].work_out(work._replace(normalize=False))[chain]
    if not moved_units(step.h, step.before, updated)[unit]:
        return [line]
    raw = [worked_line(step, unit, f"w{ordinal(i)}") for i in shown_features(len(step.before[0]))]
    length, *divided = normalizing_lines(problem, updated[unit], unit)
    return [*raw, length, *divided[feature : feature + 1]]


def _search(work: Working, chain: int) -> list[Line]:
    """ART1's units in the order that they are tried, by the student's own figures."""
    problem, scores, matches = work.problem, work.scores[chain], work.h[chain]
    winner, resets = art1_search(scores, matches, problem.vigilance)
    vigilance = f"the vigilance, {show(problem.vigilance)}"
    lines = []
    for unit in resets[:6] if winner is None else (*resets[:6], winner):
        score, match = show(scores[unit], problem.decimals), show(matches[unit], problem.decimals)
        note = f"reaches {vigilance}" if unit == winner else f"reset: below {vigilance}"
        lines.append(Line(f"unit {ordinal(unit)}:", (f"score {score}", f"and match {match}"), note))
    return lines


def _as_step(work: Working, chain: int) -> Step:
    """One chain as a Step, for `explain` to write lines from. It has no new weights."""
    problem, state = work.problem, work.weights[chain]
    winner, h, distances = (
        None if part is None else part[chain] for part in (work.winners, work.h, work.scores)
    )
    detail: Any = None
    if problem.kind.family == "art":
        *_, detail = art1(work.net, state, work.x, None)
    elif work.sample is None:
        detail = batch_totals(work, chain)
    if winner is not None and not winner.ndim:
        winner = None if winner == NO_WINNER else int(winner)
    before = state[:, : problem.samples.shape[1]]
    return Step(
        problem=problem,
        index=work.step,
        sample=work.sample,
        x=work.x,
        rate=work.rate,
        radius=work.radius if "radius" in problem.kind.keys else None,
        before=before,
        winner=winner,
        h=h,
        updated=before,
        after=before,
        detail=detail,
        _distances=distances,
    )


def _their_line(cell: Cell, finding: Finding) -> Line | None:
    """The calculation that gives what the student wrote, where it can be set out in one line."""
    work, chain = finding.theirs, finding.chain
    if work is None or finding.made[:1] != cell.mistakes[:1]:  # another explanation leads
        return None
    if _is_score(cell, work):
        return _their_distance(work, chain, _indices(cell)[0])
    if cell.is_weight and work.problem.kind.family == "prototype" and not work.normalize:
        return _their_move(work, chain, *_indices(cell))
    if cell.is_weight and work.problem.kind.family == "pca":
        model = _MODEL_OF_DECAY.get(work.decay) if work.decay else work.problem.model
        if model and not (work.finish or work.normalize) and (work.h == work.scores).all():
            step = replace(_as_step(work, chain), problem=work.problem.replace(model=model))
            return worked_line(step, _indices(cell)[0], cell.column)
    return None


def _their_distance(work: Working, chain: int, unit: int) -> Line | None:
    problem = work.problem
    x, w = work.x.copy(), work.weights[chain, unit, : len(work.x)]
    if work.dropped is not None:
        x[work.dropped] = np.nan
    if work.measure in ("x − w", "w − x"):
        return _signed_line(work, x, w, unit) if problem.scale == "none" else None
    measure = work.measure if work.power == 1 else _ROOTED.get((work.measure, work.power))
    if measure is None or ("window" in problem.kind.keys and measure == "dot"):
        return None
    theirs = problem if measure == problem.distance else problem.replace(distance=measure)
    return replace(distance_line(theirs, x, w, unit), name=score_symbol(problem, unit))


def _signed_line(work: Working, x: Array, w: Array, unit: int) -> Line:
    if work.measure == "w − x":
        x, w = w, x
    known = ~np.isnan(x + w)

    def write(x: list[str], w: list[str]) -> str:
        total = summed((f"({x[i]} − {wrapped(w[i])})" for i in shown_features(len(x))), len(x))
        return total if work.power == 1 else f"({total})²"

    def evaluate(x: Array, w: Array) -> float:
        return (x - w).sum() ** work.power

    name = score_symbol(work.problem, unit)
    return worked(name, write, evaluate, (x[known], w[known]), work.problem.decimals)


def _their_move(work: Working, chain: int, unit: int, feature: int) -> Line | None:
    w, x = work.weights[chain, unit, feature], work.x[feature]
    has_usual_ending = work.finish in (None, reverse_change, keep_change)
    if not (work.rate and has_usual_ending and work.gap in (None, whole_sample)) or np.isnan(x):
        return None
    h = rate_times_h(work)[1][chain, unit]
    if (work.finish is reverse_change) != (work.rate < 0):
        h = -h
    keeps, subtracts = work.finish is not keep_change, work.gap is None  # the old weight
    if keeps and subtracts:
        return update_line(work.problem, w, x, abs(work.rate), h, unit, feature)

    def write(w: str, x: str, share: str) -> str:
        change = f"{wrapped(share)} × {f'({x} − {wrapped(w)})' if subtracts else wrapped(x)}"
        return f"{w} + {change}" if keeps else change

    def evaluate(w: Array, x: Array, share: Array) -> float:
        change = share * (x - w if subtracts else x)
        return float(w + change if keeps else change)

    operands = (w, x, abs(work.rate) * h)
    return worked(symbol("w", unit, feature), write, evaluate, operands, work.problem.decimals)
