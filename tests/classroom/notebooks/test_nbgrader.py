import json

from exercise_books import ROOT, marked
from nbgrader_course import Course

from somteach.classroom.notebooks.key import load_key

SOLUTION = ROOT / "solutions/06-lattices-and-neighborhoods.ipynb"  # it has every kind of check


def test_a_solution_makes_the_round_trip_through_the_real_nbgrader(tmp_path):
    key, course = load_key(SOLUTION), Course(tmp_path, SOLUTION.read_bytes())
    assert b"BEGIN" not in course.release
    solved = json.loads(course.release)
    for cell, answered in zip(solved["cells"], key.solution.cells, strict=True):
        if answered.is_answer:
            cell["source"] = answered.source
    submissions = {"solved": json.dumps(solved).encode(), "untouched": course.release}
    course.autograde(submissions)
    assert course.scores() == {"solved": (10, 12), "untouched": (0, 12)}  # 2 are for writing
    ours = marked(key, list(submissions.values()), run_code=True)
    assert [(marks.score, len(marks.review)) for marks in ours] == [(10, 1), (0, 0)]
    assert not any(ours[1].written.values())
