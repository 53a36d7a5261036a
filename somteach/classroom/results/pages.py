"""For those who teach: the table of grades, the class report, and the page to mark on."""

import base64
import io
import re
import statistics
from collections import Counter
from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from somteach.checking import LESSONS, solution_rows
from somteach.classroom.assignment import Assignment
from somteach.classroom.handouts import app_page
from somteach.classroom.marking.grades import NEEDS_A_MARKER, STATUSES, Grade, QuestionMark, shown
from somteach.classroom.marking.marks_files import COLUMNS
from somteach.classroom.names import file_names
from somteach.classroom.output_folder import OutputFolder
from somteach.classroom.paper import Paper
from somteach.classroom.parallel import in_parallel
from somteach.classroom.prose import prose_html
from somteach.classroom.roster import Student
from somteach.classroom.submissions.collecting import File
from somteach.classroom.submissions.owners import Unmatched
from somteach.core.errors import InputError, counted
from somteach.explain import html
from somteach.explain.blocks import Table
from somteach.explain.templates import render_page
from somteach.files.writing import csv_bytes
from somteach.solver.question import problem_blocks

PHOTO_PIXELS = 1600  # along the longer side, which keeps handwriting legible
_MOST_MISTAKES = 10


def grades_table(paper: Paper, grades: Sequence[Grade]) -> bytes:
    """grades.csv. With several questions, each has a column."""
    questions = paper.questions if len(paper.questions) > 1 else ()
    header = ["id", "name", "status", "score", "out_of", "reason", "comment"]
    rows = [[*header, *(f"{q.id} ({shown(q.points)})" for q in questions)]]
    for grade in grades:
        who, score = (grade.student.id, grade.student.name), (grade.score, grade.out_of)
        marks = _marks_shown(grade) if questions else []
        rows.append([*who, grade.status, *map(shown, score), grade.reason, grade.comment, *marks])
    return csv_bytes(rows)


def report_page(paper: Paper, grades: Sequence[Grade], unmatched: Sequence[Unmatched]) -> str:
    scores = [grade.score for grade in grades if not isinstance(grade.score, str)]
    # Full marks get a bar of their own, after the tenths.
    tenths = (min(max(int(10 * score / grades[0].out_of + 1e-9), 0), 10) for score in scores)
    by_status = {status: [g for g in grades if g.status == status] for status in STATUSES}
    by_question = zip(*(grade.marks for grade in grades), strict=True)
    return render_page(
        "class_report.html",
        title=f"{paper.title}: class report",
        paper=paper,
        grades=grades,
        by_status=by_status,
        to_review=list(filter(_needs_the_instructor, by_status["needs_review"])),
        unmatched=unmatched,
        file_names=file_names(grade.student.id for grade in grades),
        scores=scores,
        histogram=Counter(tenths),
        questions=list(map(_how_it_went, by_question)),
        marks_shown=_marks_shown,
        shown=shown,
        counted=counted,
        statistics=statistics,
    )


def _needs_the_instructor(grade: Grade) -> bool:
    """Whether there is more to look at than answers that wait on the marking page."""
    return not all(reason.endswith(NEEDS_A_MARKER) for reason in grade.reasons)


def _marks_shown(grade: Grade) -> list[str]:
    has_score = not isinstance(grade.score, str)
    return [shown(mark.points) if has_score else "" for mark in grade.marks]


def _how_it_went(marks: Sequence[QuestionMark]) -> dict[str, Any]:
    """One question across the class."""
    answered = [mark for mark in marks if mark.work.fingerprint or mark.ruling.value is not None]
    checked = [mark.work for mark in marks if mark.work.share is not None]
    mistakes = Counter(_describe(code) for work in checked for code in work.mistakes)
    steps: Counter[str] = Counter()
    for work in checked:
        steps.update({f"Step {step}": int(not right) for step, right in work.steps.items()})
    return {
        "question": marks[0].question,
        "points": [mark.points for mark in answered if mark.points is not None],
        "waiting": sum(mark.points is None for mark in answered),
        "checked": len(checked),
        "mistakes": mistakes.most_common(_MOST_MISTAKES),
        "steps": steps,
    }


def _describe(mistake: str) -> str:
    return LESSONS[mistake].title if mistake in LESSONS else mistake.replace("-", " ").capitalize()


def marking_page(assignment: Assignment, grades: Sequence[Grade], output: OutputFolder) -> str:
    """One question at a time across the class, with no names.

    Files that the page cannot show are queued in `output`, for it to link to.
    """
    questions, files = [], dict[str, str]()
    for index, question in enumerate(assignment.paper.questions):
        # An order that says nothing of the roster's, and is another for each question.
        shuffled = sorted(grades, key=lambda g: assignment.digest(question.id + g.student.id))
        answers, students = [], []
        for grade in sorted(shuffled, key=lambda g: not _is_for_a_person(g.marks[index])):
            mark = grade.marks[index]
            is_perfect = question.problem and mark.work.share == 1 and not _is_for_a_person(mark)
            if mark.work.fingerprint and not is_perfect:
                answers.append(_answer(grade, mark))
                students.append(grade.student)
            for file in mark.work.unread:
                if file.fingerprint not in files:
                    files[file.fingerprint] = _file_html(file, output)
        if question.problem:
            keys = in_parallel(_key, [(assignment, student, question.id) for student in students])
            for answer, key in zip(answers, keys, strict=True):
                answer["key"] = key
        if answers:
            about = {"id": question.id, "points": question.points, "answers": answers}
            wording = {"wording": prose_html(question.text), "model": prose_html(question.answer)}
            questions.append(about | wording)
    title = assignment.paper.title
    code = assignment.digest(title)[:16]
    data = {"paper": code, "columns": COLUMNS, "questions": questions, "files": files}
    return app_page("marking", f"{title}: marking", data)


def _is_for_a_person(mark: QuestionMark) -> bool:
    return mark.work.share is None or bool(mark.work.reasons or mark.ruling.entries)


def _answer(grade: Grade, mark: QuestionMark) -> dict[str, Any]:
    work, version = mark.work, grade.submission.versions[mark.question.id]
    notes = dict.fromkeys((*work.reasons, *mark.doubts, *mark.ruling.faults))
    is_unsettled = mark.points is None or mark.doubts or mark.ruling.faults
    return {
        "student": grade.student.id,
        "version": version,
        "key": None,  # a problem's is filled in later
        "html": work.html + (html.body(work.blocks) if work.blocks else ""),
        "files": [file.fingerprint for file in work.unread],
        "computed": "" if work.share is None else shown(work.share * mark.question.points),
        "notes": [_without_names(note, grade.submission.files) for note in notes],
        "isOpen": bool(is_unsettled) and not grade.is_final,
        "entered": [
            {"file": entry.file, "mark": entry.text, "comment": entry.comment}
            for entry in mark.ruling.entries
            if entry.work == version
        ],
    }


def _without_names(reason: str, files: Sequence[File]) -> str:
    for file in files:
        reason = reason.replace(str(file.path), "a file").replace(file.name, "a file")
    reason = re.sub(r"(the (?:variant|id) of) .*", r"\1 another student.", reason)
    return reason[:1].upper() + reason[1:]


def _key(assignment: Assignment, student: Student, question: str) -> str:
    """A student's own right figures, and under them the question that they were set."""
    variant = assignment.variant(student, question)
    header, *rows = ([str(cell) for cell in row] for row in solution_rows(variant))
    return html.body([Table(header, rows), *problem_blocks(variant, whole=True)])


def _file_html(file: File, output: OutputFolder) -> str:
    """A photo, made small and upright. Any other file is copied under a name that tells nothing."""
    from PIL import Image, ImageOps

    try:
        data = file.read()
    except InputError:
        return "<p>A file is damaged or too large to show.</p>"
    try:
        with Image.open(io.BytesIO(data), formats=("JPEG", "PNG", "GIF", "WEBP", "BMP")) as photo:
            photo.thumbnail((PHOTO_PIXELS, PHOTO_PIXELS))
            upright = ImageOps.exif_transpose(photo).convert("RGBA")
        page, small = Image.new("RGB", upright.size, "white"), io.BytesIO()
        page.paste(upright, mask=upright)
        page.save(small, "JPEG")
        source = f"data:image/jpeg;base64,{base64.b64encode(small.getvalue()).decode()}"
        return f'<img alt="a photo" src="{source}">'
    except Exception:  # no picture, or a damaged one
        # A student's web page would run its scripts beside the markers' saved marks.
        is_document = re.fullmatch(r"\.(pdf|hei[cf]|docx?|od[st]|xlsx?|pages|numbers)", file.suffix)
        name = f"attachments/{file.fingerprint}{file.suffix if is_document else '.txt'}"
        output.write(name, data)
        link = Markup('<p><a href="{}" target="_blank">Open their {} file</a></p>')
        return str(link.format(name, file.suffix))
