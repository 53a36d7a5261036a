"""Which pictures a widget or an export offers for a problem."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from somteach.core.errors import choice
from somteach.models import MODELS
from somteach.models.model import Model
from somteach.runs.problem import Problem
from somteach.views.drawing.arguments import is_color, pixel_shape
from somteach.views.drawing.layers import Layers
from somteach.views.drawing.scene import Scene, truncated
from somteach.views.pictures import map_images, map_weights
from somteach.views.pictures.lattices import LATTICE, outline_picked
from somteach.views.pictures.meshes import MESH
from somteach.views.pictures.network import MOST_LABELS, NETWORK
from somteach.views.pictures.regions import VORONOI


@cache
def _own(model: Model, name: str) -> Any:
    """The PICTURES or the PLOTS of the picture.py in a model's folder, if it has one."""
    module = f"{model.folder}.picture"
    return getattr(import_module(module), name, ()) if find_spec(module) else ()


def own_plots() -> dict[str, Callable[..., Any]]:
    """The functions that the models add to `st.plot`, by name."""
    return {plot.__name__: plot for model in MODELS.values() for plot in _own(model, "PLOTS")}


def _of_map(draw: Callable[..., Any]) -> Layers:
    """A picture of a finished map, drawn anew for each step as if the run had ended there."""
    return Layers(
        outline_picked,
        axes=lambda ax, _, scene: draw(truncated(scene.trace, scene), ax=ax),
        shows=lambda scene: (scene.trace, scene.step and scene.step.index, bool(scene.hidden)),
        places=LATTICE.places,
    )


U_MATRIX, COLORS = _of_map(map_weights.u_matrix), _of_map(map_images.colors)
IMAGES = replace(_of_map(map_images.images), foreground=lambda *_: None, places=None)


def pictures_for(problem: Problem) -> dict[str, list[Layers]]:
    """The panels of the pictures that suit a problem, by name, the most telling picture first."""
    kind, features, joined = problem.kind, problem.samples.shape[1], "lattice" in problem.kind.keys
    is_wide = features > 3 and kind.has_prototypes and not kind.grows_to
    is_small = problem.weights.size <= MOST_LABELS and "order" in kind.keys
    shared = [  # a picture takes the place of its first row that holds
        ("colors", [COLORS], is_color(problem) and kind.has_prototypes and kind.has_lattice),
        ("images", [IMAGES], is_wide and pixel_shape(problem.feature_names)),
        ("network", [NETWORK], is_wide and is_small),
        ("regions", [VORONOI], features <= 2 and problem.unit_labels),
        ("mesh", [MESH], kind.has_prototypes),
        ("regions", [VORONOI], kind.has_prototypes),
        ("network", [NETWORK], not (kind.settles or kind.grows_to)),
        ("lattice", [LATTICE], joined),
        ("linked", [MESH, LATTICE], joined),
        ("U-matrix", [U_MATRIX], joined and problem.units > 2),
    ]
    own = {name: [layers] for name, layers in dict(_own(kind, "PICTURES")).items()}
    return own | {name: panels for name, panels, suits in shared if suits}


def picture_named(name: str | None, problem: Problem) -> str:
    names = list(pictures_for(problem))
    return names[0] if name is None else choice("picture", name, names)


def layers_for(name: str, scene: Scene) -> tuple[Layers, ...]:
    """A picture's panels. If it would give a hidden part away, another picture stands in."""
    pictures = pictures_for(scene.problem)
    candidates = [pictures[name], *pictures.values()]
    return next(tuple(each) for each in candidates if each[0].in_parts or not scene.hidden)
