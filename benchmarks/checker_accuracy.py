"""How well the checker judges simulated students and cheats, and how fast.

python benchmarks/checker_accuracy.py [careful] [mistakes] [sharpness] [cheats] [speed]
"""

import random
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import cheats
import numpy as np
import rounding_students
import students
from by_hand import BY_HAND
from timing import best_times
from trials import careful_sheet, is_faulted, run_trials

import somteach as st
from somteach.checking.variants import fair_variant
from somteach.datasets.examples import EXAMPLES

MEASURES = {
    "honest": "Honest sheets with full marks",
    "named": "Mistakes named, where they show",
    "both named": "Two mistakes at once, both named",
    "one cell": "Slips that cost exactly one cell",
    "not guessed": "Slips not called a misunderstanding",
}


def careful(count=10_000):
    for seeds in (range(count), range(5 * count, 7 * count)):  # it was mended on those below 40,000
        faulted = [seed for seed in seeds if is_faulted(*careful_sheet(seed))]
        print(f"Careful sheets faulted: {len(faulted)} of {len(seeds):,} {faulted}")


def mistakes():
    tally = run_trials(variants=12)
    for measure, title in MEASURES.items():
        worst = min(tally.tried[measure], key=lambda kind: tally.share(measure, kind))
        print(
            f"{title:38}{tally.share(measure):7.1%} of {tally.tried[measure].total():<7,}"
            f"worst: {tally.share(measure, worst):.1%} ({worst})"
        )


def sharpness(count=1_000):
    """One weight is off by four units of the last decimal, on values up to 1."""
    for part in ("whole", "last step"):
        missed = tried = 0
        for chance in map(random.Random, range(count)):
            problem = rounding_students.random_problem(chance, size=1)
            rows = rounding_students.only(
                students.work(problem, chance.choice(students.HABITS)), part
            )
            weights = [i for i, name in enumerate(rows[0]) if name[0] == "w" and name != "winner"]
            if cells := [(row, i) for row in rows[1:] for i in weights if row[i]]:
                (row, i), places = chance.choice(cells), problem.decimals
                row[i] = f"{float(row[i]) + chance.choice([-4, 4]) / 10**places:.{places}f}"
                missed, tried = missed + st.check(problem, rows).ok, tried + 1
        print(f"Weights off by four that pass, {part}: {missed} of {tried}")


def best_cheats():
    for name in BY_HAND:
        template = EXAMPLES[name]()
        variants = (
            fair_variant(template.replace(decimals=template.decimals or 2), s) for s in (0, 1)
        )
        gain, plan = max(cheats.best_cheat(variant, most_plans=300) for variant in variants)
        print(f"{name:20}{gain:5.1f} points: {plan}")


def speed():
    problem = st.examples.fausett()
    sheets = {
        "honest": students.work(problem, "rounded"),
        "one slip": students.work(problem, slip=(2, 1, "w1", 0.07)),
        "a mistake in every step": students.work(problem, mistakes=["sign-reversed"]),
        "whole numbers": students.shortcut(problem, "whole-numbers"),
    }
    runs = {
        f"Four steps and the report, {name}": lambda rows=rows: st.check(problem, rows).render(
            "html"
        )
        for name, rows in sheets.items()
    }
    for units in (90, 200, 600):
        chance = np.random.default_rng(units)
        large = problem.replace(weights=chance.random((units, 4)).round(2), radius=1)
        junk = [{"distances": chance.random(units).round(2) + 5, "winner": 1}] * 4
        junk = [step | {"weights": chance.random((units, 4)).round(2) + 2} for step in junk]
        runs[f"All wrong, {units} units"] = lambda large=large, junk=junk: st.check(large, junk)
    for name, seconds in best_times(runs, repeats=2).items():
        print(f"{name}: {1000 * seconds:.0f} ms")


def main():
    parts = {"careful": careful, "mistakes": mistakes, "sharpness": sharpness}
    parts |= {"cheats": best_cheats, "speed": speed}
    for name in [name for name in sys.argv[1:] if name in parts] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
