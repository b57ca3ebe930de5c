"""Meshes as a shaded, outlined PNG. OpenSCAD's own pictures need a display; this needs only numpy."""

import math
import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Colour = tuple[int, int, int]

_OVERSAMPLE = 2
_LIGHT = np.array([-0.3, -0.6, 0.74])
_CREASE_COSINE = math.cos(math.radians(25))
_STEP_MM = 0.8


@dataclass(frozen=True)
class Camera:
    """A parallel projection: x right and y down in pixels, and z towards the viewer in millimetres."""

    turn: Floats
    scale: float
    shift: Floats

    @classmethod
    def framing(cls, points: Floats, azimuth: float, elevation: float, size: tuple[int, int], margin: int) -> "Camera":
        a, e = math.radians(azimuth), math.radians(elevation)
        right = np.array([math.cos(a), math.sin(a), 0])
        towards = np.array([math.sin(a) * math.cos(e), -math.cos(a) * math.cos(e), math.sin(e)])
        turn = np.stack([right, np.cross(right, towards), towards], axis=1)
        flat = (points @ turn)[:, :2]
        low, high = flat.min(axis=0), flat.max(axis=0)
        scale = float(((np.array(size) - 2 * margin) / (high - low)).min())
        return cls(turn, scale, np.append(np.array(size) / 2 - scale * (low + high) / 2, 0))

    def project(self, points: ArrayLike) -> Floats:
        seen: Floats = np.asarray(points) @ self.turn * (self.scale, self.scale, 1) + self.shift
        return seen


def render(meshes: Sequence[tuple[Floats, Colour]], camera: Camera, size: tuple[int, int], paper: Colour) -> bytes:
    shape = (size[1] * _OVERSAMPLE, size[0] * _OVERSAMPLE)
    depth = np.full(shape, -1e6)
    normals = np.zeros((*shape, 3))
    pixels = np.full((*shape, 3), paper, dtype=np.float64)
    for triangles, colour in meshes:
        for triangle in triangles:
            normal = np.cross(triangle[1] - triangle[0], triangle[2] - triangle[0])
            if (facing := normal @ camera.turn)[2] < 1e-9:
                continue
            facing /= np.linalg.norm(facing)
            covered = _cover(camera.project(triangle) * (_OVERSAMPLE, _OVERSAMPLE, 1), depth)
            normals[covered] = facing
            pixels[covered] = np.array(colour) * (0.55 + 0.45 * max(0, facing @ _LIGHT))
    for axis in (0, 1):
        step = np.abs(depth - np.roll(depth, 1, axis)) > _STEP_MM
        crease = ((normals * np.roll(normals, 1, axis)).sum(axis=2) < _CREASE_COSINE) & normals.any(axis=2)
        edge = step | crease
        pixels[edge | np.roll(edge, -1, axis)] = (43, 29, 18)
    return _png(pixels.reshape(size[1], _OVERSAMPLE, size[0], _OVERSAMPLE, 3).mean(axis=(1, 3)))


def _cover(corners: Floats, depth: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The pixels where this triangle is in front of all drawn so far. Updates `depth` there."""
    left, top = np.floor(corners.min(axis=0)[:2]).astype(int)
    right, bottom = np.ceil(corners.max(axis=0)[:2]).astype(int)
    rows, columns = np.mgrid[top:bottom, left:right].reshape(2, -1)
    inverse = np.linalg.inv(np.column_stack([corners[:, :2], np.ones(3)]))
    weights = np.column_stack([columns + 0.5, rows + 0.5, np.ones(len(rows))]) @ inverse
    heights = weights @ corners[:, 2]
    nearest = (weights >= -1e-9).all(axis=1) & (heights > depth[rows, columns])
    depth[rows[nearest], columns[nearest]] = heights[nearest]
    return rows[nearest], columns[nearest]


def _png(pixels: Floats) -> bytes:
    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = struct.pack(">IIBBBBB", pixels.shape[1], pixels.shape[0], 8, 2, 0, 0, 0)
    rows = b"".join(b"\0" + row.tobytes() for row in pixels.round().astype(np.uint8))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b"")
