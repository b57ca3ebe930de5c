"""Pictures of one node's wiring, made from the table file. The Sensors page shows them, and so does the guide."""

from battlekeep_hub.table.drawings.cables import cables_svg
from battlekeep_hub.table.drawings.header import header_svg
from battlekeep_hub.table.drawings.labels import labels_svg
from battlekeep_hub.table.drawings.stripboard import stripboard_svg

DRAWINGS = {"header": header_svg, "cables": cables_svg, "stripboard": stripboard_svg, "labels": labels_svg}
