"""A returned notebook laid beside the one handed out: what the student added, and for which task.

A cell belongs to the task that is graded next after it, and a new cell goes with the one above it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from somteach.classroom.notebooks.cells import Json, Notebook, NotebookCell
from somteach.classroom.notebooks.handout import WRITE_HERE
from somteach.classroom.notebooks.key import NotebookKey
from somteach.classroom.notebooks.solution import Task
from somteach.classroom.notebooks.statements import Statement, defined_in, statements

_NBGRADER_BLANKS = {"YOUR ANSWER HERE", "# YOUR CODE HERE", "raise NotImplementedError()"}


@dataclass(frozen=True, eq=False)
class ReturnedCell:
    cell: NotebookCell
    original: NotebookCell | None  # in the copy that was handed out
    task: Task
    added: str  # the lines that the student typed

    @property
    def place(self) -> int:
        """Its index in the copy that was handed out, or −1 for a new cell."""
        return self.original.index if self.original else -1

    @property
    def defines(self) -> set[str]:
        return defined_in([self.cell])

    @property
    def is_answer(self) -> bool:
        """Whether it is a place that was meant for an answer, and still of the same kind."""
        original = self.original
        return original is not None and original.is_answer and original.kind == self.cell.kind

    @property
    def pictures(self) -> dict[str, Json]:
        """Its attachments and drawn outputs by name, each as {MIME type: base64 or SVG text}."""
        outputs = enumerate(self.cell.node.get("outputs") or (), 1)
        bundles = {f"output {number}": output.get("data", {}) for number, output in outputs}
        pictures = {
            name: {mime: data for mime, data in bundle.items() if mime.startswith("image/")}
            for name, bundle in (bundles | (self.cell.node.get("attachments") or {})).items()
        }
        return {name: picture for name, picture in pictures.items() if picture}


@dataclass(frozen=True, eq=False)
class Submission:
    cells: list[ReturnedCell]
    program: list[Statement | Task]  # top to bottom, with each task at the place of its check

    def work_on(self, task: Task) -> list[ReturnedCell]:
        return [cell for cell in self.cells if cell.added and cell.task is task]

    def code_for(self, task: Task) -> str:
        """What the student typed under a task, and wherever else its answers are defined."""
        homes = [cell for name in task.answers for cell in self.defining(name)]
        return "\n".join(cell.added for cell in self.work_on(task) + homes).strip()

    def defining(self, name: str) -> list[ReturnedCell]:
        return [cell for cell in self.cells if name in cell.defines]

    @property
    def loose_work(self) -> list[ReturnedCell]:
        """What the student typed outside the answers' cells."""
        return [cell for cell in self.cells if cell.added and not cell.is_answer]


def read_submission(key: NotebookKey, returned: Notebook) -> Submission:
    cells, program = list(_placed(key, returned)), list[Statement | Task]()
    waiting = {task.cell.index: task for task in key.tasks if task.kind != "written"}
    deleted = sorted(waiting.keys() - {cell.place for cell in cells})
    for cell in cells:
        while deleted and deleted[0] < cell.place:  # a deleted check is judged where it stood
            program.append(waiting.pop(deleted.pop(0)))
        program += _to_run(cell, waiting.pop(cell.place, None))
    program = [item for item in program if isinstance(item, Task) or not item.check]
    return Submission(cells, [*program, *waiting.values()])


def _to_run(returned: ReturnedCell, checked: Task | None) -> list[Statement | Task]:
    """A cell's statements, with what the key has for that cell put back."""
    theirs, original = statements(returned.cell), returned.original
    if checked:  # the task stands in for whatever is left of its check
        given = {statement.source for statement in statements(checked.cell)}
        place = next((i for i, s in enumerate(theirs) if s.source in given), len(theirs))
        return [*theirs[:place], checked, *(s for s in theirs[place:] if s.source not in given)]
    if original and not original.is_answer:  # tests may rely on the data that was given
        kept = {statement.source for statement in theirs}
        theirs += [statement for statement in statements(original) if statement.source not in kept]
    return [*theirs]


def _placed(key: NotebookKey, returned: Notebook) -> Iterator[ReturnedCell]:
    def task_at(original: NotebookCell) -> Task:
        return next((t for t in key.tasks if t.cell.index >= original.index), key.tasks[-1])

    blank, task = key.blank.cells, key.tasks[0]
    given = {line.strip() for cell in blank for line in cell.source.split("\n")} - {""}
    for cell in returned.cells:
        if original := _original(cell, blank):
            task = task_at(original)
        else:  # an answer that has lost its metadata is known by what it defines
            defined = defined_in([cell])
            original = next((c for c in blank if c.is_answer and defined & defined_in([c])), None)
        lines = cell.source.replace(WRITE_HERE, "").split("\n")
        added = "\n".join(x for x in lines if x.strip() not in given | _NBGRADER_BLANKS).strip()
        yield ReturnedCell(cell, original, task_at(original) if original else task, added)


def _original(cell: NotebookCell, blank: tuple[NotebookCell, ...]) -> NotebookCell | None:
    by_name = [known for known in blank if cell.name and cell.name == known.name]
    by_id = [known for known in blank if cell.node.get("id") == known.node["id"]]
    by_text = [c for c in blank if cell.source and cell.source == c.source and not c.is_answer]
    return next(iter(by_name + by_id + by_text), None)
