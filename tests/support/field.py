"""What can be seen of the field."""

# Names each figure, arrow or dice key that is not wholly on the screen, or that has something else on top of it.
OUT_OF_SIGHT = """() => [...document.querySelectorAll(".cc-target, .cc-turn-controls .btn")].filter((control) => {
  const { left, right, top, bottom } = control.getBoundingClientRect();
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  const edges = [[left + 2, y], [right - 2, y], [x, top + 2], [x, bottom - 2]];
  return edges.some((edge) => !control.contains(document.elementFromPoint(...edge)));
}).map((control) => control.dataset.key)"""
