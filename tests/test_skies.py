"""Skies of every shape and pixel format, judged by the panorama that a bake stores."""

import json
import math
import sys
import unittest
import zlib
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
from test_uvs import Case, Document, read_image, tiles

sys.path.append(str(Path(__file__).resolve().parent.parent / "fuzz"))
from gpu_textures import dds, dds_code, dds_masks, ktx2, zstd_frame

AXES = ["px", "nx", "py", "ny", "pz", "nz"]
RANDOM = np.random.default_rng(1)


def cube_directions(side):
    """Of each texel in glTF's space, by the table of cube map faces in the OpenGL specification."""
    t, s = (np.mgrid[:side, :side] + 0.5) / side * 2 - 1
    one = np.ones_like(s)
    faces = [(one, -t, -s), (-one, -t, s), (s, one, t), (s, -one, -t), (s, -t, one), (-s, -t, -one)]
    directions = np.moveaxis(np.array(faces), 1, -1) * [-1, 1, 1]
    return directions / np.linalg.norm(directions, axis=-1, keepdims=True)


def panorama_directions(height, width):
    """With each pixel's solid angle."""
    row, column = np.mgrid[:height, :width] + 0.5
    polar, azimuth = row / height * math.pi, (column / width - 0.5) * 2 * math.pi
    ring = np.sin(polar)
    directions = np.stack([ring * np.cos(azimuth), np.cos(polar), ring * np.sin(azimuth)], -1)
    return directions, ring * 2 * math.pi**2 / (width * height)


def painted(directions):
    return 0.55 + 0.45 * directions


def from_srgb(values):
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


FACES = painted(cube_directions(32))


def cross(rows, back_place, back):
    cells = np.zeros((rows, 7 - rows, *FACES.shape[1:]))
    cells[1, 2], cells[1, 0], cells[0, 1], cells[2, 1], cells[1, 1] = FACES[:5]
    cells[back_place] = back
    return np.vstack([np.hstack(row) for row in cells])


class Skies(Case):
    def setUp(self):
        super().setUp()
        floor = Document()
        floor.node(floor.primitive(tiles(0)))
        (self.folder / "floor.gltf").write_text(floor.text())

    def save(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        if isinstance(contents, bytes):
            path.write_bytes(contents)
        else:
            self.assertTrue(oiio.ImageBuf(np.ascontiguousarray(contents, "f4")).write(str(path)))
        return name

    def save_faces(self, pattern, words, faces=FACES):
        for word, face in zip(words, faces, strict=True):
            self.save(pattern.replace("*", word), face)
        return pattern

    def bake(self, sky, *flags, status=0):
        quick = ["--device=cpu", "--samples=1", "--texel-size=1", "--threads=1", "--json"]
        return self.luxkiln("bake", "floor.gltf", "--sky-image", sky, *quick, *flags, status=status)

    def panorama(self, sky, *flags, warning=None):
        warnings = json.loads(self.bake(sky, *flags).stdout)["warnings"]
        self.assertEqual([warning in line for line in warnings], [True] * bool(warning), warnings)
        stored = json.loads((self.folder / "floor.bake/bake.json").read_text())["sky"]
        self.least_half = stored["scale"] * 2**-24
        return read_image(self.folder / "floor.bake" / stored["image"]) * stored["scale"]

    def assert_painted(self, sky, decode=lambda values: values):
        with self.subTest(sky):
            panorama = self.panorama(sky)
            expected = decode(painted(panorama_directions(*panorama.shape[:2])[0]))
            np.testing.assert_allclose(panorama, expected, atol=0.025)


class Shapes(Skies):
    def test_crosses_strips_and_cube_maps(self):
        self.assert_painted(self.save("wide.exr", cross(3, (1, 3), FACES[5])))
        self.assert_painted(self.save("tall.hdr", cross(4, (3, 1), FACES[5, ::-1, ::-1])))
        self.assert_painted(self.save("row.png", np.hstack(FACES)), from_srgb)
        floats = [face.astype("<f4").tobytes() for face in FACES]
        with_level = [face + bytes(16 * 16 * 12) for face in floats]
        self.assert_painted(self.save("cube.dds", dds(6, 32, 32, with_level, levels=2)))
        packed = zstd_frame(b"".join(floats))
        self.assert_painted(self.save("cube.ktx2", ktx2(106, (32, 32, 6), packed, scheme=2)))

    def test_faces_named_by_axis(self):
        self.save("day/readme_px.txt", b"")
        self.save_faces("day/Sky_*_1k.exr", ["PosX", "NegX", "pos_y", "neg-y", "posz", "negz"])
        self.assert_painted("day")
        self.assert_painted(self.save_faces("SUNNY_*.exr", [axis.upper() for axis in AXES]))
        unity = ["Left+X", "Right-X", "Up+Y", "Down-Y", "Front+Z", "Back-Z"]
        self.assert_painted(self.save_faces("day/cam *.hdr", unity))

    def test_faces_named_by_words_are_fitted_together(self):
        usual = ["right", "left", "top", "bottom", "front", "back"]
        self.assert_painted(self.save_faces("usual/mountain_top_*.exr", usual))
        turned = [*FACES[:2], np.rot90(FACES[2]), np.rot90(FACES[3], 3), *FACES[4:]]
        quake = ["lf", "rt", "up", "dn", "ft", "bk"]
        self.assert_painted(self.save_faces("desert*.exr", quake, turned))

    def test_faces_in_tga_are_read_as_those_in_png(self):
        png, tga = (
            self.panorama(self.save_faces(f"{kind}/*.{kind}", AXES)) for kind in ("png", "tga")
        )
        np.testing.assert_array_equal(png, tga)

    def test_doubtful_skies_are_named(self):
        self.panorama(self.save("order.exr", np.hstack(FACES[::-1])), warning="does not meet")
        self.panorama(self.save("one.png", FACES[0]), warning="32 x 32 is stretched")
        faces = np.ones_like(FACES)
        faces[0, 16, 16] = 100
        self.save_faces("a/*.exr", ["right", "left", "up", "down", "front", "back"], faces)
        self.panorama("a", warning="fit either way")

    def test_unusable_sets_of_faces(self):
        self.save_faces("two/day_*.png", AXES)
        self.save_faces("two/night_*.png", AXES)
        self.save_faces("mixed/*.png", AXES)
        self.save_faces("mixed/*.png", ["rt", "lf", "up", "dn", "ft", "bk"])
        self.save_faces("five/*.png", AXES[:5], FACES[:5])
        self.save_faces("uneven/*.png", AXES, [*FACES[:5], FACES[5, :8]])
        for sky, cause in [
            ("two", "both day_px.png and night_px.png"),
            ("mixed", "both ft.png and pz.png"),
            ("five", '"nz"'),
            ("uneven", "nz.png: it is 32 x 8"),
            ("two/dusk*", "no images named as the faces"),
            ("none/*", "No such file"),
            ("floor.gltf", "DDS or KTX2"),
        ]:
            self.assertIn(cause, self.bake(sky, status=1).stderr)


class Light(Skies):
    def assert_sun(self, panorama, lux, direction):
        directions, solid_angles = panorama_directions(*panorama.shape[:2])
        light = np.einsum("ij,ijk", panorama[..., 0] * solid_angles, directions)
        self.assertAlmostEqual(np.linalg.norm(light) / lux, 1, delta=0.002)
        pixel = 2 * math.pi / panorama.shape[1]
        self.assertLess(np.linalg.norm(light / np.linalg.norm(light) - direction), pixel / 2)

    def test_a_sun_of_one_texel_keeps_its_lux_and_direction(self):
        for side, face, y, x in (64, 0, 0, 0), (100, 2, 49, 52), (521, 5, 200, 520):
            faces = np.zeros((6, side, side, 3))
            faces[face, y, x] = 1e5
            direction = cube_directions(side)[face, y, x]
            solid_angle = (2 / side) ** 2 * np.abs(direction).max() ** 3
            panorama = self.panorama(self.save("sun.exr", np.vstack(faces)))
            self.assert_sun(panorama, 1e5 * solid_angle, direction)

    def test_rotation_is_counter_clockwise_from_above(self):
        image = np.zeros((32, 64, 3))
        image[9, 40] = 1000
        directions, solid_angles = panorama_directions(32, 64)
        x, y, z = directions[9, 40]
        for degrees in 90, -33.3:
            cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
            turned = [cos * x + sin * z, y, cos * z - sin * x]
            panorama = self.panorama(self.save("sun.exr", image), f"--sky-rotation={degrees}")
            self.assert_sun(panorama, 1000 * solid_angles[9, 40], turned)

    def test_the_meter_reads_the_upper_face(self):
        faces = np.zeros((6, 8, 8, 3))
        faces[2] = 1
        self.bake(self.save("top.exr", np.vstack(faces)), "--sky-intensity=50", "--samples=512")
        self.save("point.csv", b"1,0,1,0,1,0")
        lux = float(self.luxkiln("sample", "floor.bake", "point.csv").stdout.split(",")[-1])
        form_factor = 4 / math.pi / math.sqrt(2) * math.atan(1 / math.sqrt(2))
        self.assertAlmostEqual(lux / (50 * math.pi * form_factor), 1, delta=0.02)


class Pixels(Skies):
    def random_blocks(self, size):
        blocks = RANDOM.integers(0, 256, (64 * 128, size), "u1")
        blocks[::2, 0] <<= RANDOM.integers(0, 8, len(blocks) // 2, "u1")  # BC7's later modes
        return blocks.tobytes()

    def assert_pixels(self, name, file, expected):
        with self.subTest(name):
            panorama = self.panorama(self.save(name, file))
            np.testing.assert_allclose(panorama, expected, 2**-11, self.least_half)

    def test_random_blocks_as_openimageio_decodes_them(self):
        for form, vulkan, size in [
            (dds_code(b"DXT1"), 132, 8),
            (dds_code(b"DXT5"), 138, 16),
            (98, 146, 16),
        ]:
            blocks = self.random_blocks(size)
            file = dds(form, 512, 256, [blocks])
            expected = from_srgb(read_image(self.folder / self.save("a.dds", file)))
            self.assert_pixels(f"{vulkan}.dds", file, expected)
            self.assert_pixels(f"{vulkan}.ktx2", ktx2(vulkan, (512, 256, 1), blocks), expected)

    def test_random_bc6h_blocks_as_openimageio_decodes_them(self):
        for form in 95, 96:
            file = dds(form, 510, 255, [self.random_blocks(16)])
            expected = read_image(self.folder / self.save("a.dds", file)).clip(0)
            self.assert_pixels(f"{form}.dds", file, expected)

    def test_plain_formats(self):
        codes = RANDOM.integers(0, 256, (2, 4, 4), "u1")
        colors = codes[..., :3] / 255
        reversed_codes = codes[..., 2::-1].tobytes()
        old = dds(dds_masks(24, 0xFF0000, 0xFF), 4, 2, [reversed_codes])
        self.assert_pixels("bgr.dds", old, from_srgb(colors))
        upwards = ktx2(37, (4, 2, 1), zlib.compress(codes[::-1].tobytes()), 3, b"ru")
        self.assert_pixels("linear.ktx2", upwards, colors)
        halves = (codes * 9.0).astype("<f2")
        self.assert_pixels(
            "half.dds", dds(dds_code(b"q"), 4, 2, [halves.tobytes()]), halves[..., :3]
        )

    def test_packed_floats(self):
        words = RANDOM.integers(0, 1 << 32, (4, 8, 1), "<u4") & 0xBFEFFBFF | 0x20080200
        shared = (words >> np.array([0, 9, 18]) & 511) * 2.0 ** ((words >> 27) - 24.0)
        self.assert_pixels("e5.ktx2", ktx2(123, (8, 4, 1), words.tobytes()), shared)
        # Each channel is the top of a half float.
        tops = (words >> np.array([0, 11, 22]) & [2047, 2047, 1023]) << [4, 4, 5]
        self.assert_pixels(
            "b10.dds", dds(26, 8, 4, [words.tobytes()]), tops.astype("u2").view("f2")
        )

    def test_bad_files_name_their_cause(self):
        for file, cause in [
            (dds(95, 8, 8, [bytes(64)] * 6)[:-1], "truncated"),
            (dds(95, 8, 8, [])[:140], "truncated"),
            (dds(83, 8, 8, [bytes(64)]), "DXGI format 83"),
            (dds(95, 8, 4, [bytes(64)] * 6), "six square faces"),
            (dds(95, 1 << 31, 1 << 31, [b""] * 6), "limit"),
            (ktx2(0, (8, 8, 6), b"", scheme=1), "Basis"),
            (ktx2(157, (8, 8, 6), b""), "Vulkan format 157"),
            (ktx2(97, (4096, 4096, 6), bytes(99), scheme=2), "truncated"),
            (ktx2(97, (8, 8, 6), zstd_frame(bytes(99)), scheme=2), "damaged"),
            (b"\xabKTX 11\xbb", "KTX 1"),
        ]:
            message = self.bake(self.save("bad", file), status=1).stderr
            self.assertRegex(message, f"bad: .*{cause}")


if __name__ == "__main__":
    unittest.main()
