"""The assignment folder: who was set which paper, and each student's variants."""

import hmac
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from somteach.classroom.names import file_names
from somteach.classroom.output_folder import damaged, read_record
from somteach.classroom.paper import ONLY_QUESTION, Paper, Question, paper_of
from somteach.classroom.roster import Student
from somteach.core.errors import InputError
from somteach.runs.loading import from_toml, read_problem
from somteach.runs.problem import Problem

RECORD = "key/assignment.json"


@dataclass(frozen=True)
class Assignment:
    folder: Path
    paper: Paper  # a notebook's questions are in the notebook
    secret: str = ""  # with a student's id, it decides their variants
    students: Sequence[Student] = ()  # in the order in which they came
    notebook: str = ""  # the solution notebook, within the folder
    gradebook: str = ""  # the Moodle or Canvas sheet that it was last assigned from, likewise

    @cached_property
    def file_names(self) -> dict[str, str]:
        return file_names(student.id for student in self.students)

    @property
    def code(self) -> str:
        """It stands in the homework page, and in each answer file from it."""
        return self.digest("/the paper")[:16]

    def key(self, student: Student, question: str) -> str:
        """The file of a student's variant."""
        return f"key/{self.file_names[student.id]}{self._subfolder(question)}.toml"

    def variant(self, student: Student, question: str) -> Problem:
        if not (path := self.folder / self.key(student, question)).is_file():
            raise InputError(f"{path} is missing. Run somteach assign again, to draw it again.")
        return read_problem(path)

    def seed(self, student: Student, question: str) -> int:
        return int(self.digest(student.id + self._subfolder(question))[:32], 16)

    def digest(self, text: str) -> str:
        """A code for the text that cannot be worked out, or undone, without the secret."""
        return hmac.digest(self.secret.encode(), text.encode(), "sha256").hex()

    def record(self) -> dict[str, Any]:
        """As it is stored in RECORD."""
        questions = [
            vars(question) | {"problem": question.problem and question.problem.to_toml()}
            for question in self.paper.questions
        ]
        return {
            "title": self.paper.title,
            "questions": questions,
            "secret": self.secret,
            "students": list(map(asdict, self.students)),
            "notebook": self.notebook,
            "gradebook": self.gradebook,
        }

    def _subfolder(self, question: str) -> str:
        is_alone = question == ONLY_QUESTION and len(self.paper.questions) == 1
        return "" if is_alone else f"/{question}"


def open_assignment(folder: Path) -> Assignment:
    """The assignment that `assign` put in a folder."""
    if not (folder / RECORD).is_file():
        raise InputError(
            f"{folder} is not an assignment: it has no {RECORD}. Give the folder that somteach "
            "assign made, or a solution notebook."
        )
    try:
        return _recorded(folder, read_record(folder / RECORD))
    except (KeyError, TypeError) as error:
        raise damaged(folder / RECORD) from error


def _recorded(folder: Path, record: dict[str, Any]) -> Assignment:
    questions = (
        Question(**each | {"problem": each["problem"] and from_toml(each["problem"])})
        for each in record.get("questions", ())
    )
    paper = Paper(record["title"], tuple(questions))
    if record.get("template"):  # format 1 held one problem
        paper = paper_of(from_toml(record["template"]))
    students = [Student(**s | {"aliases": tuple(s["aliases"])}) for s in record["students"]]
    notebook, gradebook = record["notebook"], record["gradebook"]
    return Assignment(folder, paper, record["secret"], students, notebook, gradebook)
