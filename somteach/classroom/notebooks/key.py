"""The key to an exercise: its solution, the students' copy, and how to know that copy again."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from somteach.classroom.notebooks.cells import Notebook, notebook_bytes, read_notebook
from somteach.classroom.notebooks.functions import Case
from somteach.classroom.notebooks.handout import handout
from somteach.classroom.notebooks.solution import Task, read_tasks
from somteach.classroom.notebooks.statements import defined_in
from somteach.core import limits
from somteach.files.reading import PathLike, read_bytes


@dataclass(frozen=True, eq=False)
class NotebookKey:
    file_name: str
    solution: Notebook
    tasks: tuple[Task, ...]
    blank: Notebook  # the students' copy, cell for cell

    @property
    def title(self) -> str:
        lines = (c.source.partition("\n")[0] for c in self.blank.cells if c.kind == "markdown")
        headings = (line[2:].strip() for line in lines if line.startswith("# "))
        return next(headings, Path(self.file_name).stem)

    @property
    def out_of(self) -> float:
        return sum(task.points for task in self.tasks)

    def wording(self, task: Task) -> str:
        """A task's question is the prose between the task before it and this one."""
        start = max((t.cell.index + 1 for t in self.tasks[: self.tasks.index(task)]), default=0)
        section = self.blank.cells[start : task.cell.index + (not task.cell.is_answer)]
        return "\n\n".join(cell.source for cell in section if cell.kind == "markdown")

    def student_copy(self) -> bytes:
        return notebook_bytes(self.blank)

    @cached_property
    def cases(self) -> dict[Task, list[Case]]:
        """The inputs that the whole class is graded on, which are unknown without the key."""
        text = "".join(cell.source for cell in self.solution.cells)
        seed = int.from_bytes(hashlib.sha256(text.encode()).digest()[:8])
        return {task: task.asked.cases(seed) for task in self.tasks if task.kind == "function"}

    def recognizes(self, returned: Notebook) -> bool:
        """Whether it has this exercise's stamp, half of its fixed cells, or most of its answers."""
        fixed = {cell.source.strip() for cell in self.blank.cells if not cell.is_answer}
        kept = fixed & {cell.source.strip() for cell in returned.cells}
        if returned.stamp == self.blank.stamp or 2 * len(kept) > len(fixed):
            return True
        answers = {name for task in self.tasks for name in task.answers}
        share_needed = 0.75 if returned.stamp else 0.5
        return len(answers & defined_in(returned.cells)) > len(answers) * share_needed


def load_key(path: PathLike) -> NotebookKey:
    """Read a solution notebook, refusing one whose students' copy would give anything away."""
    name = Path(path).name
    solution = read_notebook(read_bytes(path, limits.NOTEBOOK_BYTES), name)
    tasks = read_tasks(solution, name)
    return NotebookKey(name, solution, tasks, handout(solution, tasks, name))
