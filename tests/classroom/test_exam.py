import re
import shutil
import subprocess

import pytest
from by_hand import BY_HAND
from PIL import Image
from quiz_importers import shown
from students import work

import somteach as st
from somteach.checking import LESSONS
from somteach.cli import main

PAPER = r"""
title = 'Final <b>exam</b> & 100% \input{secret} #1_'

[[question]]
id = "som"
problem = "fausett"
points = 6
text = "Train **this** map, “Łukasz” – très ș."

[[question]]
id = "why"
points = 4.5
text = '''
Why must $\sigma_t^2$ shrink, as $η$ does? <script>x</script> \input{secret} costs 5% & ~^_#.

1. [In] $\frac{1}{2} \input{secret}$ or $}{$ or $a % b$ or $^^5cinput$
2. `code_{}`

| a | b |
|---|---|
| 1 | 2 |

$$
w = \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}
$$

3. Go on.
'''
answer = "A wide neighborhood orders the map."
"""
needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")


def exam(source, out, *options):
    return main(["exam", str(source), "--out", str(out), *options])


def text_of(path):
    return shown(path.read_text(encoding="utf-8").partition("<body>")[2])


def compiled(path):
    """pdflatex's log."""
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", path.name]
    subprocess.run(command, cwd=path.parent, check=True, capture_output=True)
    return path.with_suffix(".log").read_text(errors="replace")


@pytest.fixture(scope="module")
def final(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exam")
    (folder / "paper.toml").write_text(PAPER, encoding="utf-8")
    assert exam(folder / "paper.toml", folder, "--versions=3", "--seed=1") == 0
    return folder


def test_each_version_has_its_own_numbers_a_name_box_and_marks_but_no_answer(final):
    assert len({st.load(final / f"key/version-{n}-som.toml").to_toml() for n in (1, 2, 3)}) == 3
    for paper in (text_of(final / "version-2.html"), (final / "version-2.tex").read_text("utf-8")):
        for words in ("Version 2", "Name", "Question 2 (4.5 points)", "10.5", "Step 4", "Update."):
            assert words in paper
        assert not any(secret in paper for secret in ("orders the map", "is the nearest", "seed"))
    assert "A wide neighborhood orders the map." in text_of(final / "key/version-2-guide.html")


@pytest.mark.parametrize("code", ["root-taken", "rate-swapped", "sign-reversed", "rate-omitted"])
def test_the_guide_lists_the_figures_of_a_simulated_students_mistake(code, final):
    problem = st.load(final / "key/version-2-som.toml")
    header, *rows = work(problem, mistakes=[code], at=3)
    row = next(row for row in rows if int(row[0]) == 3 and row[header.index("winner")])
    figures = [row[header.index("distance")]] if code == "root-taken" else row[-4:]
    third = text_of(final / "key/version-2-guide.html").partition("Step 3:")[2].replace("−", "-")
    listed = re.search(
        rf"{LESSONS[code].title.replace('−', '-')}\..*?unit {row[1]}: \(?([-\d., ]+\d)", third
    )
    assert [float(figure) for figure in listed[1].split(",")] == [float(f) for f in figures]


def test_users_text_stays_text(final):
    page, tex = ((final / f"version-1.{end}").read_text("utf-8") for end in ("html", "tex"))
    assert "<script>" not in page and "<b>exam" not in page and "<msubsup>" in page
    assert r"\input" not in tex and "^^" not in tex
    assert r"$\sigma_t^2$" in tex and r"\begin{pmatrix}" in tex and r"\textbf{this}" in tex
    assert '<ol start="3">' in page and r"\setcounter{enumi}{2}" in tex


@pytest.mark.parametrize(
    ("text", "on_the_page", "said"),
    [
        ("Почему?", "Почему?", "cannot print 'П'"),
        ("See ![a map](my map.PNG).", '<img src="data:image/png;base64,', "lack a picture"),
        ("| ![a map](my map.PNG) | b |\n|-|-|\n| 1 | 2 |", "<img", "lack a picture"),
    ],
)
def test_no_latex_is_written_that_would_lose_something(text, on_the_page, said, tmp_path, capsys):
    Image.new("L", (9, 9)).save(tmp_path / "my map.PNG")
    paper = f"[[question]]\nid = 'a'\npoints = 1\ntext = '''{text}'''"
    (tmp_path / "paper.toml").write_text(paper, encoding="utf-8")
    assert exam(tmp_path / "paper.toml", tmp_path) == 0
    assert said in capsys.readouterr().out
    assert not list(tmp_path.rglob("*.tex"))
    assert on_the_page in (tmp_path / "version-1.html").read_text(encoding="utf-8")


@needs_latex
@pytest.mark.parametrize("name", ["version-1.tex", "key/version-1-guide.tex"])
def test_latex_compiles_with_nothing_past_the_margin(name, final):
    assert "Overfull" not in compiled(final / name)


@pytest.mark.parametrize("name", BY_HAND)
def test_without_the_rule_every_constant_is_still_given(name, tmp_path):
    assert exam(name, tmp_path / "on", "--versions=1", "--seed=3") == 0
    assert exam(name, tmp_path / "off", "--versions=1", "--seed=3", "--no-rule") == 0
    stated, unstated = (text_of(tmp_path / f"{each}/version-1.html") for each in ("on", "off"))
    assert "becomes" not in unstated
    assert (tmp_path / "on/version-1.tex").exists()
    assert set(re.findall(r"\d+\.\d+", stated)) == set(re.findall(r"\d+\.\d+", unstated))
    guide = text_of(tmp_path / "off/key/version-1-guide.html")
    assert "Common mistakes" in guide
    shares = re.findall(r"Marks\. ([\d.]+) points", guide)
    assert sum(map(float, shares)) == pytest.approx(100, abs=0.03)


def test_versions_cannot_be_foreseen_and_nothing_is_written_over(tmp_path, capsys):
    assert exam("oja", tmp_path) == 0
    seed = re.search(r"--seed \d+", capsys.readouterr().out)[0].split()
    assert exam("oja", tmp_path, "--versions=3", *seed) == 0
    assert exam("oja", tmp_path) == 2
    (tmp_path / "version-3.tex").write_text("mine")
    assert exam("oja", tmp_path, "--versions=4", *seed) == 2
    assert "version-3.tex already exists" in capsys.readouterr().err
    assert (tmp_path / "version-3.tex").read_text() == "mine"
    assert not (tmp_path / "version-4.tex").exists()


def test_a_refused_exam_leaves_the_folder_as_it_was(tmp_path, capsys):
    (tmp_path / "version-2.html").write_text("mine")
    assert exam("fausett", tmp_path) == 2
    assert "Choose another folder" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["version-2.html"]
