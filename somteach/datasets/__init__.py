"""Small data sets that work offline. docs/data.md gives each one's source, terms and credit."""

from importlib import import_module
from typing import Any

# Each loads on first use: every command comes through here to reach the examples.
_MODULES = {
    "datasets.bundled": ("animals", "congress", "digits", "iris", "vowels", "wine", "yeast"),
    "datasets.grammar": ("sentences", "words"),
    "datasets.photographs": ("join_patches", "patches", "photograph"),
    "datasets.pictures": ("faces", "letters"),
    "datasets.points": ("clusters", "colors", "fruit", "ring", "square", "surface", "uneven"),
    "datasets.tours": ("cities", "city_grid", "grid_optimum", "shortest_tour", "tour_length"),
    "files.data_table": ("read_data",),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"somteach.datasets has no {name!r}. It has: {', '.join(__all__)}")
    return getattr(import_module(f"somteach.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
