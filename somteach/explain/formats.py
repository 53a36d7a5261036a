"""From blocks to any of the formats."""

from collections.abc import Sequence

from somteach.core.errors import choice
from somteach.explain import html, latex, text
from somteach.explain.blocks import Block, Heading
from somteach.explain.templates import render_page

FORMATS = ("text", "markdown", "html", "latex")


def render(
    blocks: Sequence[Block], format: str = "text", color: bool = False, page: bool = True
) -> str:
    """`color` is for a terminal. Without `page`, HTML and LaTeX are parts to put in a document."""
    format = choice("format", format, FORMATS)
    if format == "html" and page:
        title = next((block.text for block in blocks if isinstance(block, Heading)), "somteach")
        return render_page("page.html", title=title, content=blocks)
    if format == "html":
        return f"<style>{html.STYLE}</style>{html.body(blocks)}"
    if format == "latex":
        body = latex.body(blocks)
        return (
            f"{latex.PREAMBLE}\\begin{{document}}\n\n{body}\n\n\\end{{document}}" if page else body
        )
    return text.plain(blocks, color) if format == "text" else text.markdown(blocks)


def bundle(blocks: Sequence[Block]) -> dict[str, str]:
    """Blocks in the forms that a notebook chooses from."""
    return {"text/plain": render(blocks, "text"), "text/html": render(blocks, "html", page=False)}
