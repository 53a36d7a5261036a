"""Judging a winner on the student's own figures, and finding the unit that they went on with."""

from dataclasses import replace
from itertools import islice, product

import numpy as np

from somteach.checking.calculation import Calculation, best_fitting
from somteach.checking.cells import Cell, Finding, Judged, Verdict, cell_at
from somteach.checking.close_calls import choices
from somteach.checking.figures import Figures, SheetStep
from somteach.core.distances import NO_WINNER
from somteach.core.numbers import index_of, ordinal
from somteach.models.mistake import LESSONS, Lesson
from somteach.models.stage import Stage
from somteach.models.values import StepValues
from somteach.sheets.layout import Place

MOST_TRIED = 30  # units that are tried as the one behind a student's update
LESSONS["two-winners"] = Lesson(
    "Marked several winners", "Only one unit wins. Mark it, not its neighbors."
)

Units = list[list[int]]  # some, for each contest: a step has one, or one for each sample


def judge_winner(
    step: SheetStep, stage: Stage, calculations: list[Calculation]
) -> tuple[list[Calculation], Judged | None]:
    """A winner is `correct` if a clean calculation allows it, and `follows` if another one does."""
    options = [_may_win(calculation, stage) for calculation in calculations]
    places: list[list[Place]] = [[] for _ in options[0]]
    for place in (place for place in step.entries if place.column == stage.column):
        places[index_of(place.sample or 1)].append(place)
    marked = [[_unit_at(p) for p in at if not step.entries[p].fault] for at in places]
    # A winner is judged on the student's own figures, which a lapsed calculation does not have.
    theirs = {i: options[i] for i, c in enumerate(calculations) if not c.lapsed}
    accepted = [set().union(*units) for units in zip(*theirs.values(), strict=True)]
    if not stage.each_sample and not places[0]:
        marked = [_shown_by_the_update(step, stage, calculations[0], accepted[0])]
    fitting = [_also_in(own, marked) for own in options]
    contests = max(sum(map(bool, marked)), 1)
    shares = [sum(map(bool, own)) / contests for own in fitting]  # of the marked contests
    scores = [share if index in theirs else 0 for index, share in enumerate(shares)]
    kept = best_fitting(calculations, scores)
    first = next(iter(kept))
    starts = [(c, _or_else(fitting[i], options[i])) for i, c in kept.items()]
    if any(marked) and scores[first] < 1:
        taken = [units[:1] for units in _or_else(marked, options[first])]
        starts.insert(0, (replace(kept[first], clean=False), taken))
    going_on = [
        start.going_on(stage.key, np.array(winners) if stage.each_sample else winners[0])
        for start, units in starts
        for winners in islice(product(*units), 4 * step.most_clean)
    ]
    if not step.has_cells(stage):
        return going_on, None

    cells: list[Cell] = []
    right = kept[first].as_written
    clean = [own for c, own in zip(calculations, options, strict=True) if c.clean]
    for contest, mine in enumerate(marked):
        verdicts: dict[int, Verdict] = dict.fromkeys(mine, "wrong")
        for unit in accepted[contest].intersection(mine):
            verdicts[unit] = "correct" if any(unit in own[contest] for own in clean) else "follows"
        codes = _mistakes(stage, right, contest, mine) if set(mine) - accepted[contest] else ()
        sample = ordinal(contest) if stage.each_sample else None
        unmarked = Place(step.number, _number(mine[0]) if mine else None, stage.column, sample)
        expected = options[first][contest][0]
        cells += _cells(step, places[contest] or [unmarked], verdicts, expected, codes)
    findings = dict.fromkeys((cell.place for cell in cells), Finding(stage, right))
    return going_on, Judged(stage, cells, findings, right)


def _cells(
    step: SheetStep, places: list[Place], verdicts: dict[int, Verdict], expected: int, codes: tuple
) -> list[Cell]:
    """A contest is worth one mark, and only if every unit that is marked may win it."""
    cells = []
    for place in places:
        figure = step.entries.get(place)
        verdict = verdicts.get(_unit_at(place), "blank")
        if figure or verdict == "wrong" or expected != NO_WINNER:
            shown = place.unit if verdict in ("correct", "follows") else _number(expected)
            cells.append(cell_at(place, figure, shown, verdict, codes * (verdict == "wrong")))
    earns = all(cell.earns for cell in cells)
    return [replace(c, counts=i == 0, earns=earns and i == 0) for i, c in enumerate(cells)]


def _may_win(calculation: Calculation, stage: Stage) -> Units:
    found = np.array(choices(stage.function, calculation.values, calculation.bounds))
    return [list(dict.fromkeys(units)) for units in found.reshape(len(found), -1).T.tolist()]


def _also_in(units: Units, others: Units) -> Units:
    """For each contest, the units that are in both."""
    return [[u for u in some if u in other] for some, other in zip(units, others, strict=True)]


def _or_else(units: Units, others: Units) -> Units:
    """For each contest, its units, or the others if it has none."""
    return [some or other for some, other in zip(units, others, strict=True)]


def _unit_at(place: Place) -> int:
    return NO_WINNER if place.unit is None else index_of(place.unit)


def _number(unit: int) -> int | None:
    return None if unit == NO_WINNER else ordinal(unit)


def _shown_by_the_update(
    step: SheetStep, stage: Stage, lead: Calculation, may_win: set[int]
) -> list[int]:
    """With no winner marked: a unit that cannot have won, if the new weights show that it did."""
    update = step.problem.state_stages[0]
    if update.key not in step.on_the_sheet:
        return []
    old = lead.as_written[update.replaces]
    figures = Figures(step, update, old.shape)
    low, high = lead.bounds.get(update.replaces, (old, old))

    def is_shown(unit: int) -> bool:
        new = lead.as_written.changed(**{stage.key: unit})[update.key]
        # Any doubt about the old weights counts in the student's favor.
        doubt = high - low if unit in may_win else 0
        fits = np.abs(new - figures.values) <= 3 * figures.leeway + doubt
        return fits.sum() > 0.75 * figures.written.sum() and (fits & ~figures.near(old)).any()

    units = [*may_win, *range(min(step.problem.units, MOST_TRIED))]
    shown = next(filter(is_shown, units), None)
    return [] if shown is None or shown in may_win else [shown]


def _mistakes(stage: Stage, right: StepValues, contest: int, theirs: list[int]) -> tuple[str, ...]:
    if len(theirs) > 1:
        return ("two-winners",)
    ways = ((m.code, way) for m in stage.mistakes for way in m.ways(right))
    fitting = (code for code, way in ways if np.ravel(way[stage.key])[contest] == theirs[0])
    return tuple(dict.fromkeys(fitting))
