"""The command line of tests/peers/run."""

import argparse
import json
import os
import platform
import re
import subprocess
from itertools import product
from pathlib import Path

from . import install, plot, rows, sweep, table
from .stopwatch import Json, Point, Setting, Stopwatch

CASES = ["follow", "wall", "hit", "level", "pile"]
ENGINES = {"tonus": ["tonus", "tonus_shared"], "jolt": ["jolt"], "box3d": ["box3d"], "mujoco": ["mujoco"]}
CORES = len(os.sched_getaffinity(0))
SWEEPS = install.TARGET / "sweeps.json"
# What `--docs` replaces in the manual's page.
FIGURES = re.compile(r"(?<=<!-- figures -->\n).*(?=\n<!-- end of figures -->)", re.DOTALL)


def count(word: str) -> int:
    if not word.isdigit() or not 1 <= int(word) <= 1000:
        raise argparse.ArgumentTypeError(f'"{word}" must be a whole number from 1 to 1000')
    return int(word)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tests/peers/run", description="Times Tonus against other engines.")
    add = parser.add_argument
    add("--json", action="store_true", help="print one JSON value, in place of the Markdown tables")
    add("--markdown", dest="json", action="store_false", default=False, help="print the Markdown tables: the default")
    add("--plot", type=Path, metavar="FILE.svg", help="draw the curves")
    add("--docs", action="store_true", help="replace the tables and the plot of docs/benchmarks.md")
    add("--cases", nargs="+", choices=CASES, default=CASES)
    add("--characters", nargs="+", type=count, default=[1, 10, 100, 1000], metavar="N")
    add("--threads", nargs="+", type=count, default=sorted({1, CORES}), metavar="N", help="default: one, and all")
    add("--engines", nargs="+", choices=ENGINES, default=list(ENGINES))
    add("--keep", nargs="+", choices=ENGINES, default=[], help="take these engines' settings from their last sweep")
    add("--quick", action="store_true", help="only the rows: no curves at each count, and no targets")
    add("--everything", action="store_true", help="every engine and curve in every row, which takes many minutes")
    add("--no-self-collision", dest="self_collision", action="store_false", help="in every engine")
    add("--no-build", dest="build", action="store_false", help="use the Tonus of the last run")
    options = parser.parse_args()
    if options.quick and (options.plot or options.docs or options.everything):
        parser.error("--quick times no curves. Leave it out to draw them")
    if options.plot and not options.plot.parent.is_dir():
        parser.error(f"--plot: there is no folder {options.plot.parent}")
    return options


def processor() -> str:
    name = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return name[1] if name else platform.machine()


def sweep_case(stopwatch: Stopwatch, case: str, characters: int, options: argparse.Namespace) -> rows.Curves:
    kept: Json = json.loads(SWEEPS.read_text()) if SWEEPS.exists() else {}
    curves: rows.Curves = {}
    for engine in (engine for engine in ENGINES if engine in options.engines):
        if engine == "mujoco" and case in ("hit", "level"):
            continue
        for layout in ENGINES[engine]:
            key = f"{stopwatch.cast['rig']} {case} {layout} {options.self_collision}" + " alone" * (characters == 1)
            if engine not in options.keep or key not in kept:
                install.say(f"{case}: sweeping {layout}")
                kept[key] = [point.json() for point in sweep.sweep(stopwatch, case, characters, layout, engine)]
            curves[layout] = [Point(Setting(**point["setting"]), point["us"], point["deg"], {}) for point in kept[key]]
    SWEEPS.write_text(json.dumps(kept))
    return curves


def measure(options: argparse.Namespace) -> Json:
    peers = {"jolt": install.jolt, "box3d": install.box3d, "mujoco": install.mujoco}
    needed = options.engines + ["jolt"] * ("hit" in options.cases)
    libraries = {engine: build() for engine, build in peers.items() if engine in needed}
    stopwatch = Stopwatch(install.stopwatch(options.build), install.cast(), libraries, options.self_collision)
    install.say(f"The {stopwatch.cast['rig']} rig, playing {', '.join(stopwatch.cast['clips'])}")
    results: list[Json] = []
    sweeps: dict[tuple[str, int], rows.Curves] = {}
    cases = [case for case in CASES if case in options.cases]
    for case, threads, characters in product(cases, sorted(set(options.threads)), sorted(set(options.characters))):
        swept = sweep.swept_at(case, characters)
        if (case, swept) not in sweeps:
            sweeps[case, swept] = sweep_case(stopwatch, case, swept, options)
        curves = sweeps[case, swept]
        if not curves:
            continue
        install.say(f"{case}: {characters} on {threads}")
        row = rows.row(stopwatch, case, characters, threads, curves, options.everything)
        if characters == swept and threads == 1:
            row["curves"] = {layout: [point.json() for point in curve] for layout, curve in curves.items()}
        elif options.everything or not options.quick and threads == 1 and characters <= rows.LARGE_CROWD:
            row["curves"] = rows.curves_at(stopwatch, case, characters, threads, curves)
        results.append(row)
    follow = sweeps.get(("follow", sweep.swept_at("follow", 1)), {})
    return {
        "cases": results,
        "targets": {} if options.quick else rows.targets(stopwatch, results, follow),
        "cast": stopwatch.cast,
        "self_collision": options.self_collision,
        "machine": {"processor": processor(), "cores": CORES, "load": round(os.getloadavg()[1], 1)},
        "flags": {"rust": ["-C opt-level=3", "-C lto=thin"], "c++": install.CXX_FLAGS},
    }


def main() -> int:
    options = arguments()
    try:
        run = measure(options)
        print(json.dumps(run) if options.json else table.markdown(run))
        if options.plot:
            options.plot.write_text(plot.svg(run))
        if options.docs:
            page = install.ROOT / "docs" / "benchmarks.md"
            page.write_text(FIGURES.sub(lambda _: f"\n{table.markdown(run)}\n", page.read_text()))
            (page.parent / "images" / "benchmarks.svg").write_text(plot.svg(run))
    except (subprocess.CalledProcessError, OSError) as error:
        install.say(f"error: {error}\nThe benchmark needs Linux, cargo, pip and a C++ compiler.")
        return 1
    return 0
