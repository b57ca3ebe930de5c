"""A picture of each printable mount, with the measurements that it asks for.

A model's `show` variable picks what it builds: the `part` to print, the picture's three layers, or the `clash`
between the part and its electronics, which must be empty. Its `echo` lines place the labels.
"""

import base64
import hashlib
import json
import re
import subprocess
import tempfile
from collections.abc import Iterator
from html import escape
from pathlib import Path

import numpy as np

from generators.render import Camera, Floats, render

MODELS = Path(__file__).parents[1] / "mounts"
# Each model's title, and the azimuth and elevation that it is seen from.
VIEWS = {
    "switch-bracket": ("Switch bracket", 48, 20),
    "tilt-base": ("Walker's tilt base", 12, 18),
    "range-stand": ("Range-sensor stand", 50, 20),
}
LAYERS = {"body": (255, 200, 70), "electronics": (70, 140, 235), "playset": (205, 205, 205)}
SIZE = (900, 640)
PAPER, INK, RED = (251, 241, 216), "#2b1d12", "#b5200f"


class BadModel(Exception):
    """OpenSCAD complained, or the mesh cannot be printed or used."""


def mounts() -> Iterator[tuple[str, str]]:
    for name in VIEWS:
        yield f"mount-{name}.svg", _picture(name)


def _openscad(model: Path, show: str) -> tuple[Floats, str]:
    """The model's triangles, and OpenSCAD's log."""
    with tempfile.TemporaryDirectory() as folder:
        mesh = Path(folder, "mesh.stl")
        command = ["openscad", "--export-format", "asciistl", "-D", f'show="{show}"', "-o", str(mesh), str(model)]
        run = subprocess.run(command, capture_output=True, encoding="utf-8")
        if re.search("WARNING|ERROR", run.stderr) or (run.returncode and "object is empty" not in run.stderr):
            raise BadModel(f"{model.name}: {run.stderr}")
        corners = re.findall(r"vertex (\S+) (\S+) (\S+)", mesh.read_text()) if mesh.exists() else []
    return np.array(corners, dtype=np.float64).reshape(-1, 3, 3), run.stderr


def _check(model: Path) -> str:
    """Check that the part prints and fits. Returns OpenSCAD's log."""
    part, said = _openscad(model, "part")
    edges = [(tuple(a), tuple(b)) for face in part for a, b in zip(face, np.roll(face, 1, axis=0), strict=True)]
    if not edges or sorted(edges) != sorted((b, a) for a, b in edges):
        raise BadModel(f"{model.name}: the mesh is not watertight.")
    if abs(part[:, :, 2].min()) > 0.001:
        raise BadModel(f"{model.name}: the part does not stand on the printer's bed.")
    if len(_openscad(model, "clash")[0]):
        raise BadModel(f'{model.name}: the electronics do not fit. Set show = "clash" to see where.')
    return said


def _picture(name: str) -> str:
    model = MODELS / f"{name}.scad"
    title, azimuth, elevation = VIEWS[name]
    said = _check(model)
    measures, notes = (
        [json.loads(found) for found in re.findall(rf"ECHO: {kind} = (.*)", said)] for kind in ("measure", "note")
    )
    meshes = [(_openscad(model, layer)[0], colour) for layer, colour in LAYERS.items()]
    points = np.concatenate([*(mesh.reshape(-1, 3) for mesh, _ in meshes), *(ends for _, *ends in measures)])
    camera = Camera.framing(points, azimuth, elevation, (SIZE[0] - 240, SIZE[1]), margin=70)
    png = base64.b64encode(render(meshes, camera, (SIZE[0] - 240, SIZE[1]), PAPER)).decode()
    # `draw.py --check` compares this hash, and not the pixels.
    digest = hashlib.sha256(f"{model.read_text(encoding='utf-8')}{VIEWS[name]}{LAYERS}".encode()).hexdigest()
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{SIZE[0]}" '
            f'height="{SIZE[1]}" viewBox="0 0 {SIZE[0]} {SIZE[1]}" font-family="Helvetica, Arial, sans-serif" '
            f'font-size="15" fill="{INK}">',
            f"<title>{title}</title><desc>Drawn from {model.name}, digest {digest}</desc>",
            f'<rect width="{SIZE[0]}" height="{SIZE[1]}" fill="rgb{PAPER}"/>',
            f'<image width="{SIZE[0] - 240}" height="{SIZE[1]}" xlink:href="data:image/png;base64,{png}"/>',
            f'<text x="24" y="38" font-size="24" font-weight="bold">{title}</text>',
            *(_measure(label, camera.project(ends)) for label, *ends in measures),
            *_notes([(label, camera.project(point)) for label, point in notes]),
            f'<text x="24" y="{SIZE[1] - 16}">Yellow is printed, blue is bought, and grey stands in for the playset. '
            "Take the red lengths with a ruler.</text>",
            "</svg>\n",
        ]
    )


def _measure(label: str, ends: Floats) -> str:
    (x1, y1, _), (x2, y2, _) = ends
    x, y, half = (x1 + x2) / 2, (y1 + y2) / 2, 5 * len(label) + 4
    # A label that would hide its line stands to the left of it.
    if np.hypot(x2 - x1, y2 - y1) < 2 * half + 50:
        x, y = min((x1, y1), (x2, y2))
        x -= half + 10
    return (
        f'<path d="M{x1:.0f} {y1:.0f}L{x2:.0f} {y2:.0f}" stroke="{RED}" stroke-width="2.5"/>'
        f'<circle cx="{x1:.0f}" cy="{y1:.0f}" r="4" fill="{RED}"/>'
        f'<circle cx="{x2:.0f}" cy="{y2:.0f}" r="4" fill="{RED}"/>'
        f'<rect x="{x - half:.0f}" y="{y - 11:.0f}" width="{2 * half}" height="22" rx="11" fill="{RED}"/>'
        f'<text x="{x:.0f}" y="{y + 5:.0f}" text-anchor="middle" font-weight="bold" fill="#fff">{escape(label)}</text>'
    )


def _notes(notes: list[tuple[str, Floats]]) -> Iterator[str]:
    """A column of words at the right, each with a line to its place."""
    column, row = SIZE[0] - 250, 0.0
    for label, (x, y, _) in sorted(notes, key=lambda note: note[1][1]):
        row = max(y, row + 26)
        yield (
            f'<path d="M{x:.0f} {y:.0f}L{column - 6} {row:.0f}" stroke="{INK}" stroke-dasharray="2 3"/>'
            f'<circle cx="{x:.0f}" cy="{y:.0f}" r="3" stroke="#fff"/>'
            f'<text x="{column}" y="{row + 5:.0f}">{escape(label)}</text>'
        )
