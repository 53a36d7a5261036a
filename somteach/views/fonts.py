"""Users' words as matplotlib must get them: cut to fit, no formula, and in a font that has them."""

import logging
import math
import textwrap
import unicodedata
from contextlib import suppress
from functools import cache
from typing import Any

from matplotlib import rcParams
from matplotlib.font_manager import FontProperties, findfont, findSystemFonts, fontManager, get_font

WEIGHTS = (300, 400, 500, "normal")  # of the fonts to fall back on: none is thin or bold


def plain(words: object, width: int = 200, lines: int = 1) -> dict[str, Any]:
    """The `text` and the `family` of a matplotlib Text, on up to so many lines of `width` letters.

    A character that no font has is shown as its Unicode number.
    """
    text, families = str(words), list(rcParams["font.family"])
    for character in sorted(c for c in set(text) if c != "\n" and not " " <= c <= "~"):
        if character.isspace():
            text = text.replace(character, " ")
        elif not (family := _family_with(character, *families)):
            text = text.replace(character, f"[{ord(character):04X}]")
            _say_once()
        elif family not in families:
            families.append(family)
    if any(unicodedata.east_asian_width(character) in "WF" for character in text):
        width = math.ceil(0.55 * width)  # Chinese letters are wider
    text = "\n".join(_fitted(line, width, lines) for line in text.split("\n"))
    return {"text": text.replace("$", r"\$"), "family": families}


def _fitted(text: str, width: int, lines: int) -> str:
    rows = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
    rows[lines - 1 :] = [" ".join(rows[lines - 1 :])]
    return "\n".join(shortened(row, width) for row in rows if row) or text


def shortened(text: str, most: int) -> str:
    """At most so many letters. Some of the end stays if it can: names often differ only there."""
    if len(text) <= most:
        return text
    end = text[-(most // 3) :] if most >= 12 else ""
    return f"{text[: most - 1 - len(end)]}…{end}"


@cache
def _family_with(character: str, *preferred: str) -> str | None:
    for family in preferred:
        if get_font(findfont(FontProperties(family=[family]))).get_char_index(ord(character)):
            return family
    return next((name for name, covered in _installed() if ord(character) in covered), None)


@cache
def _installed() -> list[tuple[str, frozenset[int]]]:
    """Each font family and its characters, sans-serif first."""
    # matplotlib's list may be out of date.
    for file in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with suppress(OSError, RuntimeError):  # damaged, or made of bitmaps
            fontManager.addfont(file)
    usual = [f for f in fontManager.ttflist if f.style == "normal" and f.weight in WEIGHTS]
    found = []
    for name, file in {font.name: font.fname for font in usual}.items():
        with suppress(OSError, RuntimeError):  # removed since it was listed
            if "resort" not in name.lower():  # "Last Resort" has a box for every character
                found.append((name, frozenset(get_font(file).get_charmap())))
    return sorted(found, key=lambda font: ("Sans" not in font[0], font[0]))


@cache
def _say_once() -> None:
    logging.getLogger("somteach").warning(
        "No installed font has some characters of your names, so pictures show their Unicode "
        "numbers in brackets. Install a font for that script, such as Noto Sans, and start again."
    )
