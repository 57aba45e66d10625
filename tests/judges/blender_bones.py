"""Blender's part of the judges: opens the files in job.json, and writes where they play to found.json."""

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
    elif file.endswith(".fbx"):
        bpy.ops.import_scene.fbx(filepath=file, anim_offset=0)
    else:
        bpy.ops.import_scene.gltf(filepath=file)


def show_skins(is_shown: bool) -> None:
    for thing in bpy.data.objects:
        for modifier in thing.modifiers:
            modifier.show_viewport = is_shown


def skin_box() -> list[list[float]]:
    """The lowest and the highest corner, with Y up. It is empty if the file has no triangles."""
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = [thing.evaluated_get(graph) for thing in bpy.data.objects if thing.type == "MESH"]
    places = [
        mesh.matrix_world @ mesh.data.vertices[corner.vertex_index].co for mesh in meshes for corner in mesh.data.loops
    ]
    axes = list(zip(*((at.x, at.z, -at.y) for at in places)))
    return [[pick(axis) for axis in axes] for pick in (min, max) if axes]


def positions(names: list[str], may_lack: bool) -> list[list[float] | None]:
    """In the world, with Y up."""
    found = {thing.name: thing.matrix_world.translation for thing in bpy.data.objects}
    for armature in (thing for thing in bpy.data.objects if thing.pose):
        found |= {bone.name: armature.matrix_world @ bone.head for bone in armature.pose.bones}
    places = [found.get(name) if may_lack else found[name] for name in names]
    return [None if at is None else [at.x, at.z, -at.y] for at in places]


def main() -> None:
    job = json.loads(Path("job.json").read_text())
    results: dict[str, str | dict[str, object]] = {}
    for file, names in job["wanted"].items():
        try:
            open_file(file, job["fps"])
        except RuntimeError as error:
            results[file] = str(error)
            continue
        # Skinning takes most of the time, so only the last frame has it.
        show_skins(False)
        frames = []
        is_bvh = file.endswith(".bvh")
        for frame in range(job["frames"]):
            # Blender starts a BVH file on frame 1.
            bpy.context.scene.frame_set(frame + is_bvh)
            # A BVH End Site has no name.
            frames.append(positions(names, may_lack=is_bvh))
        show_skins(True)
        results[file] = {"bones": frames, "box": skin_box()}
    Path("found.json").write_text(json.dumps(results))


main()
