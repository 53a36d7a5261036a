"""A made-up class to rehearse on.

python -m somteach.classroom.sample roster roster.csv
python -m somteach.classroom.sample work homework returned
"""

import argparse
import io
from pathlib import Path

from PIL import Image, ImageDraw

from somteach.checking import solution_rows
from somteach.classroom.assignment import open_assignment
from somteach.classroom.handouts import STUDENT_LABEL
from somteach.core.errors import InputError
from somteach.core.numbers import fixed
from somteach.files.writing import Cell, csv_bytes, write_new
from somteach.runs.problem import Problem

SIZE = 12
# What the students do on the first problem, in the roster's order. The rest get everything right.
STORIES = ("right", "slip", "roots", "date", "photo", "nothing", "neighbor's", "roots")
WRITTEN = (
    "A wide neighborhood orders the map. As $\\sigma \\to 0$ only the winner moves, so each unit "
    "can settle on the mean of its own samples.",
    "So that learning gets faster.",
    "With $h = e^{-r^2 / 2\\sigma^2}$ near 1 everywhere, all the units would stay in one heap.",
)


def write_roster(path: Path) -> None:
    rows = [(f"s{n:02}", f"Student {n:02}") for n in range(1, SIZE + 1)]
    write_new(path, csv_bytes([("id", "name"), *rows]))


def write_work(folder: Path, out: Path) -> None:
    """What the class might hand in, a folder each."""
    assignment = open_assignment(folder)
    if assignment.notebook:
        raise InputError(f"{folder} sets a notebook, and the made-up class only answers papers.")
    for index, student in enumerate(assignment.students):
        story = STORIES[index] if index < len(STORIES) else "right"
        for question in () if story == "nothing" else assignment.paper.questions:
            name = out / assignment.file_names[student.id] / question.id
            if not question.problem:
                write_new(f"{name}.txt", WRITTEN[index % len(WRITTEN)])
                continue
            solved = assignment.students[0] if story == "neighbor's" else student
            variant = assignment.variant(solved, question.id)
            if story == "photo":
                write_new(f"{name}.jpg", _photo(solution_rows(variant)))
            else:
                titles = [[f"{STUDENT_LABEL}: {student.id}"]]
                write_new(f"{name}.csv", csv_bytes([*titles, *_sheet(story, variant)]))
            story = "right"


def _sheet(story: str, problem: Problem) -> list[list[Cell]]:
    """The right sheet, changed as the story has it."""
    rows, decimals = solution_rows(problem), problem.decimals or 0
    column = rows[0].index("unit") + 1
    scores = [(float(score), row) for row in rows[1:] if (score := row[column])]
    largest, its_row = max(scores, key=lambda pair: pair[0])
    if story == "slip":
        its_row[column] = fixed(largest + 0.37, decimals)
    elif story == "date":
        its_row[column] = "2-Jan"
    elif story == "roots":
        for score, row in scores:
            row[column] = fixed(abs(score) ** 0.5, decimals)
    return rows


def _photo(rows: list[list[Cell]]) -> bytes:
    page, saved = Image.new("RGB", (80 * len(rows[0]), 36 * len(rows)), "ivory"), io.BytesIO()
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            ImageDraw.Draw(page).text((80 * x + 8, 36 * y + 8), str(cell), "navy", font_size=17)
    page.save(saved, "JPEG")
    return saved.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(description="A made-up class to rehearse on.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("roster", help="write a roster").add_argument("file", type=Path)
    work = commands.add_parser("work", help="write what an assignment's class might hand in")
    work.add_argument("assignment", type=Path)
    work.add_argument("out", type=Path)
    args = parser.parse_args()
    try:
        if args.command == "roster":
            write_roster(args.file)
        else:
            write_work(args.assignment, args.out)
    except InputError as error:
        parser.exit(2, f"somteach: {error}\n")


if __name__ == "__main__":
    main()
