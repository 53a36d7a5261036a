"""A returned notebook laid beside the one handed out: what the student added, and for which task.

A cell belongs to the task that is graded next after it, and a new cell goes with the one above it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from somteach.classroom.notebooks.cells import Notebook, NotebookCell, Statement, defined_in
from somteach.classroom.notebooks.handout import WRITE_HERE
from somteach.classroom.notebooks.key import NotebookKey, Task
from somteach.core.errors import InputError

_NBGRADER_BLANKS = {"YOUR ANSWER HERE", "# YOUR CODE HERE", "raise NotImplementedError()"}


class ReturnedCell(NamedTuple):
    cell: NotebookCell
    place: int  # its index in the copy that was handed out, or −1 for a new cell
    is_answer: bool  # it was meant for an answer, and is still of the same kind
    task: Task
    added: str  # the lines that the student typed


class ReturnedNotebook:
    def __init__(self, key: NotebookKey, notebook: Notebook, name: str) -> None:
        if not is_copy(key, notebook):
            raise InputError(f"{name} is another notebook, not a copy of {key.file_name}.")
        self.typed = notebook.typed
        self.cells = list(_placed(key, notebook))
        # Its statements from top to bottom, with each task at the place of its check.
        self.program = [
            item for item in _program(key, self.cells) if isinstance(item, Task) or not item.check
        ]
        # What the student typed outside the answers' cells.
        self.loose_work = [each for each in self.cells if each.added and not each.is_answer]

    def work_on(self, task: Task) -> list[ReturnedCell]:
        return [each for each in self.cells if each.added and each.task is task]

    def defining(self, *names: str) -> list[ReturnedCell]:
        return [each for each in self.cells if each.cell.defines.intersection(names)]


def is_copy(key: NotebookKey, notebook: Notebook) -> bool:
    """Whether it has the exercise's stamp, half of its fixed cells, or most of its answers."""
    fixed = {cell.source.strip() for cell in key.blank.cells if not cell.is_answer}
    kept = fixed & {cell.source.strip() for cell in notebook.cells}
    if notebook.stamp == key.blank.stamp or 2 * len(kept) > len(fixed):
        return True
    answers = {name for task in key.tasks for name in task.answers}
    share_needed = 0.75 if notebook.stamp else 0.5
    return len(answers & defined_in(notebook.cells)) > len(answers) * share_needed


def _placed(key: NotebookKey, notebook: Notebook) -> Iterator[ReturnedCell]:
    def task_at(original: NotebookCell) -> Task:
        return next((t for t in key.tasks if t.cell.index >= original.index), key.tasks[-1])

    blank, task = key.blank.cells, key.tasks[0]
    given = {line.strip() for cell in blank for line in cell.source.split("\n")} - {""}
    for cell in notebook.cells:
        if original := _original(cell, blank):
            task = task_at(original)
        else:  # an answer that has lost its metadata is known by what it defines
            original = next((c for c in blank if c.is_answer and c.defines & cell.defines), None)
        lines = cell.source.replace(WRITE_HERE, "").split("\n")
        added = "\n".join(x for x in lines if x.strip() not in given | _NBGRADER_BLANKS).strip()
        if original:
            is_answer = original.is_answer and original.kind == cell.kind
            yield ReturnedCell(cell, original.index, is_answer, task_at(original), added)
        else:
            yield ReturnedCell(cell, -1, False, task, added)


def _original(cell: NotebookCell, blank: Sequence[NotebookCell]) -> NotebookCell | None:
    by_name = [known for known in blank if cell.name and cell.name == known.name]
    by_id = [known for known in blank if cell.node.get("id") == known.node["id"]]
    by_text = [c for c in blank if cell.source and cell.source == c.source and not c.is_answer]
    return next(iter(by_name + by_id + by_text), None)


def _program(key: NotebookKey, cells: Sequence[ReturnedCell]) -> Iterator[Statement | Task]:
    """The student's statements, with what the key has for each cell put back."""
    waiting = {task.cell.index: task for task in key.tasks if task.kind != "written"}
    deleted = sorted(waiting.keys() - {each.place for each in cells})
    for cell, place, *_ in cells:
        while deleted and deleted[0] < place:  # a deleted check is judged where it stood
            yield waiting.pop(deleted.pop(0))
        theirs = cell.statements
        if task := waiting.pop(place, None):  # it stands in for whatever is left of its check
            tests = {statement.source for statement in task.cell.statements}
            first = next((i for i, s in enumerate(theirs) if s.source in tests), len(theirs))
            yield from theirs[:first]
            yield task
            yield from (statement for statement in theirs[first:] if statement.source not in tests)
            continue
        yield from theirs
        if place >= 0 and not key.blank.cells[place].is_answer:  # tests may rely on given data
            kept = {statement.source for statement in theirs}
            yield from (s for s in key.blank.cells[place].statements if s.source not in kept)
    yield from waiting.values()
