"""Blender's part of bakes.mjs: opens the files in job.json, and writes their bones' positions to found.json."""

import json
from pathlib import Path

import bpy
import numpy
from io_anim_bvh import import_bvh

# Blender 3.4's importers use an alias that NumPy 1.24 removed, and a file mode that Python 3.11 removed.
numpy.bool = bool
import_bvh.open = lambda file, _mode: open(file, encoding="utf-8")


def open_file(file: str, fps: int) -> None:
    bpy.data.batch_remove(list(bpy.data.objects))
    bpy.context.scene.render.fps = fps
    if file.endswith(".bvh"):
        bpy.ops.import_anim.bvh(filepath=file)
    else:
        bpy.ops.import_scene.gltf(filepath=file)
    # Only bones are judged, and skinning takes most of the time.
    for thing in bpy.data.objects:
        thing.modifiers.clear()


def positions(names: list[str], may_lack: bool) -> list[list[float] | None]:
    """In the world, with Y up."""
    found = {thing.name: thing.matrix_world.translation for thing in bpy.data.objects}
    for armature in (thing for thing in bpy.data.objects if thing.pose):
        found |= {bone.name: armature.matrix_world @ bone.head for bone in armature.pose.bones}
    places = [found.get(name) if may_lack else found[name] for name in names]
    return [None if at is None else [at.x, at.z, -at.y] for at in places]


def main() -> None:
    job = json.loads(Path("job.json").read_text())
    results: dict[str, str | list[list[list[float] | None]]] = {}
    for file, names in job["wanted"].items():
        try:
            open_file(file, job["fps"])
        except RuntimeError as error:
            results[file] = str(error)
            continue
        frames = []
        is_bvh = file.endswith(".bvh")
        for frame in range(job["frames"]):
            # Blender starts a BVH file on frame 1.
            bpy.context.scene.frame_set(frame + is_bvh)
            # A BVH End Site has no name.
            frames.append(positions(names, may_lack=is_bvh))
        results[file] = frames
    Path("found.json").write_text(json.dumps(results))


main()
