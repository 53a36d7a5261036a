"""Blocks as HTML that reads well in a notebook's two themes, in a browser and on paper."""

from collections.abc import Sequence
from html import escape as escape_markup

from somteach.explain.blocks import Block, Heading, Line, Lines, Text

# Text and background are always set together, so a dark theme cannot supply just one of them.
STYLE = """
.somteach{background:#fff;color:#1f2430;font:14px/1.5 system-ui,sans-serif;padding:10px 16px;
border-radius:6px;max-width:60em;box-sizing:border-box;overflow-x:auto;text-align:left;
font-variant-numeric:tabular-nums;print-color-adjust:exact}
.somteach .h{font-weight:650;font-size:1.1em;margin:1.3em 0 .4em;padding-bottom:.15em;
border-bottom:1px solid #d5d9e0;break-after:avoid}
.somteach .h[aria-level="1"]{font-size:1.45em;border:0}
.somteach>.h:first-child{margin-top:.2em}
.somteach.somteach p{margin:.45em 0;line-height:1.5}
.somteach b{font-weight:650}
.somteach .lines{margin:.35em 0 .5em .7em}
.somteach .line{padding:1px 6px 1px 2.2em;text-indent:-1.8em;border-radius:4px}
.somteach .line span{display:inline-block;text-indent:0}
.somteach .note{color:#5b6270;font-size:.92em;margin-left:.6em}
.somteach.somteach table{border-collapse:collapse;margin:.6em 0 .7em;font-size:1em;color:#1f2430;
table-layout:auto;width:auto;border:0;break-inside:avoid}
.somteach.somteach caption{caption-side:top;text-align:left;white-space:nowrap;
color:#5b6270;padding:0 0 2px}
.somteach.somteach.somteach tr{background:#fff;color:#1f2430}
.somteach.somteach th,.somteach.somteach td{padding:2px 11px;text-align:right;line-height:1.5;
border:0;border-bottom:1px solid #e6e9ee;max-width:none}
.somteach.somteach th{font-weight:600;border-bottom-color:#8b93a1}
.somteach .marked{background:#fdebd7;color:#7a3300}
.somteach td.marked{font-weight:650}
.somteach .good{background:#dff3ec;color:#005a40}
.somteach .bad{background:#fbe0da;color:#9c2a00;font-weight:650}
.somteach .warning{background:#fff4d1;color:#5f4700}
.somteach .muted{color:#5b6270}
.somteach p.good,.somteach p.bad,.somteach p.warning,.somteach p.marked{padding:5px 9px;
border-radius:4px;font-weight:400}
""".replace("\n", "")


def escape(text: str) -> str:
    """Text that stays text. A notebook would typeset whatever lies between two bare $ signs."""
    return escape_markup(text).replace("$", "<span>$</span>")


def body(blocks: Sequence[Block]) -> str:
    """The blocks in a div that STYLE applies to."""
    classes = "somteach tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}">{"".join(map(_block, blocks))}</div>'


def _block(block: Block) -> str:
    if isinstance(block, Heading):  # not <h2>, which a notebook would add to its table of contents
        level = f'role="heading" aria-level="{block.level}"'
        return f'<div class="h" {level}>{escape(block.text)}</div>'
    if isinstance(block, Text):
        lead = f"<b>{escape(block.lead)}</b> " if block.lead else ""
        return f"<p{_toned(block.tone)}>{lead}{escape(block.text)}</p>"
    if isinstance(block, Lines):
        return f'<div class="lines">{"".join(map(_line, block.lines))}</div>'
    caption = f"<caption>{escape(block.caption)}</caption>" if block.caption else ""
    header = "".join(f"<th>{escape(text)}</th>" for text in block.header)
    cells = ([f"<td{_toned(c.tone)}>{escape(c.text)}</td>" for c in row] for row in block.cells)
    rows = "".join(f"<tr>{''.join(row)}</tr>" for row in cells)
    return f"<table>{caption}<thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table>"


def _toned(tone: str) -> str:
    return f' class="{tone}"' if tone else ""


def _line(line: Line) -> str:
    # The first part may break inside. Each later one moves to the next row whole, if it can.
    parts = [*map(escape, line.parts[:1]), *(f"<span>{escape(p)}</span>" for p in line.parts[1:])]
    note = f' <span class="note">← {escape(line.note)}</span>' if line.note else ""
    return f'<div class="line {line.tone}">{escape(line.name)} {" ".join(parts)}{note}</div>'
