"""Grading the same returned notebooks with somteach and with the real nbgrader.

python benchmarks/notebooks.py
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import table

ROOT = Path(__file__).resolve().parent.parent
SOLUTION = ROOT / "solutions/04-one-step-by-hand.ipynb"
STUDENTS = 8
# In a process of its own, as nbgrader is, so that both pay for starting up.
GRADE = """
import sys
from pathlib import Path
from somteach.classroom.marking.notebooks import mark_notebook
from somteach.classroom.notebooks.cells import read_notebook
from somteach.classroom.notebooks.key import load_key
from somteach.classroom.notebooks.marking import run_class
from somteach.classroom.notebooks.returned import ReturnedNotebook
from somteach.explain import render

key = load_key(sys.argv[1])
paths = sorted(Path(sys.argv[2]).glob("submitted/*/set/*.ipynb"))
notebooks = {p: ReturnedNotebook(key, read_notebook(p.read_bytes()), p.name) for p in paths}
for path, runs in run_class(key, notebooks).items():
    works = mark_notebook(key, notebooks[path], runs).values()
    render([block for work in works for block in work.blocks], "html")
    print(sum((work.share or 0) * task.points for task, work in zip(key.tasks, works)))
"""
SLIPS = [("", ""), ("axis=1", "axis=0"), ("np.argmin", "np.argmax"), ("+= rate", "-= rate")]


def submission(release: bytes, slip: tuple[str, str]) -> bytes:
    """nbgrader's own release, with the solution's answers typed in and at most one slip."""
    notebook, solved = json.loads(release), json.loads(SOLUTION.read_bytes())
    for cell, answered in zip(notebook["cells"], solved["cells"], strict=True):
        if answered["metadata"].get("nbgrader", {}).get("solution"):
            cell["source"] = "".join(answered["source"]).replace(*slip)
    return json.dumps(notebook).encode()


def main() -> None:
    sys.path.insert(0, str(ROOT / "tests"))
    from nbgrader_course import Course

    with tempfile.TemporaryDirectory() as folder:
        course = Course(Path(folder), SOLUTION.read_bytes())
        files = {f"s{n:03}": submission(course.release, SLIPS[n % 4]) for n in range(STUDENTS)}
        start = time.perf_counter()
        course.autograde(files)
        theirs = time.perf_counter() - start
        command = [sys.executable, "-c", GRADE, str(SOLUTION), folder]
        start = time.perf_counter()
        printed = subprocess.run(command, capture_output=True, check=True).stdout
        ours = time.perf_counter() - start
        expected = [score for _, (score, _) in sorted(course.scores().items())]
    same = sum(a == b for a, b in zip(map(float, printed.split()), expected, strict=True))
    header = ["Notebooks", "somteach", "nbgrader autograde", "Times as fast", "Same marks"]
    row = [STUDENTS, f"{ours:.1f} s", f"{theirs:.1f} s", f"{theirs / ours:.1f}", same]
    print(table(header, [row]))


if __name__ == "__main__":
    main()
