"""No words run off a drawing, or over each other, as Chromium draws them."""

from pathlib import Path

from battlekeep_hub.table.drawings import DRAWINGS
from battlekeep_hub.table.reader import read_table

GUIDES = Path(__file__).parents[2] / "hardware" / "drawings"

# A line's box is taller than its letters, so lines that are set close may share a third of their height.
MISPLACED = """() => {
  const sheet = document.querySelector("svg").getBoundingClientRect();
  const lines = [...document.querySelectorAll("tspan, text:not(:has(tspan))")]
    .filter((line) => line.textContent.trim())
    .map((line) => ({ words: line.textContent, ...line.getBoundingClientRect().toJSON() }));
  const margin = (a) =>
    Math.min(a.left - sheet.left, sheet.right - a.right, a.top - sheet.top, sheet.bottom - a.bottom);
  const overlap = (a, b) =>
    Math.min(a.right, b.right) > Math.max(a.left, b.left) &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > Math.min(a.height, b.height) / 3;
  return lines.filter((a) => margin(a) < 4 || lines.some((b) => b !== a && overlap(a, b))).map((a) => a.words);
}"""


def misplaced(page, drawing):
    page.set_content(drawing)
    return page.evaluate(MISPLACED)


def with_long_names():
    name = "w" * 39
    lines = (
        f'{name}{n} = {{ sensor = "switch", pin = {n + 3}, cable = "{name}{n % 2}", wire = {n}, weapon = "red" }}'
        for n in range(1, 8)
    )
    unplaced = f'{name}x = {{ sensor = "switch", pin = 21, cable = "{name}1", button = "roll" }}'
    return read_table("\n".join([f"[nodes.{name}.inputs]", *lines, unplaced]).encode(), ""), name


def test_all_words_fit(page):
    drawings = {path.name: path.read_text("utf-8") for path in GUIDES.glob("*.svg")}
    drawings |= {f"{kind} with long names": draw(*with_long_names()) for kind, draw in DRAWINGS.items()}
    drawings |= {f"{kind} of nothing": draw(read_table(b"[nodes.a]", ""), "a") for kind, draw in DRAWINGS.items()}
    too_long = '<svg width="90" height="90"><text x="10" y="40">A caption that runs off the edge</text></svg>'

    assert misplaced(page, too_long) == ["A caption that runs off the edge"]
    assert {name: words for name, drawing in drawings.items() if (words := misplaced(page, drawing))} == {}
