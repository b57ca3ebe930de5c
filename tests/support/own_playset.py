"""A family's own playset for the page's tests and benchmark: its table file, and a painted photo."""

import base64
import io
import json
import random

from PIL import ExifTags, Image

# Paints a wooden table with a toy of its own colour at each place, and speckles it so that it compresses like a photo.
PAINT = """(places) => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 1600, height: 1200 });
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#a9794a";
  pen.fillRect(0, 0, 1600, 1200);
  for (let n = 0; n < 30000; n += 1) {
    pen.fillStyle = `hsl(30, 40%, ${35 + ((n * 7) % 25)}%)`;
    pen.fillRect((n * 7919) % 1601, (n * 104729) % 1201, 24, 2);
  }
  places.forEach(([x, y], n) => {
    pen.fillStyle = `hsl(${(n * 137) % 360}, 90%, 55%)`;
    pen.fillRect(x * 1600 - 22, y * 1200 - 20, 44, 60);
    pen.fillStyle = "#ffd2a6";
    pen.fillRect(x * 1600 - 13, y * 1200 - 46, 26, 26);
  });
  return canvas.toDataURL("image/jpeg", 0.85).split(",")[1];
}"""


def figures(a_side, walkers=0):
    """Red is scattered over the left half and Blue over the right. Each side's first leads, and its last few walk."""
    chance = random.Random(1)
    return {
        f"{prefix}{n}": {
            "side": side,
            "name": f"{title} {n}",
            "leader": n == 1,
            "walks": n > a_side - walkers,
            "at": [round(left + chance.uniform(0, 0.42), 3), round(chance.uniform(0.08, 0.92), 3)],
        }
        for side, prefix, title, left in (("red", "pirate-", "Pirate", 0.04), ("blue", "sailor-", "Sailor", 0.54))
        for n in range(1, a_side + 1)
    }


def table_file(figures, switches=None):
    """`switches` gives each input of the node `castle` its figure."""
    lines = ["[playset]", 'name = "Harbour"', 'sides = { red = "Pirates", blue = "Navy" }', "[playset.figures]"]
    for name, figure in figures.items():
        lines.append(f"{name} = {{ {', '.join(f'{key} = {json.dumps(value)}' for key, value in figure.items())} }}")
    if switches:
        lines.append("[nodes.castle.inputs]")
        for pin, (name, figure) in enumerate(switches.items(), 4):
            lines.append(f'{name} = {{ sensor = "switch", pin = {pin}, figures = "{figure}" }}')
    return "\n".join(lines) + "\n"


def paint_photo(page, figures):
    """A JPEG with a toy where each figure stands."""
    return base64.b64decode(page.evaluate(PAINT, [figure["at"] for figure in figures.values()]))


def plain_jpeg(colour):
    file = io.BytesIO()
    Image.new("RGB", (160, 120), colour).save(file, "JPEG")
    return file.getvalue()


def send_photo(hub, jpeg):
    headers = {"Authorization": f"Bearer {hub.token}", "Content-Type": "image/jpeg"}
    status, _, answer = hub.request("PUT", "/api/playset/picture", jpeg, headers)
    assert status == 200, answer


def camera_photo(orientation, endian=">", size=(2000, 1500)):
    """A colour in each quarter, and the EXIF data of a phone."""
    image = Image.new("RGB", (2, 2))
    image.putdata([(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)])
    exif = Image.Exif()
    exif.endian = endian
    exif[ExifTags.Base.Make], exif[ExifTags.Base.Orientation] = "Phonemaker", orientation
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N", ExifTags.GPS.GPSLatitude: (51.0, 30.0, 0.0)}
    file = io.BytesIO()
    image.resize(size, Image.Resampling.NEAREST).save(file, "JPEG", exif=exif)
    return file.getvalue()


def quarters(image):
    places = [(image.width * x // 4, image.height * y // 4) for y in (1, 3) for x in (1, 3)]
    return [tuple(part > 127 for part in image.getpixel(place)) for place in places]
