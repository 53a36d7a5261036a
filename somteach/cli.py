"""The command line: arguments in, one call, output out.

A command is a function with an `@argument` for each of its parameters, and its docstring is its
line in the help. It imports what it needs only when it runs, so that every command starts quickly.
"""

import argparse
import io
import os
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from somteach.core.errors import InputError

Command = Callable[..., int | None]  # it may give an exit status
COMMANDS: dict[Command, list[tuple[str, dict[str, Any]]]] = defaultdict(list)  # their arguments
PROBLEM = "a problem file, or an example's name such as fausett"


def argument(name: str, help: str, **settings: Any) -> Callable[[Command], Command]:
    """Give the command below an argument. The settings are those of argparse."""

    def declare(command: Command) -> Command:
        # Python applies the lowest decorator first.
        COMMANDS[command].insert(0, (name, {"help": help, **settings}))
        return command

    return declare


@argument("folder", "by default, %(default)s", nargs="?", default="somteach-course")
@argument("--port", "for JupyterLab; by default, a free one", type=int)
@argument("--copy-only", "do not start JupyterLab", action="store_true")
def lab(folder: str, port: int | None, copy_only: bool) -> int:
    """put the course in a folder and open it in JupyterLab"""
    from somteach.classroom.course import copy_course, open_lab

    print(copy_course(folder), flush=True)
    return 0 if copy_only else open_lab(folder, port)


@argument("problem", f"{PROBLEM}, or a saved run")
@argument("--format", "", choices=("text", "markdown", "html", "latex", "json"), default="text")
@argument("--steps", "which steps to show, such as 3, 1-4,last or all")
def solve(problem: str, format: str, steps: str | None) -> None:
    """write out a problem's worked solution"""
    from somteach.datasets.named import open_named
    from somteach.solver.solution import solve

    print(solve(open_named(problem), steps).render(format, color=colorful()))


@argument("table", "a CSV, SOM_PAK or spreadsheet file with a sample in each row")
@argument("--label", "the classes, by name or number", metavar="COLUMN")
@argument("--id", "each row's own name", metavar="COLUMN")
@argument("--keep", "to use as a feature; may repeat", metavar="COLUMN", action="append")
@argument("--drop", "to leave out; may repeat", metavar="COLUMN", action="append")
@argument("--encode", "of categories, to use too; may repeat", metavar="COLUMN", action="append")
@argument("--header", "whether the first row is names", choices=("yes", "no"))
@argument("--decimal", ". or , if the numbers leave it open", metavar="MARK")
@argument("--shape", "rows x columns, such as 8x12; by default, to suit the table")
@argument("--lattice", "rectangle (the default), hexagon, line or ring")
@argument("--scale", "standard (the default), range or none")
@argument("--clusters", "by default, as many as are clear", type=int, metavar="COUNT")
@argument("--format", "of the pictures: png, pdf or svg", default="png")
@argument("--dpi", "of a PNG; for print, 300", type=int, default=100)
@argument("--out", "a new folder; by default, TABLE-map", metavar="DIR")
def map_(**options: Any) -> None:
    """make a map of your own table: pictures, and a unit for each row"""
    from somteach.explain import render
    from somteach.views.table_map import map_table

    print(render(map_table(**options), "text", color=colorful()))


@argument("problem", PROBLEM)
@argument("sheet", "your answers, as CSV, TSV or .xlsx", type=Path)
@argument("--format", "", choices=("text", "markdown", "html", "json"), default="text")
@argument("--hint", "say where and what, but no number", action="store_true")
def check(problem: str, sheet: Path, format: str, hint: bool) -> int:
    """check a hand calculation, and explain the first slip"""
    from somteach.checking import check
    from somteach.datasets.named import open_problem

    report = check(open_problem(problem), sheet, hint)
    print(report.render(format, color=colorful()))
    return 0 if report.ok and report.sheet.figures else 1


@argument("problem", PROBLEM)
@argument("out", "a .csv or .xlsx file; without it, print the sheet", nargs="?")
@argument("--steps", "which steps, such as 3 or 1-4,last; by default, all")
def sheet(problem: str, out: str | None, steps: str | None) -> None:
    """write a blank answer sheet for a problem"""
    from somteach.core.numbers import ordinal
    from somteach.datasets.named import open_problem
    from somteach.sheets.files import blank_rows, write_sheet
    from somteach.solver.solution import chosen_steps

    opened = open_problem(problem)
    numbers = [ordinal(index) for index in chosen_steps(steps, opened.steps)] if steps else None
    if out:
        print("Wrote", write_sheet(opened, out, numbers))
    else:
        print("\n".join(",".join(map(str, row)) for row in blank_rows(opened, numbers)))


@argument("problem", f"{PROBLEM}, or a saved run")
@argument("out", "the file to write, ending in .gif or .html")
@argument("--picture", "mesh, network, regions, ...; by default, what suits")
@argument("--frames", "the most steps to show; by default, 100", default=100)
@argument("--parts", "reveal each step a part at a time", action="store_true")
@argument("--overwrite", "replace a file that is there", action="store_true")
def export(problem: str, out: str, **options: Any) -> None:
    """write a run as an animated GIF, or as one web page with a step slider"""
    from somteach.datasets.named import open_named
    from somteach.views.exports import export

    print("Wrote", export(open_named(problem), out, **options))


@argument("out", "the file to write, such as somteach.html")
@argument("problems", "problem files to offer before the examples", nargs="*")
@argument("--overwrite", "replace a file that is there", action="store_true")
def page(out: str, problems: list[str], overwrite: bool) -> None:
    """write one web page that solves and checks problems, with nothing to install"""
    from somteach.web.page import write_page

    print("Wrote", write_page(out, problems, overwrite))


@argument("solutions", "a folder of solution notebooks, or one of them")
@argument("exercises", "the folder for the students' notebooks")
@argument("--check", "write nothing; exit with 1 if any is out of date", action="store_true")
def exercises(solutions: str, exercises: str, check: bool) -> int:
    """make the students' notebooks from their solutions"""
    from somteach.classroom.notebooks.exercises import make_exercises

    report, in_step = make_exercises(solutions, exercises, check)
    print(report)
    return int(check and not in_step)


@argument("paper", f"a paper, {PROBLEM}, or a solution notebook")
@argument("roster", "ids and names, or Moodle's or Canvas's own sheet")
@argument("--out", "the assignment's folder", required=True, metavar="DIR")
def assign(paper: str, roster: str, out: str) -> None:
    """give each student in a class their own variant of a paper or a problem"""
    from somteach.classroom.assigning import assign

    print(*assign(paper, roster, out), sep="\n")


@argument("assignment", "the folder that assign made, or a solution notebook")
@argument("submissions", "a folder, or Moodle's or Canvas's zip", nargs="+")
@argument("--out", "the folder for the results", required=True)
@argument("--roster", "the class list, or a newer Moodle or Canvas sheet")
@argument("--column", "the assignment's name in Canvas", default="")
@argument("--run-code", "run the code in notebooks; this is no sandbox", action="store_true")
def grade(assignment: str, **options: Any) -> None:
    """mark what a class handed in, and write grades, feedback and a report"""
    from somteach.classroom.grading import grade

    print(*grade(assignment, **options), sep="\n")


@argument("problem", PROBLEM)
@argument("--to", "the site", required=True, type=str.lower, choices=("moodle", "canvas"))
@argument("--variants", "of each step; by default, 20", default=20, metavar="N")
@argument("--out", "an .xml file for Moodle, a .zip for Canvas", required=True, metavar="FILE")
@argument("--steps", "which steps, such as 1 or 1-2,last", default="all")
@argument("--seed", "another number gives other variants", default=0)
def quiz(problem: str, to: str, **options: Any) -> None:
    """write pools of questions for a quiz inside Moodle or Canvas"""
    from somteach.classroom.quiz import write_quiz

    print(write_quiz(problem, to, **options))


@argument("paper", f"a paper, or {PROBLEM}")
@argument("--versions", "by default, 2", default=2, metavar="N")
@argument("--out", "a new folder", required=True, metavar="DIR")
@argument("--no-rule", "leave the learning rule off", action="store_false", dest="rule")
@argument("--seed", "an earlier run's, to have the same versions again")
def exam(paper: str, **options: Any) -> None:
    """write versions of a paper to print, each with a marking guide"""
    from somteach.classroom.exam import write_exam

    print(write_exam(paper, **options))


def colorful() -> bool:
    """Whether the output goes to a person who has not turned color off."""
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. 0: done; 1: `check` found something wrong, or nothing; 2: bad input."""
    about = "Self-organizing maps, step by step. Try: somteach solve fausett"
    parser = argparse.ArgumentParser("somteach", description=about)
    parser.set_defaults(run=parser.print_help)
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for command, its_arguments in COMMANDS.items():
        name, summary = command.__name__.rstrip("_"), command.__doc__
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(run=command)
        for flag, settings in its_arguments:
            subparser.add_argument(flag, **settings)
    options = vars(parser.parse_args(arguments))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Windows pipes would choke on η and −
    try:
        return options.pop("run")(**options) or 0
    except InputError as error:
        print(f"somteach: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
