"""The mistakes in ART1's scores, matches, search and learning."""

import numpy as np

from somteach.models.mistake import Mistake, Ways, in_measure, in_winner, mistake
from somteach.models.shared.competition_mistakes import stale_weights, wrong_sample
from somteach.models.shared.update_mistakes import not_updated
from somteach.models.values import StepValues


@in_measure(
    "Scored with the template",
    "You scored with the top-down template. Scores come from the bottom-up weights.",
)
def template_scored(v: StepValues) -> Ways:
    yield v.changed(scores=v.changed(w=v.t).scores)


@mistake(alters="share", code="not-divided", main=True)
def match_not_divided(v: StepValues) -> Ways:
    yield v.changed(matches=v.matches * v.x.sum())


@mistake(
    "Divided by the template's size",
    "You divided by the number of ones in the template. The match is the share of the sample's "
    "ones that the template has.",
    alters="share",
)
def divided_by_template(v: StepValues) -> Ways:
    yield v.changed(matches=v.matches * v.x.sum() / v.t.sum(axis=-1))


@in_winner(
    "Skipped the vigilance test",
    "You kept the highest score without testing it. A unit whose match is below the vigilance is "
    "reset, and the next best is tried.",
)
def vigilance_ignored(v: StepValues) -> Ways:
    yield v.changed(vigilance=0.0)


@in_winner(
    "Reset a unit that just passes",
    "A match equal to the vigilance passes the test. Only a lower one is reset.",
)
def strict_vigilance(v: StepValues) -> Ways:
    yield v.changed(vigilance=v.vigilance + 1e-6)


@in_winner(
    "Chose by match",
    "You chose the best match. Units are tried in order of score, and the first that passes the "
    "vigilance test wins.",
)
def best_match_wins(v: StepValues) -> Ways:
    yield v.changed(scores=v.matches)


def _learning(v: StepValues, template: np.ndarray) -> StepValues:
    return v.changed(new_t=np.where(v.net.only(v.winner)[:, None], template, v.t))


@mistake(
    "Copied the sample into the template",
    "You made the sample the new template. It keeps only the ones that both have: x AND t.",
    alters="template",
    habit=True,
)
def input_copied(v: StepValues) -> Ways:
    yield _learning(v, v.x)


@mistake(
    "Joined with OR",
    "You joined the sample and the template with OR. A template only loses ones: x AND t.",
    alters="template",
)
def template_grown(v: StepValues) -> Ways:
    yield _learning(v, np.maximum(v.x, v.t))


@mistake(
    "Used the wrong denominator",
    "Check what the bottom-up weights are divided by: it counts the ones of the new template.",
    alters="weights",
)
def wrong_denominator(v: StepValues) -> Ways:
    top, offset = (v.L, v.L - 1) if v.beta is None else (1, v.beta)
    ones, old_ones = v.new_t[v.winner].sum(), v.t[v.winner].sum()
    for fits, weight in {
        "a denominator that is 1 too large": top / (offset + 1 + ones),
        "the old template": top / (offset + old_ones),
        "the number of ones in x": top / (offset + v.x.sum()),
        "a numerator without L": 1 / (offset + ones),
        "t / ‖t‖": 1 / ones,
        "2 t / (1 + ‖t‖), as other books have it": 2 / (1 + ones),
        "t / (0.5 + ‖t‖), as other books have it": 1 / (0.5 + ones),
    }.items():
        new_w = np.where(v.net.only(v.winner)[:, None], weight * v.new_t, v.w)
        yield v.changed(new_w=new_w, note=f"Your figures fit {fits}.")


_LOWEST_FIRST = Mistake("farthest-wins", lambda v: [v.changed(scores=-v.scores)], alters="winner")
_TEMPLATE_KEPT = Mistake("not-updated", lambda v: [v.changed(new_t=v.t)], alters="template")
_OF_INPUTS = (stale_weights, wrong_sample)
OF_SCORES = (template_scored, *_OF_INPUTS)
OF_MATCHES = (match_not_divided, divided_by_template, *_OF_INPUTS)
OF_WINNERS = (vigilance_ignored, strict_vigilance, best_match_wins, _LOWEST_FIRST)
OF_TEMPLATES = (input_copied, template_grown, _TEMPLATE_KEPT, *_OF_INPUTS)
OF_WEIGHTS = (wrong_denominator, not_updated)
