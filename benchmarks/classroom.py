"""How long `assign` and `grade` take for a paper of three problems and an essay."""

import os
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from timing import table

import somteach as st
from somteach.checking import solution_rows
from somteach.sheets.files import sheet_bytes

SIZES = (300,)
PAPER = """
question = [
    { id = "som", points = 6, problem = "fausett" },
    { id = "lvq", points = 5, problem = "lvq1" },
    { id = "line", points = 5, problem = "neighbors" },
    { id = "why", points = 4, text = "Why must the radius shrink?" },
]
"""


def timed(*arguments: object) -> str:
    """A command's time on the clock, and the processor time that it took."""
    start, before = time.perf_counter(), os.times()
    command = [sys.executable, "-m", "somteach", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    busy = sum(os.times()[2:4]) - sum(before[2:4])
    return f"{time.perf_counter() - start:.1f} s ({busy:.1f} s CPU)"


def write_worksheet(path: Path, size: int) -> None:
    rows = (f"Participant {n},Student {n},s{n},,10.00," for n in range(size))
    header = "Identifier,Full name,ID number,Grade,Maximum grade,Feedback comments"
    path.write_text("\n".join([header, *rows]))


def write_submissions(path: Path, assignment: Path, size: int) -> None:
    """Moodle's zip. Half of the sheets are workbooks, and half have from one to three slips."""
    chance = random.Random(0)
    with zipfile.ZipFile(path, "w") as archive:
        for n in range(size):
            folder = f"Student {n}_{n}_assignsubmission_file"
            archive.writestr(f"{folder}/why.txt", f"As $\\sigma^2 / {n}$ falls, the units part.")
            for question in ("som", "lvq", "line"):
                rows = solution_rows(st.load(assignment / f"key/s{n}/{question}.toml"))
                for row in chance.sample(rows[1:], chance.choice([0, 0, 0, 1, 2, 3])):
                    row[2] = f"{float(row[2]) + 0.37:.2f}"
                format = chance.choice(["csv", "xlsx"])
                sheet = sheet_bytes(rows, format, [[f"Student id: s{n}"]])
                archive.writestr(f"{folder}/{question}.{format}", sheet)


def main(sizes: tuple[int, ...] = SIZES) -> None:
    rows = []
    for size in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            roster, homework, returned, results = (
                Path(scratch, name) for name in ("roster.csv", "homework", "all.zip", "results")
            )
            write_worksheet(roster, size)
            (paper := Path(scratch, "paper.toml")).write_text(PAPER)
            assigning = timed("assign", paper, roster, "--out", homework)
            write_submissions(returned, homework, size)
            grading = timed("grade", homework, returned, "--out", results)
            page = (homework / "homework.html").stat().st_size
            rows.append([f"{size:,}", assigning, grading, f"{page / 1000:,.0f} kB"])
    print(table(["Students", "`somteach assign`", "`somteach grade`", "`homework.html`"], rows))


if __name__ == "__main__":
    main(tuple(map(int, sys.argv[1:])) or SIZES)
