"""Talks to the Rust program that runs the engines and times them."""

import json
import subprocess
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Sequence

Json = dict[str, Any]

# Characters in one heap of a pile, as in src/scene.rs.
HEAP = 5
# Characters in each of Jolt's and Box3D's small worlds: few enough to stay in the cache, and enough to share a step's overhead.
SMALL_WORLD = 5
# A layout is an engine, and how its characters are dealt into worlds.
LAYOUTS = ("tonus", "tonus_shared", "jolt", "jolt_shared", "box3d", "box3d_shared", "mujoco")
PEERS = ("jolt", "box3d")
LIMP = ("level", "pile")


@dataclass(frozen=True)
class Setting:
    """See `Entrant` in src/main.rs."""

    steps: int = 1
    iterations: int = 1
    variant: int = 0
    muscle: float = 10.0
    damping: float = 1.0
    inertia: float = 1.0
    feed_forward: bool = True
    takes_velocities: bool = False
    influence: float = 1.0


# In `hit` every engine has these gains, and is measured from Jolt at this effort.
REFERENCE = Setting(steps=16, iterations=20, variant=2, muscle=3.0, damping=0.7)


@dataclass(frozen=True)
class Point:
    """What a setting gave: µs per character and step, the case's error, and the rest of src/race.rs's `Outcome`."""

    setting: Setting
    us: float
    deg: float
    details: Json

    def json(self) -> Json:
        return {"us": round(self.us, 2), "deg": round(self.deg, 3), "setting": asdict(self.setting)}


def engine_of(layout: str) -> str:
    return layout.removesuffix("_shared")


def per_world(layout: str, case: str, characters: int, threads: int) -> int:
    together = HEAP if case == "pile" else 1
    if layout == "tonus":
        return characters
    if layout.endswith("_shared"):
        return together * -(-characters // (together * threads))
    return SMALL_WORLD if layout in PEERS else together


class Stopwatch:
    def __init__(self, program: Path, cast: Path, libraries: dict[str, Path], self_collision: bool) -> None:
        self.libraries, self.self_collision = libraries, self_collision
        self.process = subprocess.Popen([program, cast], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.cast: Json = self.answer()

    def answer(self) -> Any:
        assert self.process.stdout
        line = self.process.stdout.readline()
        if not line:
            raise subprocess.CalledProcessError(self.process.wait(), "tonus-peers")
        return json.loads(line)

    def race(
        self, case: str, characters: int, entrants: Sequence[tuple[str, Setting]], threads: int = 1, repeats: int = 1
    ) -> list[Point]:
        """Runs each layout at its setting, by turns."""

        def describe(layout: str, setting: Setting) -> Json:
            return asdict(setting) | {
                "library": self.libraries.get(engine_of(layout)),
                "per_world": per_world(layout, case, characters, threads),
                "shared": layout.endswith("_shared"),
            }

        described = [describe(layout, setting) for layout, setting in entrants]
        race = {"case": case, "characters": characters, "threads": threads, "repeats": repeats}
        race |= {"reference": describe("jolt", REFERENCE) if case == "hit" else None}
        race_line = json.dumps(race | {"self_collision": self.self_collision, "entrants": described}, default=str)
        print(race_line, file=self.process.stdin, flush=True)
        return [
            Point(setting, outcome.pop("us"), outcome.pop("deg") or 180.0, outcome)
            for (_, setting), outcome in zip(entrants, self.answer())
        ]
