"""Finds each engine's curve of error against cost, and the settings at which the engines are compared."""

from dataclasses import replace
from itertools import product
from typing import Any, Iterable

from .stopwatch import LIMP, PEERS, REFERENCE, Point, Setting, Stopwatch

# What costs nothing, and is the same for every engine. Stiffer or heavier than this is a kinematic body, which
# follows any clip and which no hit can move.
DRIVEN_GAINS: dict[str, list[Any]] = {
    "muscle": [5.0, 10.0, 20.0],
    "inertia": [0.3, 1.0, 3.0],
    "damping": [0.5, 1.0],
    "feed_forward": [True, False],
}
LIMP_GAINS: dict[str, list[Any]] = {"inertia": [1.0, 3.0]}
HIT_GAINS: dict[str, list[Any]] = {"muscle": [REFERENCE.muscle], "damping": [REFERENCE.damping]}
# The efforts at which a peer's gains are sought: driven, and limp.
PROBES = {
    "jolt": [[(1, 2, 0), (1, 6, 2)], [(1, 4, 2), (2, 4, 2)]],
    "box3d": [[(1, 1, 1), (4, 1, 1)], [(4, 1, 1), (8, 1, 1)]],
}
# MuJoCo's integrators.
EULER, DISCRETE = 0, 4
# A point must have this share of a cheaper one's error, or less, to be on the curve.
WORTHWHILE = 0.97


def swept_at(case: str, characters: int) -> int:
    """The crowd whose sweep serves this count. A pile of one is an easier case than a heap, and has its own."""
    return 1 if case == "pile" and characters == 1 else 10


def efforts(engine: str, case: str) -> list[tuple[int, int, int]]:
    """Steps, iterations and variant. The peers' go well past their best value, so that their end does not decide it."""
    limp = case in LIMP
    if engine == "tonus":
        # Its solver chooses its own passes, and when limp its substeps too.
        return [(1, 1, 0)] if limp else [*product([1, 2, 3, 4], [1], [0])]
    if engine == "box3d":
        # It has substeps and no passes.
        return [*product([2, 4, 6, 8, 12, 16] if limp else [1, 2, 3, 4, 6, 8], [1], [0, 1, 3] if limp else [0, 1])]
    if engine == "jolt":
        single = product([1], [4, 10] if limp else [1, 2, 3, 6, 10], [1, 2] if limp else [0, 1, 2])
        return [*single, (2, 2, 1), (2, 4, 2), (3, 4, 2), (4, 4, 2), *[(4, 2, 1), (6, 2, 2), (8, 2, 2)] * limp]
    return [(1, 10, EULER), (2, 10, EULER)] if limp else [(1, 2, DISCRETE), *product([1, 2], [10], [EULER, DISCRETE])]


def sweep(stopwatch: Stopwatch, case: str, characters: int, layout: str, engine: str) -> list[Point]:
    """Finds the best gains at a fixed effort, then tries every effort with them."""
    tried: dict[Setting, Point] = {}

    def best(settings: Iterable[Setting]) -> Setting:
        wanted = list(dict.fromkeys(settings))
        new = [(layout, setting) for setting in wanted if setting not in tried]
        tried.update((point.setting, point) for point in stopwatch.race(case, characters, new))
        return min(wanted, key=lambda setting: tried[setting].deg)

    levels, gains = efforts(engine, case), LIMP_GAINS if case in LIMP else HIT_GAINS if case == "hit" else DRIVEN_GAINS
    if engine in PEERS:
        # They set the bar, so they get every combination, at a low and a high effort.
        springs = {gain: values for gain, values in gains.items() if gain != "feed_forward"}
        combinations = [dict(zip(springs, values)) for values in product(*springs.values())]
        winners = [best(Setting(*level, **each) for each in combinations) for level in PROBES[engine][case in LIMP]]
        winners[0] = best(replace(winners[0], feed_forward=value) for value in gains.get("feed_forward", [True]))
        if engine == "jolt" and case not in LIMP:
            winners = [best(replace(winner, takes_velocities=value) for value in (False, True)) for winner in winners]
    else:
        winners = [Setting(*levels[1 if engine == "tonus" and case not in LIMP else 0])]
        for gain, values in gains.items():
            winners = [best(replace(winners[0], **{gain: value}) for value in values)]
    best(
        replace(winner, steps=steps, iterations=iterations, variant=variant)
        for winner, (steps, iterations, variant) in product(winners, levels)
    )
    # One timing is too noisy to rank neighbours by, so the contenders run again, by turns.
    contenders = [point for point in tried.values() if not any(outclasses(other, point) for other in tried.values())]
    repeats = 9 if case == "follow" else 3
    return front(stopwatch.race(case, characters, [(layout, point.setting) for point in contenders], repeats=repeats))


def outclasses(winner: Point, loser: Point) -> bool:
    same_effort = all(
        getattr(winner.setting, name) == getattr(loser.setting, name) for name in ("steps", "iterations", "variant")
    )
    return winner.deg < loser.deg and (winner.us < 0.9 * loser.us or same_effort and winner.us < 1.1 * loser.us)


def front(points: Iterable[Point]) -> list[Point]:
    """The points that are more accurate than all cheaper ones, cheapest first."""
    kept: list[Point] = []
    for point in sorted(points, key=lambda point: point.us):
        if not kept or point.deg < WORTHWHILE * kept[-1].deg:
            kept.append(point)
    return kept


def best_value(curve: list[Point]) -> Point:
    """Past this point, halving the error takes more than twice the time."""
    return min(curve, key=lambda point: point.us * point.deg)


def matching(curve: list[Point], deg: float) -> Point:
    """The cheapest point with no more error than `deg`; failing that, the most accurate."""
    return next((point for point in curve if point.deg <= deg), curve[-1])
