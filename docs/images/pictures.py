#!/usr/bin/python3
"""Takes the manual's pictures again, by following the tutorial and the guides in the real window.

It needs Xvfb, xdotool, ImageMagick, dbus, at-spi2-core and python3-pyatspi.
"""

import argparse
import re
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from window import Window, desktop, editor

HERE = Path(__file__).resolve().parent
SAMPLES = HERE / "../../app/src/samples"


@dataclass
class Cast:
    """The rigs that the guides are followed on, and what they call things."""

    fighter: Path
    spare: list[str]
    sword: str
    knee: str
    idle: str
    library: Path
    gaits: list[str]
    chest: str
    animal: Path
    tail: str
    gallop: str


def of_samples(folder: Path) -> Cast:
    fighter, library, animal = (folder / f"{name}.glb" for name in ("guard", "mannequin", "quadruped"))
    return Cast(
        fighter, ["club"], "sword", "leftLowerLeg", "idle", library, ["walk", "run"], "chest", animal, "tail1", "run"
    )


def of_real_rigs(folder: Path) -> Cast:
    return Cast(
        folder / "gltf/kaykit_knight.glb",
        ["1H_Sword_Offhand", "Badge_Shield", "Rectangle_Shield", "Spike_Shield", "2H_Sword"],
        "1H_Sword",
        "lowerleg.l",
        "Idle",
        folder / "gltf/ual/AnimationLibrary_Godot_Standard.gltf",
        ["Walk_Loop", "Jog_Fwd_Loop", "Sprint_Loop"],
        "DEF-spine.002",
        folder / "fbx/quaternius_horse.fbx",
        "Tail1",
        "Armature|Run",
    )


def tutorial(window: Window, _: Cast) -> None:
    window.keys("space")
    window.pause_at(0.55)
    window.shoot("tutorial-start")
    window.click("Mannequin")
    window.find("Values tab")
    window.click("idle")
    window.set("Choose a scenario", "hit")
    window.keys("1", "space")
    window.act("mousemove", *window.place("Simulation", 0.5, 0.05), "mousedown", 3)
    window.act("mousemove_relative", "--", -90, 0)
    window.act("mouseup", 3)
    window.click("Hits workspace")
    window.set("Impulse", "6")
    window.set("Recovery", "0.6")
    window.pause_at(0.32)
    window.shoot("tutorial-reaction")

    window.click("Feel workspace", "leftUpperArm")
    window.keys("c", "m")
    window.click("Loose to tight", across=0.3)
    window.shoot("tutorial-arms")

    window.keys("Escape")
    window.click("walk")
    window.set("Choose a scenario", "floor")
    window.pause_at(0.3)
    window.keys("f", "x")
    window.click("Simulation", down=0.3)
    window.keys("space")
    window.pause_at(0.24)
    window.shoot("tutorial-poke")
    window.keys("ctrl+s")
    window.write("hero.tonus")
    window.click("Export")
    window.write("hero.tuning.json")

    # The README's picture: a punch stopped by a wall, under the heat map.
    window.click("punch")
    window.set("Choose a scenario", "wall")
    window.pause_at(0.29)
    window.keys("b", "f")
    window.shoot("editor")


def fighter(window: Window, cast: Cast) -> None:
    window.open(cast.fighter)
    window.run(f"clip {cast.idle}")
    window.keys("1", "space")
    window.click("Ragdoll workspace", "Gear tab", *(f"Hide {name}" for name in cast.spare))
    window.click(cast.sword, "Death drops", "New set")
    window.enter("sword and shield")
    window.shoot("fighter-gear")

    window.click("Body tab", "Show the bodies", cast.knee)
    window.keys("4")
    window.shoot("fighter-body")
    window.keys("shift+x", "0", "Escape")

    window.click("Hits workspace", "stagger", "Front")
    window.set("Shove", "1.8")
    window.pause_at(0.25)
    window.shoot("fighter-hit")
    window.click("Stop", "Behaviours tab", "Getting up")

    window.click("Test workspace")
    window.set("Choose a scenario", "knock-down")
    window.pause_at(0.85)
    # A clip may have the reaction's name.
    window.set("Search clips", cast.idle)
    window.click("Add…", "Reaction")
    window.choose("Reaction", "death")
    window.pause_at(0.93)
    window.shoot("fighter-test")

    window.click("Deliver workspace", "Game engine", "Godot", "Export tuning…")
    window.write("fighter.tuning.json")


def locomotion(window: Window, cast: Cast) -> None:
    window.open(cast.library)
    window.keys("1", "space")
    window.click("Clips workspace")
    window.run(f"clip {cast.gaits[0]}")
    for gait in cast.gaits[1:]:
        window.set("Search clips", gait)
        window.act("keydown", "ctrl")
        window.click(gait)
        window.act("keyup", "ctrl")
        window.click("Search clips")
        window.keys("ctrl+a", "BackSpace", "Return")
    window.set("New group", "locomotion")
    window.choose("Plays in", "weighty (preset)")
    window.shoot("locomotion-clips")

    window.set("Choose a scenario", "locomotion")
    window.click("Feel workspace", cast.chest)
    window.keys("c")
    window.click("Light to heavy", across=0.6)
    window.act("keydown", "shift", "mousemove", *window.place("Playhead", 0.38, 0.04), "mousedown", 1)
    window.act("mousemove", *window.place("Playhead", 0.85, 0.04))
    window.act("mouseup", 1, "keyup", "shift")
    window.pause_at(0.43)
    window.shoot("locomotion-feel")

    window.keys("Escape")
    window.click("Test workspace", "Locomotion tab", "Drive it")
    window.keys("space", "space")
    window.act("keydown", "d", "sleep", 2, "keydown", "shift", "sleep", 2, "keydown", "s", "keyup", "d", "sleep", 1.5)
    window.act("keyup", "s", "keyup", "shift", "sleep", 1)
    window.keys("Escape", "space")
    window.pause_at(0.5)
    window.shoot("locomotion-drive")

    window.set("Choose a scenario", "stride")
    window.click("Clips workspace", "To review", cast.gaits[0])
    window.keys(*["shift+r"] * 5)
    window.shoot("locomotion-review")
    left = int(window.find("To review").name.split()[-1])
    window.keys(*["shift+r"] * left)
    window.find("To review 0")


def tail(window: Window, cast: Cast) -> None:
    window.open(cast.animal)
    window.run(f"clip {cast.gallop}")
    window.keys("1", "space")
    window.click("Ragdoll workspace")
    window.set("Search bones", "tail")
    window.click(cast.tail, "tail")
    window.find("Made a chain")
    window.keys("4")
    window.shoot("tail-chain")

    window.keys("c")
    window.click("Feel workspace", "Edit “")
    window.click("Bouncy to dead", across=0.4)
    window.keys("shift+t")
    window.pause_at(0.5)
    window.shoot("tail-feel")

    window.keys("Escape", "shift+t")
    window.click("Deliver workspace", "Bake to clips…", "Every clip", "Close loops", "FBX")
    window.click("Physics on", "tail")
    window.shoot("tail-bake")
    window.click("Bake")
    window.write("animal.fbx")


def stage(window: Window, _: Cast) -> None:
    window.open(window.folder.parent / "cliff-tumble.tonus")
    window.keys("1", "space")
    window.click("Test workspace", "Stage tab")
    window.pause_at(0.3)
    window.shoot("stage-editor")


def samples(tonus: Path, folder: Path, sheet: Path) -> None:
    """The start screen's sheet: a moment of each sample, in the order of their list."""
    names = re.findall(r'Sample::new\(\s*"([\w-]+)"', SAMPLES.with_suffix(".rs").read_text())
    for name in names:
        options = MOMENTS.get(name, "--time 1.2").split()
        render = ["render", f"{name}.tonus", *options, "--zoom", "0.9", "--size", "640x520", "-o", f"{name}.png"]
        subprocess.run([tonus, *render], cwd=folder, check=True)
    # Without the captions.
    tiles = [f"{name}.png[640x480+0+40]" for name in names]
    montage = ["montage", *tiles, "-tile", "6x", "-geometry", "160x120+0+0", "-quality", "88", str(sheet)]
    subprocess.run(montage, cwd=folder, check=True)


# For the samples that show best at another moment than the usual one.
MOMENTS = {
    "mannequin": "--clip run --time 0.15",
    "quadruped": "--clip run --time 0.15",
    "guard": "--clip idle",
    "shove": "--time 0.85",
    "trip": "--time 1 --yaw 70",
    "down-the-stairs": "--time 1.1 --yaw 110",
    "brawl": "--time 3.2",
    "death-by-a-wall": "--time 1.9",
    "through-the-window": "--time 0.55",
    "get-up": "--time 5.5",
}
GUIDES: dict[str, Callable[[Window, Cast], None]] = {
    it.__name__: it for it in (tutorial, fighter, locomotion, tail, stage)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tonus", type=Path, help="the program")
    parser.add_argument("only", nargs="*", help=f"any of: samples {' '.join(GUIDES)}")
    parser.add_argument("--out", type=Path, help="a folder for the pictures, in place of the manual's")
    parser.add_argument("--rigs", type=Path, help="follow the guides on the real rigs in this folder; needs --out")
    parser.add_argument("--theme", choices=["dark", "light"], default="dark")
    parser.add_argument("--scale", type=int, default=1, help="pixels to a point")
    args = parser.parse_args()
    if args.rigs and not args.out:
        parser.error("pictures of the real rigs must stay out of the manual, so give --out")
    tonus, out, wanted = args.tonus.resolve(), (args.out or HERE).resolve(), args.only or ["samples", *GUIDES]
    with tempfile.TemporaryDirectory() as scratch, desktop(args.scale):
        folder = Path(scratch)
        subprocess.run([tonus, "samples", folder], check=True, capture_output=True)
        cast = of_real_rigs(args.rigs.resolve()) if args.rigs else of_samples(folder)
        if "samples" in wanted:
            samples(tonus, folder, (out if args.out else SAMPLES.resolve()) / "pictures.jpg")
        for name in filter(GUIDES.__contains__, wanted):
            with editor(tonus, folder / name, out, args.theme) as window:
                GUIDES[name](window, cast)


if __name__ == "__main__":
    main()
