"""The JavaScript and CSS in static/, joined so that a page or a widget needs no other file."""

import re
from pathlib import Path

from somteach.explain import html

STATIC = Path(__file__).with_name("static")
IMPORT = re.compile(r'^import [^;]* from "\./([\w.]+)";\n', re.MULTILINE)


def script(name: str) -> str:
    """A module and all that it imports, as one module."""
    return "\n".join(dict.fromkeys(_modules(name)))


def _modules(name: str) -> list[str]:
    source = (STATIC / name).read_text("utf-8")
    imported = [module for other in IMPORT.findall(source) for module in _modules(other)]
    return [*imported, IMPORT.sub("", source)]


def style(*names: str) -> str:
    """The style of worked lines and tables, that of the answer form, and these."""
    sheets = [(STATIC / name).read_text("utf-8") for name in ("answer_form.css", *names)]
    return "\n".join([html.STYLE, *sheets])
