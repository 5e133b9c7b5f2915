"""A textured square as a .gltf file, and the program run on it. LUXKILN names the program."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
from support.awkward_model import Writer
from test_stored_model import read_glb

CORNERS = np.array([(0, 0, 0), (0, 0, 1), (1, 0, 1), (1, 0, 0)])
TEXTURED = {"name": "oak", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}


def write_image(path, pixels):
    """Rows of 8-bit pixels, in the format that the name says, and without loss if it can."""
    path.parent.mkdir(parents=True, exist_ok=True)
    image = oiio.ImageBuf(np.array(pixels, np.uint8))
    image.specmod().attribute("oiio:UnassociatedAlpha", 1)
    image.specmod().attribute("compression", "webp:100" if path.suffix == ".webp" else "zip")
    assert image.write(str(path)), image.geterror()


def square(writer):
    attributes = {"POSITION": writer.add(CORNERS), "TEXCOORD_0": writer.add(CORNERS[:, [0, 2]])}
    return {"attributes": attributes, "indices": writer.add([0, 1, 2, 0, 2, 3], "u2")}


def textured(uri, material=TEXTURED):
    return {"materials": [material], "textures": [{"source": 0}], "images": [{"uri": uri}]}


class ModelCase(unittest.TestCase):
    """Has an empty folder, `root`, with the model's own, `home`, inside it."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.root = Path(scratch.name)
        self.home = self.root / "home"
        self.home.mkdir()
        self.model = self.home / "model.gltf"
        self.output = self.root / "out.glb"

    def write(self, changes=None, writer=None, primitive=None):
        writer = writer or Writer()
        primitive = primitive or square(writer)
        material = {"material": 0} if "materials" in (changes or {}) else {}
        (self.home / "model.bin").write_bytes(writer.data)
        self.document = {
            "asset": {"version": "2.0"},
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [primitive | material]}],
            "accessors": writer.accessors,
            "bufferViews": writer.views,
            "buffers": [{"uri": "model.bin", "byteLength": len(writer.data)}],
        }
        self.change(changes or {})

    def change(self, changes):
        self.document |= changes
        self.model.write_text(json.dumps(self.document))

    def luxkiln(self, *words, status=0, **options):
        command = [os.environ["LUXKILN"], *words]
        done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def unwrap(self, *flags, status=0):
        """Reads and saves the model as a bake does. Gives the messages."""
        words = ["unwrap", self.model, "-o", self.output, "--texel-size=0.25", "--threads=1"]
        return self.luxkiln(*words, *flags, status=status).stderr

    def bake(self, *flags, status=0, **options):
        words = ["bake", self.model, "-o", self.root / "baked", "--device=cpu", "--threads=1"]
        return self.luxkiln(*words, *flags, status=status, **options).stderr

    def saved_image(self, number=0):
        saved = read_glb(self.output)
        return saved.view(saved.json["images"][number]["bufferView"])
