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
from somteach.views.drawing.viewport import Viewport
from somteach.views.pictures import map_images, map_weights
from somteach.views.pictures.lattices import LATTICE, outline_picked
from somteach.views.pictures.meshes import MESH
from somteach.views.pictures.network import MOST_LABELS, NETWORK
from somteach.views.pictures.regions import VORONOI

Picture = Layers | tuple[Layers, Layers]  # one panel, or two side by side


@cache
def _own(model: Model, name: str) -> Any:
    """The PICTURES or the PLOTS of the picture.py in a model's folder, if it has one."""
    module = f"{model.folder}.picture"
    return getattr(import_module(module), name, ()) if find_spec(module) else ()


def own_plots() -> dict[str, Callable[..., Any]]:
    """The functions that the models add to `st.plot`, by name."""
    return {plot.__name__: plot for model in MODELS.values() for plot in _own(model, "PLOTS")}


def pictures_for(problem: Problem) -> dict[str, Picture]:
    """The pictures that suit a problem, by name, the most telling one first."""
    own: dict[str, Picture] = dict(_own(problem.kind, "PICTURES"))
    if problem.kind.settles:
        return own
    if problem.kind.grows_to:
        return own | {"mesh": MESH, "regions": VORONOI}
    if not problem.kind.has_prototypes:
        return own | {"network": NETWORK}
    features, keys = problem.samples.shape[1], problem.kind.keys
    if is_color(problem) and problem.kind.has_lattice:
        own = own | {"colors": COLORS}
    if features > 3 and pixel_shape(problem.feature_names):
        own = own | {"images": IMAGES}
    if features > 3 and problem.weights.size <= MOST_LABELS and "order" in keys:
        own = own | {"network": NETWORK}
    if features <= 2 and problem.unit_labels:
        own = own | {"regions": VORONOI}
    pictures = own | {"mesh": MESH, "regions": VORONOI, "network": NETWORK}
    if "lattice" in keys:
        pictures |= {"lattice": LATTICE, "linked": (MESH, LATTICE)}
        if problem.units > 2:
            pictures["U-matrix"] = U_MATRIX
    return pictures


def picture_named(name: str | None, problem: Problem) -> str:
    names = list(pictures_for(problem))
    return names[0] if name is None else choice("picture", name, names)


def layers_for(name: str, scene: Scene) -> tuple[Layers, ...]:
    """A picture's panels. If it would give a hidden part away, another picture stands in."""
    pictures = pictures_for(scene.problem)
    panels = [each if isinstance(each, tuple) else (each,) for each in pictures.values()]
    wanted = panels[list(pictures).index(name)]
    return next(each for each in [wanted, *panels] if each[0].in_parts or not scene.hidden)


def _of_map(draw: Callable[..., Any]) -> Layers:
    """A picture of a finished map, drawn anew for each step as if the run had ended there."""

    def background(ax: Any, view: Viewport, scene: Scene) -> None:
        assert scene.trace is not None
        draw(truncated(scene.trace, scene), ax=ax)

    def moment(scene: Scene) -> object:
        return scene.trace, scene.step and scene.step.index, bool(scene.hidden)

    return Layers(outline_picked, background, shows=moment, places=LATTICE.places)


U_MATRIX, COLORS = _of_map(map_weights.u_matrix), _of_map(map_images.colors)
IMAGES = replace(_of_map(map_images.images), foreground=lambda *_: None, places=None)
