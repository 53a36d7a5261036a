"""Returned notebooks: choosing each student's, and making a question of each task."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from markupsafe import Markup

from somteach.classroom.marking.work import Submission, Work, best_of, unread
from somteach.classroom.names import fingerprint
from somteach.classroom.notebooks.cells import read_notebook
from somteach.classroom.notebooks.key import NotebookKey, load_key
from somteach.classroom.notebooks.marking import NOT_RUN, mark_task, run_class
from somteach.classroom.notebooks.returned import ReturnedCell, ReturnedNotebook
from somteach.classroom.notebooks.running import Runs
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
    questions, start = [], 0
    for task in key.tasks:  # its wording is the prose between the task before it and this one
        end = task.cell.index if task.cell.is_answer else task.cell.index + 1
        cells = key.blank.cells[start:end]
        wording = "\n\n".join(cell.source for cell in cells if cell.kind == "markdown")
        model_answer = task.cell.source if task.kind == "written" else ""
        questions.append(Question(task.cell.name, task.points, wording, model_answer))
        start = task.cell.index + 1
    return Paper(key.title, tuple(questions))


def mark_class(
    solution: Path, files: Mapping[Student, Sequence[File]], run_code: bool
) -> dict[Student, Submission]:
    """Each student's work. A notebook is known by what is in it, whatever its name."""
    key = load_key(solution)
    wholes: dict[File, Work] = {}  # each file as one piece of work, to choose among them
    returned: dict[File, ReturnedNotebook] = {}
    for file in (file for theirs in files.values() for file in theirs):
        try:
            notebook = read_notebook(file.read(), file.name)
            if notebook.typed != key.blank.typed:
                returned[file] = ReturnedNotebook(key, notebook, file.name)
        except InputError as error:
            other_kind = f"{file.name} is not a notebook. Hand in the .ipynb file."
            wholes[file] = unread(file, str(error) if file.suffix == ".ipynb" else other_kind)
    runs = run_class(key, returned) if run_code else {}
    works: dict[File | None, dict[str, Work]] = {}
    for file in returned:
        try:
            works[file] = mark_notebook(key, returned[file], runs.get(file, {}))
            wholes[file] = _whole(key, file, returned[file].typed, works[file])
        except Exception as error:  # one answer that trips the checker must not stop the rest
            wholes[file] = unread(file, f"{file.name}: It met a fault in somteach: {error!r}.")
    submissions = {}
    for student, theirs in files.items():
        best = best_of([wholes[file] for file in theirs if file in wholes], (".ipynb",))
        if best.file not in works:
            answers = {task.cell.name: best for task in key.tasks}
            submissions[student] = Submission(theirs, answers, best.fingerprint)
            continue
        # A file beside the notebook, such as a photo, may answer a question that it leaves blank.
        blank = fingerprint(b"") if best.unread else ""
        answers = {
            name: replace(work, unread=best.unread, fingerprint=work.fingerprint or blank)
            for name, work in works[best.file].items()
        }
        submissions[student] = Submission(theirs, answers, best.fingerprint, best.reasons)
    return submissions


def mark_notebook(key: NotebookKey, notebook: ReturnedNotebook, runs: Runs) -> dict[str, Work]:
    """The Work for each task, by its name."""
    works = {}
    for task in key.tasks:
        cells = notebook.work_on(task)
        if task.kind == "written":
            cells = cells or notebook.loose_work
            text = "\n\n".join(dict.fromkeys(each.added for each in cells))
            is_answered = cells or (task.points and not task.cell.is_answer)
            work = Work(fingerprint=fingerprint(text.encode()) if is_answered else "")
        else:
            result = mark_task(key, task, notebook, runs.get(task))
            work = Work(
                fingerprint=notebook.typed,
                share=result.share,
                reasons=result.review,
                blocks=result.blocks,
                mistakes=result.mistakes,
            )
        works[task.cell.name] = replace(work, html="".join(map(_cell_html, cells)))
    return works


def _whole(key: NotebookKey, file: File, typed: str, works: Mapping[str, Work]) -> Work:
    """A notebook as one piece of work, to set against a student's other files."""
    pairs = list(zip((task.points for task in key.tasks), works.values(), strict=True))
    share = sum(points * (work.share or 0) for points, work in pairs) / key.out_of
    review = [reason for work in works.values() for reason in work.reasons]
    is_written = any(points and work.share is None and work.fingerprint for points, work in pairs)
    reasons = () if share or review or is_written else (f"Nothing in {file.name} earns a mark.",)
    return Work(file, typed + _CODE_NOT_RUN if NOT_RUN in review else typed, share, reasons)


def _cell_html(typed: ReturnedCell) -> str:
    """What the student typed in a cell, and its pictures. No script runs in an <img>."""
    cell = typed.cell
    html = Markup("<pre>{}</pre>").format(cell.source)
    if cell.kind == "markdown":
        html = prose_html(typed.added)
    outputs = [output.get("data", {}) for output in cell.node.get("outputs") or ()]
    for bundle in *outputs, *cell.attachments.values():
        if kind := next((kind for kind in bundle if kind.startswith("image/")), None):
            data = str(bundle[kind])
            if data.lstrip().startswith("<"):  # SVG is stored as text
                data = base64.b64encode(data.encode(errors="replace")).decode()
            html += Markup('<img alt="a picture" src="data:{};base64,{}">').format(kind, data)
    return str(html)
