"""Setting a paper or a notebook for a class, and adding late students to it."""

import secrets
from dataclasses import replace
from pathlib import Path

from somteach.checking.variants import fair_variant, variant_key
from somteach.classroom.assignment import RECORD, Assignment, open_assignment
from somteach.classroom.handouts import HOMEWORK, handout_files, homework_page
from somteach.classroom.marking import scheme
from somteach.classroom.names import fingerprint
from somteach.classroom.output_folder import OutputFolder, listing
from somteach.classroom.paper import Paper, read_paper
from somteach.classroom.results.gradebook import Moodle
from somteach.classroom.roster import Student, read_roster
from somteach.core.errors import InputError, counted, listed
from somteach.files.reading import PathLike, as_path, read_bytes
from somteach.files.writing import make_private_folder
from somteach.runs.problem import Problem
from somteach.runs.validation import KEYS

_PLACES = {
    HOMEWORK: "one page for the whole class: upload this",
    "students": "a folder for each student, to hand out",
    "exam.html": "everyone's questions, to print",
    "key": "the solutions: keep this private",
    scheme.FILE_NAME: "how it is marked",
}


def assign(source: PathLike, roster_file: PathLike, out: PathLike, secret: str = "") -> list[str]:
    """Set a paper, a problem or a solution notebook. Gives what to tell the instructor."""
    folder = as_path(out)
    output = OutputFolder(folder, RECORD, "Move your version out of the folder, and assign again.")
    if output.record:
        before = open_assignment(folder)
    elif any(folder.glob("key/[!.]*")) or folder.is_file():
        raise InputError(f"{folder} is in use, and has no {RECORD}. Choose another folder.")
    else:
        before = Assignment(folder, Paper("", ()), secret or secrets.token_hex(16))
    roster = read_roster(roster_file).known_as(before.students)
    students = list({s.id: s for s in (*before.students, *roster.rows)}.values())  # none is dropped
    assignment, notes = replace(before, students=students), []
    if roster.site == "moodle":
        Moodle(roster)  # a worksheet that cannot be filled in is better refused now
    if roster.site:
        suffix = ".csv" if roster.table.delimiter else ".xlsx"
        assignment = replace(assignment, gradebook=f"key/gradebook{suffix}")
        output.write(assignment.gradebook, roster.source)
    if Path(source).suffix.lower() == ".ipynb":
        assignment = _hand_out_notebook(assignment, source, output)
    else:
        assignment = replace(assignment, paper=read_paper(source))
        if before.students:
            _refuse_other_problems(before, assignment.paper)
        notes = _hand_out_paper(assignment, output)
    if not (folder / scheme.FILE_NAME).exists():
        defaults = scheme.NOTEBOOK_DEFAULTS if assignment.notebook else scheme.SHEET_DEFAULTS
        output.write(scheme.FILE_NAME, defaults)
    if not before.students:
        make_private_folder(folder / "key")
    output.commit(assignment.record())

    headline = f"{assignment.paper.title}: set for {counted(len(students), 'student')}."
    new = {s.id: assignment.file_names[s.id] for s in students[len(before.students) :]}
    if before.students:
        headline += f" New: {listed(new)}." if new else " Nobody is new."
    if renamed := [f"{id_} in {name}" for id_, name in new.items() if name != id_]:
        notes.append(f"Some ids cannot name a folder, so look for {listed(renamed, most=4)}.")
    return [headline, *listing(folder, _PLACES), *notes]


def _hand_out_paper(assignment: Assignment, output: OutputFolder) -> list[str]:
    """Queue the variants, handouts and solutions. Gives notes for the instructor."""
    variants = {id_: _variants(assignment, id_, output) for id_ in assignment.paper.problems}
    for name, content in handout_files(assignment, variants).items():
        output.write(name, content)
    notes = assignment.paper.variant_notes()
    try:
        output.write(HOMEWORK, homework_page(assignment, variants))
    except InputError as error:  # a problem that is too large for the form still fits a sheet
        notes.append(f"There is no {HOMEWORK}, so hand out the folders. {error}")
    return notes


def _variants(assignment: Assignment, id_: str, output: OutputFolder) -> dict[Student, Problem]:
    """Each student's variant of a question: the saved one, or a new one that nobody else has."""
    names = {student: assignment.key(student, id_) for student in assignment.students}
    saved = [student for student, name in names.items() if (assignment.folder / name).exists()]
    variants = {student: assignment.variant(student, id_) for student in saved}
    template, taken = assignment.paper.problems[id_], set(map(variant_key, variants.values()))
    for student, name in names.items():
        if student not in variants:
            variants[student] = fair_variant(template, assignment.seed(student, id_), taken)
            taken.add(variant_key(variants[student]))
            text = variants[student].to_toml().encode()
            if name in output.written and fingerprint(text) not in output.written[name]:
                raise InputError(f"{assignment.folder / name} is gone. Put it back from a backup.")
            output.write(name, text)
    return variants


def _hand_out_notebook(before: Assignment, source: PathLike, output: OutputFolder) -> Assignment:
    from somteach.classroom.notebooks.key import load_key

    key, solution = load_key(source), before.notebook or f"key/{Path(source).name}"
    copy, saved = key.student_copy(), before.folder / solution
    if before.paper.questions or (saved.exists() and load_key(saved).student_copy() != copy):
        raise _changed(before, "has other questions")
    output.write(solution, read_bytes(source))
    for name in before.file_names.values():
        output.write(f"students/{name}/{saved.name}", copy)
    return replace(before, paper=Paper(key.title, ()), notebook=solution)


def _refuse_other_problems(before: Assignment, paper: Paper) -> None:
    """Stop at what would undo the students' work so far. Wording and points are free to change."""
    old, new = ({q.id: q.problem for q in each.questions} for each in (before.paper, paper))
    if old.keys() != new.keys():
        raise _changed(before, f"has other questions ({listed(old) or before.notebook})")
    for id_ in (id_ for id_ in old if old[id_] != new[id_]):
        keys = [k for k in KEYS if repr(getattr(old[id_], k, 0)) != repr(getattr(new[id_], k, 0))]
        raise _changed(before, f"differs in {listed(keys, most=4) or 'its numbers'} ({id_})")


def _changed(assignment: Assignment, difference: str) -> InputError:
    return InputError(
        f"The assignment in {assignment.folder} {difference}, and students may be working on it. "
        "Nothing was changed. To add students, give the same questions as before. To set these, "
        "choose another folder."
    )
