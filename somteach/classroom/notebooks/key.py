"""The key to an exercise: its solution, the students' copy, and how to know that copy again."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from somteach.classroom.notebooks.cells import Notebook, notebook_bytes, read_notebook
from somteach.classroom.notebooks.functions import Case
from somteach.classroom.notebooks.handout import handout, stamp_of
from somteach.classroom.notebooks.program import Statement, needed_for, statements
from somteach.classroom.notebooks.source import Source, read_source
from somteach.core.errors import InputError
from somteach.files.reading import PathLike


@dataclass(frozen=True, eq=False)
class Key:
    """A solution notebook, and the copy that the students get."""

    source: Source
    blank: Notebook

    @property
    def title(self) -> str:
        lines = (c.source.partition("\n")[0] for c in self.blank.cells if c.kind == "markdown")
        headings = (line[2:].strip() for line in lines if line.startswith("# "))
        return next(headings, Path(self.source.file_name).stem)

    @property
    def out_of(self) -> float:
        return sum(task.points for task in self.source.tasks)

    def student_copy(self) -> bytes:
        return notebook_bytes(self.blank.stored)

    @cached_property
    def code(self) -> dict[str, list[Statement]]:
        """For each task that is answered in code, the solution's own."""
        program = statements(self.source.notebook.cells)
        coded = (task for task in self.source.tasks if task.kind in ("function", "tests"))
        return {task.name: needed_for(task.answers, program) for task in coded}

    @cached_property
    def cases(self) -> dict[str, list[Case]]:
        """For each function task, the inputs that the whole class is graded on."""
        functions = (task for task in self.source.tasks if task.kind == "function")
        return {task.name: task.asked.cases(self.source.seed) for task in functions}


def load_key(path: PathLike) -> Key:
    """Read a solution notebook, refusing one whose students' copy would give anything away."""
    source = read_source(path)
    return Key(source, handout(source))


def belongs(key: Key, data: bytes) -> bool:
    """Whether a file, whatever its name, is a copy of this exercise."""
    try:
        return is_copy(key, read_notebook(data))
    except InputError:
        return False


def is_copy(key: Key, returned: Notebook) -> bool:
    """It has the exercise's stamp, or half of its fixed cells, or most of its answers."""
    stamp = stamp_of(returned)
    if stamp == stamp_of(key.blank):
        return True
    fixed = {cell.source.strip() for cell in key.blank.cells if not cell.is_answer}
    if 2 * len(fixed & {cell.source.strip() for cell in returned.cells}) > len(fixed):
        return True
    answers = {name for task in key.source.tasks for name in task.answers}
    defined = {name for statement in statements(returned.cells) for name in statement.binds}
    return len(answers & defined) > len(answers) * (0.75 if stamp else 0.5)
