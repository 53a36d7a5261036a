"""Carpenter and Grossberg's ART1."""

from dataclasses import replace
from functools import partial

import numpy as np

from somteach.core.distances import NO_WINNER
from somteach.core.errors import InputError, listed, quoted
from somteach.core.network import Network
from somteach.core.numbers import Array, ordinal
from somteach.core.settings import number, share
from somteach.explain.arithmetic import quotient, show, shown_features, symbol, vector, worked
from somteach.explain.blocks import Block, Line, Lines, Text
from somteach.explain.tables import MOST_ROWS, shown_units
from somteach.models.art1 import mistakes, rule
from somteach.models.model import Key, Keys, Model, Run
from somteach.models.shared.competition import WINNER, best_match, score_lines, scores_stage
from somteach.models.shared.update import weights_stage
from somteach.models.stage import Stage
from somteach.models.values import StepValues


def stages(net: Network) -> tuple[Stage, ...]:
    """The scores, the matches, the winner, and its new template and weights."""
    vigilance, L, beta = (net.problem.model_settings[key] for key in ("vigilance", "L", "beta"))
    formula = f"L t / (L − 1 + ‖t‖), with L = {show(L)}"
    if beta is not None:
        formula = f"t / (β + ‖t‖), with β = {show(beta)}"
    search = (
        "Try the units from the highest score down. The first whose match ‖x ∧ t‖ / ‖x‖ is at "
        f"least the vigilance, {show(vigilance)}, wins. ‖ ‖ counts ones. If no unit matches, "
        "nothing changes."
    )
    scores = scores_stage(
        "score",
        key="scores",
        function=rule.score,
        statement=best_match(net, "is tried first"),
        explain=_explain_scores,
        mistakes=mistakes.OF_SCORES,
    )
    matches = Stage(
        key="matches",
        function=rule.match,
        column="match",
        name="matches",
        instruction="Write the match of each unit that you try.",
        due=_is_tried,
        statement={"Search": search},
        explain=_explain_search,
        lines=lambda v, unit, feature: [_match_line(v, unit)],
        mistakes=mistakes.OF_MATCHES,
    )
    winner = replace(
        WINNER,
        function=lambda scores, matches, vigilance: rule.search(scores, matches, vigilance)[0],
        may_be_none=True,
        explain=_explain_winner,
        lines=_winner_lines,
        mistakes=mistakes.OF_WINNERS,
    )
    template = weights_stage(
        "t",
        "templates",
        function=rule.narrowed,
        other_names=("top_down",),
        instruction="Write the winner's new template (t).",
        due=lambda net, winner: net.only(winner),
        statement={"Template": "The winner's template t becomes x ∧ t."},
        lines=_template_lines,
        mistakes=mistakes.OF_TEMPLATES,
    )
    weights = weights_stage(
        function=rule.bottom_up,
        other_names=("bottom_up",),
        instruction="Write its new weights (w).",
        due=template.due,
        statement={"Update": f"From that new template, its weights become {formula}."},
        explain=_explain_learning,
        lines=_weight_lines,
        mistakes=mistakes.OF_WEIGHTS,
    )
    return scores, matches, winner, template, weights


def _is_tried(net: Network, scores: Array, matches: Array, vigilance: float) -> Array:
    winner, resets = rule.search(scores, matches, vigilance)
    return np.isin(net.units, (*resets, winner))


def _shown_tries(v: StepValues) -> tuple[int, ...]:
    winner, resets = v.call(rule.search)
    tried = resets if winner == NO_WINNER else (*resets, winner)
    return tried if len(tried) <= MOST_ROWS else tried[:3] + tried[-1:]


def _explain_scores(v: StepValues, picked: int | None) -> list[Block]:
    intro = "Each unit's score is the dot product of its bottom-up weights with x:"
    units = shown_units(len(v.w), picked, *_shown_tries(v))
    return [Text(intro, "Compete."), Lines(score_lines(v, units))]


def _explain_search(v: StepValues, picked: int | None) -> list[Block]:
    how = (
        "Try the units from the highest score down (the lowest unit first in a tie). The match is "
        "the share of x's ones that the unit's template t also has. It must reach the vigilance, "
        f"{show(v.vigilance)}."
    )
    if len(v.resets) > len(tries := _shown_tries(v)):
        how += " Here are the first three tries and the last."
    lines = [_match_line(v, unit, ": too low, reset") for unit in tries]
    if v.winner != NO_WINNER:
        lines[-1] = replace(_match_line(v, v.winner, ": close enough"), tone="marked")
    return [Text(how, "Search."), Lines(lines)]


def _match_line(v: StepValues, unit: int, verdict: str = "") -> Line:
    note = f"t = {vector(v.t[unit])}{verdict}"
    return quotient(symbol("match", unit), v.t[unit] @ v.x, v.x.sum(), v.problem.decimals, note)


def _explain_winner(v: StepValues, picked: int | None) -> list[Block]:
    ending = "Every unit was reset, so x gets no cluster and nothing is learned."
    return [Text(ending, "No unit is left.", "warning")] if v.winner == NO_WINNER else []


def _winner_lines(v: StepValues, unit: int, feature: int) -> list[Line]:
    lines, vigilance = [], f"the vigilance, {show(v.vigilance)}"
    for unit in _shown_tries(v):
        score, match = (show(part[unit], v.problem.decimals) for part in (v.scores, v.matches))
        note = f"reaches {vigilance}" if unit == v.winner else f"reset: below {vigilance}"
        lines.append(Line(f"unit {ordinal(unit)}:", (f"score {score}", f"and match {match}"), note))
    winner = "no unit" if v.winner == NO_WINNER else f"unit {ordinal(v.winner)}"
    return [*lines, Line("winner", (f"= {winner}",))]


def _explain_learning(v: StepValues, picked: int | None) -> list[Block]:
    if v.winner == NO_WINNER:
        return []
    formula = "L × t / (L − 1" if v.beta is None else "t / (β"
    intro = (
        f"Unit {ordinal(v.winner)} wins. Its template keeps only the ones that it shares with x, "
        f"and each bottom-up weight becomes {formula} + the number of ones in t)."
    )
    old, x, new = map(vector, (v.t[v.winner], v.x, v.new_t[v.winner]))
    template = Line(symbol("t", v.winner), (f"= {old} ∧ {x}", f"= {new}"))
    weights = [_weight_lines(v, v.winner, i)[0] for i in shown_features(len(v.x))]
    return [Text(intro, "Adapt."), Lines([template, *weights])]


def _template_lines(v: StepValues, unit: int, feature: int) -> list[Line]:
    name = symbol("t", unit, feature)
    old, x, new = (show(part[feature]) for part in (v.t[unit], v.x, v.new_t[unit]))
    if unit != v.winner:
        return [Line(name, (f"= {old}",), "does not learn")]
    return [Line(name, (f"= {old} ∧ {x}", f"= {new}"))]


def _weight_lines(v: StepValues, unit: int, feature: int) -> list[Line]:
    name, t = symbol("w", unit, feature), v.new_t[unit]
    if unit != v.winner:
        return [Line(name, (f"= {show(v.w[unit, feature])}",), "does not learn")]
    layout = "{c} × {t} / ({c} − 1 + {ones})" if v.beta is None else "{t} / ({c} + {ones})"

    def evaluate(c: float, *_: Array) -> float:  # c is L or β, and all else is exact
        L, beta = (c, None) if v.beta is None else (v.L, c)
        return rule.bottom_up(v.w, v.new_t, unit, L, beta)[unit, feature]

    operands = {"c": v.beta or v.L, "t": t[feature], "ones": t.sum()}
    return [worked(name, layout, evaluate, v.problem.decimals, **operands)]


def _no_unit_left(run: Run) -> str:
    refused = np.unique(run.order[run.winners == NO_WINNER])
    if not len(refused):
        return ""
    return (
        f"No unit was left for sample{'s' if len(refused) > 1 else ''} {listed(ordinal(refused))}: "
        "every unit was reset, so nothing was learned. Add units, or lower the vigilance."
    )


def _complete(keys: Keys) -> Keys:
    """Units that have learned nothing have templates of all ones, and small equal weights."""
    shape = (keys["grid"].units, keys["samples"].shape[1])
    top_down = np.ones(shape) if keys["top_down"] is None else keys["top_down"]
    for key, matrix in {"samples": keys["samples"], "top_down": top_down}.items():
        if (odd := ~np.isin(matrix, (0, 1))).any():
            found = f"{quoted(matrix[odd][0])} in row {ordinal(odd.any(axis=1).argmax())}"
            raise InputError(f"ART1 takes only 0 and 1, but {key} has {found}.")
    if (blank := ~keys["samples"].any(axis=1)).any():
        raise InputError(
            f"Sample {ordinal(blank.argmax())} is all zeros, which ART1 cannot match. Remove it."
        )
    if keys["L"] <= 1:
        raise InputError("L is 1, but must be more than 1. The usual value is 2.")
    if keys["given"] >= {"L", "beta"}:
        raise InputError("L and beta are two ways to set the same thing. Keep your book's.")
    if keys["start"] == "given":
        return {"top_down": top_down}
    weights, start = np.full(shape, 1 / (1 + shape[1])), f"each exactly 1/{1 + shape[1]}"
    return {"top_down": top_down, "weights": weights, "start": start}


def _resonating(w: Array, t: Array, x: Array, vigilance: float) -> Array:
    winners = np.full(len(x), NO_WINNER)
    for i in np.flatnonzero(x.any(axis=1)):
        winners[i], _ = rule.search(rule.score(w, x[i]), rule.match(t, x[i]), vigilance)
    return winners


def _as_json(record: rule.Search) -> Keys:
    resets = list(map(ordinal, record.resets))
    return {"matches": record.matches, "resets": resets, "top_down": record.new_t}


MODEL = Model(
    name="art1",
    title="ART1",
    example={
        "title": "ART1 with a reset",
        "samples": [[1, 1, 0, 0, 0], [0, 0, 1, 1, 1], [1, 1, 1, 1, 0], [0, 0, 1, 0, 1]],
        "shape": [3],
        "vigilance": 0.7,
        "decimals": 2,
    },
    rule=rule.art1,
    stages=stages,
    first_state=lambda problem: rule.Memory(problem.weights, problem.model_settings["top_down"]),
    predict=_resonating,
    keys=frozenset({"order"}),
    own_keys=(
        Key("vigilance", "The least match that a unit must have, from 0 to 1", share),
        Key("top_down", "Each unit's starting template, if not all ones"),
        Key("L", "L, in w = L t / (L − 1 + ‖t‖)", partial(number, low=1), 2.0),
        Key("beta", "β, if your book has w = t / (β + ‖t‖)", partial(number, low=1e-9)),
    ),
    required=("vigilance",),
    defaults={"distance": "dot"},
    complete=_complete,
    has_prototypes=False,
    notes=(_no_unit_left,),
    as_json=_as_json,
    events=lambda record: len(record.resets),
)
