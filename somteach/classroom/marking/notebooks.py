"""Returned notebooks: choosing each student's, and making a question of each task."""

import base64
import contextlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from markupsafe import Markup

from somteach.classroom.marking.work import Submission, Work, best_of, unread
from somteach.classroom.names import fingerprint
from somteach.classroom.notebooks.cells import Notebook, read_notebook
from somteach.classroom.notebooks.key import NotebookKey, load_key
from somteach.classroom.notebooks.marking import NOT_RUN, Marks, mark_notebooks
from somteach.classroom.notebooks.submission import ReturnedCell
from somteach.classroom.paper import Paper, Question
from somteach.classroom.prose import prose_html
from somteach.classroom.roster import Student
from somteach.classroom.submissions.collecting import File
from somteach.core.errors import InputError

# Ends the fingerprint of work whose code awaits its marks, so that running it counts as a change.
_CODE_NOT_RUN = " not run"


def paper_in(solution: Path) -> Paper:
    """The notebook's tasks as the questions of a paper."""
    key = load_key(solution)
    if not key.out_of:
        raise InputError(f"No task in {key.file_name} is worth any points. Give some.")
    questions = []
    for task in key.tasks:
        model_answer = task.cell.source if task.kind == "written" else ""
        questions.append(Question(task.name, task.points, key.wording(task), model_answer))
    return Paper(key.title, tuple(questions))


def mark_class(
    solution: Path, files: Mapping[Student, Sequence[File]], run_code: bool
) -> dict[Student, Submission]:
    """Each student's work. A notebook is known by what is in it, whatever its name."""
    key = load_key(solution)
    wholes: dict[File, Work] = {}  # each file as one piece of work, to choose among them
    notebooks: dict[File, Notebook] = {}
    for file in (file for theirs in files.values() for file in theirs):
        try:
            if _typed(notebook := _read(key, file)) != _typed(key.blank):
                notebooks[file] = notebook
        except InputError as error:
            wholes[file] = unread(file, str(error))
    marked = mark_notebooks(key, list(notebooks.values()), run_code)
    by_file: dict[File | None, tuple[Marks, str]] = {}
    for file, marks in zip(notebooks, marked, strict=True):
        if isinstance(marks, InputError):
            wholes[file] = unread(file, f"{file.name}: {marks}")
            continue
        typed = _typed(notebooks[file])
        share = sum(marks[task.name].share * task.points for task in key.tasks) / key.out_of
        review = [reason for result in marks.values() for reason in result.review]
        is_empty = not share and not review
        reasons = (f"Nothing in {file.name} earns a mark.",) if is_empty else ()
        wholes[file] = Work(file, typed + _CODE_NOT_RUN * (NOT_RUN in review), share, reasons)
        by_file[file] = marks, typed
    submissions = {}
    for student, theirs in files.items():
        best = best_of([wholes[file] for file in theirs if file in wholes], (".ipynb",))
        if best.file in by_file:
            works = _works(key, *by_file[best.file], best.unread)
            submissions[student] = Submission(theirs, works, best.fingerprint, best.reasons)
        else:
            works = {task.name: best for task in key.tasks}
            submissions[student] = Submission(theirs, works, best.fingerprint)
    return submissions


def _read(key: NotebookKey, file: File) -> Notebook:
    if file.suffix == ".ipynb":
        return read_notebook(file.read(), file.name)
    data = file.read()
    with contextlib.suppress(InputError):
        if key.recognizes(notebook := read_notebook(data)):
            return notebook
    raise InputError(f"{file.name} is not a notebook. Hand in the .ipynb file.")


def _typed(notebook: Notebook) -> str:
    """A fingerprint of the cells' text, which running or saving the notebook leaves as it is."""
    texts = filter(None, (cell.source.strip() for cell in notebook.cells))
    return fingerprint("\0".join(texts).encode())


def _works(key: NotebookKey, marks: Marks, typed: str, beside: Sequence[File]) -> dict[str, Work]:
    """A Work for each task. A file `beside` the notebook, such as a photo, may answer any."""
    works = {}
    for task in key.tasks:
        result = marks[task.name]
        html = "".join(map(_cell_html, result.cells))
        if task.kind == "written":
            text = "\n\n".join(dict.fromkeys(cell.added for cell in result.cells))
            version = fingerprint(text.encode()) if text or beside or result.review else ""
            works[task.name] = Work(fingerprint=version, html=html, unread=beside)
        else:
            works[task.name] = Work(
                fingerprint=typed,
                share=result.share,
                reasons=result.review,
                blocks=result.blocks,
                mistakes=result.mistakes,
                html=html,
                unread=beside,
            )
    return works


def _cell_html(placed: ReturnedCell) -> str:
    """What the student typed in a cell, and its pictures. No script runs in an <img>."""
    if placed.cell.kind == "markdown":
        html = prose_html(placed.added)
    else:
        html = Markup("<pre>{}</pre>").format(placed.cell.source)
    for picture in placed.pictures.values():
        kind, data = next(iter(picture.items()))
        if str(data).lstrip().startswith("<"):  # SVG is stored as text
            data = base64.b64encode(str(data).encode(errors="replace")).decode()
        html += Markup('<img alt="a picture" src="data:{};base64,{}">').format(kind, data)
    return str(html)
