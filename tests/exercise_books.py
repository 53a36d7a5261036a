"""Small solution notebooks, and the ways in which students send them back."""

import copy
import json
from pathlib import Path

from markupsafe import Markup

from somteach.classroom.marking.notebooks import mark_notebook
from somteach.classroom.notebooks.cells import read_notebook
from somteach.classroom.notebooks.marking import run_class
from somteach.classroom.notebooks.returned import ReturnedNotebook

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
    returned = [ReturnedNotebook(key, read_notebook(file), "It") for file in files]
    runs = run_class(key, dict(enumerate(returned))) if run_code else {}
    return [Marked(key, mark_notebook(key, n, runs.get(i, {}))) for i, n in enumerate(returned)]


class Marked:
    """One notebook's work by task, and what it comes to."""

    def __init__(self, key, works):
        self.tasks, self.scores, self.written, self.review = works, {}, {}, ()
        for task in key.tasks:
            name, work = task.cell.name, works[task.cell.name]
            self.scores[name] = round((work.share or 0) * task.points, 2)
            self.review += tuple(f"{name}: {reason}" for reason in work.reasons)
            if task.kind == "written":
                self.written[name] = Markup(work.html).striptags()
                if task.points and work.fingerprint:
                    self.review += (f"{name}: needs a marker",)
        self.score = sum(self.scores.values())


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
