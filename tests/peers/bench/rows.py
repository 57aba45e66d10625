"""The comparison at matched accuracy, and the targets that are ratios of Tonus to itself."""

from dataclasses import asdict, replace
from statistics import median

from .stopwatch import LAYOUTS, PEERS, Json, Point, Setting, Stopwatch, engine_of
from .sweep import best_value, matching

# Per layout.
Curves = dict[str, list[Point]]
# To keep a run to minutes, a crowd of more than this has no curves, and outside `follow` only Tonus, Jolt and Box3D.
LARGE_CROWD = 100
# The most points of a curve that are timed again at another count, beside the one in the row.
CURVE_POINTS = 3


def repeats_for(case: str, characters: int) -> int:
    """The shorter a step, the more a disturbance shows."""
    return 3 if case == "follow" and characters <= LARGE_CROWD else 1


def choose(curves: Curves) -> dict[str, Setting]:
    """The best-value setting of Jolt and Box3D, and each other layout's cheapest that is as accurate."""
    if curves.keys() & PEERS:
        bar = best_value([point for peer in PEERS for point in curves.get(peer, [])])
        chosen = {layout: matching(curve, bar.deg).setting for layout, curve in curves.items()}
    else:
        chosen = {layout: best_value(curve).setting for layout, curve in curves.items()}
    # A layout that differs only in how many share a world has no sweep of its own.
    for engine in chosen.keys() & {"tonus", *PEERS}:
        chosen.setdefault(f"{engine}_shared", chosen[engine])
    return {layout: chosen[layout] for layout in LAYOUTS if layout in chosen}


def row(stopwatch: Stopwatch, case: str, characters: int, threads: int, curves: Curves, everything: bool) -> Json:
    chosen = choose(curves)
    if threads > 1:
        # One rapier world steps on one thread. Dealt into a world a thread, a peer's would only repeat its other layout.
        chosen = {layout: setting for layout, setting in chosen.items() if layout == engine_of(layout)}
    if case != "follow" and characters > LARGE_CROWD and not everything:
        chosen = {layout: setting for layout, setting in chosen.items() if layout in ("tonus", *PEERS)} or chosen
    timed = stopwatch.race(case, characters, list(chosen.items()), threads, repeats_for(case, characters))
    points = dict(zip(chosen, timed))
    result: Json = {"name": case, "characters": characters, "threads": threads}
    if "tonus" in points:
        result["tonus_host"] = "one scene"
    for peer in (peer for peer in PEERS if f"{peer}_shared" in points):
        points[f"{peer}_small"] = points[peer]
        points[peer] = min(points[peer], points[f"{peer}_shared"], key=lambda point: point.us)
    for layout, point in points.items():
        result |= {f"{layout}_us": round(point.us, 2), f"{layout}_deg": round(point.deg, 3)}
    if "tonus" in points and (peers := [peer for peer in PEERS if peer in points]):
        # A peer that cannot reach the bar's accuracy is not the faster for it.
        bar = best_value([point for peer in peers for point in curves[peer]]).deg
        faster = min((peer for peer in peers if curves[peer][-1].deg <= bar), key=lambda peer: points[peer].us)
        result["faster_peer"] = faster
        result["ratio"] = round(points["tonus"].us / points[faster].us, 3)
        result["matched"] = points["tonus"].deg <= points[faster].deg
    result["details"] = {layout: point.details | {"setting": asdict(point.setting)} for layout, point in points.items()}
    for layout, details in result["details"].items():
        # Only Rust's heap is counted, on one thread, and a shared world's leaves out what rapier's step allocates.
        if layout != "tonus" or threads > 1:
            del details["bytes"], details["allocations"]
    return result


def curves_at(stopwatch: Stopwatch, case: str, characters: int, threads: int, curves: Curves) -> Json:
    """The ends and the middle of each of the sweep's curves, and the row's point, timed again at this count."""
    chosen, entrants = choose(curves), []
    for layout, curve in curves.items():
        spread = {round(place * (len(curve) - 1) / (CURVE_POINTS - 1)) for place in range(CURVE_POINTS)}
        settings = [point.setting for point in curve]
        entrants += [(layout, each) for place, each in enumerate(settings) if place in spread or each == chosen[layout]]
    entrants = [(layout, setting) for layout, setting in entrants if threads == 1 or layout == engine_of(layout)]
    timed: Json = {}
    for (layout, _), point in zip(entrants, stopwatch.race(case, characters, entrants, threads)):
        timed.setdefault(layout, []).append(point.json())
    return timed


def targets(stopwatch: Stopwatch, rows: list[Json], curves: Curves) -> Json:
    """`curves` are those of `follow`. Each ratio is left out if the run lacks a row that it needs."""
    found: Json = {}
    follow = {(row["characters"], row["threads"]): row for row in rows if row["name"] == "follow" and "tonus_us" in row}
    if not follow:
        return found
    chosen = choose(curves)
    if (1000, 1) in follow and (10, 1) in follow:
        # Timed again and by turns, because a shared machine's speed drifts between one row and the next.
        for layout in ("tonus", "tonus_shared"):
            entrant = [(layout, chosen[layout])]
            rounds = [[stopwatch.race("follow", count, entrant)[0].us for count in (10, 1000)] for _ in range(3)]
            found[f"{layout}_1000_against_10"] = round(median(many / few for few, many in rounds), 3)
    tonus = [("tonus", chosen["tonus"])]
    pairs = [[stopwatch.race("follow", 100, tonus, threads, 3)[0] for threads in (1, 2)] for _ in range(5)]
    one, two = pairs[0]
    found["two_threads_speedup"] = round(median(one.us / two.us for one, two in pairs), 3)
    found["two_threads_same_bits"] = one.details["hash"] == two.details["hash"]
    found["bytes_per_character"] = round(one.details["bytes"])
    found["bytes_per_limp_character"] = round(stopwatch.race("pile", 100, [("tonus", Setting())])[0].details["bytes"])
    found["allocations_per_step_with_rapier"] = round(one.details["allocations"], 3)
    alone, hosted = stopwatch.race("follow", 100, [*tonus, ("tonus_shared", chosen["tonus_shared"])], 1, 3)
    found["tonus_shared_against_scene"] = round(hosted.us / alone.us, 3)
    for layout in ("tonus", "tonus_shared"):
        setting = chosen[layout]
        full, keyed = stopwatch.race("follow", 30, [(layout, setting), (layout, replace(setting, influence=0.0))], 1, 3)
        # At the tuning's default effort, with which a fallen body comes to rest.
        [asleep] = stopwatch.race("asleep", 30, [(layout, Setting(steps=8, iterations=2))])
        found[f"{layout}_influence_0_share"] = round(keyed.us / full.us, 3)
        found[f"{layout}_asleep_share"] = round(asleep.us / full.us, 3)
    # In the game's world, rapier's step is not ours and is not counted.
    found["allocations_per_step"] = round(full.details["allocations"], 3)
    return found
