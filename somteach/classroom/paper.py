"""A paper: the questions of one homework or exam, read from a TOML file."""

import base64
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from somteach.checking.variants import variant_notes
from somteach.core import limits
from somteach.core.errors import InputError, folded, quoted
from somteach.core.settings import named, number
from somteach.datasets.named import open_problem
from somteach.files.reading import PathLike, as_path, read_bytes, read_text, refuse_newer
from somteach.files.typed_toml import parse_toml
from somteach.runs.problem import Problem
from somteach.sheets.layout import layout_of

FORMAT = 1
USUAL_DECIMALS = 2  # asked for where a problem sets none
# A problem that is set by itself is a paper with this one question.
ONLY_QUESTION, ONLY_POINTS = "sheet", 100.0
# In a marks file, these stand where a question's id would.
TOTAL, LATE = "total", "late"
_CODE_OR_PICTURE = re.compile(
    r"(?P<code>`+)[\s\S]+?(?P=code)"  # in which a link is only text
    r'|(?P<label>!\[[^\]]*\])\((?!data:)(?P<file>[^)]+?)(?: "[^"]*")?\)'
)


@dataclass(frozen=True)
class Question:
    """A problem to work by hand or, with no `problem`, a question to answer in writing."""

    id: str
    points: float
    text: str = ""  # the wording, in Markdown with $formulas$
    answer: str = ""  # the model answer, for markers only
    problem: Problem | None = None  # the template of the students' variants


@dataclass(frozen=True)
class Paper:
    title: str
    questions: tuple[Question, ...]

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions)

    @property
    def problems(self) -> dict[str, Problem]:
        return {question.id: question.problem for question in self.questions if question.problem}

    def variant_notes(self) -> list[str]:
        """What the instructor should know of the problems' variants."""
        return [f"{id_}: {note}" for id_, p in self.problems.items() for note in variant_notes(p)]


def read_paper(source: PathLike) -> Paper:
    """The paper in a file. A problem file, or an example's name, is a paper of one question."""
    path = as_path(source)
    if path.is_file() and path.suffix.lower() != ".npz":
        keys = parse_toml(read_text(path, limits.PROBLEM_BYTES), path.name)
        if {"question", "questions"} & set(map(folded, keys)):
            return _paper(keys, path)
    return paper_of(open_problem(source))


def paper_of(problem: Problem) -> Paper:
    """A problem as a paper of one question."""
    question = Question(ONLY_QUESTION, ONLY_POINTS, problem=_to_work_by_hand(problem))
    return Paper(problem.title or problem.kind.title, (question,))


def _paper(keys: dict[str, Any], path: Path) -> Paper:
    keys = named(path.name, keys, ("format", "title", "question"))
    refuse_newer(keys.get("format", FORMAT), FORMAT, path.name)
    if not isinstance(keys["question"], list) or not keys["question"]:
        raise InputError(f"{path.name}: begin each question with [[question]], in two brackets.")
    limits.refuse_over(len(keys["question"]), limits.QUESTIONS, f"questions in {path.name}")
    questions: dict[str, Question] = {}
    for position, table in enumerate(keys["question"], 1):
        try:
            question = _question(table, path.parent)
            if questions.setdefault(question.id.casefold(), question) is not question:
                raise InputError(f"Another question has the id {quoted(question.id)}.")
        except InputError as error:
            raise InputError(f"{path.name}, question {position}: {error}") from None
    return Paper(_text(keys, "title") or path.stem, tuple(questions.values()))


def _question(table: Any, folder: Path) -> Question:
    keys = named("It", table, ("id", "points", "problem", "text", "answer"))
    id_, source = _text(keys, "id"), _text(keys, "problem")
    text, answer = (_with_pictures(_text(keys, key), folder) for key in ("text", "answer"))
    if not re.fullmatch(r"\w[\w-]{0,39}", id_) or id_.casefold() in (TOTAL, LATE):
        raise InputError(
            f"Its id is {quoted(id_)}, but must be one word of letters, digits and dashes other "
            f'than {TOTAL} or {LATE}, as in id = "som".'
        )
    if "points" not in keys:
        raise InputError("It has no points. Add a line such as points = 4.")
    if not text and not source:
        raise InputError('It asks nothing. Give it problem = "FILE", or text = "The question".')
    problem = None
    if source:
        beside = folder / as_path(source)
        is_example = not beside.is_file() and not beside.suffix[1:].isalpha()
        problem = _to_work_by_hand(open_problem(source if is_example else beside))
    points = number("points", keys["points"], 0.01, 1_000_000)
    return Question(id_, points, text, answer, problem)


def _text(keys: dict[str, Any], key: str) -> str:
    value = keys.get(key, "")
    if not isinstance(value, str | int) or isinstance(value, bool):
        raise InputError(f"{key} must be text in quotes, not {quoted(value)}.")
    if re.search(r"[\b\f]|\t[a-z]|\r(?!\n)", str(value)):  # what TOML makes of \beta, \frac, \tau
        raise InputError(
            f"{key} has a backslash inside double quotes, where TOML gives it another meaning. "
            "Put text with formulas in single quotes, as in '$\\frac{1}{2}$'."
        )
    return str(value).strip()


def _with_pictures(markdown: str, folder: Path) -> str:
    """The text with its pictures inside it, since a page is handed out with no file beside it."""

    def embedded(link: re.Match[str]) -> str:
        if link["code"]:
            return link[0]
        file = link["file"]
        if not (kind := re.fullmatch(r"[^:]*\.(png|jpe?g|gif)", file.lower())):
            raise InputError(
                f"The picture {quoted(file)} must be a PNG, JPEG or GIF file beside the paper."
            )
        data = base64.b64encode(read_bytes(folder / file, limits.PICTURE_BYTES)).decode()
        return f"{link['label']}(data:image/{kind[1].replace('jpg', 'jpeg')};base64,{data})"

    return _CODE_OR_PICTURE.sub(embedded, markdown)


def _to_work_by_hand(problem: Problem) -> Problem:
    layout_of(problem)  # refuses a model that has no answer sheet
    return problem.replace(decimals=USUAL_DECIMALS) if problem.decimals is None else problem
