"""From blocks to any of the formats."""

from collections.abc import Sequence

from somteach.core.errors import choice
from somteach.explain import html, latex, text
from somteach.explain.blocks import Block, Heading
from somteach.explain.templates import render_page

FORMATS = ("text", "markdown", "html", "latex")


def render(blocks: Sequence[Block], format: str = "text", color: bool = False) -> str:
    """HTML and LaTeX are whole documents. `color` is for a terminal."""
    format = choice("format", format, FORMATS)
    if format == "html":
        title = next((block.text for block in blocks if isinstance(block, Heading)), "somteach")
        return render_page("page.html", title=title, content=blocks)
    if format == "latex":
        return f"{latex.PREAMBLE}\\begin{{document}}\n\n{latex.body(blocks)}\n\n\\end{{document}}"
    return text.plain(blocks, color) if format == "text" else text.markdown(blocks)


def bundle(blocks: Sequence[Block]) -> dict[str, str]:
    """Blocks in the forms that a notebook chooses from."""
    return {
        "text/plain": render(blocks),
        "text/html": f"<style>{html.STYLE}</style>{html.body(blocks)}",
    }
