"""Marks for the notebooks that students return. Every question comes from the key."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

from somteach.classroom.notebooks.answers import code_for, mark_by_hand, written_answer
from somteach.classroom.notebooks.cells import Notebook, read_notebook
from somteach.classroom.notebooks.functions import Verdict
from somteach.classroom.notebooks.key import Key, is_copy
from somteach.classroom.notebooks.program import Statement
from somteach.classroom.notebooks.running import prove, run_programs
from somteach.classroom.notebooks.source import Task
from somteach.core.errors import InputError, counted, listed
from somteach.core.numbers import trimmed
from somteach.explain.blocks import Block, Heading, Table, Text

_MOST_WORKERS = 8  # each may use the memory that one task is allowed
_NOT_RUN = Verdict(0, [Text("This code has not been run yet.", "Not marked.", "muted")])


class TaskMarks(NamedTuple):
    name: str
    score: float
    out_of: float
    mistakes: tuple[str, ...]
    is_marked: bool  # not so for code that was not run, or an answer that a person must read


class Written(NamedTuple):
    task: str
    answer: str


@dataclass(frozen=True)
class NotebookMarks:
    """With any reason for `review`, the score is provisional. `blocks` are for the student."""

    tasks: tuple[TaskMarks, ...]
    review: tuple[str, ...]
    written: tuple[Written, ...]
    blocks: tuple[Block, ...]
    not_run: tuple[str, ...]  # the tasks whose code awaits its marks

    @property
    def score(self) -> float:
        return round(sum(task.score for task in self.tasks), 6)

    @property
    def out_of(self) -> float:
        return sum(task.out_of for task in self.tasks)


@dataclass
class _Paper:
    """One notebook on its way through marking."""

    verdicts: dict[str, Verdict]
    programs: dict[str, list[Statement]]  # for the tasks whose code has yet to run
    written: list[Written]


def mark_notebooks(
    key: Key, files: Sequence[bytes], run_code: bool
) -> list[NotebookMarks | InputError]:
    """Marks for each file, or the reason why it has none. Without `run_code`, nothing is run."""
    papers = [_read(key, data) for data in files]
    if run_code and any(isinstance(paper, _Paper) and paper.programs for paper in papers):
        prove(key)
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_WORKERS))
        try:
            papers = list(pool.map(lambda paper: _run(key, paper), papers))
        finally:
            pool.shutdown(cancel_futures=True)
    return [paper if isinstance(paper, InputError) else _marks(key, paper) for paper in papers]


def _read(key: Key, data: bytes) -> _Paper | InputError:
    try:
        return _mark_by_reading(key, read_notebook(data))
    except InputError as error:
        return error
    except Exception as error:  # one answer that trips the checker must not stop the class's marks
        return InputError(f"It met a fault in somteach: {error!r}.")


def _mark_by_reading(key: Key, returned: Notebook) -> _Paper:
    if not is_copy(key, returned):
        raise InputError(f"This is another notebook, not a copy of {key.source.file_name}.")
    paper = _Paper({}, {}, [])
    for task in key.source.tasks:
        if task.kind == "hand":
            paper.verdicts[task.name] = mark_by_hand(task, returned)
        elif task.kind == "written":
            answer = written_answer(task, returned, key.blank)
            paper.written.append(Written(task.name, answer or ""))
            paper.verdicts[task.name] = _written_verdict(task, answer)
        elif isinstance(code := code_for(task, returned, key.blank), Verdict):
            paper.verdicts[task.name] = code
        else:
            paper.programs[task.name] = code
    return paper


def _written_verdict(task: Task, answer: str | None) -> Verdict:
    if answer == "" and task.cell.is_answer:
        return Verdict(0, [Text("No answer was written.", "To do.", "muted")])
    cause = "the answer's cell is gone." if answer is None else "the answer needs a mark from you."
    text = "No answer was found." if answer is None else "Your instructor reads this answer."
    return Verdict(0, [Text(text, tone="muted")], review=(cause,) if task.points else ())


def _run(key: Key, paper: _Paper | InputError) -> _Paper | InputError:
    if isinstance(paper, InputError):
        return paper
    try:
        return _Paper(paper.verdicts | run_programs(key, paper.programs), {}, paper.written)
    except InputError as error:
        return error


def _marks(key: Key, paper: _Paper) -> NotebookMarks:
    tasks, review, details = [], [], list[Block]()
    for task in key.source.tasks:
        verdict = paper.verdicts.get(task.name, _NOT_RUN)
        score = round(verdict.share * task.points, 2)
        is_marked = task.points > 0 and task.kind != "written" and verdict is not _NOT_RUN
        tasks.append(TaskMarks(task.name, score, task.points, verdict.mistakes, is_marked))
        review += [f"Task {task.name}: {reason}" for reason in verdict.review]
        details += [Heading(task.name), *verdict.blocks]
    if paper.programs:
        review.append(
            f"The code of {counted(len(paper.programs), 'task')} ({listed(paper.programs)}) was "
            "not run and has no marks yet. Grade with --run-code."
        )
    rows = [
        [t.name, "not run" if t.name in paper.programs else trimmed(t.score), trimmed(t.out_of)]
        for t in tasks
        if t.out_of
    ]
    blocks = (Table(["Task", "Marks", "Out of"], rows), *details)
    return NotebookMarks(
        tuple(tasks), tuple(review), tuple(paper.written), blocks, tuple(paper.programs)
    )
