"""Runs in Blender: exports one scene with an asymmetric shadow in several formats and spaces."""

import importlib
import sys
from pathlib import Path
from typing import Any

bpy: Any = importlib.import_module("bpy")

Vector = tuple[float, float, float]


def add_box(name: str, color: Vector, size: Vector, centre: Vector, turn: float = 0) -> None:
    bpy.ops.mesh.primitive_cube_add(size=1, location=centre, rotation=(0, 0, turn))
    box = bpy.context.object
    box.name, box.scale = name, size
    material = bpy.data.materials.new(name)
    material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (*color, 1)
    box.data.materials.append(material)


def add_light(kind: str, energy: float, location: Vector, rotation: Vector) -> None:
    bpy.ops.object.light_add(type=kind, location=location, rotation=rotation)
    bpy.context.object.data.energy = energy


def build() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    add_box("Ground", (0.5, 0.5, 0.5), (8, 6, 0.2), (0.5, 0.25, -0.1))
    add_box("Wall", (0.8, 0.1, 0.1), (2.5, 0.3, 2), (-0.5, 1, 1), 0.3)
    add_box("Post", (0.1, 0.3, 0.8), (-0.6, 0.6, 1.2), (2, -1, 0.6), -0.5)
    add_light("SUN", 0.01, (0, 0, 5), (0.7, 0.35, 0.2))
    add_light("POINT", 0.4, (3, 1.5, 1.8), (0, 0, 0))
    add_light("SPOT", 1.5, (-2, -1.5, 3), (0.1, -0.2, 0))


def export(folder: Path) -> None:
    gltf, fbx = bpy.ops.export_scene.gltf, bpy.ops.export_scene.fbx
    obj = bpy.ops.wm.obj_export
    gltf(filepath=str(folder / "lit.glb"), export_lights=True)
    fbx(filepath=str(folder / "lit.fbx"))
    fbx(filepath=str(folder / "lit_m.fbx"), apply_scale_options="FBX_SCALE_ALL")
    fbx(filepath=str(folder / "lit_cm_z_up.fbx"), axis_up="Z", axis_forward="Y")
    gltf(filepath=str(folder / "lit_z_up.glb"), export_lights=True, export_yup=False)
    gltf(filepath=str(folder / "bare.glb"))
    fbx(filepath=str(folder / "bare.fbx"), object_types={"MESH"})
    obj(filepath=str(folder / "bare.obj"))
    obj(filepath=str(folder / "bare_cm_z_up.obj"), up_axis="Z", forward_axis="Y", global_scale=100)
    for thing in bpy.data.objects:
        thing.location *= 100
        thing.scale *= 100
    gltf(filepath=str(folder / "lit_cm_z_up.glb"), export_lights=True, export_yup=False)


if __name__ == "__main__":
    build()
    export(Path(sys.argv[1]))
