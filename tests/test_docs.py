"""The manual's examples run, and its links lead somewhere."""

import json
import re
from pathlib import Path

import pytest

import somteach as st
from somteach.cli import COMMANDS
from somteach.runs.loading import from_toml

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NOTEBOOKS = [
    file
    for folder in ("notebooks", "exercises", "solutions")
    for file in sorted((ROOT / folder).glob("*.ipynb"))
]


def prose(file):
    text = file.read_text(encoding="utf-8")
    if file.suffix == ".md":
        return text
    cells = json.loads(text)["cells"]
    return "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", prose(page), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for code in blocks(page, "python"):
        exec(compile(code, page.name, "exec"), names)
    assert names["st"] is st  # the examples have asserts of their own


def test_the_manuals_problem_file_is_the_example():
    assert from_toml(blocks(ROOT / "docs/problems.md", "toml")[0]) == st.examples.fausett()


def test_every_link_leads_to_a_file():
    broken = [
        f"{file.name}: {target}"
        for file in PAGES + NOTEBOOKS
        for target in re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]*)?\)(?!`)", prose(file))
        if not (file.parent / target).exists()
    ]
    assert broken == []


def test_every_public_name_is_in_the_api_page():
    text = prose(ROOT / "docs/api.md")
    assert [name for name in st.__all__ if f"st.{name}" not in text] == []


def test_every_command_is_in_the_api_page():
    text = prose(ROOT / "docs/api.md")
    names = [command.__name__.rstrip("_") for command in COMMANDS]
    assert [name for name in names if f"\n| `{name} " not in text] == []


def test_continuous_integration_runs_the_readmes_test_command():
    command = next(block for block in blocks(PAGES[0], "sh") if "pytest" in block)
    script = (ROOT / ".ci/run").read_text().replace(" -q ", " ")
    assert "\n".join(command.strip().split(" && ")) in script
