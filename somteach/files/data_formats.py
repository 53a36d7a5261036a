"""The data files of other SOM programs: SOM_PAK's are read, and others are told by their start."""

import re
from collections.abc import Iterator

from somteach.core.errors import InputError, counted
from somteach.files.tables import Row, lines_of

_REFUSED = {
    "an ARFF file, from Weka": r"(?:\s*%.*\n)*\s*@relation\b",
    "an ESOM .lrn file": r"(?:#.*\n)*%\s*\d+\s*\n%\s*\d+\s*\n",
    "an Orange .tab file": r".*\n(?!(?:.*\t)?[-\d.,]+[\t\r\n])"
    r"(?:.*\t)?(?:c|continuous)(?:\t.*)?\r?\n"
    r"(?:\s*(?:class|meta|ignore|weight|[cmiw])\b)*[\t \r]*\n",
    "a JSON file": r'\s*(?:\[\s*)?\{\s*"',
    "a web page, XML or rich text": r"\s*<(?:!doctype|html|table|\?xml)|\{\\rtf",
}
# The number of features, and in a codebook the lattice; then comments, and the first sample.
_SOM_PAK = re.compile(
    r"(?:\s*#.*\n)*\s*(?P<width>[1-9]\d{0,4})(?:[ \t]+(?:hexa|rect|lvq)\b.*)?[ \t\r]*\n"
    r"(?:\s*#.*\n)*\s*(?P<sample>[^\s,;#]+(?:[ \t].*)?)"
)


def refuse_other_formats(text: str, name: str) -> None:
    """Stop at a file whose own headers would be misread as a table."""
    for kind, start in _REFUSED.items():
        if re.match(start, text[:100_000], re.IGNORECASE):
            raise InputError(
                f"{name} is {kind}, which cannot be read. Save it as CSV, with one row of column "
                "names and then a row for each sample."
            )


def som_pak_rows(text: str, name: str) -> Iterator[Row] | None:
    """The lines of a SOM_PAK or SOM Toolbox file as a table with a header. None for other text."""
    start, names = _SOM_PAK.match(text), re.search(r"^#n[ \t]+(.*)", text[:1_000_000], re.MULTILINE)
    # Without names, a plain column of whole numbers begins in the same way.
    if not start or not (names or len(start["sample"].split()) >= max(int(start["width"]), 2)):
        return None
    width, top = int(start["width"]), 1 + text.count("\n", 0, start.start("width"))
    features = names[1].split() if names else [f"x{number}" for number in range(1, width + 1)]
    if len(features) != width:
        raise InputError(f"{name} has {len(features)} names after #n, but {width} features.")

    def row(number: int, line: str) -> Row:
        if number == top:
            return [*features, "label"]
        cells = [] if line.lstrip().startswith("#") else line.split()
        if 0 < len(cells) < width:
            raise InputError(
                f"{name}, row {number} has {counted(len(cells), 'value')}, but this SOM_PAK file "
                f"has {width} features. Write x for a missing value."
            )
        label = " ".join(c for c in cells[width:] if not c.startswith(("weight=", "fixed=")))
        return [*("" if cell == "x" else cell for cell in cells[:width]), label]

    return (row(number, line) for number, line in enumerate(lines_of(text), 1))
