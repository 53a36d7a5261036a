import re
import shlex
import subprocess
import sys
from pathlib import Path

from sample_class import table

GUIDE = Path(__file__).parents[2] / "docs/instructors.md"
PROGRAMS = {"python": [sys.executable], "somteach": [sys.executable, "-m", "somteach"]}


def test_the_guide_can_be_followed_verbatim(tmp_path):
    text = GUIDE.read_text(encoding="utf-8")
    week = text.partition("## One week")[2].partition("\n## ")[0]
    steps = re.findall(r"(?:this as\s`(\S+)`:\s+)?```(\w+)\n(.*?)```", week, re.S)
    assert len(steps) == 8
    said = ""
    for file, kind, block in steps:
        if file:
            (tmp_path / file).write_text(block, encoding="utf-8")
        elif kind == "sh":
            for program, *arguments in map(shlex.split, block.splitlines()):
                command = [*PROGRAMS[program], *arguments]
                said = subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")
        else:
            assert said.startswith(block)
    for path in re.findall(r"`((?:homework|results)/[^`]+)`", week):
        assert (tmp_path / path).exists()
    scores = [row["score"] for row in table(tmp_path / "results/grades.csv").values()]
    assert scores[:7] == ["10", "5.79", "6.79", "10", "6", "EX", "0"]


def test_the_sample_class_gives_help_and_writes_no_file_of_that_name(tmp_path):
    command = [sys.executable, "-m", "somteach.classroom.sample", "roster", "--help"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).stdout.startswith(b"usage")
    assert not list(tmp_path.iterdir())
