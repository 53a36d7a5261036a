"""The fields of the problem form: one for each key that a model takes, in plain words."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from somteach.core.distances import DISTANCES
from somteach.core.lattice import LATTICE_DISTANCES, LATTICES
from somteach.core.neighborhoods import NEIGHBORHOODS
from somteach.core.settings import DECAY_KEYS
from somteach.models import MODELS
from somteach.models.model import Model
from somteach.runs.keys import MODEL_KEYS

KINDS = ("text", "list", "matrix")  # of a value with no, one or two dimensions


class Field(NamedTuple):
    """One place to type or choose. The key rate.factor is a part of the key rate."""

    key: str
    label: str
    help: str = ""
    kind: str = "text"  # one of KINDS, or "flag"
    options: Mapping[str, str] = {}  # a menu's values and their words; "" leaves the key out
    when: tuple[str, ...] = ()  # it is asked only if this field has one of the values after it
    folded: bool = False  # it is under "More settings"


def _menu(key: str, label: str, usual: str, others: Iterable[str] = (), **words: str) -> Field:
    options = {name: name for name in (usual, *others)} | words
    return Field(key, label, options={"": options.pop(usual), **options})


def _listed(key: str, label: str, help: str) -> Field:
    return Field(f"{key}.values", label, help, "list", when=(key, "list"))


DECAYS = {
    "geometric": "falls by a factor",
    "exponential": "falls as exp(−n/T)",
    "inverse": "falls as 1/(1 + n/T)",
    "linear": "falls linearly",
    "table": "follows the list typed",
}


def _schedule(key: str, name: str) -> list[Field]:
    """How the rate or the radius changes, and the numbers that each way needs."""
    decay = f"{key}.decay"

    def part(part: str, label: str, help: str = "") -> Field:
        needing = (way for way, parts in DECAY_KEYS.items() if part in parts)
        return Field(f"{key}.{part}", f"{name} {label}", help, when=(decay, *needing))

    every = _menu(f"{key}.every", f"{name} falls every", "step", ["epoch"])
    return [
        _menu(decay, f"{name} over time", "stays the same", **DECAYS),
        part("factor", "factor", "0.5 halves it"),
        part("time_constant", "time constant T"),
        part("end", "at the end"),
        every._replace(when=(decay, *DECAYS)),
    ]


FIRST = [
    Field("model", "model", options={name: model.title for name, model in MODELS.items()}),
    _menu("distance", "distance", "squared", DISTANCES, squared="squared Euclidean"),
    Field("samples", "samples", "One on each line, or pasted as printed", "matrix"),
    Field("weights", "weights", "Each unit's, at the start", "matrix"),
    Field("labels", "classes", "One for each sample", "list"),
    Field("unit_labels", "classes of the units", "One for each unit", "list"),
    _menu("units_in", "each unit is", "rows", rows="a row", columns="a column"),
    Field("rate", "learning rate", "η, or α in some books"),
    *_schedule("rate", "η"),
    Field("radius", "radius", "0: winner only"),
    *_schedule("radius", "radius"),
    _menu("neighborhood", "neighborhood", "bubble", NEIGHBORHOODS, list="a list of h"),
    _listed("neighborhood", "h", "At lattice distance 0, 1, 2, …"),
    _menu("lattice", "lattice", "to suit the shape", LATTICES),
    Field("shape", "shape", "Units, such as 5 or 3 x 4"),
    _menu("wrap", "edges are joined", "no", ["yes"])._replace(kind="flag"),
    _menu("lattice_distance", "lattice is measured by", "what suits h", LATTICE_DISTANCES),
]
LAST = [
    Field("epochs", "epochs", "1 if empty"),
    Field("decimals", "decimals", "Asked for"),
    Field("steps", "steps", "The length of the run"),
    _menu("carry", "go on from", "exact", exact="every digit", rounded="rounded figures"),
    _menu("order", "order", "as given", ["shuffled", "random"], list="as I list them"),
    _listed("order", "sample numbers", "Such as 2, 1, 3"),
    _menu("scale", "scale features by", "nothing", ["standard", "range"], standard="their SD"),
    _menu("normalize", "normalize after a move", "no", ["yes"])._replace(kind="flag"),
    Field("seed", "seed", "For whatever is drawn at random"),
    Field("title", "title"),
    Field("other", "other keys", "As in a problem file, such as phases", "matrix"),
]
IN_VIEW = {"model", "distance", "rate", "radius", "neighborhood", "epochs", "decimals"}


def fields_of(model: Model) -> list[Field]:
    """The fields that a model's problems can have. Its example shows what they usually have."""
    example = next(iter(model.examples.values()))
    usual = {*IN_VIEW, *model.required, *example} - {"title"}
    unasked = {key for key in MODEL_KEYS if not model.takes(key)}
    unasked |= {"labels"} - usual  # any model may have them, but few make use of them
    fields = {field.key: field for field in FIRST}
    for own in model.own_keys:
        help = own.about if own.default is None else f"{own.about}; {own.default} if empty"
        rank = np.ndim(example.get(own.name, own.default)) if own.read else 2
        fields[own.name] = Field(own.name, own.name.replace("_", " "), help, KINDS[rank])
    if "weights" in example:
        usual.add("units_in")
    if model.settles:
        fields["samples"] = fields["samples"]._replace(
            help="One row: each unit's starting activation"
        )
        unasked |= {"weights", "units_in", "shape", "epochs", "seed"}
    return [
        field._replace(folded=key not in usual)
        for field in [*fields.values(), *LAST]
        if (key := field.key.partition(".")[0]) not in unasked
    ]
