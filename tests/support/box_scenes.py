"""Small scenes of boxes, floors and lights, for tests that run the program."""

import itertools
import math

import numpy as np
from test_uvs import Document

LIGHTS = "KHR_lights_punctual"
DOWN = [-math.sqrt(0.5), 0, 0, math.sqrt(0.5)]
UP = [math.sqrt(0.5), 0, 0, math.sqrt(0.5)]
SLANTING = [-0.5, 0.2, 0.1, math.sqrt(0.7)]
TOP = slice(18, 24)  # the corners of a box's top


def box(low, high):
    """Corners of triangles that face outwards: the sides at -X, +X, -Y, +Y, -Z and +Z."""
    corners = []
    for axis, side in itertools.product(range(3), range(2)):
        square = [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)][:: 1 if side else -1]
        corners += [np.roll((side, *corner), axis) for corner in square]
    return np.add(low, np.array(corners) * np.subtract(high, low))


def floor(reach, x=0, z=0):
    return box((x - reach, -1, z - reach), (x + reach, 0, z + reach))[TOP]


def flipped(corners):
    return corners[::-1]


class Scene(Document):
    def __init__(self, **shapes):
        super().__init__()
        for name, corners in shapes.items():
            self.shape(name, corners)

    def shape(self, name, corners, material=None, **fields):
        grey = {"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.5, 0.5, 1]}}
        self.node(self.primitive(corners, grey | (material or {})), name=name, **fields)
        return self

    def light(self, name, kind, at=(0, 0, 0), rotation=DOWN, **fields):
        self.json["extensionsUsed"] = [LIGHTS]
        lights = self.json.setdefault("extensions", {LIGHTS: {"lights": []}})[LIGHTS]["lights"]
        link = {LIGHTS: {"light": len(lights)}}
        self.node(name=name, translation=list(at), rotation=rotation, extensions=link)
        lights.append({"type": kind} | fields)
        return self
