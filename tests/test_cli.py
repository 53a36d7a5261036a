import json
import os
import subprocess
import sys

import pytest

import somteach as st
from somteach.classroom.course import FIRST_PAGE, lab_command
from somteach.cli import main


def test_solve_prints_the_worked_example(capsys):
    assert main(["solve", "fausett"]) == 0
    assert "2.724288 ≈ 2.72" in capsys.readouterr().out


def test_solve_takes_a_file_or_a_saved_run(tmp_path, capsys):
    st.examples.three_inputs().save(tmp_path / "p.toml")
    st.examples.three_inputs().run().save(tmp_path / "r.npz")
    for name in ("p.toml", "r.npz"):
        assert main(["solve", str(tmp_path / name), "--format", "json"]) == 0
        assert json.loads(capsys.readouterr().out)["clusters"] == [1, 1, 2, 2]


@pytest.mark.parametrize(
    "name, message", [("faucett", "'fausett'"), ("no.toml", "no file"), (".", "")]
)
def test_bad_input_is_one_message_and_status_2(name, message, capsys):
    assert main(["solve", name]) == 2
    error = capsys.readouterr().err
    assert message in error and error.count("\n") == 1


def test_output_survives_a_console_that_is_not_unicode():
    command = [sys.executable, "-m", "somteach", "solve", "fausett"]
    done = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert done.returncode == 0 and "η".encode() in done.stdout


def test_lab_hands_out_the_course_and_keeps_a_students_work(tmp_path):
    assert main(["lab", str(tmp_path), "--copy-only"]) == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["exercises", "notebooks"]
    assert (tmp_path / FIRST_PAGE).is_file()
    (tmp_path / FIRST_PAGE).write_text("my notes")
    assert main(["lab", str(tmp_path), "--copy-only"]) == 0
    assert (tmp_path / FIRST_PAGE).read_text() == "my notes"


def test_lab_listens_on_loopback_and_keeps_the_token(tmp_path):
    command = lab_command(tmp_path)
    assert "--ip=127.0.0.1" in command
    assert not any("token" in part or "password" in part for part in command[1:3] + command[4:])


def test_an_example_is_reached_without_loading_the_data_sets():
    code = "import sys; from somteach.cli import main; main(['sheet', 'oja']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"somteach.datasets.bundled", "somteach.datasets.points"} & set(loaded)


def test_the_bare_command_lists_the_commands(capsys):
    assert main([]) == 0
    assert "check a hand calculation" in capsys.readouterr().out


def test_a_sheet_with_nothing_on_it_does_not_pass(tmp_path, capsys):
    assert main(["sheet", "fausett", str(tmp_path / "blank.csv")]) == 0
    assert main(["check", "fausett", str(tmp_path / "blank.csv")]) == 1
    assert "Nothing is filled in" in capsys.readouterr().out
