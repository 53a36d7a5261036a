"""What the class is given: a folder of questions and sheets for each, and one page for all."""

import base64
import gzip
import hashlib
import json
from functools import partial

from somteach.classroom.assignment import Assignment
from somteach.classroom.names import unique_index
from somteach.classroom.parallel import in_parallel
from somteach.classroom.prose import prose_html
from somteach.classroom.roster import Student
from somteach.explain.blocks import Block, Heading, Text
from somteach.explain.templates import render_page
from somteach.runs.problem import Problem
from somteach.sheets.files import blank_rows, sheet_bytes
from somteach.sheets.layout import layout_of
from somteach.solver.question import problem_blocks
from somteach.solver.solution import solve
from somteach.web import assets
from somteach.web.answer_form import describe_form

HOMEWORK = "homework.html"
ANSWERS_FORMAT = 1  # of the file that a student downloads from it
ROUNDS = 3_000  # of hashing for each id, which every guess at one must also pay
# These head a sheet. In a cell with words, no spreadsheet alters an id.
STUDENT_LABEL, QUESTION_LABEL = "Student id", "Question"

Variants = dict[str, dict[Student, Problem]]  # by the id of the question


def handout_files(assignment: Assignment, variants: Variants) -> dict[str, bytes | str]:
    """The students' folders, their worked solutions and the page to print, by path."""
    paper, names = assignment.paper, assignment.file_names
    page = partial(
        render_page,
        "handout.html",
        title=paper.title,
        questions=paper.questions,
        wording={question.id: prose_html(question.text) for question in paper.questions},
        rows={id_: blank_rows(problem) for id_, problem in paper.problems.items()},
        how_to_fill={id_: layout_of(p).how_to_fill for id_, p in paper.problems.items()},
    )
    files: dict[str, bytes | str] = {}
    stated, jobs = {}, []
    for student in assignment.students:
        name = names[student.id]
        theirs = {id_: variants[id_][student] for id_ in variants}
        stated[student] = {id_: problem_blocks(p, whole=True) for id_, p in theirs.items()}
        question = page(papers={student: stated[student]}, exam=False)
        files[f"students/{name}/question.html"] = question
        jobs.append((paper.title, student, name, theirs))
    for their_files in in_parallel(_sheets_and_solution, jobs):
        files |= their_files
    return files | {"exam.html": page(papers=stated, exam=True)}


def _sheets_and_solution(
    title: str, student: Student, name: str, variants: dict[str, Problem]
) -> dict[str, bytes | str]:
    files: dict[str, bytes | str] = {}
    solution: list[Block] = [Text(str(student), "Solution for", "warning")]
    for id_, variant in variants.items():
        titles, rows = [[f"{STUDENT_LABEL}: {student.id}"]], blank_rows(variant)
        if len(variants) > 1:
            titles.append([f"{QUESTION_LABEL}: {id_}"])
            solution.append(Heading(f"Question {id_}", 1))
        for format in ("csv", "xlsx"):
            files[f"students/{name}/{id_}.{format}"] = sheet_bytes(rows, format, titles)
        solution += solve(variant, "all").blocks
    return files | {f"key/{name}.html": render_page("page.html", title=title, content=solution)}


def homework_page(assignment: Assignment, variants: Variants) -> str:
    """The page for all. Ids are in it only as salted hashes, and its order is not the roster's."""
    students, salt = assignment.students, assignment.code
    codes = {student: assignment.digest(f"/{student.id}")[:12] for student in students}
    questions = [
        {
            "id": question.id,
            "points": question.points,
            "wording": prose_html(question.text),
            **_forms(variants.get(question.id, {}), codes),
        }
        for question in assignment.paper.questions
    ]
    # Ids are typed in any case, but for those that letter case alone tells apart.
    ids = unique_index((id_.lower(), student) for student in students for id_ in student.ids)
    ids |= {student.id: student for student in students if student.id.lower() not in ids}
    packed = gzip.compress(json.dumps(questions, sort_keys=True).encode(), mtime=0)
    data = {
        "format": ANSWERS_FORMAT,
        "paper": salt,
        "rounds": ROUNDS,
        "codes": {_hashed(id_, salt): codes[student] for id_, student in ids.items()},
        "questions": base64.b64encode(packed).decode(),
    }
    return app_page("homework", assignment.paper.title, data)


def _forms(variants: dict[Student, Problem], codes: dict[Student, str]) -> dict[str, object]:
    """The form that a problem's variants share, and what each has of its own, by code."""
    shared, own = None, {}
    for student, variant in variants.items():
        shared = describe_form(variant)
        own[codes[student]] = {key: shared.pop(key) for key in ("question", "steps")}
    return {"form": shared, "variants": own}


def _hashed(id_: str, salt: str) -> str:
    return hashlib.pbkdf2_hmac("sha256", id_.encode(), salt.encode(), ROUNDS, 8).hex()


def app_page(name: str, title: str, data: object) -> str:
    """The template of that name, with the script of that name and the data that it reads."""
    script, style = assets.script(f"{name}.js"), assets.style("classroom.css")
    return render_page(f"{name}.html", title=title, data=data, script=script, style=style)
