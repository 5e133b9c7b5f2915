"""The luxkiln program from outside. LUXKILN holds its path."""

import base64
import csv
import io
import json
import math
import os
import pty
import re
import signal
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
import OpenImageIO as oiio

LUXKILN = os.path.abspath(os.environ["LUXKILN"])
DOCS = Path(__file__).resolve().parent.parent / "docs"
QUICK = ["--device", "cpu", "--quality", "draft"]
SKY = [0.25, 0.5, 2.0]
FLOOR_POINT = "0.2,0,0.3,0,1,0"


def floor_model(node=None):
    """A red floor of 2 x 2 m. Under an open sky its lightmap is the sky's luminance."""
    corners = [(-1, 0, -1), (-1, 0, 1), (1, 0, 1), (-1, 0, -1), (1, 0, 1), (1, 0, -1)]
    data = b"".join(struct.pack("<3f", *corner) for corner in corners)
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    bounds = {"min": [-1, 0, -1], "max": [1, 0, 1]}
    model = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [node or {"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.8, 0, 0, 1]}}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"} | bounds
        ],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": uri}],
    }
    return json.dumps(model)


def read_image(path):
    file = oiio.ImageInput.open(str(path))
    pixels = file.read_image(oiio.FLOAT)
    file.close()
    return pixels


def write_sky(path, color):
    image = oiio.ImageBuf(oiio.ImageSpec(16, 8, 3, oiio.FLOAT))
    oiio.ImageBufAlgo.fill(image, color)
    assert image.write(str(path))


def light_in(folder):
    """The mean of the lit texels."""
    manifest = json.loads((folder / "bake.json").read_text())
    texels = read_image(folder / manifest["atlases"][0]["light"]).reshape(-1, 3)
    return texels[texels.sum(1) > 0].mean(0) * manifest["scale"]


def contents_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def setUpModule():
    scratch = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(scratch.cleanup)
    Case.folder = Path(scratch.name)
    Case.baked = Case.folder / "floor.bake"
    Case.write("floor.gltf", floor_model())
    sky = ",".join(map(str, SKY))
    Case.first = Case.luxkiln("bake", "floor.gltf", *QUICK, "--texel-size=0.25", "--sky-color", sky)


class Case(unittest.TestCase):
    """Tests share a `folder` with floor.gltf, which the `first` run has baked into `baked`."""

    @classmethod
    def write(cls, name, contents):
        path = cls.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)

    @classmethod
    def luxkiln(cls, *words, **options):
        command = [LUXKILN, *words]
        options |= {"capture_output": True, "encoding": "utf-8", "errors": "surrogateescape"}
        return subprocess.run(command, cwd=cls.folder, check=False, **options)

    def succeed(self, *words, **options):
        done = self.luxkiln(*words, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def refuse(self, status, words, *phrases, **options):
        with self.subTest(words=words, **options):
            done = self.luxkiln(*words, **options)
            self.assertEqual((done.returncode, done.stdout), (status, ""), done.stderr)
            self.assertEqual(len(done.stderr.splitlines()), 1, done.stderr)
            for phrase in phrases:
                self.assertIn(phrase, done.stderr)

    def report(self, *words):
        return json.loads(self.succeed("bake", *words, *QUICK, "--json").stdout)


class Usage(Case):
    def test_help_and_version(self):
        self.assertRegex(self.succeed("--version").stdout, r"^luxkiln \d+\.\d+\.\d+\n$")
        overview = self.succeed("--help").stdout
        for command in ["bake", "unwrap", "check", "render", "sample", "devices", "schema"]:
            self.assertIn(f"  {command} ", overview)
            self.assertIn(f"Usage: luxkiln {command}", self.succeed(command, "--help").stdout)
        self.assertEqual(self.luxkiln().returncode, 2)

    def test_bad_usage(self):
        self.refuse(2, ["bkae"], '"bake"?')
        self.refuse(2, ["bake"], "SCENE")
        self.refuse(2, ["render", "a", "b"], '"b"')
        self.refuse(2, ["bake", "a.glb", "--texelsize=1"], '"--texel-size"?')
        self.refuse(2, ["bake", "a.glb", "--jsno"], '"--json"?')
        self.refuse(2, ["bake", "a.glb", "--json=no"], "no value")
        self.refuse(2, ["bake", "a.glb", "-o"], "needs a value")
        self.refuse(2, ["bake", "a.glb", "-o", "--json"], "needs a value")
        self.refuse(2, ["bake", "a.glb", "--texel-size", "-1"], "--texel-size", "from 1e-06")
        self.refuse(2, ["bake", "a.glb", "--quality", "best"], "standard, draft or high")
        self.refuse(2, ["bake", "a.glb", "--device", "cuda"], "opencl:N")
        self.refuse(2, ["bake", "a.glb", "--two\nlines"], "--two lines")

    def test_devices(self):
        self.assertEqual(self.succeed("devices").stdout.split()[0], "cpu")

    def test_schema(self):
        schema = json.loads(self.succeed("schema").stdout)
        properties = schema["properties"]
        self.assertIs(schema["additionalProperties"], False)
        self.assertCountEqual(properties["quality"]["enum"], ["draft", "standard", "high"])
        self.assertEqual(properties["threads"]["maximum"], 1024)
        self.assertLessEqual({"color", "image", "intensity"}, set(properties["sky"]["properties"]))
        light = properties["lights"]["additionalProperties"]
        self.assertLessEqual({"radius", "angle", "ies"}, set(light["properties"]))
        self.assertEqual(properties["models"]["items"]["required"], ["file"])


class Docs(Case):
    def test_every_flag_is_named(self):
        docs = (DOCS / "cli.md").read_text() + (DOCS / "settings.md").read_text()
        for command in ["bake", "unwrap", "check", "render"]:
            flags = re.findall(r"--[a-z-]+", self.succeed(command, "--help").stdout)
            self.assertGreater(len(flags), 8)
            for flag in flags:
                self.assertIn(f"`{flag}", docs)

    def test_c_examples_compile(self):
        examples = re.findall(r"```c\n(.*?)```", (DOCS / "library.md").read_text(), re.DOTALL)
        self.assertTrue(examples)
        command = ["cc", "-std=c11", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", "-xc", "-"]
        for example in examples:
            subprocess.run([*command, f"-I{DOCS}/../include"], input=example.encode(), check=True)

    def test_a_host_project_gets_none_of_our_tests(self):
        lines = ["cmake_minimum_required(VERSION 3.20)", "project(Host C)", "include(CTest)"]
        lines.append(f'add_subdirectory("{DOCS.parent}" luxkiln)')
        self.write("host/CMakeLists.txt", "\n".join(lines))
        options = {"cwd": self.folder / "host", "capture_output": True, "check": True}
        subprocess.run(["cmake", "-GNinja", "-B", "build"], **options)
        listed = subprocess.run(["ctest", "--test-dir", "build", "-N"], **options)
        self.assertIn(b"Total Tests: 0", listed.stdout)


class Bake(Case):
    def test_folder_and_summary(self):
        self.assertEqual((self.first.returncode, self.first.stdout), (0, ""), self.first.stderr)
        np.testing.assert_allclose(light_in(self.baked), SKY, rtol=0.02)
        self.assertGreater(read_image(self.baked / "preview.png").std(), 0.01)
        for phrase in ["solve", "0.25 m\n", "texels", "fill", "floor.bake/preview.png"]:
            self.assertIn(phrase, self.first.stderr)
        self.assertNotIn("\r", self.first.stderr)

    def test_report_of_an_unlit_scene(self):
        report = self.report("floor.gltf", "-o", b"caf\xe9")
        folder = self.folder / "plain"
        (self.folder / os.fsdecode(b"caf\xe9")).rename(folder)
        self.assertEqual((report["folder"], report["device"]), ("caf?", "cpu"))
        self.assertEqual((report["triangles"], report["texel_size_chosen"]), (2, True))
        self.assertAlmostEqual(sum(report["stages"].values()), report["seconds"], places=3)
        covered_area = report["fill"] * report["atlas_texels"] * report["texel_size"] ** 2
        self.assertAlmostEqual(covered_area, 4, delta=0.4)
        self.assertIn("no light", report["warnings"][0])
        np.testing.assert_allclose(light_in(folder), 1, rtol=0.02)

    def test_longest_launch(self):
        bake = ["bake", "floor.gltf", "-o", "launch", "--quality=draft", "--texel-size=0.5"]
        for device, launches in [("cpu", False), ("opencl:0", True)]:
            report = json.loads(self.succeed(*bake, "--json", "--device", device).stdout)
            self.assertEqual(report["longest_launch_seconds"] > 0, launches)
            self.assertLess(report["longest_launch_seconds"], report["seconds"])

    def test_settings_on_a_node_are_not_ignored_silently(self):
        self.write("stray.gltf", floor_model({"mesh": 0, "extras": {"luxkiln": {"radius": 1}}}))
        self.refuse(1, ["bake", "stray.gltf"], 'node 0: extras.luxkiln: unknown setting "radius"')

    def test_order_of_settings(self):
        self.write("a/room.gltf", floor_model())
        beside = {"texel_size": 0.5, "sky": {"image": "sky.exr", "color": [9] * 3, "intensity": 9}}
        self.write("a/room.luxkiln.json", json.dumps(beside))
        write_sky(self.folder / "a/sky.exr", SKY)
        self.write("more.json", '{"sky": {"color": [1, 2, 3], "intensity": 7}}')
        report = self.report("--sky-intensity", "4", "a/room.gltf", "--settings", "more.json")
        self.assertEqual((report["texel_size"], report["texel_size_chosen"]), (0.5, False))
        np.testing.assert_allclose(light_in(self.folder / "room.bake"), [1, 4, 24], rtol=0.03)

    def test_bad_files_leave_the_earlier_bake(self):
        before = contents_of(self.baked)
        model = json.loads((self.baked / "bake.json").read_text())["model"]
        write_sky(self.folder / "whole.exr", SKY)
        self.write("cut.glb", before[model][:-40])
        self.write("cut.gltf", floor_model()[:-40])
        self.write("count.gltf", floor_model().replace('"count": 6', '"count": 600'))
        self.write("bare.gltf", floor_model({"name": "empty"}))
        self.write("thin.gltf", floor_model({"mesh": 0, "scale": [0, 1, 1]}))
        self.write("cut.exr", (self.folder / "whole.exr").read_bytes()[:-40])
        self.write("cut.json", '{"texel_size": ')
        self.write("slip.json", '{"texel_sise": 1}')
        bake = ["bake", "-o", "floor.bake", *QUICK]
        for name in ["none.glb", "cut.glb", "cut.gltf", "count.gltf", "bare.gltf", "thin.gltf"]:
            self.refuse(1, [*bake, name], name)
        self.refuse(1, [*bake, "floor.gltf", "--texel-size=1e-6"], "floor.gltf", "try a texel size")
        for name in ["none.hdr", "cut.exr"]:
            self.refuse(1, [*bake, "floor.gltf", "--sky-image", name], name)
        for name in ["none.json", "cut.json", "slip.json"]:
            self.refuse(1, [*bake, "floor.gltf", "--settings", name], name)
        self.refuse(1, [*bake, "floor.gltf", "--device", "opencl:999"], "opencl:999")
        self.refuse(1, ["bake", "floor.gltf", "-o", "cut.json"], "cut.json")
        self.assertEqual(contents_of(self.baked), before)

    def test_a_rendered_preview_is_replaced(self):
        bake = ["bake", "floor.gltf", "-o", "again", *QUICK, "--texel-size=0.5"]
        self.succeed(*bake)
        self.succeed("render", "again", "-o", "again/preview.png", "--size=8x8")
        self.assertEqual(read_image(self.folder / "again/preview.png").shape[:2], (8, 8))
        self.succeed(*bake)
        self.assertEqual(read_image(self.folder / "again/preview.png").shape[:2], (540, 960))

    def test_a_damaged_manifest_says_what_to_do(self):
        self.write("torn/bake.json", (self.baked / "bake.json").read_bytes()[:-40])
        bake = ["bake", "floor.gltf", "-o", "torn", *QUICK, "--texel-size=0.5"]
        self.refuse(1, bake, "torn/bake.json", "damaged", "delete")
        self.refuse(1, ["render", "torn", "-o", "torn.png"], "torn/bake.json", "not valid JSON")
        (self.folder / "torn/bake.json").unlink()
        self.succeed(*bake)

    def test_interrupt_leaves_the_earlier_bake(self):
        before = contents_of(self.baked)
        slow = ["--device=cpu", "--quality=high", "--reference", "--texel-size=0.002"]
        with subprocess.Popen(
            [LUXKILN, "bake", "floor.gltf", *slow],
            cwd=self.folder,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            self.assertIn("prepare", process.stderr.readline())
            process.send_signal(signal.SIGINT)
            self.assertIn("cancelled", process.stderr.read())
        self.assertEqual(process.returncode, 1)
        self.assertEqual(contents_of(self.baked), before)

    def test_terminal_gets_a_bar(self):
        screen, terminal = pty.openpty()
        command = [LUXKILN, "bake", "floor.gltf", "-o", "bar", *QUICK, "--texel-size=0.5"]
        with subprocess.Popen(command, cwd=self.folder, stderr=terminal):
            os.close(terminal)
            shown = b""
            while b"\n" not in shown:
                shown += os.read(screen, 4096)
        os.close(screen)
        self.assertRegex(shown.decode(), r"^\r\[[#-]{30}\] +\d+% unwrap.*\r +\rBaked 2 triangles")


class Render(Case):
    def from_above(self, *words):
        view = ["--size", "32x24", "--eye", "0,4,0", "--target=0,0,0"]
        self.succeed("render", "floor.bake", "-o", "shot.png", *view, *words)
        return read_image(self.folder / "shot.png")[..., :3]

    def test_colour_size_and_field_of_view(self):
        picture = self.from_above("--exposure", "0")
        self.assertEqual(picture.shape, (24, 32, 3))
        self.assertEqual((picture[12, 16].argmax(), picture[0, 0].argmax()), (0, 2))
        floor_rows = (picture[:, 16].argmax(1) == 0).sum()
        self.assertAlmostEqual(floor_rows, 24 / 4 / math.tan(math.radians(30)), delta=2)
        self.assertEqual(self.from_above("--fov", "10")[0, 0].argmax(), 0)

    def test_light_only_and_exposure(self):
        dark = self.from_above("--light-only", "--exposure", "-4")[12, 16]
        bright = self.from_above("--light-only", "--exposure", "-2")[12, 16]
        self.assertTrue(dark[0] < dark[1] < dark[2] and (dark < bright).all())

    def test_refusals(self):
        render = ["render", "floor.bake", "-o", "bad.png"]
        self.refuse(2, render[:2], "-o")
        self.refuse(2, [*render[:3], "floor.bake/bake.json"], "ends in .png")
        self.refuse(2, [*render, "--size", "640"], "--size")
        self.refuse(2, [*render, "--size", "99999x9"], "limit")
        self.refuse(2, [*render, "--eye", "1,2,3"], "--target")
        self.refuse(2, [*render, "--eye", "0,0,0", "--target", "0,0,0"], "--target")
        self.refuse(2, [*render, "--fov", "180"], "--fov")
        self.refuse(1, ["render", "nowhere", "-o", "bad.png"], "nowhere")
        self.refuse(1, [*render, "--size=8x8", "-o", "no/bad.png"], "no/bad.png")
        self.assertFalse((self.folder / "bad.png").exists())


class Sample(Case):
    def test_forms_of_a_table(self):
        forms = [
            (",", FLOOR_POINT),
            (",", f"\ufeffX, Y, Z, NX, NY, NZ\r\n\r\n{FLOOR_POINT}\r\n,,,,,\r\n"),
            (",", 'name,nz,ny,nx,z,y,x,note\n"a, ""b""\nc",0,1,0,"0.3",0,0.2\n'),
            (";", FLOOR_POINT.replace(",", ";") + ";a,b\r"),
            ("\t", FLOOR_POINT.replace(",", "\t")),
        ]
        for separator, text in forms:
            with self.subTest(text):
                self.write("points.csv", text)
                done = self.succeed("sample", "floor.bake", "points.csv")
                rows = list(csv.reader(io.StringIO(done.stdout), delimiter=separator))
                self.assertEqual((done.stderr, len(rows[0])), ("", len(rows[-1])))
                lux = [float(field) for field in rows[-1][-3:]]
                np.testing.assert_allclose(lux, np.multiply(SKY, math.pi), rtol=0.02)

    def test_point_on_no_surface(self):
        text = f"x,y,z,nx,ny,nz\n{FLOOR_POINT}\n0,50,0,0,1,0\n"
        done = self.succeed("sample", "floor.bake", "-", input=text)
        header, found, missing = done.stdout.splitlines()
        self.assertEqual((header, missing), ("x,y,z,nx,ny,nz,r,g,b", "0,50,0,0,1,0,nan,nan,nan"))
        self.assertRegex(found, f"^{FLOOR_POINT}(,[0-9.]+){{3}}$")
        self.assertIn("1 of 2 points, first on line 3", done.stderr)

    def test_bad_rows_name_their_line(self):
        sample = ["sample", "floor.bake", "-"]
        for row, cause in [
            ("0,0,0,0,1", "nz is missing"),
            ("0,zero,0,0,1,0", '"zero"'),
            ("0,nan,0,0,1,0", '"nan"'),
            ("0,0,0,0,0,0", "normal"),
            ('0,0,0,0,1,"0', "quote"),
            ("0,2,0,0,3,0,1,0", "8 fields"),
        ]:
            self.refuse(1, sample, "line 3", cause, input=f"x,y,z,nx,ny,nz\r\n\r\n{row}\r\n")
        self.refuse(1, sample, "line 1", "named nx", input="x,y,z,a,b,c\n")
        self.refuse(1, sample, "no rows", input="\n")
        self.refuse(1, ["sample", "floor.bake", "none.csv"], "none.csv")


if __name__ == "__main__":
    unittest.main()
