"""How fast glTF loads, and how much memory many large textures take.

As a script it writes one of the models, so that the measuring process stays small.
usage: python3 -m bench.loading NAME
"""

import base64
import importlib
import json
import shutil
import sys
from pathlib import Path

import numpy as np

from .gltf import Document, Shape, flat_shape, soup
from .meshes import write_lumpy_ring
from .paths import WORK
from .programs import PYTHON, bake_folder, bake_unscored, run
from .results import Result, Row, at_most, check

FOLDER = WORK / "loading"
SECONDS_PER_MILLION = 1
TEXTURES, TEXTURE_SIDE, TEXTURE_GIGABYTES = 100, 4096, 1
QUICK = ("--quality", "draft", "--texel-size", "0.25", "--json")

MESHES = {
    "ring.glb": "one mesh with no shared vertices",
    "ring.gltf": "the same in base64",
    "crowd.glb": "10,000 meshes",
}
GALLERIES = {"gallery.gltf": "in files", "gallery.glb": "embedded"}


def square() -> Shape:
    corners = np.array(
        [[(0, 0, 0), (0, 0, 1), (1, 0, 1)], [(0, 0, 0), (1, 0, 1), (1, 0, 0)]], float
    )
    shape = flat_shape(corners)
    return Shape(shape.positions, shape.normals, corners[..., [0, 2]])


def save(document: Document, path: Path) -> None:
    if path.suffix == ".glb":
        document.save(path, {})
        return
    uri = "data:application/octet-stream;base64," + base64.b64encode(document.data).decode()
    buffers = [{"byteLength": len(document.data), "uri": uri}]
    path.write_text(json.dumps(document.json | {"buffers": buffers}))


def write_triangles(path: Path) -> None:
    """Only a small square gets a lightmap, so that the bake ends soon after the loading."""
    ring = FOLDER / "source.glb"
    write_lumpy_ring(ring, 1_000_000)
    whole = next(iter(soup.Model(ring).draws()))
    document = Document()
    material = document.add_material((0.5, 0.5, 0.5))
    for part in np.array_split(
        np.arange(len(whole.positions)), 10_000 if path.stem == "crowd" else 1
    ):
        mesh = document.add_mesh(Shape(whole.positions[part], whole.normals[part]), material)
        document.add_node({"mesh": mesh, "extras": {"luxkiln": {"role": "probes"}}})
    document.place(document.add_mesh(square(), material))
    save(document, path)


def write_noise(path: Path, channels: int) -> None:
    """Noise compresses badly, so the hundred files alone are larger than the target."""
    oiio = importlib.import_module("OpenImageIO")
    shape = TEXTURE_SIDE, TEXTURE_SIDE, channels
    image = oiio.ImageBuf(np.random.default_rng(0).integers(112, 144, shape, np.uint8))
    image.specmod().attribute("compression", "jpeg:95" if path.suffix == ".jpg" else "zip")
    image.write(str(path))


def write_gallery(path: Path) -> None:
    """Each tenth texture is a PNG cut-out, and the others are JPEG."""
    write_noise(FOLDER / "noise.jpg", 3)
    write_noise(FOLDER / "noise.png", 4)
    document = Document()
    for i in range(TEXTURES):
        source = FOLDER / ("noise.jpg" if i % 10 else "noise.png")
        embedded = path.suffix == ".glb"
        material = document.add_material((1, 1, 1), source.read_bytes() if embedded else b"-")
        document.json["materials"][material]["alphaMode"] = "OPAQUE" if i % 10 else "MASK"
        document.json["images"][i]["mimeType"] = "image/jpeg" if i % 10 else "image/png"
        if not embedded:
            copy = shutil.copyfile(source, FOLDER / f"{i}{source.suffix}")
            document.json["images"][i] = {"uri": copy.name}
        document.place(document.add_mesh(square(), material), (i % 10, i % 3, i // 10))
    save(document, path)


def prepare(name: str) -> Path:
    run(PYTHON, "-B", "-m", "bench.loading", name)
    return FOLDER / name


def triangle_row(name: str) -> Row:
    report = json.loads(bake_unscored(prepare(name), *QUICK).output)
    seconds = report["stages"]["import"] / (report["triangles"] / 1e6)
    return at_most(f"a million triangles, {MESHES[name]}", seconds, SECONDS_PER_MILLION, " s")


def texture_rows(name: str) -> list[Row]:
    model = prepare(name)
    done = bake_unscored(model, *QUICK)
    saved = bake_folder(model) / json.loads((bake_folder(model) / "bake.json").read_text())["model"]
    size = saved.stat().st_size / 1e9
    shutil.rmtree(bake_folder(model))
    what = f"{TEXTURES} textures of {TEXTURE_SIDE}², {GALLERIES[name]}"
    return [
        at_most(f"{what}: peak memory", done.gigabytes, TEXTURE_GIGABYTES, " GB"),
        check(f"{what}: saved model", f"{size:.2f} GB", "> 1 GB", size > 1),
        Row(f"{what}: whole bake", f"{done.seconds:.1f} s"),
    ]


def measure() -> Result:
    rows = [triangle_row(name) for name in MESHES]
    rows += [row for name in GALLERIES for row in texture_rows(name)]
    shutil.rmtree(FOLDER)
    return Result("loading", rows=rows)


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    (write_triangles if sys.argv[1] in MESHES else write_gallery)(FOLDER / sys.argv[1])
