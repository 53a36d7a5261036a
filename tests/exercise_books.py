"""Small solution notebooks, and the ways in which students send them back."""

import copy
import json
from pathlib import Path

from somteach.classroom.notebooks.cells import read_notebook
from somteach.classroom.notebooks.marking import mark_notebooks

ROOT = Path(__file__).parent.parent


def cell(source, kind="code", name=None, **grading):
    made = {"cell_type": kind, "metadata": {}, "source": source.strip("\n")}
    if kind == "code":
        made |= {"execution_count": None, "outputs": []}
    if name:
        flags = {"grade": False, "solution": False, "locked": not grading.get("solution")}
        made["metadata"]["nbgrader"] = {"schema_version": 3, "grade_id": name} | flags | grading
    return made


def answer(name, source):
    return cell(source, name=f"{name}-answer", solution=True)


def graded(name, points, source):
    return cell(source, name=name, grade=True, points=points)


def checked(name, points, arguments):
    hidden = f"### BEGIN HIDDEN TESTS\nst.tasks.require({arguments})\n### END HIDDEN TESTS"
    return graded(name, points, f"st.tasks.check({arguments})\n{hidden}")


def written(name, source, points=0):
    return cell(source, "markdown", name, grade=True, solution=True, points=points)


def book(*cells):
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    cells = [copy.deepcopy(c) | {"id": f"c{index}"} for index, c in enumerate(cells)]
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}


def as_bytes(notebook):
    return json.dumps(notebook).encode()


def marked(key, notebooks, run_code=True):
    """The marks of notebooks, given as dicts or as the bytes of files."""
    files = (n if isinstance(n, bytes) else as_bytes(n) for n in notebooks)
    found = mark_notebooks(key, list(map(read_notebook, files)), run_code)
    return [Marked(key, each) if isinstance(each, dict) else each for each in found]


class Marked:
    """One notebook's results by task, and what they come to."""

    def __init__(self, key, tasks):
        self.tasks = tasks
        self.scores = {t.name: round(tasks[t.name].share * t.points, 2) for t in key.tasks}
        self.score = sum(self.scores.values())
        self.review = tuple(f"{name}: {why}" for name in tasks for why in tasks[name].review)
        self.written = {
            task.name: "\n".join(cell.added for cell in tasks[task.name].cells)
            for task in key.tasks
            if task.kind == "written"
        }


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(notebook))
    return path


def find(notebook, name):
    cells = notebook["cells"]
    return next(c for c in cells if c["metadata"].get("nbgrader", {}).get("grade_id") == name)


def filled(notebook, **answers):
    """A copy with these answers typed in, by task name."""
    notebook = copy.deepcopy(notebook)
    for name, source in answers.items():
        find(notebook, name if name == "why" else f"{name}-answer")["source"] = source
    return notebook


START = cell("import numpy as np\n\nimport somteach as st")
PROBLEM = cell(
    "problem = st.Problem(samples=[[1, 0]], weights='.1 .6; .7 .4', rate=0.4, decimals=2)"
)
SHEET = '''sheet = """
step | unit | distance | winner | w1 | w2
### BEGIN SOLUTION
1 | 1 | 1.17 | | |
1 | 2 | 0.25 | x | 0.82 | 0.24
### END SOLUTION
"""'''
DISTANCES = """def squared_distances(x, weights):
    ### BEGIN SOLUTION
    return ((x - weights) ** 2).sum(axis=1)
    ### END SOLUTION"""
WINNER = """def find_winner(x, weights):
    ### BEGIN SOLUTION
    return np.argmin(np.linalg.norm(weights - x, axis=1))
    ### END SOLUTION"""
SPREAD = """def spread(values):
    ### BEGIN SOLUTION
    return np.max(values) - np.min(values)
    ### END SOLUTION"""
SPREAD_TESTS = """assert spread([1, 4]) == 3
### BEGIN HIDDEN TESTS
assert np.isclose(spread(np.array([7.5, -2.25, 0])), 9.75)
### END HIDDEN TESTS"""
WHY = "Because nothing else ties the lattice to the data."
RIGHT = {"step": SHEET, "distances": DISTANCES, "winner": WINNER, "spread": SPREAD, "why": WHY}


def solution():
    """One task of each kind, out of 10: step 4, distances 2, winner 1, spread 3, why 0."""
    return book(
        cell("# A small set", "markdown"),
        START,
        PROBLEM,
        answer("step", SHEET),
        checked("step", 4, "problem, sheet"),
        answer("distances", DISTANCES),
        checked("distances", 2, '"squared_distances", squared_distances'),
        answer("winner", WINNER),
        checked("winner", 1, '"find_winner", find_winner'),
        answer("spread", SPREAD),
        graded("spread", 3, SPREAD_TESTS),
        cell("Why do neighbors move?", "markdown"),
        written("why", WHY),
        cell("That is all.", "markdown"),
    )
