"""Judging one stage of figures, in the light of what the student has done so far."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from somteach.checking.cells import Cell, Finding, Verdict
from somteach.checking.expected.habits import Habits
from somteach.checking.expected.working import Unmoved, Working
from somteach.checking.judging.comparison import Comparison
from somteach.checking.judging.diagnosis import Diagnosis, diagnose
from somteach.checking.judging.figures import Figures
from somteach.checking.judging.marks import Marker
from somteach.checking.mistakes import Mistake
from somteach.checking.stages import Stage
from somteach.core.numbers import Array, ordinal
from somteach.core.problem import Problem
from somteach.files.sheet_layout import Figure, Place, weight_columns

# On a sheet that makes little sense, a mistake that fits would be chance, so the search narrows.
NO_PAIRS_AFTER = 2  # unexplained stages; then two mistakes at once are not tried
ONLY_FAMILIAR_AFTER = 3  # unexplained stages in a row; then only mistakes already made are
NO_MISTAKES_AFTER = 400  # stages with a wrong figure; then none is

Due = Callable[[Array, int], Array]  # given a stage's results and a chain: which units need figures


class Judged(NamedTuple):
    """A stage's results as each chain goes on with them, and the working they came from."""

    values: Array
    work: Working
    written: Array  # for each unit
    is_correct: bool = True  # no figure depends on an error
    has_slip: bool = False  # some figure is wrong for no reason of method


class Judge:
    """Gives verdicts on one sheet, and remembers what it has learned of the student's work.

    With `assumed`, every update is altered that way, and errors are not explained.
    """

    def __init__(
        self,
        problem: Problem,
        habits: Habits,
        marking: bool = False,
        assumed: Callable[[Working], Working] | None = None,
    ) -> None:
        self.problem, self.habits, self.assumed = problem, habits, assumed
        self.weight_columns = weight_columns(problem)
        self.marker = Marker(marking)
        self.cells: list[Cell] = []
        self.findings: dict[Place, Finding] = {}
        self.familiar: set[str] = set()  # the codes of mistakes that were plainly made before
        self.conventions: list[Mistake] = []  # those that are wrong only the first time
        self.unmoved: dict[int, Unmoved] = {}
        self.implied_rate: float | None = None
        self.wrong_stages = self.unexplained_stages = self.unexplained_in_a_row = 0
        self.begin_step({}, listed=False)

    def begin_step(self, entries: Mapping[Place, Figure], listed: bool = True) -> None:
        """Take up a step's figures. One that is not `listed` has none, and gets no blank cells."""
        self.entries, self.listed = entries, listed
        self.winner_places = [place for place in entries if place.column == "winner"]
        self.wrong_inputs: list[dict[str, Any]] = []  # an x or weights that this step used

    def stage(self, stage: Stage, work: Working, due: Due) -> Judged:
        """Compare a stage's figures with the chains, explain the wrong ones, and record all."""
        if self.assumed and stage.name == "weights":
            work = self.assumed(work)
        if not self.listed:
            return Judged(stage.work_out(work), work, np.zeros(self.problem.units, dtype=bool))
        figures = self.figures(stage, work)
        compared, diagnosis = Comparison(stage, work, figures), Diagnosis()
        if compared.wrong.any():
            for excused in self._excused(stage, work):
                compared.excuse(excused)
        if compared.wrong.any():
            diagnosis = self._diagnose(compared)
            self._record_findings(work, figures, diagnosis)
            compared.take_errors(diagnosis)
            self._remember(diagnosis)
        if figures.written.any() and not diagnosis.is_unexplained:
            self.unexplained_in_a_row = 0
        compared.take_written()
        self._record_cells(compared, diagnosis, self._units_due(compared, due))
        self.marker.look_at(stage.name, work, figures, diagnosis)
        has_slip = bool(diagnosis.codes) and diagnosis.whole is None
        return Judged(compared.values, compared.work, figures.units, compared.is_correct, has_slip)

    def place(self, work: Working, unit: int | None, column: str) -> Place:
        """Where on the sheet a figure of this working stands. `unit` counts from 1."""
        by_sample = self.problem.kind.family == "batch" and work.sample is not None
        return Place(ordinal(work.step), unit, column, ordinal(work.sample) if by_sample else None)

    def figures(self, stage: Stage, work: Working) -> Figures:
        """What the student wrote for a stage."""
        columns = self.weight_columns if stage.name == "weights" else (stage.name,)
        step, _, _, sample = self.place(work, None, stage.name)
        units = range(1, self.problem.units + 1)
        places = [[Place(step, unit, column, sample) for column in columns] for unit in units]
        return Figures(self.entries, places, self.problem.decimals)

    def _excused(self, stage: Stage, work: Working) -> list[Working]:
        """The working as it goes on from each mistake that has already been pointed out."""
        kept = [convention for convention in self.conventions if convention in stage.mistakes]
        workings = [altered for convention in kept for altered in convention.ways(work)]
        return workings + [work._replace(**inputs) for inputs in self.wrong_inputs]

    def _diagnose(self, compared: Comparison) -> Diagnosis:
        self.wrong_stages += 1
        catalog = compared.stage.mistakes
        if self.wrong_stages > NO_MISTAKES_AFTER or self.assumed:
            catalog = ()
        elif self.unexplained_in_a_row >= ONLY_FAMILIAR_AFTER:
            catalog = tuple(mistake for mistake in catalog if mistake.code in self.familiar)
        diagnosis = diagnose(
            compared.stage._replace(mistakes=catalog),
            compared.workings,
            compared.figures,
            compared.wrong,
            self.familiar,
            try_pairs=self.unexplained_stages < NO_PAIRS_AFTER and not self.marker.ended,
        )
        if diagnosis.is_unexplained:
            self.unexplained_stages += 1
            self.unexplained_in_a_row += 1
        return diagnosis

    def _remember(self, diagnosis: Diagnosis) -> None:
        """Keep what a mistake that explains a whole stage tells of the stages to come."""
        trial = diagnosis.whole
        if trial is None:
            return
        if len(diagnosis.codes) > 1:
            self.familiar.update(trial.codes)
            if "wrong-rate" in trial.codes:
                self.implied_rate = abs(trial.work.rate)
        for mistake in trial.mistakes:
            if mistake.reach == "sheet" and mistake not in self.conventions:
                self.conventions.append(mistake)
                if len(trial.mistakes) == 1:
                    diagnosis.keep_only_first(mistake.code)
            elif mistake.reach == "step" and self.problem.kind.family != "batch":
                part = "x" if mistake.alters == "sample" else "weights"
                self.wrong_inputs.append({part: getattr(trial.work, part)})

    def _units_due(self, compared: Comparison, due: Due) -> Array:
        by_own_chain, written = due(compared.expected, 0), compared.figures.units
        if not (compared.is_correct and self.wrong_stages) or (by_own_chain == written).all():
            return by_own_chain
        # An error that the student did not go on from must not change what is asked of them.
        by_clean_chain = due(compared.expected, self.habits.clean.start)
        return min(by_own_chain, by_clean_chain, key=lambda units: (units != written).sum())

    def _record_findings(self, right: Working, figures: Figures, diagnosis: Diagnosis) -> None:
        for unit, column in diagnosis.codes:
            finding = Finding(right, perhaps=diagnosis.perhaps.get((unit, column), ()))
            if trial := diagnosis.trials.get((unit, column)):
                fits = figures.near(trial.values)[:, unit, column]
                as_written = self.habits.as_written
                chain = as_written if fits[as_written] else int(fits.argmax())
                finding = Finding(right, trial.work, chain, trial.codes, trial.work.note)
            self.findings[figures.places[unit][column]] = finding

    def _record_cells(self, compared: Comparison, diagnosis: Diagnosis, due: Array) -> None:
        expected, correct = compared.expected[0].tolist(), compared.correct.tolist()
        for unit, counts in enumerate(due.tolist()):
            for column, place in enumerate(compared.figures.places[unit]):
                verdict: Verdict = "correct" if correct[unit][column] else "follows"
                if (unit, column) in diagnosis.codes:
                    verdict = "wrong"
                codes = diagnosis.codes.get((unit, column), ())
                self.record(place, expected[unit][column], verdict, codes, counts)

    def record(
        self,
        place: Place,
        expected: float | None,
        verdict: Verdict,
        codes: tuple[str, ...] = (),
        counts: bool = True,
    ) -> None:
        """Add a cell. A blank one is left out unless there is something to write in it."""
        figure = self.entries.get(place)
        written: float | str | None = None
        if figure and figure.fault:
            verdict, written = "unreadable", figure.text
            self.marker.review.append(f"{str(place).capitalize()}: {figure.fault}")
        elif figure:
            written = figure.value
        elif verdict != "wrong":  # an unmarked winner is wrong if the update shows the wrong one
            if not counts:
                return
            verdict = "blank"
        cell = Cell(
            *place,
            written=written,
            expected=expected if expected is None or math.isfinite(expected) else None,
            verdict=verdict,
            mistakes=codes,
            text=figure.text if figure else "",
            counts=counts or verdict == "wrong",
            earns=counts and self.marker.pays(place, verdict),
        )
        self.cells.append(cell)
